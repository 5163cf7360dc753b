"""Which day a note speaks from, and which of its other dates may lend a day or a century."""

import pytest

STAY = "Admit date: 5/4/2021\nDischarge date: 5/14/2021\n\n"
HOSPITALIZED = "He was hospitalized from 3/2/2021 to 3/9/2021 with cellulitis. "

CASES = {
    "a past stay does not date a visit": (HOSPITALIZED + "Today the leg is pale.", None, "Today", "XXXX-XX-XX"),
    "nor does it outrank the note's date": (HOSPITALIZED + "Today he is well.", "2021-04-01", "Today", "2021-04-01"),
    "nor a plan made at the visit": (
        "He returns to clinic. " + HOSPITALIZED + "Follow up in two weeks.",
        None,
        "two weeks",
        "XXXX-XX-XX",
    ),
    "the writer's own stay ends today": (
        "He was under our care from 3/2/2021 to 3/9/2021. Today the leg is pale.",
        None,
        "Today",
        "2021-03-09",
    ),
    "a month in passing sets no scene": (
        STAY + "HPI: She came in with colic. She gave up smoking in January. A scan was done that afternoon.",
        None,
        "that afternoon",
        "2021-05-04TAF",
    ),
    "an hour of birth is on the day of birth": (
        "DOB: 5/4/2021\nDischarge date: 5/14/2021\n\nHospital course: He was born at 18:05 and cried at once.",
        None,
        "18:05",
        "2021-05-04T18:05",
    ),
    "an undated second operation restarts the count": (
        STAY + "Colectomy on 5/5. She did well. She later went back to the operating room. She ate on POD 2.",
        None,
        "POD 2",
        "2021-05-XX",
    ),
    "so does one of another name": (
        "She underwent colectomy on 5/5/2021. She subsequently underwent a splenectomy. She ate on POD 2.",
        None,
        "POD 2",
        "2021-XX-XX",
    ),
    "a count dates today": (
        "Colectomy on 5/5/2021. She is eating. Today, POD 4, she walked.",
        None,
        "Today",
        "2021-05-09",
    ),
    "a night shift runs past midnight": (
        "Nursing note 5/5/2021\nAssumed care at 1900. She was sick at 0230.",
        None,
        "0230",
        "2021-05-06T02:30",
    ),
    "a weekend": ("He fell over the weekend.", "2021-05-04", "the weekend", "2021-W17-WE"),
    "a short year follows the note's date": ("The lease ends 3/4/45.", "2041-01-01", "3/4/45", "2045-03-04"),
    "or its header": ("Date of service: 6/1/1962\nMumps on 3/4/31.", None, "3/4/31", "1931-03-04"),
    "even a short one": ("Date of service: 6/1/98\nMumps on 3/4/31.", None, "3/4/31", "1931-03-04"),
    "nobody is born after their note": ("DOB: 3/4/25\nDate of service: 6/1/19", None, "3/4/25", "1925-03-04"),
}


@pytest.mark.parametrize(("text", "written", "words", "value"), CASES.values(), ids=CASES)
def test_value(values, text, written, words, value):
    assert values(text, written)[words] == value
