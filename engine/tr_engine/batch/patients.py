"""One run from notes in any order to a timeline for each patient."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

from tr_engine import formats
from tr_engine.batch.job import Done, Job, encode, note_key
from tr_engine.batch.running import Batch, Notes, Output
from tr_engine.batch.stream_output import StreamOutput
from tr_engine.chart import Chart, Item
from tr_engine.document import Document
from tr_engine.formats.writing import StreamWriter
from tr_engine.patients import records
from tr_engine.patients.corrections import with_corrections
from tr_engine.patients.grouping import by_patient


@dataclass(frozen=True, slots=True)
class PatientJob(Job):
    """Annotate and merge one chart, and render its timeline."""

    def work(self, note: Document) -> Done:
        assert self.engine and self.render and isinstance(note, Chart)
        return Done(note_key(note), encode(self.render(self.engine.timeline_of(note))))


@dataclass(frozen=True)
class PatientBatch(Batch):
    """A batch whose records are patients."""

    unit: ClassVar[str] = "patient"
    # A chart may be large, so few wait for the workers.
    ahead: ClassVar[int] = 4

    writer: StreamWriter = StreamWriter(records.render)  # noqa: RUF009 (it is frozen)
    corrections: Mapping[str, Sequence[Item]] = field(default_factory=dict)
    #: The patient of the notes that name none.
    patient: str | None = None

    def _read(self) -> Notes:
        columns = partial(formats.column_names, self.inputs.paths, self.inputs.options)
        notes = (
            replace(it, patient=self.patient) if isinstance(it, Document) and not it.patient else it
            for it in super()._read()
        )
        return with_corrections(by_patient(notes, columns), self.corrections)

    def _count(self) -> None:
        return None

    def _job_and_output(self, first: Document | None) -> tuple[Job, Output]:
        name, path = self.destination.format, self.destination.path
        settings = self._settings(f"{self.writer.header}{self.corrections!r}")
        # A patient's record does not hold its notes, so resuming needs the journal even for JSON Lines.
        output = StreamOutput(path, "timelines" if name == "jsonl" else name, self.writer, settings)
        return PatientJob(self.engine, self.writer.render), output
