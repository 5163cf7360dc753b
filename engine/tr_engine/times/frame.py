"""The days that frame a note, and which of them each part of the note speaks from."""

from collections.abc import Sequence
from functools import cached_property

from tr_engine.analysis.note import Note
from tr_engine.document import Time
from tr_engine.language.words import engine_words
from tr_engine.times.context import is_background, is_labelled, sentences_apart
from tr_engine.times.course_start import OPENING_SENTENCES, guess_course_start
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import (
    ADMISSION,
    DISCHARGE,
    HINT,
    LABEL,
    MENTION,
    SIGNATURE,
    SUMMARY,
    SURGERY,
    WRITING,
    Landmark,
    latest,
)
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.phases import (
    CLOSING,
    IN_STAY,
    INTERVAL,
    OPERATING,
    UNLISTED,
    phase_at,
)
from tr_engine.times.reading import AFTER, NOW, Reading

OWN_STAY = engine_words("OwnStay", "Words that make a stay the writer's own.")
ONE_DAY_COURSE = engine_words("OneDayCourse", 'Words that open the heading of a course that is no stay: "ED course".')
OPERATION_IS_ALSO = engine_words("OperationIsAlso", "Operations, under the other kind of landmark that each is.")
RECORD_NAME = engine_words("RecordName", 'What a title calls the note, so that its year is that of the entries: "log".')

_LATER_VISIT = "later_visit"
_SENTENCES_AT_THE_TOP = 7
_DAYS_TO_DICTATE = 3
_MOST_LISTED = _LONGEST_TITLE = 12
_ENDS = (ADMISSION, DISCHARGE)
_MONTH, _YEAR = 30.4, 365


class Frame:
    """A note's header fields, its date lines and its own date."""

    def __init__(self, note: Note, points: Sequence[Expression], landmarks: Sequence[Landmark]) -> None:
        self.note = note
        self.written = _outside_date(note)
        self.by_kind: dict[str, list[Landmark]] = {}
        #: The header fields that have a date, and under `writing` every date line.
        self.fields: dict[str, list[Landmark]] = {}
        self._twins: dict[tuple[str, str | None], Expression | None] = {}
        for landmark in landmarks:
            self._file(landmark)
        #: The year that ends a title such as "Clinic log, 2022".
        self.title_year = next((it for it in points[:1] if _ends_title(note, it) and not it.dates), None)
        #: Whether it uses words such as "today".
        self.says_today = any(_is_spoken_day(it.reading) for it in points)
        #: Whether it speaks from a day of its own, named or not.
        self.is_visit = _LATER_VISIT in self.by_kind or any(
            _is_spoken_day(it.reading) and it.reading.direction != AFTER for it in points
        )
        course = (it.first for it in note.sections if phase_at(note, it.first) == IN_STAY)
        heading = next((it for it in course if note.tokens.lower[it] not in note.pack.words(ONE_DAY_COURSE)), None)
        if heading and DISCHARGE not in self.fields and SUMMARY not in self.by_kind and self._is_daily(heading):
            heading = None
        #: Whether a heading opens the account of the stay.
        self.has_course = heading is not None
        titled = SUMMARY in self.by_kind and not self._speaks_after_stay()
        #: Whether the note looks back over a stay.
        self.is_summary = DISCHARGE in self.fields or titled or self.has_course or self._tells_stay()
        if self.is_summary:
            self._promote_opening()
        #: Where the stay itself is first told of.
        self.course_start = heading or guess_course_start(self, points)

    @property
    def is_narrative(self) -> bool:
        """Whether it tells a story from no particular day, as a case report does."""
        framed = self.written or any(kind in self.fields for kind in (ADMISSION, WRITING, SURGERY, SIGNATURE))
        return not (framed or self.is_summary or self.says_today)

    def field(self, kind: str, token: int) -> Expression | None:
        """The date in the latest header field of a kind, or in the first if none precedes the token."""
        landmark = latest(self.fields.get(kind, []), token)
        return landmark.time if landmark else None

    def writing(self, token: int) -> Expression | None:
        """The day of writing at a token: a date line, or the document's date, or the date of operating or signing."""
        dateline = self.field(WRITING, token)
        if dateline and (self.written is None or dateline.last <= token):
            return dateline
        if self.written or DISCHARGE in self.fields:
            return self.written
        operated = None if ADMISSION in self.fields else self.field(SURGERY, token)
        return operated or self.field(SIGNATURE, token)

    def is_closing(self, token: int) -> bool:
        """Whether a token lies in a section of plans or of discharge."""
        return phase_at(self.note, token) == CLOSING

    def viewpoint(self, token: int, ahead: bool = False) -> tuple[str, Expression | None]:
        """The day that the note speaks from at a token. `ahead` is for a time that lies in the future."""
        admission, discharge = self.field(ADMISSION, token), self.field(DISCHARGE, token)
        writing = self.writing(token)
        early = token < self.course_start and not ahead and not self.is_closing(token)
        if admission and (not (discharge or writing) or (early and self.is_summary)):
            return ADMISSION, admission
        added_later = writing and writing.first > self.course_start
        return (DISCHARGE, discharge) if discharge and not added_later else (WRITING, writing)

    def days_into_stay(self, time: Expression) -> int | None:
        """About how many days a named day or month lies after the header's admission; negative if before it."""
        admission = self.field(ADMISSION, time.first)
        return days_between(admission.reading, time.reading) if admission else None

    def days_outside_stay(self, time: Expression) -> int | None:
        """About how far a named day lies before the stay (negative) or after it; 0 within it."""
        days, discharge = self.days_into_stay(time), self.field(DISCHARGE, time.first)
        if days is None or days <= 0:
            return days
        length = self.days_into_stay(discharge) if discharge else None
        return None if length is None else max(0, days - length % _YEAR)

    def opening(self, token: int) -> Expression | None:
        """The time at which the story stands when a section opens."""
        phase = phase_at(self.note, token)
        if phase == IN_STAY:
            prose = (it.time for it in self.by_kind.get(ADMISSION, [])[:5] if it.has_day and it.first < token)
            return self.field(ADMISSION, token) or next(prose, None)
        if token and (
            phase == UNLISTED or (self.is_summary and token > self.course_start and not self.is_closing(token))
        ):
            return None
        side, time = self.viewpoint(token)
        return None if side == DISCHARGE and not self.is_closing(token) else time

    def stated_elsewhere(self, landmark: Landmark) -> Expression | None:
        """The date that a header, or another mention of the same name, gives to an undated landmark."""
        if landmark.role == MENTION or is_background(self.note, landmark.first):
            return None
        if twin := landmark.which and self._twins.get((landmark.kind, landmark.which)):
            return twin
        if landmark.again:
            return None
        stated = self.field(landmark.kind, landmark.first) or self._twins.get((landmark.kind, None))
        also = self.note.pack.words(OPERATION_IS_ALSO).get((landmark.which or "").lower())
        return stated or (self.field(str(also), landmark.first) if also and landmark.kind == SURGERY else None)

    def listed(self, operation: Landmark) -> Expression | None:
        """The date that the header, or a list of operations above the story, gives to an operation of this name."""
        namesakes = (it.time for it in self.operations_listed if it.which == operation.which)
        return next(namesakes, None) or self.field(SURGERY, operation.first)

    @cached_property
    def operations_listed(self) -> list[Landmark]:
        """The operations of a summary that are named and dated at its top, with no verb or under a heading."""
        dated = (it for it in self.by_kind.get(SURGERY, [])[:_MOST_LISTED] if it.which and self._is_listed(it))
        return list(dated) if self.is_summary else []

    def _is_listed(self, operation: Landmark) -> bool:
        time, token = operation.time, operation.first
        if not (time and time.reading.month and time.reading.day) or self.days_outside_stay(time):
            return False
        at_top = sentences_apart(self.note, 0, token) <= _SENTENCES_AT_THE_TOP
        jotted = at_top and operation.role == MENTION and is_labelled(self.note, token)
        return jotted or phase_at(self.note, token) == OPERATING

    def _is_daily(self, token: int) -> bool:
        """Whether today's count or the night's events come before a token, as they do in a progress note."""
        counts = (it for it in self.by_kind.get(WRITING, []) if it.time and it.time.reading.is_count)
        interval = (it for it in self.note.sections if phase_at(self.note, it.first) == INTERVAL)
        return any(it.first < token for it in counts) or any(it.first < token for it in interval)

    def _speaks_after_stay(self) -> bool:
        """Whether its "today" lies days after the only stay that it tells of, whatever its title says."""
        ends = [it.time for it in self.by_kind.get(DISCHARGE, []) if it.time and it.time.reading.names_month]
        today = self.field(WRITING, 0) or self.written
        if not (ends and today and self.says_today) or ADMISSION in self.fields:
            return False
        return (days_between(ends[-1].reading, today.reading) or 0) > _DAYS_TO_DICTATE

    def _tells_stay(self) -> bool:
        """Whether the opening dates both ends of a stay, and the note is not of some later day."""
        start, end = (next((it for it in self.by_kind.get(kind, []) if it.has_day), None) for kind in _ENDS)
        if not (start and end and end.time) or sentences_apart(self.note, start.first, end.first) not in (0, 1):
            return False
        if end.time.reading.since == NOW:
            return end.time.reading.amount == 0
        if _LATER_VISIT in self.by_kind or not self._is_in_opening(start):
            return False
        if writing := self.field(WRITING, 0) or self.written:
            return _is_same_day(writing.reading, end.time.reading)
        leaving = (it.time for it in self.by_kind[DISCHARGE] if it.time)
        return not self.says_today or self._is_ours(start) or any(it.reading.since == NOW for it in leaving)

    def _is_in_opening(self, landmark: Landmark) -> bool:
        return sentences_apart(self.note, 0, landmark.first) <= OPENING_SENTENCES

    def _is_ours(self, stay: Landmark) -> bool:
        """Whether the writer speaks of the stay as their own: "under our care"."""
        return any(word in self.note.pack.words(OWN_STAY) for word in self.note.tokens.lower[stay.first : stay.last])

    def _promote_opening(self) -> None:
        """A summary whose first lines date the stay in prose needs no header."""
        for kind in (it for it in _ENDS if it not in self.fields):
            first = next((it for it in self.by_kind.get(kind, []) if it.has_day), None)
            if not (first and first.time) or first.time.reading.unit or first.again:
                continue
            if not (first.time.reading.names_month or ADMISSION in self.fields):
                continue
            start = self.fields[ADMISSION][0].first if kind == DISCHARGE and ADMISSION in self.fields else 0
            reach = 1 if kind == DISCHARGE else OPENING_SENTENCES
            if sentences_apart(self.note, start, first.first) <= reach and not is_background(self.note, first.first):
                first.role = LABEL
                self.fields[kind] = [first]

    def _file(self, landmark: Landmark) -> None:
        kind, time = landmark.kind, landmark.time
        self.by_kind.setdefault(kind, []).append(landmark)
        # A date at the head of a line dates its entry, except in a note whose header gives its day.
        outranked = landmark.role == HINT and any(it.role == LABEL for it in self.fields.get(kind, [])[:1])
        if time and (not time.reading.unit and not outranked if kind == WRITING else landmark.role == LABEL):
            self.fields.setdefault(kind, []).append(landmark)
        if landmark.has_day and landmark.which:
            self._twins.setdefault((kind, landmark.which), time)
        if landmark.has_day and phase_at(self.note, landmark.first) == OPERATING:
            self._twins.setdefault((kind, None), time)


def days_between(start: Reading, end: Reading) -> int | None:
    """About how many days a named day or month lies after a named day: the nearest such, if a year is missing."""
    if not (start.month and start.day and end.month) or end.unit:
        return None
    days = round((end.month - start.month) * _MONTH) + (end.day - start.day if end.day else 0)
    if end.year and start.year:
        return days + (end.year - start.year) * _YEAR
    return (days + _YEAR // 2) % _YEAR - _YEAR // 2


def _ends_title(note: Note, time: Expression) -> bool:
    tokens = note.tokens
    if not time.reading.year or time.reading.day or time.last >= min(len(tokens), _LONGEST_TITLE):
        return False
    first_line = tokens.starts_line(time.last) and not any(map(tokens.starts_line, range(1, time.last)))
    return first_line and any(word in note.pack.words(RECORD_NAME) for word in tokens.lower[: time.first])


def _is_spoken_day(reading: Reading) -> bool:
    return reading.since == NOW and reading.unit == "day" and reading.amount in (0, 1)


def _is_same_day(one: Reading, other: Reading) -> bool:
    """Whether two dates name one day, in whichever order their numbers turn out to stand."""
    return {one.month, one.day} == {other.month, other.day}


def _outside_date(note: Note) -> Expression | None:
    """The document's own date, as a time that lies before its first word."""
    if (day := note.document.date) is None:
        return None
    time = Time("DCT", 0, 0, "", "DATE", value=day.isoformat())
    reading = Reading(day.year, day.month, day.day)
    return Expression(0, 0, reading, time, dates=(WRITING,), date=PartialDate.of(day))
