"""Parquet, Excel, Word, gzip and FHIR, written by their own libraries."""

import base64
import datetime
import gzip
import json
import sys

import docx
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tr_engine.formats import read, read_corpus
from tr_engine.support import limits

NAMES = ["note_id", "person_id", "note_date", "note_text"]
ROWS = [[41, 7.0, datetime.datetime(2021, 6, 2, 9, 30), "No pain.\r\nCafé."], [42, None, None, "Home."]]
EXPECTED = [("41", "7", "2021-06-02", ["No pain.", "Café."]), ("42", None, "None", ["Home."])]


def found(path):
    return [(it.id, it.patient, str(it.date), it.text.splitlines()) for it in read_corpus(path)]


def write(path, rows=ROWS):
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.table(list(map(list, zip(*rows, strict=True))), names=NAMES), path)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.active.append(["About this export"])
        sheet = book.create_sheet("Notes")
        for row in (["Ward 4"], [], NAMES, *rows):
            sheet.append(row)
        book.save(path)
    elif path.suffix == ".docx":
        document = docx.Document()
        document.add_paragraph(rows[0][3])
        document.save(path)
    else:
        lines = (json.dumps(dict(zip(NAMES, row, strict=True)), default=str) + "\n" for row in rows)
        path.write_bytes(gzip.compress("".join(lines).encode()))
    return path


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.jsonl.gz"])
def test_a_table_reads_alike_in_each_format(tmp_path, name):
    path = write(tmp_path / name)
    assert found(tmp_path) == EXPECTED
    path.with_name("packed").write_bytes(gzip.compress(path.read_bytes()) if ".gz" not in name else path.read_bytes())
    assert found(path.with_name("packed")) == EXPECTED


def test_a_note_in_gzip_is_named_without_it(tmp_path):
    (tmp_path / "visit.txt.gz").write_bytes(gzip.compress("Café.".encode("utf-16")))
    assert found(tmp_path) == [("visit", None, "None", ["Café."])]


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.docx", "a.jsonl.gz"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    path = write(tmp_path / name)
    path.write_bytes(path.read_bytes()[:-30])
    assert f"{name}: " in (error := str(list(read(path))[-1])) and "damaged" in error


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("a.parquet", "pyarrow.parquet", "parquet"),
        ("a.xlsx", "openpyxl", "office"),
        ("a.docx", "docx2python", "office"),
    ],
)
def test_a_missing_library_names_its_extra(tmp_path, monkeypatch, name, module, extra):
    write(tmp_path / name)
    monkeypatch.setitem(sys.modules, module, None)
    assert f"tr-engine[{extra}]" in str(next(read(tmp_path)))


@pytest.mark.parametrize("name", ["a.parquet", "a.docx", "a.jsonl.gz"])
def test_a_note_is_measured_after_unpacking(tmp_path, name):
    write(tmp_path / name, [[1, 1, None, "a" * (limits.NOTE_CHARACTERS + 1)]])
    assert "longer than 1,000,000 characters" in str(next(read(tmp_path)))


@pytest.mark.parametrize(
    ("name", "limit"), [("a.xlsx", "UNPACKED_BYTES"), ("a.docx", "WORD_BYTES"), ("a.json.gz", "UNPACKED_BYTES")]
)
def test_a_file_is_measured_after_unpacking(tmp_path, monkeypatch, root, name, limit):
    assert f"| {getattr(limits, limit):,} " in (root / "docs/limits.md").read_text()
    if write(path := tmp_path / name).suffix == ".gz":
        path.write_bytes(gzip.compress(b"[" + b"\n" * 9000))
    monkeypatch.setattr(limits, limit, 5000)
    assert "more than 5,000 bytes" in str(next(read(path)))


def test_a_note_that_excel_cut_off_is_refused(tmp_path):
    write(tmp_path / "a.xlsx", [[1, 1, None, "a" * 40_000]])
    assert "a.xlsx: Notes:4: Excel has cut the note off" in str(next(read(tmp_path)))


def test_word_is_read_as_it_is_shown(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Visit of 6/2/2021"
    paragraph = document.add_paragraph()
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Severe</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>No</w:t></w:r></w:ins>"))
    paragraph.add_run(" pain, K <4.")
    for cell, text in zip(document.add_table(2, 2)._cells, ["Drug", "Stop", "Heparin", "6/1"], strict=True):
        cell.text = text
    document.add_paragraph("Home.")
    document.save(tmp_path / "a.docx")
    assert found(tmp_path)[0][3] == ["Visit of 6/2/2021", "No pain, K <4.", "Drug\tStop", "Heparin\t6/1", "Home."]


def resource(name, *attachments, **more):
    content = [
        {"attachment": {"contentType": kind, "data": base64.b64encode(data).decode()}} for kind, data in attachments
    ]
    subject = {"reference": "Patient/p1"}
    return {"resourceType": "DocumentReference", "id": name, "subject": subject, "content": content} | more


RESOURCES = [
    {"resourceType": "Patient", "id": "p1", "text": {"div": "<div>Ann</div>"}},
    resource("d1", ("application/pdf", b"%PDF-"), ("text/html", b"<p>No pain.</p>"), date="2021-06-02T23:30:00-05:00"),
    resource(
        "d2", ("text/plain; charset=iso-8859-2", "Łukasz".encode("iso-8859-2")), subject={"reference": "urn:uuid:p2"}
    ),
    resource("d3", ("text/plain", b"Wrong chart."), status="entered-in-error"),
    resource("d4", content=[{"attachment": {"contentType": "text/plain", "url": "Binary/d4"}}]),
    resource("d5", ("application/pdf", b"%PDF-")),
    resource("d6", content=[{"attachment": {"contentType": "text/plain", "data": "No pain."}}]),
]
BUNDLE = {"resourceType": "Bundle", "entry": [{"resource": it} for it in RESOURCES]}


@pytest.mark.parametrize(
    "source",
    ["\n".join(map(json.dumps, RESOURCES)), json.dumps(BUNDLE), json.dumps(BUNDLE, indent=1)],
    ids=["ndjson", "line", "pretty"],
)
def test_fhir(tmp_path, caplog, source):
    (tmp_path / "a.json").write_text(source)
    first, second, *errors = read(tmp_path)
    assert (first.id, first.patient, str(first.date), first.text) == ("d1", "p1", "2021-06-02", "No pain.")
    assert (second.patient, second.text) == ("p2", "Łukasz")
    for error, cause in zip(errors, ["never followed", "no plain text", "not base64"], strict=True):
        assert cause in str(error)
    assert "Patient 1" in caplog.text and "entered-in-error 1" in caplog.text
