import calendar
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.times.partial_date import PartialDate
from tr_engine.times.periods import canonical, period_length

days = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))
offsets = st.integers(-800, 800)


def is_sound(partial, truth):
    """Every part that it states is that of the true day."""
    return all(part in (None, true) for part, true in zip(partial[:3], truth.timetuple()[:3], strict=True))


@given(days, offsets)
def test_adding_days_agrees_with_the_calendar(day, offset):
    assert PartialDate.of(day).plus(offset, "day").to_date() == day + datetime.timedelta(offset)


@given(days, offsets, st.sampled_from(["year", "day", "month and day"]))
def test_arithmetic_on_unknown_parts_invents_nothing(day, offset, hidden):
    partial = {
        "year": PartialDate(None, day.month, day.day),
        "day": PartialDate(day.year, day.month, grain="month"),
        "month and day": PartialDate(day.year, grain="year"),
    }[hidden]
    moved = partial.plus(offset, "day")
    assert is_sound(moved, day + datetime.timedelta(offset))
    assert is_sound(moved.plus(3, "day"), day + datetime.timedelta(offset + 3))
    assert hidden == "year" or moved.day is None


@given(days, st.integers(-60, 60))
def test_a_yearless_date_keeps_its_day_unless_february_ends_between(day, offset):
    later = day + datetime.timedelta(offset)
    span = [min(day, later) + datetime.timedelta(step) for step in range(abs(offset) + 1)]
    if not any((it.month, it.day) in ((2, 28), (2, 29)) for it in span):
        assert str(PartialDate(None, day.month, day.day).plus(offset, "day")) == f"XXXX-{later:%m-%d}"


@given(days, st.integers(-40, 40))
def test_months_give_a_month_and_come_back(day, months):
    there = PartialDate.of(day).plus(months, "month")
    assert (there.grain, str(there.plus(-months, "month"))) == ("month", f"{day:%Y-%m}")


@given(st.datetimes(datetime.datetime(1950, 1, 1), datetime.datetime(2050, 1, 1)), st.integers(-5000, 5000))
def test_minutes_cross_midnight(moment, minutes):
    start = PartialDate.parse(f"{moment:%Y-%m-%dT%H:%M}")
    assert str(start.plus(minutes, "minute")) == f"{moment + datetime.timedelta(minutes=minutes):%Y-%m-%dT%H:%M}"


@given(days)
def test_weeks_are_iso_weeks(day):
    week = PartialDate.of(day).at_grain("week")
    assert str(week) == f"{day:%G-W%V}" == str(PartialDate.parse(str(week)))


@given(st.integers(1900, 2099), st.integers(1, 12), st.integers(1, 31))
def test_an_impossible_day_is_unknown_and_never_repaired(year, month, day):
    expected = day if day <= calendar.monthrange(year, month)[1] else None
    assert PartialDate(year, month, day).checked() == PartialDate(year, month, expected)


@pytest.mark.parametrize(
    "value", ["2017", "2017-04", "XXXX-03-14", "2019-04-XX", "2017-W17", "2017-04-26TNI", "XXXX-XX-XXT06:00"]
)
def test_values_survive_parsing(value):
    assert str(PartialDate.parse(value)) == value


def test_the_day_after_28_february_depends_on_the_year():
    assert str(PartialDate(None, 2, 28).plus(1, "day")) == "XXXX-XX-XX"
    assert str(PartialDate(None, 2, 29).plus(1, "day")) == "XXXX-03-01"


def test_days_between_yearless_dates():
    assert PartialDate(None, 12, 30).days_until(PartialDate(None, 1, 2)) == 3
    assert PartialDate(None, 2, 20).days_until(PartialDate(None, 3, 2)) is None
    assert PartialDate(2020, 2, 20).days_until(PartialDate(None, 3, 2)) is None


def test_equal_values_have_one_spelling():
    assert canonical("P1W") == canonical("P7D") == canonical("PT168H") != canonical("RP1W")
    assert canonical("2017-04-26T06") == canonical("2017-04-26T06:00:00")
    assert (period_length("P1Y"), period_length("PXD")) == ((12, 0), None)
