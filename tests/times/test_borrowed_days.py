"""A time takes its day, its year and its century only from dates that bear on it."""

import pytest

OPERATED = "Admitted 12/28/2021. Laparotomy was performed on 12/29/2021. "

AFTER_THE_ADMISSION = {
    "a past day leaves the day of writing unknown": (
        OPERATED + "On postoperative day 3 the drain was removed. No fever. Endoscopy is planned in six weeks.",
        "six weeks",
        "XXXX-XX-XX",
    ),
    "so it does for a weekday": (
        OPERATED + "On POD 3 the drain was removed. Will scan on Monday.",
        "Monday",
        "XXXX-XX-XX",
    ),
    "a day in the present tense is today": (
        OPERATED + "On POD 3 she is eating. Labs tomorrow.",
        "tomorrow",
        "2022-01-02",
    ),
    "a dated discharge is the day": (
        OPERATED + "She went home on POD 5. Clinic in two weeks.",
        "two weeks",
        "2022-01-17",
    ),
    "the history still speaks from the admission": (
        "Admit date: 12/28/2021\nPain began yesterday. On hospital day 4 it eased.",
        "yesterday",
        "2021-12-27",
    ),
    "a booking moves nothing": ("Admit date: 12/28/2021\nSurgery 12/30. Will scan tomorrow.", "tomorrow", "2021-12-29"),
    "nor does an earlier stay": (
        "Admit date: 12/28/2021\nHe had a colectomy on 12/10 and went home on POD 4. Will scan tomorrow.",
        "tomorrow",
        "2021-12-29",
    ),
}


@pytest.mark.parametrize(("text", "time", "value"), AFTER_THE_ADMISSION.values(), ids=AFTER_THE_ADMISSION)
def test_a_note_that_has_passed_its_admission(values, text, time, value):
    assert values(text)[time] == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("A stroke in 2014. He presented on November 28.", "XXXX-11-28"),
        ("In 2014 he had a stroke. He was admitted on November 28.", "XXXX-11-28"),
        ("A man with a stroke in 2014 presented on November 28.", "XXXX-11-28"),
        ("He had a stroke in 2014. On November 28 he fell.", "XXXX-11-28"),
        ("CABG on 3/4/2014. He presented on November 28.", "XXXX-11-28"),
        ("In 2014, he presented on November 28.", "2014-11-28"),
        ("A cough began in October 2014. He presented on November 28.", "2014-11-28"),
        ("In February 2014 it was excised. On November 28 it was back.", "2014-11-28"),
    ],
)
def test_history_lends_no_year_to_the_present(values, text, value):
    assert values(text)["November 28"] == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("She was up last night until 4 a.m.", "2020-03-04T04:00"),
        ("On Saturday he drank until 4 a.m.", "2020-03-01T04:00"),
        ("On Saturday night he drank until 4 a.m.", "2020-03-01T04:00"),
        ("Heparin will start this evening. It is to run until 4 a.m.", "2020-03-05T04:00"),
        ("On Monday heparin ran until 4 a.m.", "2020-03-02T04:00"),
        ("A drain was placed yesterday morning. Febrile at 4 a.m.", "2020-03-04T04:00"),
    ],
)
def test_the_small_hours_end_the_night_before(values, text, value):
    assert values(text, "2020-03-04")["4 a.m."] == value


@pytest.mark.parametrize(
    ("text", "written", "value"),
    [
        ("DOB: 3/4/33", "2019-05-05", "1933-03-04"),
        ("DOB: 3/4/33\nHe has a cough.", None, "1933-03-04"),
        ("His tonsils were removed on 3/4/33.", "2019-05-05", "1933-03-04"),
        ("His tonsils were removed on 3/4/33. A stent was placed in 2012.", None, "1933-03-04"),
        ("The next scan is due on 3/4/33.", "2023-05-05", "2033-03-04"),
        ("It was excised on 5/6/28, and again on 3/4/33.", None, "2033-03-04"),
        ("Date of service: 3/4/33", None, "2033-03-04"),
    ],
)
def test_a_short_year_takes_its_century_from_the_note(values, text, written, value):
    assert values(text, written)["3/4/33"] == value


STAY = "Admit date: 5/4/2021\nDischarge date: 5/14/2021\n\n"
TODAY = "2021-06-16"

OF_THE_RIGHT_DAY = {
    "a night's note is dated by its morning": (
        "Confused at 2230. Calm this morning.",
        TODAY,
        "2230",
        "2021-06-15T22:30",
    ),
    "a due date is no day of the story": (
        STAY + "HPI: G1P0, EDD 6/20, with cramps since the previous evening.\nCourse: Good.",
        None,
        "the previous evening",
        "2021-05-03TEV",
    ),
    "a caesarean is on the day of delivery": (
        "Admitted: 5/4/2021\nDelivered: 5/6/2021\nDischarged: 5/9/2021\n\nShe had a cesarean. Up on POD 1.",
        None,
        "POD 1",
        "2021-05-07",
    ),
    "found to be is no plan": ("He was found to be anemic on Monday.", TODAY, "Monday", "2021-06-14"),
    "a list of appointments dates no entry": (
        STAY + "Course: A scan on Thursday was clear.\n\nFuture Appointments\n5/28/2021 9:00 AM Clinic",
        None,
        "Thursday",
        "2021-05-06",
    ),
    "a transfer note may follow another stay": (
        "Transfer note\n6/16/2021\n\nShe was hospitalized 5/4 to 5/14. She fell yesterday.",
        None,
        "yesterday",
        "2021-06-15",
    ),
    "the first problem ends the history": (
        STAY + "HPI: He had a tooth out on 4/20.\n\nSepsis: Cultures were drawn at 08:00.",
        None,
        "08:00",
        "2021-05-04T08:00",
    ),
    "what had happened lies behind": (
        "In October 2012 he came. He had been ill since March.",
        None,
        "March",
        "2012-03",
    ),
    "a look back goes on": (
        "He had a low 3 days ago, at work. He had fasted that day.",
        TODAY,
        "that day",
        "2021-06-13",
    ),
    "an earlier visit is not today's": (
        "Splinted a week ago in the ED. It swelled the next day.",
        TODAY,
        "the next day",
        "2021-06-10",
    ),
    "a night is of the day named after it": (
        STAY + "Course: Colectomy on 5/5. Overnight on POD 3 he fell.",
        None,
        "Overnight",
        "2021-05-08TNI",
    ),
    "a count of the past is not today's": (
        "CABG on 6/10. Extubated POD 1. Tubes out POD 3.",
        TODAY,
        "POD 3",
        "2021-06-13",
    ),
    "a landmark comes after its lapse": (
        STAY + "Course: She was extubated after 3 days. Two days after extubation she ate.",
        None,
        "Two days after",
        "2021-05-09",
    ),
    "a second ordinal goes on counting": (
        STAY + "Course: Colectomy on 5/5. He drank on the second postoperative day and ate on the fourth.",
        None,
        "the fourth",
        "2021-05-09",
    ),
    "an hour of death closes the header": (
        "Admitted 5/4/2021. Expired 5/14/2021 at 0412.\nHe arrived at 2300.",
        None,
        "2300",
        "2021-05-04T23:00",
    ),
    "a return to theatre in a jotted course": (
        STAY + "Course: Colectomy on 5/5. Return to OR on 5/9. He ate on POD 2.",
        None,
        "POD 2",
        "2021-05-11",
    ),
    "a past offset is not after today": (
        "He is here for a rash, which began 9 days ago. On exam it is flat. It had spread two days later.",
        TODAY,
        "two days later",
        "2021-06-09",
    ),
}


@pytest.mark.parametrize(("text", "written", "time", "value"), OF_THE_RIGHT_DAY.values(), ids=OF_THE_RIGHT_DAY)
def test_a_time_counts_from_the_right_day(values, text, written, time, value):
    assert values(text, written)[time] == value
