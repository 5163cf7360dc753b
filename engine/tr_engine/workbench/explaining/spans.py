"""Explaining a task that finds spans."""

from collections.abc import Iterator

from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import Place
from tr_engine.language.batch import Batch
from tr_engine.language.rule import NONE, Rule
from tr_engine.language.spans import Span
from tr_engine.workbench.contests import Contest
from tr_engine.workbench.explaining.subject import Subject
from tr_engine.workbench.failed_patterns import failed_match


def about_spans(subject: Subject, task: SpanTask) -> Iterator[str]:
    """The matches at each mark, and the facts of the best."""
    contest = Contest(subject.runtime.finder(task), subject.note)
    for mark in subject.marks:
        spans = contest.at(mark)
        if spans or subject.insists:
            yield f"\n{task.name}: {subject.name([mark])}"
            yield from (f"  {span.rule.source} {_outcome(subject, contest, span)}" for span in spans)
            if not spans:
                yield "  no rule matches; --rule NAME says why one does not"
        if spans:
            yield from subject.facts(Batch(task.facts, subject.note, spans[:1]), subject.name([mark]))


def about_span_rule(subject: Subject, task: SpanTask, rule: Rule) -> Iterator[str]:
    """What became of the rule at each mark or, with none, in the whole note."""
    contest = Contest(subject.runtime.finder(task), subject.note)
    whole: Place = (0, len(subject.note.document.text))
    for mark in subject.marks or [whole]:
        own = [span for span in contest.at(mark) if span.rule is rule]
        yield from (f"  it {_outcome(subject, contest, span)}" for span in sorted(own, key=lambda it: it.start))
        if not own:
            yield f"  it does not apply: {failed_match(rule, subject.note, mark if subject.marks else None)}"


def _outcome(subject: Subject, contest: Contest, span: Span) -> str:
    text = subject.name([(span.start, span.end)])
    if span.label == NONE:
        return f"blocks {text}"
    captures = "".join(f", {name}={value}" for name, value in span.captures.items())
    loss = contest.loss(span)
    return f"matches {text} as {span.label}{captures}" + (f", but is {loss}" if loss else ", and wins")
