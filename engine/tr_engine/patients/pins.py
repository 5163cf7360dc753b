"""Finding the occurrence that each row of a reviewer's table is about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tr_engine.chart import Item
from tr_engine.patients.entries import ADDED, key_of
from tr_engine.patients.history import HAPPENED
from tr_engine.patients.names import LIKENESSES, Name, likeness
from tr_engine.patients.occurrences import Occurrence
from tr_engine.patients.pages import Mention
from tr_engine.patients.reading import Record

_CLOSE = LIKENESSES[:3]
_FAR = 10**6


def name_of(record: Record, item: Item) -> Name:
    """An item's name, as that of a mention would be."""
    names = record.names
    kind = names.event_type(names.concept(item.name, None))
    return names.of(names.concept(item.name, kind), kind)


def closeness(name: Name, item: Item, mention: Mention) -> int | None:
    """How far a mention's name is from an item's, if it is near: 0 for the same."""
    if item.name.lower() in (mention.name.concept, mention.event.text.lower()):
        return 0
    like = likeness(name._replace(general=None), mention.name)
    sides = {name.side, mention.name.side} - {None}
    return _CLOSE.index(like) if like in _CLOSE and len(sides) < 2 and not mention.name.general else None


def match(record: Record, occurrences: Sequence[Occurrence], items: Sequence[Item]) -> list[Occurrence | None]:
    """For each item, the occurrence with its key, or else that of its name which lies nearest to its date."""
    keyed = {key_of(it): it.occurrence for it in record.mentions} if any(it.entry for it in items) else {}
    found = [keyed.get(it.entry or "") for it in items]
    filed: dict[object, dict[Occurrence, None]] = defaultdict(dict)
    for mention in record.mentions if None in found else ():
        for key in (mention.event.text.lower(), *(it[1:] for it in mention.name.seeks)):
            filed[key][mention.occurrence] = None
    offers = []
    for place, item in enumerate(items):
        if found[place] is None and item.name and not (item.entry or "").startswith(ADDED):
            name = name_of(record, item)
            keys = (item.name.lower(), ("same", item.name.lower()), *(it[1:] for it in name.seeks))
            near = dict.fromkeys(it for key in keys for it in filed.get(key, ()))
            offers += [(misfit, place, it) for it in near if (misfit := _misfit(record, name, item, it))]
    taken = set(found)
    for _, place, occurrence in sorted(offers, key=lambda it: it[:2]):
        if found[place] is None and occurrence not in taken:
            found[place] = occurrence
            taken.add(occurrence)
    return found


def _misfit(record: Record, name: Name, item: Item, occurrence: Occurrence) -> tuple[int, ...] | None:
    close: Iterable[int | None] = (closeness(name, item, it) for it in occurrence.mentions)
    if (distance := min((it for it in close if it is not None), default=None)) is None:
        return None
    known, period = occurrence.known, record.calendar.period(item.date)
    day = known.days[0] if known.days else known.by or known.first.page.day
    apart = abs(day - period.first) if day and period else _FAR
    is_unlike = (known.status == HAPPENED) != (item.status in (None, HAPPENED))
    return (
        distance == len(_CLOSE) - 1,
        is_unlike and item.status in (None, HAPPENED),
        apart,
        distance,
        -len(occurrence.mentions),
    )
