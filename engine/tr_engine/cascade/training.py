"""Fitting the parts of a model that some corpora have labels for."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.fitting import fit_cascade
from tr_engine.cascade.measuring import measurements
from tr_engine.cascade.model import Design, Part
from tr_engine.cascade.task import BaseTask, Cases, Task
from tr_engine.corpora import Corpus, identity
from tr_engine.plugins import added_facts
from tr_engine.runtime import Runtime
from tr_learners.linear import Arrays


@dataclass
class Training:
    """One run of training. Each part goes into the runtime as it is fitted, so later stages see it."""

    runtime: Runtime
    corpora: Sequence[Corpus]
    architecture: str = "hybrid"
    #: The optional layers to use.
    layers: tuple[str, ...] = ()
    #: Choices that belong to one stage, as `--set NAME=VALUE` gives them.
    settings: dict[str, str] = field(default_factory=dict)
    #: The names of the parts that have been fitted.
    fitted: list[str] = field(default_factory=list)

    @cached_property
    def corpus_of(self) -> dict[Note, Corpus]:
        """Every labelled note, and the corpus that it is from."""
        return {note: corpus for corpus in self.corpora for note in self.runtime.corpus_notes(corpus.documents)}

    @property
    def notes(self) -> list[Note]:
        """Every labelled note. Their documents hold the gold labels, so never annotate them in place."""
        return list(self.corpus_of)

    def design(self, task: Task) -> Design:
        """The task's own design, with this run's architecture and layers."""
        return replace(task.design, architecture=self.architecture, layers=self.layers)

    def cases(self, task: Task) -> list[Cases]:
        """The task's cases in all the corpora."""
        found = []
        for note, corpus in self.corpus_of.items():
            for cases in task.cases(self.runtime, note):
                cases.ranks = cases.ranks and corpus.ranks
                found.append(cases)
        return list(task.lessons(found))

    def fit(self, task: BaseTask) -> None:
        """Rank a task's rules and fit its SVM, if the corpora have labels for it."""
        if isinstance(task, Task):
            self.fit_to(task, self.cases(task))
            return
        # Ties between span rules depend on the ranking, so measuring starts from none.
        name, rules = self.runtime.part_name(task), task.rules(self.runtime.pack, self.runtime.profile)
        unranked = self.runtime.copy()
        unranked.install(name, Part(), {})
        notes = [note for note, corpus in self.corpus_of.items() if corpus.ranks]
        tallies = task.measure(unranked, unranked.usable(rules), notes)
        if any(tally.applied for tally in tallies.values()):
            self.keep(name, Part(measurements=measurements(unranked, rules, tallies)), {}, notes, task.needs_parser)

    def fit_to(self, task: Task, cases: Sequence[Cases]) -> None:
        """Rank a task's rules and fit its SVM on these cases, if there are any."""
        if cases:
            self.keep_cascade(fit_cascade(self.runtime, task, cases, self.design(task)), cases)

    def keep_cascade(self, cascade: Cascade, cases: Iterable[Cases], arrays: Arrays | None = None) -> None:
        """Put a fitted cascade into the model, with any further arrays of its stage."""
        arrays = (cascade.svm.to_arrays() if cascade.svm else {}) | (arrays or {})
        notes = {it.batch.note for it in cases}
        part = replace(cascade.part, added_facts=list(added_facts(cascade.facts)))
        self.keep(self.runtime.part_name(cascade.task), part, arrays, notes, cascade.task.needs_parser)

    def keep(self, name: str, part: Part, arrays: Arrays, notes: Collection[Note], parsed: bool) -> None:
        """Put a part into the model, with the corpora that `notes` are from and, if it was used, the parser."""
        sources = {id(self.corpus_of[note]) for note in notes}
        used = [corpus for corpus in self.corpora if id(corpus) in sources]
        part = replace(
            part,
            corpora=[corpus.record() for corpus in used],
            ranked_on=identity(corpus for corpus in used if corpus.ranks),
            parser=self.runtime.parser.name if parsed and self.runtime.parser else None,
        )
        self.runtime.install(name, part, arrays)
        if part.parser:
            self.runtime.model.parser = part.parser
        self.fitted += [name] * (name not in self.fitted)
