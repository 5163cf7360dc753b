"""What becomes of a span rule's match when all the rules run together."""

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Place
from tr_engine.language.rule import NONE
from tr_engine.language.spans import Span, SpanFinder
from tr_engine.workbench.failed_patterns import text_of


def overlaps(one: Place, other: Place) -> bool:
    """Whether two places share a character."""
    return one[0] < other[1] and other[0] < one[1]


class Contest:
    """All the matches in a note, and those that win."""

    def __init__(self, finder: SpanFinder, note: Note) -> None:
        self.note = note
        self.candidates = finder.candidates(note)
        self.winners, self.blockers = finder.choose(self.candidates)

    def at(self, place: Place) -> list[Span]:
        """Each rule's best match that overlaps a place: winners first, then blockers, then the longest."""
        found = [span for span in self.candidates if overlaps((span.start, span.end), place)]
        standing = {*self.winners, *self.blockers}
        found.sort(key=lambda it: (it not in standing, it.label == NONE, it.start - it.end, -it.reach))
        firsts = {span.rule: span for span in reversed(found)}
        return [span for span in found if span in standing or firsts[span.rule] is span]

    def taker(self, span: Span) -> Span | None:
        """The blocker or the match that a match loses to."""
        if span.label == NONE or span in self.winners:
            return None
        stronger = [*(it for it in self.blockers if not span.rule.outranks(it.rule)), *self.winners]
        return next(it for it in stronger if it.first < span.last and span.first < it.last)

    def loss(self, span: Span) -> str | None:
        """Why a match does not stand, if it does not."""
        if (taker := self.taker(span)) is None:
            return None
        text = text_of(self.note, taker.start, taker.end)
        if taker.label == NONE:
            return f"blocked by {taker.rule.source}, which matches {text}"
        if taker.rule.outranks(span.rule):
            reason = "overrides it"
        elif taker.last - taker.first > span.last - span.first:
            reason = "is longer"
        elif taker.first < span.first:
            reason = "begins earlier"
        else:
            reason = "has more context" if taker.reach > span.reach else "ranks higher"
        return f"outranked by {taker.rule.source}, whose {text} {reason}"
