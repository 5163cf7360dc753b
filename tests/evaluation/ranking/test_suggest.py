"""Suggested rules."""

import json
import random
import re
import shutil

import pytest

pytestmark = pytest.mark.usefixtures("own_tasks")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A line is GOOD if it has "better" or else "!", which no linear SVM can learn. Two notes name a patient."""
    folder, chance = tmp_path_factory.mktemp("notes"), random.Random(0)
    for number in range(12):
        lines = ["[Zebedee is here](mood=GOOD)\n"] * 20 * (number < 2)
        for _ in range(20):
            word, end = chance.choice(["better", "worse"]), chance.choice("!.")
            mood = "GOOD" if (word == "better") != (end == "!") else "BAD"
            lines.append(f"[{word} {chance.choice(['today', 'again', 'now'])} {end}](mood={mood})\n")
        (folder / f"{number}.note").write_text("".join(lines))
    return folder


@pytest.fixture
def suggest(cli, no_model, corpus):
    return lambda pack, *more, corpus=corpus: cli("suggest", pack, "--corpus", corpus, "--model", no_model, *more)


@pytest.fixture
def pack(write_pack, mood_rule):
    return write_pack(mood_rule("dizzy", "BAD", "dizzy"))


def test_adopted_rules_pass_check_have_their_figures_and_mend_answers(cli, suggest, rank, pack, corpus, tmp_path):
    old = shutil.copytree(pack, tmp_path / "old")
    text = suggest(pack).out
    (pack / "suggested.tr").write_text(text)
    assert cli("check", pack).status == 0
    result = rank(pack, "--against", old, "--format", "json", corpus=corpus)
    claims = re.findall(r"Right in (\d+) of (\d+) cases.*?Mends\W+(\d+).*?\nmood (\w+)", text, re.S)
    assert len(claims) >= 2
    for correct, applied, _, name in claims:
        row = result.rows[name]
        assert (row["correct"], row["applied"], row["active"]) == (int(correct), int(applied), True)
    assert (len(result.report["mended"]), result.status) == (sum(int(it[2]) for it in claims), 0)


def test_names_are_new_to_the_pack(cli, suggest, pack, mood_rule):
    name = re.search(r"^mood (\w+)", suggest(pack).out, re.M)[1]
    (pack / "more.tr").write_text(mood_rule(name, "BAD", "faint"))
    text = suggest(pack, "--limit", "1").out
    assert re.findall(r"^mood (\w+)", text, re.M) == [f"{name}_2"]


def test_notes_are_quoted_only_on_request_and_their_examples_pass(cli, suggest, pack, no_model):
    plain = suggest(pack).out
    assert "zebedee" not in plain.lower()
    assert "  yes" not in plain
    (pack / "suggested.tr").write_text(text := suggest(pack, "--examples").out)
    assert text.count("\n  yes") == text.count("\nmood") > 0
    assert cli("test", pack, "--model", no_model).status == 0


def test_chance_patterns_fail_on_held_out_documents(suggest, pack, tmp_path):
    chance = random.Random(1)
    words = ["calm", "alert", "pale", "sore", "tired", "quiet"]
    for number in range(12):
        lines = (f"[{' '.join(chance.sample(words, 2))}](mood={chance.choice(['GOOD', 'BAD'])})\n" for _ in range(40))
        (tmp_path / f"{number}.note").write_text("".join(lines))
    result = suggest(pack, corpus=tmp_path)
    assert (result.status, result.out) == (0, "")
    assert "no rule held up" in result.err


def test_span_tasks_are_refused(suggest, pack):
    result = suggest(pack, "--task", "dose")
    assert (result.status, "no rules can be suggested for dose" in result.err) == (1, True)


def test_it_finds_five_link_rules_in_e3c(cli, root, shared_data, tmp_path):
    pack, corpus = shutil.copytree(root / "rules", tmp_path / "rules"), shared_data / "e3c-train.jsonl"
    (pack / "suggested.tr").write_text(cli("suggest", pack, "--corpus", corpus, "--task", "relation", "--examples").out)
    assert cli("test", pack, "--file", "suggested.tr").status == 0
    rows = json.loads(cli("rank", pack, "--corpus", corpus, "--file", "suggested.tr", "--format", "json").out)["rules"]
    assert len(rows) >= 5
    assert all(row["active"] for row in rows)
