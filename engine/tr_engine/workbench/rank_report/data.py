"""The report as plain data, for `--format json` and for the page."""

from collections.abc import Sequence
from typing import Any

from tr_engine.cascade.span_task import SpanTask
from tr_engine.evaluation.ranking.cases import Case, cases_of
from tr_engine.evaluation.ranking.comparison import Change
from tr_engine.evaluation.ranking.reports import Ranking, RuleReport, TaskReport
from tr_engine.workbench.rank_report.attention import Conflict, conflicts
from tr_engine.workbench.selection import Selection

Record = dict[str, Any]


def ranking_record(ranking: Ranking, selection: Selection, cases: int | None = 0) -> Record:
    """The report. Each rule has up to `cases` wrong and as many right cases; with 0 it holds no note text."""
    rows = [(report, row) for report in ranking.tasks for row in report.rules if selection.has(row.rule)]
    records = [_rule_record(row) for _, row in rows]
    for (report, row), record in zip(rows, records, strict=True) if cases != 0 else ():
        shown = (case for right in (False, True) for case in cases_of(ranking, report, row.rule, right, cases))
        record["cases"] = list(map(_case_record, shown))
    gate = ranking.runtime.pack.gate
    return {
        "rules": records,
        "tasks": list(map(_task_record, ranking.tasks)),
        "conflicts": list(map(_conflict_record, conflicts(row for _, row in rows))),
        "corpora": [{"name": it.name, "documents": len(it.documents)} for it in ranking.corpora],
        "profile": ranking.runtime.profile,
        "gate": {"accuracy": gate.accuracy, "cases": gate.cases},
    }


def changes_record(changes: Sequence[Change]) -> Record:
    """The answers that an edit mended and broke."""
    return {
        name: [
            {"task": it.task, **_case_record(it.case), "was": it.was, "was_decided_by": it.was_decided_by}
            for it in changes
            if it.mended == mended
        ]
        for name, mended in (("mended", True), ("broken", False))
    }


def _rule_record(row: RuleReport) -> Record:
    return {
        "name": row.rule.name,
        "task": row.task,
        "file": row.rule.file.name,
        "line": row.rule.line,
        "applied": row.tally.applied,
        "correct": row.tally.correct,
        "accuracy": row.tally.accuracy,
        "active": row.active,
        "label": row.rule.label,
        "status": row.status,
        "interval": row.tally.interval,
        "coverage": row.coverage,
        "decided": row.decided.applied,
        "decided_correct": row.decided.correct,
        "gain": row.gain,
        "candidates": row.candidates.applied if row.candidates else None,
        "candidate_precision": row.candidates.accuracy if row.candidates else None,
        "flags": list(row.flags),
        "decided_instead": {it.winner.name: it.cases for it in row.overlaps[:5]},
    }


def _task_record(report: TaskReport) -> Record:
    decided, right = report.answered
    return {
        "name": report.task.name,
        "spans": isinstance(report.task, SpanTask),
        "cases": report.evidence.total,
        "decided": decided.bit_count(),
        "decided_correct": right.bit_count(),
        "svm_correct": report.svm.right.bit_count() if report.svm else None,
        "cascade_correct": report.right.bit_count() if report.svm else None,
        "ranked_here": report.trains,
        "unproven_rules_decide": not report.unproven_off,
    }


def _conflict_record(conflict: Conflict) -> Record:
    overlap = conflict.overlap
    return {
        "task": conflict.loser.task,
        "winner": overlap.winner.name,
        "loser": conflict.loser.rule.name,
        "cases": overlap.disputed,
        "winner_correct": overlap.winner_right,
        "loser_correct": overlap.loser_right,
    }


def _case_record(case: Case) -> Record:
    return case._asdict()
