"""The cache saves the work of analysing notes, and never changes a figure."""

import shutil

import pytest

from tr_engine.analysis.note import Note
from tr_engine.evaluation.ranking.table import CaseTable
from tr_engine.language.facts import Fact
from tr_engine.relations.facts import PAIR_FACTS
from tr_engine.relations.link_tasks import RELATION
from tr_engine.support import cache

NOTE = """-> date=2020-03-10
[Admitted](e1 OCCURRENCE) on [3/1/2020](t1 DATE 2020-03-01). [The next day](t2 DATE 2020-03-02 rel) a [scan](e2 TEST).
-> e1 DURING t1, t2 DURING_INV e2
No [fever](e3 PROBLEM NEG) before the [rash](e4 PROBLEM). Sans [pain](e5 PROBLEM NEG) for [two days](t3 DURATION).
-> e3 BEFORE e4, e5 OVERLAP t3
Wrap-up:
[Walking](e6 OCCURRENCE) in room {number}.
"""
RULES = """
words Joiner = "before"
time numeric -> DATE
  match month:1..12 "/" day:1..31 "/" year:Number
time next_day -> DATE
  match "the next day" -> amount=1, unit=day, direction=after
anchor goes_on -> previous
  when t.direction is after
landmark came_in -> admission
  match "admitted"
section_time on_arrival -> OVERLAP
  when clock is ADMISSION
polarity denied -> NEG, always
  when e.left(1) is "no"
polarity in_plan -> POS
  when e.section is plan
link apart -> NONE
  when not same_sentence
link joined -> BEFORE
  when between has Joiner
  yes [Fever](PROBLEM) before [rash](PROBLEM).
"""


@pytest.fixture
def place(tmp_path, monkeypatch, root):
    monkeypatch.setenv("TR_ENGINE_CACHE", str(tmp_path / "cache"))
    shutil.copytree(root / "rules" / "base", tmp_path / "rules" / "base")
    (tmp_path / "rules" / "my.tr").write_text(RULES)
    (tmp_path / "notes").mkdir()
    for number in range(3):
        (tmp_path / "notes" / f"{number}.note").write_text(NOTE.format(number=number))
    return tmp_path


@pytest.fixture
def report(rank, place):
    return lambda: rank(place / "rules", "--format", "json", corpus=place / "notes").report


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def forbid_analysis(monkeypatch):
    monkeypatch.setattr(Note, "tokens", property(lambda _: pytest.fail("a note was analysed")))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("rules/my.tr", "Joiner\n  yes", 'Joiner | "on"\n  yes'),
        ("rules/my.tr", 'Joiner = "before"', 'Joiner = "before" | "for"'),
        ("rules/my.tr", "before [rash]", "and [rash]"),
        ("rules/my.tr", "amount=1", "amount=2"),
        ("rules/my.tr", "goes_on -> previous", "goes_on -> writing, always"),
        ("rules/my.tr", 'match "admitted"', 'match "hospitalised"'),
        ("rules/base/sections.tr", '"plan"', '"plan" | "wrap-up"'),
        ("notes/1.note", "e3 BEFORE e4", "e3 AFTER e4"),
        ("notes/1.note", "No [fever]", "A [fever]"),
    ],
    ids=[
        "rule",
        "its list",
        "example",
        "time rule",
        "anchor rule",
        "landmark",
        "list behind a fact",
        "gold label",
        "text",
    ],
)
def test_no_edit_leaves_a_stale_figure(report, place, file, old, new):
    before = report()
    edit(place / file, old, new)
    after = report()
    cache.clear()
    assert before != after == report()


def test_a_new_rule_on_any_fact_needs_no_analysis(report, place, monkeypatch):
    report()
    more = "link near -> DURING\n  when e2.type is DATE and path_length < 4 and distance < 2\n"
    more += "link far -> NONE\n  when distance > 3\n"
    (place / "rules" / "more.tr").write_text(more)
    with monkeypatch.context() as patch:
        forbid_analysis(patch)
        warm = report()
    cache.clear()
    assert warm == report()
    assert next(row["applied"] for row in warm["rules"] if row["name"] == "near") == 3


@pytest.mark.parametrize(
    "rule",
    [
        'time used -> DURATION\n  match "a while" -> amount=2, unit=day\n',
        'day then -> writing, always\n  when text is "gout"\n',
        'words Section += plan = "afterthought"\n',
    ],
)
def test_an_edit_renews_only_the_notes_that_it_touches_and_gives_the_same_figures(report, place, monkeypatch, rule):
    edit(
        place / "notes" / "1.note", "Wrap-up:", "Afterthought:\n[Gout](e7 PROBLEM) for a while, so he rested.\nWrap-up:"
    )
    report()
    (place / "rules" / "more.tr").write_text(rule)
    renewed, cases = set(), type(RELATION).cases
    with monkeypatch.context() as patch:
        patch.setattr(CaseTable, "baseline", lambda *_: None)  # on so few notes, it would be fitted again
        patch.setattr(type(RELATION), "cases", lambda *given: renewed.add(given[2].document.id) or cases(*given))
        report()
    warm = report()
    cache.clear()
    assert renewed <= {"1"}
    assert warm == report()


def test_entries_are_private_and_a_damaged_one_is_made_again(report, place):
    first = report()
    entries = list((place / "cache" / "entries").glob("results.*"))
    assert entries
    assert all(path.stat().st_mode & 0o077 == 0 for path in [place / "cache", *entries])
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-9])
    assert report() == first


def test_a_fact_from_outside_the_package_is_never_cached(report, place, monkeypatch):
    (place / "rules" / "more.tr").write_text("link odd -> BEFORE\n  when is_odd\n")
    applied = []
    for answer in (True, False):
        monkeypatch.setitem(PAIR_FACTS._own, "is_odd", Fact("is_odd", "flag", "", lambda *_, answer=answer: answer))
        applied += [row["applied"] for row in report()["rules"] if row["name"] == "odd"]
    assert applied == [12, 0]
