"""Packs that `init` copied in format 1. The record of that format holds the very files that it wrote."""

import re

import pytest

from tr_engine import Engine
from tr_engine.language.layering import key_of
from tr_engine.language.source import RuleFile
from tr_engine.language.upgrading import retired
from tr_engine.language.upgrading.record import record
from tr_engine.language.upgrading.retired import Retired
from tr_engine.pack import Pack
from tr_engine.support.files import write_folder
from tr_engine.workbench.reference import declared_words

WARD = """
words Sleeps = "sleeps"

# Our ward counts in sleeps.
time sleeps -> DURATION
  match amount:Number Sleeps -> unit=day
  yes   For [three sleeps]. -> P3D
"""


@pytest.fixture(scope="module")
def shipped():
    return Pack.load()


@pytest.fixture(scope="module")
def old_blocks(root):
    files = [RuleFile(root / name, name, text) for name, text in record().files.items() if name.endswith(".tr")]
    return [(file, block) for file in files for block in file.tree.blocks]


@pytest.fixture
def copy(tmp_path):
    write_folder(tmp_path / "old", record().files)
    return tmp_path / "old"


@pytest.fixture
def retire(monkeypatch):
    return lambda *rows: monkeypatch.setattr(retired, "rows", lambda: [Retired(*row) for row in rows])


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text("utf-8"), count=1)
    assert count
    path.write_text(text, "utf-8")


def contents(folder):
    return {it.relative_to(folder).as_posix(): it.read_text("utf-8") for it in folder.rglob("*") if it.is_file()}


def meaning(pack):
    return {(rule.keyword, rule.name): rule.digest for rule in pack.rules()}


def test_an_unchanged_copy_is_the_shipped_pack(cli, copy, shipped, caplog):
    assert meaning(Pack.load(copy)) == meaning(shipped) and f"tr-engine upgrade {copy}" in caplog.text
    assert cli("upgrade", copy).status == 0 and contents(copy) == record().files
    assert contents(copy.with_name("old-upgraded")) == {"pack.yaml": "format: 2\nextends: shipped\n"}


def test_an_edited_copy_becomes_its_edits(cli, copy, shipped, old_blocks, tmp_path):
    today = {(rule.keyword, rule.name): rule.block.digest for rule in shipped.rules()}
    lasting = [(file, it) for file, it in old_blocks if it.keyword == "time" and today.get(key_of(it)) == it.digest]
    (first_file, deleted), (last_file, changed) = lasting[0], lasting[-1]
    lines = "\n".join(first_file.lines[deleted.line - 1 : deleted.last_line])
    edit(copy / first_file.name, re.escape(lines), "")
    edit(copy / last_file.name, rf"(time {changed.name} ->.*\n)", r'\1  match "zork"\n')
    edit(copy / "base/sections.tr", r'(words Section\n\s*\w+\s*= )"[^"]*"', r'\1"our heading"')
    edit(copy / "base/numbers.tr", r"(phrase Number\n)", r'\1  match "brace" -> value=2\n')
    edit(copy / "pack.yaml", r"cases: 5([\s\S]*)# corpus:", r"cases: 7\1corpus:")
    (copy / "ward.tr").write_text(WARD)
    before, new = contents(copy), tmp_path / "site" / "new"
    result = cli("upgrade", copy, "-o", new)
    assert (result.status, result.err) == (0, "") and contents(copy) == before

    written = contents(new)
    assert set(written) == {"pack.yaml", "edits.tr", "ward.tr", "base/numbers.tr", last_file.name}
    assert written["ward.tr"] == WARD.lstrip() and sum(text.count("\n") for text in written.values()) < 60
    pack = Pack.load(new)
    assert meaning(pack) == meaning(Pack.load(copy))
    assert {rule.name for rule in pack.rules() if not rule.is_shipped} == {"sleeps", changed.name}
    assert meaning(shipped).keys() - meaning(pack).keys() == {key_of(deleted)}
    assert "our heading" in pack.words("Section")
    assert len(pack.words("Section").entries) == len(shipped.words("Section").entries)
    assert pack.gate.cases == 7 and pack.corpora[0].resolve() == tmp_path / "my-notes"
    assert [it.value for it in Engine.load(new, only="times").annotate("Ill for brace sleeps.").times] == ["P2D"]


def test_a_retired_name_is_rewritten_or_located(cli, copy, retire, monkeypatch, tmp_path):
    for name in ("e.before(N)", "e.mood"):
        monkeypatch.setitem(record().blocks["polarity"].facts, name, [])
    monkeypatch.setattr(record().blocks["polarity"], "labels", ["DENIED", "NEG"])
    monkeypatch.setitem(record().files, "gone.tr", 'words Gone = "sans"\nwords Part = "plan"\nwords Lost = "a"\n')
    retire(
        ("fact", ("polarity",), "before(N)", "left(N)", ""),
        ("fact", (), "mood", "", "ask e.type"),
        ("label", (), "DENIED", "NEG", ""),
        ("words", (), "Part", "Section", ""),
        ("words", (), "Lost", "", "add to Section"),
    )
    (copy / "gone.tr").write_text('words Gone = "sans"\nwords Part = "plan"\nwords Lost = "a" | "b"\n')
    rules = "polarity sans -> DENIED\n  when e.before(2) has Gone | Part\npolarity moody -> NEG\n  when e.mood\n"
    (copy / "ward.tr").write_text(rules)
    result = cli("upgrade", copy, "-o", tmp_path / "new")
    assert "ward.tr:4:8: warning: moody is switched off: the fact e.mood is gone; ask e.type" in result.err
    assert "gone.tr:3:1: warning: the shipped Lost is gone, so your change to it is left out; add to" in result.err
    written = contents(tmp_path / "new")
    assert written["ward.tr"].startswith("polarity sans -> NEG\n  when e.left(2) has Gone | Section\n# polarity moody")
    assert written["gone.tr"] == 'words Gone = "sans"\n' and '# words Lost += "b"' in written["edits.tr"]
    for folder in (copy, tmp_path / "new"):
        assert [rule.name for rule in Pack.load(folder).rules() if not rule.is_shipped] == ["sans"]


def test_a_name_that_the_shipped_pack_has_taken_since_is_changed(copy, monkeypatch):
    files = {name: text for name, text in record().files.items() if name != "base/sections.tr"}
    monkeypatch.setattr(record(), "files", files)
    (copy / "base/sections.tr").write_text('words Section = "x"\ntime ours -> NONE\n  match Section\n')
    assert Pack.load(copy).rules()[-1].uses == {"OwnSection"}


def test_a_mistake_in_a_copy_is_reported_where_it_is(cli, copy):
    edit(copy / "times/dates.tr", r"\Z", "time ours -> DATE\n  match Nmber\n")
    line = (copy / "times/dates.tr").read_text("utf-8").count("\n")
    result = cli("upgrade", copy)
    assert result.status == 1 and f"dates.tr:{line}:9: error: unknown name Nmber" in result.err


def test_nothing_is_written_over_or_into_the_original(cli, copy, tmp_path):
    assert cli("upgrade", copy, "-o", copy / "new").status == cli("upgrade", copy, "-o", tmp_path).status == 1
    assert contents(tmp_path).keys() == {f"old/{name}" for name in record().files}


def test_a_pack_from_nothing_keeps_its_rules(cli, root, tmp_path):
    old = root / "tests/stored/format-1/pack"
    assert cli("upgrade", old, "-o", tmp_path).status == 0
    assert meaning(Pack.load(tmp_path)).keys() == meaning(Pack.load(old)).keys()
    assert Pack.load(tmp_path).gate == Pack.load(old).gate and "needs no upgrade" in cli("upgrade", tmp_path).out


def test_every_name_of_format_1_exists_or_is_retired(shipped):
    kinds, missing = shipped.ruleset.kinds, set()
    for keyword, old in record().blocks.items():
        if (kind := kinds.get(retired.renamed("block", keyword))) is None:
            missing |= set() if retired.retired("block", keyword) else {("block", "-", keyword)}
            continue
        labels = [it for it in old.labels if not (kind.label_for(it) or retired.retired("label", it, keyword))]
        facts = [it for it in old.facts if not (kind.facts.find(it) or retired.retired_fact(it, keyword))]
        missing |= {("label", keyword, it) for it in labels} | {("fact", keyword, it) for it in facts}
    lists = [it for it in record().engine_words if it not in shipped.ruleset.definitions]
    missing |= {("words", "-", it) for it in lists if not retired.retired("words", it)}
    assert not missing, "retired.tsv needs these rows:\n" + "\n".join("\t".join(row) for row in sorted(missing))


def test_every_replacement_exists(shipped):
    kinds = shipped.ruleset.kinds
    for row in retired.rows():
        assert row.kind in retired.KINDS and (row.new or row.advice), row
        assert set(row.blocks) <= record().blocks.keys(), row
        about = [kinds[it] for old in row.blocks or kinds if (it := retired.renamed("block", old)) in kinds]
        known = {
            "block": kinds,
            "label": [label for kind in about for label in kind.labels],
            "fact": [name for kind in about for it in kind.facts for name in (it.name, (it.inner or it).name)],
            "words": [*shipped.ruleset.definitions, *declared_words()],
            "rule": [rule.name for rule in shipped.rules()],
        }
        assert not row.new or row.new in known.get(row.kind, [row.new]), row
