"""Facts from the earlier stages: the days of a pair, what its events are, and where the layout puts them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.dating.facts import EVENT_FACTS
from tr_engine.dating.steps import SOURCES
from tr_engine.document import Event
from tr_engine.events import concepts, objects
from tr_engine.events.meaning import MEANING_FACTS
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.rule import NONE
from tr_engine.mentions.dated import days_between
from tr_engine.mentions.end_extras import NATURE_LISTS
from tr_engine.mentions.ends import End
from tr_engine.relations.meaning_facts import both_ways
from tr_engine.relations.pair_facts import LINKED_END_FACTS, PAIR_FACTS
from tr_engine.relations.pairs import Pair

_GROUP = "days"
_DAYS: dict[str, Any] = {"group": _GROUP, "layer": "parse"}
_CATEGORY_LISTS = (*NATURE_LISTS, *concepts.LISTS, objects.VERB)
_LAYOUT_PARTS = ("row", "item", "block")


class _Named(NamedTuple):
    event: Event


def _borrow(facts: Vocabulary, name: str, compute: Callable[[Fact, Note, End], Any]) -> None:
    """Offer an earlier stage's fact for each end. Only rules ask it: the SVM has `category` and `day_setting`."""
    fact = facts.find(name)
    assert fact is not None
    LINKED_END_FACTS.add(replace(fact, group=_GROUP, feature=False, compute=lambda note, end: compute(fact, note, end)))


def _of_event(fact: Fact, note: Note, end: End) -> Any:
    if isinstance(end.mention, Event):
        return fact.compute(note, _Named(end.mention))
    return () if fact.kind == "words" else None


for _name in ("concept", "historical"):
    _borrow(MEANING_FACTS, _name, _of_event)
_borrow(EVENT_FACTS, "phase", lambda fact, note, end: end.dating.phase)


@LINKED_END_FACTS.fact("category", "label", uses=_CATEGORY_LISTS, **_DAYS)
def category(note: Note, end: End) -> str | None:
    """An event's `treatment`, or else what it `tells`, its type or its nature. A time is a `clock` time, a `day`,
    a `part_of_day` or `longer`, or else has its type."""
    return end.category


@LINKED_END_FACTS.fact("day_source", "label", values=[*SOURCES, NONE], **_DAYS)
def day_source(note: Note, end: End) -> str | None:
    """The label of the `day` or `offset` decision that dated it."""
    return end.dating.source


@LINKED_END_FACTS.fact("date_kind", "label", values=("onset", "found"), **_DAYS)
def date_kind(note: Note, end: End) -> str | None:
    """Whether a problem's day is its `onset`, or the day on which it was `found`."""
    return end.mention.date_kind if isinstance(end.mention, Event) else None


@PAIR_FACTS.fact("days_apart", "number", **_DAYS)
def days_apart(note: Note, pair: Pair) -> int | None:
    """The likely days from e1 to e2, negative if e2 is earlier. A denial or a doubt has the day of its sentence."""
    return days_between(pair.e1.dating.likely, pair.e2.dating.likely)


@PAIR_FACTS.fact("sure_days_apart", "number", feature=lambda days: [_order(days)], **_DAYS)
def sure_days_apart(note: Note, pair: Pair) -> int | None:
    """As `days_apart`, but only where the text fixes the gap."""
    return days_between(pair.e1.dating.sure, pair.e2.dating.sure)


@both_ways("days_after_end", "parse", kind="number", group=_GROUP, feature=lambda days: [_order(days)])
def days_after_end(note: Note, one: End, other: End) -> int | None:
    """The likely days from the last day of {a} to {b}, negative if {a} is still going on."""
    return days_between(one.dating.last, other.dating.likely)


@both_ways("gives_day", "parse", kind="flag", group=_GROUP)
def gives_day(note: Note, one: End, other: End) -> bool:
    """{b} takes its day from {a}."""
    return other.dating.taken_from is one


@both_ways("gives_last_day", "parse", kind="flag", group=_GROUP)
def gives_last_day(note: Note, one: End, other: End) -> bool:
    """{b} takes its last day from {a}."""
    return other.dating.ended_by is one


@both_ways("tells_of", "parse", kind="flag", group=_GROUP, uses=[objects.VERB])
def tells_of(note: Note, one: End, other: End) -> bool:
    """{a} is a mere verb, such as "showed" or "stopped", and {b} is among its objects."""
    return isinstance(one.mention, Event) and other.mention.id in (one.mention.objects or ())


@PAIR_FACTS.fact("concepts", "label", values=("same", "within", "shared", "apart"), uses=concepts.LISTS, **_DAYS)
def shared_concept(note: Note, pair: Pair) -> str | None:
    """Two events have the `same` concept, one's words lie `within` the other's, a word is `shared`, or none is."""
    one, other = pair.e1.concept, pair.e2.concept
    if not (one and other):
        return None
    if one.isdisjoint(other):
        return "apart"
    return "same" if one == other else "within" if one < other or other < one else "shared"


@PAIR_FACTS.fact("same_course", "flag", **_DAYS)
def same_course(note: Note, pair: Pair) -> bool:
    """The two are mentions of one thing, and have the day of its first mention."""
    return (pair.e1.dating.course or pair.e1) is (pair.e2.dating.course or pair.e2)


@PAIR_FACTS.fact(
    "layout",
    "label",
    values=[f"{side}_{part}" for part in _LAYOUT_PARTS for side in ("same", "other")],
    uses=next(fact.uses for fact in SPAN_FACTS if fact.name == "in_dated_block"),
    **_DAYS,
)
def layout(note: Note, pair: Pair) -> str | None:
    """Whether they share the table row, or else list item, or else dated block of either. It is `none` in prose."""
    for part, one, other in zip(_LAYOUT_PARTS, pair.e1.layout, pair.e2.layout, strict=True):
        if one or other:
            return f"same_{part}" if one is other else f"other_{part}"
    return None


@PAIR_FACTS.fact("day_setting", "labels", uses=_CATEGORY_LISTS, **_DAYS)
def day_setting(note: Note, pair: Pair) -> tuple[str, ...]:
    """The categories, natures and phases of the two, each with the order of their days, as in "drug before test"."""
    e1, e2 = pair.e1, pair.e2
    order = _order(days_apart(note, pair))
    tie = _tie(e1, e2, ">") or _tie(e2, e1, "<") or order
    return (
        f"{e1.category} {tie} {e2.category}",
        f"{e1.category} with {e2.category}",
        f"{e1.nature} {order} {e2.nature} by nature",
        f"{e1.category} {e1.dating.phase} {tie} {'time' if e2.is_time else 'event'}",
        f"{'time' if e1.is_time else 'event'} {tie} {e2.category} {e2.dating.phase}",
    )


def _tie(one: End, other: End, arrow: str) -> str | None:
    return (
        f"ends{arrow}" if other.dating.ended_by is one else f"dates{arrow}" if other.dating.taken_from is one else None
    )


def _order(days: int | None) -> str:
    return "unknown" if days is None else "before" if days > 0 else "after" if days else "level"
