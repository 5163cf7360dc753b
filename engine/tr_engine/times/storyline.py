"""Where a note's story stands at each place: the latest time at which its main events happen."""

from bisect import bisect_right
from collections.abc import Sequence

from tr_engine.times import context
from tr_engine.times.context import sentences_apart
from tr_engine.times.expression import Expression
from tr_engine.times.frame import Frame, days_between
from tr_engine.times.landmarks import (
    ADMISSION,
    BEDSIDE,
    BIRTH,
    COURSE,
    CUE,
    DISCHARGE,
    LABEL,
    MENTION,
    REGIMEN,
    SURGERY,
    WRITING,
    Landmark,
    latest,
)
from tr_engine.times.moments import Moment, fixes_calendar, is_day, is_spoken_day, moment_at, reading_of
from tr_engine.times.phases import (
    IN_STAY,
    PLAIN,
    phase_at,
)
from tr_engine.times.reading import BEFORE, NOW

#: The reach of a time that moves nothing, as in "since 2010".
_NOWHERE = -1
_NEW_PARAGRAPH = "new paragraph"
SENTENCES_IN_A_FLASHBACK = 2
SENTENCES_IN_A_LOOK_BACK = 3
#: In the course of a stay, a date this long before it, or any after it, is only mentioned in passing.
_DAYS_ASTRAY = 14


class Storyline:
    """The main line of times. Plans, old history and asides hold for a sentence or two, and then it resumes."""

    def __init__(self, frame: Frame, points: Sequence[Expression], landmarks: Sequence[Landmark]) -> None:
        self.note, self.frame = frame.note, frame
        start = Moment(-1, None)
        self._all, self._main, self._present, self._calendar, self._clocks = ([start] for _ in range(5))
        #: The years that are mentioned in passing, and the present's times that name a month or a year.
        self._years, self._named, self._with_year = [start], [start], [start]
        #: The "since March 2014" that opens a story with no other date.
        self._onset = start
        self._year: int | None = None
        self._admitted: Expression | None = None
        hours = (it for it in points if it.reading.form == "clock" and ADMISSION in it.dates)
        self._arrival = None if frame.is_summary else next(hours, None)
        fields = {it.time for it in landmarks if it.role == LABEL and it.kind not in (ADMISSION, WRITING)}
        fields |= {it.time for it in frame.operations_listed}
        marks: list[tuple[int, int, Landmark | Expression | None]] = [(it.first, 0, None) for it in self.note.sections]
        marks += [(it.last, 1, it) for it in landmarks if not it.time and it.role != MENTION]
        reported = {frame.listed(it): it for it in reversed(landmarks) if self._reports_operation(it)}
        marks += [(it.last, 1, it) for it in reported.values()]
        marks += [(it.last, 2, it) for it in points if it not in fields]
        marks += [(it.last, 1, it) for it in self._unheaded_course(points)]
        for token, _, mark in sorted(marks, key=lambda it: it[:2]):
            if isinstance(mark, Expression):
                self._add(self._moment_of(mark))
            elif time := self._resumed_at(mark) if mark else frame.opening(token):
                self._add(Moment(token, time))

    def at(self, token: int) -> Moment:
        """Where the main story stands at a token."""
        return moment_at(self._main, token)

    def present(self, token: int) -> Moment:
        """Where the story stood before any flashback that it is in."""
        return moment_at(self._present, token)

    def resumed(self, token: int) -> Moment:
        """Days are not counted from a year long past: once it is left behind, the story is back in its present."""
        moment, present = self.at(token), self.present(token)
        apart = sentences_apart(self.note, moment.token - 1, token)
        parted = self.frame.is_summary and not context.in_one_paragraph(self.note, moment.token - 1, token)
        # A new paragraph goes on with a flashback only if it opens with the time: "The next day, ...".
        carried = int(context.opens_sentence(self.note, token))
        left_behind = apart > carried if parted else apart > SENTENCES_IN_A_FLASHBACK and not is_day(moment)
        left_behind = (left_behind and not self._flashback_goes_on(token)) or self._has_left_look_back(token)
        return present if moment.flashback and left_behind and present.time else moment

    def _flashback_goes_on(self, token: int) -> bool:
        """A report may open with the referral and then tell the years before it, one after another."""
        place = bisect_right(self._calendar, token, key=lambda it: it.token)
        coming = self._calendar[place : place + 1]
        return self.frame.is_narrative and any(it.flashback and reading_of(it).year for it in coming)

    def _has_left_look_back(self, token: int) -> bool:
        """A report's "two weeks before admission" opens a short flashback, where "ten years before" may open a life."""
        moment = self.at(token)
        brief = reading_of(moment).direction == BEFORE and reading_of(moment).precision != "year"
        far = sentences_apart(self.note, moment.token - 1, token) > SENTENCES_IN_A_LOOK_BACK
        return brief and far and self.frame.is_narrative

    def last_named(self, token: int) -> Expression | None:
        """The latest time before a token at which the present of the story names its month or year."""
        return moment_at(self._named, token).time

    def last_with_year(self, token: int) -> Expression | None:
        """The latest time before a token at which the present of the story names its year."""
        return moment_at(self._with_year, token).time

    def next_named(self, token: int) -> Expression | None:
        """The first time after a token at which the present of the story names its month or year."""
        place = bisect_right(self._named, token, key=lambda it: it.token)
        return self._named[place].time if place < len(self._named) else None

    def _is_log_entry(self, time: Expression) -> bool:
        """It opens its sentence, or is the hour of arrival, or is a later hour of that visit."""
        if time.first == context.sentence_at(self.note, time.first)[0]:
            return True
        return self._arrival is not None and self._arrival.first <= time.first

    def _unheaded_course(self, points: Sequence[Expression]) -> list[Landmark]:
        """The paragraph that opens the account of the stay, unless its first time carries on from the one before."""
        note, start = self.note, self.frame.course_start
        first = next((it for it in points if it.first >= start), None)
        carries_on = (
            first and not sentences_apart(note, start, first.first) and context.opens_sentence(note, first.first)
        )
        opens = self.frame.is_summary and not context.in_one_paragraph(note, start - 1, start)
        return [Landmark(_NEW_PARAGRAPH, start, start)] if opens and not carries_on else []

    def _reports_operation(self, landmark: Landmark) -> bool:
        """Whether the story names an operation that is dated above it, as in "He tolerated the lobectomy well"."""
        note, token = self.note, landmark.first
        named = landmark.kind == SURGERY and landmark.role == MENTION and not landmark.time and token > 0
        if not (named and self.frame.is_summary and phase_at(note, token) in (*PLAIN, IN_STAY)):
            return False
        listed = self.frame.listed(landmark)
        if listed is None or listed.first > token or context.is_background(note, token):
            return False
        return note.tokens.starts_line(token) or token >= self.frame.course_start or context.opens_sentence(note, token)

    def _resumed_at(self, landmark: Landmark) -> Expression | None:
        """An undated landmark moves the story to its date elsewhere. Coming to hospital ends a flashback."""
        if landmark.role == MENTION:
            return self.frame.listed(landmark)
        if landmark.kind == _NEW_PARAGRAPH:
            return self._admitted if self._main[-1].flashback else None
        if landmark.kind in (BEDSIDE, COURSE):
            last = self._main[-1]
            over = last.flashback and sentences_apart(self.note, last.token - 1, landmark.first) > 0
            over = over and not context.stays_elsewhere(self.note, last.token - 1, landmark.first)
            return (
                self._admitted if over and self.frame.is_summary and self._present[-1].time is self._admitted else None
            )
        stated = self.frame.stated_elsewhere(landmark)
        if stated or landmark.kind != ADMISSION or landmark.again or not self._main[-1].flashback:
            return stated
        last = self._main[-1]
        ago = reading_of(last).since == NOW and not sentences_apart(self.note, last.token - 1, landmark.first)
        if ago and landmark.role == CUE and not self.frame.is_summary:
            return None  # "a week ago in the ED" tells of an earlier visit
        return self._admitted or self.frame.writing(landmark.first)

    def _add(self, moment: Moment) -> None:
        self._all.append(moment)
        if moment.reach == _NOWHERE and not self._calendar[-1].time:
            self._onset, self._year = moment, reading_of(moment).month and reading_of(moment).year
        elif moment.reach and reading_of(moment).year and not context.is_background(self.note, moment.token - 1):
            self._years.append(moment)
        if moment.reach is not None or not (time := moment.time):
            return
        self._main.append(moment)
        if not moment.flashback:
            self._present.append(moment)
            self._year = time.reading.year or self._year
            if time.reading.names_month or time.reading.year:
                self._named.append(moment)
            if time.reading.year:
                self._with_year.append(moment)
        if fixes_calendar(moment):
            self._calendar.append(moment)
        if time.reading.form == "clock" and self._is_log_entry(time):
            self._clocks.append(moment)
        if ADMISSION in time.dates and not moment.flashback:
            self._admitted = time

    def _moment_of(self, time: Expression) -> Moment:
        reading, main = time.reading, self._main[-1]
        framed = self.frame.viewpoint(time.first)[1] is not None
        admitted = self._admitted.reading if self._admitted else None
        # Beside an admission on a day of no known year, any year is history.
        coarse = reading.form == "month" or (reading.form == "full" and self._year is None)
        in_stay = framed or (admitted is not None and admitted.precision == "day" and coarse)
        earlier_year = reading.year is not None and reading.year < (self._year or 0)
        # "The day before discharge" and "yesterday" are days of the stay like any other.
        from_end = reading.since == DISCHARGE or is_spoken_day(Moment(time.last, time))
        nears_end = from_end and self.frame.viewpoint(time.first)[0] == DISCHARGE
        looks_back = (reading.direction == BEFORE and not nears_end) or (
            reading.since == BIRTH and self._birth_precedes(main)
        )
        flashback = (
            looks_back or earlier_year or self._is_earlier_that_year(time) or (in_stay and reading.precision != "day")
        )
        in_history = self.frame.is_summary and self.frame.viewpoint(time.first)[0] == ADMISSION
        flashback = flashback or (in_history and reading.form == "weekday" and not time.dates)
        outside = self.frame.days_outside_stay(time) if self.frame.is_summary else None
        if self._led_up_to_stay(time):
            return Moment(time.last, time, 0, True)
        if outside is not None and reading.precision == "day" and ADMISSION not in time.dates:
            if (
                not time.dates
                and not -_DAYS_ASTRAY <= outside <= 1
                and time.first >= self.frame.course_start
                and not main.flashback
            ):
                return Moment(time.last, time, 1, outside < 0)
            return Moment(time.last, time, self._reach(time, flashback), outside < 0)
        key_day = ADMISSION in time.dates or WRITING in time.dates
        last = self._all[-1]
        follows_aside = reading.form == "offset" and not sentences_apart(self.note, last.token - 1, time.first)
        carried_on = (
            (main.flashback or (follows_aside and last.flashback))
            and reading.since is None
            and reading.year is None
            and not key_day
        )
        return Moment(time.last, time, self._reach(time, flashback), flashback or carried_on)

    def _led_up_to_stay(self, time: Expression) -> bool:
        """Whether it is like "she had had one on 4 July", told just after her admission on the 7th."""
        admitted = self._admitted
        if admitted is None or admitted.first > time.first or time.dates:
            return False
        earlier = time.reading.day is not None and (days_between(admitted.reading, time.reading) or 0) < 0
        just_told = sentences_apart(self.note, admitted.first, time.first) == 1
        return earlier and just_told and context.is_pluperfect(self.note, time.first)

    def _is_earlier_that_year(self, time: Expression) -> bool:
        reading, present = time.reading, reading_of(self._with_year[-1])
        earlier = reading.year == present.year and (reading.month or 13) < (present.month or 0)
        return earlier and self.frame.is_narrative and context.is_pluperfect(self.note, time.first)

    def _birth_precedes(self, moment: Moment) -> bool:
        """Whether a report opened on a date of its own, so that the undated birth lies somewhere before it."""
        born = latest(self.frame.by_kind.get(BIRTH, []), moment.token)
        return self.frame.is_narrative and bool(self._admitted) and not (born and born.time)

    def _reach(self, time: Expression, flashback: bool) -> int | None:
        note, reading, token = self.note, time.reading, time.first
        before = note.tokens.lower[context.sentence_at(note, token)[0] : token]
        opens = context.opens_sentence(note, token)
        if reading.since == REGIMEN:
            return 0
        if time.tense == context.FUTURE and not time.dates:
            return int(opens or self.frame.is_closing(token) or context.is_among_plans(note, token))
        if context.aside_lead(note, token) == "aside" and ADMISSION not in time.dates:
            return _NOWHERE if reading.year else int(reading.form == "weekday")
        if context.is_background(note, token):
            return 1
        if opens or ADMISSION in time.dates or WRITING in time.dates:
            return None
        told = self._main[-1]
        # The document's own date stands at token 0, but in no sentence.
        in_text = told.time and 0 < told.token == told.time.last
        has_time = in_text and not sentences_apart(note, told.token - 1, token)
        if has_time and (flashback or context.names_source(note, token) or before.count("(") > before.count(")")):
            return 0
        if not flashback:
            return 1 if reading.precision == "year" and self._year is None else None
        if (
            reading.precision == "day"
            and reading.since
            and not (self.frame.is_summary and token > self.frame.course_start)
        ):
            return None
        return int(not context.is_pluperfect(note, token) or reading.since is not None)
