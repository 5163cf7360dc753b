"""The engine: notes in, and their times, events and links out."""

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tr_engine import formats
from tr_engine.analysis.note import Note
from tr_engine.analysis.parsers import load_parser
from tr_engine.analysis.spacy_parser import DEFAULT_MODEL
from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.measuring import measure_changed, renew
from tr_engine.cascade.model import ARCHITECTURES, Model
from tr_engine.cascade.pack import Folders, Pack
from tr_engine.cascade.registry import added_tasks
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cascade.task import BaseTask
from tr_engine.chart import Chart
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.events.stage import code_index
from tr_engine.formats.dates import is_blank, parse_date, unless_placeholder
from tr_engine.formats.ids import fill_ids
from tr_engine.patients.history import PatientTimeline
from tr_engine.pipeline import Pipeline, check_names
from tr_engine.runtime import Options, Runtime
from tr_engine.stages import STAGES
from tr_engine.support.garbage import rarely_collected
from tr_engine.support.notices import notify

if TYPE_CHECKING:
    from tr_engine.evaluation.ranking import Ranking
    from tr_engine.evaluation.report import Evaluation
    from tr_engine.patients.sources import NotesLike

CorpusLike = str | Path | Corpus | Document | Iterable[Document]
Day = datetime.date | str | None


class Engine(Pipeline):
    """A rule pack and a model, ready to annotate. It can be shared between threads and sent to a process."""

    @classmethod
    def load(
        cls,
        rules: Folders | Pack = None,
        model: str | Path | Model | None = None,
        *,
        profile: str = "clinical",
        only: str | None = None,
        parser: str | None = None,
        day_first: bool | None = None,
        vocabulary: str | Path | None = None,
        measure: bool = True,
    ) -> "Engine":
        """An engine with the shipped rules and model, or with those in the folders given. A list of packs stacks.

        `only="times"` stops after that stage, and needs no parser. `parser` defaults to the model's own.
        `vocabulary` is a folder of OMOP tables, from which events get their `codes`.
        `measure=False` leaves new rules out of the ranking, which suits an engine that will only train or rank.
        """
        pack = rules if isinstance(rules, Pack) else Pack.load(rules)
        model = model if isinstance(model, Model) else Model.load(model)
        recorded = (model.parser or "spacy").removesuffix(f":{DEFAULT_MODEL}")
        options = Options(profile, day_first, None if vocabulary is None else Path(vocabulary).absolute())
        engine = cls(Runtime(pack, model, load_parser(parser or recorded), options), only)
        code_index(engine.runtime)  # so that it is indexed once, and its faults show before any note is read
        if measure:
            engine.measure_edits()
        return engine

    def measure_edits(self) -> None:
        """Rank new rules as unproven, and report whatever differs from the model's training. No corpus is read."""
        self._warn_of_other_parsers()
        renew(self.runtime, self._tasks())

    def _tasks(self) -> list[BaseTask]:
        return [*(task for stage in self.stages for task in stage.tasks), *added_tasks()]

    def with_section_links(self) -> "Engine":
        """An engine that also gives i2b2's `section_times`, and links each event to the time of its section."""
        return Engine(self.runtime, self.only, section_links=True)

    @property
    def read_options(self) -> formats.ReadOptions:
        """Options for `tr_engine.formats.read` that refuse labels which this engine's pack lacks."""
        settings = self.runtime.pack.settings
        return formats.ReadOptions(
            day_first=bool(self.runtime.options.day_first),
            relations=tuple(settings.relations),
            event_types=tuple(settings.event_types),
        )

    def annotate(self, note: str | Document, date: Day = None) -> Document:
        """A new document that keeps the layers which `note` has, and fills in the rest.

        `date` is the day on which the note was written, used where the document has none.
        """
        return self._annotate_once(self.prepare(note, date))

    def pipe(self, notes: Iterable[str | Document], date: Day = None) -> Iterator[Document]:
        """Annotate a stream of notes in order, holding one at a time."""
        if hasattr(notes, "columns") or isinstance(notes, Mapping):  # these would give their keys as notes
            raise InputError('pipe takes the notes themselves; pass one column, as in table["text"], or the values()')
        for number, note in enumerate([notes] if isinstance(notes, str | Document) else notes, start=1):
            yield self._annotate_once(self.prepare(note, date, f"note{number}"))

    def timeline(
        self, notes: "NotesLike", *, patient: str | None = None, corrections: str | Path | None = None
    ) -> list[PatientTimeline]:
        """One timeline for each patient, in order of id. Notes that have their events already are not annotated again.

        `notes` are Documents, records as in JSON Lines, a pandas frame of such columns, or a file or folder.
        `patient` is that of the notes which name none, and `corrections` a table of patient, item and date to pin.
        """
        from tr_engine.patients.corrections import read_corrections
        from tr_engine.patients.sources import charts_of

        items = read_corrections(corrections, self.read_options) if corrections else {}
        return list(
            map(
                self.timeline_of,
                charts_of(notes, self.read_options, patient, items, lambda it: self.prepare(it).document),
            )
        )

    def timeline_of(self, chart: Chart) -> PatientTimeline:
        """The timeline of one patient's chart, whose notes `prepare` has checked, with its items pinned."""
        from tr_engine.patients.merging import decide, timeline_from

        with rarely_collected():
            return timeline_from(decide(self.runtime, chart))

    def train(
        self,
        *corpora: CorpusLike,
        architecture: str = "hybrid",
        layers: Sequence[str] = (),
        settings: dict[str, str] | None = None,
        stages: Sequence[str] | None = None,
    ) -> "Engine":
        """A new engine, with the parts that the corpora have labels for fitted afresh and the others kept."""
        from tr_engine.cascade.training import Training

        check_names("architecture", [architecture], ARCHITECTURES)
        check_names("layer", layers, sorted(OPTIONAL_LAYERS))
        check_names("stage", stages or (), [*(it.name for it in STAGES), *(it.name for it in added_tasks())])
        check_names("setting", settings or (), [name for stage in STAGES for name in stage.settings])
        runtime = self.runtime.copy()
        loaded = self.corpora(corpora)
        runtime.model.sources += [corpus.path for corpus in loaded if corpus.path]
        training = Training(runtime, loaded, architecture, tuple(layers), settings or {})
        for stage in self.stages:
            if stages is None or stage.name in stages:
                stage.train(training)
        for task in added_tasks():
            if stages is None or task.name in stages:
                training.fit(task)
        if not training.fitted:
            raise InputError("the corpus has no labels to train on: it needs times with values, events or links")
        notify(f"fitted: {', '.join(training.fitted)}")
        if kept := [name for name in runtime.model.parts if name not in training.fitted]:
            notify(f"kept from the model that training started with: {', '.join(kept)}")
        return Engine(runtime, self.only)

    def measure(self, *corpora: CorpusLike) -> "Engine":
        """A new engine, with the new and edited rules measured on these corpora or the pack's. No SVM is fitted.

        Load this engine with `measure=False`, or its new rules count as known already.
        """
        runtime = self.runtime.copy()
        loaded = self.corpora(corpora)
        runtime.model.sources += [corpus.path for corpus in loaded if corpus.path]
        notes = runtime.corpus_notes(it for corpus in loaded for it in (*corpus.documents, *corpus.charts))
        measured = {rule for task in self._tasks() for rule in measure_changed(runtime, task, notes)}
        notify(f"rules measured, being new or edited: {len(measured)}")
        return Engine(runtime, self.only)

    def evaluate(self, corpus: CorpusLike) -> "Evaluation":
        """Scores on a labelled corpus: from raw text, with its mentions given, and with its pairs given."""
        from tr_engine.evaluation.report import evaluate

        return evaluate(self, self.corpora([corpus])[0])

    def rank(self, *corpora: CorpusLike, tasks: Sequence[str] | None = None, svm: bool = True) -> "Ranking":
        """How each rule does on these corpora, or on the pack's own. `svm=False` skips the comparison with the SVM."""
        from tr_engine.evaluation.ranking import Ranker

        staged = [task.name for stage in self.stages for task in stage.tasks] if self.only else None
        return Ranker(self.runtime, self.corpora(corpora), svm=svm).rank(staged if tasks is None else tasks)

    def save(self, folder: str | Path) -> None:
        """Write the engine's model to a folder, for `Engine.load(model=folder)`."""
        self.runtime.model.save(folder)

    def corpora(self, given: Iterable[CorpusLike]) -> list[Corpus]:
        """These paths or lists of documents as corpora, or the pack's own if there are none."""
        return [self._corpus(it) for it in list(given) or self.runtime.pack.corpora]

    def _corpus(self, given: CorpusLike) -> Corpus:
        if isinstance(given, str | Path):
            return Corpus.load(given, self.read_options)
        given = [given] if isinstance(given, Document) else given
        corpus = given if isinstance(given, Corpus) else Corpus("documents", list(given))
        if not all(isinstance(document, Document) for document in corpus.documents):
            raise InputError("a corpus is a path, a Corpus or a list of Documents")
        # A Corpus may have been built in Python, or read with no regard to this pack's labels.
        return replace(corpus, documents=list(map(self._validated, corpus.documents)))

    def _validated(self, document: Document) -> Document:
        settings = self.runtime.pack.settings
        return formats.validate(document, settings.relations, settings.event_types)

    def __reduce__(self) -> tuple[type["Engine"], tuple[Any, ...]]:
        return Engine, (self.runtime, self.only, self.section_links)

    def prepare(self, note: str | Document, date: Day = None, name: str = "note") -> Note:
        """A checked copy of a note, for `annotate_notes`."""
        if not isinstance(note, str | Document):
            raise InputError(f"{name}: a note is a string or a Document, not {type(note).__name__}")
        document = Document(name, note) if isinstance(note, str) else note.copy()
        where = document.where or f"document {document.id}"
        if not isinstance(document.text, str):
            raise InputError(f"{where}: the text must be a string, not {type(document.text).__name__}")
        fill_ids(document)
        document.date = self._known_day(document.date, where) or self._known_day(date, where)
        return self.runtime.note(self._validated(document))

    def _known_day(self, day: Day, where: str) -> datetime.date | None:
        # Text and pandas' missing values come from tables. NaT passes for a datetime, but differs from itself.
        if day is not None and not (isinstance(day, datetime.date) and day == day):
            day = None if is_blank(str(day)) else parse_date(str(day), where, order=self.read_options.date_order)
        return unless_placeholder(day.date() if isinstance(day, datetime.datetime) else day)

    def _annotate_once(self, note: Note) -> Document:
        with rarely_collected():
            [document] = self.annotate_notes([note])
            note.forget_derived()
        return document

    def _warn_of_other_parsers(self) -> None:
        if not (self.needs_parser and self.runtime.parser):
            return
        name = self.runtime.parser.name
        if others := {part.parser for part in self.runtime.model.parts.values() if part.parser not in (None, name)}:
            trained = ", ".join(sorted(map(str, others)))
            notify(f"the model was trained with {trained} and runs with {name}; expect lower accuracy")
