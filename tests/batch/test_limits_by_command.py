import json
import resource
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tr_engine.formats import read_corpus
from tr_engine.support import limits

MATCH = "event probe -> TEST\n  match "
CHAIN = "".join(f"phrase P{n}\n  match P{n + 1}\n" for n in range(limits.PHRASE_NESTING + 1))
DOUBLING = "".join(f"phrase P{n}\n  match P{n + 1} | P{n + 1} | P{n + 1}\n" for n in range(15))
DEEP = "".join(f"phrase P{n}\n  match {'(' * 6}P{n + 1}{' Word | Word)' * 6}\n" for n in range(12))

PAST_THE_LIMIT = {
    "NOTE_CHARACTERS": ("note.txt", "a " * limits.NOTE_CHARACTERS),
    "SOURCE_CHARACTERS": ("note.jsonl", json.dumps({"text": "<br>" * (limits.SOURCE_CHARACTERS // 4 + 1)})),
    "MENTIONS_IN_SENTENCE": (
        "note.jsonl",
        json.dumps({"text": "Fell.", "events": [{"start": 0, "end": 4}] * (limits.MENTIONS_IN_SENTENCE + 1)}),
    ),
    "XML_DEPTH": ("note.xml", "<TimeML>" * 100_000 + "</TimeML>" * 100_000),
    "RULE_FILE_BYTES": ("rules/probe.tr", "#" * (limits.RULE_FILE_BYTES + 1)),
    "SETTINGS_NESTING": ("rules/pack.yaml", "gate: " + "[" * 50 + "]" * 50),
    "RULE_NESTING": ("rules/probe.tr", MATCH + "(" * 5000 + "Word" + ")" * 5000),
    "PHRASE_NESTING": ("rules/probe.tr", f"{CHAIN}phrase P{limits.PHRASE_NESTING + 1}\n  match Word\n{MATCH}P0"),
    "PATTERN_DEPTH": ("rules/probe.tr", f"{DEEP}phrase P12\n  match Word\n{MATCH}P0"),
    "PATTERN_REPEATS": ("rules/probe.tr", MATCH + "Word{1,999}"),
    "PATTERN_TOKENS": ("rules/probe.tr", MATCH + "((Word{1,20}){1,20}){1,20}"),
    "PATTERN_PARTS": ("rules/probe.tr", f"{DOUBLING}phrase P15\n  match Word\n{MATCH}P0"),
}
# tests/formats/test_packed_files.py and test_exports.py meet these at a smaller size.
TOO_LARGE = ("HELD_CHARACTERS", "UNPACKED_BYTES", "WORD_BYTES")


def capped():
    """Far more than a linear run needs, and far less than a quadratic one does."""
    resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (90, 90))


@pytest.fixture
def annotate_capped(command, tmp_path, monkeypatch, engine):
    """Loading `engine` first fills the caches, so that the caps bear on the input alone."""
    monkeypatch.chdir(tmp_path)
    # Each thread of the linear algebra library reserves memory of its own.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    return lambda *arguments: command("annotate", *arguments, "--format", "jsonl", preexec_fn=capped)


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper() and name not in TOO_LARGE])
def test_each_limit_is_stated_and_refuses(annotate_capped, root, name):
    file, content = PAST_THE_LIMIT[name]
    Path("rules").mkdir()
    Path("rules/empty.tr").touch()
    Path(file).write_text(content)
    arguments = ["-", "--rules", "rules", "--only", "times"] if file.startswith("rules") else [file]
    result = annotate_capped(*arguments)
    figure = f"{getattr(limits, name):,}"
    assert (result.returncode, result.stdout) == (1, "")
    assert file in result.stderr and "Traceback" not in result.stderr and figure in result.stderr
    assert f"| {figure} " in (root / "docs/limits.md").read_text()


def test_a_huge_file_is_refused_unread(annotate_capped):
    with Path("huge.txt").open("w") as file:
        file.write("Well. " * 10)
        file.truncate(20 << 30)
    assert "huge.txt:1: the line is longer than" in annotate_capped("huge.txt").stderr


def test_long_and_repetitive_notes_finish(annotate_capped, write_notes):
    table = "".join(f"{1 + n % 12}/{1 + n % 28}/2019\tsodium\t{130 + n % 9}\n" for n in range(5000))
    notes = write_notes(
        ("table", table),
        ("breathless", "she had fever and was given aspirin on 3/14 then " * 1000),
        ("chain", "Admitted on 2000-01-01. " + "Fever the next day. " * 5000),
    )
    result = annotate_capped(notes)
    table, breathless, chain = map(json.loads, result.stdout.splitlines())
    assert (len(table["times"]), len(breathless["times"])) == (5000, 1000)
    assert chain["times"][-1]["value"] == chain["events"][-1]["date"] == "2013-09-09"


PIECES = (
    "admitted|discharged|on|no|fever|CT|was stopped|until|the next day|POD|#|3|12/30|2/30/2019|0000|9999-12-31|"
    "at 25:61|99999999999999999999|years ago|days later|q6h|½|-|/|.|:|\n|\r\n\r\n|PLAN:|Admission Date:|if|mother|BC"
)
TEXTS = st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=8), max_size=30).map(" ".join) | st.text()


@settings(max_examples=5, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.lists(TEXTS, min_size=40, max_size=40), st.sampled_from(["0001-01-01", "2024-02-29", "9999-12-31"]))
def test_arbitrary_text_never_fails_and_spans_lie_on_it(run, write_notes, texts, date):
    notes = write_notes(*enumerate(texts))
    assert len(read_corpus(notes)) == len(texts)
    assert run("annotate", notes, "--verbatim", "--date", date, "-o", "out.jsonl") == (0, "", "40 notes written\n")
    for text, line in zip(texts, Path("out.jsonl").read_bytes().splitlines(), strict=True):
        note = json.loads(line)
        assert all(it["text"] and it["text"] == text[it["start"] : it["end"]] for it in note["times"] + note["events"])
    assert [note.text for note in read_corpus("out.jsonl")] == texts
    assert run("convert", "out.jsonl", "-o", "out.html")[0] == run("convert", "out.jsonl", "-o", "out.txt")[0] == 0
