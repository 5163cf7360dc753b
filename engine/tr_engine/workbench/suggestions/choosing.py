"""Mining on some documents, and keeping what holds on the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tr_engine.evaluation.ranking import TaskReport
from tr_engine.evaluation.ranking.table import CaseTable
from tr_engine.workbench.suggestions.clauses import DOCUMENTS_PER_VALUE, Clause, clauses
from tr_engine.workbench.suggestions.mining import EXPLAINING, MARGIN, Goal, Miner
from tr_learners.bitsets import flags_of, mask_of_flags
from tr_learners.ranking import Tally

FOLDS = 4
_FEWEST_HELD_OUT = 3


@dataclass(frozen=True)
class Suggestion:
    """A rule that the pack lacks, with its figures."""

    report: TaskReport
    label: str
    clauses: Sequence[Clause]
    #: The bitset of the cases where it applies and is right.
    right: int
    tally: Tally
    documents: int
    #: Its tally on the folds that it was found without.
    held_out: Tally
    #: The answers that it changes, beyond those that the suggestions before it do.
    mends: int
    breaks: int


class _Candidate(NamedTuple):
    cases: int
    goal: Goal
    suggestion: Suggestion


def suggest(report: TaskReport, limit: int = 10) -> list[Suggestion]:
    """Up to `limit` rules for a task, the most useful first. Span tasks get none."""
    if not (report.table and report.svm and report.trains):
        return []
    candidates, chosen = list(_candidates(report, report.table)), list[Suggestion]()
    left = report.table.batch.everyone

    def changes(it: _Candidate) -> tuple[int, int, int]:
        goal, cases = it.goal, it.cases & left
        return (cases & goal.mends).bit_count(), (cases & goal.breaks).bit_count(), (cases & goal.explains).bit_count()

    def worth(it: _Candidate) -> float:
        mends, breaks, explains = changes(it)
        return (mends - breaks + EXPLAINING * explains) * (mends > MARGIN * breaks) / (4 + len(it.suggestion.clauses))

    while candidates and len(chosen) < limit and worth(best := max(candidates, key=worth)) > 0:
        mends, breaks, _ = changes(best)
        chosen.append(replace(best.suggestion, mends=mends, breaks=breaks))
        # A rule that mostly repeats this one is not worth reading.
        left &= ~best.cases
        candidates = [it for it in candidates if 2 * (it.cases & left).bit_count() > it.cases.bit_count()]
    return chosen


def _candidates(report: TaskReport, table: CaseTable) -> Iterator[_Candidate]:
    """The conjunctions that pass the gate on held-out folds and do no harm there, and pass it on the whole corpus."""
    pack, sites, everyone = report.runtime.pack, table.sites, table.batch.everyone
    decided, right = report.answered[0], report.right
    tests = clauses(table, pack, flags_of(everyone & ~(decided & right), sites.count))
    miner = Miner(tests, sites.count, pack.gate)
    document_of = np.unique(sites.documents, return_inverse=True)[1]
    folds = [mask_of_flags(document_of % FOLDS == fold) for fold in range(FOLDS)]
    task = table.task
    for label in task.block_kind(pack).labels:
        if task.verdict(label) != label or label not in task.labels_in(pack):
            continue
        gold = table.right(label)
        goal = Goal(gold, gold & ~right, gold & right & ~decided, right & ~gold & ~decided)
        unseen: dict[tuple[int, ...], int] = {}
        for fold in folds:
            for conjunction in miner.mine(goal, everyone & ~fold):
                unseen[conjunction] = unseen.get(conjunction, 0) | fold
        for conjunction, held in unseen.items():
            cases = miner.cases(conjunction)
            whole, held_out = (Tally(it.bit_count(), (it & gold).bit_count()) for it in (cases, cases & held))
            documents = len(np.unique(sites.documents[flags_of(cases, sites.count)]))
            if (
                pack.gate.status(whole).decides
                and replace(pack.gate, cases=_FEWEST_HELD_OUT).status(held_out).decides
                and (cases & held & goal.mends).bit_count() >= (cases & held & goal.breaks).bit_count()
                and documents >= DOCUMENTS_PER_VALUE
            ):
                used = [tests[place] for place in conjunction]
                yield _Candidate(
                    cases,
                    _within_reach(report, goal, whole),
                    Suggestion(report, label, used, cases & gold, whole, documents, held_out, 0, 0),
                )


def _within_reach(report: TaskReport, goal: Goal, tally: Tally) -> Goal:
    """The goal for a rule of this tally, which takes cases from the rules that it outranks and from no others."""
    kept = taken = 0
    for it in report.standings:
        for use in report.decided.get(it.rule, ()):
            if it.tally.applied >= report.runtime.pack.gate.cases and (it.tally.accuracy or 0) >= (tally.accuracy or 0):
                kept |= use.cases
            else:
                taken |= use.right
    return goal._replace(mends=goal.mends & ~kept, breaks=goal.breaks | (taken & ~goal.right))
