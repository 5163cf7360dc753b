"""Fitting and testing the five architectures on one set of fact groups, sharing SVMs where they can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as with_fields
from typing import NamedTuple

from msgspec.structs import replace

from tr_engine.cascade.cascade import Cascade, feature_facts
from tr_engine.cascade.fitting import fit_cascade
from tr_engine.cascade.model import Design
from tr_engine.cascade.training import Training
from tr_engine.errors import InputError
from tr_engine.evaluation.link_scores import LinkScores
from tr_engine.evaluation.link_trials import LinkTest, Proposal
from tr_engine.evaluation.splits import Split, folded
from tr_engine.relations.fitting import TUNING_LINKS, LinkedNote, fit_untuned, linked_note
from tr_engine.relations.link_tasks import IDENTIFICATION, RELATION
from tr_engine.relations.linker import Linker
from tr_engine.relations.section_time import SECTION_TIME
from tr_engine.relations.settings import LinkSettings
from tr_engine.relations.thresholds import Trials, tuned_thresholds
from tr_engine.runtime import Runtime
from tr_learners.architectures import ARCHITECTURES


class Outcome(NamedTuple):
    """One system's scores with pairs given, and with pairs found at the thresholds for micro and for macro F."""

    given: LinkScores
    found_micro: LinkScores
    found_macro: LinkScores


class _Round(NamedTuple):
    """Notes to fit on and documents to try. They are scored, or thresholds are tuned on them, or both."""

    seen: list[LinkedNote]
    unseen: list[LinkTest]
    scores: bool
    tunes: bool


class LinkExperiment:
    """A split whose cases are built once. Each fold's thresholds are tuned on documents that it is not tested on."""

    def __init__(self, runtime: Runtime, split: Split, settings: LinkSettings, folds: int) -> None:
        self.runtime, self.settings = runtime.copy(), settings
        self.relation, self.identification = RELATION.design, replace(IDENTIFICATION.design, left_out=())
        training = Training(self.runtime, [split.train or split.test])
        if split.train:
            training.fit(SECTION_TIME)
        scheme = settings.candidates
        self.notes = [linked_note(self.runtime, note, scheme) for note in training.notes if note.document.links]
        self.notes = [it for it in self.notes if it.relation]
        own = [(it, LinkTest(self.runtime, it.note.document, scheme)) for it in self.notes]
        if not own:
            raise InputError(f"{training.corpora[0].name}: the relation tables need links between spans; it has none")
        if split.train:
            tests = [LinkTest(self.runtime, document, scheme) for document in split.test.documents]
            self.tests = [it for it in tests if it.labels]
            self.rounds = [_Round(self.notes, self.tests, scores=True, tunes=False), *_tuning_rounds(own)]
        else:
            self.tests = [test for _, test in own]
            self.rounds = [_round(*sides, scores=True) for sides in folded(own, folds)]
        if not self.tests:
            raise InputError(f"{split.test.name}: the relation tables need links between spans; it has none")
        if not self.rounds:
            raise InputError(f"{split.test.name}: cross-validation needs two documents with links; or give --train")

    def tune(self, baseline: Design, full: Design) -> None:
        """Choose once, on held-out training documents: C for the baseline SVM, and whether unproven rules decide."""
        cases = [cases for it in self.notes for cases in it.relation]
        costs = fit_cascade(self.runtime, RELATION, cases, replace(baseline, architecture="features")).part.design.costs
        linker = fit_untuned(self.runtime, self.notes, replace(full, costs=costs), self.settings)
        self.relation, self.identification = linker.relation.part.design, linker.identifier.cascade.part.design

    def run(self, design: Design) -> dict[str, Outcome]:
        """The outcome of each architecture under this design."""
        relations = self.runtime.pack.settings.relations
        outcomes = {name: Outcome(*(LinkScores(relations) for _ in Outcome._fields)) for name in ARCHITECTURES}
        proposed: dict[str, dict[LinkTest, list[Proposal]]] = {name: {} for name in ARCHITECTURES}
        for seen, unseen, scores, _ in self.rounds:
            for name, linker in self._linkers(seen, design):
                for test in unseen:
                    proposed[name][test] = test.proposed(linker)
                    if scores:
                        outcomes[name].given.add(test.gold, test.classified(linker), test.places, test.places)
        for name, outcome in outcomes.items():
            for this in filter(lambda it: it.scores, self.rounds):
                self._score_found(this, proposed[name], outcome)
        # No later design has these features, and they are most of the memory in use.
        batches = [cases.batch for it in self.notes for cases in (*it.relation, *it.identification)]
        facts = feature_facts(RELATION, design)
        for batch in batches + [batch for it in self.rounds for test in it.unseen for batch in test.batches]:
            batch.memo.pop(facts, None)
        return outcomes

    def _score_found(self, this: _Round, proposed: dict[LinkTest, list[Proposal]], outcome: Outcome) -> None:
        trials = Trials()
        for other in self.rounds:
            for test in other.unseen if other.tunes and other is not this else ():
                test.add_trials(proposed[test], trials)
        for average, scores in (("micro", outcome.found_micro), ("macro", outcome.found_macro)):
            thresholds = tuned_thresholds(trials, average)
            for test in filter(lambda it: it.gold.links_complete, this.unseen):
                links = [it.link for it in proposed[test] if it.margin >= thresholds[it.group]]
                scores.add(test.gold, links, test.places, test.places)

    def _linkers(self, notes: Sequence[LinkedNote], design: Design) -> Iterator[tuple[str, Linker]]:
        """The architectures with rules differ only in how they use the hybrid's ranking and SVMs."""
        design = replace(design, costs=self.relation.costs, unproven=self.relation.unproven)
        features, hybrid = (
            fit_untuned(self.runtime, notes, replace(design, architecture=name), self.settings, self.identification)
            for name in ("features", "hybrid")
        )
        yield "features", features
        for name, architecture in ARCHITECTURES.items():
            if name != "features":
                identifier = with_fields(
                    hybrid.identifier,
                    cascade=_rearranged(hybrid.identifier.cascade, name),
                    kernels=hybrid.identifier.kernels if architecture.has_classifier else (),
                )
                yield name, Linker(_rearranged(hybrid.relation, name), identifier)


def _rearranged(cascade: Cascade, architecture: str) -> Cascade:
    part = replace(cascade.part, design=replace(cascade.part.design, architecture=architecture))
    svm = cascade.svm if ARCHITECTURES[architecture].has_classifier else None
    return Cascade(cascade.task, part, cascade.standings, svm)


_Own = Sequence[tuple[LinkedNote, LinkTest]]


def _round(seen: _Own, unseen: _Own, *, scores: bool) -> _Round:
    return _Round([note for note, _ in seen], [test for _, test in unseen], scores, tunes=True)


def _tuning_rounds(own: _Own) -> Iterator[_Round]:
    """Fifths of the training documents are held out in turn, as `train` does, until they have links enough."""
    links = 0
    for seen, unseen in folded(own, 5) if any(note.identification for note, _ in own) else ():
        yield _round(seen, unseen, scores=False)
        if (links := links + sum(len(test.labels) for _, test in unseen)) >= TUNING_LINKS:
            return
