"""The short cuts taken in running spaCy's model change no parse."""

import shutil

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from tr_engine.analysis import spacy_model
from tr_engine.analysis.parser_input import ParserInput
from tr_engine.analysis.parsers import load_parser
from tr_engine.analysis.spacy_model import SpacyModel
from tr_engine.errors import SetupError
from tr_engine.locations import SHIPPED_PARSER

NOTE = """Mrs. Roe, who had been well until May, was admitted on 3/14 with fever and a cough.
What was the rash caused by? Pt c/o nausea s/p chemo, denies vomiting.
1. Lasix 40 mg p.o. b.i.d.
Stable
If the pain returns, she will call us, and we will repeat the scan that was done last week."""


def annotated(steps, vocab, sentences):
    docs = [Doc(vocab, words=words) for words in sentences]
    for step in steps:
        step(docs)
    return docs


@pytest.fixture(scope="module")
def model():
    return SpacyModel(SHIPPED_PARSER)


def test_the_parses_are_those_of_spacys_own_pipeline(read, model):
    sentences = [sentence.shown for sentence in ParserInput(read(NOTE)).sentences]
    nlp = spacy.load(SHIPPED_PARSER)
    for words, ours in zip(sentences, annotated(model.steps, model.nlp.vocab, sentences), strict=True):
        theirs = nlp(Doc(nlp.vocab, words=words))
        assert [(it.tag_, it.head.i, it.dep_) for it in ours] == [(it.tag_, it.head.i, it.dep_) for it in theirs]


@pytest.fixture(scope="module")
def other_model():
    return SpacyModel(SHIPPED_PARSER)


@settings(max_examples=15, deadline=None)
@given(words=st.lists(st.text("abcdeX1-", min_size=1, max_size=8), min_size=2, max_size=40))
def test_earlier_notes_change_no_digit_of_a_words_vector(model, other_model, words):
    annotated(model.steps, model.nlp.vocab, [words[::-2]])
    [after], [afresh] = (annotated(it.steps, it.nlp.vocab, [words]) for it in (model, other_model))
    assert (after.tensor == afresh.tensor).all()


def test_a_full_model_is_loaded_afresh_and_parses_alike(read, monkeypatch):
    expected, parser = read(NOTE).parse, load_parser()
    monkeypatch.setattr(spacy_model, "_SPELLINGS", 10)
    first = parser._model()
    assert read(NOTE, parser).parse == read(NOTE, parser).parse == expected
    assert parser._model() is not first


def test_a_damaged_model_gets_one_line(read, tmp_path):
    folder = shutil.copytree(SHIPPED_PARSER, tmp_path / "model")
    (folder / "parser" / "model").write_bytes(b"cut short")
    with pytest.raises(SetupError, match="cannot load this model"):
        read("He fell.", load_parser(f"spacy:{folder}")).parse  # noqa: B018
