"""Giving each time its value, once anchors and directions are decided."""

from collections.abc import Iterable, Sequence

from tr_engine.times import periods, styles
from tr_engine.times.expression import Anchor, Expression
from tr_engine.times.landmarks import DISCHARGE, WRITING
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.placing import place


def date_beside(time: Expression, label: str | None, anchor: Anchor | None, day: PartialDate, way: str) -> PartialDate:
    """The date of a time that lies in some direction from an anchor, whose date is `day`."""
    spoken = label in (WRITING, DISCHARGE) or (anchor is not None and WRITING in anchor.time.dates)
    spoken = spoken and not (label == DISCHARGE and DISCHARGE in time.dates)  # "home Saturday" names that very day
    return place(time.reading, day, way, time.first_count, spoken)


def date_from(time: Expression, label: str | None, direction: str) -> PartialDate:
    """The date that an anchor label and a direction would give a time, from the dates known so far."""
    anchor = time.anchors.get(label or "")
    return date_beside(time, label, anchor, anchor.date if anchor else PartialDate(), direction)


def take_given_values(times: Iterable[Expression]) -> None:
    """Let the values that the input states stand, so that other times are counted from them."""
    for time in times:
        if time.is_point and time.time.value:
            date = styles.parse_value(time.time.value) or PartialDate()
            time.date = date._replace(weekday=None if time.reading.unit else time.reading.weekday)


def integrate(times: Sequence[Expression]) -> None:
    """Date these DATEs and TIMEs afresh, each after its anchor. A ring of anchors has nothing to start from."""
    for time in times:
        time.date = None
    for time in times:
        chain: dict[Expression, None] = {}
        waiting: Expression | None = time
        while waiting and waiting.date is None and waiting not in chain:
            chain[waiting] = None
            anchor = waiting.chosen_anchor
            waiting = anchor.time if anchor else None
        for link in reversed(chain):
            link.date = date_from(link, link.anchor, link.direction)
    for time in times:
        if time.date and time.date.window and time.until and time.until.date:
            time.date = time.date.no_later_than(time.until.date)


def value_of(time: Expression) -> str:
    """The ISO 8601 value of a time that has been integrated."""
    reading = time.reading
    if reading.style in styles.REFERENCES:
        return styles.REFERENCES[reading.style]
    if time.time.type == "DURATION":
        return styles.length_value(periods.duration(reading), reading.amount, reading.style)
    if time.time.type != "FREQUENCY":
        return styles.date_value(time.date or PartialDate(), reading.style)
    if reading.style:
        return styles.set_value(periods.duration(reading), reading.weekday, reading.month, reading.part, reading.style)
    return periods.frequency(reading)


def value_from(time: Expression, label: str | None, direction: str) -> str:
    """The value that an anchor label and a direction would give a time."""
    return styles.date_value(date_from(time, label, direction), time.reading.style)
