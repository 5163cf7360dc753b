"""What happened some days after a date gets bounds, and what belongs to that day keeps it."""

import pytest

STAY = "Admission date: 3/1/2019\nDischarge date: {end}\nHospital course: {text}"


def event_of(engine, text, word):
    return [event for event in engine.annotate(text).events if word in event.text.lower()][-1]


def days_of(event):
    return event.date, event.earliest, event.latest


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Vancomycin was started on 3/4. Because the fever persisted, meropenem was added.", "meropenem"),
        ("Vancomycin was started on 3/4. The fever persisted, so meropenem was added.", "meropenem"),
        ("Vancomycin was started on 3/4. A repeat chest x-ray was clear.", "x-ray"),
        ("Blood cultures were drawn on 3/4. They grew MRSA, and vancomycin was started.", "vancomycin"),
        ("She had a colectomy on 3/4. She developed a wound infection and was given cefazolin.", "cefazolin"),
        ("Heparin was started on 3/4. When she could swallow, warfarin was begun.", "warfarin"),
        ("She had a CT on 3/4. She subsequently underwent a colectomy.", "colectomy"),
    ],
)
def test_a_sequel_lies_between_the_date_and_the_discharge(engine, text, word):
    event = event_of(engine, STAY.format(end="3/9/2019", text=text), word)
    assert days_of(event) == (None, "2019-03-04", "2019-03-09")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("A mammogram on 3/4/2019 showed a mass. She underwent a lumpectomy.", "lumpectomy"),
        ("He had a knee replacement on 3/4/2019. The knee swelled and an ultrasound was done.", "ultrasound"),
        ("He was discharged on 3/4/2019. He returned with fever and a CT was done.", "ct"),
        ("She had a mastectomy on 3/4/2019, followed by radiation.", "radiation"),
    ],
)
def test_the_next_stage_of_a_history_is_no_earlier_than_the_date(engine, text, word):
    assert days_of(event_of(engine, text, word)) == (None, "2019-03-04", None)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("She had a colectomy on 3/4. She was extubated and taken to the ICU.", "extubated"),
        ("A chest tube was placed on 3/4. A chest x-ray confirmed its position.", "x-ray"),
        ("On 3/4 she became hypotensive. Norepinephrine was started.", "norepinephrine"),
        ("A CT on 3/4 showed free air. She underwent an emergency laparotomy.", "laparotomy"),
    ],
)
def test_what_belongs_to_the_day_keeps_it(engine, text, word):
    assert event_of(engine, STAY.format(end="3/20/2019", text=text), word).date == "2019-03-04"


def test_a_step_between_two_days_that_follow_each_other_is_likely_on_the_first(engine):
    text = "Heparin was started on 3/4. She improved and aspirin was added. On 3/5 she walked."
    event = event_of(engine, STAY.format(end="3/20/2019", text=text), "aspirin")
    assert (event.date or event.likely_date) == "2019-03-04"


def test_a_length_of_treatment_moves_the_story_on(engine):
    text = "Heparin was started on 3/4. After two days of it, an echocardiogram was done."
    event = event_of(engine, STAY.format(end="3/9/2019", text=text), "echocardiogram")
    assert (event.date or event.likely_date) == "2019-03-06"


def test_a_tube_does_not_end_on_the_day_it_was_placed(engine):
    text = "A chest tube was placed on 3/4. The lung re-expanded and the tube was removed."
    tube = event_of(engine, STAY.format(end="3/9/2019", text=text), "tube")
    assert (tube.date, tube.end_date) == ("2019-03-04", None)


def test_a_step_of_no_set_day_is_bounded_by_the_stay_and_not_by_the_last_date(engine):
    text = "She had an MRI on 3/4. During her stay an echocardiogram was done."
    event = event_of(engine, STAY.format(end="3/9/2019", text=text), "echocardiogram")
    assert days_of(event) == (None, "2019-03-01", "2019-03-09")


def test_a_look_back_may_go_on_before_the_stay(engine):
    text = "She had a cholecystectomy on 1/4/2017. She subsequently underwent a colectomy."
    event = event_of(engine, STAY.format(end="3/9/2019", text=text), "colectomy")
    assert days_of(event) == (None, "2017-01-04", "2019-03-09")


def test_a_problem_that_resolves_may_have_begun_before_the_date(engine):
    fever = event_of(engine, "Vancomycin was started on 3/4/2019. Her fever resolved.", "fever")
    assert (fever.date, fever.earliest) == (None, None)


def test_a_month_bounds_what_followed_and_the_reason_names_it(engine):
    event = event_of(engine, "She had a colectomy in May 2015. She subsequently developed a hernia.", "hernia")
    assert days_of(event) == (None, "2015-05-01", None)
    assert '"May 2015"' in event.reasons[0]
