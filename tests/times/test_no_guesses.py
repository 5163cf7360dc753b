"""A time whose anchor is only assumed has no date, and a count or an offset is read as its words say."""

import pytest

WRITTEN = "2024-03-14"

LAST_VALUE = {
    "an hour in the report of a reaction": ("She had the vaccine and fainted at 10:20 am.", "XXXX-XX-XXT10:20"),
    "an offset in a case report": ("A 40-year-old man was admitted with fever. Two days later he died.", "XXXX-XX-XX"),
    "an offset from something undated": ("He had a wart frozen. It blistered the next day.", "XXXX-XX-XX"),
    "an offset from a masked date": ("Seen on 3/1/2024. Scoped on <DATE>, and bled the next day.", "XXXX-XX-XX"),
    "a count from a masked date": ("Admit date: ___\nDischarge date: ___\nCourse: Up on hospital day 2.", "XXXX-XX-XX"),
    "a drug that the note never starts": (
        "Admit date: 3/1/2024\nDischarge date: 3/9/2024\nCourse: He itched on day 4 of meropenem.",
        "XXXX-XX-XX",
    ),
    "a drug that it does start": ("Meropenem was started on 3/2. He itched on day 4 of meropenem.", "2024-03-05"),
    "a day of a cycle": ("Cycle 2 began on 3/4. She was sick on C2D3.", "2024-03-06"),
    "an hour in a day's own note": ("Potassium was low at 0600.\nPlan: replace it.", "2024-03-14T06:00"),
    "an hour in a story of no one day": ("He came out in hives. He was given adrenaline at 14:30.", "XXXX-XX-XXT14:30"),
    "an hour under a dated heading": ("Events\n3/9: moved to the unit. He tired. Tubed at 16:00.", "2024-03-09T16:00"),
    "yesterday under a dated heading": (
        "Calls\n3/5 - She fell yesterday.\n3/7 - No answer.\n3/9 - Well today.",
        "2024-03-09",
    ),
    "business days": ("A swab was sent on Friday, March 1, 2024. It grew three business days later.", "2024-03-06"),
    "the first Monday after": ("He had surgery on 2/7/2024. He drove on the first Monday after surgery.", "2024-02-12"),
    "a visit that led to this one": ("Here for a dressing check after her visit on Friday.", "2024-03-08"),
    "a result after a plan": ("Scan tomorrow, sodium 129 on Monday.", "2024-03-11"),
    "a year before its months": ("In 2017 he took digoxin from May to August.", "2017-08"),
}


@pytest.mark.parametrize(("text", "value"), LAST_VALUE.values(), ids=LAST_VALUE)
def test_last_time(timer, text, value):
    assert timer.annotate(text, WRITTEN).times[-1].value == value


def test_a_great_age_settles_the_century_of_a_birth(values):
    assert values("DOB: 2/3/27. She is a 96-year-old widow.")["2/3/27"] == "1927-02-03"
