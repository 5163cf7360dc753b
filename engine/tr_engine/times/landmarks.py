"""Landmarks, such as an admission or an operation, and the time in the text that dates each."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tr_engine.analysis.note import Note
from tr_engine.language.spans import Span
from tr_engine.times.context import aside_lead, parting, sentence_at
from tr_engine.times.expression import Expression
from tr_engine.times.reading import BEFORE

ADMISSION, DISCHARGE, WRITING, BIRTH, SURGERY = "admission", "discharge", "writing", "birth", "surgery"
#: The start of a course of drugs.
TREATMENT = "treatment"
#: A range of dates that gives both admission and discharge, and a date of dictation or signing.
STAY, SIGNATURE = "stay", "signature"
#: What a landmark's words do. The `role` capture of `tr_engine.times.span_tasks` describes each.
LABEL, EVENT, MENTION, HINT, CUE = ROLES = ("label", "event", "mention", "hint", "cue")

_LONGEST_LABEL_GAP = 30
_LONGEST_MENTION_GAP = 8


@dataclass(slots=True, eq=False)
class Landmark:
    """Tokens `first` up to `last`, which name something that other times are counted from."""

    kind: str
    first: int
    last: int
    role: str = EVENT
    #: It is a further one of its kind, as a second operation is.
    again: bool = False
    #: The word or number that tells it from others of its kind.
    which: str | None = None
    span: Span | None = None
    #: The time that the text states for it.
    time: Expression | None = None

    @classmethod
    def of(cls, span: Span) -> "Landmark":
        """The landmark that a rule found."""
        role, which = str(span.captures.get("role", EVENT)), span.captures.get("which")
        named = None if which is None else str(which)
        return cls(span.label.lower(), span.first, span.last, role, "again" in span.captures, named, span)

    @property
    def position(self) -> int:
        """The token from which it holds: after both its words and its date."""
        return max(self.last, self.time.last if self.time else 0)

    @property
    def has_day(self) -> bool:
        """Whether the text dates it to the day."""
        return self.time is not None and self.time.reading.precision == "day"


def latest(landmarks: Sequence[Landmark], token: int) -> Landmark | None:
    """The latest of some landmarks before a token, or else the first."""
    return landmarks[max(0, bisect_right(landmarks, token, key=lambda it: it.position) - 1)] if landmarks else None


class Pairing:
    """Joins landmarks to the dates and clock times of one note."""

    def __init__(self, note: Note, points: Sequence[Expression]) -> None:
        self.note = note
        self.points = points
        self._firsts = [it.first for it in points]

    def landmarks(self, spans: Sequence[Span]) -> list[Landmark]:
        """The landmarks of these spans with their times. A range for a stay becomes an admission and a discharge."""
        found = list(map(Landmark.of, spans))
        labels = [it for it in found if it.role == LABEL]
        for place, run in groupby(labels, key=lambda it: bisect_left(self._firsts, it.last)):
            self._date_labels(list(run), place)
        for landmark in (it for it in found if it.role not in (LABEL, CUE)):
            landmark.time = self.time_of(landmark)
        for stay in [it for it in found if it.kind == STAY and it.time]:
            stay.kind = ADMISSION
            following = bisect_left(self._firsts, stay.position)
            if following < len(self.points) and self.points[following].first - stay.position <= 3:
                found.append(Landmark(DISCHARGE, stay.first, stay.last, stay.role, span=stay.span))
                found[-1].time = self.points[following]
        claimed = {it.time for it in found if it.kind != WRITING}
        found = [it for it in found if not (it.kind == WRITING and it.role == HINT and it.time in claimed)]
        for landmark in found:
            if landmark.time and landmark.kind not in landmark.time.dates:
                landmark.time.dates += (landmark.kind,)
        return sorted(found, key=lambda it: it.position)

    def time_of(self, landmark: Landmark) -> Expression | None:
        """The time of a landmark in prose: one that follows in its clause, or else one earlier in its sentence."""
        place = bisect_left(self._firsts, landmark.last)
        if place and (inside := self.points[place - 1]).last > landmark.first:
            return inside if landmark.kind == WRITING or not inside.has_landmark else None
        start, stop = sentence_at(self.note, landmark.first)
        later = self.points[place : bisect_left(self._firsts, stop)]
        earlier = self.points[bisect_left(self._firsts, start) : place]
        following = next((it for it in later[:1] if self._can_date(it, landmark)), None)
        preceding = next((it for it in reversed(earlier) if self._can_date(it, landmark)), None)
        ahead = parting(self.note, landmark.last, following.first) if following else "hard"
        if landmark.role == MENTION:
            if following and not ahead and following.first - landmark.last <= _LONGEST_MENTION_GAP:
                return following
            opens = preceding and preceding.first <= start + 1 and landmark.first - preceding.last <= 4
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

    def _date_labels(self, labels: list[Landmark], place: int) -> None:
        """Labels with no date between them: the last takes the next date, or all take the row of dates below."""
        tokens, last = self.note.tokens, labels[-1]
        if place and (inside := self.points[place - 1]).last > labels[0].first:
            labels.pop(0).time = inside
        row = self.points[place : place + len(labels)]
        if not row or row[0].first - last.last > _LONGEST_LABEL_GAP:
            return
        new_lines = sum(map(tokens.starts_line, range(last.last, row[0].first + 1)))
        columns = [it for it in labels if not any(map(tokens.starts_line, range(it.last, last.first + 1)))]
        if new_lines and len(columns) > 1:
            for label, time in zip(columns, row, strict=False):
                if not any(map(tokens.starts_line, range(row[0].last, time.first + 1))):
                    label.time = time
        elif sum(word.isalpha() for word in tokens.lower[last.last : row[0].first]) <= (0 if new_lines else 1):
            last.time = row[0]

    def _can_date(self, time: Expression, landmark: Landmark) -> bool:
        reading = time.reading
        if reading.since == landmark.kind:
            # "On POD 2 he went back to theatre" dates a new operation, and "POD 2 from a colectomy" does not.
            return landmark.kind == SURGERY and reading.is_count and landmark.role == EVENT
        lead = aside_lead(self.note, time.first)
        return lead is None or (lead == "aside" and landmark.kind == TREATMENT)
