"""Sentences that the text and the page share."""

from collections.abc import Sequence

from tr_engine.cascade.span_task import SpanTask
from tr_engine.evaluation.ranking.reports import Ranking, RuleReport, TaskReport
from tr_engine.support.display import counted


def percent(share: float | None) -> str:
    """A share in whole percent. It is rounded down, so that 100% means all, and 75% passes a gate of 0.75."""
    return "-" if share is None else f"{int(share * 100 + 1e-9)}%"


def headline(rows: Sequence[RuleReport]) -> str:
    """How many rules there are."""
    return f"{counted(len(rows), 'rule')}, {sum(row.active for row in rows):,} active."


def setting(ranking: Ranking) -> str:
    """What the rules were measured on."""
    gate, names = ranking.runtime.pack.gate, " and ".join(corpus.name for corpus in ranking.corpora)
    if not any(report.evidence.total for report in ranking.tasks):
        return f"Nothing was measured, since {names} has no labels for these rules."
    return (
        f"Measured on {counted(len(ranking.documents), 'document')} of {names}, under the {ranking.runtime.profile} "
        f"profile. The gate is {gate.accuracy * 100:g}% over {counted(gate.cases, 'case')}."
    )


def task_summary(report: TaskReport) -> str:
    """What the task's rules achieve together."""
    total, (decided, right) = report.evidence.total, map(int.bit_count, report.answered)
    if not total:
        return "The corpus has no labels for this task, so the rules stand as the model has them."
    accuracy = f", {percent(right / decided)} of them rightly" if decided else ""
    if isinstance(report.task, SpanTask):
        return f"Rules find {counted(decided, 'span')}{accuracy}. The corpus has {total:,} to judge them by."
    sentences = [f"Rules decide {decided:,} of {counted(total, 'case')}{accuracy}."]
    if report.wider and (borrowed := sum(not report.task.owns(rule) for rule in report.order)):
        sentences.append(f"{counted(borrowed, 'active rule')} of {report.wider.task.name} take part as well.")
    if report.svm:
        alone, both = (mask.bit_count() / total for mask in (report.svm.right, report.right))
        sentences.append(f"The SVM gets {alone:.1%} right alone, and {both:.1%} with the rules before it.")
    if not report.trains:
        sentences.append("Training would not use this corpus here, so the rules stand as the model has them.")
    elif report.unproven_off:
        sentences.append("Unproven rules do harm on held-out cases, so they do not decide.")
    return " ".join(sentences)
