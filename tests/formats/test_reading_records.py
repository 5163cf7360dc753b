"""Folders, pipes, plain text and JSON Lines."""

import datetime
import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.document import Document, Event, Link
from tr_engine.errors import InputError
from tr_engine.formats import ReadOptions, count, read, read_corpus, validate
from tr_engine.formats.jsonl import from_record, to_record
from tr_engine.support import limits

LABELS = ReadOptions(relations=["BEFORE", "AFTER"], event_types=["PROBLEM"])
TEXT = "Café – fever 38°, then rash"
EVENTS = [{"id": "e1", "start": 7, "end": 12}, {"id": "e2", "start": 23, "end": 27}]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def lines(*records):
    return "".join((r if isinstance(r, str) else json.dumps(r, ensure_ascii=False)) + "\r\n" for r in records)


def piped(data):
    program = (
        "import json, sys; from tr_engine.formats import read\n"
        "print(json.dumps([[d.text for d in read('-')], 'lxml' in sys.modules]))"
    )
    return json.loads(subprocess.run([sys.executable, "-c", program], input=data, capture_output=True).stdout)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings_give_the_same_text(tmp_path, encoding):
    (tmp_path / "a.jsonl").write_bytes(lines({"text": TEXT}, "", {"text": "two"}).encode(encoding))
    (tmp_path / "b.TXT").write_bytes(f"{TEXT}\r\n".encode(encoding))
    found = [(document.id, document.text) for document in read_corpus(tmp_path)]
    assert found == [("a-1", TEXT), ("a-3", "two"), ("b", f"{TEXT}\r\n")]
    assert count(tmp_path) == 3


def test_utf8_with_few_unusual_characters_is_not_taken_for_another_encoding(tmp_path):
    for text in ("Dose 5\u2009mg, β\u2009=\u20092", "\x91"):
        (tmp_path / "a.txt").write_bytes(text.encode())
        assert read_corpus(tmp_path)[0].text == text


def test_standard_input_is_told_by_its_content():
    assert piped(lines({"text": TEXT}, {"text": "two"}).encode("utf-16")) == [[TEXT, "two"], False]
    assert piped("[**Name**] é".encode("cp1252")) == [["[**Name**] é"], False]
    assert piped(b"") == [[""], False]
    assert piped(b'<?xml version="1.0"?>\n<TimeML><TEXT>Well.</TEXT></TimeML>') == [["Well."], True]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"text": "fever', "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('"fever"', "must be a JSON object"),
        ({"txt": TEXT}, 'no "text" key'),
        ({"text": 3}, '"text" must be a string'),
        ('{"text": "\\ud83d fever"}', "surrogate"),
        ({"text": TEXT, "date": "2019-02-30"}, "no day of the calendar"),
        ({"text": TEXT, "date": "01/02/2019"}, "ambiguous"),
        ({"text": TEXT, "events": [{"start": 7, "end": 99}]}, "e1 (7 to 99) lies outside the text"),
        ({"text": TEXT, "events": [{"start": 7}]}, 'event 1: "end" must be a whole number'),
        ({"text": TEXT, "events": [EVENTS[0] | {"type": "PROBLM"}]}, "did you mean PROBLEM?"),
        ({"text": TEXT, "events": [EVENTS[0] | {"date": "3/14/2019"}]}, 'the "date" of e1 is no date'),
        ({"text": TEXT, "events": [EVENTS[0] | {"end_date": "2019-02-29"}]}, 'the "end_date" of e1 is no date'),
        ({"text": TEXT, "events": EVENTS, "times": EVENTS[:1]}, "e1 is used twice"),
        ({"text": TEXT, "events": EVENTS, "links": [{"from": "e1", "to": "e2", "type": "SOON"}]}, "unknown relation"),
        ({"text": "x" * (limits.NOTE_CHARACTERS + 1)}, "longer than 1,000,000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_one_error_among_the_rest(tmp_path, record, cause):
    path = tmp_path / "notes.jsonl"
    path.write_bytes(lines({"text": "one"}, record, {"text": "three"}).encode())
    first, error, last = read(path, LABELS)
    assert (first.text, last.text) == ("one", "three")
    assert str(error).startswith(f"{path}:2: ")
    assert cause in str(error)
    assert "fever" not in str(error)
    with pytest.raises(InputError):
        read_corpus(path, LABELS)


def test_unusable_spans_and_links_are_reported_and_skipped(caplog):
    events = [Event("e1", 7, 12, ""), Event("e2", 12, 7, ""), Event("e3", 0, 4, "fever")]
    links = [Link("e1", "e1", "BEFORE"), Link("e1", "e9", "BEFORE"), Link("e1", "DCT", "before")]
    document = Document("n", TEXT, events=events, links=links)
    checked = validate(document, LABELS.relations, LABELS.event_types)
    assert (checked.events, checked.links) == ([Event("e1", 7, 12, "fever")], [Link("e1", "DCT", "BEFORE")])
    assert len(document.events) == len(document.links) == 3
    for told in (
        "empty span skipped: 1 (e2)",
        "its text skipped: 1 (e3)",
        "self-link",
        "dangling link skipped: 1 (e1>e9)",
    ):
        assert told in caplog.text
    assert "fever" not in caplog.text


def test_unknown_keys_and_absent_layers_round_trip():
    time = {"id": "t1", "start": 0, "end": 4, "text": "Café", "also": ["2019"], "optional": True}
    record = {
        "id": "n",
        "text": TEXT,
        "ward": {"a": 1},
        "label_set": "coarse",
        "full": False,
        "times": [time],
        "links": [],
    }
    assert to_record(from_record(record)) == record


def test_keys_and_labels_as_people_type_them(tmp_path):
    record = {"body": TEXT, "ID": "n", "Date": "2019-03-14", "events": [EVENTS[0] | {"polarity": "neg"}]}
    (tmp_path / "a.jsonl").write_bytes(lines(record).encode())
    (document,) = read_corpus(tmp_path, ReadOptions(text_column="body"))
    assert (document.id, document.date.day, document.events[0].polarity, document.extra) == ("n", 14, "NEG", {})


def test_keys_as_a_table_would_name_its_columns(tmp_path):
    records = [{"note_text": TEXT, "note_id": "n", "Note Date": day} for day in ("2019-03-14", "NaT")]
    (tmp_path / "a.jsonl").write_bytes(lines(*records).encode())
    assert [(it.id, it.text, str(it.date)) for it in read_corpus(tmp_path)] == [
        ("n", TEXT, "2019-03-14"),
        ("n", TEXT, "None"),
    ]


def test_missing_ids_avoid_those_given():
    document = from_record({"text": TEXT, "times": [EVENTS[0]], "events": [{"start": 0, "end": 4}], "id": 7})
    assert (document.id, document.events[0].id, document.events[0].text) == ("7", "e2", "Café")


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_pretty_json_and_json_lines_under_either_name(tmp_path, name):
    record = {"text": TEXT, "date": "2019-03-14T08:30:00Z"}
    for source, number in (
        (json.dumps(record, indent=2), 1),
        (json.dumps([record] * 2), 2),
        (lines(record, record), 2),
    ):
        (tmp_path / name).write_bytes(source.encode())
        assert [(d.text, d.date) for d in read_corpus(tmp_path)] == [(TEXT, datetime.date(2019, 3, 14))] * number


def test_a_folder(tmp_path, caplog):
    for name in ("b.txt", "a/c.txt", "README.txt", "LICENSE", ".hidden.txt", "x.md", "scan.pdf", "d.txt", "d.ann"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert [document.id for document in read_corpus(tmp_path)] == ["c", "b", "d"]
    assert caplog.messages == ["files skipped, since their names show no known format: 2 (.pdf 1, .md 1)"]
    assert len(read_corpus([tmp_path / "d.txt", tmp_path / "d.ann"])) == 1


def test_missing_files_empty_folders_and_binary_files(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "note.docx").write_bytes(b"PK\3\4 fever")
    missing, empty, binary = map(str, read([tmp_path / "no.txt", tmp_path / "empty", tmp_path / "note.docx"]))
    assert missing.endswith("no.txt: No such file or directory")
    assert "holds no documents" in empty
    assert "save it as" in binary


@pytest.mark.parametrize(("name", "row"), [("a.jsonl", '{{"text": "{}"}}\n'), ("a.csv", "{}\n")])
def test_memory_is_flat(tmp_path, name, row):
    (tmp_path / name).write_bytes((row.format("text") + row.format("é" * 5000) * 1000).encode("utf-16"))
    next(read(tmp_path / name))
    tracemalloc.start()
    number = sum(isinstance(result, Document) for result in read(tmp_path / name))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert number >= 1000
    assert peak < 1_000_000


KEYS = st.sampled_from(["id", "start", "end", "type", "from", "to", "text", "reasons", "value", "confidence"])
VALUES = st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(max_size=2) | st.just([]) | st.just({})


@given(st.dictionaries(st.sampled_from(["times", "events", "links", "date"]), st.lists(st.dictionaries(KEYS, VALUES))))
def test_any_record_is_read_or_refused(record):
    try:
        document = validate(from_record({"text": TEXT, **record}))
    except InputError:
        return
    assert all(mention.text == TEXT[mention.start : mention.end] for mention in document.mentions())


@pytest.mark.parametrize("option", ["text_column", "id_column", "date_column"])
def test_a_named_key_that_is_absent_is_refused(tmp_path, option):
    (tmp_path / "a.jsonl").write_text(lines({"text": TEXT, "id": "n", "date": "2019-03-14"}))
    with pytest.raises(InputError, match=r'a\.jsonl:1: the record has no "other" key'):
        read_corpus(tmp_path, ReadOptions(**{option: "other"}))


@pytest.mark.parametrize("options", [ReadOptions(date_format="%d/%m/%Y"), ReadOptions(day_first=True)])
def test_the_stated_order_of_dates_holds_in_records_and_tables(tmp_path, options):
    (tmp_path / "a.jsonl").write_text(lines({"text": TEXT, "date": "03/04/2019"}))
    (tmp_path / "b.csv").write_text("text,date\nWell.,03/04/2019\n")
    assert [str(document.date) for document in read_corpus(tmp_path, options)] == ["2019-04-03"] * 2


def test_a_note_is_not_skipped_for_how_its_name_begins(tmp_path, caplog):
    for name in ("License renewal exam.txt", "LICENSE.txt", "README.md", "TypeSystem.xml", "visit.md"):
        (tmp_path / name).write_text("Well.")
    assert [document.id for document in read_corpus(tmp_path)] == ["License renewal exam"]
    assert "no known format: 1 (.md 1)" in caplog.text


def test_a_carried_column_is_not_taken_for_the_date_of_our_own_record(cli, tmp_path):
    (tmp_path / "a.csv").write_text("text,date,note_date\nWell.,,soon\n")
    cli("convert", tmp_path / "a.csv", "-o", tmp_path / "a.jsonl")
    (document,) = read_corpus(tmp_path / "a.jsonl")
    assert (document.date, document.extra) == (None, {"note_date": "soon"})


def test_json_lines_saved_as_text_is_not_one_note(tmp_path, caplog):
    (tmp_path / "a.txt").write_text(lines({"text": "one"}, {"text": "two"}))
    (tmp_path / "index.csv").write_text("text\nthree")
    assert [it.text for it in read_corpus(tmp_path)] == ["one", "two", "three"]
    assert [it.id for it in read_corpus(tmp_path, ReadOptions(format="text"))] == ["a"]
    assert caplog.messages == ["files skipped, since their names show another format than text: 1 (.csv 1)"]
