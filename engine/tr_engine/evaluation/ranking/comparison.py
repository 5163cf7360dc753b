"""Which answers differ between two packs on one corpus."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tr_engine.cascade.span_task import SpanTask
from tr_engine.evaluation.ranking.cases import Case, case_at
from tr_engine.evaluation.ranking.reports import Ranking, TaskReport
from tr_learners.bitsets import flags_of, members

NO_SPAN, NO_ANSWER = "no span", "no answer"


class Change(NamedTuple):
    """An answer that was wrong and is right, or the reverse. `case.gave` and `case.decided_by` are the new ones."""

    task: str
    case: Case
    was: str
    was_decided_by: str | None

    @property
    def mended(self) -> bool:
        """Whether it is right now."""
        return self.case.right


def compare(old: Ranking, new: Ranking) -> list[Change]:
    """The answers that the new pack mends and breaks. Both rankings must be of the same tasks and corpora."""
    changes = []
    for before, after in zip(old.tasks, new.tasks, strict=True):
        is_span = isinstance(after.task, SpanTask)
        for was, now, mended in (_span_changes if is_span else _choice_changes)(before, after):
            earlier = None if was is None else case_at(before, was, _answer(before, was), not mended)
            if now is not None:
                case = case_at(after, now, _answer(after, now), mended)
            elif earlier:
                case = earlier._replace(gave=NO_SPAN, right=mended, decided_by=None)
            past = (earlier.gave, earlier.decided_by) if earlier else (NO_SPAN, None)
            changes.append(Change(after.task.name, case, *past))
    return changes


def _answer(report: TaskReport, case: int) -> str:
    if decision := report.overlaps.decision(case):
        return decision[1]
    return str(report.svm.answers[case]) if report.svm else NO_ANSWER


#: The numbers of a case under the old and the new pack, and whether it is right now.
_Changes = Iterator[tuple[int | None, int | None, bool]]


def _choice_changes(before: TaskReport, after: TaskReport) -> _Changes:
    """Only cases that both packs have count: one that comes or goes is a change of an earlier task."""
    old, new = before.evidence.sites, after.evidence.sites
    _, in_old, in_new = np.intersect1d(old.keys, new.keys, return_indices=True)
    was_right, is_right = flags_of(before.right, old.count)[in_old], flags_of(after.right, new.count)[in_new]
    for at in sorted(np.flatnonzero(was_right != is_right), key=in_new.__getitem__):
        was, now = int(in_old[at]), int(in_new[at])
        # Where both packs leave a case to the SVM, a difference is only the noise of refitting it.
        if before.overlaps.decision(was) or after.overlaps.decision(now):
            yield was, now, bool(is_right[at])


def _span_changes(before: TaskReport, after: TaskReport) -> _Changes:
    """Spans are paired by overlap. A right span that appears mends, and so does a wrong one that goes."""
    old, new = _spans(before), _spans(after)
    was_right, is_right = before.right, after.right
    for document in sorted({*old, *new}):
        gone = {place: case for place, case in old[document].items() if place not in new[document]}
        for (start, end), now in new[document].items():
            was = old[document].get((start, end))
            if was is None and (nearest := next((it for it in gone if it[0] < end and start < it[1]), None)):
                was = gone.pop(nearest)
            if was is None or was_right >> was & 1 != is_right >> now & 1:
                yield was, now, bool(is_right >> now & 1)
        yield from ((was, None, not was_right >> was & 1) for was in gone.values())


def _spans(report: TaskReport) -> defaultdict[int, dict[tuple[int, int], int]]:
    sites = report.evidence.sites
    spans: defaultdict[int, dict[tuple[int, int], int]] = defaultdict(dict)
    for case in members(report.answered[0]):
        spans[int(sites.documents[case])][sites.places(case)[0]] = case
    return spans
