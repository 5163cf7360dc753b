"""Whether a sentence looks back or ahead, by its verbs, its wording and its dates."""

import re
from bisect import bisect_left
from functools import reduce
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.document import Time
from tr_engine.language.words import engine_words
from tr_engine.times.key_days import key_days
from tr_engine.times.partial_date import is_earlier

ORDER_WORD = engine_words("OrderWord", "Verbs that open an order, as in `Repeat CBC`.")
FUTURE_WORD = engine_words("FutureWord", "Words which show that a sentence looks ahead.")
PAST_WORD = engine_words("PastWord", "Words which show that a sentence with no verb looks back.")
TODAY_WORD = engine_words("TodayWord", "Words which show that a date just after them is the day of writing.")
NEXT_CLAUSE = engine_words(
    "PlanClause", "Words that open a clause of plans, whose date is not that of the clause before."
)
LISTS = (ORDER_WORD, FUTURE_WORD, PAST_WORD, TODAY_WORD, NEXT_CLAUSE)

TIMINGS = ("earlier", "same_day", "later", "unknown", "none")
MOODS = ("past", "ahead", "order", "present", "verbless")

_DAY = re.compile(r"(\d{4}|XXXX)-\d\d(-\d\d)?(?!-X)")
_NEAR = 14


class Dated(NamedTuple):
    """A date or clock time, and its range of tokens."""

    first: int
    last: int
    time: Time


class Outlook:
    """The mood of each sentence, and the day on which the note seems to have been written."""

    def __init__(self, note: Note) -> None:
        self._note = note
        self.moods = [self._mood(number) for number in range(len(note.sentences))]
        spans = ((note.tokens.covering(it.start, it.end), it) for it in note.document.times)
        dates = (Dated(*span, it) for span, it in spans if it.type in ("DATE", "TIME") and span[0] < span[1])
        self._dates = sorted(dates, key=lambda it: it.first)
        self._firsts = [it.first for it in self._dates]
        stated = self._stated_day()
        told = [_day(it.time) for it in self._dates if self._is_told(it, has_dateline=bool(stated))]
        #: The day of writing, or else the latest that is told as past.
        self.present = stated if note.document.date else reduce(_later, told, stated)
        #: The day of writing came with the note or heads it, and nothing later is told as past.
        self.is_dated = bool(stated) and self.present == stated

    def _stated_day(self) -> str:
        if self._note.document.date or not self._dates:
            return str(self._note.document.date or "")
        writing = key_days(self._note).writing
        return found[0] if writing and writing.stated and (found := _DAY.match(str(writing.date))) else ""

    def nearest(self, first: int, last: int) -> Dated | None:
        """The date nearest to some tokens, in their sentence and with no semicolon or "and will" between."""
        note, place = self._note, bisect_left(self._firsts, first)
        near = []
        for it in self._dates[max(place - 1, 0) : place + 1]:
            start, stop = (last, it.first) if it.first >= first else (it.last, first)
            together = note.sentence_of[it.first] == note.sentence_of[first] and stop - start < _NEAR
            if (
                together
                and ";" not in (between := note.tokens.lower[start:stop])
                and not self._has(NEXT_CLAUSE, start, stop)
            ):
                near.append((stop - start + 5 * between.count(","), it.first, it))
        return min(near)[2] if near else None

    def last_before(self, token: int) -> Dated | None:
        """The last date that begins before a token."""
        return self._dates[place - 1] if (place := bisect_left(self._firsts, token)) else None

    def timing(self, dated: Dated) -> str:
        """How a date stands to the day of writing."""
        day, present = _day(dated.time), self.present
        if not (day and present) or day.startswith("X") != present.startswith("X"):
            return "unknown"
        size = min(len(day), len(present))
        if day[:size] == present[:size]:
            return "same_day" if size == len("YYYY-MM-DD") else "unknown"
        return "later" if is_earlier(present, day) else "earlier"

    def _is_told(self, dated: Dated, has_dateline: bool) -> bool:
        """Whether the date has come: it is told in the past tense, is today's, or heads the note or an entry."""
        number, lower = self._note.sentence_of[dated.first], self._note.tokens.lower
        in_header = number < 6 and self._note.section_at(dated.first).name in ("none", "other")
        if has_dateline:
            in_header = in_header and ":" in lower[max(dated.first - 1, 0) : dated.last + 1]
        today = self._has(TODAY_WORD, max(dated.first - 4, 0), dated.last)
        return today or self.moods[number] == "past" or (in_header and self.moods[number] != "ahead")

    def _mood(self, number: int) -> str:
        note, parse = self._note, self._note.parse
        words = parse.words_of(number)
        tags = set(parse.tag[words.start : words.stop])
        if "VBD" in tags and "MD" not in tags:
            return "past"
        if "MD" in tags or self._looks_ahead(*note.sentences[number]):
            return "ahead"
        opener = next((parse.lower[word] for word in words if parse.lower[word][0].isalpha()), "")
        if opener in note.pack.words(ORDER_WORD):
            return "order"
        if tags & {"VBZ", "VBP"}:
            return "present"
        return "past" if "VBN" in tags or self._has(PAST_WORD, *note.sentences[number]) else "verbless"

    def _looks_ahead(self, first: int, last: int) -> bool:
        """Whether these tokens hold a `FutureWord` that is no part of a `PastWord`, as "next" is of "the next day"."""
        pack, lower = self._note.pack, self._note.tokens.lower
        if not (ahead := {start for start, _, _ in pack.words(FUTURE_WORD).find(lower, first, last)}):
            return False
        return bool(ahead.difference(*(range(a, b) for a, b, _ in pack.words(PAST_WORD).find(lower, first, last))))

    def _has(self, name: str, first: int, last: int) -> bool:
        return any(self._note.pack.words(name).find(self._note.tokens.lower, first, last))


def _day(time: Time) -> str:
    return found[0] if (found := _DAY.match(time.value or "")) else ""


def _later(day: str, other: str) -> str:
    """The later of two days. One with a year wins over one without."""
    if day[:1].isdigit() != other[:1].isdigit():
        return day if day[:1].isdigit() else other
    return other if is_earlier(day, other) else day
