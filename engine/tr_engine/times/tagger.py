"""A linear SVM tagger behind the span rules. What it finds has a type, and an unknown value."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tr_engine.analysis.note import Note
from tr_engine.cascade.model import Part
from tr_engine.document import Time
from tr_engine.formats.labels import TIME_TYPES
from tr_engine.language.words import engine_words
from tr_engine.times.paper_features import NUMBER_WORDS
from tr_engine.times.span_tasks import TIME
from tr_learners.sequence import Constraints, Tagged, Windows, hashes, tag

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training
    from tr_engine.runtime import Runtime

_CLASSES = [
    name if name in NUMBER_WORDS else engine_words(name, "A class of words that the time tagger sees.")
    for name in ("Unit", "Weekday", "PartOfDay", "Way", *NUMBER_WORDS, "Measure", "Month")
]
_UNKNOWN = {"DATE": "XXXX-XX-XX", "TIME": "XXXX-XX-XXTXX:XX", "DURATION": "PXX", "FREQUENCY": "R"}
# The rules have taken nearly every real time, so what is left is more often a dose or a laboratory value.
_EAGERNESS = -0.6
_WINDOWS = Windows(
    [
        *(f"{column}@{at}" for column in ("word", "kind") for at in range(-2, 3)),
        *("ending", "word@-1 word", "word word@1", "word@-1 kind", "kind word@1", "kind@-1 kind kind@1"),
    ]
)


def _part_name(runtime: "Runtime") -> str:
    return f"time-tagger.{runtime.profile}"


def tagged_times(runtime: "Runtime", note: Note) -> list[Time]:
    """The times that no rule found and no blocker forbids; none if the model has no tagger."""
    name, tokens = _part_name(runtime), note.tokens
    if name not in runtime.model.parts or not len(tokens):
        return []
    finder = runtime.finder(TIME)
    barred = [at for spans in finder.choose(finder.candidates(note)) for it in spans for at in range(it.first, it.last)]
    given = Constraints([first for first, _ in note.sentences], barred)
    found = []
    model = runtime.built(name, lambda: runtime.model.linear(name))
    for first, last, label in tag(model, _features(note), given, _EAGERNESS):
        start, end, kind = tokens.starts[first], tokens.ends[last - 1], TIME_TYPES[label]
        found.append(Time("", start, end, note.document.text[start:end], kind, "svm time-tagger", value=_UNKNOWN[kind]))
    return found


def train(training: "Training") -> None:
    """Fit the tagger on the notes that mark their times."""
    from tr_learners.sequence_fitting import TaggedText, fit_tagger

    notes = [note for note in training.notes if note.document.times]
    texts = [
        TaggedText(_features(note), _gold(note), int(not training.corpus_of[note].ranks), name=note.document.text)
        for note in notes
    ]
    if len(texts) > 1:
        arrays = fit_tagger(texts, len(TIME_TYPES)).to_arrays()
        training.keep(_part_name(training.runtime), Part(labels=list(TIME_TYPES)), arrays, notes, parsed=False)


def _gold(note: Note) -> list[Tagged]:
    ranges = ((note.tokens.covering(time.start, time.end), time.type) for time in note.document.times)
    return [
        Tagged(first, last, TIME_TYPES.index(kind) if kind else -1) for (first, last), kind in ranges if first < last
    ]


def _features(note: Note) -> NDArray[np.uint32]:
    lists, words = [(name, note.pack.words(name)) for name in _CLASSES], note.tokens.lower

    def kind_of(word: str) -> str:
        if word[0].isdigit():
            return "9" * min(len(word), 5)
        return next((name for name, listed in lists if word in listed), "word" if word.isalpha() else word)

    kinds = {word: kind_of(word) for word in set(words)}
    columns = {"word": words, "kind": map(kinds.__getitem__, words), "ending": (word[-3:] for word in words)}
    return _WINDOWS.features({name: hashes(column) for name, column in columns.items()}, note.sentence_of)
