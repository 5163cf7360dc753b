"""Single cases in their context, for a reader."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tr_engine.cascade.task import Place
from tr_engine.document import Document, Time
from tr_engine.evaluation.ranking.reports import TaskReport
from tr_engine.language.rule import NONE, Rule
from tr_engine.stages import last_stage
from tr_learners.bitsets import flags_of

_CONTEXT = 60
_LONGEST_PLACE = 200


class Case(NamedTuple):
    """A case, and an answer for it."""

    document: str
    #: Context and places in turn: every second piece is a place.
    pieces: list[str]
    gave: str
    gold: str
    right: bool
    #: The rule that decides it, and what the features-only SVM says.
    decided_by: str | None
    svm: str | None
    #: What that rule gives.
    decided_as: str | None = None


def case_at(report: TaskReport, number: int, gave: str, right: bool) -> Case:
    """The case with this number."""
    evidence = report.evidence
    document, decision = report.documents[evidence.sites.documents[number]], report.overlaps.decision(number)
    places = evidence.sites.places(number)
    return Case(
        document.id,
        in_context(document, places),
        gave,
        _right_answer(report, number, document, places),
        right,
        decision[0].name if decision else None,
        report.svm.answers[number] if report.svm else None,
        decision[1] if decision else None,
    )


def _right_answer(report: TaskReport, number: int, document: Document, places: Sequence[Place]) -> str:
    """The labels that count as right and, where they are right for the date that they give, that date."""
    labels, stage = " or ".join(report.evidence.gold[number]) or "none of the labels", last_stage([report.task])
    if report.table and stage in ("times", "timeline") and labels != NONE:
        ends = report.task.name == "ending"
        for it in (it for it in document.mentions() if [(it.start, it.end)] == places):
            if value := it.value if isinstance(it, Time) else it.end_date if ends else it.date:
                return f"{labels} ({value})"
    return labels


def cases_of(report: TaskReport, rule: Rule, right: bool, limit: int | None, within: int = -1) -> list[Case]:
    """The cases that a rule gets right, or those that it gets wrong. Past `limit`, an even sample of them."""
    count = report.evidence.sites.count
    found = sorted(
        (number, use.verdict)
        for use in report.evidence.uses.get(rule, ())
        for number in np.flatnonzero(
            flags_of((use.right if right else use.cases & ~use.right) & within, count)
        ).tolist()
    )
    if limit is not None and len(found) > limit:
        found = [found[at * len(found) // limit] for at in range(limit)]
    return [case_at(report, number, gave, right) for number, gave in found]


def in_context(document: Document, places: Sequence[Place]) -> list[str]:
    """The places with some text round them, as context and places in turn."""
    text, position = document.text, 0
    pieces: list[str] = []
    for start, end in sorted(places):
        start = max(start, position)
        before = _ending(text, position, start)
        if pieces and before.startswith("…"):
            near = start - position <= 2 * _CONTEXT
            before = text[position:start] if near else _opening(text, position, start) + before[1:]
        pieces += [before, text[start:end][:_LONGEST_PLACE]]
        position = max(start, end)
    pieces.append(_opening(text, position, len(text)))
    return [re.sub(r"\s+", lambda found: " ¶ " if "\n" in found[0] else " ", piece) for piece in pieces]


def _opening(text: str, start: int, end: int) -> str:
    if end - start <= _CONTEXT:
        return text[start:end].rstrip()
    return re.sub(r"\s+\S*$", "", text[start : start + _CONTEXT]) + " …"


def _ending(text: str, start: int, end: int) -> str:
    return text[start:end] if end - start <= _CONTEXT else "… " + re.sub(r"^\S*\s+", "", text[end - _CONTEXT : end])
