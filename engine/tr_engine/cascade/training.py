"""Fitting the parts of a model that some corpora have labels for."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.firing import tally
from tr_engine.cascade.fitting import fit_cascade
from tr_engine.cascade.measuring import measurements
from tr_engine.cascade.model import Design, Measurement, Part
from tr_engine.cascade.task import BaseTask, Cases, Task
from tr_engine.language.rule import Rule
from tr_engine.plugins import added_facts
from tr_engine.runtime import Runtime
from tr_learners.linear import Arrays
from tr_learners.ranking import Tally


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
            by_corpus = self._by_corpus(rules, lambda some: task.measure(unranked, unranked.usable(rules), list(some)))
            part = Part(measurements=measurements(unranked, rules, tallies), by_corpus=by_corpus)
            self.keep(name, part, {}, notes, task.needs_parser)

    def fit_to(self, task: Task, cases: Sequence[Cases]) -> None:
        """Rank a task's rules and fit its SVM on these cases, if there are any."""
        if cases:
            self.keep_cascade(fit_cascade(self.runtime, task, cases, self.design(task)), cases)

    def keep_cascade(self, cascade: Cascade, cases: Sequence[Cases], arrays: Arrays | None = None) -> None:
        """Put a fitted cascade into the model, with any further arrays of its stage."""
        arrays = (cascade.svm.to_arrays() if cascade.svm else {}) | (arrays or {})
        notes = {it.batch.note for it in cases}
        rules = [it.rule for it in cascade.standings]

        def measure(some: Collection[Note]) -> dict[str, Tally]:
            # A case that is taught twice, the second time with less weight, counts once.
            return tally(cascade.task, rules, (it for it in cases if it.batch.note in some and it.weight == 1))

        by_corpus = self._by_corpus(rules, measure)
        part = replace(cascade.part, added_facts=list(added_facts(cascade.facts)), by_corpus=by_corpus)
        self.keep(self.runtime.part_name(cascade.task), part, arrays, notes, cascade.task.needs_parser)

    def _by_corpus(
        self, rules: Sequence[Rule], measure: Callable[[Collection[Note]], Mapping[str, Tally]]
    ) -> dict[str, dict[str, Measurement]]:
        """The figures of the rules on each corpus that the model's users will not have."""
        found = {}
        for corpus in (it for it in self.corpora if not it.shipped):
            tallies = measure({note: None for note, its in self.corpus_of.items() if its is corpus}.keys())
            used = ((rule, it) for rule in rules if (it := tallies.get(rule.name)) and it.applied)
            if figures := {rule.name: Measurement(rule.block.digest, it.applied, it.correct) for rule, it in used}:
                found[corpus.name] = figures
        return found

    def keep(self, name: str, part: Part, arrays: Arrays, notes: Collection[Note], parsed: bool) -> None:
        """Put a part into the model, with the corpora that `notes` are from and, if it was used, the parser."""
        sources = {id(self.corpus_of[note]) for note in notes}
        used = [corpus for corpus in self.corpora if id(corpus) in sources]
        part = replace(
            part,
            corpora=[corpus.record() for corpus in used],
            parser=self.runtime.parser.name if parsed and self.runtime.parser else None,
        )
        self.runtime.install(name, part, arrays)
        if part.parser:
            self.runtime.model.parser = part.parser
        self.fitted += [name] * (name not in self.fitted)
