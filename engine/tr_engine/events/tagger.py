"""The learned tagger that finds the events which no rule does."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.document import Event
from tr_engine.errors import ModelError
from tr_engine.events.terms import term_classes
from tr_engine.model import Part
from tr_learners.linear import LinearModel
from tr_learners.sequence import FIRST_LABEL, Constraints, Tagged, Windows, tag

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime
    from tr_engine.training import Training

PART = "event-tagger"

#: A missed event is lost to every later stage, so doubtful words are taken.
EAGERNESS = 0.15
_HELPING_WEIGHT = 0.4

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
    phrase_heads, markers, objects = list(range(len(parse))), [""] * len(parse), [""] * len(parse)
    for word in reversed(range(len(parse))):
        head, dep = heads[word], parse.dep[word]
        if dep in _PREMODIFIERS and head > word:
            phrase_heads[word] = phrase_heads[head]
        elif dep == "case":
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


class Tagger:
    """A model's event tagger, limited to the types that the pack has."""

    def __init__(self, model: LinearModel, labels: Sequence[str], wanted: Sequence[str]) -> None:
        self.model = model
        self.labels = labels
        self._unwanted = [number for number, label in enumerate(labels) if label not in wanted]

    @classmethod
    def of(cls, runtime: "Runtime") -> "Tagger | None":
        """The tagger in the runtime's model, if it has one."""
        if (part := runtime.model.parts.get(PART)) is None:
            return None
        try:
            model = LinearModel.from_arrays(runtime.model.arrays(PART))
        except (KeyError, ValueError):
            model = None
        if model is None or model.bias.shape[1] != FIRST_LABEL + len(part.labels):
            raise ModelError(f"{runtime.model.origin}: {PART}.npz is damaged; copy or train the model again")
        return cls(model, part.labels, runtime.pack.settings.event_types)

    def tag(self, note: Note, barred: Sequence[int], fixed: Sequence[Tagged]) -> list[Tagged]:
        """Runs of words that are events. They leave out the `barred` words, and take in the `fixed` runs."""
        starts = np.flatnonzero(np.diff(note.parse.sentence, prepend=-1)).tolist()
        return tag(self.model, features(note), Constraints(starts, barred, fixed, self._unwanted), EAGERNESS)


def teaches(note: Note) -> bool:
    """Whether a labelled note marks all its events, and gives most of them a type."""
    events = note.document.events
    return note.document.full and 2 * sum(event.type is not None for event in events) > len(events)


def fit(notes: Sequence[Note], helping: Sequence[Note], labels: Sequence[str]) -> LinearModel:
    """A tagger that follows the conventions of `notes`, and learns what it can from the `helping` ones."""
    from tr_learners.sequence_fitting import TaggedText, fit_tagger

    def text_of(note: Note, domain: int, weight: float) -> TaggedText:
        spans = [span for event in note.document.events if (span := _tagged(note, event, labels))]
        return TaggedText(note.derived(features), spans, domain, weight, note.document.text)

    texts = [text_of(note, 0, 1.0) for note in notes] + [text_of(note, 1, _HELPING_WEIGHT) for note in helping]
    return fit_tagger(texts, len(labels))


def train(training: "Training") -> None:
    """Fit the tagger, unless fewer than two notes teach it."""
    teaching = [note for note in training.notes if teaches(note)]
    own = [note for note in teaching if training.corpus_of[note].ranks]
    if len(own) > 1:
        labels = list(training.runtime.pack.settings.event_types)
        model = fit(own, [note for note in teaching if not training.corpus_of[note].ranks], labels)
        training.keep(PART, Part(labels=labels), model.to_arrays(), teaching, parsed=True)


def _tagged(note: Note, event: Event, labels: Sequence[str]) -> Tagged | None:
    words = note.parse.covering(event.start, event.end)
    if not words:
        return None
    # Corpora differ on whether the article belongs to the span.
    article = len(words) > 1 and note.parse.tag[words.start] in ("DT", "PRP$")
    return Tagged(words.start + article, words.stop, labels.index(event.type) if event.type in labels else -1)
