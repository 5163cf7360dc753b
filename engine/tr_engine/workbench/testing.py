"""The results of the examples, as messages that point into the rule files."""

from collections.abc import Iterator, Sequence

from tr_engine.analysis.note import Note
from tr_engine.cascade.examples import ExampleResult, example_note
from tr_engine.cascade.firing import fire
from tr_engine.cascade.registry import task_of
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import Place, Task
from tr_engine.errors import InputError
from tr_engine.language.rule import Rule
from tr_engine.language.source import Mistake
from tr_engine.language.spans import Span
from tr_engine.runtime import Runtime
from tr_engine.workbench.contests import Contest
from tr_engine.workbench.failed_conditions import failed_condition
from tr_engine.workbench.failed_patterns import failed_match, text_of
from tr_learners.bitsets import members


def remarks(runtime: Runtime, result: ExampleResult, *, todos: bool = False) -> Iterator[Mistake]:
    """What a linguist should hear of one example. Todos that still fail are left out unless asked for."""
    rule, example = result.rule, result.example
    if result.status == "done":
        yield rule.file.mistake(example.at, f"{rule.name}: this todo now passes; make it a yes line", "note")
    elif result.status == "failed" or (todos and result.status == "todo"):
        message = f"{rule.name}: {_cause(runtime, result) or result.reason}"
        yield rule.file.mistake(example.at, message, "error" if result.status == "failed" else "todo")
    elif result.status == "passed" and example.kind == "yes" and isinstance(task := task_of(rule), SpanTask):
        runtime, note, marks, _ = example_note(runtime, rule, example)
        for loss in _losses(runtime, task, rule, note, marks):
            yield rule.file.mistake(example.at, f"{rule.name} passes, but in a real run {loss}", "warning")


def _cause(runtime: Runtime, result: ExampleResult) -> str | None:
    rule, task = result.rule, task_of(result.rule)
    if result.example.kind == "no":
        return None
    try:
        runtime, note, marks, _ = example_note(runtime, rule, result.example)
    except InputError:
        return None
    if not isinstance(task, Task):
        return next(filter(None, (failed_match(rule, note, mark) for mark in marks)), None)
    batch = task.batch(note, task.example_instances(runtime, note, marks))
    unmet = members(batch.everyone & ~sum(firing.mask for firing in fire(task, [rule], batch)))
    return next((failed_condition(rule, batch, place) for place in unmet), None)


def _losses(runtime: Runtime, task: SpanTask, rule: Rule, note: Note, marks: Sequence[Place]) -> Iterator[str]:
    def answer(span: Span) -> object:
        return span.start, span.end, span.label, task.answer(runtime, note, span)

    contest = Contest(runtime.finder(task), note)
    for mark in marks:
        own = [span for span in contest.at(mark) if span.rule is rule]
        # Losing to a rule that gives the very same answer changes nothing.
        if own and (taker := contest.taker(own[0])) and answer(taker) != answer(own[0]):
            yield f"{text_of(note, *mark)} is {contest.loss(own[0])}"
