"""One note for each way in which a text gives a day, with or without a calendar."""

import datetime

import pytest

from tr_engine import Document, Event

WRITTEN = datetime.date(2022, 9, 20)


def event_of(engine, text, word, written=WRITTEN):
    return next(it for it in engine.annotate(text, written).events if word in it.text.lower())


@pytest.mark.parametrize(
    ("text", "word", "start", "end"),
    [
        ("Medication | Start | Stop\nbupropion | 2/7/2022 | 4/11/2022", "bupropion", "02-07", "04-11"),
        ("Results\n Ferritin        12 (L)    08/03/2022", "ferritin", "08-03", None),
        ("Hepatic history:\n- 1/12/2022: elastography\n- 3/30/2022: liver biopsy", "elastography", "01-12", None),
        ("9/18/22 0610 Slept.\n9/19/22 1320 Stopped furosemide, gave albumin.", "furosemide", None, "09-19"),
        ("9/18/22 0610 Slept.\n9/19/22 1320 Stopped furosemide, gave albumin.", "albumin", "09-19", None),
        ("58F, 8 days s/p thyroidectomy, comes in today with tingling.", "thyroidectomy", "09-12", None),
        ("Gastric lymphoma, dx 3/15/22.", "lymphoma", "03-15", None),
        ("Myeloma on bortezomib (cycle 3 yesterday).", "myeloma", None, None),
        ("On 9/2 he was started on linezolid. On 9/8 he was changed to doxycycline.", "linezolid", "09-02", "09-08"),
        ("On 8/1/2022 he started a 5-day course of prednisone.", "prednisone", "08-01", "08-05"),
        ("FOLFOX C1D1 7/5/2022, C2D1 7/19/2022.", "c2d1", "07-19", None),
        ("Today is day 5 of cefepime.", "cefepime", "09-16", None),
        ("- Micafungin (9/15 - ), day 6", "micafungin", "09-15", None),
        (
            "An EEG was done on 9/6/2022. An MRI was done on ___, and a lumbar puncture the next day.",
            "lumbar",
            None,
            None,
        ),
        ("CT ABDOMEN 9/20/2022\nFINDINGS: Changes of prior splenectomy.", "splenectomy", None, None),
        ("A PET scan on 4/4/2022 showed a nodule. A bronchoscopy was performed.", "bronchoscopy", None, None),
        ("Report of a reaction: she had the infusion at 11 am and became flushed.", "infusion", None, None),
        ("An ultrasound on 9/1/2022 showed gallstones.", "gallstones", "09-01", None),
    ],
)
def test_the_start_and_the_end(engine, text, word, start, end):
    event = event_of(engine, text, word)
    assert (event.date, event.end_date) == tuple(it and f"2022-{it}" for it in (start, end))


def test_an_undated_next_step_is_a_guess_with_a_bound(engine):
    event = event_of(engine, "A PET scan on 4/4/2022 showed a nodule. She subsequently had a lobectomy.", "lobectomy")
    assert (event.date, event.earliest, event.likely_date) == (None, "2022-04-04", "2022-04-05")
    assert event.date_confidence < 0.6


def test_a_stop_that_is_still_to_come_is_no_end(engine):
    event = event_of(engine, "On 9/19/2022 he started a 10-day course of cefdinir.", "cefdinir")
    assert (event.date, event.end_date, event.planned_end) == ("2022-09-19", None, "2022-09-28")


def test_a_problem_says_whether_its_day_is_its_onset(engine):
    text = "She was admitted with a two-day history of vomiting. On admission a CT showed an abscess."
    events = [event_of(engine, text, word, None) for word in ("vomiting", "abscess")]
    assert [(it.day, it.date_kind) for it in events] == [(-2, "onset"), (0, "found")]


def test_an_offset_is_given_where_its_landmark_has_no_day(engine):
    text = "He was admitted with jaundice. He later underwent a hepatectomy. On POD 4 he was extubated."
    event, surgery = (event_of(engine, text, word, None) for word in ("extubated", "hepatectomy"))
    assert (event.day, event.offset.kind, event.offset.days, event.offset.id) == (None, "surgery", 4, surgery.id)


@pytest.mark.parametrize(
    ("text", "word", "day"),
    [
        ("A 40-year-old man presented with a limp. He had had an osteotomy at the age of 12.", "osteotomy", -28 * 365),
        ("He was admitted with a fever. Two months later he was back at work. A CT was then done.", "ct", 60),
        ("He was admitted with a fever. An MRI performed three months later was normal.", "mri", 90),
    ],
)
def test_months_and_ages_give_only_a_likely_day(engine, text, word, day):
    event = event_of(engine, text, word, None)
    assert (event.day, event.likely_day) == (None, pytest.approx(day, abs=1))


def test_a_given_day_is_kept_and_passed_on(engine):
    text = "He was admitted. He had a biopsy. Two days later he had an MRI."
    events = [Event("e1", 26, 32, "biopsy", "TEST", day=5), Event("e2", 59, 62, "MRI", "TEST")]
    assert [it.day for it in engine.annotate(Document("note", text, events=events)).events] == [5, 7]


def test_an_edge_that_is_left_out_is_reported(engine):
    text = "A biopsy on 3/4/2019."
    event = Event("e1", 2, 8, "biopsy", "TEST", date="2019-05-01")
    (event,) = engine.annotate(Document("note", text, events=[event])).events
    assert event.date == "2019-05-01"
    assert any("constraint surer_first" in reason for reason in event.reasons)
