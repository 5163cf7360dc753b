"""Where a note's story stands at each place: the latest time at which its main events happen."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tr_engine.times import context
from tr_engine.times.context import sentences_apart
from tr_engine.times.expression import Expression
from tr_engine.times.frame import Frame
from tr_engine.times.landmarks import (
    ADMISSION,
    BEDSIDE,
    BIRTH,
    DISCHARGE,
    HINT,
    LABEL,
    MENTION,
    REGIMEN,
    WRITING,
    Landmark,
    latest,
)
from tr_engine.times.reading import BEFORE, EQUAL, NOW, Reading

#: The reach of a time that moves nothing, as in "since 2010".
_NOWHERE = -1
_PASSING_TRIED = 3
_NOON = 12 * 60
_SENTENCES_IN_A_FLASHBACK = 2
_SENTENCES_SHARING_A_YEAR = 3
SENTENCES_IN_A_LOOK_BACK = 3
#: In the course of a stay, a date this long before it, or any after it, is only mentioned in passing.
_DAYS_ASTRAY = 14
#: A month and day this close before the stay are of its year, whatever older years the history has named.
_DAYS_LEADING_UP = 35


class Moment(NamedTuple):
    """From this token on, the story stands at this time."""

    token: int
    time: Expression | None
    #: For a time that is mentioned in passing, how many more sentences it holds for.
    reach: int | None = None
    flashback: bool = False


class Story:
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
        marks: list[tuple[int, int, Landmark | Expression | None]] = [(it.first, 0, None) for it in self.note.sections]
        marks += [(it.last, 1, it) for it in landmarks if not it.time and it.role != MENTION]
        marks += [(it.last, 2, it) for it in points if it not in fields]
        for token, _, mark in sorted(marks, key=lambda it: it[:2]):
            if isinstance(mark, Expression):
                self._add(self._moment_of(mark))
            elif time := self._resumed_at(mark) if mark else frame.opening(token):
                self._add(Moment(token, time))

    def at(self, token: int) -> Moment:
        """Where the main story stands at a token."""
        return _latest(self._main, token)

    def anchor_for(self, time: Expression) -> Expression | None:
        """The time that the story offers for another to be counted from."""
        reading, token = time.reading, time.first
        if reading.names_month and not reading.unit:
            return self._calendar_for(time)
        if reading.form in ("clock", "part"):
            return self._day_for(time)
        if reading.since == NOW and reading.unit in ("hour", "minute") and (now := _latest(self._clocks, token).time):
            return now
        if reading.direction == BEFORE:
            return (
                self._passing(token, lambda it: not it.flashback or _is_spoken_day(it), 0)
                or _latest(self._present, token)
            ).time
        goes_on = reading.direction is not None
        if not goes_on and self.frame.is_summary and token >= self.frame.course_start and self.at(token).flashback:
            return _latest(self._present, token).time
        passing = self._passing(token, lambda it: _is_day(it) or goes_on, 1 if goes_on else 0)
        stays = reading.direction == EQUAL and token < self.frame.course_start
        resumes = (reading.precision == "day" and not stays) or self._has_left_look_back(token)
        moment = passing or (self.resumed(token) if resumes else self.at(token))
        if moment.time is None and reading.precision == "year" and self.frame.is_narrative:
            return _latest(self._years, token).time
        return moment.time

    def present(self, token: int) -> Moment:
        """Where the story stood before any flashback that it is in."""
        return _latest(self._present, token)

    def resumed(self, token: int) -> Moment:
        """Days are not counted from a year long past: once it is left behind, the story is back in its present."""
        moment, present = self.at(token), self.present(token)
        apart = sentences_apart(self.note, moment.token - 1, token)
        parted = self.frame.is_summary and not context.in_one_paragraph(self.note, moment.token - 1, token)
        left_behind = apart > 1 if parted else apart > _SENTENCES_IN_A_FLASHBACK and not _is_day(moment)
        left_behind = (left_behind and not self._flashback_goes_on(token)) or self._has_left_look_back(token)
        return present if moment.flashback and left_behind and present.time else moment

    def _flashback_goes_on(self, token: int) -> bool:
        """A report may open with the referral and then tell the years before it, one after another."""
        place = bisect_right(self._calendar, token, key=lambda it: it.token)
        coming = self._calendar[place : place + 1]
        return self.frame.is_narrative and any(it.flashback and _reading(it).year for it in coming)

    def _has_left_look_back(self, token: int) -> bool:
        """A report's "two weeks before admission" opens a short flashback, where "ten years before" may open a life."""
        moment = self.at(token)
        brief = _reading(moment).direction == BEFORE and _reading(moment).precision != "year"
        far = sentences_apart(self.note, moment.token - 1, token) > SENTENCES_IN_A_LOOK_BACK
        return brief and far and self.frame.is_narrative

    def last_named(self, token: int) -> Expression | None:
        """The latest time before a token at which the present of the story names its month or year."""
        return _latest(self._named, token).time

    def last_with_year(self, token: int) -> Expression | None:
        """The latest time before a token at which the present of the story names its year."""
        return _latest(self._with_year, token).time

    def next_named(self, token: int) -> Expression | None:
        """The first time after a token at which the present of the story names its month or year."""
        place = bisect_right(self._named, token, key=lambda it: it.token)
        return self._named[place].time if place < len(self._named) else None

    def _calendar_for(self, time: Expression) -> Expression | None:
        """Writers leave out the year of the present, so in a dated note only a date close by lends another."""
        note, token = self.note, time.first
        framed = self.frame.viewpoint(token)[1] not in (None, time)
        if WRITING in time.dates and _reading(_latest(self._calendar, token)).precision == "year":
            return None  # "gout in 2015" does not say which year it is now
        opens_stay = ADMISSION in time.dates and self._first_admission() is time

        def lends_year(moment: Moment) -> bool:
            return _fixes_calendar(moment) and not (framed and moment.time and moment.time.reading.precision == "year")

        if framed and context.tense_at(note, token, time.last) == context.FUTURE:
            return None
        outside = self.frame.days_outside_stay(time) if time.reading.day and not time.dates else None
        if outside is not None and -_DAYS_LEADING_UP <= outside <= 0:
            last = _latest(self._all, token)
            if _reading(last).month != time.reading.month or sentences_apart(note, last.token - 1, token) > 1:
                return None
        if not opens_stay and (passing := self._passing(token, lends_year, 0 if framed else 1)):
            same_sentence = not sentences_apart(note, passing.token - 1, token)
            if same_sentence or not context.is_background(note, passing.token - 1):
                return passing.time
        moment = _latest(self._calendar, token)
        present = _latest(self._present, token)
        if moment.flashback and present.time and present.token < moment.token and not framed:
            far = sentences_apart(note, moment.token - 1, token) > _SENTENCES_IN_A_FLASHBACK
            moment = present if far and _fixes_calendar(present) else moment
        if not (moment.time or framed or time.reading.order) and self._onset.token <= token:
            return self._onset.time if _reading(self._onset).month else None
        if not moment.time or not lends_year(moment):
            return None
        if framed or opens_stay:
            near = sentences_apart(note, moment.token - 1, token) <= _SENTENCES_SHARING_A_YEAR
            told = moment.token == moment.time.last and context.opens_sentence(note, moment.time.first)
            if not framed:
                # A report spells out its months, and leaves out a year only where it has just given one.
                reported = self.frame.is_narrative and not time.reading.order and _reading(moment).names_month
                return moment.time if told or reported or moment.time.dates == (ADMISSION,) else None
            return moment.time if told and near and context.in_one_paragraph(note, moment.token - 1, token) else None
        return moment.time

    def _day_for(self, time: Expression) -> Expression | None:
        """In the note of one day, a clock time belongs to that day unless another was named just now."""
        note, token = self.note, time.first
        moment = self._passing(token, _is_day, 0) or self.resumed(token)
        side, today = self.frame.viewpoint(token)
        if today is None and self._is_of_unknown_today(moment, time):
            return None
        if today is None or today.first > token or (side == DISCHARGE and _is_day(moment)):
            return moment.time
        apart = sentences_apart(note, moment.token - 1, token)
        if moment.time and _is_day(moment) and context.in_one_paragraph(note, moment.token - 1, token):
            scene = moment.time.time.type == "TIME" or context.opens_sentence(note, moment.time.first)
            same_clause = apart == 0 and (
                (scene and not moment.flashback) or not _next_item(note.tokens.lower[moment.token : token])
            )
            if same_clause or (apart == 1 and scene and not self._is_log_entry(time) and _may_follow(moment, time)):
                return moment.time
        logged = _latest(self._clocks, token).time
        return logged if logged and logged.first > today.first and self._is_log_entry(time) else today

    def _is_of_unknown_today(self, moment: Moment, time: Expression) -> bool:
        """In an undated visit note, "overnight" or a plan's "in the morning" is not of a date told some way back."""
        if self.frame.is_summary or time.reading.form != "part" or not (moment.time and moment.time.reading.year):
            return False
        apart = sentences_apart(self.note, moment.token - 1, time.first)
        return apart > 1 and (self.frame.says_today or self.frame.is_closing(time.first))

    def _is_log_entry(self, time: Expression) -> bool:
        """It opens its sentence, or is the hour of arrival, or is a later hour of that visit."""
        if time.first == context.sentence_at(self.note, time.first)[0]:
            return True
        return self._arrival is not None and self._arrival.first <= time.first

    def _passing(self, token: int, suits: Callable[[Moment], bool], furthest: int) -> Moment | None:
        """A time mentioned in passing since the story last moved, which still holds."""
        place = bisect_right(self._all, token, key=lambda it: it.token)
        for moment in reversed(self._all[max(0, place - _PASSING_TRIED) : place]):
            if moment.reach is None:
                break
            if sentences_apart(self.note, moment.token - 1, token) <= min(moment.reach, furthest) and suits(moment):
                return moment
        return None

    def _first_admission(self) -> Expression | None:
        first = self.frame.by_kind[ADMISSION][0]
        return None if first.again or first.role == HINT else first.time

    def _resumed_at(self, landmark: Landmark) -> Expression | None:
        """An undated landmark moves the story to its date elsewhere. Coming to hospital ends a flashback."""
        if landmark.kind == BEDSIDE:
            last = self._main[-1]
            over = last.flashback and sentences_apart(self.note, last.token - 1, landmark.first) > 0
            return (
                self._admitted if over and self.frame.is_summary and self._present[-1].time is self._admitted else None
            )
        stated = self.frame.stated_elsewhere(landmark)
        if stated or landmark.kind != ADMISSION or landmark.again or not self._main[-1].flashback:
            return stated
        return self._admitted or self.frame.writing(landmark.first)

    def _add(self, moment: Moment) -> None:
        self._all.append(moment)
        if moment.reach == _NOWHERE and not self._calendar[-1].time:
            self._onset, self._year = moment, _reading(moment).month and _reading(moment).year
        elif moment.reach and _reading(moment).year and not context.is_background(self.note, moment.token - 1):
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
        if _fixes_calendar(moment):
            self._calendar.append(moment)
        if time.reading.form == "clock" and self._is_log_entry(time):
            self._clocks.append(moment)
        if ADMISSION in time.dates and not moment.flashback:
            self._admitted = time

    def _moment_of(self, time: Expression) -> Moment:
        reading, main = time.reading, self._main[-1]
        framed = self.frame.viewpoint(time.first)[1] is not None
        in_stay = framed or (
            self._admitted is not None and self._admitted.reading.precision == "day" and reading.form == "month"
        )
        earlier_year = reading.year is not None and reading.year < (self._year or 0)
        looks_back = reading.direction == BEFORE or (reading.since == BIRTH and self._birth_precedes(main))
        flashback = (
            looks_back or earlier_year or self._is_earlier_that_year(time) or (in_stay and reading.precision != "day")
        )
        in_history = self.frame.is_summary and self.frame.viewpoint(time.first)[0] == ADMISSION
        flashback = flashback or (in_history and reading.form == "weekday" and not time.dates)
        outside = self.frame.days_outside_stay(time) if self.frame.is_summary else None
        if outside is not None and reading.precision == "day" and ADMISSION not in time.dates:
            if (
                not time.dates
                and not -_DAYS_ASTRAY <= outside <= 1
                and time.first >= self.frame.course_start
                and not main.flashback
            ):
                return Moment(time.last, time, 1, outside < 0)
            return Moment(time.last, time, self._reach(time, flashback), outside < 0)
        carried_on = main.flashback and reading.since is None and reading.year is None and ADMISSION not in time.dates
        return Moment(time.last, time, self._reach(time, flashback), flashback or carried_on)

    def _is_earlier_that_year(self, time: Expression) -> bool:
        reading, present = time.reading, _reading(self._with_year[-1])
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
        if context.tense_at(note, token, time.last) == context.FUTURE and not time.dates:
            return int(opens)
        if context.aside_lead(note, token) == "aside" and ADMISSION not in time.dates:
            return _NOWHERE if reading.year else 0
        if context.is_background(note, token):
            return 1
        if opens or ADMISSION in time.dates or WRITING in time.dates:
            return None
        told = self._main[-1]
        has_time = told.time and told.token == told.time.last and not sentences_apart(note, told.token - 1, token)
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


def _latest(moments: Sequence[Moment], token: int) -> Moment:
    return moments[bisect_right(moments, token, key=lambda it: it.token) - 1]


def _reading(moment: Moment) -> Reading:
    return moment.time.reading if moment.time else Reading()


def _next_item(between: Sequence[str]) -> bool:
    """Whether these words go on to another item of a list, as in "12 on Tuesday, 8.1 at 0400"."""
    return ";" in between or any(one == "," and other[0].isdigit() for one, other in pairwise(between))


def _may_follow(moment: Moment, time: Expression) -> bool:
    """An hour of the morning does not follow an afternoon on the same day."""
    return _reading(moment).part not in ("AF", "EV") or (time.reading.clock or _NOON) >= _NOON


def _is_spoken_day(moment: Moment) -> bool:
    reading = _reading(moment)
    return reading.since == NOW and reading.unit == "day" and reading.amount == 1


def _is_day(moment: Moment) -> bool:
    return _reading(moment).precision == "day"


def _fixes_calendar(moment: Moment) -> bool:
    """Whether it names a month or a year, or moves the story on by some."""
    reading = _reading(moment)
    moves_on = reading.precision != "day" and reading.since is None and reading.direction != BEFORE
    return reading.names_month or reading.year is not None or moves_on
