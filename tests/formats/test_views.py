import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine import Document, Event, Link, Time
from tr_engine.formats.markup import parse_note
from tr_engine.formats.writing import Shape, stream_writer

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


def test_the_table_keeps_apart_what_did_not_happen(stay):
    parts = re.split(r"(.+)\n-+\n", written("table", stay))
    sections = {heading: " ".join(body.split()) for heading, body in zip(parts[1::2], parts[2::2], strict=True)}
    assert sections == {
        "What happened, by day": "2019-12-30 Mon e3 Heparin treatment ↳ until 2020-01-02 "
        "2019-12-31 Tue e4 Fell occurrence 2020-01-02 Thu e3 ENDED: Heparin treatment",
        "Happened, day not fixed": "2019-12-30 or earlier e2 Cough problem",
        "Happened, undated": "e1 Gout problem",
        "Planned": "e6 MRI test",
        "Possible, not confirmed": "e9 sepsis problem",
        "Hypothetical": "e7 rash problem",
        "Negated or denied": "e5 no: fever problem ↳ 2019-12-31",
        "In the family, not the patient": "e8 stroke problem",
        "Times": "t1 12/30 2019-12-30 t2 the next day 2019-12-31 ↳ anchor: previous (t1) moves_on",
        "Links": "e4 Fell DURING t2 the next day on_a_date",
        "Rules used": "moves_on times/anchors.tr:7 on_a_date links/dates.tr:3",
    }


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [
        ("2015-01-01", "2015-12-31", "in 2015\n"),
        ("2024-02-01", "2024-02-29", "in 2024-02\n"),
        ("2024-02-01", "2024-02-28", "between 2024-02-01 and 2024-02-28\n"),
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


@given(odd_documents(), st.integers(50, 120))
def test_any_document_fits_the_width_and_cannot_act_on_the_terminal(document, width):
    for line in written("table", document, width=width).split("\n"):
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


def test_csv_carries_the_other_columns_through(stay):
    stay.extra = {"ward": "=1+1", "type": "letter", "balance": "-250", "late": [1]}
    row = rows(stay, columns=("ward", "type", "balance"))[0]
    assert list(row.items())[-4:] == [
        ("ward", "'=1+1"),
        ("input_type", "letter"),
        ("balance", "-250"),
        ("other", '{"late": [1]}'),
    ]
