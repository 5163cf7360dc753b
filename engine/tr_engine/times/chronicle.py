"""A note's times and landmarks, and what each anchor label would mean for each time. No value is needed for this."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.language.spans import Span
from tr_engine.language.words import engine_words
from tr_engine.times import conventions
from tr_engine.times.context import (
    FUTURE,
    PAST,
    in_one_paragraph,
    is_among_plans,
    is_background,
    is_pluperfect,
    opens_sentence,
    sentence_number,
    sentences_apart,
)
from tr_engine.times.counts import STATED, Counts, apposed, continue_counts
from tr_engine.times.episodes import Episodes
from tr_engine.times.expression import Anchor, Expression
from tr_engine.times.frame import Frame
from tr_engine.times.history import History
from tr_engine.times.jottings import mark_days_of_stay
from tr_engine.times.landmarks import ADMISSION, BIRTH, DISCHARGE, SURGERY, WRITING, Landmark
from tr_engine.times.lapses import Lapses
from tr_engine.times.pairing import Pairing
from tr_engine.times.phases import (
    EXAMINATION,
    LEAD_UP,
    REASON,
    UNHEADED,
    phase_at,
)
from tr_engine.times.plans import Plans
from tr_engine.times.reading import AFTER, BEFORE, EQUAL, NOW
from tr_engine.times.story import Story

if TYPE_CHECKING:
    from tr_engine.runtime import Options

PREVIOUS, PREVIOUS_ABSOLUTE, LANDMARK, STORY, NEXT = "previous", "previous_absolute", "landmark", "story", "next"
#: The anchors of Sun, Rumshisky and Uzuner, in their order of preference. The first is their default.
PAPER_ANCHORS = (ADMISSION, PREVIOUS, PREVIOUS_ABSOLUTE, DISCHARGE)
ANCHORS = (*PAPER_ANCHORS, WRITING, LANDMARK, STORY, NEXT)

DAY_LEAD = engine_words("DayLead", 'Words that join a part of a day to the day after them: "overnight on 3/14".')

_NEARBY_SENTENCES = 3


class Chronicle:
    """The times of one note, joined to its landmarks."""

    def __init__(self, note: Note, times: list[Expression], spans: Sequence[Span], options: "Options") -> None:
        self.note = note
        self.times = times
        self.points = [it for it in times if it.is_point]
        #: The relative and incomplete times.
        self.open = [it for it in self.points if it.needs_anchor]
        continue_counts(note, self.open, map(Landmark.of, spans))
        pairing = Pairing(note, self.points)
        self.landmarks = pairing.landmarks(spans)
        self.frame = Frame(note, self.points, self.landmarks)
        stay = [self.frame.field(kind, 0) for kind in (ADMISSION, DISCHARGE)]
        own = self.frame.written or stay[1] or self.frame.field(WRITING, len(note.tokens)) or stay[0]
        conventions.settle_centuries(note, times, own)
        conventions.settle_order(times, list(filter(None, stay)), options.day_first, note.document.day_first)
        self._counted_from = {one: other for one, other in pairwise(self.points) if _leans_on(note, one, other)}
        #: Nothing counts from a part of the day that is named after it, or that day would wait on itself.
        self._mute = {it for it in self._counted_from if it.reading.form == "part"}
        self._bookings = Plans(self.frame, self.points).bookings
        mark_days_of_stay(self.frame, self.points)
        self.story = Story(self.frame, [it for it in self.points if it not in self._mute], self.landmarks)
        self._lapses = Lapses(self.frame, times)
        self.episodes = Episodes(self.frame, pairing, self.story, self._lapses)
        self._twins = apposed(note, self.points)
        self.counts = Counts(self.frame, self.open, self.episodes, self._twins)
        self._teller = History(note, self.points) if options.profile in note.pack.settings.histories else self.story
        self._last_examination = max(
            (it.first for it in note.sections if phase_at(note, it.first) == EXAMINATION), default=0
        )
        self._offer_anchors()
        self._mark_nights()

    def _mark_nights(self) -> None:
        mornings = {self.frame.writing(it.first): it for it in self.open if it.reading.speaks_from_morning}
        for time in (it for it in self.open if mornings and it.reading.form == "clock"):
            morning = mornings.get(self.frame.writing(time.first))
            time.before_morning = morning is not None and time.first < morning.first

    def _offer_anchors(self) -> None:
        births = {it.time for it in self.frame.fields.get(BIRTH, [])}
        neighbours: dict[Expression, dict[str, Expression | None]] = {it: {} for it in self.open}
        previous: Expression | None = None
        absolute: Expression | None = None
        for time in self.points:
            if time.needs_anchor:
                earlier = {PREVIOUS: previous, PREVIOUS_ABSOLUTE: absolute}
                neighbours[time] |= {label: it for label, it in earlier.items() if it and self._is_related(it, time)}
            if time not in births and time not in self._mute:
                previous, absolute = time, absolute if time.needs_anchor else time
        following = None
        for time in reversed(self.points):
            if time.needs_anchor:
                neighbours[time][NEXT] = following if time.reading.names_month else None
            elif time.reading.month and BIRTH not in time.dates and not is_background(self.note, time.first):
                following = time
        for time, times in neighbours.items():
            self._offer(time, times)

    def _offer(self, time: Expression, times: dict[str, Expression | None]) -> None:
        reading, token = time.reading, time.first
        writing = self.frame.writing(token) or (None if self.frame.is_summary else self.counts.today)
        times |= {WRITING: self.frame.written if writing is time else writing, STORY: self._teller.anchor_for(time)}
        if self._teller is not self.story and reading.since != NOW:
            del times[WRITING]
        twin = self._twins.get(time)
        if (count := self.counts.spoken.get(time)) and self.frame.viewpoint(token)[1]:
            times[NEXT], time.restated = count, True
        elif twin and twin.first > token and not reading.is_count and not reading.timed and WRITING not in twin.dates:
            times[NEXT], time.restated = twin, True
        elif twin and twin.first < token and not (reading.is_count or reading.timed or reading.since == NOW):
            time.restated = times.get(PREVIOUS) is twin and (time.has_landmark or reading.direction == AFTER)
        anchors = {label: Anchor(it) for label, it in times.items() if it}
        stay = {kind: self.counts.day_of(kind, token) for kind in (ADMISSION, DISCHARGE)}
        goes_on = reading.since is None and reading.direction == AFTER
        if goes_on and reading.unit and not time.restated and self._teller is self.story and STORY in anchors:
            anchors[STORY] = self._lapses.before(time, anchors[STORY].time)
            if reading.unit in ("minute", "hour") and self._is_hour_stale(anchors[STORY].time, token):
                anchors[STORY] = anchors[STORY]._replace(whole_day=True)
        anchors |= {kind: it for kind, (it, _) in stay.items() if it and not (goes_on and it.time.first > token)}
        if time.has_landmark:
            anchor, time.landmark_state = self.counts.landmark_of(time)
            anchors |= {LANDMARK: anchor} if anchor else {}
            if time.landmark_state != STATED and self._explains_previous(time, times.get(PREVIOUS)):
                time.restated = True
            time.first_count = self.counts.first_count(reading)
        if reading.names_month:
            # It needs only a year, and a count or a clock time may well depend on it for its own.
            anchors = {
                label: it
                for label, it in anchors.items()
                if it.time.reading.form not in ("count", "clock") and self._twins.get(it.time) is not time
            }
            if WRITING not in anchors and (
                start := self.counts.today and self.counts.landmark_of(self.counts.today)[0]
            ):
                anchors[WRITING] = start
            start = self.frame.field(ADMISSION, token)
            if not start and time is writing and self.note.tokens.starts_line(token) and ADMISSION in anchors:
                start = anchors[ADMISSION].time  # the first entry of a stay's running record
            if start and start.reading.year and time in (writing, self.frame.field(DISCHARGE, token)):
                anchors = {STORY: Anchor(start)}  # every other date may depend on this one
        if (booking := self._bookings.get(time)) and self._teller is self.story and not time.restated:
            anchors[LANDMARK if time.has_landmark else STORY] = Anchor(booking)
        elif reading.direction == BEFORE and self._is_over(anchors.get(LANDMARK), time):
            del anchors[LANDMARK]
        if day := self._counted_from.get(time):
            anchors = {STORY: Anchor(day)}
        time.anchors = {label: it for label, it in anchors.items() if it.time is not time}
        time.viewpoint = self._viewpoint(time)
        if (
            time.viewpoint == WRITING
            and reading.direction in (BEFORE, EQUAL)
            and STORY in time.anchors
            and self._is_report
        ):
            time.viewpoint = STORY

    def _is_over(self, landmark: Anchor | None, plan: Expression) -> bool:
        """Whether a landmark is told in the past tense, so that no plan can lead up to it."""
        if landmark is None or self.frame.is_summary or self.frame.is_narrative:
            return False
        return (landmark.time.tense, plan.tense) == (PAST, FUTURE)

    def _is_hour_stale(self, told: Expression, token: int) -> bool:
        """Whether too much has happened since an hour was named for "ten minutes later" to count from it."""
        far = sentences_apart(self.note, told.first, token) > _NEARBY_SENTENCES
        return far and told.reading.timed and not in_one_paragraph(self.note, told.first, token)

    def _explains_previous(self, time: Expression, previous: Expression | None) -> bool:
        """Whether it is like the second time of "a month later, five years after the diagnosis"."""
        if previous is None or previous.has_landmark or time.reading.direction != AFTER:
            return False
        between = self.note.tokens.lower[previous.last : time.first]
        return previous.reading.form == "offset" and between in ([","], ["("])

    @cached_property
    def _is_report(self) -> bool:
        """Whether it goes from date to date, so that "ago" speaks from the latest of them."""
        if not self.frame.is_narrative or any(self.frame.is_closing(it.first) for it in self.note.sections):
            return False
        return sum(not it.needs_anchor and opens_sentence(self.note, it.first) for it in self.points) > 1

    def _is_related(self, earlier: Expression, time: Expression) -> bool:
        """Old history lends its date only within its own sentence, or to a "two days later" in the next."""
        if not is_background(self.note, earlier.first):
            return True
        apart = sentences_apart(self.note, earlier.first, time.first)
        goes_on = time.reading.direction is not None and time.reading.since is None
        return apart == 0 or (apart == 1 and goes_on and self.note.section_at(time.first).first <= earlier.first)

    def _viewpoint(self, time: Expression) -> str:
        """The day that "yesterday" would be counted from here. With no header, a stay that the prose dates serves."""
        frame, token, direction = self.frame, time.first, time.reading.direction
        ahead = direction == AFTER or (direction is None and time.tense == FUTURE)
        in_course = frame.is_summary and (
            token >= frame.course_start or DISCHARGE in time.dates or self._has_moved_on(time)
        )
        # A letter has no history that was copied from the day of admission, so its "today" is its last day.
        in_letter = frame.is_summary and time.reading.is_today and phase_at(self.note, token) == UNHEADED
        admission, discharge = time.anchors.get(ADMISSION), time.anchors.get(DISCHARGE)
        late = ahead or frame.is_closing(token) or in_course or in_letter or self._is_parting_plan(time, discharge)
        side, day = frame.viewpoint(token, ahead)
        if side == DISCHARGE and day is not time:
            return DISCHARGE
        if side == ADMISSION and day is not time:
            return ADMISSION if not (late and frame.is_summary) else DISCHARGE if discharge else WRITING
        if admission and admission.time.reading.names_month and frame.is_summary and not late:
            return ADMISSION
        if writing := time.anchors.get(WRITING):
            # An operative report that goes on to a discharge was finished then.
            went_home = (
                SURGERY in writing.time.dates and discharge and writing.time.first < discharge.time.first < token
            )
            earlier_stay = discharge and phase_at(self.note, discharge.time.first) in (REASON, LEAD_UP)
            return DISCHARGE if went_home and not earlier_stay else WRITING
        if discharge and late and (frame.is_summary or self._ends_story(discharge, token)):
            return DISCHARGE
        return ADMISSION if admission and not late and self._speaks_from(admission, time) else WRITING

    def _has_moved_on(self, time: Expression) -> bool:
        """Whether a weekday follows on a day that the story has counted forward from the admission."""
        moment = self.story.at(time.first)
        forward = moment.time is not None and moment.time.reading.direction == AFTER and not moment.flashback
        bare = time.reading.form == "weekday" and not (time.reading.since or is_pluperfect(self.note, time.first))
        return forward and bare and not self.frame.has_course

    def _is_parting_plan(self, time: Expression, discharge: Anchor | None) -> bool:
        """Whether it is jotted with no verb at the end, after the discharge has been told."""
        if discharge is None or discharge.time.first > time.first or time.tense:
            return False
        return is_among_plans(self.note, time.first)

    def _speaks_from(self, admission: Anchor, time: Expression) -> bool:
        """A case report says "ago" of the presentation that it opens with. "Today" is never an earlier stay."""
        reading = time.reading
        if admission.time.reading.year is None and reading.since != NOW:
            return False
        if not sentences_apart(self.note, admission.time.first, time.first):
            return True
        if reading.form in ("weekday", "day") and reading.since is None and time.first >= self.frame.course_start:
            return False
        opens_note = sentence_number(self.note, admission.time.first) < _NEARBY_SENTENCES
        near = opens_note or self._is_near(admission, time.first)
        return near and not self.frame.is_visit and reading.direction != EQUAL

    def _ends_story(self, discharge: Anchor, token: int) -> bool:
        """A discharge that a clinic note tells of, before its examination or its "today", is not that note's day."""
        if self.frame.is_visit and discharge.time.reading.since != NOW:
            return not sentences_apart(self.note, discharge.time.first, token)
        return discharge.time.first >= self._last_examination or self._is_near(discharge, token)

    def _is_near(self, anchor: Anchor, token: int) -> bool:
        return abs(sentences_apart(self.note, anchor.time.first, token)) <= _NEARBY_SENTENCES


def _leans_on(note: Note, time: Expression, following: Expression) -> bool:
    """Whether they are like "the Monday after" and "Easter", or "overnight" and "on POD 6"."""
    if time.reading.form == "part" and following.first == time.last + 1:
        named = following.reading.form in ("full", "date", "weekday", "count") and following.time.type == "DATE"
        return named and note.tokens.lower[time.last] in note.pack.words(DAY_LEAD)
    open_ended = time.reading.form == "weekday" and time.reading.direction and not time.reading.since
    return bool(open_ended) and time.last == following.first and following.reading.names_month
