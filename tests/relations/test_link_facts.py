"""The vocabulary of link rules."""

import pytest

from tr_engine import Engine
from tr_engine.analysis.lexicons import is_available
from tr_engine.cascade.examples import run_example
from tr_engine.relations.facts import FACT_GROUPS, PAIR_FACTS

RULES = """
link on_a_date -> DURING
  when e2.type is DATE and between ends "on" and distance <= 3
  yes  She was [extubated](OCCURRENCE) on [3/14](DATE).
link passive_agent -> SIMULTANEOUS
  when e1.type is PROBLEM and dep(e1, e2) is obl:agent
  yes  The ache is [aggravated](PROBLEM) by [activity](OCCURRENCE).
link but_opposite -> BEFORE
  when wordnet(e1, e2) is antonym and between has "but" and common_node is VP | S
link caused_by -> AFTER, either order
  when role(e1, e2) is AM-CAU
  yes  He was [admitted] because of a [fall]. -> AFTER
  yes  Because of a [fall], he was [admitted]. -> BEFORE
link restated -> OVERLAP
  when   discourse(e1, e2) is restatement
  unless same(head)
  yes  He had [hypotension]. This was felt to be [sepsis].
  no   He had [pain]. This was a dull [pain].
link listed_tests -> NONE
  when e1.type is TEST and e2.type is TEST and between is "," | "and"
  yes  [CXR](TEST), [LP](TEST)
"""


def test_a_pack_of_a_few_link_rules_compiles_and_passes_its_examples(write_pack):
    runtime = Engine.load(write_pack(RULES), measure=False).runtime
    results = [run_example(runtime, rule, it) for rule in runtime.pack.rules("link") for it in rule.examples]
    assert [(it.rule.name, it.reason) for it in results if it.status != "passed"] == []
    assert len(results) == 7


SCAN = "The [scan](e1) showed a cyst, a stone and a [mass](e2)."


@pytest.mark.parametrize(
    ("markup", "name", "expected"),
    [
        (SCAN, "path", "nsubj< >obj"),
        (SCAN, "via", "show"),
        (SCAN, "common_node", "S"),
        (SCAN, "distance", 8),
        (SCAN, "e1.window", ("^", "the", "_", "showed", "a")),
        (SCAN, "e2.listed", "later"),
        (SCAN, "natures", "probe state"),
        ("It [showed] a cyst and a [mass].", "dep(e1, e2)", "obj"),
        ("It [showed] a cyst and a [mass].", "dep(e2, e1)", None),
        ("He [fell] after the onset of [vertigo].", "e2.signal", "after"),
        ("He [fell] after the onset of [vertigo].", "preposition_trace", "/ of after"),
        ("He was [sent] to [rehab].", "role(e1, e2)", "A4"),
        ("He [fell]. He then [vomited].", "explicit(e1, e2)", "precedence"),
        ("He [fell]. He then [vomited].", "implicit(e1, e2)", None),
        ("He had a [thyroidectomy] and [levothyroxine].", "classes", "procedure treatment"),
        ("From [3/4/2019](DATE) to [March 2019](DATE).", "calendar", "within"),
        ("From [3/4](DATE) to [2018](DATE).", "calendar", None),
    ],
)
def test_fact_values(fact_value, markup, name, expected):
    assert fact_value(markup, name) == expected


@pytest.mark.parametrize("layer", ["wordnet", "thesaurus"])
def test_the_lexicons_know_opposites(fact_value, layer):
    if not is_available(layer):
        pytest.skip(f"{layer} is not installed")
    assert fact_value("The count [increased] and then [decreased].", f"{layer}(e1, e2)") == "antonym"


def test_shipped_rules_cover_every_relation_and_every_group_of_facts(untrained):
    pack = untrained.runtime.pack
    rules = pack.rules("link")
    assert {rule.label for rule in rules} == {*pack.settings.relations, "NONE"}
    # The pairwise facts join two others for the SVM's sake, which a rule does with `and`.
    assert {fact.group for rule in rules for fact in rule.facts} >= set(FACT_GROUPS) - {"pairwise"}
    assert {fact.group for fact in PAIR_FACTS} <= {"", *FACT_GROUPS}
