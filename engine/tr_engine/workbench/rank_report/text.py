"""The report as text, for a terminal or a pipe."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from tr_engine.evaluation.ranking.cases import Case, cases_of
from tr_engine.evaluation.ranking.comparison import Change
from tr_engine.evaluation.ranking.reports import NOT_GATED, Flag, Ranking, RuleReport, TaskReport
from tr_engine.support.display import counted, one_line
from tr_engine.workbench.rank_report.attention import concerns, conflicts
from tr_engine.workbench.rank_report.wording import headline, percent, setting, task_summary
from tr_engine.workbench.selection import Selection
from tr_learners.ranking import Gate, Status, Tally

_NAMED_IN_SUMMARY = 3
_BRIEF_ROWS = 8
_CONFLICTS = 3
#: In fewer columns, the interval gives way to the figures from other corpora.
_WIDE = 100
_STYLES = {"bold": "1", "dim": "2", "red": "31"}
_KEY = (
    "95%: the Wilson interval of `right`. cover: its share of the task's cases. decides: cases that no better rule "
    "takes. gain: right answers on those, less the features-only SVM's. pairs: precision among all candidate pairs. "
    "elsewhere: its accuracy on the other corpora that the model was trained on. --rule NAME shows a rule's cases."
)


def _interval(row: RuleReport) -> str:
    return "-".join(str(round(end * 100)) for end in row.tally.interval or ())


def _status(row: RuleReport) -> str:
    alarm = next((flag for flag in (Flag.POOR, Flag.SHADOWED) if flag in row.flags), None)
    return alarm or {NOT_GATED: "", Status.TOO_FEW: "too few", Status.BELOW: "below"}.get(row.status, row.status)


_COLUMNS: dict[str, Callable[[RuleReport], str]] = {
    "cases": lambda row: str(row.tally.applied),
    "right": lambda row: percent(row.tally.accuracy),
    "95%": _interval,
    "cover": lambda row: f"{row.coverage:.1%}" if row.coverage < 0.995 else f"{row.coverage:.0%}",
    "decides": lambda row: str(row.decided.applied) if row.active else "-",
    "gain": lambda row: "" if row.gain is None else f"{row.gain:+}" if row.gain else "0",
    "pairs": lambda row: percent(row.candidates.accuracy) if row.candidates else "",
    "elsewhere": lambda row: (
        f"{percent(it.accuracy)} of {it.applied}" if (it := sum(row.elsewhere.values(), Tally())).applied else ""
    ),
}


@dataclass
class TextReport:
    """Lines of text. Nothing from a note or a rule file can act on the terminal."""

    width: int = 80
    colour: bool = False
    #: Show only the rows of each task that matter most.
    brief: bool = False
    #: How many cases of each kind to show; None is all.
    cases: int | None = 10
    _lines: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(self._lines).strip("\n") + "\n"

    def add_ranking(self, ranking: Ranking, selection: Selection) -> None:
        """The summary and a table for each task, or the cases of the rules that were named."""
        chosen = [(it, [row for row in it.rules if selection.has(row.rule)]) for it in ranking.tasks]
        everything = [row for _, rows in chosen for row in rows]
        self._say(f"{headline(everything)} {setting(ranking)}")
        if not selection.rules and any(report.evidence.total for report in ranking.tasks):
            self._summary(everything, ranking.runtime.pack.gate)
        if not selection.rules and 0 < len(own := [row for row in everything if row.is_own]) < len(everything):
            self._own(own)
        for report, rows in chosen:
            self._heading(report.task.name)
            self._say(task_summary(report))
            self._task(rows, lists_conflicts=not selection.rules)
            if report.constraints and not (selection.rules or selection.files):
                self._constraints(report)
            for row in rows if selection.rules else ():
                self._rule(report, row)
        if not selection.rules and any(row.tally.applied for row in everything):
            self._lines.append("")
            self._say(_KEY, style="dim")

    def add_changes(self, changes: Sequence[Change], old: str) -> None:
        """The answers that an edit broke and mended."""
        mended = sum(change.mended for change in changes)
        self._say(f"Against {old}: {counted(mended, 'answer')} mended, {len(changes) - mended:,} broken.", style="bold")
        for task in dict.fromkeys(change.task for change in changes):
            own = [change for change in changes if change.task == task]
            mended = sum(change.mended for change in own)
            self._say(f"{task}: {mended:,} mended, {len(own) - mended:,} broken", 2)
        for title, wanted in (("Broken", False), ("Mended", True)):
            if found := [change for change in changes if change.mended == wanted]:
                self._heading(title)
                for change in found[: self.cases]:
                    was, now = _by(change.was, change.was_decided_by), _by(change.case.gave, change.case.decided_by)
                    gold = "" if wanted else f"; the right answer is {change.case.gold}"
                    self._case(change.case, f"{change.task}: was {was}, now {now}{gold}")
                self._more(len(found) - len(found[: self.cases]), "answer")

    def _summary(self, rows: Sequence[RuleReport], gate: Gate) -> None:
        self._heading("Needs attention")
        for concern in (found := concerns(rows, gate)):
            named = [
                f"{it.rule.name} ({why})" if why else it.rule.name for it, why in concern.items[:_NAMED_IN_SUMMARY]
            ]
            rest = len(concern.items) - len(named)
            self._say(f"{concern.heading}: {len(concern.items):,}")
            self._say(", ".join(named) + (f" and {rest:,} more" if rest else ""), 4)
        if not found:
            self._say("Nothing.")

    def _own(self, rows: Sequence[RuleReport]) -> None:
        self._heading("Your rules")
        self._table(shown := rows[: 2 * _BRIEF_ROWS if self.brief else None])
        self._more(len(rows) - len(shown), "rule")
        for row in (row for row in rows if row.effect):
            self._say(f"{row.rule.name} {_effect(row)}.", 2, hanging=2)

    def _constraints(self, report: TaskReport) -> None:
        width = max(len("constraint"), *(len(it.constraint.name) for it in report.constraints))
        self._lines += ["", self._styled(f"  {'constraint':{width}} changed right", "dim")]
        for constraint, tally, _ in report.constraints:
            self._lines.append(f"  {constraint.name:{width}} {tally.applied:7} {percent(tally.accuracy):>5}")

    def _task(self, rows: Sequence[RuleReport], lists_conflicts: bool) -> None:
        measured = [row for row in rows if row.tally.applied]
        shown = measured
        if self.brief and len(measured) > _BRIEF_ROWS + 1:
            worst = sorted(measured, key=lambda it: it.decided.correct - it.decided.applied)[: _BRIEF_ROWS // 2]
            picked = dict.fromkeys(it.rule for it in [*worst, *sorted(measured, key=lambda it: -it.decided.applied)])
            kept = set(list(picked)[:_BRIEF_ROWS])
            shown = [row for row in measured if row.rule in kept]
        if shown:
            self._table(shown)
        self._more(len(measured) - len(shown), "rule")
        for row in (row for row in rows if row.effect and lists_conflicts and all(it.is_own for it in rows)):
            self._say(f"{row.rule.name} {_effect(row)}.", 2, hanging=2)
        idle: dict[str, list[str]] = {}
        for row in (row for row in rows if not row.tally.applied):
            idle.setdefault(", ".join(filter(None, ["No data", _status(row)])), []).append(row.rule.name)
        for heading, names in idle.items():
            listed = names[:_NAMED_IN_SUMMARY] if self.brief else names
            rest = f" and {len(names) - len(listed):,} more" if len(listed) < len(names) else ""
            self._say(f"{heading}: {', '.join(listed)}{rest}", 2, hanging=2)
        found = conflicts(rows) if lists_conflicts else []
        if found:
            self._say(f"{counted(len(found), 'conflict')}{', the costliest first' if len(found) > 1 else ''}:", 2)
        for loser, it in found[: 1 if self.brief else _CONFLICTS]:
            scores = f"right in {it.winner_right} against {it.loser_right}"
            self._say(f"{it.winner.name} overrules {loser.rule.name} in {counted(it.disputed, 'case')}, {scores}", 4, 2)

    def _table(self, rows: Sequence[RuleReport]) -> None:
        cells = {name: [name, *column] for name, cell in _COLUMNS.items() if any(column := list(map(cell, rows)))}
        if "elsewhere" in cells and self.width < _WIDE:
            cells.pop("95%", None)
        columns = [[cell.rjust(max(map(len, column))) for cell in column] for column in cells.values()]
        statuses = ["status", *map(_status, rows)]
        figures = [" ".join(line) + "  " + status for *line, status in zip(*columns, statuses, strict=True)]
        names = ["rule", *(row.rule.name for row in rows)]
        room = max(12, min(max(map(len, names)), self.width - 3 - max(map(len, figures))))
        styles = [
            "dim",
            *("red" if {Flag.POOR, Flag.LOSES} & {*it.flags} else "" if it.active else "dim" for it in rows),
        ]
        self._lines.append("")
        for name, line, style in zip(names, figures, styles, strict=True):
            # A long name uses the blanks before its first figure, or else has a line of its own.
            blanks = room + len(line) - len(line.lstrip())
            parts = (
                [name.ljust(blanks) + " " + line.lstrip()] if len(name) <= blanks else [name, " " * room + " " + line]
            )
            self._lines += (self._styled(f"  {part}".rstrip(), style) for part in parts)

    def _rule(self, report: TaskReport, row: RuleReport) -> None:
        rule = row.rule
        self._heading(f"{rule.name} ({rule.file.name}:{rule.line})")
        self._say(rule.block.comment, 2, style="dim")
        if row.effect:
            self._say(f"It {_effect(row)}.", 2)
        for name, tally in row.elsewhere.items():
            self._say(f"On {name}, which trained the model, it was right in {tally.correct:,} of {tally.applied:,}.", 2)
        if row.candidates:
            self._say(
                f"It applies to {row.candidates.applied:,} candidate pairs; {row.candidates.correct:,} are right.", 2
            )
        for it in row.overlaps[:_CONFLICTS]:
            scores = f"; they differ in {it.disputed}, where it is right in {it.winner_right} against {it.loser_right}"
            self._say(f"{it.winner.name} decides {it.cases:,} of its cases{scores if it.disputed else ''}.", 2, 2)
        if not row.tally.applied:
            self._say("It has no cases here. `tr-engine explain` says why a rule does not apply to a sentence.", 2)
        totals = {False: row.tally.applied - row.tally.correct, True: row.tally.correct}
        for right, total in ((right, total) for right, total in totals.items() if total):
            found = cases_of(report, rule, right, self.cases)
            self._lines += ["", self._styled(f"  {'Right' if right else 'Wrong'}: {total:,}", "bold")]
            for case in found:
                self._case(case, "; ".join(_remarks(case, rule.name)))
            self._more(total - len(found), "case")

    def _case(self, case: Case, remark: str) -> None:
        self._say("".join(f"[{it}]" if at % 2 else it for at, it in enumerate(case.pieces)), 2)
        self._say(f"{remark} ({case.document})", 6, style="dim")

    def _more(self, count: int, noun: str) -> None:
        if count:
            self._say(f"… and {counted(count, f'more {noun}')}; --all shows them", 2, style="dim")

    def _heading(self, title: str) -> None:
        self._lines += ["", self._styled(one_line(title), "bold"), "-" * min(len(title), self.width)]

    def _say(self, text: str, indent: int = 0, hanging: int = 0, style: str = "") -> None:
        first, rest = " " * indent, " " * (indent + hanging)
        lines = textwrap.wrap(
            one_line(text), self.width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
        )
        self._lines += (self._styled(line, style) for line in lines)

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style and self.colour else text


def _effect(row: RuleReport) -> str:
    wins, loses = map(int.bit_count, row.effect or (0, 0))
    return f"overrides {', '.join(row.rule.overrides)}: it wins {counted(wins, 'answer')} and loses {loses:,}"


def _by(answer: str, rule: str | None) -> str:
    return f"{answer} by {rule}" if rule else answer if answer.startswith("no ") else f"{answer} by the SVM"


def _remarks(case: Case, rule: str) -> Iterable[str]:
    yield f"gives {case.gave}" if case.right else f"gives {case.gave}, but the right answer is {case.gold}"
    if case.decided_by not in (None, rule):
        yield f"{case.decided_by} decides"
    if case.svm and case.svm != case.gave:
        yield f"the SVM says {case.svm}"
