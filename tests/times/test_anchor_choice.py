"""Rules choose the anchors, in their order, and the decoder keeps the constraints."""

import datetime

import pytest

from tr_engine import Corpus, Engine
from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.constraints import tally_changes
from tr_engine.pack import Pack
from tr_engine.times.decisions import ANCHOR, DIRECTION

STAY = "Admit date: 5/4/2021\nDischarge date: 5/14/2021\n\nCourse: "
TWO_OPERATIONS = STAY + "Lobectomy on 5/5. She went back to the OR on 5/12. Her pain had eased by POD 6."


def site(tmp_path, rules):
    (tmp_path / "pack.yaml").write_text("format: 2\nextends: shipped\n")
    (tmp_path / "site.tr").write_text(rules)
    return Engine.load(tmp_path, only="times")


def test_in_doubt_the_anchor_is_admission_only_where_the_note_offers_one():
    assert ANCHOR.choose({"admission": -0.9, "previous": -0.2}) == "admission"
    assert ANCHOR.choose({"previous": -0.2, "previous_absolute": -0.6}) == "previous"


def test_few_rules_skip_the_gate():
    pack = Pack.load()
    assert sum(rule.always for block in ("anchor", "direction") for rule in pack.rules(block)) <= 15


def test_the_order_of_the_rules_decides(timer, values):
    runtime = timer.runtime.copy()
    for task in (ANCHOR, DIRECTION):
        ranked = timer.runtime.cascade(task)
        runtime.built(task, lambda it=ranked: Cascade(it.task, it.part, it.standings[::-1], it.svm))
    text = "He was seen on 2/26 and was told to come back in ten days."
    assert values(text, "2021-03-17")["ten days"] == "2021-03-08"
    assert values(text, "2021-03-17", Engine(runtime, "times"))["ten days"] == "2021-03-27"


def test_a_constraint_that_changes_an_answer_is_named(timer):
    count = timer.annotate(TWO_OPERATIONS).times[-1]
    assert (count.value, count.anchor_source) == ("2021-05-11", "constraint stay_in_order")


def test_what_has_happened_does_not_follow_the_writing(timer):
    offset = timer.annotate("At 9 am he had the dye. Two days later he fell.", datetime.date(2021, 3, 17)).times[-1]
    assert (offset.value, offset.anchor_source) == ("XXXX-XX-XX", "constraint past_before_writing")


def test_a_site_overrules_a_constraint(tmp_path):
    engine = site(tmp_path, 'anchor latest -> landmark, overrides named_landmark\n  when t.text starts "pod"\n')
    count = engine.annotate(TWO_OPERATIONS).times[-1]
    assert (count.value, count.anchor_source.split()[1]) == ("2021-05-18", "latest")


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("anchor mine -> discharge", "2021-05-15"),
        ("anchor mine -> unknown", "XXXX-XX-XX"),
        ("direction mine -> before", "2021-05-05"),
    ],
)
def test_a_site_overrules_any_rule(tmp_path, values, rule, value):
    engine = site(tmp_path, f'{rule}, overrides all\n  when t.text is "the next day"\n')
    assert values(STAY + "He fell on 5/6. He bled the next day.", engine=engine)["the next day"] == value


def test_constraints_are_measured_and_their_costs_are_fitted(timer, root):
    corpus = Corpus.load(root / "corpus" / "short-notes.jsonl")
    notes = timer.runtime.corpus_notes(it for it in corpus.documents if "POD" in it.text)
    changes = [change for note in notes for change in ANCHOR.changes(timer.runtime, note)]
    stay = {it.name: tally for it, tally in tally_changes(ANCHOR.constraints, changes).items()}["stay_in_order"]
    assert stay.applied == stay.correct >= 2
    assert timer.runtime.part(ANCHOR).extra["costs"]["stay_in_order"] > 0
