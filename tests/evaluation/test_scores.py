import pytest
from anafora.evaluate import TemporalClosureScores
from hypothesis import given
from hypothesis import strategies as st

from tr_engine import Document, Event, Link, Time
from tr_engine.evaluation.closure import Closure
from tr_engine.evaluation.matching import align
from tr_engine.evaluation.scores import score
from tr_engine.evaluation.settings import question
from tr_engine.evaluation.significance import paired_t_test, randomisation_test
from tr_engine.times.periods import canonical

TEXT = "Fever on Monday, cough two days later, no rash."


def span(layer, name, words, **fields):
    start = TEXT.index(words)
    return layer(name, start, start + len(words), words, **fields)


@pytest.fixture
def relations(engine):
    return engine.runtime.pack.settings.relations


@pytest.fixture
def gold():
    return Document(
        "note",
        TEXT,
        times=[
            span(Time, "t1", "Monday", type="DATE", value="2024-03-04", kind="incomplete"),
            span(Time, "t2", "two days later", type="DATE", value="2024-03-06", kind="relative"),
        ],
        events=[
            span(Event, "e1", "Fever", type="PROBLEM", polarity="POS", date="2024-03-04"),
            span(Event, "e2", "cough", type="PROBLEM", polarity="POS", date="2024-03-06"),
            span(Event, "e3", "rash", type="PROBLEM", polarity="NEG"),
        ],
        links=[Link("e1", "t1", "DURING"), Link("e2", "e1", "AFTER"), Link("e2", "t2", "DURING")],
    )


@pytest.fixture
def system():
    return Document(
        "note",
        TEXT,
        times=[span(Time, "a", "on Monday", value="2024-03-04"), span(Time, "b", "two days", value="P2D")],
        events=[
            span(Event, "c", "Fever", type="PROBLEM", date="2024-03-04T06:00"),
            span(Event, "d", "cough", type="TEST", polarity="NEG"),
            span(Event, "e", "rash", type="PROBLEM", polarity="NEG", date="2024-03-06"),
            span(Event, "f", "later"),
        ],
        links=[Link("a", "c", "DURING_INV"), Link("c", "d", "BEFORE_OVERLAP", source="svm")],
    )


def test_the_gold_scores_full_marks_against_itself(gold, relations):
    assert set(score([gold], [gold], relations).measures.values()) == {100}


def test_each_measure_worked_out_by_hand(gold, system, relations):
    scores = score([gold], [system], relations)
    assert scores.measures == {
        "times_span_f1": 100,
        "times_value_f1": 50,
        "ri_value_recall": 50,
        "events_span_f1": 85.7,
        "events_type_accuracy": 66.7,
        "negated_f1": 66.7,
        "event_date_recall": 50,
        "event_date_precision": 50,
        "likely_date_recall": 50,
        "links_micro_f1": 40,
        "links_macro_f1": 33.3,
        "links_3way_f1": 80,
        "links_closure_f1": 80,
    }
    assert scores.links.examples["BEFORE", "BEFORE_OVERLAP"] == [("note", "[Fever] on Monday, [cough]", "svm")]


def test_what_the_gold_leaves_open_is_not_held_against_a_system(gold, system, relations):
    gold.times[1].extra["also"] = ["PT48H"]
    gold.full = False
    measures = score([gold], [system], relations).measures
    assert (measures["times_value_f1"], measures["event_date_precision"]) == (100, 100)
    assert "events_span_f1" not in measures
    gold.times[1].extra = {"optional": True}
    assert score([gold], [system], relations).measures["times_value_f1"] == 100


def test_a_fine_label_is_right_when_it_merges_to_coarse_gold(gold, system, relations):
    gold.coarse, gold.links = True, [Link("e1", "t1", "OVERLAP"), Link("e1", "e2", "BEFORE")]
    assert score([gold], [system], relations).measures["links_micro_f1"] == 100


def test_a_question_betrays_no_answer(gold, relations):
    assert question(gold, "text", relations) == Document("note", TEXT)
    mentions, pairs = question(gold, "mentions", relations), question(gold, "pairs", relations)
    assert not mentions.has("links")
    assert not any(it.value or it.kind for it in pairs.times)
    assert not any(it.date or it.polarity for it in mentions.events)
    assert pairs.links == [Link("e1", "t1"), Link("e1", "e2"), Link("e2", "t2")]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("P1W", "p7d", True),
        ("P1Y", "P12M", True),
        ("PT2H30M", "PT2.5H", True),
        ("2024-03-04T06", "2024-03-04T06:00:00", True),
        ("P1M", "PT1M", False),
        ("P1M", "P30D", False),
        ("RP1D", "P1D", False),
    ],
)
def test_equal_values(one, other, same):
    assert (canonical(one) == canonical(other)) == same


spans = st.lists(st.builds(lambda at, size: Time("t", at, at + size, ""), st.integers(0, 20), st.integers(1, 6)))


@given(spans, spans)
def test_alignment_is_one_to_one_and_leaves_no_overlap_unused(gold, system):
    matches = align(gold, system)
    overlaps = {(i, j) for i, a in enumerate(gold) for j, b in enumerate(system) if a.start < b.end and b.start < a.end}
    assert len(set(matches.values())) == len(matches)
    assert set(matches.items()) <= overlaps
    assert all(i in matches or j in matches.values() for i, j in overlaps)


@st.composite
def unredundant_links(draw):
    """A tree of links, of which none can imply or contradict another."""
    names = draw(st.permutations(range(7)))
    labels = st.sampled_from(["BEFORE", "AFTER", "OVERLAP"])
    return [(names[at], draw(labels), names[draw(st.integers(0, at - 1))]) for at in range(1, draw(st.integers(2, 7)))]


@given(unredundant_links(), unredundant_links())
def test_closure_agrees_with_anaforatools(gold, system):
    # It does not reduce links, and its name for a transitive OVERLAP is SIMULTANEOUS.
    def theirs(links):
        return {((a, b), "TLINK", ("Type", label.replace("OVERLAP", "SIMULTANEOUS"))) for a, label, b in links}

    ours, reference = Closure(), TemporalClosureScores()
    ours.add(gold, system)
    reference.add(theirs(gold), theirs(system))
    assert (ours.system_verified, ours.gold_verified) == reference.correct
    assert ours.f1 == pytest.approx(100 * reference.f1())


def test_implied_links_earn_nothing_and_contradictions_cost():
    gold, closure = [("a", "BEFORE", "b"), ("b", "OVERLAP", "c")], Closure()
    closure.add(gold, [*gold, ("a", "BEFORE", "c"), ("c", "BEFORE", "a")])
    assert closure == Closure(gold=2, gold_verified=2, system=3, system_verified=2)


def test_the_randomisation_test_nears_the_exact_p_value():
    # Of the 256 ways to swap eight differing answers, 18 give a gap of six or more.
    one, other = [True] * 7 + [False] + [True] * 50, [False] * 7 + [True] * 51
    assert randomisation_test(one, other) == pytest.approx(18 / 256, abs=0.01)
    assert randomisation_test(one, one) == 1


def test_the_paired_t_test():
    # The differences 1, 2, 3 give t = 3.464 on two degrees of freedom.
    assert paired_t_test([2, 4, 6], [1, 2, 3]) == pytest.approx(0.0742, abs=1e-4)
    assert paired_t_test([1, 2], [1, 2]) == 1
    assert paired_t_test([1], [2]) is None
