import json
import os
import pty
import shutil
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

from tr_engine import Engine
from tr_engine.formats import read_corpus

TIMES = ("--only", "times")
GOOD = ("n1", "Seen on 2019-03-14.")


def ids(output):
    return [json.loads(line)["id"] for line in output.splitlines()]


def test_the_example_crosses_new_year(run, root):
    status, output, _ = run("annotate", root / "examples/note.txt", "--format", "jsonl")
    note = json.loads(output)
    values = {time["text"]: time["value"] for time in note["times"]}
    assert status == 0
    assert [values[words] for words in ("12/30", "the next day", "postoperative day 3")] == [
        "2023-12-30",
        "2023-12-31",
        "2024-01-02",
    ]
    assert all(note[layer] and all(it["source"] for it in note[layer]) for layer in ("times", "events", "links"))


def test_date_serves_only_notes_that_have_none(run, write_notes):
    notes = write_notes(("a", "Fell yesterday."), '{"text": "Fell yesterday.", "date": "2020-03-01"}')
    _, output, _ = run("annotate", notes, *TIMES, "--date", "2019-03-01", "--format", "jsonl")
    assert [json.loads(line)["times"][0]["value"] for line in output.splitlines()] == ["2019-02-28", "2020-02-29"]


@pytest.mark.parametrize("written", ["1900-01-01 00:00:00", "1899-12-30", "12/31/9999", "0000-00-00 00:00:00"])
def test_a_placeholder_is_no_date(run, write_notes, written):
    notes = write_notes(json.dumps({"text": "Fell yesterday.", "date": written}))
    for option, value in (((), "XXXX-XX-XX"), (("--date", "2019-03-01"), "2019-02-28")):
        assert json.loads(run("annotate", notes, *TIMES, *option, "--format", "jsonl")[1])["times"][0]["value"] == value


@pytest.mark.parametrize("name", ["jsonl", "csv", "table", "html"])
def test_notes_of_one_name_in_two_folders_can_be_told_apart(run, name):
    for patient in ("101", "102"):
        Path("notes", patient).mkdir(parents=True)
        Path("notes", patient, "discharge.txt").write_text(GOOD[1])
    output = run("annotate", "notes", *TIMES, "--format", name)[1]
    assert "notes/101/discharge.txt" in output and "notes/102/discharge.txt" in output
    assert "notes/101" not in run("annotate", "notes/101", *TIMES, "--format", name)[1]


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("o.jsonl", '{"id"'),
        ("o.CSV", "\ufeffnote_id,"),
        ("o.html", "<!DOCTYPE"),
        ("o.txt", "n1\n="),
        ("o.xml", "<?xml"),
    ],
)
def test_the_suffix_chooses_the_format(run, write_notes, name, opening):
    assert run("annotate", write_notes(GOOD), *TIMES, "-o", name)[0] == 0
    assert Path(name).read_text().startswith(opening)
    assert {path.name for path in Path().iterdir()} == {"notes.jsonl", name}


@pytest.mark.parametrize("name", ["i2b2", "brat", "timeml", "markup"])
def test_convert_there_and_back(run, root, name):
    notes = sorted((root / "corpus").glob("*.note"))[:2]
    assert run("convert", *notes, "--format", name, "-o", "out")[0] == 0
    assert run("convert", "out", "-o", "back.jsonl")[0] == 0
    for before, after in zip(read_corpus(notes), read_corpus("back.jsonl"), strict=True):
        assert (before.id, before.text, len(before.links)) == (after.id, after.text, len(after.links))
        assert [it.value for it in before.times] == [it.value for it in after.times]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "out.xlsx"], "shows no format"),
        (["--format", "brat"], "name a folder"),
        (["--format", "i2b2"], "name a folder"),
        (["-o", "one.xml"], "name a folder"),
        (["--format", "jsonl", "-o", "."], "is a folder"),
        (["--format", "jsonl", "-o", "new/"], "is a folder"),
        (["--format", "jsonl", "--resume"], "name it with -o"),
        ([], "name the format"),
    ],
)
def test_a_destination_that_cannot_work_is_refused(run, write_notes, arguments, message):
    status, output, errors = run("convert", write_notes(GOOD, GOOD), *arguments)
    assert (status, output) == (1, "")
    assert message in errors
    assert [path.name for path in Path().iterdir()] == ["notes.jsonl"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"text": "Zebediah', "not valid JSON"),
        ('{"body": "Zebediah"}', '"text"'),
        ('{"text": "Zebediah", "date": "soon"}', "the date"),
        ('{"text": "Zebediah", "events": [{"start": 2, "end": 99}]}', "outside the text"),
        ('{"text": "Zebediah", "events": [{"start": 0, "end": 8, "type": "PROBLME"}]}', "did you mean PROBLEM?"),
    ],
)
def test_a_bad_record_gets_one_line_and_the_others_are_written(run, write_notes, record, cause):
    write_notes(GOOD, record, ("n3", ""))
    status, output, errors = run("annotate", "notes.jsonl", *TIMES, "--format", "jsonl")
    line, summary = errors.splitlines()
    assert (status, ids(output), summary) == (1, ["n1", "n3"], "2 notes written, 1 failed")
    assert line.startswith("notes.jsonl:2: ") and cause in line and "Zebediah" not in line


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_unexpected_exception_gives_only_its_type(run, write_notes, monkeypatch, jobs):
    annotate = Engine.annotate

    def faulty(self, note, date=None):
        if getattr(note, "id", "") == "n2":
            raise KeyError(note.text)
        return annotate(self, note, date)

    monkeypatch.setattr(Engine, "annotate", faulty)
    write_notes(GOOD, ("n2", "Zebediah"), ("n3", "Well."))
    status, output, errors = run("annotate", "notes.jsonl", *TIMES, "--format", "jsonl", "--jobs", jobs)
    assert (status, ids(output)) == (1, ["n1", "n3"])
    assert "notes.jsonl:2: unexpected KeyError" in errors and "Zebediah" not in errors


def test_converting_to_csv_gives_the_layer_that_the_notes_have(run, write_notes, caplog):
    notes = write_notes(GOOD)
    assert run("convert", notes, "--format", "csv")[0] == 0 and "annotate finds them" in caplog.text
    run("annotate", notes, *TIMES, "-o", "times.jsonl")
    assert ",DATE,2019-03-14," in run("convert", "times.jsonl", "--format", "csv")[1]


def test_a_raw_first_note_does_not_keep_later_events_out_of_csv(run, write_notes):
    notes = write_notes(GOOD, '{"text": "Biopsy.", "events": [{"start": 0, "end": 6, "type": "TEST"}]}')
    assert ",Biopsy,TEST," in run("convert", notes, "--format", "csv")[1]


def test_an_export_with_no_rows_says_so(run, write_notes):
    assert run("convert", write_notes(), "-o", "out.jsonl") == (0, "", "0 notes written\n")


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_json_file_is_one_value(run, write_notes, count):
    run("annotate", write_notes(*((number, "Well.") for number in range(count))), *TIMES[:2], "-o", "out.json")
    records = json.loads(Path("out.json").read_text())
    assert [it["text"] for it in records] == [it.text for it in read_corpus("out.json")] == ["Well."] * count


def test_a_missing_file_gets_one_line(run):
    assert run("annotate", "absent.txt", *TIMES) == (1, "", "absent.txt: No such file or directory\n")


def test_a_model_from_a_newer_version_gets_one_line(run, root, write_notes):
    shutil.copytree(root / "models", "newer")
    Path("newer/model.json").write_text('{"format": 999}')
    status, _, errors = run("annotate", write_notes(GOOD), "--model", "newer")
    assert (status, errors.count("\n")) == (1, 1)
    assert "newer version" in errors


def test_an_empty_note_gives_an_empty_result(run):
    Path("empty.txt").touch()
    status, output, errors = run("annotate", "empty.txt", "--format", "jsonl")
    assert (status, errors) == (0, "")
    layers = {"times": [], "events": [], "links": []}
    assert json.loads(output) == {"id": "empty", "text": "", **layers, "tr_engine_format": 1}


def test_jobs_give_the_same_output_in_the_same_order(run, root, write_notes):
    texts = [note.text for note in read_corpus(sorted((root / "corpus").glob("*.note"))[:9])]
    deep = '{"text": "Well.", "key": ' + "[" * 600 + "]" * 600 + "}"
    notes = write_notes(*enumerate(texts[:5]), "broken", *enumerate(texts[5:]), deep)
    alone = run("annotate", notes, "--format", "jsonl")
    assert len(ids(alone[1])) == 10
    assert run("annotate", notes, "--format", "jsonl", "--jobs", 3) == alone


def test_results_stream_and_a_closed_pipe_ends_quietly(start):
    process = start("annotate", "-", *TIMES, "--format", "jsonl")
    process.stdin.write(b'{"id": "first", "text": "Well."}\n')
    process.stdin.flush()
    assert ids(process.stdout.readline()) == ["first"]
    process.stdout.close()
    process.stdin.write(b'{"text": "Well."}\n')
    process.stdin.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_only_times_loads_no_heavy_library(start, write_notes, engine):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    _, errors = start("annotate", write_notes(GOOD), *TIMES, prelude=report).communicate()
    heavy = {"spacy", "sklearn", "scipy", "numba", "rich", "tqdm", "jinja2", "lxml", "pyparsing", "multiprocessing"}
    assert "tr_engine" in errors.decode().split()
    assert not heavy & set(errors.decode().split())


def test_a_terminal_gets_a_progress_bar(write_notes, tmp_path):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    line = [sys.executable, "-m", "tr_engine", "convert", write_notes(*[GOOD] * 5), "-o", tmp_path / "out.jsonl"]
    subprocess.run(line, stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while more := terminal.read(1000):
            shown += more
    assert b"2/5" in shown and shown.endswith(b"5 notes written\r\n")
