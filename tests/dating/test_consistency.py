"""Links and dates never contradict each other, by a checker that shares nothing with the engine."""

import datetime
import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tr_engine import Corpus, Document, Event, Link, Time
from tr_engine.cascade.pack_settings import read_settings
from tr_engine.dating.stage import TimelineStage
from tr_engine.locations import SHIPPED_CORPUS, SHIPPED_RULES
from tr_engine.relations.consistency import agreeing
from tr_engine.relations.points import PointGraph

# Points are 0 and 1 for the start and end of A, and 2 and 3 for B. True means strictly before.
READINGS = {
    "BEFORE": [(1, 2, True)],
    "OVERLAP": [(0, 3, True), (2, 1, True)],
    "SIMULTANEOUS": [(0, 2, False), (2, 0, False), (1, 3, False), (3, 1, False)],
    "BEFORE_OVERLAP": [(0, 2, True), (2, 1, True)],
    "DURING": [(2, 0, False), (1, 3, False)],
    "BEGINS": [(0, 2, False), (2, 1, True)],
    "ENDS": [(0, 3, True), (3, 1, False)],
}
INVERSES = {
    "AFTER": "BEFORE",
    "OVERLAP_AFTER": "BEFORE_OVERLAP",
    "DURING_INV": "DURING",
    "BEGUN_BY": "BEGINS",
    "ENDED_BY": "ENDS",
}
LABELS = [*READINGS, *INVERSES]


def orders_of(a, label, b):
    if label in INVERSES:
        a, label, b = b, INVERSES[label], a
    points = [(a, "start"), (a, "end"), (b, "start"), (b, "end")]
    own = [(0, 1, True), (2, 3, True)]
    return [(points[early], points[late], strict) for early, late, strict in READINGS[label] + own]


def satisfiable(orders):
    """Bellman and Ford: positions stop rising unless a cycle holds a strict order."""
    position = {point: 0 for order in orders for point in order[:2]}
    for _ in range(len(position) + 1):
        before = dict(position)
        for early, late, strict in orders:
            position[late] = max(position[late], position[early] + strict)
        if position == before:
            return True
    return False


def consistent(links):
    return satisfiable([order for link in links for order in orders_of(*link)])


def document_is_consistent(document):
    """Whether its links, its whole-day DATEs and the dates, ends and bounds of its events can all be true."""
    orders = [order for link in document.links for order in orders_of(link.from_id, link.type, link.to_id)]
    days = set()

    def between(point, first, last):
        for day, order in ((first, ((first, "dawn"), point, False)), (last, (point, (last, "dusk"), False))):
            if day and day[0] != "X":
                days.add(day)
                orders.append(order)

    for time in document.times:
        if time.type == "DATE" and len(time.value or "") == 10 and "X" not in time.value:
            between((time.id, "start"), time.value, time.value)
            between((time.id, "end"), time.value, time.value)
            orders += [
                ((time.id, "start"), (time.value, "dawn"), False),
                ((time.value, "dusk"), (time.id, "end"), False),
            ]
    for event in document.events:
        orders.append(((event.id, "start"), (event.id, "end"), True))
        between((event.id, "start"), event.date, event.date)
        between((event.id, "start"), event.earliest, event.latest)
        between((event.id, "end"), event.end_date, event.end_date)
    moments = [(day, part) for day in sorted(days, key=datetime.date.fromisoformat) for part in ("dawn", "dusk")]
    return satisfiable(orders + [(early, late, True) for early, late in itertools.pairwise(moments)])


RELATIONS = read_settings(SHIPPED_RULES / "pack.yaml").relations
LINKS = st.lists(st.tuples(st.integers(0, 5), st.sampled_from(LABELS), st.integers(0, 5)), max_size=20)


@settings(max_examples=200)
@given(LINKS)
def test_a_link_is_refused_exactly_when_it_contradicts(links):
    graph, kept = PointGraph(RELATIONS), []
    for link in links:
        fits = consistent([*kept, link])
        assert graph.add(*link) == fits
        kept += [link] * fits


@given(LINKS, st.sampled_from(LABELS))
def test_a_relation_is_implied_exactly_when_no_part_of_it_can_be_denied(links, label):
    graph = PointGraph(RELATIONS)
    known = [order for link in links if graph.add(*link) for order in orders_of(*link)]
    known += [((it, "start"), (it, "end"), True) for it in (0, 1)]
    deniable = any(satisfiable([*known, (late, early, not strict)]) for early, late, strict in orders_of(0, label, 1))
    assert graph.implies(0, label, 1) == (not deniable)


@pytest.mark.parametrize("label", RELATIONS)
def test_each_relation_is_read_back_and_its_inverse_means_the_same(label):
    graph = PointGraph(RELATIONS)
    graph.add("a", label, "b")
    assert (graph.relation("a", "b"), graph.relation("b", "a")) == (label, RELATIONS[label].inverse)


@pytest.mark.parametrize("label", sorted(set(RELATIONS) - {"BEFORE"}))
def test_a_pair_that_is_before_is_nothing_else(label):
    graph = PointGraph(RELATIONS)
    graph.add("a", "BEFORE", "b")
    assert not graph.add("a", label, "b")


def test_a_long_chain_in_any_order_cannot_be_closed_into_a_cycle():
    links = [(at, "BEFORE", at + step) for at in range(2000) for step in (1, 2)]
    random.Random(0).shuffle(links)
    graph = PointGraph(RELATIONS)
    assert all(graph.add(*link) for link in links)
    assert graph.relation(0, 2000) == "BEFORE"
    assert not graph.add(2000, "OVERLAP", 0)


def test_bounds_name_the_mention_that_sets_them():
    graph = PointGraph(RELATIONS)
    graph.place("monday", 100, 199)
    graph.place("friday", 500, 599)
    graph.add("fall", "AFTER", "monday")
    graph.add("fall", "BEFORE", "scan")
    graph.add("scan", "DURING", "friday")
    assert graph.bounds("start")["fall"] == ((200, "monday"), (598, "friday"))
    assert not graph.add("friday", "BEFORE", "monday")


SUBJECTS = ["Fever", "Vancomycin", "A chest x-ray", "The biopsy", "Her chest pain", "The drain", "A colectomy"]
VERBS = ["began", "was stopped", "was done", "resolved", "was started", "continued", "will be repeated", "was denied"]
OTHERS = ["before", "after", "during", "until", "followed by", "and then"]
WHENS = ["on 3/4/2019", "on 3/9/2019", "until 2/27/2019", "the next day", "two days earlier", "for a week", "daily", ""]
SENTENCES = st.tuples(*map(st.sampled_from, (SUBJECTS, VERBS, WHENS, OTHERS, SUBJECTS, WHENS)))


@settings(max_examples=25)
@given(st.lists(SENTENCES, min_size=2, max_size=6))
def test_found_links_and_dates_never_hold_a_contradiction(engine, sentences):
    document = engine.annotate(" ".join(" ".join(filter(None, words)).capitalize() + "." for words in sentences))
    assert document_is_consistent(document)
    assert all(event.happened for event in document.events if event.date or event.end_date)


@settings(max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 7), st.sampled_from(LABELS), st.integers(0, 7), st.floats(0, 1)), max_size=25))
def test_whatever_the_linker_finds_only_what_agrees_is_kept(engine, found):
    text = "Fever began on 3/4/2019. A scan on 3/6/2019 showed an abscess. The drain was removed on 3/9/2019."
    spans = [(it, text.index(it)) for it in ("Fever", "scan", "showed", "abscess", "drain")]
    document = Document("note", text)
    document.events = [Event(f"e{n}", at, at + len(word), word) for n, (word, at) in enumerate(spans)]
    document.times = [
        Time(f"t{day}", at := text.index(f"3/{day}"), at + 8, f"3/{day}/2019", "DATE", value=f"2019-03-0{day}")
        for day in (4, 6, 9)
    ]
    note, ids = engine.runtime.note(document), [mention.id for mention in document.mentions()]
    TimelineStage(engine.runtime).annotate(note)
    links = [Link(ids[a], ids[b], label, confidence, "svm") for a, label, b, confidence in found]
    document.links = agreeing(document, links, engine.runtime.pack.settings.relations)
    assert document_is_consistent(document)
    assert any(event.date for event in document.events)


def test_the_checker_sees_an_order_that_the_dates_deny():
    document = Document("note", "")
    document.events = [Event("e1", 0, 0, "", date="2019-03-09"), Event("e2", 0, 0, "", date="2019-03-04")]
    assert document_is_consistent(document)
    document.links = [Link("e1", "e2", "BEFORE")]
    assert not document_is_consistent(document)


def test_timelines_of_whole_notes_are_consistent(engine):
    texts = [document.text for document in Corpus.load(SHIPPED_CORPUS).documents if document.links][::15]
    documents = list(engine.pipe(texts))
    assert all(len(document.links) > 10 and document_is_consistent(document) for document in documents)
