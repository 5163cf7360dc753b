"""The report as one self-contained web page. Its script draws it from the data, and writes text only as text."""

from collections.abc import Sequence
from pathlib import Path

from tr_engine.evaluation.ranking.comparison import Change
from tr_engine.evaluation.ranking.reports import Ranking
from tr_engine.language.rule import Rule
from tr_engine.views.page import frame
from tr_engine.workbench.rank_report import wording
from tr_engine.workbench.rank_report.attention import concerns
from tr_engine.workbench.rank_report.data import changes_record, ranking_record
from tr_engine.workbench.selection import Selection

_FOLDER = Path(__file__).parent
_SCRIPTS = ("elements.js", "plots.js", "details.js", "page.js")
_GATES = [step / 20 for step in range(21)]


def render_page(ranking: Ranking, selection: Selection, changes: Sequence[Change] | None, cases: int | None) -> str:
    """The page, with every wrong case of each rule, and up to `cases` right ones."""
    data = ranking_record(ranking, selection, cases)
    rows = [row for row in ranking.rules if selection.has(row.rule)]
    number = {row.rule: number for number, row in enumerate(rows)}
    for row, record in zip(rows, data["rules"], strict=True):
        record |= {
            "description": row.rule.block.comment,
            "source": _source(row.rule),
            "last_line": row.rule.block.last_line,
        }
    gates = sorted({*_GATES, ranking.runtime.pack.gate.accuracy})
    for report, record in zip(ranking.tasks, data["tasks"], strict=True):
        effects = report.gate_effects(gates) if report.table and report.trains else []
        record |= {"summary": wording.task_summary(report), "gates": [it._asdict() for it in effects]}
    data["concerns"] = [
        {"heading": it.heading, "items": [(number[row.rule], why) for row, why in it.items]}
        for it in concerns(rows, ranking.runtime.pack.gate)
    ]
    data["changes"] = None if changes is None else changes_record(changes)
    template = frame.templates(_FOLDER).get_template("page.html")
    body = template.render(data=data, setting=wording.setting(ranking), counts=wording.headline(rows))
    return frame.opening("Rule ranking", _FOLDER / "page.css", (_FOLDER / it for it in _SCRIPTS)) + body + frame.CLOSING


def _source(rule: Rule) -> str:
    return "\n".join(rule.file.lines[rule.line - 1 : rule.block.last_line])
