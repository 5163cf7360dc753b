"""A note's times and landmarks, and what each anchor label would mean for each time. No value is needed for this."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.document import Time
from tr_engine.language.spans import Span
from tr_engine.language.words import engine_words
from tr_engine.times import context, conventions, phases
from tr_engine.times.bookings import find_bookings
from tr_engine.times.counts import apposed, continue_counts
from tr_engine.times.expression import MASKED, SOON, Anchor, Expression
from tr_engine.times.landmark_days import LandmarkDays, Series
from tr_engine.times.landmarks import ADMISSION, BIRTH, DISCHARGE, OPERATIONS, PROCEDURE, SHIFT, WRITING, Landmark
from tr_engine.times.narration import Mark, Narration
from tr_engine.times.occurrences import Occurrences
from tr_engine.times.pairing import Pairing
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import AFTER, NOW, Reading
from tr_engine.times.structure import Structure

if TYPE_CHECKING:
    from tr_engine.runtime import Options

PREVIOUS, PREVIOUS_ABSOLUTE, PREVIOUS_DAY, NEXT = "previous", "previous_absolute", "previous_day", "next"
STORY, PRESENT, SOON_AFTER = "story", "present", "soon_after"
LANDMARK, EARLIER_LANDMARK, INTERVENTION, COUNT = "landmark", "earlier_landmark", "intervention", "count"
BOOKING, HEADING, LOG, UNKNOWN = "booking", "heading", "log", "unknown"
#: The anchors of Sun, Rumshisky and Uzuner, in their order of preference. The first is their default.
PAPER_ANCHORS = (ADMISSION, PREVIOUS, PREVIOUS_ABSOLUTE, DISCHARGE)
#: The anchors that stand for the day of a time's own landmark.
LANDMARK_ANCHORS = (LANDMARK, EARLIER_LANDMARK, INTERVENTION, COUNT)
_OTHER_ANCHORS = (NEXT, PREVIOUS_DAY, BOOKING, HEADING, LOG, UNKNOWN)
ANCHORS = (*PAPER_ANCHORS, WRITING, *LANDMARK_ANCHORS, STORY, PRESENT, SOON_AFTER, *_OTHER_ANCHORS)

DAY_LEAD = engine_words("DayLead", 'Words that join a part of a day to the day after them: "overnight on 3/14".')
RECORD_NAME = engine_words("RecordName", 'What a title calls the note, so that its year is that of the entries: "log".')

_AGE = "age"
_LONGEST_TITLE = 12


class NoteTimes:
    """The times of one note, joined to its landmarks, each with its candidate `anchors`."""

    def __init__(self, note: Note, times: list[Expression], spans: Sequence[Span], options: "Options") -> None:
        self.note, self.times = note, times
        #: The dates and clock times, with the dates that are masked; and the relative and incomplete ones.
        self.points = sorted([*(it for it in times if it.is_point), *_masked_dates(note)], key=lambda it: it.first)
        self.open = [it for it in self.points if it.needs_anchor]
        self.is_history = options.profile in note.pack.settings.histories
        continue_counts(note, self.open, map(Landmark.of, spans))
        pairing = Pairing(note, self.points)
        self.landmarks = pairing.landmarks(spans)
        structure = self.structure = Structure(note, self.points, self.landmarks, self.is_history)
        for time in self.points:
            time.structure = structure
        stay = [structure.field(kind, 0) for kind in (ADMISSION, DISCHARGE)]
        own = structure.written or stay[1] or structure.field(WRITING, len(note.tokens)) or stay[0]
        age = next((it.which for it in structure.by_kind.get(_AGE, []) if it.which and it.which.isdecimal()), 0)
        conventions.settle_centuries(note, times, own, int(age))
        conventions.settle_order(note, times, list(filter(None, stay)), options.day_first)
        self._bookings = find_bookings(self.points)
        self._twins = apposed(note, self.points)
        self._leaning = {one: other for one, other in pairwise(self.points) if _leans_on(note, one, other)}
        # Nothing counts from a part of the day that is named after it, or that day would wait on itself.
        self._mute = {it for it in self._leaning if it.reading.form == "part"}
        self.narration = Narration(structure, times, self.landmarks, self._mute)
        self.landmark_days = LandmarkDays(Occurrences(self.narration, pairing), self.open, self._twins)
        if self.open:
            self._offer_neighbours()
            self._offer_anchors()

    def story_anchor(self, time: Expression, mark: Mark | None) -> Anchor | None:
        """What a time would take from a place in the story: a year for a date, and otherwise the day reached."""
        reading, told = time.reading, mark and (mark.calendar if time.reading.names_month else mark.time)
        if told is None or told is time:
            return None
        goes_on = reading.direction == AFTER and reading.unit and not reading.since
        return self.narration.lapsed(told, time.first) if goes_on else Anchor(told)

    def _offer_neighbours(self) -> None:
        """The anchors that are found by going through the times in order."""
        births = {it.time for it in self.structure.fields.get(BIRTH, [])}
        last: dict[str, Anchor] = {}
        arrived = False
        for time in self.points:
            reading = time.reading
            if time.needs_anchor:
                time.anchors |= last
            if time in births or time in self._mute:
                continue
            last[PREVIOUS] = anchor = Anchor(time)
            if reading.year is not None:
                last[PREVIOUS_ABSOLUTE] = anchor
            if reading.precision == "day":
                last[PREVIOUS_DAY] = anchor
            if reading.form == "clock" and not time.planned:
                # Once a visit has begun at some hour, each later hour is an entry of its log.
                arrived = arrived or (ADMISSION in time.dates and not self.structure.is_summary)
                if arrived or SHIFT in time.dates or time.first == self.note.sentence_at(time.first)[0]:
                    last[LOG] = anchor
            elif WRITING in time.dates and not reading.unit:
                last.pop(LOG, None)
        following = None
        for time in reversed(self.points):
            if time.needs_anchor and following and time.reading.names_month:
                time.anchors[NEXT] = following
            elif time.reading.year and time.reading.month and BIRTH not in time.dates:
                following = following if context.is_background(self.note, time.first) else Anchor(time)

    def _offer_anchors(self) -> None:
        counts: dict[Series, Expression] = {}
        for time in self.open:
            state = self.narration.at(time.first)
            story = self.story_anchor(time, state.latest)
            present = self.story_anchor(time, state.story) if state.aside else story
            offers = {STORY: story, PRESENT: present, **self._key_days(time)}
            if story and time.reading.unit and time.reading.since != NOW:
                offers[SOON_AFTER] = self.narration.lapsed(story.time, time.first)._replace(slack=SOON)
            if time.has_landmark:
                offers |= self._landmark_anchors(time, counts)
            elif time.reading.form == "clock" and BIRTH in time.dates:
                offers[LANDMARK] = _anchor(self.structure.field(BIRTH, time.first))
            offers[BOOKING], offers[HEADING] = _anchor(self._bookings.get(time)), _anchor(self._heading(time))
            time.anchors |= {label: it for label, it in offers.items() if it and it.time is not time}
            self._offer_other_names(time)
            if time.reading.names_month:
                time.anchors = {label: it for label, it in time.anchors.items() if self._lends_year(it.time, time)}
            elif time.reading.since != NOW:
                time.until = self._limit(time)

    def _key_days(self, time: Expression) -> dict[str, Anchor | None]:
        structure, days, token = self.structure, self.landmark_days, time.first
        writing = structure.writing(token) or (None if structure.is_summary else days.today)
        offers = {WRITING: _anchor(structure.written if writing is time else writing)}
        for kind in (ADMISSION, DISCHARGE):
            if kind in structure.by_kind or structure.is_summary:
                offers[kind] = days.day_of(kind, token)[0]
        return offers

    def _landmark_anchors(self, time: Expression, counts: dict[Series, Expression]) -> dict[str, Anchor | None]:
        days, reading = self.landmark_days, time.reading
        anchor, time.landmark_state = days.day_of(reading.since or "", time.first, time)
        time.first_count = days.first_count(reading)
        offers = {LANDMARK: anchor, EARLIER_LANDMARK: days.earlier(time)}
        if earlier := counts.get(series := days.series(time)):
            offers[COUNT] = days.counted_back(earlier, earlier)
        if reading.amount is not None and reading.unit not in ("hour", "minute") and not reading.grain:
            counts[series] = time
        if reading.since in (*OPERATIONS, PROCEDURE) and reading.unit == "day":
            done = days.intervention(time)
            offers[INTERVENTION] = done if done and not (earlier and done.time.first <= earlier.first) else None
        return offers

    def _offer_other_names(self, time: Expression) -> None:
        """Offer the time beside this one that names the same day, and count back from it for the times before."""
        reading, twin, previous = time.reading, self._twins.get(time), time.anchors.get(PREVIOUS)
        plain = twin is not None and not (reading.is_count or reading.timed)
        if day := self._leaning.get(time):
            time.anchors[NEXT] = Anchor(day)
        elif twin and plain and twin.first > time.first and WRITING not in twin.dates:
            time.anchors[NEXT], time.restated = Anchor(twin), True
        elif previous and plain and previous.time is twin and reading.since != NOW:
            time.restated = time.has_landmark or reading.direction == AFTER
        if not (twin and twin.reading.names_month and twin.first > time.first):
            return
        start = self.landmark_days.told_on(time) if time.has_landmark else time.anchors.get(STORY)
        anchor = self.landmark_days.counted_back(time, twin)
        while start and start == Anchor(earlier := start.time) and _is_plain_offset(earlier) and not anchor.months:
            earlier.anchors[NEXT] = anchor
            start, anchor = earlier.anchors.get(STORY), anchor.before(earlier.reading)

    def _lends_year(self, other: Expression, time: Expression) -> bool:
        """Whether a time cannot itself be waiting for the year of this date."""
        earlier = other.first < time.first and other.reading.form not in ("count", "clock")
        return earlier or not other.needs_anchor or (other is self.structure.field(DISCHARGE, 0) and not time.dates)

    def _heading(self, time: Expression) -> Expression | None:
        """The date of a time's table row or dated block, or else the year in a title such as "Clinic log, 2022"."""
        layout, title = self.note.layout, self.points[0]
        if title is time:
            return None
        row = layout.row_at(time.first)
        for place in filter(None, (layout.block_date(time.first), row and row.cell("date"))):
            at = bisect_left(self.points, place.first, key=lambda it: it.first)
            if at < len(self.points) and (date := self.points[at]).first < min(place.last, time.first):
                return date
        names_year = title.last < _LONGEST_TITLE and title.reading.year and not (title.reading.day or title.dates)
        return title if names_year and self.note.has_word(RECORD_NAME, 0, title.first) else None

    def _limit(self, time: Expression) -> Expression | None:
        """The next date of a story that is told in order, or the end of the stay whose days a time counts."""
        if self.structure.is_report and not self.is_history:
            return self.narration.next_named(time.first)
        in_stay = time.reading.is_count and phases.phase_at(self.note, time.first) != phases.CLOSING
        return self.structure.field(DISCHARGE, time.first) if in_stay else None


def _anchor(time: Expression | None) -> Anchor | None:
    return Anchor(time) if time else None


def _is_plain_offset(time: Expression) -> bool:
    reading = time.reading
    plain = reading.since is None and reading.amount is not None and reading.unit in ("day", "week")
    return plain and NEXT not in time.anchors


def _masked_dates(note: Note) -> list[Expression]:
    starts, ends = note.tokens.starts, note.tokens.ends
    times = ((it, Time(MASKED, starts[it.first], ends[it.last - 1], "", "DATE")) for it in note.layout.masked_dates)
    return [Expression(it.first, it.last, Reading(), time, date=PartialDate()) for it, time in times]


def _leans_on(note: Note, time: Expression, following: Expression) -> bool:
    """Whether they are like "the Monday after" and "Easter", or "overnight" and "on POD 6"."""
    if following.first == time.last + 1 and time.reading.form == "part":
        return following.time.type == "DATE" and note.follows_word(DAY_LEAD, following.first)
    open_ended = time.last == following.first and time.reading.direction and not time.reading.since
    return bool(open_ended) and time.reading.form == "weekday" and following.reading.names_month
