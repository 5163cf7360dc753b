"""Faults that users of other taggers report, and their kin. The note is written on Wednesday 14 June 2023."""

import datetime
import json

import pytest

WRITTEN = "2023-06-14"

FOUND = {
    "a month between hyphens": ("Scanned 7-Mar-19 and 02NOV2020.", ["2019-03-07", "2020-11-02"]),
    "a list shares its month": ("Infused on 3, 10 and 17 May 2022.", ["2022-05-03", "2022-05-10", "2022-05-17"]),
    "a range shares its month": ("Away March 3-7, 2021.", ["2021-03-03", "2021-03-07"]),
    "a range crosses New Year": ("Stay: December 28 - January 3, 2014.", ["2013-12-28", "2014-01-03"]),
    "an impossible day": ("Listed as June 31, 2020 and 2/29/2021.", ["2020-06-XX", "2021-02-XX"]),
    "a planned weekday": ("The scan will be on Monday.", ["2023-06-19"]),
    "a past weekday": ("The scan was done on Monday.", ["2023-06-12"]),
    "last and next": ("Seen last Wednesday. Back next Tuesday.", ["2023-06-07", "2023-06-20"]),
    "a short month": ("She fainted on Apr 2 and on Jan. 9.", ["2023-04-02", "2023-01-09"]),
    "days first": ("Started 19/02/2023, stopped 03/04/2023.", ["2023-02-19", "2023-04-03"]),
    "a decimal beside a date": ("Lactate 2.4 3 Feb 2022, sodium 131.", ["2022-02-03"]),
    "the year just gone": ("He was cardioverted on Nov 30.", ["2022-11-30"]),
    "no leap day that year": ("It was drained on 2/29.", ["XXXX-02-29"]),
    "a short year of birth": ("DOB 3/2/31. Seen 5/6/23.", ["1931-03-02", "2023-05-06"]),
    "a newborn's short year": ("DOB 6/1/23.", ["2023-06-01"]),
    "short units": ("Keflex x 10d, then rest for 3 wks and fast for 8h.", ["P10D", "P3W", "PT8H"]),
    "rates of dosing": ("B12 once a month, drops twice a day, PT 3 times a week.", ["RP1M", "RPT12H", "R3P1W"]),
    "dosing shorthand": ("Take q6h, b.i.d., TID, qhs or q.o.d.", ["RPT6H", "RPT12H", "RPT8H", "RP1D", "RP2D"]),
    "an offset from tomorrow": ("Call a week from tomorrow.", ["2023-06-22"]),
    "bounds are not summed": ("Attacks last at least 4 hours and at most 3 days.", ["PT4H", "P3D"]),
    "coarse offsets": ("Quit 3 years ago, relapsed two months ago, ill last week.", ["2020", "2023-04", "2023-W23"]),
    "holidays": ("She fell on Memorial Day and had a fit on Good Friday.", ["2023-05-29", "2023-04-07"]),
    "clock times": ("Drawn 6/12 at 0530 and at 9:15 pm yesterday.", ["2023-06-12T05:30", "2023-06-13T21:15"]),
    "the small hours of a night": ("He woke at 2 am last night.", ["2023-06-14T02:00"]),
    "time stamps": (
        "Sent 2023-05-04T14:30:00+02:00, read 2023-05-05 08:01:15.123.",
        ["2023-05-04T14:30", "2023-05-05T08:01"],
    ),
    "a dictated year": ("Operated on March third, two thousand twelve.", ["2012-03-03"]),
    "a range that starts like a fraction": ("Treated from 3/4 to 3/9/2023.", ["2023-03-04", "2023-03-09"]),
    "vague counts": ("Tired for several weeks.", ["PXW"]),
}
NO_TIME = [
    "Order 2019044 and MRN 20210309 were merged.",
    "See http://example.org/2019/03/04/leaflet or www.example.org/2020.",
    "A second look was declined, and the third attempt failed.",
    "She had the first dose but not the second.",
    "Bed 4B, stage 2A, type 1a, lead V4.",
    "BP 120/80, pain 3/10, strength 5/5, a 2/6 murmur, vision 20/20.",
    "Take 1/2 tab. Gave 2000 mL at 100 mL/hr. Call ext 2012.",
    "A 67-year-old, first seen at age 40, born at 32 weeks gestation.",
    "This may recur. Type 2 may be to blame.",
    "Titer 1:40. A mass at the 3 o'clock position. Alert and oriented x3.",
    "Pump firmware v2.10.2019 was loaded.",
    "Recently well, currently stable, now home, p.r.n.",
    "",
]


@pytest.mark.parametrize(("text", "expected"), FOUND.values(), ids=FOUND)
def test_values(timer, text, expected):
    assert [time.value for time in timer.annotate(text, datetime.date.fromisoformat(WRITTEN)).times] == expected


@pytest.mark.parametrize("text", NO_TIME)
def test_lookalikes_are_no_times(values, text):
    assert values(text, WRITTEN) == {}


def test_a_span_drops_its_preposition_and_keeps_its_direction(values):
    found = values("Admitted on 3/14/2020 for two weeks. Ill three days prior to admission, on 3/11 at 6 pm.")
    assert list(found) == ["3/14/2020", "two weeks", "three days prior", "3/11 at 6 pm"]


def test_hedges_become_mod(timer):
    times = timer.annotate("For about a week, for at least 2 days, in late May 2020.").times
    assert [time.mod for time in times] == ["APPROX", "MORE", "END"]


def test_every_reported_case(timer, shared_data):
    for line in (shared_data / "cases.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        found = timer.annotate(case["text"], datetime.date.fromisoformat(case["date"])).times
        assert len(found) == len(case["times"]), case["about"]
        for time, gold in zip(found, case["times"], strict=True):
            assert time.value in [gold["value"], *gold.get("also", [])], case["about"]
