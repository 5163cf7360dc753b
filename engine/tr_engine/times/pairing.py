"""Joining each landmark to the time in the text that dates it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from tr_engine.analysis.note import Note
from tr_engine.language.spans import Span
from tr_engine.language.words import engine_words
from tr_engine.times import header
from tr_engine.times.context import aside_lead, has_past_verb, has_word, is_background, parting, sentence_at, tense_at
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import (
    ADMISSION,
    CUE,
    DISCHARGE,
    EVENT,
    HEADING,
    HINT,
    LABEL,
    MENTION,
    ONSET,
    SURGERY,
    TREATMENT,
    WRITING,
    Landmark,
)
from tr_engine.times.reading import AFTER, BEFORE

CONJUNCTION = engine_words("Conjunction", 'Words that add a further date or clause: "and".')

_LONGEST_MENTION_GAP = 8
_LONGEST_TITLE = 10
_COLUMN_GAP = re.compile(r"\s\s|[\t\n|]")


class Pairing:
    """Joins landmarks to the dates and clock times of one note."""

    def __init__(self, note: Note, points: Sequence[Expression]) -> None:
        self.note = note
        self.points = points
        self._firsts = [it.first for it in points]

    def landmarks(self, spans: Sequence[Span]) -> list[Landmark]:
        """The landmarks of these spans with their times, in the order in which they come to hold."""
        found = list(map(Landmark.of, spans))
        header.date_labels(self.note, [it for it in found if it.role == LABEL], self.points)
        for landmark in (it for it in found if it.role not in (LABEL, CUE)):
            landmark.time = self.time_of(landmark)
        found += self._repeats(found)
        header.split_stays(found, self.points)
        header.admit_to_unit(found)
        found = header.read_unlabelled(self.note, found)
        found += header.guess_admission(self.note, found, self.points)
        claimed = {it.time for it in found if it.kind not in (WRITING, TREATMENT)}
        found = [it for it in found if not (it.kind == WRITING and it.role == HINT and it.time in claimed)]
        for landmark in found:
            if landmark.time and landmark.kind not in landmark.time.dates:
                landmark.time.dates += (landmark.kind,)
        return sorted(found, key=lambda it: it.position)

    def time_of(self, landmark: Landmark) -> Expression | None:
        """The time of a landmark in prose: one that follows in its clause, or else one earlier in its sentence."""
        place = bisect_left(self._firsts, landmark.last)
        if place and (inside := self.points[place - 1]).last > landmark.first:
            return inside if landmark.kind in (WRITING, HEADING) or not inside.has_landmark else None
        start, stop = sentence_at(self.note, landmark.first)
        later = self.points[place : bisect_left(self._firsts, stop)]
        earlier = self.points[bisect_left(self._firsts, start) : place]
        following = next((it for it in later[:1] if self._can_date(it, landmark)), None)
        preceding = next((it for it in reversed(earlier) if self._can_date(it, landmark)), None)
        after_verb = landmark.kind in (ADMISSION, DISCHARGE) and landmark.role in (EVENT, HINT)
        ahead = parting(self.note, landmark.last, following.first, after_verb) if following else "hard"
        if following and self._moves_on(landmark, following):
            ahead = "hard"
        if landmark.role == MENTION:
            if ahead == "soft" and landmark.kind == SURGERY and following and self._is_jotted(landmark, following):
                return following
            if following and not ahead and following.first - landmark.last <= _LONGEST_MENTION_GAP:
                return None if self._is_title(landmark, following) else following
            opens = preceding and self._heads_item(preceding, start) and landmark.first - preceding.last <= 4
            return (
                preceding
                if preceding and opens and not parting(self.note, preceding.last + 1, landmark.first)
                else None
            )
        if not ahead:
            return following
        if preceding and preceding.reading.direction == BEFORE and preceding.first > start + 2:
            preceding = next((it for it in earlier if it is not preceding and it.first <= start + 2), None)
        leans_back = following is not None and following.reading.direction == BEFORE
        return preceding or (following if ahead != "hard" and not leans_back else None)

    def _repeats(self, landmarks: Sequence[Landmark]) -> list[Landmark]:
        """An operation "on 2/25 and 2/27" was done again on the second of them."""
        repeats = []
        for landmark in (it for it in landmarks if it.kind == SURGERY and it.role != LABEL):
            place = bisect_left(self._firsts, landmark.position)
            if landmark.time and landmark.time.first >= landmark.last and place < len(self.points):
                later, alike = (
                    self.points[place],
                    self.points[place].reading.form == landmark.time.reading.form == "date",
                )
                joined = later.first == landmark.position + 1 and has_word(
                    self.note, CONJUNCTION, landmark.position, later.first
                )
                if (
                    alike
                    and joined
                    and self.note.tokens.lower[later.last : later.last + 1] in ([], ["."], [","], [";"])
                ):
                    repeats.append(replace(landmark, again=True, time=later))
        return repeats

    def _heads_item(self, time: Expression, sentence_start: int) -> bool:
        """Whether a time opens its sentence, or an item of a list such as "Operations: 3/4 washout; 3/6 closure"."""
        return time.first <= sentence_start + 1 or self.note.tokens.lower[time.first - 1] in (":", ";")

    def _moves_on(self, landmark: Landmark, time: Expression) -> bool:
        """In "2.3 on arrival, peaked two days later", the offset counts from the landmark and does not date it."""
        between = self.note.tokens.lower[landmark.last : time.first]
        new_clause = "," in between[:-1] or (
            landmark.kind == ADMISSION and has_past_verb(self.note, landmark.last, time.first)
        )
        arrives = landmark.kind == ADMISSION and landmark.role == HINT
        new_clause = new_clause or (arrives and has_word(self.note, CONJUNCTION, landmark.last, time.first))
        return time.reading.direction == AFTER and time.reading.since is None and new_clause

    def _is_jotted(self, landmark: Landmark, time: Expression) -> bool:
        """A sentence with no verb that names an operation and then a day says when it was done."""
        close = time.first - landmark.last <= _LONGEST_MENTION_GAP and time.reading.precision == "day"
        plain = time.reading.names_month or time.reading.since == ADMISSION
        return close and plain and tense_at(self.note, time.first, time.last) is None

    def _is_title(self, landmark: Landmark, time: Expression) -> bool:
        """In the first line, "Burn Unit   3/4/2020" dates the note and no burn."""
        text, gap = self.note.tokens.text, self.note.tokens.starts[time.first - 1]
        first_line = not any(map(self.note.tokens.starts_line, range(1, min(landmark.last, _LONGEST_TITLE))))
        return first_line and landmark.last <= _LONGEST_TITLE and bool(_COLUMN_GAP.search(text, gap, time.start))

    def _can_date(self, time: Expression, landmark: Landmark) -> bool:
        reading = time.reading
        if landmark.kind == ONSET and reading.is_count:
            return False
        vague_before = reading.precision != "day" and time.first < landmark.first
        if landmark.kind == ADMISSION and vague_before and is_background(self.note, time.first):
            return False
        if reading.since == landmark.kind:
            # "On POD 2 he went back to theatre" dates a new operation, and "POD 2 from a colectomy" does not.
            return landmark.kind == SURGERY and reading.is_count and landmark.role == EVENT
        lead = aside_lead(self.note, time.first) if time.first != landmark.last else None
        return lead is None or (lead == "aside" and landmark.kind == TREATMENT)
