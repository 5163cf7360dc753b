"""Running the examples inside rules."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from tr_engine.cascade.registry import task_of
from tr_engine.cascade.task import Place
from tr_engine.document import Document, Time
from tr_engine.errors import InputError
from tr_engine.formats.dates import parse_date
from tr_engine.formats.inline import mention_of, parse_inline
from tr_engine.language.rule import Rule
from tr_engine.language.syntax import Example

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.runtime import Runtime


class ExampleResult(NamedTuple):
    """`todo` is a known gap, `done` a todo that now passes, and `skipped` a rule whose layer is missing."""

    rule: Rule
    example: Example
    status: Literal["passed", "failed", "todo", "done", "skipped"]
    reason: str = ""


def marked_document(markup: str) -> tuple[Document, list[Place]]:
    """The document of a line of inline markup, and the places in brackets. Typed brackets become its mentions."""
    text, marks = parse_inline(markup)
    document = Document("example", text)
    for number, mark in enumerate(marks, start=1):
        if mark.attributes:
            mention = mention_of(mark, text, f"m{number}")
            if isinstance(mention, Time):
                document.times.append(mention)
            else:
                document.events.append(mention)
    return document, [(mark.start, mark.end) for mark in marks]


def example_note(
    runtime: "Runtime", rule: Rule, example: Example
) -> tuple["Runtime", "Note", list[Place], dict[str, str]]:
    """The runtime of the rule's profile, and the example's note, marks and expected values.

    `written=DATE` after its arrow sets the day that the note was written.
    """
    if rule.profiles and runtime.profile not in rule.profiles:
        runtime = runtime.for_profile(rule.profiles[0])
    expected = example.expected()
    document, marks = marked_document(example.text)
    if written := expected.pop("written", None):
        document.date = parse_date(written, "written")
    return runtime, runtime.corpus_notes([document])[0], marks, expected


def run_example(runtime: "Runtime", rule: Rule, example: Example) -> ExampleResult:
    """Try one example."""
    if not runtime.usable([rule]):
        return ExampleResult(rule, example, "skipped", f"it needs {' and '.join(sorted(rule.layers))}")
    try:
        runtime, note, marks, expected = example_note(runtime, rule, example)
    except InputError as error:
        return ExampleResult(rule, example, "failed", str(error))
    fault = task_of(rule).example_fault(runtime, rule, note, marks, None if example.kind == "no" else expected)
    if example.kind == "todo":
        return ExampleResult(rule, example, "todo" if fault else "done", fault or "")
    return ExampleResult(rule, example, "failed" if fault else "passed", fault or "")


def vouches(runtime: "Runtime", rule: Rule, example: Example) -> bool:
    """Whether a `yes` example passes, but for a date after its arrow: that may depend on whether the rule decides."""
    labels = [it for it in example.gives if it.startswith("written") or rule.kind.label_for(it)]
    return example.kind == "yes" and run_example(runtime, rule, replace(example, gives=labels)).status == "passed"
