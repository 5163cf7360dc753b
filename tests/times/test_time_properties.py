import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.formats.markup import parse_note

NOTE = """Admission date: {0:%m/%d/%Y}
Discharge date: {2:%B} {2.day}, {2.year}
HPI: Pain began three days prior to admission, and worsened last night. A scan last month was clear.
Hospital course: She underwent colectomy on {1.month}/{1.day}. Fever came the next morning, and a rash on Friday.
The drain came out on POD 3. Follow up in two weeks, next Tuesday, and after Thanksgiving.
"""
VOCABULARY = (
    "POD day 0 2 29 31 99 2000 2400 4.7 / - : . , ( ) on in at the next last of after before ago later admitted "
    "discharged date DOB surgery Feb May Easter Friday weeks years hours several am noon night today cycle q x \n ² ½"
)
WORDS = VOCABULARY.split(" ")


def stay(admitted):
    return NOTE.format(*(admitted + datetime.timedelta(days) for days in (0, 1, 8)))


@given(st.dates(datetime.date(1950, 1, 1), datetime.date(2060, 1, 1)))
def test_moving_every_date_by_28_years_moves_every_value(timer, admitted):
    before = [time.value for time in timer.annotate(stay(admitted)).times]
    after = [time.value for time in timer.annotate(stay(admitted.replace(year=admitted.year + 28))).times]
    assert len(before) == 12
    assert after == [f"{int(value[:4]) + 28}{value[4:]}" for value in before]


@given(st.lists(st.sampled_from(WORDS), max_size=25), st.sampled_from([" ", ""]), st.none() | st.dates())
def test_any_text_gives_well_formed_times(timer, words, space, written):
    document = timer.annotate(space.join(words), written)
    for time in document.times:
        assert document.text[time.start : time.end] == time.text
        assert re.fullmatch(r"[\dX]{4}[-\dXWT:A-Z]*|R\d*(P.*)?|P.+", time.value)


RETYPED = {
    "capitals": str.upper,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "typographic dashes and quotes": lambda text: text.replace("-", "–").replace("'", "’"),
}


@pytest.mark.parametrize("retype", RETYPED.values(), ids=RETYPED)
def test_how_a_note_is_typed_changes_no_value(timer, root, retype):
    for path in sorted((root / "corpus").glob("*.note"))[::5]:
        note = parse_note(path.read_text(encoding="utf-8"), path.stem)
        plain, retyped = (timer.annotate(text, note.date).times for text in (note.text, retype(note.text)))
        assert [time.value for time in retyped] == [time.value for time in plain], path.name
