"""Why a span rule does not match: how far its patterns got, or which condition then failed."""

from bisect import bisect_right
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Place
from tr_engine.language import syntax
from tr_engine.language.batch import Batch
from tr_engine.language.patterns import Part, Scan
from tr_engine.language.printing import quoted, show_pattern
from tr_engine.language.rule import Rule
from tr_engine.language.spans import Span, SpanFinder
from tr_engine.workbench.failed_conditions import failed_condition

_CONTEXT_TOKENS = 12


class _Stop(NamedTuple):
    """The token at which a pattern could not go on, what it wanted there, and the phrase that this is in."""

    at: int
    wanted: syntax.Pattern
    phrase: str = ""


def text_of(note: Note, start: int, end: int) -> str:
    """Some of a note in quotes, on one line."""
    return quoted(" ".join(note.document.text[start:end].split()))


def failed_match(rule: Rule, note: Note, place: Place | None) -> str | None:
    """Why the rule does not give exactly this span or, with no place, any span. None if it does."""
    matches = SpanFinder([rule]).matches(note)
    exact = [span for span in matches if place in (None, (span.start, span.end))]
    if not exact:
        return furthest(rule, note, place)[1]
    faults = [_refusal(span, note) for span in sorted(exact, key=lambda it: it.start - it.end)]
    return faults[0] if all(faults) else None


def _refusal(span: Span, note: Note) -> str | None:
    fault = failed_condition(span.rule, Batch(span.rule.kind.facts, note, [span]))
    return fault and f"the pattern matches {text_of(note, span.start, span.end)}; {fault}"


def furthest(rule: Rule, note: Note, place: Place | None) -> tuple[int, str]:
    """How many tokens of the place the rule's best pattern reads, and what stops it there."""
    tracer, tokens = _Tracer(note), note.tokens
    first, last = tokens.covering(*place) if place else (0, len(tokens))
    if first == last:
        return 0, "there is no text here to match"
    if place and (tokens.starts[first] < place[0] or tokens.ends[last - 1] > place[1]):
        whole = text_of(note, tokens.starts[first], tokens.ends[last - 1])
        return 0, f"the brackets cut through a token; a span is whole tokens, as in {whole}"
    tries = []
    for match in rule.block.matches:
        has_context = any(isinstance(node, syntax.Marked) for node in syntax.walk(match.pattern))
        starts = range(first, max(-1, first - _CONTEXT_TOKENS * has_context - 1), -1) if place else range(last)
        tries += [(match, start, *tracer.follow(match.pattern, start)) for start in starts]
    match, start, at, stop = max(tries, key=lambda it: it[2] - it[1])
    line, count = f"line {rule.file.line_of(match.at)}", min(at, last) - first
    read = quoted(" ".join(tokens.written(start, at).split()))
    if stop is None:
        return count, f"{line} matches {read}" + (f", which does not mark {text_of(note, *place)}" if place else "")
    found = quoted(tokens.written(at, at + 1)) if at < tracer.limit(start) else "the end of the line"
    if isinstance(stop.wanted, syntax.Glue):
        found = f"a space before {found}"
    wanted = f"`{show_pattern(stop.wanted)}`" + (f" (in phrase {stop.phrase})" if stop.phrase else "")
    progress = f"reads {read}, then needs" if at > start else "must begin with"
    fault = f"{progress} {wanted}, but finds {found}" if place or at > start else f"finds no {wanted}"
    return count, f"{line} {fault}"


class _Tracer:
    """Follows patterns part by part, to see where they stop."""

    def __init__(self, note: Note) -> None:
        self._note = note
        self._rules = note.pack.ruleset
        self._parts: dict[int, Part] = {}
        self._scan = Scan(note.tokens, 0, note)

    def limit(self, start: int) -> int:
        """The token that no match from `start` may pass."""
        breaks = self._note.breaks
        following = bisect_right(breaks, start)
        return breaks[following] if following < len(breaks) else len(self._note.tokens)

    def follow(self, pattern: syntax.Pattern, start: int) -> tuple[int, _Stop | None]:
        """How far a pattern gets from `start`, and what stops it if it does not match."""
        self._scan = Scan(self._note.tokens, self.limit(start), self._note)
        if ends := self._ends(pattern, start):
            return max(ends), None
        stop = self._stop(pattern, start)
        return stop.at, stop

    def _ends(self, node: syntax.Pattern, at: int) -> set[int]:
        if id(node) not in self._parts:
            self._parts[id(node)] = self._rules.pattern_compiler.compile(node)
        return set(self._parts[id(node)].match(self._scan, at))

    def _stop(self, node: syntax.Pattern, at: int) -> _Stop:
        """Where a part that does not match from `at` gives up."""
        match node:
            case syntax.Series(parts=parts):
                reached = {at}
                for part in parts:
                    if not (further := {end for start in reached for end in self._ends(part, start)}):
                        return self._stop(part, max(reached))
                    reached = further
            case syntax.Capture(part=part) | syntax.Marked(part=part):
                return self._stop(part, at)
            case syntax.Repeat(part=part) | syntax.Cased(part=part) if not self._ends(part, at):
                return self._stop(part, at)
            case syntax.Choice(parts=parts):
                return self._deepest(node, at, parts)
            case syntax.Name(name=name) if (block := self._rules.definitions.get(name)) and block.matches:
                stop = self._deepest(node, at, [match.pattern for match in block.matches])
                return stop if stop.wanted is node or stop.phrase else stop._replace(phrase=name)
        return _Stop(at, node)

    def _deepest(self, node: syntax.Pattern, at: int, options: list[syntax.Pattern]) -> _Stop:
        stop = max((self._stop(option, at) for option in options), key=lambda it: it.at)
        return stop if stop.at > at else _Stop(at, node)
