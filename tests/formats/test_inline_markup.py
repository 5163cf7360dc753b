import datetime

import pytest

from tr_engine.document import Event, Link, Origin, Time
from tr_engine.errors import InputError
from tr_engine.formats.inline import MarkupError, mention_of, parse_inline
from tr_engine.formats.markup import parse_note
from tr_engine.formats.markup_writer import write


def mention(source):
    text, (mark,) = parse_inline(source)
    return mention_of(mark, text, "m")


def test_attributes_must_touch_the_bracket():
    text, marks = parse_inline(r"On [3/14](DATE) [she fell] (twice) \[sic\] \-> \\ [x]\(y)\nend")
    assert text == "On 3/14 she fell (twice) [sic] -> \\ x(y)\nend"
    assert [(text[mark.start : mark.end], mark.attributes, mark.offset) for mark in marks[:2]] == [
        ("3/14", ("DATE",), 3),
        ("she fell", (), 16),
    ]


@pytest.mark.parametrize(
    ("source", "offset"), [("a [b", 2), ("a b]", 3), ("[a [b]]", 3), ("[a](DATE", 3), ("a []", 2), ("[a](DATE 1 2)", 0)]
)
def test_mistakes_have_an_offset(source, offset):
    with pytest.raises(MarkupError) as caught:
        mention(source)
    assert caught.value.offset == offset


def test_times_and_events():
    assert mention("[3/14](DATE 2019-03-14)") == Time("m", 0, 4, "3/14", "DATE", value="2019-03-14", kind="absolute")
    time = mention("[then](t7 TIME XXXX-XX-XXTNI rel also=a also=b mod=APPROX anchor=previous)")
    assert (time.id, time.kind, time.mod) == ("t7", "relative", "APPROX")
    assert time.extra == {"also": ["a", "b"], "anchor": "previous"}
    assert mention("[fell]") == Event("m", 0, 4, "fell")
    event = mention("[drip](e2 TREATMENT 2024-02-28 end=2024-02-29 NEG PLANNED)")
    assert (event.date, event.end_date, event.polarity, event.modality) == (
        "2024-02-28",
        "2024-02-29",
        "NEG",
        "PLANNED",
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_note(newline):
    source = "-> date=2024-03-01\n-> profile=news\n[Fell](e1 OCCURRENCE) [today](t1 DATE).\n-> e1 DURING t1\nWell.\n"
    note = parse_note(source.replace("\n", newline), "n")
    assert (note.text, note.date, note.extra) == (
        "Fell today.\nWell.\n",
        datetime.date(2024, 3, 1),
        {"profile": "news"},
    )
    assert (note.events[0].polarity, note.events[0].modality) == ("POS", "FACTUAL")
    assert note.links == [Link("e1", "t1", "DURING")]


def test_a_mistake_in_a_note_names_its_line_and_column():
    with pytest.raises(InputError, match=r"^n\.note:3:5: this \[ is never closed"):
        parse_note("-> date=2024-03-01\nWell.\nShe [fell.", "n", "n.note")
    with pytest.raises(InputError, match=r"^n\.note:2: a -> line"):
        parse_note("Well.\n-> e1 BEFORE", "n", "n.note")
    with pytest.raises(InputError, match=r"^n\.note:2: a -> line .* for an arrow in the text"):
        parse_note("Well.\n-> home next week", "n", "n.note")
    with pytest.raises(InputError, match=r"^n\.note:2:5: this event's day is no date"):
        parse_note("Well.\nShe [fell](2019-14-03).", "n", "n.note")


def test_days_guesses_and_history_are_read_and_written():
    note = parse_note(
        "-> origin=admission e2 2024-03-01\n-> patient=p1\n"
        "[Gout](e1 PROBLEM HISTORICAL). [Admitted](e2 OCCURRENCE day=0) with [fever](e3 PROBLEM ~2024-02-28 ~-2).\n"
        "[Cefazolin](e4 TREATMENT day=0 end_day=2), then [cephalexin](e5 TREATMENT ~0 planned_end=2024-03-09) "
        "from [day 3](t1 DATE day=2).\n",
        "n",
    )
    _, admitted, fever, cefazolin, cephalexin = note.events
    assert (note.origin, note.patient) == (Origin("admission", "e2", "2024-03-01"), "p1")
    assert [event.historical for event in note.events] == [True, False, False, False, False]
    assert (admitted.day, cefazolin.end_day, note.times[0].day) == (0, 2, 2)
    assert (fever.date, fever.likely_date, fever.likely_day) == (None, "2024-02-28", -2)
    assert (cephalexin.likely_day, cephalexin.end_date, cephalexin.planned_end) == (0, None, "2024-03-09")
    assert parse_note(write(note), "n") == note


@pytest.mark.parametrize("history", [(None, None), (False, False), (True, None), (False, None)])
def test_unmarked_history_differs_from_none(history):
    note = parse_note("[Gout](PROBLEM) and [fever](PROBLEM).", "n")
    note.events[0].historical, note.events[1].historical = history
    assert parse_note(write(note), "n") == note


@pytest.mark.parametrize(
    "source", ["[a](day=two)", "[a](~soon)", "[a](planned_end=2024-13-01)", "-> origin=admission e9"]
)
def test_a_wrong_day_or_origin_is_refused(source):
    with pytest.raises(InputError, match=r"^n:1"):
        parse_note(source, "n")
