"""From a reading, the date of its anchor and a direction to a date."""

import calendar

import numpy as np

from tr_engine.times.partial_date import MONTHS_IN, PartialDate
from tr_engine.times.reading import NOW, SIGNS, Reading

#: A date this many days on the unexpected side of its anchor is likelier than the same date a year away.
_LEEWAY_DAYS = {-1: 31, 0: 0, 1: 92}
#: A story that runs forward glances less far back into the year before, since a writer would then name the year.
_LEEWAY_INTO_LAST_YEAR = 70
#: A plan whose date is further behind the day of writing than this is for next year.
_LEEWAY_OF_A_PLAN = 31
#: A story may glance this many days back, as in "the cultures of the 8th".
_LEEWAY_IN_A_STORY = 6
#: A clock time this much on the unexpected side is likelier than the same time a day away.
_LEEWAY_MINUTES = 4 * 60
#: The most units that "a few" or "several" can be.
_SEVERAL = 6
_HALF_A_SEASON = 45
_SMALL_HOURS, _NOON, _DAY = 6 * 60, 12 * 60, 24 * 60
_HOUR_OF_PART = {"MO": 6, "AF": 12, "EV": 17, "NI": 20}


def place(
    reading: Reading, anchor: PartialDate, direction: str, first_count: int = 0, spoken: bool = False
) -> PartialDate:
    """The date of a time.

    `first_count` is the number that a count gives to its landmark's own day. `spoken` says that the anchor is the day
    on which the words were written, which nobody calls by its weekday.
    """
    sign = SIGNS[direction]
    if reading.shift:
        anchor = anchor.plus(reading.shift, "day")
    if reading.unit and reading.names_calendar and _names_part_of_unit(reading):
        date = _within(reading, _moved(reading, anchor, sign, first_count))
    elif reading.names_calendar:
        date = _nearest(reading, anchor, 0 if reading.unit and reading.form != "weekday" else sign, spoken)
        date = _moved(reading, date, sign, first_count) if reading.unit else date
    elif reading.unit:
        date = _moved(reading, anchor, sign, first_count)
    elif reading.timed or reading.part:
        date = anchor.plus(_midnights(reading, anchor, sign, spoken), "day")
    else:
        date = PartialDate()
    if reading.timed or reading.part:
        return _at_time_of_day(reading, date)
    return date.at_grain(reading.grain) if reading.grain else date


def _moved(reading: Reading, anchor: PartialDate, sign: int, first_count: int) -> PartialDate:
    unit = reading.unit or "day"
    if reading.amount is not None:
        if unit == "hour" and anchor.part and anchor.clock is None and reading.amount >= 24:
            start = anchor._replace(part=None, clock=_HOUR_OF_PART[anchor.part] * 60)
            return start.plus(sign * reading.amount, unit).at_grain("day")
        if unit == "hour" and reading.since == NOW and reading.amount >= 24 and not reading.amount % 24:
            return anchor.at_grain("day").plus(sign * reading.amount / 24, "day")  # "in 48 hours" fixes no minute
        if reading.style == "business":
            return _business_days_on(anchor, sign * int(reading.amount))
        counted = first_count if reading.is_count else 0
        return anchor.plus(sign * (reading.amount - counted), unit)
    near, far = anchor.plus(sign, unit), anchor.plus(sign * _SEVERAL, unit)
    return near.at_grain(near.grain).or_until(far.at_grain(far.grain))


def _business_days_on(anchor: PartialDate, count: int) -> PartialDate:
    """With no weekday to go by, the day is only known to lie within some range."""

    def days_from(weekday: int) -> int:
        start = np.datetime64("2001-01-01") + (weekday - 1)  # that was a Monday
        return int((np.busday_offset(start, count, "backward" if count > 0 else "forward") - start).astype(int))

    today = anchor.day_of_week()
    days = [days_from(it) for it in ([today] if today else range(1, 8))]
    return (
        anchor.plus(days[0], "day") if today else anchor.plus(min(days), "day").or_until(anchor.plus(max(days), "day"))
    )


def _names_part_of_unit(reading: Reading) -> bool:
    """Whether it is like "May of next year", and not like "the day before Christmas"."""
    if reading.names_month or reading.year is not None:
        return reading.year is None and reading.unit == "year"
    return reading.unit in MONTHS_IN if reading.day else reading.unit == "week" and reading.grain == "day"


def _within(reading: Reading, period: PartialDate) -> PartialDate:
    if reading.names_month:
        return _in_year(reading, period.year)
    if reading.day:
        return PartialDate(period.year, period.month, reading.day).checked()
    today = period.day_of_week()
    return period.plus(reading.weekday - today, "day") if today and reading.weekday else PartialDate()


def _nearest(reading: Reading, anchor: PartialDate, sign: int, spoken: bool) -> PartialDate:
    """The date with the parts that the reading names which is nearest to the anchor, on the side that `sign` gives."""
    if reading.year is not None:
        return _in_year(reading, reading.year)
    if reading.names_month:
        return _in_nearest_year(reading, anchor, sign, spoken)
    if reading.day:
        if not anchor.is_day:
            return PartialDate(anchor.year, anchor.month, reading.day).checked()
        leeway = _LEEWAY_IN_A_STORY if sign > 0 and not spoken else 0
        gaps = {it: it * 30.4 + reading.day - (anchor.day or 0) for it in (0, -1, 1)}
        dates = (_within(reading, anchor.plus(_step(gaps, sign, it), "month")) for it in (leeway, 0))
        # A day that its month never had means that the month was guessed wrong.
        return next((it for it in dates if it.day), PartialDate(anchor.year))
    if not (today := anchor.day_of_week()) or not reading.weekday:
        return PartialDate(weekday=reading.weekday)
    ahead = (reading.weekday - today) % 7
    this_weekend = reading.style == "weekend" and today >= reading.weekday
    if not reading.direction and (this_weekend or not (ahead or spoken)):
        return anchor.plus(0, "day")
    gap = {1: ahead or 7, -1: ahead - 7, 0: ahead if ahead <= 3 else ahead - 7}[sign]
    # Nobody calls tomorrow "next Friday".
    a_week_off = abs(gap) == 1 and reading.since == NOW and reading.direction and not reading.unit
    return anchor.plus(gap * 8 if a_week_off else gap, "day")


def _in_nearest_year(reading: Reading, anchor: PartialDate, sign: int, spoken: bool) -> PartialDate:
    if anchor.window and not anchor.year:
        # An anchor somewhere round New Year still fixes the year, if both its ends give the same one.
        early, late = (_in_nearest_year(reading, PartialDate.of(day), sign, spoken) for day in anchor.window)
        return early if early == late else _in_year(reading, None)
    same_year = _in_year(reading, anchor.year)
    if not anchor.year or not same_year.month:
        return same_year
    stated = reading.direction is not None
    if not anchor.month:
        return _in_year(reading, anchor.year + sign) if stated else same_year
    gap = (same_year.month - anchor.month) * 30.4
    if same_year.day and anchor.day:
        gap += same_year.day - anchor.day
    strict = same_year.grain != "day" and (spoken or sign < 0)
    margin = _HALF_A_SEASON if reading.style == "season" else 0.1  # "last winter" is never the one that is going on
    leeway = -margin if stated else 0 if strict else (_LEEWAY_OF_A_PLAN if spoken and sign > 0 else _LEEWAY_DAYS[sign])
    if sign > 0 and gap > 0:
        leeway = min(leeway, _LEEWAY_INTO_LAST_YEAR)
    date = _in_year(reading, anchor.year + _step({it: it * 365 + gap for it in (0, -1, 1)}, sign, leeway))
    # 29 February in a common year means that the year was guessed wrong.
    return _in_year(reading, None) if reading.day and not date.day and _in_year(reading, None).day else date


def _step(gaps: dict[int, float], sign: int, leeway: float) -> int:
    """The step whose gap is smallest, among those that do not go more than `leeway` against the sign."""
    return min(gaps, key=lambda step: (bool(sign) and gaps[step] * sign < -leeway, abs(gaps[step])))


def _in_year(reading: Reading, year: int | None) -> PartialDate:
    if reading.feast:
        from dateutil.easter import easter

        known = reading.feast == "easter" and year and 1583 <= year <= 4099
        return PartialDate.of(easter(year)).plus(reading.nth or 0, "day") if known and year else PartialDate(year)
    date = PartialDate(year, reading.month, reading.day, weekday=reading.weekday).checked()
    if reading.nth and reading.weekday and date.year and date.month:
        weeks = calendar.Calendar().monthdayscalendar(date.year, date.month)
        days = [day for week in weeks if (day := week[reading.weekday - 1])]
        place = reading.nth - 1 if reading.nth > 0 else reading.nth
        return date._replace(day=days[place] if -len(days) <= place < len(days) else None)
    return date if reading.day or reading.nth else date.at_grain("month" if reading.month else "year")


def _midnights(reading: Reading, anchor: PartialDate, sign: int, spoken: bool) -> int:
    """How many midnights lie between the anchor and a bare time of day."""
    then, now = _minutes(anchor.clock, anchor.part), _minutes(reading.clock, reading.part)
    if _is_after_midnight(reading) and now is not None:
        now += _DAY
    if then is None or now is None:
        next_morning = spoken and reading.clock is None and reading.part == "MO"
        return sign if sign < 0 or next_morning else 0
    if sign > 0 and now >= _NOON:
        return 0  # a story that has skipped a night and a morning says so
    return sign if (now - then) * sign < -_LEEWAY_MINUTES else 0


def _minutes(clock: int | None, part: str | None) -> int | None:
    return clock if clock is not None else _HOUR_OF_PART[part] * 60 if part in _HOUR_OF_PART else None


def _at_time_of_day(reading: Reading, date: PartialDate) -> PartialDate:
    day = date.at_grain("day")
    if reading.clock is None:
        return day._replace(part=reading.part)
    if _is_after_midnight(reading) or reading.clock == _DAY:
        day = day.plus(1, "day")
    return day._replace(clock=reading.clock % _DAY)


def _is_after_midnight(reading: Reading) -> bool:
    """A night takes the date on which it begins, so its small hours fall on the next."""
    return reading.part == "NI" and reading.clock is not None and reading.clock < _SMALL_HOURS and not reading.day
