"""The dates that pairs are told under, and what a helping corpus of sets may teach."""

from dataclasses import replace

import pytest

from tr_engine import Corpus, Link

TWO_STEPS = "He had a [scan](e1 TEST) on [one day](DATE {}). He had a [biopsy](e2 TEST) on [another](DATE {})."


def dates(fact_value, markup):
    return fact_value(markup, "own_dates"), fact_value(markup, "story_dates")


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [
        ("2020-03-04", "2020-03-09", "before"),
        ("2020-03-04", "2019", "after"),
        ("2020-03-04", "2020-03", "within"),
        ("XXXX-03-04", "XXXX-03-02", "after"),
        ("2020-03-04TNI", "2020-03-05", "before"),
        ("2020-03-04TNI", "2020-03-04TMO", None),
        ("XXXX-03-04", "2020-03-09", None),
        ("2020-03-04", "2020-W02", None),
    ],
)
def test_events_are_ordered_only_by_dates_that_can_be_compared(fact_value, first, second, order):
    assert dates(fact_value, TWO_STEPS.format(first, second)) == (order, order)


def test_an_undated_clause_stands_at_the_last_date(fact_value):
    markup = "He came on [May 2](DATE 2020-05-02). We did a [scan](e1 TEST). He had a [stent](e2) in [2018](DATE 2018)."
    assert dates(fact_value, markup) == (None, "after")


def test_sets_that_only_help_do_not_overrule_the_main_corpus(untrained, stories):
    *seen, unseen = stories("e1 BEFORE e3")
    sets = stories("e1 OVERLAP e3", "-> label_set=coarse\n-> links_complete=false\n")
    helper = Corpus("sets", [replace(it, id=f"{it.id}-{n}") for n in range(3) for it in sets], ranks=False)
    trained = untrained.train(Corpus("stories", seen), helper, stages=["relations"], architecture="features")

    def answer(events):
        return trained.annotate(replace(unseen, events=events, links=[Link("e1", "e3")])).links[0].type

    assert answer(unseen.events) == "BEFORE"
    assert answer([replace(it, type=None) for it in unseen.events]) == "OVERLAP"
