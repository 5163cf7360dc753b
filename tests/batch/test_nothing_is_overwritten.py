import subprocess
import sys
from pathlib import Path

import pytest

from tr_engine.formats import read_corpus


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def files(run, write_notes):
    write_notes(("a", "Fell."))
    Path("folder").mkdir()
    Path("folder/note.txt").write_text("Fell.")
    Path("pair.txt").write_text("Fell.")
    Path("pair.ann").touch()
    Path("soft.jsonl").symlink_to("notes.jsonl")
    Path("hard.txt").hardlink_to("folder/note.txt")
    Path("shortcut").symlink_to("folder")
    return snapshot()


@pytest.mark.parametrize(
    "line",
    [
        "notes.jsonl -o notes.jsonl",
        "notes.jsonl -o folder/../notes.jsonl --resume",
        "notes.jsonl -o soft.jsonl",
        "soft.jsonl -o notes.jsonl",
        "folder -o hard.txt",
        "folder -o folder/new.jsonl",
        "folder --format i2b2 -o shortcut/new",
        "folder/note.txt --format brat -o shortcut",
        "pair.ann -o pair.txt",
        "pair.txt --format jsonl -o pair.ann",
        "pair.ann --format brat -o .",
        "folder/note.txt -o folder/note.ann",
    ],
)
def test_an_output_never_replaces_an_input(run, files, line):
    status, _, errors = run("convert", *line.split())
    assert status == 1 and "input" in errors
    assert snapshot() == files


def test_redirection_to_or_from_an_input_is_refused(files):
    convert = [sys.executable, "-m", "tr_engine", "convert", "--format", "jsonl"]
    with Path("notes.jsonl").open("rb") as source, Path("notes.jsonl").open("ab") as sink:
        for words, stream in ((["-", "-o", "notes.jsonl"], {"stdin": source}), (["notes.jsonl"], {"stdout": sink})):
            done = subprocess.run([*convert, *words], stderr=subprocess.PIPE, **stream)
            assert done.returncode == 1 and b"this is also an input" in done.stderr
    assert snapshot() == files


def test_a_page_may_lie_among_its_notes(run, files):
    assert run("convert", "folder", "-o", "folder/page.html")[0] == 0


@pytest.mark.parametrize(
    "line", ["absent.txt", "notes.jsonl --model absent", "notes.jsonl --date soon", "notes.jsonl --rules absent"]
)
def test_a_run_that_fails_at_its_start_keeps_the_earlier_output(run, files, line):
    Path("out.jsonl").write_text("earlier")
    assert run("annotate", *line.split(), "--only", "times", "-o", "out.jsonl")[0] == 1
    assert Path("out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize("name", ["i2b2", "brat", "timeml"])
def test_notes_with_one_id_keep_their_own_files(run, write_notes, name):
    notes = [("a", "One."), ("a", "Two."), ("A", "Three."), ("a~2", "Four."), ("../a", "Five.")]
    assert run("convert", write_notes(*notes), "--format", name, "-o", "out")[0] == 0
    assert sorted((note.id, note.text) for note in read_corpus("out")) == sorted(notes)
    assert len({path.name.lower() for path in Path("out").iterdir()}) == len(list(Path("out").iterdir()))


@pytest.mark.parametrize(
    "line", ["rank --corpus folder -o folder/report.json", "train folder --stage times -o folder/model"]
)
def test_a_report_or_a_model_stays_out_of_its_corpus(run, files, line):
    status, _, errors = run(*line.split())
    assert status == 1 and "would be read with the input folder" in errors
    assert snapshot() == files
