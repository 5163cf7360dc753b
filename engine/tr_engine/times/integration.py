"""Giving each time its value, once anchors and directions are decided."""

from collections.abc import Iterable, Iterator

from tr_engine.times import periods, styles
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import DISCHARGE, WRITING
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.placing import place


def date_from(time: Expression, label: str | None, direction: str) -> PartialDate:
    """The date that an anchor label and a direction would give a time, from the dates known so far."""
    anchor = time.anchors.get(label or "")
    spoken = label in (WRITING, DISCHARGE) or (anchor is not None and WRITING in anchor.time.dates)
    spoken = spoken and not (label == DISCHARGE and DISCHARGE in time.dates)  # "home Saturday" names that very day
    date = place(time.reading, anchor.date if anchor else PartialDate(), direction, time.first_count, spoken)
    if time.reading.form == "weekday" and not (spoken or time.reading.direction) and DISCHARGE in time.anchors:
        # A weekday of the stay cannot fall after the discharge.
        overshoot = time.anchors[DISCHARGE].date.days_until(date)
        if overshoot is not None and 0 < overshoot < 7:
            return date.plus(-7, "day")._replace(clock=date.clock, part=date.part)
    return date


def take_given_values(times: Iterable[Expression]) -> None:
    """Let the values that the input states stand, so that other times are counted from them."""
    for time in times:
        if time.is_point and time.time.value:
            date = styles.parse_value(time.time.value) or PartialDate()
            time.date = date._replace(weekday=None if time.reading.unit else time.reading.weekday)


def integrate(times: Iterable[Expression]) -> None:
    """Date every DATE and TIME that has no date, each after its anchor. A ring of anchors has nothing to start from."""
    for time in times:
        chain: dict[Expression, None] = {}
        waiting: Expression | None = time
        while waiting and waiting.is_point and waiting.date is None and waiting not in chain:
            chain[waiting] = None
            anchor = waiting.chosen_anchor
            waiting = anchor.time if anchor else None
        for link in reversed(chain):
            link.date = date_from(link, link.anchor, link.direction)


def rings(times: Iterable[Expression]) -> Iterator[list[Expression]]:
    """Each set of times that are anchored to one another and to nothing else."""
    seen: set[Expression] = set()
    for time in times:
        chain: list[Expression] = []
        link: Expression | None = time
        while link and link not in seen:
            seen.add(link)
            chain.append(link)
            anchor = link.chosen_anchor
            link = anchor.time if anchor else None
        if link and link in chain:
            yield chain[chain.index(link) :]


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
