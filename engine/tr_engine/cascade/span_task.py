"""A task whose rules find spans."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tr_engine.cascade.given import given_answers
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.cascade.task import BaseTask, Place
from tr_engine.document import Mention
from tr_engine.language.facts import Fact, Kind, Vocabulary
from tr_engine.language.rule import NONE, BlockKind, Rule
from tr_engine.language.spans import Span
from tr_learners.ranking import Tally

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.cascade.pack import Pack
    from tr_engine.runtime import Runtime


class Outcome(NamedTuple):
    """One use of a span rule on a labelled note."""

    span: Span
    correct: bool
    #: What the rule gave and what the gold says, for a reader.
    gave: str
    gold: str
    #: False where the rule matched, and another rule won the tie.
    decides: bool = True


def overlapping(span: Span, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions that share a character with a span."""
    return [mention for mention in mentions if mention.start < span.end and span.start < mention.end]


class SpanTask(BaseTask):
    """Spans to find. Give it `name`, `labels` and `gold_spans`, and declare what its patterns may capture."""

    def __init__(self) -> None:
        self.facts = Vocabulary(self.name, extends=[SPAN_FACTS])
        self.captures: dict[str, Fact] = {}

    def capture(self, name: str, kind: Kind, description: str, values: Sequence[str] = ()) -> None:
        """Let patterns capture `name`. Conditions can then test it as a fact."""
        self.captures[name] = Fact(name, kind, description, lambda _, span: span.captures.get(name), values=values)
        self.facts.add(self.captures[name])

    def gold_spans(self, note: "Note") -> Sequence[Mention] | None:
        """The right spans in a labelled note, or None if it does not mark them all."""
        return given_answers(note.document, self.name, self.labels_in(note.pack))

    def answers(self, runtime: "Runtime", note: "Note") -> list[dict[str, Any]]:
        return [
            {**span.captures, "start": span.start, "end": span.end, "label": span.label, "source": span.rule.source}
            for span in runtime.finder(self).find(note)
        ]

    def block_kind(self, pack: "Pack") -> BlockKind:
        labels = [*self.labels_in(pack), NONE]
        return BlockKind(self.keyword, labels, self.facts, spans=True, captures=self.captures, parsed=self.needs_parser)

    def outcomes(self, runtime: "Runtime", note: "Note") -> Iterator[Outcome]:
        """Each use of a rule on a labelled note, judged."""
        if (gold := self.gold_spans(note)) is None:
            return
        finder = runtime.finder(self)
        winners, blockers = finder.choose(finder.candidates(note))
        for blocker in blockers:
            lost = [it for span in blocker.rivals for it in overlapping(span, gold) if not any(
                won.start < it.end and it.start < won.end for won in winners
            )]  # fmt: skip
            yield Outcome(blocker, not lost, NONE, (lost[0].type or "a span") if lost else NONE)
        yield from self.judge(runtime, note, winners, gold)

    def judge(
        self, runtime: "Runtime", note: "Note", winners: Sequence[Span], gold: Sequence[Mention]
    ) -> Iterator[Outcome]:
        """Judge the spans that won, and their rivals. By default a span is right if it overlaps one of its type."""
        for winner in winners:
            types = [mention.type for mention in overlapping(winner, gold)]
            for span in [winner, *winner.rivals]:
                right = span.label in types or None in types
                yield Outcome(span, right, span.label, (types[0] or "a span") if types else NONE, span is winner)

    def measure(self, runtime: "Runtime", rules: Sequence[Rule], notes: Sequence["Note"]) -> dict[str, Tally]:
        tallies = {rule.name: Tally() for rule in rules}
        for outcome in (outcome for note in notes for outcome in self.outcomes(runtime, note)):
            if outcome.span.rule.name in tallies:
                tallies[outcome.span.rule.name] += Tally(1, outcome.correct)
        return tallies

    def answer(self, runtime: "Runtime", note: "Note", span: Span) -> Mapping[str, object]:
        """What an example may expect of a span, by name."""
        return span.captures

    def example_fault(
        self, runtime: "Runtime", rule: Rule, note: "Note", marks: Sequence[Place], expected: Mapping[str, str] | None
    ) -> str | None:
        finder, text = runtime.finder(self), note.document.text
        candidates = finder.candidates(note)
        if expected is None:
            winners, blockers = finder.choose(candidates)
            for span in [*blockers, *winners, *(rival for winner in winners for rival in winner.rivals)]:
                if span.rule is rule and (not marks or any(span.start < to and at < span.end for at, to in marks)):
                    return f'the rule matches "{text[span.start : span.end]}", and should not'
            return None
        if not marks:
            return "put square brackets round the span that the rule should match"
        own = sorted((span for span in candidates if span.rule is rule), key=lambda it: (it.start - it.end, -it.reach))
        for start, end in marks:
            nearest = next((span for span in own if span.start < end and start < span.end), None)
            if nearest is None:
                return f'the rule does not match "{text[start:end]}"'
            if (nearest.start, nearest.end) != (start, end):
                return f'the rule matches "{text[nearest.start : nearest.end]}", not "{text[start:end]}"'
            answer = self.answer(runtime, note, nearest) if expected else {}
            for name, wanted in expected.items():
                if str(answer.get(name)).lower() != wanted.lower():
                    return f"it gives {name}={answer[name]}, not {wanted}" if name in answer else f"it gives no {name}"
        return None
