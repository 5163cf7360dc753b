"""How a note is built: its genre, the dates in its header, and the day that each part of it speaks from."""

from collections.abc import Sequence
from functools import cached_property

from tr_engine.analysis.note import Note
from tr_engine.analysis.sections import PLAIN
from tr_engine.document import Time
from tr_engine.language.words import engine_words
from tr_engine.times import context, phases
from tr_engine.times import landmarks as kinds
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, LABEL, SUMMARY, SURGERY, WRITING, Landmark, latest
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.phases import phase_at
from tr_engine.times.reading import AFTER, BEFORE, NOW, Reading, days_between

ONE_DAY_COURSE = engine_words("OneDayCourse", 'Words that open the heading of a course that is no stay: "ED course".')
OPERATION_IS_ALSO = engine_words("OperationIsAlso", "Operations, under the other kind of landmark that each is.")

REPORT, DAILY = "report", "daily"
GENRES = (SUMMARY, REPORT, DAILY)

_LATER_VISIT = "later_visit"
_OPENING_SENTENCES, _SENTENCES_AT_THE_TOP = 3, 7
_SENTENCES_OF_A_DAY, _MOST_LISTED, _WORDS_BEFORE_A_STAMP = 2, 12, 2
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
        #: Whether a heading opens the account of the stay.
        self.has_course = self._course_heading is not None
        #: Whether it looks back over a stay.
        titled = DISCHARGE in self.fields or SUMMARY in self.by_kind or self.has_course
        self.is_summary = titled or self._tells_stay(bool(spoken))
        if self.is_summary and not (spoken and WRITING in self.fields):
            self._promote_opening()
        headed = any(kind in self.fields for kind in (ADMISSION, WRITING, SURGERY, kinds.SIGNATURE))
        of_a_day = spoken or headed or (self.written and REPORT not in self.by_kind)
        #: Whether it tells a story from no particular day, as a case report does.
        self.is_report = history or not (of_a_day or self.is_summary)

    @cached_property
    def course_start(self) -> int:
        """Where the stay itself is first told of: at its heading, at the first sign of it, or else in the middle."""
        if self._course_heading:
            return self._course_heading
        note, listed = self.note, {it.time for it in self.operations_listed}
        header = max((it[0].position for kind, it in self.fields.items() if kind in _ENDS), default=0)
        body = [it for it in self.points if it.first > header]
        told = next((it.first for it in body if not it.dates), len(note.tokens))
        signs = [it.first for it in self.by_kind.get(kinds.BEDSIDE, []) if it.first > told]
        signs += [it.first for it in self.by_kind.get(kinds.COURSE, [])]
        signs += [it.first for it in body if it not in listed and self._is_day_of_stay(it)]
        second = note.next_paragraph(told)
        later = (it for it in body if note.in_one_paragraph(second, it.first))
        if phase_at(note, second) in PLAIN and not any(map(self._leads_up, later)):
            signs.append(second)
        return min([*signs, (header + len(note.tokens)) // 2])

    def _is_day_of_stay(self, time: Expression) -> bool:
        if time.reading.is_count:
            start = latest(self.by_kind.get(time.reading.since or "", []), time.first)
            began = self.days_into_stay(start.time) if start and start.time and start.first < time.first else None
            return not time.dates and time.reading.since != kinds.ONSET and (began or 0) >= -(time.reading.amount or 0)
        named = bool(self.days_into_stay(time)) and self.days_outside_stay(time) == 0
        return named and phase_at(self.note, time.first) in (*PLAIN, phases.LEAD_UP)

    def _leads_up(self, time: Expression) -> bool:
        looks_back = time.reading.direction == BEFORE and time.reading.since in (ADMISSION, NOW)
        return looks_back or (self.days_into_stay(time) or 0) < 0

    def in_course(self, token: int) -> bool:
        """Whether a token lies past the history of a summary."""
        return self.is_summary and token >= self.course_start

    def is_closing(self, time: Expression) -> bool:
        """Whether a time lies among the plans. In a summary of one paragraph they begin once the patient has left."""
        note, token = self.note, time.first
        if phase_at(note, token) == phases.CLOSING:
            return True
        runs_on = self.is_summary and time.reading.form == "weekday" and token <= self._leaving
        return context.is_among_plans(note, token) and not (
            runs_on and note.in_one_paragraph(len(note.tokens) // 3, token)
        )

    @cached_property
    def _leaving(self) -> int:
        header = self.fields.get(DISCHARGE, []) if ADMISSION in self.fields else []
        told = (it.position for it in self.by_kind.get(DISCHARGE, []) if it not in header)
        return min([*told, *(it.first for it in self.points if it.planned), len(self.note.tokens)])

    @cached_property
    def shows_its_day(self) -> bool:
        """Whether its text, and not only its date, shows that it is about the day of writing."""
        framed = WRITING in self.by_kind or kinds.SHIFT in self.by_kind or self.fields or self.is_visit
        spoken = any(it.planned or it.reading.since == NOW or it.reading.form == "weekday" for it in self.points)
        clocks = (it.first for it in self.points if it.reading.form == "clock")
        logged = any(at <= _WORDS_BEFORE_A_STAMP or at == self.note.sentence_at(at)[0] for at in clocks)
        return bool(framed) or spoken or logged or any(it.name not in PLAIN for it in self.note.sections)

    @cached_property
    def mornings(self) -> dict[Expression | None, int]:
        """For each day of writing, where its entry last says "this morning" or "last night"."""
        return {self.writing(it.first): it.first for it in self.points if it.reading.speaks_from_morning}

    def undated_between(self, earlier: Expression, later: Expression) -> tuple[str, ...]:
        """The kinds of landmark that take place between two times with no date, and not in the first one's wake."""
        steps = (latest(landmarks, later.first) for landmarks in self.by_kind.values())
        undated = (it for it in steps if it and not it.time and it.role in (kinds.EVENT, kinds.CUE))
        return tuple(
            it.kind
            for it in undated
            if earlier.last <= it.first < later.first
            and self.note.sentences_apart(earlier.first, it.first) > _SENTENCES_OF_A_DAY * (it.kind != DISCHARGE)
        )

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
        return operated or self.field(kinds.SIGNATURE, token)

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
            also = kind == SURGERY and self.note.pack.words(OPERATION_IS_ALSO).get(landmark.which or "")
            stated = self.field(kind, token) or self._namesakes.get((kind, None)) or self.field(str(also), token)
        return stated if stated and not context.is_background(self.note, token) else None

    @cached_property
    def operations_listed(self) -> list[Landmark]:
        """The operations of a summary that are named and dated at its top, with no verb or under a heading."""
        dated = (it for it in self.by_kind.get(SURGERY, [])[:_MOST_LISTED] if it.which and self._is_listed(it))
        return list(dated) if self.is_summary else []

    def _is_listed(self, operation: Landmark) -> bool:
        time, token = operation.time, operation.first
        if not (time and time.reading.month and time.reading.day) or self.days_outside_stay(time):
            return False
        start, tokens = self.note.sentence_at(token)[0], self.note.tokens
        labelled = tokens.starts_line(start) and ":" in tokens.lower[start : min(token, start + 4)]  # "Ops: 5/5 ..."
        jotted = (
            labelled and operation.role == kinds.MENTION and self.note.sentence_number(token) <= _SENTENCES_AT_THE_TOP
        )
        return jotted or phase_at(self.note, token) == phases.OPERATING

    def _file(self, landmark: Landmark) -> None:
        kind, time = landmark.kind, landmark.time
        self.by_kind.setdefault(kind, []).append(landmark)
        # A date at the head of a line dates its entry, except in a note whose header gives its day.
        outranked = landmark.role == kinds.HINT and any(it.role == LABEL for it in self.fields.get(kind, [])[:1])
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

    def _tells_stay(self, says_today: bool) -> bool:
        """Whether the opening dates both ends of a stay, and the note is not of some later day."""
        note, (start, end) = self.note, map(self._first_dated, _ENDS)
        if not (start and end and end.time) or note.sentences_apart(start.first, end.first) not in (0, 1):
            return False
        if (left := end.time.reading).since == NOW:
            return left.is_today
        if _LATER_VISIT in self.by_kind or note.sentences_apart(0, start.first) > _OPENING_SENTENCES:
            return False
        if writing := self.field(WRITING, 0) or self.written:
            # Their numbers may yet turn out to stand day first.
            return {writing.reading.month, writing.reading.day} == {left.month, left.day}
        return not says_today or any(it.time and it.time.reading.since == NOW for it in self.by_kind[DISCHARGE])

    def _first_dated(self, kind: str) -> Landmark | None:
        return next((it for it in self.by_kind.get(kind, []) if it.has_day), None)

    def _promote_opening(self) -> None:
        """A summary whose first lines date the stay in prose needs no header."""
        for kind in (it for it in _ENDS if it not in self.fields):
            first, admitted = self._first_dated(kind), self.fields.get(ADMISSION)
            if not (first and first.time) or first.time.reading.unit:
                continue
            start, reach = (admitted[0].first if admitted else 0, 1) if kind == DISCHARGE else (0, _OPENING_SENTENCES)
            if self.note.sentences_apart(start, first.first) <= reach:
                first.role, self.fields[kind] = LABEL, [first]


def _outside_date(note: Note) -> Expression | None:
    """The document's own date, as a time that lies before its first word."""
    if (day := note.document.date) is None:
        return None
    time = Time("DCT", 0, 0, "", "DATE", value=day.isoformat())
    return Expression(0, 0, Reading(day.year, day.month, day.day), time, dates=(WRITING,), date=PartialDate.of(day))
