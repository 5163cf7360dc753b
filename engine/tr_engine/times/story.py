"""Which time of a note's story another time is counted from."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise

from tr_engine.times import context
from tr_engine.times.context import sentences_apart
from tr_engine.times.expression import Expression
from tr_engine.times.frame import days_between
from tr_engine.times.landmarks import (
    ADMISSION,
    BIRTH,
    DISCHARGE,
    HINT,
    ONSET,
    WRITING,
    Landmark,
    latest,
)
from tr_engine.times.moments import Moment, fixes_calendar, is_day, is_spoken_day, moment_at, reading_of
from tr_engine.times.reading import AFTER, BEFORE, EQUAL, NOW
from tr_engine.times.storyline import SENTENCES_IN_A_FLASHBACK, Storyline

_SHIFT = "shift"
_PASSING_TRIED = 3
_SENTENCES_SHARING_A_DAY = 5
_HOURS_TRIED = 8
_SMALL_HOURS, _DAWN, _NOON, _LATE = 5 * 60, 7 * 60, 12 * 60, 21 * 60
_SENTENCES_SHARING_A_YEAR = 3
#: A month and day this close before the stay are of its year, whatever older years the history has named.
_DAYS_LEADING_UP = 35


class Story(Storyline):
    """A storyline that offers anchors: a year for a date, a day for a clock time, a start for an offset."""

    def anchor_for(self, time: Expression) -> Expression | None:
        """The time that the story offers for another to be counted from."""
        reading, token = time.reading, time.first
        if reading.names_month and not reading.unit:
            return self._calendar_for(time)
        if reading.form in ("clock", "part"):
            return self._day_for(time)
        if reading.since == NOW and reading.unit in ("hour", "minute") and (now := moment_at(self._clocks, token).time):
            return now
        if reading.direction == BEFORE:
            last = moment_at(self._all, token)
            beside = not sentences_apart(self.note, last.token - 1, token)
            if beside and reading_of(last).form == "date" and not self._is_aside(last):
                return last.time
            if self._is_day_just_told(last, time):
                return last.time
            return (
                self._passing(token, self._may_look_back_from, int(time.planned)) or moment_at(self._present, token)
            ).time
        if reading.direction == EQUAL and (earlier := self._look_back_continued(time)):
            return earlier
        goes_on = reading.direction is not None
        if not goes_on and self.frame.is_summary and token >= self.frame.course_start and self.at(token).flashback:
            return moment_at(self._present, token).time
        passing = self._passing(token, lambda it: is_day(it) or goes_on, 1 if goes_on else 0)
        unbroken = not self.frame.is_summary or context.in_one_paragraph(self.note, self.at(token).token - 1, token)
        stays = reading.direction == EQUAL and token < self.frame.course_start and unbroken
        resumes = (reading.precision == "day" and not stays) or self._has_left_look_back(token)
        moment = passing or (self.resumed(token) if resumes else self.at(token))
        if reading.direction == AFTER and (told := self._told_in_history(moment, token, reading.precision != "day")):
            return told
        if reading.direction == EQUAL and reading.precision == "day" and self._only_dates_a_fact(moment, token):
            return self.present(token).time
        if moment.time is None and reading.precision == "year" and self.frame.is_narrative:
            return moment_at(self._years, token).time
        return moment.time

    def _is_day_just_told(self, last: Moment, time: Expression) -> bool:
        """After "two days ago", "the day before" is not yesterday, which a writer would have called so."""
        near = sentences_apart(self.note, last.token - 1, time.first) <= 1 and not self._is_aside(last)
        spoken = reading_of(last).since == NOW and is_day(last) and not (last.time and last.time.planned)
        return near and spoken and time.reading.unit == "day" and time.reading.amount == 1

    def _told_in_history(self, moment: Moment, token: int, coarse: bool) -> Expression | None:
        """A history cannot go on from the admission that it leads up to, so it goes on from the day just told."""
        frame, last = self.frame, moment_at(self._all, token)
        at_admission = frame.is_summary and token < frame.course_start and moment.time is frame.field(ADMISSION, token)
        just_told = (
            last.flashback and (is_day(last) or coarse) and sentences_apart(self.note, last.token - 1, token) <= 1
        )
        return last.time if at_admission and just_told else None

    def _look_back_continued(self, time: Expression) -> Expression | None:
        """The look back just told, where the next sentence stays in it: "He had skipped lunch that day"."""
        last = moment_at(self._all, time.first)
        looks_back = reading_of(last).direction == BEFORE and reading_of(last).unit is not None
        if not looks_back or sentences_apart(self.note, last.token - 1, time.first) != 1:
            return None
        fine_enough = is_day(last) or time.reading.unit == reading_of(last).unit
        return last.time if fine_enough and context.has_past_perfect(self.note, time.first) else None

    def _is_aside(self, moment: Moment) -> bool:
        return moment.time is not None and context.aside_lead(self.note, moment.time.first) == "aside"

    def _may_look_back_from(self, moment: Moment) -> bool:
        return (not moment.flashback or is_spoken_day(moment)) and not self._is_aside(moment)

    def _only_dates_a_fact(self, moment: Moment, token: int) -> bool:
        """ "She quit in April" sets no scene, so "that afternoon" in a later sentence is not of April."""
        if not (moment.time and moment.flashback) or is_day(moment):
            return False
        if moment.time.reading.year and not is_day(self.present(token)):
            return False
        told = moment.time.first
        return sentences_apart(self.note, told, token) > 0 and not context.opens_sentence(self.note, told)

    def _calendar_for(self, time: Expression) -> Expression | None:
        """Writers leave out the year of the present, so in a dated note only a date close by lends another."""
        note, token = self.note, time.first
        framed = self.frame.viewpoint(token)[1] not in (None, time)
        if (title := self.frame.title_year) and time in (self.frame.field(it, 0) for it in (WRITING, ADMISSION)):
            return title
        if WRITING in time.dates and reading_of(moment_at(self._calendar, token)).precision == "year":
            return None  # "gout in 2015" does not say which year it is now
        opens_stay = ADMISSION in time.dates and self._first_admission() is time

        def lends_year(moment: Moment) -> bool:
            if framed:
                return fixes_calendar(moment) and reading_of(moment).precision != "year"
            return fixes_calendar(moment) and not self._is_of_other_days(moment, time)

        if framed and time.planned:
            return None
        outside = self.frame.days_outside_stay(time) if time.reading.day and not time.dates else None
        if outside is not None and -_DAYS_LEADING_UP <= outside <= 0:
            last = moment_at(self._all, token)
            if reading_of(last).month != time.reading.month or sentences_apart(note, last.token - 1, token) > 1:
                return None
        if not opens_stay and (passing := self._passing(token, lends_year, 0 if framed else 1)):
            same_sentence = not sentences_apart(note, passing.token - 1, token)
            if same_sentence or not context.is_background(note, passing.token - 1):
                return passing.time
        moment = moment_at(self._calendar, token)
        present = moment_at(self._present, token)
        if moment.flashback and present.time and present.token < moment.token and not framed:
            far = sentences_apart(note, moment.token - 1, token) > SENTENCES_IN_A_FLASHBACK
            moment = present if far and fixes_calendar(present) else moment
        if not (moment.time or framed or time.reading.order) and self._onset.token <= token:
            return self._onset.time if reading_of(self._onset).month else None
        if not moment.time or not lends_year(moment):
            return None
        if (ADMISSION, moment.time) == self.frame.viewpoint(token) and self.frame.is_summary:
            return None  # the history looks back from the admission, and does not go on from it
        if framed or opens_stay:
            near = sentences_apart(note, moment.token - 1, token) <= _SENTENCES_SHARING_A_YEAR
            told = moment.token == moment.time.last and context.opens_sentence(note, moment.time.first)
            if not framed:
                # A report spells out its months, and leaves out a year only where it has just given one.
                reported = self.frame.is_narrative and not time.reading.order and reading_of(moment).names_month
                return moment.time if told or reported or moment.time.dates == (ADMISSION,) else None
            return moment.time if told and near and context.in_one_paragraph(note, moment.token - 1, token) else None
        return moment.time

    def _is_of_other_days(self, moment: Moment, time: Expression) -> bool:
        """In an undated note, whether a date is a piece of history that says nothing of the year of a later one."""
        note, told = self.note, moment.time
        if told is None or (is_day(moment) and {ADMISSION, DISCHARGE, WRITING} & set(told.dates)):
            return False
        apart, scene = sentences_apart(note, told.first, time.first), context.sets_scene(note, told.first)
        arrives = ADMISSION in time.dates and all(not it.time or it.time is time for it in self._arrivals(time))
        if told.reading.precision == "year" and told.reading.year:
            if arrives:
                return not (scene and apart == 0) and ONSET not in told.dates
            if apart > 0 and not scene and moment.reach is not None:
                return True
        if 0 <= (days_between(told.reading, time.reading) or -1) <= _DAYS_LEADING_UP:
            return False
        if arrives and apart > 0 and not context.has_past_verb(note, *context.sentence_at(note, told.first)):
            return True
        planned = self.frame.is_closing(time.first) or time.planned
        return planned and self.frame.is_visit and apart > _SENTENCES_SHARING_A_YEAR

    def _arrivals(self, time: Expression) -> list[Landmark]:
        """The first few times that the patient comes, up to this one."""
        return [it for it in self.frame.by_kind[ADMISSION][:_PASSING_TRIED] if it.first < time.first]

    def _day_for(self, time: Expression) -> Expression | None:
        """In the note of one day, a clock time belongs to that day unless another was named just now."""
        note, token = self.note, time.first
        moment = self._passing(token, is_day, 0) or self.resumed(token)
        beside = is_day(moment) and not sentences_apart(note, moment.token - 1, token) and moment.time
        if (field := self._field_for(time)) and not (beside and beside.reading.names_month):
            return field
        if evening := self._evening_ended_by(time):
            return evening
        side, today = self.frame.viewpoint(token)
        if side == ADMISSION and not beside and _is_eve_of_stay(moment) and (time.reading.clock or _NOON) < _DAWN:
            return today
        if today is None and self._is_of_unknown_today(moment, time):
            return None
        if today is None or today.first > token or (side == DISCHARGE and is_day(moment)):
            return moment.time
        apart = sentences_apart(note, moment.token - 1, token)
        if moment.time and is_day(moment) and context.in_one_paragraph(note, moment.token - 1, token):
            scene = moment.time.time.type == "TIME" or context.sets_scene(note, moment.time.first)
            same_clause = apart == 0 and (
                (scene and not moment.flashback) or not _next_item(note.tokens.lower[moment.token : token])
            )
            apart_from_it = (
                self._is_log_entry(time) or context.aside_lead(note, token) or context.is_labelled(note, token)
            )
            last_told = moment_at(self._all, token)
            goes_on = (
                apart == 1
                and scene
                and not apart_from_it
                and not (time.planned and self._is_gone(moment))
                and not (last_told is not moment and is_spoken_day(last_told))
            )
            night_gone = _is_night_before(moment, time, apart)
            if (same_clause or (goes_on and _may_follow(moment, time))) and not night_gone:
                return moment.time
        logged = moment_at(self._clocks, token).time
        if self._is_log_entry(time) and logged and logged.first > today.first:
            return logged
        return self._evening_before(time, today) or today

    def _is_gone(self, moment: Moment) -> bool:
        """Whether it is a day or a night before the day of writing, on which nothing can be planned."""
        reading = reading_of(moment)
        of_today = reading.is_today or reading.form == "clock" or (moment.time and WRITING in moment.time.dates)
        return not (of_today or (moment.time and moment.time.planned))

    def _evening_ended_by(self, time: Expression) -> Expression | None:
        """The evening or night, just told of, that "until 4 a.m." ends."""
        if (time.reading.clock or _NOON) >= _NOON or context.aside_lead(self.note, time.first) != "end":
            return None
        last = moment_at(self._all, time.first)
        just_told = sentences_apart(self.note, last.token - 1, time.first) <= 1
        return last.time if just_told and reading_of(last).part in ("EV", "NI") else None

    def _evening_before(self, time: Expression, today: Expression) -> Expression | None:
        """The hour that the small hours of a night's record follow: the start of its shift, or a late one just told."""
        if (clock := time.reading.clock) is None or clock >= _NOON:
            return None
        shift = latest(self.frame.by_kind.get(_SHIFT, []), time.first)
        if shift and shift.position <= time.first and shift.time and (shift.time.reading.clock or 0) > _NOON:
            return shift.time
        earlier = time.follows
        for _ in range(_HOURS_TRIED if clock < _DAWN else 0):
            if earlier is None or earlier.first <= today.first or _DAWN <= (earlier.reading.clock or 0) < _LATE:
                break
            if earlier.reading.form == "clock" and (earlier.reading.clock or 0) >= _LATE:
                return None if earlier.tense == context.FUTURE else earlier
            earlier = earlier.follows
        return None

    def _field_for(self, time: Expression) -> Expression | None:
        """The header's day for the birth or the discharge whose hour this is."""
        kinds = (it for it in (BIRTH, DISCHARGE) if it in time.dates)
        return next((field for it in kinds if (field := self.frame.field(it, time.first)) not in (None, time)), None)

    def _is_of_unknown_today(self, moment: Moment, time: Expression) -> bool:
        """In an undated note, a plan or the present takes no night or hour from a date that was told some way back."""
        frame, apart = self.frame, sentences_apart(self.note, moment.token - 1, time.first)
        if apart <= 1 or (frame.is_summary and time.first >= frame.course_start):
            return False
        if (
            time.reading.form == "part"
            and reading_of(moment).year
            and (frame.says_today or frame.is_closing(time.first))
        ):
            return True
        left_behind = time.tense == context.FUTURE or (time.tense is None and apart > _SENTENCES_SHARING_A_DAY)
        return left_behind and not (frame.is_summary or self._admitted or DISCHARGE in frame.by_kind)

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


def _next_item(between: Sequence[str]) -> bool:
    """Whether these words go on to another item of a list, as in "12 on Tuesday, 8.1 at 0400"."""
    return ";" in between or any(one == "," and other[0].isdigit() for one, other in pairwise(between))


def _may_follow(moment: Moment, time: Expression) -> bool:
    """An hour of the morning does not follow an afternoon on the same day, nor do the small hours a morning."""
    if is_spoken_day(moment) and _NOON <= (time.reading.clock or 0) < (reading_of(moment).clock or 0):
        return False
    earliest = {"MO": _SMALL_HOURS, "AF": _NOON, "EV": _NOON}.get(reading_of(moment).part or "", 0)
    return (time.reading.clock or _NOON) >= earliest


def _is_night_before(moment: Moment, time: Expression, apart: int) -> bool:
    """Whether a night that is told of after "this morning" or after a plan is the one just gone."""
    if time.planned or not (time.reading.part == "NI" or (time.reading.clock or 0) >= _LATE):
        return False
    day = reading_of(moment)
    early_today = day.is_today and day.part in (None, "MO") and (day.clock or 0) < _NOON
    ahead = day.since == NOW and day.direction == AFTER
    return (early_today or ahead) and (time.tense == context.PAST or not apart)


def _is_eve_of_stay(moment: Moment) -> bool:
    reading = reading_of(moment)
    return (reading.since, reading.direction, reading.amount, reading.unit) == (ADMISSION, BEFORE, 1, "day")
