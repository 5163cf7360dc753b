"""One run to an output, no wider permissions than the input's, a checked cache, and a safe terminal."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tr_engine.support import cache


@pytest.fixture(autouse=True)
def _usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def modes(path):
    return {oct(it.stat().st_mode & 0o777) for it in (path, *path.rglob("*"))}


@pytest.mark.parametrize("output", [["out.jsonl"], ["out", "--format", "i2b2"]])
def test_a_second_run_on_one_output_is_refused(run, start, write_notes, wait_until, tmp_path, output):
    first = start("convert", "-", "-o", *output)
    first.stdin.write(b'{"id": "first", "text": "Well."}\n')
    first.stdin.flush()
    wait_until(lambda: any(tmp_path.rglob("*.progress")))
    notes = write_notes(("second", "Home."))
    for more in ([], ["--resume"]):
        status, _, errors = run("convert", notes, "-o", *output, *more)
        assert status == 1 and "another run is writing" in errors
    first.kill()
    first.wait()
    assert run("convert", notes, "-o", *output)[0] == 0
    assert not list(tmp_path.rglob(".*"))


@pytest.mark.parametrize(
    ("given", "files", "folders"), [(0o600, "0o600", "0o700"), (0o640, "0o640", "0o750"), (0o644, "0o644", "0o755")]
)
def test_an_output_is_no_more_readable_than_its_input(run, write_notes, given, files, folders):
    write_notes(("n1", "Well.")).chmod(given)
    Path("earlier.html").write_text("")
    for output in (["new.jsonl"], ["earlier.html"], ["brat", "--format", "brat"]):
        assert run("convert", "notes.jsonl", "-o", *output)[0] == 0
    assert modes(Path("new.jsonl")) == modes(Path("earlier.html")) == {files}
    assert modes(Path("brat")) == {files, folders}


def test_a_closed_folder_guards_its_notes_too(run, write_notes):
    Path("closed").mkdir(0o700)
    run("convert", write_notes(("n1", "Well."), name="closed/notes.jsonl"), "-o", "out.jsonl")
    assert modes(Path("out.jsonl")) == {"0o600"}


@pytest.mark.parametrize("how", [["--architecture", "rules"], ["--rules-only"]])
def test_a_model_is_no_more_readable_than_its_corpus(run, how):
    Path("a.note").write_text("Seen on [3/14/2019](t1 DATE 2019-03-14).")
    Path("a.note").chmod(0o600)
    assert run("train", "a.note", "--stage", "times", *how, "-o", "model")[0] == 0
    assert modes(Path("model")) == {"0o600", "0o700"}


@pytest.mark.parametrize("damage", [lambda data: data[:-3], lambda data: data.replace(b"kept", b"kelp"), lambda _: b""])
def test_a_damaged_cache_entry_is_not_trusted(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("TR_ENGINE_CACHE", str(tmp_path))
    cache.store("syntax", "key", b"what was\nkept")
    assert cache.fetch("syntax", "key") == b"what was\nkept"
    (entry,) = filter(Path.is_file, tmp_path.rglob("*"))
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.fetch("syntax", "key") is None


def test_a_large_entry_that_is_cut_short_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setenv("TR_ENGINE_CACHE", str(tmp_path))
    (file := cache.place("vocabulary", "key")).write_bytes(b"whole")
    cache.seal(file)
    assert cache.is_sealed(file)
    file.write_bytes(b"who")
    assert not cache.is_sealed(file)


@pytest.mark.parametrize("name", ["table", "jsonl", "csv", "markup"])
def test_no_control_character_reaches_a_terminal(tmp_path, name):
    odd = "\x1b[2J\x9b\x7f\x07\u202e\rX\x0c"
    span = {"id": f"e{odd}", "start": 0, "end": 9}
    records = [
        {"id": odd, "text": f"a{odd}", "events": events} for events in ([span], [span, span], [span | {"text": "b"}])
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records[1:] if name == "markup" else records)))
    screen, terminal = pty.openpty()
    line = [sys.executable, "-m", "tr_engine", "convert", "a.jsonl", f"absent{odd}", "--format", name]
    subprocess.run(line, cwd=tmp_path, stdout=terminal, stderr=terminal, env=os.environ | {"NO_COLOR": "1"})
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen), os.close(terminal)
    assert "used twice" in shown and not re.search("\x1b\\[2J|[\x9b\x7f\x07\u202e\x0c]|\rX", shown)


def test_a_timeline_is_no_more_readable_than_its_corrections(run):
    Path("a.csv").write_text("patient,text\n7,Colectomy on 3/14/2024.\n")
    Path("mended.csv").write_text("sep=;\nReviewed in May\npatient;item;date\n7.0;colectomy;3/15/24\n")
    Path("mended.csv").chmod(0o600)
    assert run("timeline", "a.csv", "--corrections", "mended.csv", "-o", "out.jsonl")[0] == 0
    assert modes(Path("out.jsonl")) == {"0o600"}
    assert [it["date"] for it in json.loads(Path("out.jsonl").read_text())["entries"]] == ["2024-03-15"]
    assert "also an input" in run("timeline", "a.csv", "--corrections", "mended.csv", "-o", "mended.csv")[2]


def test_omop_rows_cannot_write_over_a_terminal(run, monkeypatch):
    Path("a.jsonl").write_text(json.dumps({"id": "n\rX", "patient": "7", "text": "Colectomy on 3/14/2024."}))
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as shown, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", shown)
        assert run("timeline", "a.jsonl", "--format", "omop")[0] == 0
        assert "n\ufffdX" in os.read(screen, 1 << 16).decode()
    os.close(screen)
