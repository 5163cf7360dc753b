"""What the earlier stages found of each mention, kept on its end for the facts about pairs."""

from collections.abc import Callable, Sequence

from tr_engine.analysis.note import Note
from tr_engine.dating.days import Days, Scale
from tr_engine.dating.edges import end_of
from tr_engine.dating.network import Node
from tr_engine.dating.stage import days_of
from tr_engine.dating.steps import FIXED, EventStep, Step, Tie
from tr_engine.document import Event
from tr_engine.events.concepts import treatment_kind
from tr_engine.events.objects import telling
from tr_engine.mentions.dated import Dating, Day
from tr_engine.mentions.end_extras import precision
from tr_engine.mentions.ends import End, arranged


def dated_ends(note: Note) -> list[End]:
    """The ends of a note that the timeline stage has annotated, each with its days, category, concept and layout."""
    days = days_of(note)
    likely, sure = _Reckoning(days, _likely_day, _is_tied), _Reckoning(days, Scale.day, _is_surely_tied)
    for step in days.outline.steps:
        step.end.dating = dating = Dating(likely.day(step), sure.day(step), step.choice.label, _end_at(step.tie))
        if isinstance(step, EventStep):
            dating.phase = step.phase
            dating.course = step.course.end if step.course else None
            dating.last = likely.day(end_of(step))
            dating.ended_by = _end_at(step.end_ties.get(step.ending.label or ""))
    # The outline also has stand-ins for words that are no mention.
    ends = arranged([end for end in days.outline.ends if end.mention.id])
    _lend_days(ends)
    layout = note.layout
    for end in ends:
        end.category = category_of(note, end)
        end.layout = layout.row_at(end.first), layout.item_at(end.first), layout.block_at(end.first)
        if isinstance(end.mention, Event) and end.mention.concept:
            end.concept = frozenset(end.mention.concept.split())
    return ends


def category_of(note: Note, end: End) -> str | None:
    """The value of the `category` fact: the most specific kind that the earlier stages give a mention."""
    mention = end.mention
    if isinstance(mention, Event):
        return treatment_kind(note, mention) or telling(note, mention) or (mention.type or "").lower() or end.nature
    length = precision(note, end)
    return "part_of_day" if length == "day" and mention.type == "TIME" else length or end.kind


class _Reckoning:
    """Counts each mention's day from the origin or a calendar, or else from the mention that its chain starts at."""

    def __init__(self, days: Days, read: Callable[[Scale, Node], int | None], holds: Callable[[Step], bool]) -> None:
        self._scales, self._read, self._holds = [days.origin, *days.calendars], read, holds
        self._known: dict[Node, Day] = {}

    def day(self, node: Node) -> Day:
        for scale in self._scales:
            if (days := self._read(scale, node)) is not None:
                return Day(scale.reference, days)
        if isinstance(node, Step) and node.tie and self._holds(node):
            frame, days = self._known.get(node.tie.node) or Day(node.tie.node, 0)
            self._known[node] = Day(frame, days + node.tie.gap.likely)
        return self._known.get(node) or Day(node, 0)


def _likely_day(scale: Scale, node: Node) -> int | None:
    guess = scale.guess(node)
    return guess.days if guess else None


def _is_tied(step: Step) -> bool:
    return True


def _is_surely_tied(step: Step) -> bool:
    is_exact = step.tie is not None and step.tie.gap.lo == step.tie.gap.hi
    return is_exact and (not isinstance(step, EventStep) or step.certainty.label == FIXED)


def _end_at(tie: Tie | None) -> End | None:
    return tie.node.end if tie and isinstance(tie.node, Step) else None


def _lend_days(ends: Sequence[End]) -> None:
    """Give a mention that has no day, such as a denial, the likely day of the nearest dated event."""
    latest = None
    for end in ends:
        if end.place == 0:
            latest = next((it.dating.likely for it in end.peers if it.dating.source and not it.is_time), latest)
        if end.dating.source is None:
            end.dating = Dating(latest)
        elif not end.is_time:
            latest = end.dating.likely
