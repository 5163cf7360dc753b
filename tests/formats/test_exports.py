"""Tables and notes in the shapes that hospitals export."""

import csv
import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.document import Document
from tr_engine.formats import ReadOptions, column_names, read, read_corpus
from tr_engine.formats.visible import visible_text
from tr_engine.support import limits

LINES = ["Admitted: 5/28/2021", "COURSE:", "Stent placed 5/30.", "No chest pain", "PLAN:", "Echo in two weeks."]


@pytest.fixture
def results(tmp_path, monkeypatch):
    """The text of each note in a file, or the error in its place."""
    monkeypatch.chdir(tmp_path)

    def call(source, name="a.csv", **options):
        (tmp_path / name).write_bytes(source.encode())
        call.notes = list(read(name, ReadOptions(**options)))
        return [it.text if isinstance(it, Document) else f"! {it}" for it in call.notes]

    return call


def as_csv(*rows, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("kind", ["csv", "txt", "jsonl"])
@pytest.mark.parametrize(
    "names",
    [
        "NOTE_ID PAT_ID CONTACT_DATE NOTE_TEXT",
        "ClinicalNoteKey PatientDurableKey ServiceInstant Text",
        "EVENT_ID PERSON_ID EVENT_END_DT_TM BLOB_CONTENTS",
        "ROW_ID SUBJECT_ID CHARTDATE TEXT",
        "note_id subject_id charttime text",
        "n.note_id n.person_id n.note_datetime n.note_text",
    ],
)
def test_each_system_has_its_names(results, caplog, names, kind):
    names, cells = names.split(), ["41", "007", "2021-06-02 09:30:00", "Stent placed."]
    source = json.dumps(dict(zip(names, cells, strict=True))) if kind == "jsonl" else as_csv(names, cells)
    assert results(source, f"a.{kind}") == ["Stent placed."]
    (note,) = results.notes
    assert (note.id, note.patient, str(note.date), note.extra[names[1]]) == ("41", "007", "2021-06-02", "007")
    (line,) = caplog.messages
    assert all(name in line for name in names)
    assert column_names(f"a.{kind}") == names


def test_a_named_patient_column_and_a_blank_one(results):
    results("case,mrn,text\nA,1,Well.\nNULL,2,Well.\n", patient_column="case")
    assert [note.patient for note in results.notes] == ["A", None]
    assert "correct --patient-column" in results("mrn,text\n1,Well.\n", patient_column="case")[0]


def test_a_patient_number_in_a_record_stays_a_number(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Well.", "patient": 7}')
    assert read_corpus(tmp_path)[0].patient == "7"
    assert json.loads(cli("convert", tmp_path, "--format", "jsonl").out)["patient"] == 7


def test_unused_dates_are_told_once(results, caplog):
    results("id,filed,text\n1,2021-06-02,Well.\n2,2021-06-03,Home.\n")
    (line,) = caplog.messages
    assert "the dates in filed are not used" in line and "--date-column" in line


@pytest.mark.parametrize(("written", "day"), [("02-JUN-21", "2021-06-02"), ("2-Jun-98 09.30.00 AM", "1998-06-02")])
def test_oracle_dates(results, written, day):
    results(f"date,text\n{written},Well.\n")
    assert str(results.notes[0].date) == day


@pytest.mark.parametrize("by_way_of_jsonl", [False, True])
def test_the_order_of_the_date_column_holds_in_the_notes(cli, tmp_path, by_way_of_jsonl):
    source = tmp_path / "a.csv"
    source.write_text("date,text\n,Stent on 02/06/2021.\n09/06/2021,Stent on 03/06/2021.\n28/06/2021,Seen on 04/06.\n")
    if by_way_of_jsonl:
        cli("convert", source, "-o", source := tmp_path / "a.jsonl")
    out = cli("annotate", source, "--only", "times", "--format", "jsonl").out
    assert [json.loads(line)["times"][0]["value"] for line in out.splitlines()] == [f"2021-06-0{n}" for n in (2, 3, 4)]


PARTS = [(8, 1, "There is no sign of"), (8, 2, "bleeding."), (8, 3, "PLAN:"), (9, 1, "Walks"), (9, 2, "unaided.")]
JOINED = {"8": "There is no sign of bleeding.\nPLAN:", "9": "Walks unaided."}


@given(st.permutations(PARTS), st.sampled_from([0, 1]))
def test_parts_are_joined_in_any_order(tmp_path_factory, parts, less):
    path = tmp_path_factory.getbasetemp() / "parts.csv"
    path.write_text(as_csv(("NOTE_ID", "LINE", "NOTE_TEXT"), *((n, line - less, text) for n, line, text in parts)))
    assert sorted((note.id, note.text) for note in read_corpus(path)) == sorted(JOINED.items())


def test_a_plain_sequence_numbers_parts_only_beside_a_note_id(results):
    assert results("note_id,seq,text\n8,1,Not\n8,2,ill.\n") == ["Not ill."]
    assert results("mrn,seq,text\n8,1,Well.\n8,2,Ill.\n") == ["Well.", "Ill."]


def test_parts_are_joined_in_records_and_in_a_pipe(command):
    records = [{"NOTE_ID": n, "LINE": line, "NOTE_TEXT": text} for n, line, text in sorted(PARTS, key=lambda it: it[1])]
    out = command("convert", "-", "--format", "jsonl", stdin="\n".join(map(json.dumps, records))).stdout
    assert {it["id"]: it["text"] for it in map(json.loads, out.splitlines())} == JOINED


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("8,1,A,,Well.\n8,1,B,,Ill.", ["Well.", "Ill."]),
        ("8,1,A,2021-06-02,Not\n8,2,,,ill.\n8,2,,,ill.", ["Not ill."]),
        ("8,1,A,2021-06-02,Well.\n8,1,A,2021-06-03,Ill.", ["Well.", "Ill."]),
        ("8,1.0,A,,Not\n,2.0,,,ill.\n9,,A,,Home.", ["Not ill.", "Home."]),
        ("8,,A,,Not\n8,2,A,,ill.", ["! a.csv:2: this part of a note has no line number"]),
        ("8,1,1.23457E+11,,Well.", ["! a.csv:2: a spreadsheet has rounded or lost the patient's id"]),
        ("8,1,A,,No\n8,3,A,,fever", ["No\n\nfever"]),
        (f"8,1,A,,{'x' * 252} fe\n8,2,A,,ver", [f"{'x' * 252} fever"]),
        ("8,1,A,,{\\rtf1 No fe\n8,2,A,,ver.\\par Home.}", ["No fever.\nHome."]),
        ("8,1,A,,Well.\n8,1,A,,Ill.", ["! a.csv:3: this row has the id and line of a.csv:2"]),
        ("8,1,A,2021-06-02,Not\n8,2,A,2021-06-09,ill.", ["! a.csv:2: the parts of this note have different dates"]),
        ("8,1,A,,Fever is\n9,1,A,,Well.\n8,2,A,,gone, now", ["Well.", "! a.csv:4: the row has 6 cells"]),
    ],
)
def test_parts_that_are_less_plain(results, rows, expected):
    found = results(f"NOTE_ID,LINE,PAT_ID,CONTACT_DATE,NOTE_TEXT\n{rows}\n")
    assert [it[: len(want)] if it[0] == "!" else it for it, want in zip(found, expected, strict=True)] == expected


def test_sorted_parts_take_flat_memory_and_scattered_ones_have_a_limit(results, tmp_path, monkeypatch):
    rows = [(n, line, "word " * 400) for n in range(400) for line in (1, 2)]
    (tmp_path / "big.csv").write_text(as_csv(("NOTE_ID", "LINE", "NOTE_TEXT"), *rows))
    monkeypatch.setattr(limits, "HELD_CHARACTERS", 50_000)
    tracemalloc.start()
    number, peak = sum(isinstance(it, Document) for it in read("big.csv")), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert number == 400 and peak < 500_000
    (error,) = results(as_csv(("NOTE_ID", "LINE", "NOTE_TEXT"), *sorted(rows, key=lambda row: row[1])))
    assert "sort the rows by note id" in error


@pytest.mark.parametrize(
    "source",
    [
        *(gap.join(LINES) for gap in ("\\n", "\\r\\n", "<br>", "<BR />\n", "_x000D_\n", "_x000D_", "&#10;", "\\.br\\")),
        "  ".join(LINES),
        "".join(f"<p>{line}</p>" for line in LINES),
        "<html><head><title>1/1/2000</title></head><body><p style='display: none'>Fever</p>\n"
        + "".join(f"<div>\n  <b>{line[:3]}</b>{line[3:].replace(' ', '&nbsp;')}</div>" for line in LINES),
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\info{\title 1/1/2000}}\nowidctlpar " + r"\par ".join(LINES) + "}",
        "".join(f"&lt;p&gt;{line}&lt;/p&gt;" for line in LINES),
        r"{\\rtf1\\ansi " + r"\\par \n".join(LINES) + "}ocf_blob",
        f"{LINES[0]}\n{{\\rtf1 " + r"\line ".join(LINES[1:-1]) + f"}}{LINES[-1]}",
        "".join(rf"{{\rtf1 {line}}}" for line in LINES),
    ],
)
def test_line_breaks_and_markup_in_a_file_a_cell_and_a_record(results, source):
    for content, name in (
        (source, "a.txt"),
        (as_csv(["text"], [source]), "a.csv"),
        (json.dumps({"text": source}), "a.jsonl"),
    ):
        (text,) = results(content, name)
        assert [line.rstrip() for line in text.split("\n")] == LINES
        assert results(content, name, verbatim=True) == [source]


@pytest.mark.parametrize(
    "text",
    [
        "She fell.  Dr.  Roe saw her.  PLAN:  X-ray  Monday.",
        "Test   Monday   Tuesday\nNa     140      138\nNOTE:  Stable",
        r"Scan is in C:\notes\new and culture is pos\neg.",
        "Seen by <NAME> for K <3.5 and BP >90; H&P done; I&notes; <a week ago>",
        "Fever w\\nausea.\nHome.",
    ],
)
def test_plain_text_is_left_alone(results, text):
    assert results(text, "a.txt") == [text]


def test_html_keeps_rows_and_signs_that_are_no_tags(results):
    table = "<table><tr><td><p>Drug</p></td><td></td><td><p>Stop</p></td></tr><tr><td></td><td>x</td></tr></table>"
    assert results(f"<p>K <a little low, per <NAME></p>{table}", "a.txt") == [
        "K <a little low, per <NAME>\nDrug\t\tStop\n\tx"
    ]
    assert results("<b>PLAN:</b>\nHome.", "a.txt") == ["PLAN:\nHome."]


@given(st.lists(st.sampled_from(["<p>", "</p>", "<td>", "<tr>", "</table>", "<html>", "<br>", "< ", "Q", " "])))
def test_broken_html_loses_no_word(pieces):
    assert visible_text("".join(pieces), "note").count("Q") == pieces.count("Q")


@pytest.mark.parametrize(
    "more", [{"times": []}, {"tr_engine_format": 1}, {"spans": [{"start": 0, "end": 2}]}, {"start": 0, "end": 2}]
)
def test_a_record_with_offsets_keeps_its_text(results, more):
    assert results(json.dumps({"text": "No<br>fever", **more}), "a.jsonl") == ["No<br>fever"]


@pytest.mark.parametrize("delimiter", "|\t,")
def test_a_quote_does_not_swallow_rows(results, delimiter):
    texts = ['"It hurts.', "Better.", 'Wound is 2"', "Home."]
    found = results(
        "".join(
            f"{delimiter.join(row)}\n"
            for row in [("id", "date", "text"), *((f"{n}", "2021-06-02", it) for n, it in enumerate(texts))]
        )
    )
    if delimiter == ",":
        assert "a quote seems to run on over other rows, so lines 2 to 4" in found[0] and found[1:] == ["Home."]
    else:
        assert found == texts


@given(st.lists(st.text('aZ ,|\t"\n', min_size=1).filter(str.strip), max_size=4), st.sampled_from(",|\t"))
def test_a_table_that_is_quoted_well_is_read_as_written(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "quoted.csv"
    path.write_bytes(as_csv(("id", "text"), *enumerate(texts), delimiter=delimiter).encode())
    assert [note.text for note in read_corpus(path, ReadOptions(verbatim=True))] == texts


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("id|text\n1|Seen.\n\nNo fever.\n2|Well.\nHome.\n", ["Seen.\n\nNo fever.", "Well.\nHome."]),
        ("id|text|ward\n1|Seen.\nNo fever.|4E\n2|Well.|4E\n", ["Seen.\nNo fever.", "Well."]),
        ("id|text\n--|----\n1|Well.\n\n(1 rows affected)\n", ["Well."]),
        ("id,text\n1,Seen.\nShe fell, then rose.\n2,Well.\n", ["!", "Well."]),
        ("id|date|text\n1|2021-06-02|Seen.\n2|2021-06-03\n", ["Seen.", "!"]),
        ("id|text\n1|Seen.\n2|Well.\nPrinted 6/2/2021\n", ["Seen.", "!"]),
    ],
)
def test_a_note_with_unquoted_line_breaks_is_whole_or_fails(results, source, expected):
    assert ["!" if it[0] == "!" else it for it in results(source)] == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("MRN|SEEN|BLURB\n5|2021-06-02|Stent placed.\n6|2021-06-09|No pain.\n", "name one of MRN, SEEN, BLURB"),
        ("5|2021-06-02|Stent placed.\n6|2021-06-09|No pain.\n", "add a header row"),
        ("NOTE_ID  NOTE_TEXT\n-------  ---------\n      5  No pain.\n", "lined up with spaces"),
        ("<html><table><tr><th>MRN<th>Text<tr><td>5<td>No pain.</table>", "seems to be a table of notes"),
        ("MSH|^~\\&|LAB|\rOBX|1|TX|||No pain.", "HL7"),
    ],
)
def test_a_table_is_not_taken_for_one_note(results, source, cause):
    (error,) = results(source, "a.txt")
    assert error[0] == "!" and cause in error and "pain" not in error


def test_a_titled_table_is_read_and_a_note_with_a_table_is_one_note(results):
    assert results("Ward export\n\nMRN\tNOTE_TEXT\n5\tWell.\n6\tHome.\n", "a.txt") == ["Well.", "Home."]
    for note in ("MRN\tName\n5\tAnn Roe\n\nShe fell.\nNo pain.\n", "Date\tEvent\tBy\n6/2/21\tStent placed\tRoe\n"):
        assert results(note, "a.txt") == [note]
