"""The feature sets of Sun, Rumshisky and Uzuner (2015), section 4.2, each a group of facts."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_facts import sentence_around
from tr_engine.document import Event
from tr_engine.formats.labels import TIME_TYPES
from tr_engine.language.facts import Vocabulary
from tr_engine.language.words import engine_words
from tr_engine.times.candidates import PREVIOUS, PREVIOUS_ABSOLUTE
from tr_engine.times.context import TENSE_WORDS
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE

FEATURE_SETS = ("A", "B", "C", "D1", "D2", "D3", "D4", "D5", "E")
NUMBER_WORDS = [
    engine_words(name, "Numbers in words, which the SVMs' feature set B does not tell apart.")
    for name in ("Ones", "Teens", "Tens", "OrdinalWord")
]
PAPER_FACTS = Vocabulary("paper")

_WINDOW = 8
_NUMBER = "#"


def _with_bigrams(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


def _number_words(note: Note) -> frozenset[str]:
    return frozenset(text for name in NUMBER_WORDS for text, _ in note.pack.words(name).entries)


def _words(note: Note, time: Expression | None) -> tuple[str, ...]:
    return tuple(note.tokens.lower[time.first : time.last]) if time else ()


@PAPER_FACTS.fact("surroundings", "words", group="A", feature=_with_bigrams)
def window(note: Note, t: Expression) -> tuple[str, ...]:
    """Its tokens, with eight on each side."""
    return tuple(note.tokens.lower[max(0, t.first - _WINDOW) : t.last + _WINDOW])


@PAPER_FACTS.fact("numberless_window", "words", group="B", feature=_with_bigrams, uses=NUMBER_WORDS)
def numberless_window(note: Note, t: Expression) -> tuple[str, ...]:
    """The same window, with "#" for each number in digits or words."""
    numbers = note.derived(_number_words)
    return tuple(_NUMBER if word[0].isdigit() or word in numbers else word for word in window(note, t))


def _events_in_order(note: Note) -> list[Event]:
    return sorted(note.document.events, key=lambda it: it.start)


def _events_beside(note: Note, t: Expression) -> list[Event]:
    first, last = sentence_around(note, t)
    if first == last:
        return []
    events, edges = note.derived(_events_in_order), (note.tokens.starts[first], note.tokens.ends[last - 1])
    low, high = (bisect_left(events, edge, key=lambda it: it.start) for edge in edges)
    return events[low:high]


@PAPER_FACTS.fact("event_types", "labels", group="C", values=lambda pack: pack.settings.event_types)
def event_types(note: Note, t: Expression) -> tuple[str, ...]:
    """The types of the events in its sentence, where the input gives events."""
    return tuple(dict.fromkeys(event.type for event in _events_beside(note, t) if event.type))


@PAPER_FACTS.fact("event_words", "words", group="C")
def event_words(note: Note, t: Expression) -> tuple[str, ...]:
    """The tokens of the events in its sentence, where the input gives events."""
    ranges = (note.tokens.covering(event.start, event.end) for event in _events_beside(note, t))
    return tuple(word for first, last in ranges for word in note.tokens.lower[first:last])


@PAPER_FACTS.fact("last_type", "label", group="D1", values=TIME_TYPES)
def last_type(_: Note, t: Expression) -> str | None:
    """The type of the time before it, which may be a duration or a frequency."""
    return t.follows.time.type if t.follows else None


@PAPER_FACTS.fact("last_text", "words", group="D2")
def last_text(note: Note, t: Expression) -> tuple[str, ...]:
    """The tokens of the time before it, of any type."""
    return _words(note, t.follows)


@PAPER_FACTS.fact("previous_text", "words", group="D3")
def previous_text(note: Note, t: Expression) -> tuple[str, ...]:
    """The tokens of the previous DATE or TIME."""
    return _words(note, t.anchors[PREVIOUS].time) if PREVIOUS in t.anchors else ()


@PAPER_FACTS.fact("previous_absolute_text", "words", group="D4")
def previous_absolute_text(note: Note, t: Expression) -> tuple[str, ...]:
    """The tokens of the previous absolute DATE or TIME."""
    return _words(note, t.anchors[PREVIOUS_ABSOLUTE].time) if PREVIOUS_ABSOLUTE in t.anchors else ()


@PAPER_FACTS.fact("last_dates", "label", group="D5", values=(ADMISSION, DISCHARGE))
def last_dates(_: Note, t: Expression) -> str | None:
    """Whether the time before it is the date of admission or of discharge."""
    return next((kind for kind in (ADMISSION, DISCHARGE) if t.follows and kind in t.follows.dates), None)


@PAPER_FACTS.fact("tense", "label", group="E", values=("past", "future"), uses=TENSE_WORDS)
def tense(_: Note, t: Expression) -> str | None:
    """The tense of its clause, by the nearest word of `TenseCue` or verb with a `PastEnding`."""
    return t.tense
