"""What databases, their consoles and report writers put in an export besides the notes."""

import base64
import csv
import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.formats import ReadOptions, read, read_corpus
from tr_engine.formats.visible import visible_text

NOTE = b"Seen in clinic on 6/2. No cough, and no pain since the stent was placed."


def texts(results):
    return [getattr(it, "text", None) or str(it) for it in results]


@pytest.fixture
def table(tmp_path):
    def rows(source, name="a.csv", **options):
        (tmp_path / name).write_bytes(source.encode())
        return list(read(tmp_path / name, ReadOptions(**options)))

    return rows


@pytest.mark.parametrize("blank", ["(null)", "[NULL]", ".", "?", "-1", "*Unspecified", "Unknown"])
def test_notes_of_no_known_patient_share_none(table, blank):
    (note,) = table(f"mrn,date,text\n{blank},{blank},Well.\n")
    assert (note.patient, note.date) == (None, None)


def test_a_patient_has_one_id_however_it_is_dressed(table):
    notes = table('mrn,text\n007,A.\n007.00,B.\n="007",C.\n\'007,D.\n')
    assert [note.patient for note in notes] == ["007"] * 4


def test_a_null_is_no_text_but_none_is(table):
    (note,) = table("id,line,text\n1,1,Allergies:\n1,2,None\n1,3,NULL\n1,4,Home.\n")
    assert note.text.split() == ["Allergies:", "None", "Home."]


@pytest.mark.parametrize(("column", "kept", "marked"), [("ISERROR", "", "1"), ("Status", "Signed", "In Error")])
def test_a_note_in_error_is_counted_and_skipped(table, caplog, column, kept, marked):
    source = f"id,{column},text\n1,{kept},Well.\n2,{marked},Had a stroke.\n"
    assert texts(table(source)) == ["Well."]
    assert "marked as deleted or in error: 1" in caplog.text
    assert len(table(source, verbatim=True)) == 2


def test_a_total_is_no_note(table):
    assert texts(table("id,mrn,text\n1,7,Well.\n2,,Total 5\nGrand Total,,2\nTotal rows: 2,,\n")) == ["Well.", "Total 5"]


def test_a_second_header_in_another_order_stops_the_table(table):
    note, error = table("id,mrn,text\n1,7,Well.\nmrn,id,text\n8,2,Home.\n")
    assert note.patient == "7" and "a.csv:3: a second header" in str(error)


def test_text_that_may_be_more_of_a_note_is_named(table, caplog):
    table("id,NOTE_TEXT,NOTE_TEXT_2\n1,No sign of,infection.\n1,Home,today.\n")
    assert "the text in NOTE_TEXT_2 is not read" in caplog.text
    assert "rows that share an id were read as separate notes" in caplog.text


@pytest.mark.parametrize(
    "cell",
    [
        *(base64.b64encode(NOTE).decode(), f"0x{NOTE.hex()}", f"\\x{NOTE.hex()}", str(NOTE)),
        *(NOTE.decode().encode("utf-16-le").decode(), "(HUGECLOB)"),
    ],
)
def test_encoded_bytes_are_no_note(table, cell):
    error, note = table(f"id\ttext\n1\t{cell}\n2\tWell.\n")
    assert "a.csv:2: the note is encoded bytes" in str(error) and note.text == "Well."


@given(st.lists(st.text('ab ,"\n', min_size=1).map(lambda text: f"A{text}"), max_size=4))
def test_quotes_escaped_with_a_backslash(tmp_path_factory, notes):
    notes = ['She said "no".', *notes]
    writer = csv.writer(out := io.StringIO(), doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL)
    writer.writerows([("id", "text"), *enumerate(notes)])
    (path := tmp_path_factory.mktemp("spark") / "a.csv").write_bytes(out.getvalue().encode())
    assert texts(read(path, ReadOptions(verbatim=True))) == notes


def test_an_escaped_quote_that_ends_a_note_keeps_the_lines_below(table):
    notes = table('"id","text"\n"1","Height 5\'4\\""\n"2","Well."\n"3","Home."\n')
    assert [(note.text, note.where[-1]) for note in notes] == [("Height 5'4\"", "2"), ("Well.", "3"), ("Home.", "4")]


@pytest.mark.parametrize(
    "source",
    [
        " id |   text    \n----+-----------\n  1 | No sign of+\n    | infection.\n  2 | HIV+ \n(2 rows)\n",
        "+--+----+\n|id|text|\n+--+----+\n|1 |No sign of\\ninfection.|\n|2 |HIV+|\n+--+----+\n2 rows in set (0 sec)\n",
        "id\ttext\n1\tNo sign of\\ninfection.\n2\tHIV+\n\\.\n",
    ],
)
def test_what_a_console_prints(table, source):
    assert texts(table(source, "a.txt")) == ["No sign of\ninfection.", "HIV+"]


def test_a_listing_of_several_patients_is_not_one_note(table):
    (error,) = table("-[ RECORD 1 ]--\nmrn  | 7\ntext | Fell.\n-[ RECORD 2 ]--\nmrn  | 8\ntext | Well.\n", "a.txt")
    assert "a database's listing" in str(error)


@pytest.mark.parametrize("mark", ["¶", "<CR><LF>", "\v"])
def test_marks_in_place_of_line_ends(mark):
    assert visible_text(f"FHx: gout{mark}PLAN: echo", "") == "FHx: gout\nPLAN: echo"


def test_two_digit_years(table):
    assert [str(it.date) for it in table("text,date\nx,3/14/19\ny,3/4/98 10:30\n")] == ["2019-03-14", "1998-03-04"]
    assert "day or year first?" in str(table("text,date\nx,14/03/19\n")[0])
    assert str(table("text,date\nx,14/03/19\n", day_first=True)[0].date) == "2019-03-14"


@pytest.mark.parametrize(
    "source",
    [
        r"{\rtf1 Has {\v code 7 }{\deleted sepsis }\strike caf\'e9 {\b flu }\strike0 gout\v  x\plain .}",
        '<p>Has <s>sepsis</s> <span style="text-decoration: line-through">flu</span> gout.</p>',
    ],
)
def test_hidden_and_struck_text_is_left_out(source):
    assert visible_text(source, "") == "Has gout."


def test_hidden_and_struck_text_in_word(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Has ")
    paragraph.add_run("sepsis ").font.strike = True
    paragraph.add_run("code 7 ").font.hidden = True
    paragraph.add_run("gout.").font.strike = False
    document.save(tmp_path / "a.docx")
    assert texts(read_corpus(tmp_path)) == ["Has gout."]


def test_a_superscript_does_not_join_its_number():
    assert visible_text("<p>May 3<sup>1</sup> and 4<sup>th</sup></p>", "") == "May 3^1 and 4th"


@pytest.mark.parametrize("mark", ["\u2019".encode().decode("cp1252"), "¿", "\ufffd"])
def test_a_denial_survives_a_wrong_character_set(engine, table, mark):
    (note,) = table(f"id,text\n1,She doesn{mark}t have a fever.\n")
    assert [event.polarity for event in engine.annotate(note).events if "fever" in event.text] == ["NEG"]


def test_accents_that_are_right_stay():
    assert visible_text("SÃO PAULO, château, 38 °C. ¿Tos?", "") == "SÃO PAULO, château, 38 °C. ¿Tos?"


def test_explain_reads_dates_in_the_order_of_their_column(cli, tmp_path):
    (tmp_path / "a.csv").write_text("id,date,text\n1,25/06/2024,Seen on 04/03/2024.\n")
    out = cli("explain", tmp_path / "a.csv", "--task", "time").out
    assert "2024-03-04" in out and "2024-04-03" not in out
