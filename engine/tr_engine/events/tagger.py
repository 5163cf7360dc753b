"""The learned tagger that finds the events which no rule does."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tr_engine.analysis.note import Note
from tr_engine.cascade.model import Part
from tr_engine.document import Event
from tr_engine.errors import ModelError
from tr_engine.events.phrases import openings
from tr_engine.events.terms import DRUG, term_classes, type_of
from tr_engine.events.word_features import features, phrase_heads_of
from tr_engine.support.notices import notify
from tr_learners.linear import LinearModel
from tr_learners.sequence import FIRST_LABEL, Constraints, Tagged, tag

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training
    from tr_engine.runtime import Runtime

PART = "event-tagger"

# Most nouns of the training notes are events, and most nouns of a dictated report are not. So the tagger is given
# the benefit of the doubt only in a phrase that holds a clinical term. The name of a drug is seldom anything else.
_WITH_TERM, _WITHOUT_TERM, _DRUG = 0.15, -0.35, 1.0
_HELPING_WEIGHT = 0.4
_SMALL_WORDS = frozenset({".", ",", ":", "DT", "PRP", "PRP$", "MD", "WDT", "WP", "EX", "LS"})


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
        model = runtime.model.linear(PART)
        if model.bias.shape[1] != FIRST_LABEL + len(part.labels):
            raise ModelError(f"{runtime.model.origin}: {PART}.npz is damaged; copy or train the model again")
        wanted = runtime.pack.settings.event_types
        if lacking := [label for label in part.labels if label not in wanted]:
            notify(f"the model's event tagger leaves out {', '.join(lacking)}, which the pack lacks; train it again")
        return cls(model, part.labels, wanted)

    def tag(self, note: Note, barred: Sequence[int], fixed: Sequence[Tagged]) -> list[Tagged]:
        """Runs of words that are events. They leave out the `barred` words, and take in the `fixed` runs."""
        starts = sorted(note.derived(openings))
        # A third of all words are such small ones, which are not worth scoring unless a listed term holds them.
        places = note.derived(term_classes)[1]
        small = [word for word, it in enumerate(note.parse.tag) if it in _SMALL_WORDS and not places[word]]
        given = Constraints(starts, [*barred, *small], fixed, self._unwanted)
        return tag(self.model, features(note), given, _recall_bias(note))


def _recall_bias(note: Note) -> NDArray[np.float64]:
    heads, classes = np.array(note.derived(phrase_heads_of)), note.derived(term_classes)[0]
    named = np.fromiter(map(bool, map(type_of, classes)), np.bool_)
    drugs = np.fromiter(map(DRUG.__eq__, classes), np.bool_)
    return np.where(drugs, _DRUG, np.where(named | named[heads], _WITH_TERM, _WITHOUT_TERM))


def is_typed(note: Note) -> bool:
    """Whether a labelled note gives most of its events a type."""
    events = note.document.events
    return 2 * sum(event.type is not None for event in events) > len(events)


def teaches(note: Note) -> bool:
    """Whether a labelled note marks all its events, and gives most of them a type."""
    return note.document.full and is_typed(note)


def train(training: "Training") -> None:
    """Fit the tagger to the conventions of the corpora that rank, unless fewer than two of their notes teach it.

    Any other corpus helps: it shares some weights and keeps others to itself.
    """
    from tr_learners.sequence_fitting import TaggedText, fit_tagger

    notes = {note: corpus for note, corpus in training.corpus_of.items() if is_typed(note)}
    if sum(teaches(note) and corpus.ranks for note, corpus in notes.items()) < 2:
        return
    labels, texts = list(training.runtime.pack.settings.event_types), []
    helping = [id(corpus) for corpus in training.corpora if not corpus.ranks]
    for note, corpus in notes.items():
        spans = [span for event in note.document.events if (span := _tagged(note, event, labels))]
        domain, weight = (0, 1.0) if corpus.ranks else (1 + helping.index(id(corpus)), _HELPING_WEIGHT)
        unknown = () if note.document.full else _nominal_words(note)
        texts.append(TaggedText(features(note), spans, domain, weight, note.document.text, unknown))
    training.keep(PART, Part(labels=labels), fit_tagger(texts, len(labels)).to_arrays(), notes, parsed=True)


def _nominal_words(note: Note) -> list[int]:
    """The words that an unmarked event could hold. The others are outside any, however few spans a note marks."""
    return [word for word, pos in enumerate(note.parse.pos) if pos in ("NOUN", "PROPN", "ADJ", "VERB", "X")]


def _tagged(note: Note, event: Event, labels: Sequence[str]) -> Tagged | None:
    words = note.parse.covering(event.start, event.end)
    if not words:
        return None
    # Corpora differ on whether the article belongs to the span.
    article = len(words) > 1 and note.parse.tag[words.start] in ("DT", "PRP$")
    return Tagged(words.start + article, words.stop, labels.index(event.type) if event.type in labels else -1)
