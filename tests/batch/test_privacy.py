import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

NAME = "Zebediah"
# Ends the process, in which workers are forked too, before it could reach out.
WATCH = """
import os, sys
def watch(event, _):
    if event.startswith(("socket.connect", "socket.send", "socket.getaddr", "socket.gethostby", "subprocess.")):
        os.write(2, event.encode())
        os._exit(99)
sys.addaudithook(watch)
"""


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def holds_name(folder):
    contents = []
    for path in filter(Path.is_file, folder.rglob("*")):
        contents.append(path.read_bytes())
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                contents += map(archive.read, archive.namelist())
    # NumPy stores strings with four bytes a character.
    return any(NAME.lower().encode() in data.replace(b"\0", b"").lower() for data in contents)


def test_annotate_uses_no_network_and_leaves_the_note_nowhere(start, write_notes, tmp_path, monkeypatch, engine):
    kept = tmp_path / "kept"
    kept.mkdir()
    monkeypatch.setenv("TR_ENGINE_CACHE", str(kept))
    monkeypatch.setenv("TMPDIR", str(kept))
    notes = write_notes(("n1", f"{NAME} had {NAME} fever on 3/14/2019."), f'"{NAME}')
    process = start("annotate", notes, "-o", "out.html", "--jobs", 2, prelude=WATCH)
    errors = process.communicate()[1].decode()
    assert errors.endswith("1 note written, 1 failed\n") and "worker" not in errors and NAME not in errors
    assert NAME in (tmp_path / "out.html").read_text()
    (tmp_path / "out.html").unlink()
    notes.unlink()
    assert any(kept.iterdir()) and not holds_name(tmp_path)


def test_a_trained_model_does_not_hold_a_planted_name(run, root):
    Path("corpus").mkdir()
    planted = f"\nMr {NAME} had [{NAME} fever](e901 PROBLEM) and [{NAME}](e902 TREATMENT).\n-> e901 BEFORE e902\n"
    for path in sorted((root / "corpus").glob("*.note"))[:5]:
        Path("corpus", path.name).write_text(path.read_text() + planted)
    assert run("train", "corpus", "-o", "model", "--set", "identifier=composite", "--set", "time-tagger=on")[0] == 0
    assert holds_name(Path("corpus")) and not holds_name(Path("model"))


def test_loading_a_model_runs_no_code(run, root, write_notes):
    shutil.copytree(root / "models", "model")
    for path in Path("model").glob("*.npz"):
        np.savez(path, weights=np.array([Trap()], dtype=object))
    status, _, errors = run("annotate", write_notes(("n1", "Fever the next day.")), "--model", "model")
    assert status == 1 and "plain arrays" in errors
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("pack.yaml", "gate: !!python/object/apply:os.mkdir [ran]"),
        ("probe.tr", 'time probe -> DATE\n  match Word\n  when __import__("os").mkdir("ran")'),
    ],
)
def test_loading_a_pack_runs_no_code(run, root, write_notes, file, content):
    shutil.copytree(root / "rules/base", "rules/base")
    Path("rules", file).write_text(content)
    status, _, errors = run("annotate", write_notes(("n1", "Well.")), "--rules", "rules", "--only", "times")
    assert status == 1 and errors.startswith(f"rules/{file}:")
    assert not Path("ran").exists()


ASTRAY = {
    "headless.csv": "{0},fever\n",
    "half-headed.csv": "{0},note\nWell.,Well.\n",
    "arrow.note": "[Fever](e1).\n-> {0} went home\n",
    "arrow-label.note": "[Fever](e1), [rash](e2).\n-> e1 {0} e2\n",
    "arrow-key.note": "Well.\n-> {0}=son\n",
    "bracket.note": "Came with her [son]({0}).\n",
    "swapped.jsonl": '{{"text": "{0} fell.", "events": [{{"start": 0, "end": 8, "type": "{0}"}}]}}',
    "by-words.jsonl": '{{"text": "{0} fell.", "links": [{{"from": "{0}", "to": "fell", "type": "BEFORE"}}]}}',
    "day.jsonl": '{{"text": "Fell.", "events": [{{"start": 0, "end": 4, "date": "{0}"}}]}}',
    "spilt.ann": "T1\tPROBLEM 0 5\tFever\nRash {0} at home\nA1c {0} 7\nTook {0} 1 2\n",
    "broken.xml": "<TimeML><TEXT>Seen <{0} today</TEXT></TimeML>",
}


@pytest.mark.parametrize("name", ASTRAY)
@pytest.mark.parametrize(
    "command",
    [
        ["annotate", "--only", "times", "-o", "out.csv"],
        ["convert", "--format", "i2b2", "-o", "out"],
        ["convert", "--format", "markup", "-o", "out", "--id-column", "mrn"],
        ["train", "--stage", "times", "-o", "model"],
    ],
    ids=["annotate", "i2b2", "markup", "train"],
)
def test_words_that_stray_into_the_structure_of_a_file_reach_no_log(run, caplog, name, command):
    Path(name).write_text(ASTRAY[name].format(NAME))
    Path("spilt.txt").write_text("Fever")
    caplog.set_level("INFO")
    _, output, errors = run(*command, name)
    assert NAME.lower() not in (output + errors + caplog.text).lower()


def test_a_fault_in_training_shows_its_place_and_not_its_message(run, write_notes, monkeypatch):
    monkeypatch.setattr("tr_engine.Engine.train", lambda self, corpus, **_: {}[corpus.documents[0].text])
    status, _, errors = run("train", write_notes(("n1", NAME)), "--stage", "times", "-o", "model")
    assert status == 1 and f"unexpected KeyError at {__file__}:" in errors and NAME not in errors
