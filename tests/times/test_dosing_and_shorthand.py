import pytest

from tr_engine import Engine

WRITTEN = "2021-06-15"


@pytest.fixture(scope="module")
def times_in():
    engine = Engine.load(only="times")
    return lambda text: [(it.text, it.value) for it in engine.annotate(text, WRITTEN).times]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thiamine one a day.", [("a day", "RP1D")]),
        ("Iron, two tablets a day.", [("a day", "RP1D")]),
        ("Take one pill per week.", [("per week", "RP1W")]),
        ("Zopiclone every bedtime for a week.", [("every bedtime", "RP1D"), ("a week", "P1W")]),
        ("Latanoprost at bed time.", [("at bed time", "RP1D")]),
        ("Tamsulosin once at night.", [("once at night", "RP1D")]),
        ("Cefalexin QIDx10d.", [("QID", "RPT6H"), ("10d", "P10D")]),
        (
            "Enoxaparin q24hx2wk, then dailyx5 days.",
            [("q24h", "RPT24H"), ("2wk", "P2W"), ("daily", "RP1D"), ("5 days", "P5D")],
        ),
        ("Trimethoprim 200mg bdx3/7.", [("bd", "RPT12H"), ("3/7", "P3D")]),
        ("Senna nocte, digoxin mane, iron e.o.d.", [("nocte", "RP1D"), ("mane", "RP1D"), ("e.o.d.", "RP2D")]),
        (
            "Amlodipine 5mg OD, statin 20mg ON, codeine 4-6 hrly.",
            [("OD", "RP1D"), ("ON", "RP1D"), ("4-6 hrly", "RPT4H")],
        ),
        ("Ondansetron q.6-8 hourly.", [("q.6-8 hourly", "RPT6H")]),
        ("Stools x8/day.", [("x8/day", "RPT3H")]),
        ("Swims three days of the week.", [("three days of the week", "R3P1W")]),
        ("Fell 3/7 ago. Dizzy 2/7.", [("3/7 ago", "2021-06-12"), ("2/7", "P2D")]),
        ("Tired for 2-3/52.", [("2-3/52", "P2W")]),
        ("Drug | Duration\nDoxycycline | 5/7", [("5/7", "P5D")]),
        ("CDX2 was positive. Takes Co-Q 10. He smokes five a day.", []),
        ("Pregnancy at 37 weeks and two days.", []),
    ],
)
def test_dosing_and_lengths(times_in, text, expected):
    assert times_in(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Splenectomy 1/4. Pain 4/10.", [("1/4", "2021-01-04")]),
        ("s/p colonoscopy (2/3), MRI 3/5.", [("2/3", "2021-02-03"), ("3/5", "2021-03-05")]),
        ("Test | 2/3 | 2/4\nLipase | 2011 | 1990", [("2/3", "2021-02-03"), ("2/4", "2021-02-04")]),
        ("Gout in [**2131**], stent [**4-/2133**].", [("2131", "2131"), ("4-/2133", "2133-04")]),
        ("Seen on [**2203-4-5**] by [**Name8 (MD) 1999**] at <HOSPITAL 2004>.", [("2203-4-5", "2203-04-05")]),
        ("Seen [**Month/Day 12**] and [**Date range (1) 2010**]. Back in [**1-12**] weeks.", []),
        ("Seen on XX/XX/2019.", [("XX/XX/2019", "2019")]),
        ("No rash.Seen 2/3/2021.No fever.", [("2/3/2021", "2021-02-03")]),
        (
            "On 2/3/2021 he was prone 1900-2030.",
            [("2/3/2021", "2021-02-03"), ("1900", "2021-02-03T19:00"), ("2030", "2021-02-03T20:30")],
        ),
    ],
)
def test_dates_in_charts(times_in, text, expected):
    assert times_in(text) == expected
