"""What the event tagger sees of each word. It is hashed, so a model holds no word of a note."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.events.terms import term_classes
from tr_learners.sequence import Windows

_WINDOWS = Windows(
    [
        *("word", "lemma", "ending", "long_ending", "shape", "tag", "dep", "term", "term place", "kind", "kind tag"),
        *("word@-1", "word@1", "word@-2", "word@2", "word@-1 word", "word word@1", "lemma tag", "lemma dep"),
        *("tag@-1 tag", "tag tag@1", "tag@-1 tag tag@1", "shape tag", "shape@1 kind", "term@-1", "term@1"),
        *("term@-1 term", "term term@1", "kind@-1 kind kind@1", "kind@1 kind@2", "kind@-2 kind@-1 tag"),
        *("word@-1 kind", "word@1 kind", "word kind@1", "word kind@-1", "tag kind@1", "tag kind@-1", "place@1"),
        *("head dep", "head_term dep", "head_term dep kind", "phrase_term", "phrase_term kind", "phrase_term tag"),
        *("phrase_word", "role", "role kind", "section kind", "section pos", "object_kind kind"),
    ]
)
_PREMODIFIERS = frozenset({"compound", "amod", "nummod", "flat"})


def phrase_heads_of(note: Note) -> list[int]:
    """For each word, the noun that it modifies from the left ("pain" for "right groin"), or else itself."""
    parse = note.parse
    heads = list(range(len(parse)))
    for word in reversed(range(len(parse))):
        if parse.dep[word] in _PREMODIFIERS and parse.head[word] > word:
            heads[word] = heads[parse.head[word]]
    return heads


@lru_cache(maxsize=50_000)
def _shape(word: str) -> str:
    marks = "".join("9" if it.isdigit() else "A" if it.isupper() else "a" if it.isalpha() else it for it in word)
    return re.sub(r"(.)\1+", r"\1\1", marks)


def features(note: Note) -> NDArray[np.uint32]:
    """The hashed features of each word of the parse."""
    parse, text = note.parse, note.tokens.text
    terms, places = note.derived(term_classes)
    shapes = [_shape(text[start:end]) for start, end in zip(parse.start, parse.end, strict=True)]
    # Names and numbers are seen only as shapes, so that not even their hashes reach a model.
    hidden = [
        "9" in shape or (shape[:2] == "Aa" and pos == "PROPN" and not place)
        for shape, pos, place in zip(shapes, parse.pos, places, strict=True)
    ]
    words = [shape if hide else word for word, shape, hide in zip(parse.lower, shapes, hidden, strict=True)]
    lemmas = [word if hide else lemma for word, lemma, hide in zip(words, parse.lemma, hidden, strict=True)]
    kinds = [term if term.startswith("other") else term.partition(".")[0] for term in terms]
    heads = [word if head == ROOT else head for word, head in enumerate(parse.head)]
    phrase_heads, markers, objects = note.derived(phrase_heads_of), [""] * len(parse), [""] * len(parse)
    for word, (head, dep) in enumerate(zip(heads, parse.dep, strict=True)):
        if dep == "case":
            markers[head] = words[word]
        elif dep in ("obj", "nsubj:pass"):
            objects[head] = kinds[word]
    conjuncts = list(range(len(parse)))
    for word in parse.top_down:
        if parse.dep[word] == "conj":
            conjuncts[word] = conjuncts[heads[word]]
    roles = [f"{lemmas[heads[it]]} {parse.dep[it]} {markers[it]}" for it in conjuncts]
    sections = [note.section_at(first).name for first, _ in note.sentences]
    columns: dict[str, Iterable[str]] = {
        "word": words,
        "lemma": lemmas,
        "ending": [word[-3:] for word in words],
        "long_ending": [word[-5:] for word in words],
        "shape": shapes,
        "tag": parse.tag,
        "pos": parse.pos,
        "dep": parse.dep,
        "term": terms,
        "kind": kinds,
        "place": places,
        "head": map(lemmas.__getitem__, heads),
        "head_term": map(terms.__getitem__, heads),
        "phrase_term": map(terms.__getitem__, phrase_heads),
        "phrase_word": map(lemmas.__getitem__, phrase_heads),
        "role": map(roles.__getitem__, phrase_heads),
        "object_kind": objects,
        "section": map(sections.__getitem__, parse.sentence),
    }
    return _WINDOWS.features(columns, parse.sentence)
