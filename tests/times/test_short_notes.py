"""Notes of a few sentences: bookings and their instructions, nights, and jotted weekdays."""

import datetime

import pytest

WEDNESDAY = datetime.date(2021, 3, 17)
UNKNOWN = "XXXX-XX-XX"

#: Notes written on that Wednesday, and the values of their times. The year is left out.
DATED = {
    "Surgery is set for April 5. Hold warfarin five days before. Resume the day after surgery.": "04-05 03-31 04-06",
    "Cath is planned for Friday. Hold metformin 48 hours before.": "03-19 03-17",
    "Cardioversion is planned for Monday. Check INR the day before and again one week after.": "03-22 03-21 03-29",
    "Stress test Friday. No caffeine, please. Hold metoprolol that morning.": "03-19 03-19TMO",
    "Infusion is due on the 25th. Labs two days before.": "03-25 03-23",
    "Follow up in 4 weeks. Labs 2 days before the visit.": "04-14 04-12",
    "Had a stent on 1/5. Extraction is planned for April 20. Take it the morning of the procedure.": (
        "01-05 04-20 04-20TMO"
    ),
    "The tap is arranged for Monday. Please arrive at 7:30 am.": "03-22 03-22T07:30",
    "Cath is planned for Friday. Recheck potassium at 2 pm.": "03-19 03-17T14:00",
    "Start the taper on Monday. Halve the dose five days later.": "03-22 03-27",
    "Stable. Echo tomorrow, cath Friday, then home the next day.": "03-18 03-19 03-20",
    "Called this morning with a rash that started overnight.": "03-17TMO 03-16TNI",
    "Overnight she was febrile. Will keep NPO overnight.": "03-16TNI 03-17TNI",
    "Labs from 3/15 show K 5.8, up from 4.9 the day before. Repeat in the morning.": "03-15 03-14 03-18TMO",
    "Transfused yesterday afternoon. Recheck at 1400.": "03-16TAF 03-17T14:00",
    "The tube was placed Sunday. Clamp at midnight, film at 6 am.": "03-14 03-18T00:00 03-18T06:00",
    "She called yesterday saying the bleeding had started the night before.": "03-16 03-15TNI",
    "He was seen last Thursday and was told to come back in a week.": "03-11 03-18",
    "The cast was applied on the 1st and comes off on the 29th.": "03-01 03-29",
    "Sutures were placed 5 days ago and should come out in another 2 days.": "03-12 03-19",
    "Repeat cultures on the 16th are negative.": "03-16",
    "Cardiac monitor on Sunday with brief VT. Feels well. No complaints.": "03-14",
    "CT done yesterday was negative. Observe overnight.": "03-16 03-17TNI",
    "Unable to wean overnight.": "03-16TNI",
    "Admitted today. Telemetry overnight.": "03-17 03-17TNI",
    "Home tomorrow, no events overnight.": "03-18 03-16TNI",
    "Will go up from 5 to 10 mg on Monday.": "03-22",
    "Her period was due on the 10th.": "03-10",
    "WBC 18 Sunday, 14 Monday, 11 Tuesday.": "03-14 03-15 03-16",
    "Admitted Monday with chest pain. Cath Tuesday. Home Saturday.": "03-15 03-16 03-20",
    "Weekend plan: pull drain Saturday, discharge Sunday.": "03-20 03-21",
}
STAY = "Admitted 3/8/2021, discharged 3/13/2021. "
#: Notes with no day of writing, and the values of their last times.
UNDATED = {
    STAY + "CHF flare. Diuresed. Echo Wed. Home Saturday.": "03-10 03-13",
    STAY + "CHF flare. Echo Wed. Home Saturday. Clinic Friday.": "03-10 03-13 03-19",
    STAY + "Pancreatitis. Fluids. ERCP Tuesday. Diet Friday.": "03-09 03-12",
    "Admitted 3/8/2021, appendectomy that night, home on POD 2. Clinic in 10 days.": "03-10 03-20",
}
NO_DAY_TO_COUNT_FROM = [
    "He needs a colonoscopy. Stop iron five days before.",
    "He flies to Spain on May 3 and returns two weeks later. INR one week before departure.",
    "Clinic is on Friday. Hold apixaban two days before surgery.",
    "MRI is booked for 3/25. Will repeat the echo a week before her next visit.",
    "He had a fall two days before his daughter's wedding.",
    "The pain started three days after he got back from Mexico.",
]


def _in_2021(days):
    return [f"2021-{day}" for day in days.split()]


@pytest.mark.parametrize(("text", "days"), DATED.items())
def test_dated_note(timer, text, days):
    assert [time.value for time in timer.annotate(text, WEDNESDAY).times] == _in_2021(days)


@pytest.mark.parametrize(("text", "days"), UNDATED.items())
def test_terse_summary(timer, text, days):
    expected = _in_2021(days)
    assert [time.value for time in timer.annotate(text).times[-len(expected) :]] == expected


@pytest.mark.parametrize("text", NO_DAY_TO_COUNT_FROM)
def test_an_offset_from_something_undated_is_unknown(timer, text):
    assert timer.annotate(text, WEDNESDAY).times[-1].value == UNKNOWN


def test_a_day_that_the_likeliest_month_lacks_has_no_month(values):
    assert values("He fell on the 30th.", "2021-03-02") == {"the 30th": "2021-XX-XX"}
