"""Training a linker: build each note's cases once with `linked_note`, then call `fit_linker` for any design."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.fitting import fit_cascade, folds, samples_of
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases
from tr_engine.mentions.ends import End
from tr_engine.relations.identifier import Identifier, tree_of
from tr_engine.relations.link_tasks import IDENTIFICATION, RELATED, RELATION, labelled_ends
from tr_engine.relations.linker import Linker
from tr_engine.relations.pairs import GROUPS
from tr_engine.relations.settings import LinkSettings
from tr_engine.relations.thresholds import Trials, tuned_thresholds

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

#: Fifths of the corpus are held out in turn until thresholds can be tuned on this many links.
TUNING_LINKS = 1000


@dataclass
class LinkedNote:
    """A labelled note with its cases for both tasks. Their facts are computed once, whatever the design."""

    note: Note
    ends: list[End]
    relation: list[Cases]
    identification: list[Cases]


def linked_note(runtime: "Runtime", note: Note, candidates: str = "wide", ranks: bool = True) -> LinkedNote:
    """The cases of a labelled note. `ranks=False` keeps them from the measuring of rules."""
    ends = labelled_ends(runtime, note)
    linked = LinkedNote(
        note, ends, RELATION.cases_among(note, ends), IDENTIFICATION.cases_among(note, ends, candidates)
    )
    for cases in (*linked.relation, *linked.identification):
        cases.ranks = ranks
    return linked


def fit_linker(
    runtime: "Runtime", notes: Sequence[LinkedNote], design: Design, settings: LinkSettings | None = None
) -> Linker:
    """A linker trained on these notes, with its thresholds tuned."""
    linker = fit_untuned(runtime, notes, design, settings or LinkSettings())
    identifier = linker.identifier
    if identifier.cascade.svm or identifier.kernels:
        trials = _trials(runtime, notes, linker.relation, identifier)
        identifier.thresholds = tuned_thresholds(trials, identifier.settings.threshold)
    identifier.cascade.part.extra = {**asdict(identifier.settings), "thresholds": identifier.thresholds}
    return linker


def fit_untuned(
    runtime: "Runtime",
    notes: Sequence[LinkedNote],
    design: Design,
    settings: LinkSettings,
    identification: Design = IDENTIFICATION.design,
) -> Linker:
    """A linker whose thresholds are 0. `design` is the relation task's, such as a changed `RELATION.design`.

    The identifier takes its architecture, fact groups and layers from it. With no complete note it has only rules.
    """
    relation = _fit_relation(
        runtime, notes, design if settings.labelling == "varied" else replace(design, per_document=0.0)
    )
    shared = {name: getattr(design, name) for name in ("architecture", "feature_groups", "rule_groups", "layers")}
    return Linker(relation, _fit_identifier(runtime, notes, replace(identification, **shared), settings))


def _fit_relation(runtime: "Runtime", notes: Sequence[LinkedNote], design: Design) -> Cascade:
    return fit_cascade(runtime, RELATION, RELATION.lessons([cases for it in notes for cases in it.relation]), design)


def _fit_identifier(
    runtime: "Runtime", notes: Sequence[LinkedNote], design: Design, settings: LinkSettings
) -> Identifier:
    all_cases = [cases for it in notes for cases in it.identification]
    if settings.identifier == "flat" or design.architecture in ("rules", "accurate-rules") or not all_cases:
        return Identifier(fit_cascade(runtime, IDENTIFICATION, all_cases, design), settings)
    from tr_learners.kernel_svm import KernelSVM

    cascade = fit_cascade(runtime, IDENTIFICATION, all_cases, design)
    cascade.svm = None
    samples = samples_of(cascade, all_cases)
    trees = [tree_of(pair) for cases in all_cases for pair in cases.batch.instances]
    kernels = []
    for group in range(len(GROUPS)):
        places = np.flatnonzero(samples.groups == group)
        some = samples.take(places)
        related = some.targets[:, cascade.labels.index(RELATED)] > 0
        rows = list(some.rows) if settings.identifier == "composite" else None
        kernels.append(KernelSVM.fit([trees[place] for place in places], related, rows, documents=some.documents))
    return Identifier(cascade, settings, kernels)


def _trials(runtime: "Runtime", notes: Sequence[LinkedNote], relation: Cascade, identifier: Identifier) -> Trials:
    """What linkers of the same design make of notes that they were not trained on."""
    trials = Trials()
    for _, held_out in folds([cases for it in notes for cases in it.identification], 5):
        unseen = {cases.batch.note for cases in held_out}
        seen = [it for it in notes if it.note not in unseen]
        linker = Linker(
            _fit_relation(runtime, seen, relation.part.design),
            _fit_identifier(runtime, seen, identifier.cascade.part.design, identifier.settings),
        )
        for linked in notes:
            if linked.note in unseen:
                _try(linker, linked, trials)
        if trials.gold.total() >= TUNING_LINKS:
            break
    return trials


def _try(linker: Linker, linked: LinkedNote, trials: Trials) -> None:
    gold: dict[tuple[End, End], Collection[str]] = {}
    for cases in linked.relation:
        gold |= {(pair.e1, pair.e2): right for pair, right in zip(cases.batch.instances, cases.gold, strict=True)}
        trials.gold.update(label for taught in cases.taught or () for label in taught)
    for cases in linked.identification:
        for pair, decision, score in linker.proposals(cases.batch):
            trials.margins.append(score)
            trials.groups.append(pair.group)
            trials.labels.append(str(decision.label))
            trials.right.append(decision.label in gold.get((pair.e1, pair.e2), ()))
