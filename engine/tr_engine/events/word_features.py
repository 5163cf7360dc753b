"""What the event tagger sees of each word. It is hashed, so a model holds no word of a note."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.events.terms import term_classes, type_of
from tr_learners.linear import packed
from tr_learners.sequence import Windows, hashes

_WINDOWS = Windows(
    [
        *("word", "lemma", "ending", "long_ending", "shape", "tag", "dep", "term", "term place", "kind", "kind tag"),
        *("word@-1", "word@1", "word@-2", "word@2", "word@-1 word", "word word@1", "lemma tag", "lemma dep"),
        *("tag@-1 tag", "tag tag@1", "tag@-1 tag tag@1", "shape tag", "shape@1 kind", "term@-1", "term@1"),
        *("term@-1 term", "term term@1", "kind@-1 kind kind@1", "kind@1 kind@2", "kind@-2 kind@-1 tag"),
        *("word@-1 kind", "word@1 kind", "word kind@1", "word kind@-1", "tag kind@1", "tag kind@-1", "place@1"),
        *("head dep", "head_term dep", "head_term dep kind", "phrase_term", "phrase_term kind", "phrase_term tag"),
        *("phrase_word", "governor role", "role kind", "section kind", "section tag", "object_kind kind"),
        *("beginning", "length tag kind", "governor role kind"),
    ]
)
_CONJUNCT, _CASE, _OBJECT, _PASSIVE_SUBJECT = hashes(["conj", "case", "obj", "nsubj:pass"])
_PREMODIFIERS = frozenset({"compound", "amod", "nummod", "flat"})


def phrase_heads_of(note: Note) -> list[int]:
    """For each word, the noun that it modifies from the left ("pain" for "right groin"), or else itself."""
    parse = note.parse
    heads = list(range(len(parse)))
    for word in reversed(range(len(parse))):
        if parse.dep[word] in _PREMODIFIERS and parse.head[word] > word:
            heads[word] = heads[parse.head[word]]
    return heads


@lru_cache(maxsize=1000)
def _mark(character: str) -> str:
    return "9" if character.isdigit() else "A" if character.isupper() else "a" if character.isalpha() else character


@lru_cache(maxsize=1000)
def _shape(marks: str) -> str:
    return re.sub(r"(.)\1+", r"\1\1", marks)


@lru_cache(maxsize=50_000)
def _spelling(written: str, lemma: str, maybe_name: bool) -> bytes:
    """The hashes of a word, its lemma, its two endings, its beginning, its length and its shape, packed."""
    word, shape = written.lower(), _shape("".join(map(_mark, written)))
    # Names and numbers are seen only as shapes, so that not even their hashes reach a model.
    if "9" in shape or (maybe_name and shape.startswith("Aa")):
        word = lemma = shape
    return packed((word, lemma, word[-3:], word[-5:], word[:4], str(min(len(word) // 3, 4)), shape))


@lru_cache(maxsize=1000)
def _kind(term: str) -> str:
    return type_of(term) or term


def features(note: Note) -> NDArray[np.uint32]:
    """The hashed features of each word of the parse."""
    parse, text = note.parse, note.tokens.text
    terms, places = note.derived(term_classes)
    written = map(text.__getitem__, map(slice, parse.start, parse.end))
    names = [pos == "PROPN" and not place for pos, place in zip(parse.pos, places, strict=True)]
    spelt = np.frombuffer(b"".join(map(_spelling, written, parse.lemma, names)), np.uint32).reshape(-1, 7)
    word, lemma, ending, long_ending, beginning, length, shape = spelt.T
    term, kind, dep = hashes(terms), hashes(map(_kind, terms)), hashes(parse.dep)
    own, heads = np.arange(len(parse)), np.array(parse.head, np.intp)
    heads = np.where(heads == ROOT, own, heads)
    phrase = np.array(note.derived(phrase_heads_of), np.intp)
    # What governs a word's phrase, or the list that the phrase is in.
    conjuncts = own.copy()
    for at in np.flatnonzero(dep == _CONJUNCT):
        conjuncts[at] = conjuncts[heads[at]]
    listed = conjuncts[phrase]
    marker, object_kind = np.zeros_like(word), np.zeros_like(word)
    marker[heads[dep == _CASE]] = word[dep == _CASE]
    objects = (dep == _OBJECT) | (dep == _PASSIVE_SUBJECT)
    object_kind[heads[objects]] = kind[objects]
    sections = hashes(note.section_at(first).name for first, _ in note.sentences)
    columns = {
        "word": word,
        "lemma": lemma,
        "ending": ending,
        "long_ending": long_ending,
        "beginning": beginning,
        "length": length,
        "shape": shape,
        "tag": hashes(parse.tag),
        "dep": dep,
        "term": term,
        "kind": kind,
        "place": hashes(places),
        "head": lemma[heads],
        "head_term": term[heads],
        "phrase_term": term[phrase],
        "phrase_word": lemma[phrase],
        "governor": lemma[heads[listed]],
        "role": dep[listed] ^ marker[listed],
        "object_kind": object_kind,
        "section": sections[parse.sentence],
    }
    return _WINDOWS.features(columns, parse.sentence)
