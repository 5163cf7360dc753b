import datetime

import pytest

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats import ReadOptions, read
from tr_engine.formats.jsonl import to_record

NOTE = 'Café; "well",\r\nhome'
CELL = '"Café; ""well"",\r\nhome"'


@pytest.fixture
def table(tmp_path):
    def rows(source, encoding="utf-8", **options):
        (tmp_path / "notes.csv").write_bytes(source.encode(encoding))
        return list(read(tmp_path / "notes.csv", ReadOptions(**options)))

    return rows


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", ", "])
@pytest.mark.parametrize("above", ["", "Ward export\r\n\r\n"])
def test_as_spreadsheets_save_it(table, encoding, delimiter, above):
    rows = (["ID", "Text", "Date", "ward"], [""] * 4, ["007", CELL, "14-Mar-2019", "4E"])
    (document,) = table(above + "\r\n".join(map(delimiter.join, rows)), encoding)
    assert to_record(document) == {"id": "007", "text": NOTE, "date": "2019-03-14", "ward": "4E"}


def test_named_columns_and_those_that_clash_with_our_keys(table):
    source = "key,BODY,seen,text,times\nn1,Well.,,x,3\n"
    (document,) = table(source, text_column="body", id_column="key", date_column="seen")
    assert to_record(document) == {"id": "n1", "text": "Well.", "text_4": "x", "times_5": "3"}


@pytest.mark.parametrize(
    "written",
    [
        "2019-03-14 08:30:00",
        "3/14/2019 8:30 AM",
        "14.03.2019",
        "March 14, 2019",
        "20190314",
        "20190314083000",
        "14MAR2019:08:30:00",
        "2019-03-14 08:30:00 EDT",
        "March 14, 2019 at 8:30 AM",
        "Thursday, March 14th, 2019",
        "Thu 3/14/2019 0830",
        "Thu, 14 Mar 2019 08:30:00 GMT",
        "3/14/2019 8 a.m.",
        "14-MAR-2019 08.30.00.000000 AM",
        "2019-03-14 23:30:00.123+00",
        "201903140830",
        "20190314083000.000-0500",
        "20190314.0",
    ],
)
def test_dates_with_one_reading(table, written):
    assert table(f'text,date\nx,"{written}"')[0].date == datetime.date(2019, 3, 14)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("3/4/2019", "ambiguous"),
        ("43538", "day number"),
        ("14/03/19", "ambiguous"),
        ("2019-03", "no day"),
        ("before 3/14/2019", "no day"),
        ("3/14/2019 - 3/18/2019", "no day"),
        ("2019-03-14-18", "no day"),
        ("1601011234", "no day"),
        ("1552521600000", "milliseconds"),
    ],
)
def test_dates_that_would_need_a_guess(table, written, cause):
    (error,) = table(f"text,date\nx,{written}")
    assert "notes.csv:2: " in str(error)
    assert cause in str(error)


def test_the_rest_of_the_column_or_an_option_settles_the_order(table):
    assert table("text,date\nx,3/4/2019\ny,25/4/2019")[0].date == datetime.date(2019, 4, 3)
    assert table("text,date\nx,3/4/19", date_format="%m/%d/%y")[0].date == datetime.date(2019, 3, 4)
    assert "ambiguous" in str(table("text,date\nx,3/4/2019\ny,25/4/2019\nz,4/25/2019")[0])


def test_a_date_that_belies_the_stated_order_is_refused(table):
    assert "not written day first" in str(table("text,date\nx,4/25/2019", day_first=True)[0])
    assert "does not fit the date format" in str(table("text,date\nx,4/25/19", date_format="%d/%m/%y")[0])


@pytest.mark.parametrize("layout", ["%m/%d", "%M/%d/%y", "MM/DD/YY", "%"])
def test_a_layout_that_does_not_fix_the_day_is_refused(table, layout):
    with pytest.raises(InputError, match="needs a day, a month and a year"):
        table("text,date\nx,03/04/19", date_format=layout)


def test_bad_rows_name_their_line_and_the_others_are_read(table):
    first, extra_cell, good, open_quote = table(f'id,text\na,{CELL}\nb,fever, rash\nc,Well.\nd,"fever')
    assert (first.text, good.id) == (NOTE, "c")
    assert "notes.csv:4: the row has 3 cells and the header 2" in str(extra_cell)
    assert "notes.csv:6: a quote is not closed" in str(open_quote)


def test_a_cell_that_says_note_makes_no_header(table):
    (error,) = table("id,kind,body\n1,note,Well.\n2,note,Home.")
    assert "notes.csv:1: no column is named text" in str(error)
    assert "add a header row" in str(table("1,note,Well.\n2,note,Home.")[0])


def test_an_open_quote_tells_which_rows_it_took_with_it(table):
    error, last = table('id,text\n1,"Dizzy\n2,Well.\n3,"Home."\n4,Better.')
    assert "lines 2 to 4 were not read" in str(error) and last.id == "4"


def test_tabs_with_no_quoting(table):
    texts = ['"Dizzy" she said.', '"Faint, per wife', "Well.", 'A 2" cut.']
    assert [it.text for it in table("id\ttext\n" + "".join(f"n\t{text}\r\n" for text in texts))] == texts


@pytest.mark.parametrize(
    ("header", "options", "count"),
    [
        ("ID\tText", {}, 2),
        ("date\tnote_text", {}, 2),
        ("CHARTDATE\tTEXT", {}, 2),
        ("Called, text", {}, 1),
        ("mrn\tbody", {"text_column": "body"}, 2),
        ("id\ttext", {"format": "text"}, 1),
        ("Date\tNote", {}, 1),
        ("Reached by phone, text", {}, 1),
    ],
)
def test_a_table_saved_as_text_is_not_one_note(tmp_path, header, options, count):
    (tmp_path / "a.txt").write_bytes(f"{header}\r\n2019-03-14\tWell.\r\n2019-03-15\tHome.\r\n".encode("utf-16"))
    assert [isinstance(it, Document) for it in read(tmp_path, ReadOptions(**options))] == [True] * count
