"""The cascade, on tasks that know nothing of time."""

import json
from dataclasses import replace

import pytest

from tr_engine import Corpus, Document, Engine
from tr_engine.cascade.model import Model
from tr_engine.cascade.registry import task_of
from tr_engine.formats.markup import parse_note


def rule(name, label, word, example=True):
    return f'mood {name} -> {label}\n  when text has "{word}"\n' + f"  yes {word}\n" * example


@pytest.fixture(scope="module")
def train(own_tasks, write_pack, moods):
    def trained(rules, settings=None, corpus=moods, architecture="hybrid"):
        engine = Engine.load(write_pack(rules, settings), Model(), measure=False)
        return engine.train(corpus, architecture=architecture, stages=["mood", "dose"])

    return trained


@pytest.fixture(scope="module")
def decide(own_tasks):
    def decided(engine, text):
        runtime, mood = engine.runtime, own_tasks.mood
        note = runtime.note(Document("note", text))
        (decision,) = runtime.cascade(mood).decide(mood.batch(note, mood.instances(runtime, note)))
        return decision.label, decision.rule.name if decision.rule else decision.source

    return decided


def table(engine):
    standings = engine.runtime.standings(task_of(engine.runtime.pack.rules()[0]))
    return [(it.rule.name, it.tally.correct, it.tally.applied, str(it.status)) for it in standings]


def test_rules_are_gated_and_go_by_accuracy_then_cases_then_name(train, decide):
    engine = train(
        rule("tired", "BAD", "tired")
        + rule("calm", "GOOD", "calm")
        + rule("pale", "BAD", "pale")
        + rule("sore_b", "BAD", "sore")
        + rule("sore_a", "BAD", "sore")
        + rule("alert", "BAD", "alert")
    )
    assert table(engine) == [
        ("alert", 10, 10, "passes"),
        ("sore_a", 9, 9, "passes"),
        ("sore_b", 9, 9, "passes"),
        ("calm", 8, 10, "passes"),
        ("pale", 6, 8, "passes"),
        ("tired", 3, 6, "below gate"),
    ]
    assert decide(engine, "calm alert") == ("BAD", "alert")
    assert decide(engine, "tired")[1] == "svm mood"
    assert decide(engine, "rested") == ("GOOD", "svm mood")


def test_the_gate_is_set_in_the_pack(train):
    rules = rule("pale", "BAD", "pale") + rule("quiet", "BAD", "quiet")
    assert [it[3] for it in table(train(rules, "gate: {accuracy: 80%}"))] == ["below gate", "too few cases"]
    assert [it[3] for it in table(train(rules, "gate: {accuracy: 0.6, cases: 3}"))] == ["passes", "passes"]


def test_a_rule_below_the_gate_is_still_a_feature(train, own_tasks):
    runtime, mood = train(rule("backwards", "GOOD", "sore")).runtime, own_tasks.mood
    note = runtime.note(Document("note", "sore"))
    evidence = dict(runtime.cascade(mood).evidence(mood.batch(note, mood.instances(runtime, note)), 0, "BAD"))
    assert evidence["rule backwards gives GOOD"] > 0


def test_too_few_cases_decide_only_with_none_wrong_and_a_passing_example(train, decide):
    engine = train(
        rule("unseen", "GOOD", "beaming")
        + rule("rare", "GOOD", "smiling")
        + rule("once_wrong", "BAD", "quiet")
        + rule("bare", "GOOD", "merry", example=False)
        + rule("failing", "GOOD", "jolly", example=False)
        + "  yes glum\n"
        + rule("pale", "BAD", "pale")
    )
    statuses = {name: status for name, *_, status in table(engine)}
    assert list(statuses)[:3] == ["pale", "rare", "unseen"]
    assert [statuses[name] for name in ("rare", "unseen")] == ["unproven"] * 2
    assert [statuses[name] for name in ("once_wrong", "bare", "failing")] == ["too few cases"] * 3
    assert decide(engine, "sore but beaming") == ("GOOD", "unseen")
    assert decide(engine, "pale but beaming") == ("BAD", "pale")


def test_training_turns_unproven_rules_off_where_they_do_harm(train, decide):
    # Each of these applies in one note, and wrongly, so it looks unproven whenever that note is held out.
    words = ["red", "green", "blue", "grey"]
    text = "[rested](mood=GOOD)\n[sore](mood=BAD)\n" * 5
    corpus = Corpus("colours", [parse_note(f"{text}[sore {word}](mood=BAD)", word) for word in words])
    engine = train("".join(rule(word, "GOOD", word) for word in [*words, "beaming"]), corpus=corpus)
    assert decide(engine, "beaming")[1] == "svm mood"


def test_always_skips_the_gate_and_is_still_measured(train, decide):
    engine = train(rule("tired", "BAD, always", "tired"))
    assert table(engine) == [("tired", 3, 6, "always")]
    assert decide(engine, "tired") == ("BAD", "tired")


@pytest.mark.parametrize(
    ("architecture", "sources"),
    [
        ("features", ["svm mood"] * 3),
        ("rule-features", ["svm mood"] * 3),
        ("rules", ["sore", "tired", "no rule applies"]),
        ("accurate-rules", ["sore", "no rule applies", "no rule applies"]),
        ("hybrid", ["sore", "svm mood", "svm mood"]),
    ],
)
def test_who_decides_in_each_architecture(train, decide, architecture, sources):
    engine = train(rule("sore", "BAD", "sore") + rule("tired", "BAD", "tired"), architecture=architecture)
    assert [decide(engine, text)[1] for text in ("sore", "tired", "calm")] == sources


EDITABLE = 'words Ache = "sore"\nmood ache -> BAD\n  when text has Ache\n  yes sore\n'
EDITED = EDITABLE.replace('"sore"', '"sore" | "rested"') + rule("fresh", "BAD", "tired")


def test_a_new_rule_decides_at_once_unless_it_fails_its_examples(train, write_pack, decide):
    new = rule("bare", "GOOD", "merry", example=False) + rule("failing", "GOOD", "jolly", example=False) + "  yes glum"
    engine = Engine.load(write_pack(EDITABLE + new, "corpus: absent"), train(EDITABLE).runtime.model, only="times")
    assert [decide(engine, text)[1] for text in ("merry", "jolly")] == ["bare", "svm mood"]


def test_a_new_rule_is_unproven_and_an_edited_one_stale(train, write_pack, own_tasks, caplog):
    engine = Engine.load(write_pack(EDITED), train(EDITABLE).runtime.model, only="times")
    assert table(engine) == [("ache", 9, 9, "passes"), ("fresh", 0, 0, "unproven")]
    assert [it.stale for it in engine.runtime.standings(own_tasks.mood)] == [True, False]
    assert "stale (train again): ache" in caplog.text


def test_comments_and_layout_are_no_edit(train, write_pack, caplog):
    model = train(EDITABLE).runtime.model
    caplog.clear()
    Engine.load(write_pack("# Pain.\n" + EDITABLE.replace(" has ", "\thas  ") + "  no calm\n"), model, only="times")
    assert not caplog.messages


def test_adding_or_breaking_an_example_takes_effect_without_training(train, write_pack, decide):
    bare, shown = rule("unseen", "GOOD", "beaming", example=False), rule("unseen", "GOOD", "beaming")
    for before, after, source in [(bare, shown, "unseen"), (shown, bare + "  yes glum", "svm mood")]:
        assert decide(Engine.load(write_pack(after), train(before).runtime.model), "beaming")[1] == source


def test_a_missing_layer_switches_rules_off_with_one_notice_and_is_never_false(train, decide, caplog):
    rules = "mood still -> BAD, always\n  when not pulse\nmood lively -> GOOD, always\n  when pulse\n"
    engine = Engine.load(train(rules).runtime.pack, Model())
    caplog.clear()
    engine = Engine(engine.runtime.copy())
    assert [decide(engine, text) for text in ("calm", "sore")] == [(None, "no rule applies")] * 2
    assert caplog.messages == ["rules that need telemetry are switched off, since it is not installed"]


def test_rank_gives_no_accuracy_to_a_rule_that_never_applied(cli, own_tasks, write_pack, moods):
    folder = write_pack(rule("unseen", "GOOD", "beaming") + rule("wrong", "GOOD", "sore"))
    rows = json.loads(cli("rank", folder, "--corpus", moods, "--task", "mood", "--format", "json").out)["rules"]
    assert {it["name"]: (it["accuracy"], it["active"]) for it in rows} == {"unseen": (None, True), "wrong": (0, False)}


def test_span_rules_are_not_gated_and_accuracy_settles_their_ties(train, own_tasks):
    rules = """
    dose a_poor -> COUNT
      match Digits "mg" | "some" | "half"
    dose b_untried -> COUNT
      match "half" | "a lot"
    dose c_good -> MASS
      match Digits "mg" | "a lot"
    dose ward -> NONE
      match "ward" Digits
    """
    document = parse_note("[5 mg](dose=yes) and [6 mg](dose=yes) on ward 7 mg, to ward [8 mg](dose=yes)", "note")
    document.events = [replace(event, type="MASS") for event in document.events]
    engine = train(rules, "event_types: [MASS]\none_day_types: []", Corpus("doses", [document]))
    assert {name: (correct, applied) for name, correct, applied, _ in table(engine)} == {
        "a_poor": (0, 2),
        "b_untried": (0, 0),
        "c_good": (2, 2),
        "ward": (1, 2),
    }
    found = engine.runtime.finder(own_tasks.dose).find(engine.runtime.note(Document("note", "9 mg, some, half, a lot")))
    assert [span.rule.name for span in found] == ["c_good", "a_poor", "b_untried", "c_good"]
