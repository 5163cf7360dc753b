"""A note's times and landmarks, and what each anchor label would mean for each time. No value is needed for this."""

from collections.abc import Sequence

from tr_engine.analysis.note import Note
from tr_engine.document import Time
from tr_engine.language.spans import Span
from tr_engine.language.words import engine_words
from tr_engine.times import conventions
from tr_engine.times.counts import INFERRED, Counts
from tr_engine.times.episodes import Episodes, Fields
from tr_engine.times.expression import Anchor, Expression, sentence_number
from tr_engine.times.landmarks import (
    ADMISSION,
    BIRTH,
    DISCHARGE,
    LABEL,
    SIGNATURE,
    SURGERY,
    WRITING,
    Pairing,
    is_background,
)
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import AFTER, BEFORE, NOW, Reading
from tr_engine.times.story import Story, tense_at

SECTION_VIEWPOINT = engine_words("SectionViewpoint", "The day that each section of a discharge summary speaks from.")

PREVIOUS, PREVIOUS_ABSOLUTE, LANDMARK, STORY, NEXT = "previous", "previous_absolute", "landmark", "story", "next"
#: The anchors of Sun, Rumshisky and Uzuner, in their order of preference. The first is their default.
PAPER_ANCHORS = (ADMISSION, PREVIOUS, PREVIOUS_ABSOLUTE, DISCHARGE)
ANCHORS = (*PAPER_ANCHORS, WRITING, LANDMARK, STORY, NEXT)

_NEARBY_SENTENCES = 3


class Chronicle:
    """The times of one note, joined to its landmarks."""

    def __init__(self, note: Note, times: list[Expression], spans: Sequence[Span], day_first: bool | None) -> None:
        self.note = note
        self.times = times
        self.points = [it for it in times if it.is_point]
        #: The relative and incomplete times.
        self.open = [it for it in self.points if it.needs_anchor]
        pairing = Pairing(note, self.points)
        self.landmarks = pairing.landmarks(spans)
        for landmark in self.landmarks:
            if landmark.time and landmark.kind not in landmark.time.dates:
                landmark.time.dates += (landmark.kind,)
        self._fields = Fields(note, self.landmarks)
        self._written = _outside_date(note)
        self._datelines = [it for it in self._fields.by_kind.get(WRITING, []) if it.time and not it.time.reading.unit]
        self._fields.labels[WRITING] = self._datelines
        conventions.settle_centuries(times, [it for it in self.points if BIRTH in it.dates], note.document.date)
        stay = [self._fields.label(kind, 0) for kind in (ADMISSION, DISCHARGE)]
        conventions.settle_order(times, list(filter(None, stay)), day_first)
        self.story = Story(note, pairing, self.landmarks, self._opening, self._fields.stated_elsewhere)
        self.episodes = Episodes(note, self._fields, pairing, self.story)
        self.counts = Counts(note, self.points, self.episodes, self._key_time)
        self._offer_anchors()

    def writing(self, token: int) -> Expression | None:
        """The day of writing at a token: a date line, or the document's date, or the date of signing or operating."""
        dateline = self._fields.label(WRITING, token)
        if dateline and (self._written is None or dateline.last <= token):
            return dateline
        if self._written or ADMISSION in self._fields.labels:
            return self._written
        return self._fields.label(SURGERY, token) or self._fields.label(SIGNATURE, token)

    def _key_time(self, kind: str, token: int) -> Expression | None:
        if kind == WRITING:
            return self.writing(token)
        episode = self.episodes.at(kind, token)
        stated = episode.time if episode and episode.stated and episode.landmark.has_day else None
        return stated if stated and not stated.reading.is_count else self._fields.label(kind, token) or self._written

    def _opening(self, token: int) -> Expression | None:
        """The time at which the story stands when a section opens."""
        admission, discharge = self._fields.label(ADMISSION, token), self._fields.label(DISCHARGE, token)
        name = self.note.section_at(token).name
        side = self.note.pack.words(SECTION_VIEWPOINT).get(name)
        if name == "course":
            prose = (it.time for it in self._fields.by_kind.get(ADMISSION, [])[:5] if it.has_day and it.first < token)
            return admission or next(prose, None)
        if name == "other" and token:
            return None
        if discharge:
            return discharge if side == DISCHARGE else admission
        return self.writing(token) or admission

    def _offer_anchors(self) -> None:
        births = {it.time for it in self._fields.by_kind.get(BIRTH, []) if it.role == LABEL}
        previous = absolute = None
        for time, following in zip(self.points, [*self.points[1:], None], strict=False):
            if time.needs_anchor:
                self._offer(time, previous, absolute, following)
            if time not in births:
                previous, absolute = time, absolute if time.needs_anchor else time

    def _offer(
        self, time: Expression, previous: Expression | None, absolute: Expression | None, following: Expression | None
    ) -> None:
        note, reading, token = self.note, time.reading, time.first
        moment = self.story.calendar_at(token) if reading.names_month else self.story.at(token)
        beside = following and sentence_number(note, following.first) == sentence_number(note, token)
        times = {
            PREVIOUS: previous if self._is_related(previous, time) else None,
            PREVIOUS_ABSOLUTE: absolute if self._is_related(absolute, time) else None,
            WRITING: self._written if WRITING in time.dates and self._written else self._earlier_writing(time),
            STORY: moment.time,
            NEXT: following if beside else None,
        }
        anchors = {label: Anchor(it) for label, it in times.items() if it}
        stay = {kind: self.counts.day_of(kind, token) for kind in (ADMISSION, DISCHARGE)}
        anchors |= {kind: anchor for kind, (anchor, _) in stay.items() if anchor}
        if reading.since not in (None, NOW):
            anchor, time.landmark_state = self.counts.landmark_of(time)
            anchors |= {LANDMARK: anchor} if anchor else {}
            time.first_count = self.counts.first_count(reading.since)
        time.anchors = {label: it for label, it in anchors.items() if it.time is not time}
        time.viewpoint = self._viewpoint(time, stay[DISCHARGE][1] == INFERRED)

    def _earlier_writing(self, time: Expression) -> Expression | None:
        writing = self.writing(time.first)
        return self._written if writing is time else writing

    def _is_related(self, earlier: Expression | None, time: Expression) -> bool:
        """Old history lends its date only within its own sentence, or to a "two days later" in the next."""
        if earlier is None or not is_background(self.note, earlier.first):
            return earlier is not None
        apart = sentence_number(self.note, time.first) - sentence_number(self.note, earlier.first)
        goes_on = time.reading.direction is not None and time.reading.since is None
        return apart == 0 or (apart == 1 and goes_on and self.note.section_at(time.first).first <= earlier.first)

    def _viewpoint(self, time: Expression, discharge_is_guessed: bool) -> str:
        """The day that "yesterday" or "in two weeks" would be counted from here."""
        note, anchors, labels = self.note, time.anchors, self._fields.labels
        section = note.section_at(time.first).name
        side = note.pack.words(SECTION_VIEWPOINT).get(section)
        direction = time.reading.direction
        ahead = direction == AFTER or (direction is None and tense_at(note, time.first, time.last) == "future")
        if DISCHARGE in labels:
            if DISCHARGE in anchors and (side == DISCHARGE or (ahead and side != ADMISSION)):
                return DISCHARGE
            if side != ADMISSION and WRITING in anchors and (section != "none" or direction != BEFORE):
                return WRITING
            return ADMISSION if ADMISSION in anchors else DISCHARGE if DISCHARGE in anchors else WRITING
        if WRITING in anchors:
            summary = ADMISSION in anchors and side == ADMISSION and self._tells_of_stay and not time.dates
            return ADMISSION if summary else WRITING
        if DISCHARGE in anchors and (side == DISCHARGE or ahead) and not discharge_is_guessed:
            return DISCHARGE
        if admission := anchors.get(ADMISSION):
            apart = sentence_number(note, time.first) - sentence_number(note, admission.time.first)
            near = apart == 0 or (direction == BEFORE and 0 < apart <= _NEARBY_SENTENCES)
            if ADMISSION in labels or near or (self._tells_of_stay and not ahead):
                return ADMISSION
        return WRITING

    @property
    def _tells_of_stay(self) -> bool:
        return self.note.derived(_has_course)


def _has_course(note: Note) -> bool:
    return any(section.name == "course" for section in note.sections)


def _outside_date(note: Note) -> Expression | None:
    """The document's own date, as a time that lies before its first word."""
    if (day := note.document.date) is None:
        return None
    time = Time("DCT", 0, 0, "", "DATE", value=day.isoformat())
    return Expression(0, 0, Reading(day.year, day.month, day.day), time, date=PartialDate.of(day))
