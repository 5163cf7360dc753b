"""The shipped corpus is large enough, and its labels agree with each other."""

import datetime
import re
from collections import Counter

import pytest

from tr_engine import Corpus
from tr_engine.cascade.pack_settings import read_settings
from tr_engine.locations import SHIPPED_CORPUS, SHIPPED_RULES
from tr_engine.relations.consistency import NoteGraph

SETTINGS = read_settings(SHIPPED_RULES / "pack.yaml")
PERIOD = r"P(?=.)([\dX.]+[YMWD])*(T([\dX.]+[HMS])+)?"
DATE = r"[\dX]{3,4}(-([\dX]{2}|W[\dX]{2}(-WE)?|Q\d|SP|SU|FA|WI)(-[\dX]{2})?)?"
VALUES = {
    "DATE": DATE,
    "TIME": rf"{DATE}(T([\dX]{{2}}:[\dX]{{2}}|MO|AF|EV|NI))?",
    "DURATION": PERIOD,
    "FREQUENCY": rf"R[\dX]*({PERIOD})?",
}
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEKDAY = rf"(?:last |this |next )?({'|'.join(WEEKDAYS)})(?:[a-z]*day)?\b"


def day_named(value):
    """The day of a value that fixes one."""
    return value[:10] if re.match(r"(\d{4}|XXXX)-\d\d-\d\d", value or "") else None


@pytest.fixture(scope="module")
def notes():
    return Corpus.load(SHIPPED_CORPUS).documents


def test_there_are_sixty_different_notes_of_200_to_400_words(notes):
    assert len({note.text for note in notes}) == len(notes) >= 60
    assert [note.id for note in notes if note.has("events") and not 200 <= len(note.text.split()) <= 400] == []


def test_each_relation_has_forty_cases(notes):
    counts = Counter(link.type for note in notes for link in note.links)
    assert set(counts) == set(SETTINGS.relations)
    assert min(counts.values()) >= 40


def test_every_time_has_a_value_of_its_type(notes):
    times = [(note.id, time) for note in notes for time in note.times]
    assert [(name, it.id) for name, it in times if not re.fullmatch(VALUES[it.type], it.value or "")] == []


def test_days_exist_and_weekdays_are_right(notes):
    for note in notes:
        for time in note.times:
            if re.match(r"\d{4}-\d\d-\d\d", time.value):
                weekday = datetime.date.fromisoformat(time.value[:10]).weekday()
                named = re.match(WEEKDAY, time.text.lower())
                assert not named or WEEKDAYS[weekday] == named[1], (
                    note.id,
                    time.id,
                )


def test_events_have_a_type_and_a_day_only_if_they_happened(notes):
    for note in notes:
        for event in note.events:
            assert event.type in SETTINGS.event_types, (note.id, event.id)
            assert event.date is None or event.happened, (note.id, event.id)
            assert all(day == day_named(day) for day in (event.date, event.end_date)), (note.id, event.id)


def test_every_note_marks_past_history(notes):
    assert [note.id for note in notes if any(event.historical is None for event in note.events)] == []


def test_a_guess_stands_only_where_no_day_is_fixed(notes):
    for note in notes:
        for event in note.events:
            assert not (event.date and event.likely_date), (note.id, event.id)
            assert event.day is None or event.likely_day is None, (note.id, event.id)


def test_days_count_from_the_origin(notes):
    for note in (note for note in notes if note.origin and note.origin.date):
        origin = datetime.date.fromisoformat(note.origin.date)
        for event in note.events:
            for date, day in ((event.date, event.day), (event.end_date, event.end_day)):
                assert day == (date and (datetime.date.fromisoformat(date) - origin).days), (note.id, event.id)


def test_nothing_has_happened_or_ended_after_the_day_of_writing(notes):
    for note in (note for note in notes if note.date):
        days = [day for event in note.events for day in (event.date, event.end_date) if day]
        assert max(days, default="") <= note.date.isoformat(), note.id


def test_values_days_and_links_agree(notes):
    faults = []
    for note in notes:
        graph = NoteGraph(note, SETTINGS.relations)
        faults += [
            (note.id, it.id) for it in note.events if (graph.calendar.days_between(it.date, it.end_date) or 0) < 0
        ]
        faults += [(note.id, it.from_id, it.type, it.to_id) for it in note.links if not graph.link(it)]
    assert faults == []
