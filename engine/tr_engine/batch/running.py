"""One run from input files to an output, which `annotate` and `convert` share."""

import datetime
import gc
import sys
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

import msgspec

from tr_engine import formats
from tr_engine.batch.destination import Destination
from tr_engine.batch.folder_output import FolderOutput
from tr_engine.batch.guard import Inputs
from tr_engine.batch.job import Done, Job, Outcome
from tr_engine.batch.journal import unfinished
from tr_engine.batch.progress import Progress
from tr_engine.batch.signals import Signals, Stopped
from tr_engine.batch.stream_output import StreamOutput
from tr_engine.document import Document
from tr_engine.errors import InputError, TrEngineError
from tr_engine.formats.dates import unless_placeholder
from tr_engine.formats.writing import FileWriter
from tr_engine.support.cache import digest
from tr_engine.support.display import counted
from tr_engine.support.notices import muted, notify
from tr_engine.support.outputs import claimed

if TYPE_CHECKING:
    from tr_engine.engine import Engine

Notes = Iterator[Document | InputError]
Output = StreamOutput | FolderOutput


@dataclass(frozen=True, slots=True)
class Batch:
    """What to read and where to write it. With no engine, notes are only converted."""

    #: What a record is called, and how many for each worker may be read ahead.
    unit: ClassVar[str] = "note"
    ahead: ClassVar[int] = 64

    inputs: Inputs
    destination: Destination
    engine: "Engine | None" = None
    date: datetime.date | None = None
    jobs: int = 1
    resume: bool = False

    def run(self) -> int:
        """Write every good record, report each bad one, and give the exit status."""
        self._check()
        with claimed(self.destination.path, self.inputs.sources(), folder=self.destination.is_folder):
            return self._run()

    def _run(self) -> int:
        ahead, notes = _look_ahead(self._read(), 2 if self.destination.holds_one_note else 1)
        if len(ahead) > 1:
            raise TrEngineError(f"{self.destination.format} has a file for each note; name a folder with -o")
        job, output = self._job_and_output(ahead[0] if ahead else None)
        finished = self._finished(output) if self.resume else Counter()
        if self.engine and ahead:
            # A fault of the model or parser shows now, and forked workers share what is loaded.
            self.engine.annotate("Seen today.")
            gc.freeze()
        progress = Progress(self._count, finished.total(), self.unit)
        try:
            with Signals() as signals, progress:
                self._write(
                    job, unfinished(notes, finished, self.destination.path, self.unit), output, progress, signals
                )
        except Stopped as stop:
            advice = "; add --resume to go on" if self.destination.path else ""
            print(f"stopped with {progress}{advice}", file=sys.stderr)
            return stop.exit_status
        gc.freeze()  # or Python would search all that the run has built for garbage, on its way out
        if progress.written + progress.failed != 1 and (progress.failed or self.destination.path):
            print(progress, file=sys.stderr)
        return 1 if progress.failed else 0

    def _count(self) -> int | None:
        return formats.count(self.inputs.paths, self.inputs.options)

    def _check(self) -> None:
        path = self.destination.path
        if self.resume and not path:
            raise TrEngineError("--resume needs the output of the earlier run; name it with -o")
        if path and self.destination.is_folder:
            self.inputs.check_folder(path)
        else:
            self.inputs.check_file(path)

    def _read(self) -> Notes:
        for note in formats.read(self.inputs.paths, self.inputs.options):
            if isinstance(note, Document):
                if self.engine:
                    note.date = unless_placeholder(note.date) or unless_placeholder(self.date)
                if self.inputs.repeat_a_name:
                    note.extra.setdefault("file", note.where)
            yield note

    def _job_and_output(self, first: Document | None) -> tuple[Job, Output]:
        name, path = self.destination.format, self.destination.path
        job = Job(self.engine.with_section_links() if self.engine and name == "i2b2" else self.engine)
        if path and (self.destination.is_folder or name == "brat"):
            folder, stem = (path, None) if self.destination.is_folder else (path.parent, path.stem)
            return job, FolderOutput(folder, FileWriter(name, self.inputs.options), self.inputs, self._settings(), stem)
        events = (
            self.engine.only != "times" if self.engine else not first or first.has("events") or not first.has("times")
        )
        if name in ("csv", "table") and first and not (self.engine or first.has("events") or first.has("times")):
            notify(f"{first.where}: {name} lists times and events, and this note has none marked; annotate finds them")
        writer = self.destination.writer(list(first.extra) if first else [], events, self.inputs.options)
        return replace(job, render=writer.render), StreamOutput(path, name, writer, self._settings(writer.header))

    def _settings(self, header: str = "") -> str:
        """A hash of all that shapes the output, which a resumed run must share."""
        parts: list[str | bytes] = [self.destination.format, header, str(self.date)]
        parts += ["details"] * self.destination.details
        if self.engine and self.destination.path:
            runtime = self.engine.runtime
            parts += [repr((self.engine.only, runtime.options)), *(file.text for file in runtime.pack.files)]
            parts.append(msgspec.json.encode([runtime.pack.settings, runtime.model.parts], order="deterministic"))
            if self.engine.needs_parser and runtime.parser:
                parts.append(runtime.parser.name)
        return digest(*parts)

    def _finished(self, output: Output) -> Counter[int]:
        finished = output.resume()
        if finished and self.inputs.can_be_read_twice:
            # A trial reading refuses a changed input before anything is added. The real one gives the notices.
            with muted():
                deque(unfinished(self._read(), finished.copy(), self.destination.path, self.unit), maxlen=0)
        kept = counted(finished.total(), self.unit)
        notify(f"resuming after {kept}" if finished else "nothing to resume; starting afresh")
        return finished

    def _write(self, job: Job, notes: Notes, output: Output, progress: Progress, signals: Signals) -> None:
        if self.jobs > 1:
            from tr_engine.batch.workers import run_in_workers

            outcomes = run_in_workers(job, notes, self.jobs, signals, self.ahead)
        else:
            outcomes = (job(note) for note in notes)
        complete, on_screen = False, self.destination.is_terminal
        try:
            with closing(outcomes):
                for outcome in outcomes:
                    with signals.held(), progress.hidden(on_screen):
                        _record(outcome, output, progress)
            if progress.written or not progress.failed:
                output.open()
            complete = not progress.failed
        finally:
            output.close(complete=complete)


def _record(outcome: Outcome, output: Output, progress: Progress) -> None:
    try:
        if not isinstance(outcome, Done):
            raise outcome
        output.write(outcome)
    except InputError as error:
        progress.fail(error)
    else:
        progress.succeed()


def _look_ahead(notes: Notes, wanted: int) -> tuple[list[Document], Notes]:
    """The first good notes, and the whole stream again."""
    seen, good = [], []
    for note in notes:
        # Without its traceback, an error holds only its message.
        seen.append(note if isinstance(note, Document) else InputError(str(note)))
        if isinstance(note, Document):
            good.append(note)
            if len(good) == wanted:
                break
    return good, chain(seen, notes)
