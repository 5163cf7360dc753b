"""How a note is built: its genre, the dates in its header, and the day that each part of it speaks from."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tr_engine.analysis.note import Note
from tr_engine.document import Time
from tr_engine.language.words import engine_words
from tr_engine.times import phases
from tr_engine.times.context import (
    in_one_paragraph,
    is_among_plans,
    is_background,
    is_labelled,
    is_pluperfect,
    next_paragraph,
    sentences_apart,
)
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import (
    ADMISSION,
    BEDSIDE,
    COURSE,
    CUE,
    DISCHARGE,
    EVENT,
    HINT,
    LABEL,
    MENTION,
    ONSET,
    SIGNATURE,
    SUMMARY,
    SURGERY,
    WRITING,
    Landmark,
    latest,
)
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.phases import phase_at
from tr_engine.times.reading import AFTER, BEFORE, NOW, Reading, days_between

OWN_STAY = engine_words("OwnStay", "Words that make a stay the writer's own.")
ONE_DAY_COURSE = engine_words("OneDayCourse", 'Words that open the heading of a course that is no stay: "ED course".')
OPERATION_IS_ALSO = engine_words("OperationIsAlso", "Operations, under the other kind of landmark that each is.")

REPORT, DAILY = "report", "daily"
GENRES = (SUMMARY, REPORT, DAILY)

_LATER_VISIT = "later_visit"
_OPENING_SENTENCES, _SENTENCES_AT_THE_TOP = 3, 7
_DAYS_TO_DICTATE, _SENTENCES_OF_A_DAY = 3, 2
_MOST_LISTED, _LONGEST_LABEL = 12, 6
_ENDS = (ADMISSION, DISCHARGE)


class Structure:
    """What a note's landmarks and headings show of it as a whole. It needs no values."""

    def __init__(self, note: Note, points: Sequence[Expression], landmarks: Sequence[Landmark], history: bool) -> None:
        self.note, self.points = note, points
        self.written = _outside_date(note)
        self.by_kind: dict[str, list[Landmark]] = {}
        #: The header fields that have a date, and under `writing` every date line.
        self.fields: dict[str, list[Landmark]] = {}
        self._namesakes: dict[tuple[str, str | None], Expression | None] = {}
        for landmark in landmarks:
            self._file(landmark)
        spoken = [it.reading for it in points if it.reading.is_spoken_day]
        #: Whether it speaks from a day of its own, named or not.
        self.is_visit = _LATER_VISIT in self.by_kind or any(it.direction != AFTER for it in spoken)
        self._course_heading = self._find_course_heading()
        titled = SUMMARY in self.by_kind and not (spoken and self._speaks_after_stay())
        #: Whether it looks back over a stay.
        self.is_summary = DISCHARGE in self.fields or titled or self.has_course or self._tells_stay(bool(spoken))
        if self.is_summary:
            self._promote_opening()
        headed = any(kind in self.fields for kind in (ADMISSION, WRITING, SURGERY, SIGNATURE))
        of_a_day = spoken or headed or (self.written and REPORT not in self.by_kind)
        #: Whether it tells a story from no particular day, as a case report does.
        self.is_report = history or not (of_a_day or self.is_summary)

    @property
    def has_course(self) -> bool:
        """Whether a heading opens the account of the stay."""
        return self._course_heading is not None

    @cached_property
    def course_start(self) -> int:
        """Where the stay itself is first told of: at its heading, at the first sign of it, or else in the middle."""
        if self._course_heading:
            return self._course_heading
        note = self.note
        header = max((it[0].position for kind, it in self.fields.items() if kind in _ENDS), default=0)
        body = [it for it in self.points if it.first > header]
        told = next((it.first for it in body if not it.dates), len(note.tokens))
        middle = (header + len(note.tokens)) // 2
        # What led up to the stay is told before it, unless that is only a glance back from its course.
        history = max((it.last for it in body if _leads_up(it) and in_one_paragraph(note, told, it.first)), default=0)
        signs = self._signs_of_course(header, told, body)
        return min([*(it for it in signs if it >= history or history > middle), middle])

    def in_course(self, token: int) -> bool:
        """Whether a token lies past the history of a summary."""
        return self.is_summary and token >= self.course_start

    def is_closing(self, time: Expression) -> bool:
        """Whether a time lies among the plans. In a summary of one paragraph they begin once the patient has left."""
        note, token = self.note, time.first
        if phase_at(note, token) == phases.CLOSING:
            return True
        runs_on = self.is_summary and time.reading.form == "weekday" and token <= self._leaving
        return is_among_plans(note, token) and not (runs_on and in_one_paragraph(note, len(note.tokens) // 3, token))

    @cached_property
    def _leaving(self) -> int:
        admitted = self.fields.get(ADMISSION, [])[:1]
        header = [it for it in self.fields.get(DISCHARGE, []) if admitted and it.first < self.course_start]
        told = (it.position for it in self.by_kind.get(DISCHARGE, []) if it not in header)
        return min([*told, *(it.first for it in self.points if it.planned), len(self.note.tokens)])

    @cached_property
    def mornings(self) -> dict[Expression | None, int]:
        """For each day of writing, where its entry last says "this morning" or "last night"."""
        return {self.writing(it.first): it.first for it in self.points if it.reading.speaks_from_morning}

    def undated_between(self, earlier: Expression, later: Expression) -> tuple[str, ...]:
        """The kinds of landmark that take place between two times with no date, and not in the first one's wake."""
        note, found = self.note, []
        for kind, landmarks in self.by_kind.items():
            step = latest(landmarks, later.first)
            if step and not step.time and step.role in (EVENT, CUE) and earlier.last <= step.first < later.first:
                apart = sentences_apart(note, earlier.first, step.first) > (
                    0 if kind == DISCHARGE else _SENTENCES_OF_A_DAY
                )
                found += (
                    [kind] if apart and not (is_background(note, step.first) or is_pluperfect(note, step.first)) else []
                )
        return tuple(found)

    def field(self, kind: str, token: int) -> Expression | None:
        """The date in the latest header field of a kind, or in the first if none precedes the token."""
        landmark = latest(self.fields[kind], token) if kind in self.fields else None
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

    def viewpoint(self, token: int) -> tuple[str, Expression | None]:
        """The day that the note speaks from at a token."""
        admission, discharge, writing = self.field(ADMISSION, token), self.field(DISCHARGE, token), self.writing(token)
        early = self.is_summary and token < self.course_start and phase_at(self.note, token) != phases.CLOSING
        if admission and (early or not (discharge or writing)):
            return ADMISSION, admission
        added_later = discharge and writing and writing.first > self.course_start
        return (DISCHARGE, discharge) if discharge and not added_later else (WRITING, writing)

    def days_into_stay(self, time: Expression) -> int | None:
        """About how many days a named day or month lies after the header's admission; negative if before it."""
        admission = self.field(ADMISSION, time.first)
        return days_between(admission.reading, time.reading) if admission else None

    def days_outside_stay(self, time: Expression) -> int | None:
        """About how far a named day lies before the stay (negative) or after it; 0 within it."""
        if (days := self.days_into_stay(time)) is None or days <= 0:
            return days
        discharge = self.field(DISCHARGE, time.first)
        length = self.days_into_stay(discharge) if discharge else None
        return None if length is None else max(0, days - length % 365)

    def stated_elsewhere(self, landmark: Landmark) -> Expression | None:
        """The date that a header, or another mention of the same name, gives to an undated landmark."""
        kind, token = landmark.kind, landmark.first
        stated = landmark.which and self._namesakes.get((kind, landmark.which))
        if not (stated or landmark.again):
            also = kind == SURGERY and self.note.pack.words(OPERATION_IS_ALSO).get((landmark.which or "").lower())
            stated = self.field(kind, token) or self._namesakes.get((kind, None)) or self.field(str(also), token)
        return stated if stated and landmark.role != MENTION and not is_background(self.note, token) else None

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
        return jotted or phase_at(self.note, token) == phases.OPERATING

    def _file(self, landmark: Landmark) -> None:
        kind, time = landmark.kind, landmark.time
        self.by_kind.setdefault(kind, []).append(landmark)
        # A date at the head of a line dates its entry, except in a note whose header gives its day.
        outranked = landmark.role == HINT and any(it.role == LABEL for it in self.fields.get(kind, [])[:1])
        if time and (not time.reading.unit and not outranked if kind == WRITING else landmark.role == LABEL):
            self.fields.setdefault(kind, []).append(landmark)
        if landmark.has_day and landmark.which:
            self._namesakes.setdefault((kind, landmark.which), time)
        if landmark.has_day and phase_at(self.note, landmark.first) == phases.OPERATING:
            self._namesakes.setdefault((kind, None), time)

    def _find_course_heading(self) -> int | None:
        """A progress note may have such a heading too, but after today's count or the night's events."""
        note, daily = self.note, [it.first for it in self.by_kind.get(WRITING, []) if it.time and it.time.reading.unit]
        for section in note.sections:
            phase = phase_at(note, section.first)
            if phase == phases.INTERVAL:
                daily.append(section.first)
            elif phase == phases.IN_STAY and note.tokens.lower[section.first] not in note.pack.words(ONE_DAY_COURSE):
                finished = DISCHARGE in self.fields or SUMMARY in self.by_kind
                return section.first if finished or all(it > section.first for it in daily) else None
        return None

    def _speaks_after_stay(self) -> bool:
        """Whether its "today" lies days after the only stay that it tells of, whatever its title says."""
        ends = [it.time for it in self.by_kind.get(DISCHARGE, []) if it.time and it.time.reading.names_month]
        if not (ends and (today := self.field(WRITING, 0) or self.written)) or ADMISSION in self.fields:
            return False
        return (days_between(ends[-1].reading, today.reading) or 0) > _DAYS_TO_DICTATE

    def _tells_stay(self, says_today: bool) -> bool:
        """Whether the opening dates both ends of a stay, and the note is not of some later day."""
        note, (start, end) = self.note, map(self._first_dated, _ENDS)
        if not (start and end and end.time) or sentences_apart(note, start.first, end.first) not in (0, 1):
            return False
        if (left := end.time.reading).since == NOW:
            return left.amount == 0
        if _LATER_VISIT in self.by_kind or sentences_apart(note, 0, start.first) > _OPENING_SENTENCES:
            return False
        if writing := self.field(WRITING, 0) or self.written:
            # Their numbers may yet turn out to stand day first.
            return {writing.reading.month, writing.reading.day} == {left.month, left.day}
        ours = any(word in note.pack.words(OWN_STAY) for word in note.tokens.lower[start.first : start.last])
        return not says_today or ours or any(it.time and it.time.reading.since == NOW for it in self.by_kind[DISCHARGE])

    def _first_dated(self, kind: str) -> Landmark | None:
        return next((it for it in self.by_kind.get(kind, []) if it.has_day), None)

    def _promote_opening(self) -> None:
        """A summary whose first lines date the stay in prose needs no header."""
        for kind in (it for it in _ENDS if it not in self.fields):
            first, admitted = self._first_dated(kind), self.fields.get(ADMISSION)
            if not (first and first.time) or first.time.reading.unit or first.again:
                continue
            start, reach = (admitted[0].first if admitted else 0, 1) if kind == DISCHARGE else (0, _OPENING_SENTENCES)
            opens = sentences_apart(self.note, start, first.first) <= reach
            if opens and (first.time.reading.names_month or admitted) and not is_background(self.note, first.first):
                first.role, self.fields[kind] = LABEL, [first]

    def _signs_of_course(self, header: int, told: int, body: Sequence[Expression]) -> Iterator[int]:
        """Where the patient arrives after the opening or is examined, where care begins, and days of the stay."""
        note, listed = self.note, {it.time for it in self.operations_listed}
        for it in self.by_kind.get(ADMISSION, []):
            late = it.first > told or sentences_apart(note, header, it.first) > _OPENING_SENTENCES
            if late and not it.time and it.role != MENTION:
                yield it.first
        yield from (it.first for it in self.by_kind.get(BEDSIDE, []) if it.first > told)
        yield from (it.first for it in self.by_kind.get(COURSE, []))
        for time in body:
            if time.reading.since == ADMISSION and time.reading.amount == 0 and time.first > told:
                yield time.last
            named = self.days_into_stay(time) and self.days_outside_stay(time) == 0 and time not in listed
            named = named and phase_at(note, time.first) in (*phases.PLAIN, phases.LEAD_UP)
            operated = time.reading.form == "weekday" and SURGERY in time.dates and not time.reading.direction
            if named or operated or self._numbers_stay(time):
                yield time.first
        second = next_paragraph(note, told)
        # A history has no subheadings, so a labelled paragraph after it is the first problem of the stay.
        labelled = note.section_at(second).first < second and ":" in note.tokens.lower[second : second + _LONGEST_LABEL]
        if phase_at(note, second) in (*phases.PLAIN, phases.LEAD_UP if labelled else phases.UNHEADED):
            later = (it for it in body if in_one_paragraph(note, second, it.first))
            if not any(_leads_up(it, NOW) or (self.days_into_stay(it) or 0) < 0 for it in later):
                yield second

    def _numbers_stay(self, time: Expression) -> bool:
        """Whether it is a count of this stay's days, and not of an illness or an operation that came before it."""
        reading = time.reading
        if not reading.is_count or time.dates or reading.since == ONSET:
            return False
        start = latest(self.by_kind.get(reading.since or "", []), time.first)
        told = start.time if start and start.position <= time.first else None
        return not (told and (self.days_into_stay(told) or 0) + (reading.amount or 0) < 0)


def _leads_up(time: Expression, *also: str) -> bool:
    return time.reading.direction == BEFORE and time.reading.since in (ADMISSION, *also)


def _outside_date(note: Note) -> Expression | None:
    """The document's own date, as a time that lies before its first word."""
    if (day := note.document.date) is None:
        return None
    time = Time("DCT", 0, 0, "", "DATE", value=day.isoformat())
    return Expression(0, 0, Reading(day.year, day.month, day.day), time, dates=(WRITING,), date=PartialDate.of(day))
