import json
import signal
from pathlib import Path

import pytest

from tr_engine.formats import read_corpus

NOTES = [(f"n{number % 3}", f"Seen on 2019-03-{10 + number % 7}. " * 150) for number in range(14)]
ANNOTATE = ("annotate", "notes.jsonl", "--only", "times")
# Runs `action` in whichever process is given the note whose text is "Here.".
AT_THE_NOTE = """
import os, pathlib, signal, time
from tr_engine import Engine
annotate = Engine.annotate
def act(self, note, date=None):
    if getattr(note, "text", "") == "Here.":
        {action}
    return annotate(self, note, date)
Engine.annotate = act
"""
KILL = "os.kill(os.getpid(), signal.SIGKILL)"


@pytest.fixture
def notes(write_notes):
    return write_notes(*NOTES[:4], "broken", *NOTES[4:9], ("n1", "Here."), *NOTES[9:])


def contents(path):
    files = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
    return [file.read_bytes() for file in files]


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2), (signal.SIGKILL, 2)])
def test_a_stopped_run_keeps_whole_records_and_goes_on(run, start, wait_until, notes, number, jobs):
    output = Path("out.jsonl")
    # A worker waits for as long as its parent lives.
    wait = "parent = os.getppid()\n        while os.getppid() == parent: time.sleep(0.05)"
    process = start(*ANNOTATE, "-o", output, "--jobs", jobs, prelude=AT_THE_NOTE.format(action=wait))
    wait_until(lambda: output.exists() and output.read_bytes().count(b"\n") == 9)
    process.send_signal(number)
    # The workers hold these pipes too, so this ends only if none is left behind.
    _, errors = process.communicate(timeout=60)
    assert [json.loads(line)["text"] for line in output.read_text().splitlines()] == [text for _, text in NOTES[:9]]
    assert b"Traceback" not in errors
    if number != signal.SIGKILL:
        assert process.returncode == 128 + number
        assert errors.endswith(b"stopped with 9 notes written, 1 failed; add --resume to go on\n")
    assert run(*ANNOTATE, "-o", output, "--resume")[0] == run(*ANNOTATE, "-o", "whole.jsonl")[0] == 1
    assert output.read_bytes() == Path("whole.jsonl").read_bytes()


@pytest.mark.parametrize("name", ["csv", "html", "json", "brat"])
def test_resume_after_a_hard_kill(run, start, notes, caplog, name):
    start(*ANNOTATE, "--format", name, "-o", "out", prelude=AT_THE_NOTE.format(action=KILL)).wait()
    if name != "brat":
        with Path("out").open("a") as file:
            file.write("half a rec")
    run(*ANNOTATE, "--format", name, "-o", "out", "--resume")
    run(*ANNOTATE, "--format", name, "-o", "whole")
    assert "resuming after 9 notes" in caplog.text
    assert contents(Path("out")) == contents(Path("whole"))


def test_json_lines_resumes_from_the_file_alone(run, write_notes, caplog):
    write_notes(*NOTES)
    run(*ANNOTATE, "-o", "out.jsonl")
    whole = Path("out.jsonl").read_bytes()
    Path("out.jsonl").write_bytes(whole[: len(whole) * 3 // 5])
    assert run(*ANNOTATE, "-o", "out.jsonl", "--resume")[0] == 0
    assert "resuming after 8 notes" in caplog.text
    assert Path("out.jsonl").read_bytes() == whole


@pytest.mark.parametrize(("name", "output"), [("jsonl", "out.jsonl"), ("i2b2", "out")])
def test_resume_adds_a_record_that_was_mended(run, write_notes, name, output):
    arguments = ("convert", "notes.jsonl", "--format", name, "-o", output, "--resume")
    write_notes("broken", ("a", "Second."))
    assert run(*arguments)[0] == 1
    write_notes(("a", "First."), ("a", "Second."))
    assert run(*arguments)[0] == 0
    assert [note.text for note in read_corpus(output)] == ["Second.", "First."]
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("output", ["out.jsonl", "out.json"])
def test_resume_tells_copies_of_a_note_by_their_dates(run, output):
    arguments = ("annotate", "notes.csv", "--only", "times", "--date", "2019-03-09", "-o", output, "--resume")
    for first, status in (("soon", 1), ("2019-03-01", 0)):
        Path("notes.csv").write_text(f"id,text,date\n7,Stable.,{first}\n7,Stable.,2019-03-02\n7,Stable.,\n")
        assert run(*arguments)[0] == status
    assert [note.date.day for note in read_corpus(output)] == [2, 9, 1]


def test_resume_refuses_to_mix_dated_notes_with_undated_ones(run):
    Path("notes.csv").write_text("text,seen\nWell.,2019-03-01\nWell.,2019-03-02,broken\n")
    run("convert", "notes.csv", "-o", "out.jsonl")
    assert "have changed" in run("convert", "notes.csv", "-o", "out.jsonl", "--resume", "--date-column", "seen")[2]


def test_resume_refuses_an_output_that_was_saved_again(run, notes):
    run(*ANNOTATE, "-o", "out.csv")
    Path("out.csv").write_bytes(saved := Path("out.csv").read_bytes().replace(b"2019-03-", b"3/"))
    status, _, errors = run(*ANNOTATE, "-o", "out.csv", "--resume")
    assert status == 1 and "out.csv: it has been changed" in errors
    assert Path("out.csv").read_bytes() == saved


def test_resume_refuses_a_folder_that_has_lost_a_file(run, notes):
    arguments = ("convert", notes, "--format", "i2b2", "-o", "out", "--resume")
    run(*arguments)
    Path("out/n1~2.xml").unlink()
    status, _, errors = run(*arguments)
    assert status == 1 and "out: it has been changed" in errors


def test_resume_refuses_other_input_or_options(run, write_notes):
    write_notes(*NOTES[:2], "broken")
    run(*ANNOTATE, "-o", "out.jsonl")
    before = Path("out.jsonl").read_bytes()
    status, _, errors = run(*ANNOTATE, "-o", "out.jsonl", "--resume", "--date", "2020-01-01")
    assert status == 1 and "other options" in errors
    write_notes(*NOTES[1:4])
    status, _, errors = run(*ANNOTATE, "-o", "out.jsonl", "--resume")
    assert status == 1 and "1 of its notes are not in this input" in errors
    assert Path("out.jsonl").read_bytes() == before


def test_a_killed_worker_is_replaced(run, start, notes):
    once = f"if not os.path.exists('killed'): pathlib.Path('killed').touch(); {KILL}"
    process = start(*ANNOTATE, "-o", "out.jsonl", "--jobs", 2, prelude=AT_THE_NOTE.format(action=once))
    assert b"notes.jsonl:11: its worker died" in process.communicate()[1]
    run(*ANNOTATE, "-o", "whole.jsonl")
    assert Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


def test_a_note_that_kills_every_worker_fails_alone(start, notes):
    process = start(*ANNOTATE, "--format", "jsonl", "--jobs", 2, prelude=AT_THE_NOTE.format(action=KILL))
    output, errors = process.communicate()
    assert [json.loads(line)["text"] for line in output.splitlines()] == [text for _, text in NOTES]
    assert process.returncode == 1 and b"notes.jsonl:11: a second worker died on it" in errors


def test_a_full_disk_leaves_no_half_record(start, notes, tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))"
    process = start("convert", notes, "-o", "out.jsonl", prelude=limit)
    assert process.communicate()[1] == b"out.jsonl: File too large\n"
    assert len(read_corpus(tmp_path / "out.jsonl")) == 2
