import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine import Document, Event, Link, Time
from tr_engine.document import Offset, Origin
from tr_engine.formats.markup import parse_note
from tr_engine.formats.writing import Shape
from tr_engine.views.note_formats import stream_writer

STAY = """[Gout](e1 PROBLEM). [Cough](e2 PROBLEM). [Heparin](e3 TREATMENT 2019-12-30 end=2020-01-02) from
[12/30](t1 DATE 2019-12-30). [Fell](e4 OCCURRENCE 2019-12-31) [the next day](t2 DATE 2019-12-31 rel).
No [fever](e5 PROBLEM 2019-12-31 NEG). [MRI](e6 TEST PLANNED), [rash](e7 PROBLEM HYPOTHETICAL),
[stroke](e8 PROBLEM FAMILY), [sepsis](e9 PROBLEM POSSIBLE).
-> e4 DURING t2
"""


@pytest.fixture
def stay():
    document = parse_note(STAY, "stay")
    document.events[1].latest = "2019-12-30"
    time = document.times[1]
    time.anchor, time.anchor_id, time.anchor_source = "previous", "t1", "rule moves_on (times/anchors.tr:7)"
    document.links[0].source = "rule on_a_date (links/dates.tr:3)"
    return document


def written(name, *documents, **shape):
    writer = stream_writer(name, Shape(**shape))
    return writer.header + "".join(map(writer.render, documents)) + writer.footer


def rows(*documents, **shape):
    return list(csv.DictReader(io.StringIO(written("csv", *documents, **shape), newline="")))


def sections(document, **shape):
    """Each section's rows without their source words, by its heading."""
    parts = (part.split("\n") for part in written("table", document, width=200, **shape).strip().split("\n\n")[1:])
    return {lines[0]: [tuple(re.split(" {2,}", line.strip())[:2]) for line in lines[1:]] for lines in parts}


def test_the_table_keeps_apart_what_did_not_happen(stay):
    stay.events[0].historical, stay.events[0].latest = True, "2019-12-01"
    assert sections(stay) == {
        "Past history": [("by 2019-12-01", "Gout")],
        "Timeline": [
            ("2019-12-30", "Heparin (until 2020-01-02)"),
            ("2019-12-31", "Fell"),
            ("2020-01-02", "Heparin: ended"),
        ],
        "Day not known": [("by 2019-12-30", "Cough")],
        "Not known to have happened to the patient": [
            ("planned", "MRI"),
            ("possible", "sepsis"),
            ("hypothetical", "rash"),
            ("absent", "no fever, 2019-12-31"),
            ("in the family", "stroke"),
        ],
    }


def test_details_add_the_times_links_and_rules(stay):
    table = " ".join(written("table", stay, details=True).split())
    assert "t2 the next day 2019-12-31 ↳ anchor: previous (t1) moves_on" in table
    assert "e4 Fell ↳ DURING t2 the next day on_a_date" in table
    assert table.endswith("Rules used moves_on times/anchors.tr:7 on_a_date links/dates.tr:3")


def test_the_example_is_short_and_has_no_row_for_a_verb(engine, root):
    note = engine.annotate((root / "examples/note.txt").read_text())
    table = written("table", note)
    names = {name for rows in sections(note).values() for _, name in rows}
    assert len(table.splitlines()) < 40 and "postoperative day 3" in table and "rule" not in table
    assert not names & {"denied", "showed", "developed", "stopped"}
    assert {"metoprolol (twice daily)", "piperacillin-tazobactam: stopped"} < names


def test_a_note_with_no_calendar_shows_days_offsets_and_guesses():
    note = parse_note("[Fever](e1 PROBLEM). [CT](e2 TEST). [Ileus](e3 PROBLEM). [Fall](e4 PROBLEM).", "n")
    fever, scan, ileus, fall = note.events
    note.origin = Origin("admission")
    fever.day, scan.likely_day, ileus.offset, fall.likely_day = 3, 1, Offset("surgery", 4), -730
    assert sections(note) == {
        "Timeline: Day 0 is the day of admission": [("~2 years before", "Fall"), ("~Day 1", "CT"), ("Day 3", "Fever")],
        "Timeline, in days from the surgery": [("surgery + 4", "Ileus")],
        "~ marks a guess. --details gives the reasons.": [],
    }
    assert [(row["when"], row["day"], row["likely_day"]) for row in rows(note)[:3]] == [
        ("Day 3", "3", ""),
        ("~Day 1", "", "1"),
        ("surgery + 4", "", ""),
    ]
    assert all(words in written("html", note) for words in ("Day 3", "~Day 1", "surgery + 4"))


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("RPT12H", "twice daily"),
        ("RPT6H", "every 6 hours"),
        ("RPT1H", "every hour"),
        ("R3P1W", "three times a week"),
        ("R5", "5 times"),
        ("PXD", "some days"),
        ("P1DT30M", "1 day 30 minutes"),
        ("2020-01-02TNI", "2020-01-02, night"),
        ("XXXX-XX-XX", "not known"),
        ("PRESENT_REF", "PRESENT_REF"),
    ],
)
def test_values_are_in_words(value, words):
    assert sections(Document("n", "x", times=[Time("t1", 0, 1, "x", value=value)])) == {"Times": [("x", words)]}


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [
        ("2015-01-01", "2015-12-31", "in 2015 "),
        ("2024-02-01", "2024-02-29", "in 2024-02 "),
        ("2024-02-01", "2024-02-28", "2024-02-01 to"),
    ],
)
def test_bounds_that_fill_a_year_or_month_are_called_so(stay, first, last, words):
    stay.events[1].earliest, stay.events[1].latest = first, last
    assert words in written("table", stay)


def test_days_with_no_year_stay_in_order_over_new_year():
    table = written("table", parse_note("[a](e1 TEST XXXX-01-02) [b](e2 TEST XXXX-12-30)", "n"))
    assert table.index("XXXX-12-30") < table.index("XXXX-01-02")


ODD = st.text(st.sampled_from("\x1b\x07\x9b\u202e\r\n\t=<>&\"', a1-XT"), min_size=1, max_size=300)
VALUES = st.none() | ODD | st.from_regex(r"(\d{4}|XXXX)(-(W?[0-9X]{2})){0,2}(T(MO|10:00))?", fullmatch=True)


@st.composite
def odd_documents(draw):
    text = draw(ODD)
    dates = {key: draw(VALUES) for key in ("date", "end_date", "earliest", "latest")}
    event = Event(draw(ODD), 0, len(text), text, draw(VALUES), draw(VALUES), reasons=[text], **dates)
    time = Time("t1", 0, 1, text[0], "DATE", value=draw(VALUES), anchor=draw(VALUES), anchor_id=draw(VALUES))
    return Document(draw(ODD), text, None, [time], [event], [Link(event.id, "t1", draw(VALUES))])


@given(odd_documents(), st.integers(50, 120), st.booleans())
def test_any_document_fits_the_width_and_cannot_act_on_the_terminal(document, width, details):
    for line in written("table", document, width=width, details=details).split("\n"):
        assert line.isprintable() and len(line) <= width


@given(odd_documents())
def test_no_cell_is_a_formula(document):
    (row,) = rows(document)
    assert not any(re.match(r"\s*[=@]|\s*-(?!\d+(,\d+)?$)", cell) for cell in row.values())


@given(odd_documents())
def test_text_adds_no_markup_to_the_page(document):
    page = stream_writer("html").render(document)
    assert page.count("<") == page.count(">") == len(re.findall(r"</?[a-z]\w*( [^<>]*)?/?>", page))
    assert not re.search("<a|[\x1b\u202e]", re.sub("<article|<aside", "", page))


def test_csv_has_a_row_for_each_event(stay):
    found = rows(stay)
    assert [row["status"] for row in found] == ["happened"] * 4 + [
        "negated",
        "planned",
        "hypothetical",
        "family",
        "possible",
    ]
    assert [found[2][key] for key in ("note_id", "text", "date", "end_date")] == [
        "stay",
        "Heparin",
        "2019-12-30",
        "2020-01-02",
    ]
    assert [row["value"] for row in rows(stay, events=False)] == ["2019-12-30", "2019-12-31"]


def test_csv_has_the_patient_and_codes(stay):
    stay.patient, stay.events[0].codes = "p1", {"SNOMED": "90560007"}
    assert [rows(stay)[0][key] for key in ("patient", "codes")] == ["p1", '{"SNOMED": "90560007"}']


def test_csv_carries_the_other_columns_through(stay):
    stay.extra = {"ward": "=1+1", "type": "letter", "balance": "-250", "late": [1]}
    row = rows(stay, columns=("ward", "type", "balance"))[0]
    assert list(row.items())[-4:] == [
        ("ward", "'=1+1"),
        ("input_type", "letter"),
        ("balance", "-250"),
        ("other", '{"late": [1]}'),
    ]
