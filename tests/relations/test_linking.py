"""What `annotate` does about links, with the shipped model."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tr_engine import Document, Engine, Event, Link
from tr_engine.formats.markup import parse_note
from tr_engine.mentions.ends import ends_of
from tr_engine.relations.candidates import candidates

NOTE = """\
He was [admitted](e1 OCCURRENCE) on [3/14/2019](t1 DATE). [Heparin](e2 TREATMENT) was [discontinued](e3 OCCURRENCE).
He slept. He ate. He walked. A [colonoscopy](e4 TEST PLANNED) will be done.
"""


@pytest.fixture(scope="module")
def linker():
    return Engine.load(only="relations")


def asked(engine, source):
    return [(link.from_id, link.type, link.to_id) for link in engine.annotate(parse_note(source, "n")).links]


def test_links_are_found_in_plain_text_and_say_why(linker):
    document = linker.annotate("She was extubated on 3/14/2019. The heparin was discontinued.")
    text = {mention.id: mention.text.lower() for mention in document.mentions()}
    found = {(text[link.from_id].split()[-1], link.type, text[link.to_id]) for link in document.links}
    assert {("extubated", "DURING", "3/14/2019"), ("heparin", "ENDED_BY", "discontinued")} <= found
    assert all(link.source.startswith(("rule ", "svm ")) and 0 < link.confidence <= 1 for link in document.links)


def test_exactly_the_given_pairs_are_classified_in_their_own_direction(linker):
    assert asked(linker, NOTE + "-> e1 ? t1, t1 ? e1, e3 ? e2, e4 ? e1") == [
        ("e1", "DURING", "t1"),
        ("t1", "DURING_INV", "e1"),
        ("e3", "ENDS", "e2"),
        ("e4", "AFTER", "e1"),
    ]


def test_typed_links_are_kept_even_if_odd(linker):
    assert asked(linker, NOTE + "-> e1 AFTER t1, e2 ? e3") == [("e1", "AFTER", "t1"), ("e2", "ENDED_BY", "e3")]


def test_an_empty_layer_of_links_stays_empty(linker):
    assert asked(linker, NOTE) == []


def test_links_to_the_times_of_the_document(linker):
    source = "-> date=2019-03-20\n" + NOTE + "-> e4 ? DCT, DCT ? e4, t1 ? DCT, DISCHARGE ? ADMISSION"
    assert [label for _, label, _ in asked(linker, source)] == ["AFTER", "BEFORE", "BEFORE", "AFTER"]


def test_events_without_types_are_linked(linker):
    text = "Heparin was discontinued."
    events = [Event("a", 0, 7, "Heparin"), Event("b", 12, 24, "discontinued")]
    [link] = linker.annotate(Document("n", text, events=events, layers={"times"})).links
    assert (link.from_id, link.type, link.to_id) == ("a", "ENDED_BY", "b")


@pytest.mark.parametrize("scheme", ["wide", "paper"])
def test_each_mention_has_a_bounded_number_of_candidates(linker, scheme):
    text = "fever, " * 600 + "Fever. " * 600
    events = [Event(f"e{n}", 7 * n, 7 * n + 5, "") for n in range(1200)]
    note = linker.runtime.note(Document("n", text, events=events))
    pairs = list(candidates(note, ends_of(note, events), scheme))
    assert 1000 < len(pairs) < 12 * len(events)
    assert all(pair.e1.index < pair.e2.index and len(pair.between) <= 61 for pair in pairs)


def test_wide_candidates_reach_past_the_neighbours(linker):
    document = parse_note("The [scan](e1) [showed](e2) a [cyst](e3), a [stone](e4) and a [mass](e5).", "n")
    note = linker.runtime.note(document)
    wide, paper = (
        {(pair.e1.mention.id, pair.e2.mention.id) for pair in candidates(note, ends_of(note, document.events), scheme)}
        for scheme in ("wide", "paper")
    )
    assert paper == {("e1", "e2"), ("e2", "e3"), ("e3", "e4"), ("e4", "e5")}
    assert paper | {("e1", "e4"), ("e1", "e5")} <= wide


WORDS = st.sampled_from(["fever", "was", "stopped", "after", "3/14", "(", ",", ".", "\n", " ", "and", "CT", "showed"])


@settings(max_examples=30)
@given(st.lists(WORDS, min_size=2, max_size=14), st.data())
def test_any_two_spans_get_a_relation_and_its_inverse(linker, words, data):
    text = "Seen " + " ".join(words)
    spans = st.tuples(st.integers(0, len(text) - 1), st.integers(1, 9))
    events = [Event(name, a, min(a + n, len(text)), "") for name in "ab" for a, n in [data.draw(spans)]]
    document = Document("n", text, datetime.date(2020, 1, 1), events=events, links=[Link("a", "b"), Link("b", "a")])
    there, back = linker.annotate(document).links
    assert linker.runtime.pack.settings.relations[there.type].inverse == back.type
