"""Where a note's story stands at each place: the latest time at which its main events happen."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.expression import Expression, sentence_number
from tr_engine.times.landmarks import ADMISSION, LABEL, WRITING, Landmark, Pairing, is_background
from tr_engine.times.reading import BEFORE

TENSE_CUE = engine_words("TenseCue", "Words that show whether a clause is past or future.")
PAST_ENDING = engine_words("PastEnding", "Endings of verbs in the past tense.")


class Moment(NamedTuple):
    """From this token on, the story stands at this time."""

    token: int
    time: Expression | None


def tense_at(note: Note, first: int, last: int) -> str | None:
    """past or future, by the nearest cue before these tokens in their sentence, or else the first after them."""
    if not note.sentences:
        return None
    start, stop = note.sentences[sentence_number(note, first)]
    words, cues = note.tokens.lower, note.pack.words(TENSE_CUE)
    endings = tuple(text for text, _ in note.pack.words(PAST_ENDING).entries)
    for low, high, nearest in ((max(start, first - 30), first, -1), (last, min(stop, last + 30), 0)):
        if found := list(cues.find(words, low, high)):
            return str(found[nearest][2])
        if any(len(word) > 4 and word.endswith(endings) for word in words[low:high]):
            return "past"
    return None


class Story:
    """The main line of times, without flashbacks, plans, old history and header fields."""

    def __init__(
        self,
        note: Note,
        pairing: Pairing,
        landmarks: Sequence[Landmark],
        opening: Callable[[int], Expression | None],
        happens_at: Callable[[Landmark], Expression | None],
    ) -> None:
        """`opening` gives the time at which a section starts, and `happens_at` the date that a header gives an event."""
        self.note = note
        self.pairing = pairing
        fields = {it.time for it in landmarks if it.role == LABEL and it.kind not in (ADMISSION, WRITING)}
        moments = [Moment(it.first, time) for it in note.sections if (time := opening(it.first))]
        moments += [Moment(it.last, time) for it in landmarks if not it.time and (time := happens_at(it))]
        told = -1
        for time in pairing.points:
            sentence = sentence_number(note, time.first)
            if time not in fields and not self._is_aside(time, sentence == told):
                moments.append(Moment(time.last, time))
                told = sentence
        self._moments = [Moment(-1, None), *sorted(moments, key=lambda it: it.token)]
        self._calendar = [
            it for it in self._moments if not it.time or it.time.reading.form in ("full", "date", "month")
        ]

    def at(self, token: int) -> Moment:
        """Where the story stands at a token."""
        return self._moments[bisect_right(self._moments, token, key=lambda it: it.token) - 1]

    def calendar_at(self, token: int) -> Moment:
        """The latest time in the story that names its month or year."""
        return self._calendar[bisect_right(self._calendar, token, key=lambda it: it.token) - 1]

    def _is_aside(self, time: Expression, sentence_has_time: bool) -> bool:
        note, reading = self.note, time.reading
        if not note.sentences:
            return True
        start = note.sentences[sentence_number(note, time.first)][0]
        before = note.tokens.lower[start : time.first]
        if self.pairing.has_aside_lead(time) or is_background(note, time.first):
            return True
        if len(before) <= 2:
            return False
        if sentence_has_time and (reading.direction == BEFORE or before.count("(") > before.count(")")):
            return True
        if reading.precision != "day" and not time.dates:
            return sentence_has_time
        return tense_at(note, time.first, time.last) == "future"
