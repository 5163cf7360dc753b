"""The figures of `rank`, and their agreement with training."""

import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tr_engine import Engine
from tr_engine.cascade.model import Model
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.task import Task
from tr_engine.times.decisions import ANCHOR
from tr_learners.ranking import Tally

pytestmark = pytest.mark.usefixtures("own_tasks")


def test_json_has_a_row_for_every_rule(rank, mood_pack):
    result = rank(mood_pack, "--format", "json")
    assert [
        (it["name"], it["correct"], it["applied"], it["status"], it["active"]) for it in result.report["rules"]
    ] == [
        ("alert", 10, 10, "passes", True),
        ("sore_a", 9, 9, "passes", True),
        ("sore_b", 9, 9, "passes", True),
        ("calm", 8, 10, "passes", True),
        ("pale", 6, 8, "passes", True),
        ("stubborn", 0, 12, "always", True),
        ("smiling", 2, 2, "unproven", True),
        ("dizzy", 0, 0, "unproven", True),
        ("quiet", 2, 3, "too few cases", False),
        ("tired", 3, 6, "below gate", False),
        ("untried", 0, 0, "too few cases", False),
        ("wired", 0, 0, "layer off", False),
        ("in_news", 0, 0, "other profile", False),
    ]
    calm = result.rows["calm"]
    assert (calm["task"], calm["file"], calm["line"], calm["accuracy"]) == ("mood", "my.tr", 4, 0.8)
    assert calm["interval"] == pytest.approx([0.490, 0.943], abs=0.001)
    assert calm["coverage"] == pytest.approx(10 / 58)
    assert (result.rows["dizzy"]["accuracy"], result.rows["stubborn"]["accuracy"]) == (None, 0)
    assert result.err.count("telemetry") == 1
    assert "rested" not in result.out


def test_what_each_rule_decides_and_who_takes_the_rest(rank, mood_pack):
    result = rank(mood_pack, "--format", "json")
    rows = result.rows
    assert (rows["calm"]["decided"], rows["calm"]["decided_correct"]) == (8, 8)
    assert (rows["sore_b"]["flags"], rows["sore_b"]["decided_instead"]) == (["shadowed"], {"sore_a": 9})
    assert (rows["stubborn"]["gain"], rows["stubborn"]["flags"]) == (-12, ["poor", "loses"])
    assert (rows["tired"]["decided"], rows["tired"]["gain"]) == (0, None)
    assert rows["dizzy"]["flags"] == ["never applies"]
    assert result.report["conflicts"] == [
        {"task": "mood", "winner": "alert", "loser": "calm", "cases": 2, "winner_correct": 2, "loser_correct": 0}
    ]


def test_the_svm_has_not_seen_the_cases_that_it_is_compared_on(rank, write_pack, write_moods, mood_rule):
    corpus = write_moods({f"odd{letter}": (0, 1) for letter in string.ascii_lowercase}, documents=3)
    for number in (0, 1):
        with (corpus / f"note{number}.note").open("a") as note:
            note.write("[giddy](mood=GOOD)\n" * 5)
    # A feature must occur in two documents, so only an SVM that had seen both would know the word.
    row = rank(write_pack(mood_rule("giddy", "GOOD", "giddy")), "--format", "json", corpus=corpus).rows["giddy"]
    assert (row["decided"], row["gain"]) == (10, 10)


def test_one_document_gives_figures_without_an_svm(rank, mood_pack, moods):
    row = rank(mood_pack, "--format", "json", corpus=moods / "note0.note").rows["calm"]
    assert (row["applied"], row["gain"]) == (3, None)


def test_corpora_add_up(rank, mood_pack, moods):
    more = ("--corpus", moods / "note1.note")
    assert rank(mood_pack, "--format", "json", *more, corpus=moods / "note0.note").rows["calm"]["applied"] == 6


def test_what_an_override_wins_and_loses(rank, write_pack, mood_rule):
    pack = write_pack(mood_rule("alert", "BAD", "alert") + mood_rule("calm", "GOOD, overrides alert", "calm"))
    row = rank(pack, "--format", "json", "--no-svm").rows["calm"]
    assert (row["wins"], row["loses"], row["overrides"]) == (8, 2, ["alert"])


def test_a_sites_rules_come_first_and_constraints_have_rows(cli, write_pack, tmp_path):
    (tmp_path / "a.note").write_text("On [3/1/2020](DATE 2020-03-01), and [two weeks later](DATE 2020-03-15 rel).")
    rule = 'time short -> DURATION, overrides all\n  match "two weeks" -> amount=2, unit=week'
    arguments = ("rank", write_pack(rule, "format: 2\nextends: shipped"), "--corpus", tmp_path, "--task", "time")
    report = json.loads(cli(*arguments, "--task", "anchor", "--format", "json").out)
    first, second = report["rules"][:2]
    assert (first["name"], first["own"], first["wins"], first["loses"], second["own"]) == ("short", True, 0, 1, False)
    assert {it["name"] for it in report["constraints"]} == {it.name for it in ANCHOR.constraints}
    summary = cli(*arguments).out.partition("Your rules")[0]
    assert "short (wins 0, loses 1)" in summary
    assert "Never apply" not in summary


def test_a_model_keeps_each_rules_figures_on_the_corpora_that_trained_it(write_pack, mood_rule, moods):
    pack = write_pack(mood_rule("calm", "GOOD", "calm"))
    engine = Engine.load(pack, Model(), measure=False).train(moods, stages=["mood"])
    (row,) = engine.rank(moods / "note0.note", svm=False).rules
    assert (row.tally.applied, row.elsewhere) == (3, {moods.name: Tally(10, 8)})
    edited = Engine.load(write_pack(mood_rule("calm", "GOOD", "alert")), engine.runtime.model)
    assert edited.rank(moods / "note0.note", svm=False).rules[0].elsewhere == {}


def trained_order(pack, corpus, task):
    engine = Engine.load(pack, Model(), measure=False)
    cascade = engine.train(corpus, stages=["mood"]).runtime.cascade(task)
    (report,) = engine.rank(corpus, tasks=["mood"]).tasks
    assert [it.rule for it in report.rules if it.active] == cascade.deciding
    assert {it.rule: it.tally for it in report.rules} == {it.rule: it.tally for it in cascade.standings}
    return [rule.name for rule in cascade.deciding]


def test_unproven_rules_are_inactive_where_training_finds_that_they_harm(write_pack, write_moods, mood_rule, own_tasks):
    corpus = write_moods({"sore": (0, 30), "rested": (9, 0)}, documents=3)
    with (corpus / "note1.note").open("a") as note:
        note.write("[sore wrist](mood=BAD)\n" * 3)
    harmless = mood_rule("dizzy", "BAD", "dizzy") + mood_rule("sore", "BAD", "sore hip")
    assert trained_order(write_pack(harmless), corpus, own_tasks.mood) == ["dizzy", "sore"]
    assert trained_order(write_pack(harmless + mood_rule("wrist", "GOOD", "wrist")), corpus, own_tasks.mood) == []


WORDS = ["calm", "alert", "pale", "sore"]


@settings(max_examples=20)
@given(
    st.dictionaries(
        st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map(" ".join),
        st.tuples(st.integers(0, 7), st.integers(1, 7)),
        min_size=3,
        max_size=6,
    ),
    st.lists(
        st.tuples(st.sampled_from(["GOOD", "BAD", "BAD, always"]), st.sampled_from(WORDS), st.booleans()), min_size=1
    ),
)
def test_the_active_rules_are_those_that_decide_after_training(
    write_pack, write_moods, mood_rule, own_tasks, counts, rules
):
    pack = write_pack("".join(mood_rule(f"rule{number}", *rule) for number, rule in enumerate(rules)))
    trained_order(pack, write_moods(counts, documents=3), own_tasks.mood)


def test_span_rules_are_not_gated_and_the_poor_are_flagged(rank, write_pack, tmp_path):
    (tmp_path / "a.note").write_text("[5 mg](TEST), [2 tabs](TREATMENT) and 3 days. Room 12 tabs.\n" * 3)
    pack = write_pack("""
        event weight -> TEST
          match Digits "mg"
        event any_amount -> TREATMENT
          match Digits Word
        event room -> NONE
          match "room" Digits
    """)
    rows = rank(pack, "--format", "json", corpus=tmp_path).rows
    figures = {
        name: (it["correct"], it["applied"], it["decided"], it["active"], it["flags"]) for name, it in rows.items()
    }
    assert figures == {
        "room": (3, 3, 3, True, []),
        "weight": (3, 3, 3, True, []),
        "any_amount": (3, 9, 6, True, ["poor"]),
    }


def test_a_relation_rule_is_counted_on_linked_pairs_and_then_among_all(rank, write_pack, tmp_path):
    linked = "[Fever](e1 PROBLEM) before [rash](e2 PROBLEM).\n-> e1 BEFORE e2\n"
    others = "[Cough](e3 PROBLEM) before [pain](e4 PROBLEM). [Itch](e5 PROBLEM) before [sleep](e6 OCCURRENCE).\n"
    (tmp_path / "a.note").write_text(linked + others + "-> e6 BEFORE e5\n")
    pack = write_pack("""
        link worded -> BEFORE
          when between is "before"
        link turned -> AFTER, either order
          when e1.type is OCCURRENCE and e2.text is "itch"
        link apart -> NONE
          when not same_sentence
    """)
    rows = rank(pack, "--format", "json", corpus=tmp_path).rows
    worded = rows["worded"]
    assert (worded["task"], worded["correct"], worded["applied"]) == ("relation", 1, 2)
    assert (worded["candidates"], worded["candidate_precision"]) == (3, pytest.approx(1 / 3))
    assert (rows["turned"]["correct"], rows["turned"]["applied"]) == (0, 1)
    assert (rows["apart"]["task"], rows["apart"]["accuracy"]) == ("identification", 1)


def test_the_shipped_pack_ranks_as_it_trains(cli, root, tmp_path):
    files = [word for path in sorted((root / "corpus").glob("*.note"))[::30] for word in ("--corpus", path)]
    (trained := Engine.load(measure=False).train(*files[1::2])).save(tmp_path / "model")
    arguments = ("--model", tmp_path / "model", "--format", "json")
    runtime, rows = trained.runtime, json.loads(cli("rank", root / "rules", *files, *arguments).out)["rules"]
    assert sorted(row["name"] for row in rows) == sorted(rule.name for rule in runtime.pack.rules())
    for task in filter(lambda it: isinstance(it, Task), all_tasks()):
        deciding = [rule.name for rule in runtime.cascade(task).deciding if task.owns(rule)]
        assert [row["name"] for row in rows if row["task"] == task.name and row["active"]] == deciding, task.name


def test_a_pack_with_labels_of_its_own_ranks_under_the_shipped_model(cli, write_pack, tmp_path):
    (tmp_path / "a.note").write_text("[Fever](e1 PROBLEM) with [rash](e2 PROBLEM).\n-> e1 OVERLAP e2\n")
    settings = "relations:\n  OVERLAP: {inverse: OVERLAP, merge: OVERLAP}"
    pack = write_pack('link joined -> OVERLAP\n  when between is "with"', settings)
    (row,) = json.loads(cli("rank", pack, "--corpus", tmp_path, "--format", "json").out)["rules"]
    assert (row["correct"], row["applied"]) == (1, 1)
