"""Finding spans: blockers first, then those that override, the longest, the leftmost and the most accurate."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Protocol

from tr_engine.language.automaton import Automaton
from tr_engine.language.patterns import SPAN_END, SPAN_START, Part, Scan
from tr_engine.language.precedence import in_precedence
from tr_engine.language.rule import NONE, Rule
from tr_engine.language.tokens import Tokens
from tr_engine.language.words import Value


class Text(Protocol):
    """What span rules need of a note."""

    @property
    def tokens(self) -> Tokens: ...

    @property
    def breaks(self) -> Sequence[int]:
        """The sorted token indices that no match may cross."""


@dataclass(slots=True, eq=False)
class Span:
    """Tokens `first` up to but not including `last`, which are characters `start` to `end`."""

    first: int
    last: int
    start: int
    end: int
    rule: Rule
    captures: dict[str, Value]
    #: How many tokens the pattern matched, counting the context outside its square brackets.
    reach: int
    #: For a span that won, those in the same place that lost on accuracy. For a blocker, what it removed.
    rivals: list["Span"] = field(default_factory=list)

    @property
    def label(self) -> str:
        """What its rule gives."""
        return self.rule.label


class SpanFinder:
    """Applies span rules, given from the most accurate to the least."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self._rank = {rule: place for place, rule in enumerate(rules)}
        self._narrowed: dict[str, SpanFinder] = {}

    def lacking(self, flag: str) -> "SpanFinder":
        """A quicker finder with the same answers, for a note in which this flag is never true."""
        if flag not in self._narrowed:
            self._narrowed[flag] = SpanFinder([rule for rule in self.rules if not rule.requires(flag)])
        return self._narrowed[flag]

    @cached_property
    def _matcher(self) -> tuple[list[tuple[Rule, Part]], Automaton]:
        return _matcher(frozenset(self.rules))

    def find(self, note: Text) -> list[Span]:
        """The spans that win, in text order."""
        return self.choose(self.candidates(note))[0]

    def candidates(self, note: Text) -> list[Span]:
        """Every match whose conditions hold, with blockers and overlaps."""
        return [
            span
            for span in self.matches(note)
            if not span.rule.block.conditions or not span.rule.alone.first(note, span, {})
        ]

    def choose(self, candidates: list[Span]) -> tuple[list[Span], list[Span]]:
        """The spans that win, and the blockers, each in text order."""
        ordered = sorted(candidates, key=lambda it: (it.first - it.last, it.first, -it.reach, self._rank[it.rule]))
        blocking: dict[int, list[Span]] = {}
        blockers = []
        for span in [span for span in ordered if span.rule.label == NONE]:
            covered = range(span.first, span.last)
            if not all(any(other.rule is span.rule for other in blocking.get(at, ())) for at in covered):
                blockers.append(span)
                for at in covered:
                    blocking.setdefault(at, []).append(span)
        holder: dict[int, Span] = {}
        winners = []
        for span in _overriding_first([span for span in ordered if span.rule.label != NONE]):
            covered = range(span.first, span.last)
            if not blocking.keys().isdisjoint(covered) and (
                stoppers := {it for at in covered for it in blocking.get(at, ()) if not span.rule.outranks(it.rule)}
            ):
                for blocker in stoppers:
                    blocker.rivals.append(span)
            elif holder.keys().isdisjoint(covered):
                winners.append(span)
                holder.update(dict.fromkeys(covered, span))
            elif (winner := holder.get(span.first)) and _ties(span, winner):
                winner.rivals.append(span)
        return sorted(winners, key=lambda it: it.first), sorted(blockers, key=lambda it: it.first)

    def matches(self, note: Text) -> list[Span]:
        """Every match of the patterns, before any condition is tested."""
        (lines, automaton), tokens = self._matcher, note.tokens
        scan, spans, starts, ends = Scan(tokens, 0, note), [], tokens.starts, tokens.ends
        for at, numbers in automaton.suspects(tokens.lower):
            if at >= scan.stop:
                following = bisect_right(breaks := note.breaks, at)
                scan = Scan(tokens, breaks[following] if following < len(breaks) else len(tokens), note)
            elif len(scan.phrases) > 10_000:
                scan.phrases.clear()
            for number in sorted(numbers):
                rule, pattern = lines[number]
                for end, found in pattern.match(scan, at).items():
                    captures, first, last = dict(found), at, end
                    captures.pop("", None)
                    if SPAN_START in captures:
                        first, last = int(captures.pop(SPAN_START)), int(captures.pop(SPAN_END))
                    if first < last:
                        spans.append(Span(first, last, starts[first], ends[last - 1], rule, captures, end - at, []))
        return spans


@lru_cache(maxsize=8)
def _matcher(rules: frozenset[Rule]) -> tuple[list[tuple[Rule, Part]], Automaton]:
    """An automaton grows as it is used, which is slow, so one serves the same rules however they are ranked."""
    lines = [(rule, pattern) for rule in sorted(rules, key=lambda it: it.name) for pattern in rule.patterns]
    return lines, Automaton([pattern for _, pattern in lines])


def _overriding_first(ordered: list[Span]) -> list[Span]:
    """The spans, with each moved up before those that it overlaps and that its rule overrides."""
    overriding: dict[int, list[int]] = {}
    for place, span in enumerate(ordered):
        if span.rule.overrides:
            for at in range(span.first, span.last):
                overriding.setdefault(at, []).append(place)

    def overriders(span: Span) -> list[Span]:
        places = {place for at in range(span.first, span.last) for place in overriding.get(at, ())}
        return [ordered[place] for place in sorted(places) if ordered[place].rule.outranks(span.rule)]

    return in_precedence(ordered, overriders) if overriding else ordered


def _ties(span: Span, winner: Span) -> bool:
    same_place = (span.first, span.last, span.reach) == (winner.first, winner.last, winner.reach)
    return same_place and all(span.rule is not other.rule for other in [winner, *winner.rivals])
