import datetime

import pytest

from tr_engine import Document, Event, Link, Time, Timeline, TrEngineError
from tr_engine.document import Offset


def event(name, type="PROBLEM", **fields):
    return Event(name, 0, 0, name, type, **fields)


def names(events):
    return [event.id for event in events]


@pytest.fixture
def timeline():
    document = Document("note", "", date=datetime.date(2019, 3, 20))
    document.times = [
        Time("monday", 0, 0, "", "DATE", value="2019-03-04"),
        Time("march", 0, 0, "", "DATE", value="2019-03"),
        Time("week", 0, 0, "", "DURATION", value="P1W"),
    ]
    document.events = [
        event("scan", "TEST", date="2019-03-06"),
        event("fall", "OCCURRENCE", date="2019-03-04"),
        event("heparin", "TREATMENT", date="2019-03-05", end_date="2019-03-09"),
        event("pain", date="2019-03-04"),
        event("stroke", earliest="2011-01-01", latest="2011-12-31"),
        event("asthma"),
        event("bleed", polarity="NEG"),
        event("visit", "OCCURRENCE", modality="PLANNED", earliest="2019-04-01", latest="2019-04-01"),
    ]
    document.links = [Link("fall", "monday", "DURING"), Link("asthma", "stroke", "BEFORE"), Link("bleed", "scan")]
    return Timeline(document)


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("fall", "monday", "DURING"),
        ("monday", "fall", "DURING_INV"),
        ("fall", "scan", "BEFORE"),
        ("scan", "heparin", "DURING"),
        ("asthma", "scan", "BEFORE"),
        ("monday", "march", "DURING"),
        ("visit", "DCT", "AFTER"),
        ("pain", "scan", None),
        ("week", "monday", None),
        ("bleed", "scan", None),
    ],
)
def test_a_relation_is_stated_inferred_or_unknown(timeline, a, b, relation):
    assert timeline.relation(a, b) == relation


def test_starts_can_be_ordered_where_ends_are_unknown(timeline):
    assert timeline.began_before("pain", "scan")
    assert not timeline.began_before("scan", "pain")
    assert not timeline.began_before("pain", "fall")


def test_events_on_a_day_include_those_known_to_be_going_on(timeline):
    assert names(timeline.on(datetime.date(2019, 3, 6))) == ["heparin", "scan"]
    assert names(timeline.on("2019-03-10")) == []
    assert names(timeline.on("2011")) == ["stroke"]
    assert names(timeline.on("2011-06-01")) == []


def test_before_and_after_leave_out_the_day_itself_and_between_takes_it_in(timeline):
    assert names(timeline.before("2019-03-05")) == ["stroke", "fall", "pain"]
    assert names(timeline.after("2019-03-05")) == ["scan"]
    assert names(timeline.between("2019-03-04", "2019-03-05")) == ["fall", "pain", "heparin"]


def test_what_did_not_happen_is_listed_only_on_request(timeline):
    assert names(timeline.after("2019-03")) == []
    assert names(timeline.after("2019-03", everything=True)) == ["visit"]


def test_days_with_no_year_run_across_new_year():
    timeline = Timeline(Document("", "", events=[event("b", date="XXXX-01-02"), event("a", date="XXXX-12-30")]))
    assert names(timeline.between("XXXX-12-25", "XXXX-01-05")) == ["a", "b"]
    assert names(timeline.on("2019-01-02")) == []


@pytest.mark.parametrize("day", ["3/4/2019", "2019-02-30", "", "P1W", None])
def test_a_bad_date_is_refused(timeline, day):
    with pytest.raises(TrEngineError, match="2019-03-14"):
        timeline.on(day)


def test_other_mistakes_are_named(timeline):
    with pytest.raises(TrEngineError, match="no time or event"):
        timeline.relation("fall", "e99")
    with pytest.raises(TrEngineError, match="earlier date first"):
        timeline.between("2019-03-09", "2019-03-01")


@pytest.fixture
def undated():
    events = [
        event("fever", day=-5, end_day=1),
        event("admitted", "OCCURRENCE", day=0),
        event("scan", "TEST", day=2),
        event("bypass", "TREATMENT", likely_day=3, earliest_day=2),
        event("extubated", "OCCURRENCE", likely_day=7, earliest_day=6, offset=Offset("surgery", 4, "bypass")),
        event("asthma"),
    ]
    return Timeline(Document("", "", events=events))


def test_a_day_number_serves_where_there_is_no_calendar(undated):
    assert names(undated.on(0)) == ["fever", "admitted"]
    assert names(undated.before(0)) == ["fever"]
    assert names(undated.between(1, 2)) == ["fever", "scan"]
    assert names(undated.after(2)) == ["extubated"]
    assert undated.relation("admitted", "scan") == "BEFORE"


def test_a_guess_answers_no_question(undated):
    assert names(undated.on(3)) == []


@pytest.mark.parametrize(
    ("a", "b", "days"),
    [
        ("fever", "scan", 7),
        ("scan", "fever", -7),
        ("bypass", "extubated", 4),
        ("admitted", "bypass", (2, None)),
        ("bypass", "admitted", (None, -2)),
        ("asthma", "scan", (None, None)),
        ("asthma", "asthma", 0),
    ],
)
def test_days_between_is_a_number_or_a_range(undated, a, b, days):
    assert undated.days_between(a, b) == days


def test_days_between_reads_dates_bounds_and_links(timeline):
    assert timeline.days_between("fall", "DCT") == 16
    assert timeline.days_between("march", "scan") == 5
    assert timeline.days_between("stroke", "fall") == (2620, 2984)
    assert timeline.days_between("asthma", "stroke") == (0, None)


def test_with_no_year_a_leap_day_may_lie_between():
    events = [event("a", date="XXXX-02-27"), event("b", date="XXXX-03-02"), event("c", date="XXXX-03-05")]
    timeline = Timeline(Document("", "", events=events))
    assert (timeline.days_between("a", "b"), timeline.days_between("b", "c")) == ((3, 4), 3)
