"""Training the link parts on small corpora."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace

import pytest

from tr_engine import Engine, Link, TrEngineError
from tr_engine.formats.markup import parse_note
from tr_engine.relations.thresholds import Trials, tuned_thresholds


def found(engine, document):
    bare = replace(document, links=[], layers={"times", "events"})
    return {(link.from_id, link.type, link.to_id) for link in engine.annotate(bare).links}


def gold(document):
    return {(link.from_id, link.type, link.to_id) for link in document.links}


@pytest.mark.parametrize("identifier", ["flat", "tree", "composite"])
def test_each_identifier_learns_the_corpus_and_survives_saving(train, stories, tmp_path, identifier):
    *seen, unseen = stories()
    before = deepcopy(seen)
    trained = train(seen, architecture="features", settings={"identifier": identifier})
    trained.save(tmp_path / "model")
    loaded = Engine.load(model=tmp_path / "model", only="relations", measure=False)
    assert found(trained, unseen) == found(loaded, unseen) == gold(unseen)
    assert seen == before


def test_ranking_overrules_a_rule_that_the_corpus_contradicts(train, stories):
    *seen, unseen = stories("e5 BEFORE e4, t1 DURING_INV e1")
    assert found(train(seen), unseen) == {("e4", "AFTER", "e5"), ("t1", "DURING_INV", "e1")}


def test_a_fine_verdict_is_right_against_coarse_gold(train, stories):
    model = train(stories("e4 AFTER e5, e1 BEFORE e3", "-> label_set=coarse\n")).runtime.model
    measured = model.parts["relation"].measurements["subject_is_started"]
    assert (measured.applied, measured.correct) == (10, 10)


def test_a_selection_of_links_teaches_no_identifier(untrained, train, stories):
    parts = train(stories(header="-> links_complete=false\n")).runtime.model.parts
    assert parts["identification"] == untrained.runtime.model.parts["identification"]
    assert [corpus.name for corpus in parts["relation"].corpora] == ["stories"]


def test_a_none_rule_vetoes_a_pair_and_never_a_given_one(train, stories, write_pack):
    rules = """
    link starts -> BEGUN_BY
      when between is "was"
    link dates -> DURING_INV
      when e1.type is DATE and mentions_between is 0
    link no_dates -> NONE, always
      when e1.type is DATE and e1.text has "20"
    """
    engine = Engine.load(write_pack(rules), only="relations", measure=False)
    *seen, unseen = stories("e4 BEGUN_BY e5, e1 BEFORE e3")
    trained = train(seen, engine, architecture="accurate-rules")
    assert found(trained, unseen) == {("e4", "BEGUN_BY", "e5")}
    assert trained.annotate(replace(unseen, links=[Link("e4", "e5")])).links[0].source.startswith("rule starts")


def test_another_label_scheme_needs_no_code(train, stories, write_pack):
    scheme = "relations:\n  LEADS: {inverse: TRAILS, merge: LEADS}\n  TRAILS: {inverse: LEADS, merge: TRAILS}\n"
    pack = write_pack('link leads -> LEADS\n  when between is "with"\n', scheme)
    *seen, unseen = stories("e1 LEADS e2, e5 LEADS e4")
    trained = train(seen, Engine.load(pack, only="relations", measure=False))
    assert found(trained, unseen) == {("e1", "LEADS", "e2"), ("e4", "TRAILS", "e5")}


def test_section_time_links_are_written_where_the_corpus_has_them(train, stories):
    to_dct = ", ".join(f"e{number} BEFORE DCT" for number in range(1, 6))
    *seen, unseen = stories(f"e1 BEFORE e3, e4 BEGUN_BY e5, {to_dct}, DCT BEFORE e6")
    assert {("e1", "BEFORE", "DCT"), ("e6", "AFTER", "DCT")} <= found(train(seen), unseen)
    assert not any("DCT" in link for link in found(train(stories()), unseen))


def test_each_section_is_held_against_its_own_time(train):
    source = """\
Admission date: [3/{0}/2020](t1 DATE 2020-03-{0})
Discharge date: [4/{0}/2020](t2 DATE 2020-04-{0})

HISTORY OF PRESENT ILLNESS: She had a [fall](e1 PROBLEM).

HOSPITAL COURSE: The hip was [pinned](e2 TREATMENT).
-> e1 BEFORE t1, e2 BEFORE DISCHARGE, e1 BEFORE e2
"""
    *seen, unseen = (parse_note(source.format(day), f"n{day}") for day in range(11, 17))
    assert {("e1", "BEFORE", "ADMISSION"), ("e2", "BEFORE", "DISCHARGE")} <= found(train(seen), unseen)


@pytest.mark.parametrize("name", ["identifier", "threshold", "candidates", "labelling"])
def test_an_unknown_setting_is_refused(train, stories, name):
    with pytest.raises(TrEngineError, match=f"{name} cannot be best"):
        train(stories(), settings={name: "best"})


def test_thresholds_follow_the_f_score_that_they_are_tuned_for():
    # Going down to -0.5 gains the only rare link, at the price of six wrong common ones.
    rows = [(0.5, "common", True)] * 20 + [(-0.45, "rare", True)] + [(-0.45, "common", False)] * 6
    margins, labels, right = map(list, zip(*rows, strict=True))
    trials = Trials(margins, [0] * len(rows), labels, right, Counter(common=20, rare=1))
    assert tuned_thresholds(trials, "micro")[0] == 0
    assert tuned_thresholds(trials, "macro")[0] == -0.5


@pytest.mark.parametrize("key", ["doc_time_rel", "docTimeRel"])
def test_a_stated_relation_to_the_day_of_writing_teaches_the_section_time(train, stories, key):
    *seen, unseen = stories()
    for event in (event for document in seen for event in document.events):
        event.extra[key] = "AFTER" if event.id == "e3" else "BEFORE"
    asked = replace(unseen, links=[Link("e3", "DCT"), Link("e1", "DCT")])
    assert [link.type for link in train(seen).annotate(asked).links] == ["AFTER", "BEFORE"]


def test_a_link_rule_can_ask_for_the_section_time(train, stories, write_pack):
    rules = """
    section_time all_to_come -> AFTER, always
      when e.type is TEST
    link to_come -> BEFORE, always
      when e2.section_time is AFTER and e1.type is PROBLEM
    """
    engine = Engine.load(write_pack(rules), only="relations", measure=False)
    assert ("e2", "BEFORE", "e3") in found(engine, stories()[0])
