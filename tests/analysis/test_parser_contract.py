"""What holds of a parse, whichever back end made it."""

import pickle
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tr_engine.analysis.constituents import constituents
from tr_engine.analysis.discourse import discourse
from tr_engine.analysis.parse import ROOT
from tr_engine.analysis.parsers import CachedParser
from tr_engine.analysis.roles import roles

STORY = "The rash was caused by penicillin. She fainted because she bled.\n1. He was transferred to hospice."
PIECES = [
    "He",
    "was",
    "and",
    "but",
    "then",
    "because",
    "to",
    "of",
    "by",
    "is",
    "that",
    "fell",
    "pain",
    "3/14",
    "b.i.d.",
    "c/o",
    "1.",
    "(",
    ")",
    ",",
    ";",
    ".",
    ":",
    "\n",
    "�",
    "é",
    "😀",
]


@pytest.fixture(scope="module", params=["spacy_parser", "stanza_parser"])
def parser(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("text", "word", "label", "head"),
    [
        ("He was transferred to hospice.", "he", "nsubj:pass", "transferred"),
        ("He was transferred to hospice.", "to", "case", "hospice"),
        ("HE WAS TRANSFERRED TO HOSPICE.", "hospice", "obl", "transferred"),
        ("The rash was caused by penicillin.", "penicillin", "obl:agent", "caused"),
        ("She vomited yesterday.", "yesterday", "obl:tmod", "vomited"),
        ("She fainted because she bled.", "bled", "advcl", "fainted"),
        ("He is stable.", "is", "cop", "stable"),
    ],
)
def test_labels_are_universal_dependencies(read, parser, text, word, label, head):
    parse = read(text, parser).parse
    index = parse.lower.index(word)
    assert (parse.dep[index], parse.lower[parse.head[index]]) == (label, head)


def test_words_are_ours(read, parser):
    text = "Pt c/o pain on 3/14, K 4.7, takes Lasix b.i.d. per Dr. Roe"
    parse = read(text, parser).parse
    words = [text[start:end] for start, end in zip(parse.start, parse.end, strict=True)]
    assert " ".join(words) == "Pt c/o pain on 3/14 , K 4.7 , takes Lasix b.i.d. per Dr. Roe"


def test_the_layers_above_the_parse(read, parser):
    note = read(STORY, parser)
    word, trees = note.parse.lower.index, constituents(note)
    assert note.parse.lemma[word("transferred")] == "transfer"
    assert note.parse.verb_form(word("hospice")) == ("past", "simple", "passive", None)
    assert roles(note).role(word("transferred"), word("hospice")) == "A4"
    assert discourse(note).sense(word("fainted"), word("bled")) == "cause"
    assert trees.bracketed(trees.common(word("transferred"), word("hospice"))) == (
        "(VP (VBN transferred) (PP (IN to) (NP (NN hospice))))"
    )


@settings(max_examples=30)
@given(text=st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join))
def test_any_text_gives_one_tree_for_each_sentence(read, parser, text):
    note = read(text, parser)
    parse, trees = note.parse, constituents(note)
    assert [parse.sentence[root] for root in parse.roots] == list(range(len(note.sentences)))
    assert sorted(parse.top_down) == list(range(len(parse)))
    covered = "".join(note.tokens.text[start:end] for start, end in zip(parse.start, parse.end, strict=True))
    assert covered == "".join(note.tokens.text.split())
    for word, head in enumerate(parse.head):
        assert (head == ROOT) == (parse.dep[word] == "root")
        assert all(node.holds(word) for node in trees.leaf(word).upwards())
        assert all(each.first <= each.head < each.last for each in roles(note).arguments(word))
        assert all(each.arg2 for each in discourse(note).relations(parse.sentence[word]))


def test_batches_and_threads_change_nothing(read, parser):
    notes = [read(text, parser) for text in (STORY, "", "She vomited yesterday.", STORY)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda note: parser.parse([note])[0], notes)) == parser.parse(notes)


def test_a_copy_travels_without_its_model_and_loads_offline(read, parser, monkeypatch):
    expected = read(STORY, parser).parse
    packed = pickle.dumps(parser)
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **options: attempts.append(address) or [])
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    assert len(packed) < 1000
    assert read(STORY, pickle.loads(packed)).parse == expected
    assert not attempts


def test_the_cache_returns_the_same_parse_and_outlives_damage(read, parser, tmp_path, monkeypatch):
    monkeypatch.setenv("TR_ENGINE_CACHE", str(tmp_path))
    cached = CachedParser(parser)
    expected = read(STORY, cached).parse
    [entry] = tmp_path.rglob("parse.*")
    entry.write_bytes(b"\x81damaged")
    assert read(STORY, cached).parse == expected
    monkeypatch.setattr(parser, "parse", None)
    assert read(STORY, cached).parse == expected
