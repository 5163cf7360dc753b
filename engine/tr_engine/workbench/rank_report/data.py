"""The report as plain data, for `--format json` and for the page."""

from collections.abc import Sequence
from typing import Any

from tr_engine.cascade.span_task import SpanTask
from tr_engine.evaluation.ranking.cases import Case, cases_of, in_context
from tr_engine.evaluation.ranking.comparison import Change
from tr_engine.evaluation.ranking.constraints import ConstraintReport
from tr_engine.evaluation.ranking.reports import Ranking, RuleReport, TaskReport
from tr_engine.workbench.rank_report.attention import Conflict, conflicts
from tr_engine.workbench.selection import Selection

Record = dict[str, Any]


def ranking_record(ranking: Ranking, selection: Selection, cases: int | None = 0) -> Record:
    """The report. A rule has up to `cases` right cases, and all its wrong and disputed ones; 0 quotes no note."""
    reports = {report.task.name: report for report in ranking.tasks}
    rows = [row for row in ranking.rules if selection.has(row.rule)]
    records = list(map(_rule_record, rows))
    for row, record in zip(rows, records, strict=True) if cases != 0 else ():
        report, rule = reports[row.task], row.rule
        telling = report.overlaps.disputed(rule) | (row.effect.wins if row.effect else 0)
        right = [*cases_of(report, rule, True, None, telling), *cases_of(report, rule, True, cases, ~telling)]
        record["cases"] = list(map(_case_record, [*cases_of(report, rule, False, None), *right]))
    gate = ranking.runtime.pack.gate
    return {
        "rules": records,
        "tasks": list(map(_task_record, ranking.tasks)),
        "conflicts": list(map(_conflict_record, conflicts(rows))),
        "constraints": [
            _constraint_record(report, it, cases != 0) for report in ranking.tasks for it in report.constraints
        ],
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
        "own": row.is_own,
        "overrides": row.rule.overrides,
        "wins": row.effect.wins.bit_count() if row.effect else None,
        "loses": row.effect.loses.bit_count() if row.effect else None,
        "elsewhere": {name: {"applied": it.applied, "correct": it.correct} for name, it in row.elsewhere.items()},
    }


def _constraint_record(report: TaskReport, row: ConstraintReport, quotes: bool) -> Record:
    (name, description), tally = row.constraint, row.tally
    record = {"name": name, "task": report.task.name, "description": description}
    cases = [
        {
            "document": report.documents[number].id,
            "pieces": in_context(report.documents[number], [(it.start, it.end)]),
            "gave": it.gave,
            "instead_of": it.instead_of,
            "right": it.right,
        }
        for number, it in (row.changes if quotes else ())
    ]
    return {**record, "changed": tally.applied, "correct": tally.correct, **({"cases": cases} if quotes else {})}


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
