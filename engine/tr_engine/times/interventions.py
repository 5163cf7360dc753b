"""The operation that a count implies where no rule names one: whatever was last done to the patient."""

from collections.abc import Iterator
from itertools import pairwise

from tr_engine.language.words import engine_words
from tr_engine.times.context import FUTURE, in_one_paragraph, sentence_number, tense_at
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import SURGERY, Landmark
from tr_engine.times.pairing import Pairing

INTERVENTION = engine_words(
    "Intervention", "Verbs that may tell of an operation, if a later count shows there was one."
)
BEDSIDE_THING = engine_words("BedsideThing", "Things that are put in or taken out with no operation.")

_SENTENCES_BACK = 6
_NEIGHBOURS = 4


def done_before(pairing: Pairing, kind: str, count: Expression) -> Landmark | None:
    """The last such verb in the sentences of its section before a count, with its time if it has one."""
    note = pairing.note
    words, own = note.tokens.lower, sentence_number(note, count.first)
    start = max(note.sentences[max(0, own - _SENTENCES_BACK)][0], note.section_at(count.first).first)
    for first, last, _ in reversed(list(note.pack.words(INTERVENTION).find(words, start, note.sentences[own][0]))):
        opening, end = note.sentences[sentence_number(note, first)]
        near = max(opening, first - _NEIGHBOURS), min(end, last + _NEIGHBOURS)
        if not any(note.pack.words(BEDSIDE_THING).find(words, *near)) and tense_at(note, first, last) != FUTURE:
            landmark = Landmark(kind, first, last)
            landmark.time = pairing.time_of(landmark)
            return landmark
    return None


def restarts(pairing: Pairing) -> Iterator[Landmark]:
    """Each such verb with a day of its own that stands between two counts of a paragraph, where the count drops."""
    counts = (it for it in pairing.points if it.reading.since == SURGERY and it.reading.is_count)
    for earlier, later in pairwise(counts):
        drops = (later.reading.amount or 0) < (earlier.reading.amount or 0)
        if drops and in_one_paragraph(pairing.note, earlier.first, later.first):
            done = done_before(pairing, SURGERY, later)
            if done and done.time and done.has_day and done.time.first > earlier.first:
                yield done
