"""Which landmark a time counts from, where a note has several of one kind, and the day of that landmark."""

from bisect import bisect_right
from functools import cached_property
from itertools import chain, groupby
from typing import NamedTuple

from tr_engine.language.words import engine_words
from tr_engine.times.context import FUTURE, is_background, opens_sentence, sentence_at, sentences_apart, tense_at
from tr_engine.times.expression import SOON, Anchor, Expression
from tr_engine.times.frame import Frame
from tr_engine.times.landmarks import (
    ADMISSION,
    BIRTH,
    CUE,
    DELIVERY,
    DISCHARGE,
    EVENT,
    HINT,
    LABEL,
    MENTION,
    ONSET,
    SURGERY,
    TRANSPLANT,
    TREATMENT,
    WRITING,
    Landmark,
)
from tr_engine.times.lapses import Lapses
from tr_engine.times.pairing import Pairing
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN, PartialDate
from tr_engine.times.reading import BEFORE, Reading
from tr_engine.times.story import SENTENCES_IN_A_LOOK_BACK, Story

STAND_IN = engine_words("StandIn", "For each kind of landmark, the kinds that serve where a note dates none of it.")
ENDS_A_STRETCH = engine_words("EndsAStretch", "Kinds of landmark that, if never told of, fall on no day of the story.")

#: The `which` of "the first operation".
FIRST = "first"
#: A start that is told this many tokens after a count may still be the one that it counts from.
_CLAUSE = 30
_PHRASE = 6
_DAYS_OUT_OF_ORDER = 45
_STEM_LETTERS = 6
_MENTIONS_TRIED = 20
_NEARBY_SENTENCES = 2
_SENTENCES_BACK = 4
_OPERATIONS = (SURGERY, TRANSPLANT, DELIVERY)
_SENTENCES_IN_AN_EPISODE = 15


class Episode(NamedTuple):
    """One admission, operation or the like. `stated` is false where its day is only that of the story around it."""

    landmark: Landmark
    anchor: Anchor | None
    stated: bool

    @property
    def has_day(self) -> bool:
        """Whether its day is known, in whatever way."""
        return self.anchor is not None and not self.anchor.slack and self.anchor.time.reading.precision == "day"


class Episodes:
    """The separate landmarks of each kind, in text order."""

    def __init__(self, frame: Frame, pairing: Pairing, story: Story, lapses: Lapses) -> None:
        self.note, self.frame, self.pairing, self.story = frame.note, frame, pairing, story
        self._lapses = lapses
        self._of_kind: dict[tuple[str, str | None], list[Episode]] = {}

    def of(self, kind: str, which: str | None = None) -> list[Episode]:
        """The episodes of a kind or of its stand-in, or those that a word or number picks out."""
        if (kind, which) not in self._of_kind:
            self._of_kind[kind, which] = self._named(kind, which) if which else self._or_stand_in(kind)
        return self._of_kind[kind, which]

    def at(self, kind: str, token: int, which: str | None = None) -> Episode | None:
        """The latest episode before a token, or else the first."""
        episodes = self.of(kind, which)
        place = bisect_right(episodes, token, key=lambda it: it.landmark.position)
        if not episodes or (not place and kind in (TREATMENT, ONSET) and episodes[0].landmark.first > token + _CLAUSE):
            return None
        if self.frame.is_narrative and self._is_out_of_reach(episodes[max(0, place - 1)], token):
            return None
        if kind == SURGERY and self.frame.is_closing(token) and episodes[0].landmark.role == LABEL:
            return episodes[0] if not self.frame.is_summary else episodes[max(0, place - 1)]
        return episodes[max(0, place - 1)]

    def distinct(self, kind: str) -> list[Episode]:
        """The episodes of just this kind."""
        landmarks = self.frame.by_kind.get(kind, [])
        if kind != SURGERY and (fields := self.frame.fields.get(kind)):
            # A header's date of birth has no hour, which the prose may add.
            timed = (it for it in landmarks if it.time and it.time.reading.timed and it.time.reading.names_month)
            landmarks = fields if kind in (ADMISSION, DISCHARGE, WRITING) else [next(timed, fields[0])]
        elif kind == SURGERY and self.frame.has_course:
            landmarks = self._as_told(landmarks)
        episodes: list[Episode] = []
        for landmark in filter(self._counts, landmarks):
            if episodes and not self._is_new(landmark, episodes[-1]):
                continue
            episode, current = self._dated(landmark), episodes[-1].anchor if episodes else None
            if episodes and current is None and kind == ADMISSION and not landmark.again:
                episodes[-1] = episode  # it was told of first, and dated afterwards
            elif landmark.again or not (current and episode.anchor and current.time is episode.anchor.time):
                episodes.append(episode)
        return episodes

    def _is_out_of_reach(self, episode: Episode, token: int) -> bool:
        """A story told in order counts neither from what it has yet to reach nor from a flashback that it has left."""
        landmark = episode.landmark
        if landmark.kind in (ADMISSION, BIRTH, ONSET):
            return False
        apart = sentences_apart(self.note, landmark.first, token)
        if apart < 0:
            return landmark.time is None or landmark.time.needs_anchor
        reading = landmark.time.reading if landmark.time else Reading()
        looks_back = reading.direction == BEFORE and DAYS_IN.get(reading.unit or "", 1) >= 1
        return looks_back and apart > SENTENCES_IN_A_LOOK_BACK

    def _as_told(self, operations: list[Landmark]) -> list[Landmark]:
        """Of the operations listed above a course that tells of a return to theatre, it starts from the first."""
        start = self.frame.course_start
        listed = [it for it in operations if it.first < start and self.note.section_at(it.first).name == "procedure"]
        later = set([it for it in listed if it.has_day][1:])
        retold = any(it.first > start and (it.again or it.has_day) for it in operations)
        return [it for it in operations if it not in later] if retold else operations

    def _or_stand_in(self, kind: str) -> list[Episode]:
        """In a summary, a count whose landmark is never dated starts where the story stands before it."""
        stand_ins = [text for text, value in self.note.pack.words(STAND_IN).entries if value == kind]
        own = self.distinct(kind)
        if kind in _OPERATIONS and (implied := self._implied(kind, own, stand_ins)):
            return implied
        for found in chain([own], map(self.distinct, stand_ins)):
            if any(it.anchor for it in found):
                return found
        if kind == DISCHARGE and self.frame.is_summary and not self.frame.writing(0):
            stays = [it.anchor for it in self.of(ADMISSION) or self.of(SURGERY) if it.anchor and it.has_day]
            return [Episode(Landmark(kind, 0, 0), stays[-1]._replace(slack=SOON), False)] if stays else own
        counts = (it for it in self.pairing.points if it.reading.since == kind and it.first >= self.frame.course_start)
        if stand_ins and self.frame.is_summary and (count := next(counts, None)):
            return [self._dated(Landmark(kind, count.first, count.first))]
        return own

    def _implied(self, kind: str, own: list[Episode], stand_ins: list[str]) -> list[Episode]:
        """The episodes, if the first "POD 2" of a stay has no operation of its own: one was done shortly before it."""
        frame = self.frame
        counts = (it for it in self.pairing.points if it.reading.is_count and it.reading.since in (kind, SURGERY))
        count = next((it for it in counts if WRITING not in it.dates and not is_background(self.note, it.first)), None)
        if count is None or not (frame.is_summary or ADMISSION in frame.by_kind):
            return []
        if any(self._explains(it, count) for it in own):
            return []
        later = [it for it in own if it.landmark.position > count.first]
        for other in stand_ins:
            if found := [it for it in self.distinct(other) if self._explains(it, count)]:
                return self.distinct(other) if other in _OPERATIONS else [found[-1], *later]
        names = (it for it in reversed(frame.by_kind.get(SURGERY, [])) if it.last <= count.first and not it.time)
        name = next((it for it in names if sentences_apart(self.note, it.first, count.first) <= _SENTENCES_BACK), None)
        told = (
            name and not is_background(self.note, name.first) and self.note.section_at(name.first).name != "diagnosis"
        )
        token = min(sentence_at(self.note, name.first)[1], count.first) if name and told else count.first
        episode = self._dated(Landmark(kind, token, token))
        return [episode, *later] if episode.has_day and (frame.is_summary or count.follows) else []

    def _explains(self, episode: Episode, count: Expression) -> bool:
        """Whether a count could run from an episode: one that is neither long past nor still to come."""
        landmark, frame = episode.landmark, self.frame
        if episode.anchor is None or episode.anchor.time is count:
            return False
        if landmark.first > count.first:
            near = landmark.kind in _OPERATIONS or landmark.first - count.last <= _PHRASE
            beside = near and not sentences_apart(self.note, count.first, landmark.first)
            listed = landmark.role == LABEL or self.note.section_at(landmark.first).name == "procedure"
            return episode.stated and not landmark.again and (beside or listed or not frame.is_summary)
        days = frame.days_into_stay(episode.anchor.time)
        return days is None or days >= -max(SOON, count.reading.amount or 0)

    def _counts(self, landmark: Landmark) -> bool:
        """Whether a landmark is one that days could be counted from, and no mere name, plan or old history."""
        note, token = self.note, landmark.first
        if landmark.has_day or (landmark.time and landmark.role == LABEL):
            return True
        if landmark.role in (CUE, LABEL) or is_background(note, token):
            return False
        if landmark.time or landmark.role == MENTION:
            return landmark.time is not None and self.frame.viewpoint(token)[1] is None
        return landmark.kind == DISCHARGE or tense_at(note, token, landmark.last) != FUTURE

    def _is_new(self, landmark: Landmark, current: Episode) -> bool:
        """Whether a landmark is a further one, and not the current one mentioned again."""
        earlier = current.landmark
        if landmark.again or landmark.role == LABEL or not current.anchor:
            return True
        if landmark.kind == ONSET and current.has_day:
            return False
        if landmark.kind == TREATMENT and self.frame.is_summary and earlier.position >= self.frame.course_start:
            return False
        if landmark.kind == DISCHARGE and current.stated and not landmark.time:
            told = self.story.at(landmark.first)
            years_on = told.token > earlier.position and told.time is not None and not told.time.needs_anchor
            return (years_on and self.frame.is_narrative) or self._lies_between(ADMISSION, earlier, landmark)
        if landmark.kind == ADMISSION:
            if landmark.role != HINT and self._lies_between(DISCHARGE, earlier, landmark):
                return True
            reading = landmark.time.reading if landmark.time else None
            dated = reading is not None and reading.since is None and reading.direction != BEFORE
            return dated and (landmark.role != HINT or earlier.role == HINT or not (current.stated and current.has_day))
        if landmark.time or not current.has_day:
            same_name = landmark.which is not None and landmark.which == earlier.which
            return not (landmark.role == MENTION and same_name and current.stated)
        moved_on = self.story.at(landmark.first).token > earlier.position
        return moved_on and not (landmark.which and earlier.which is None and not self._is_far(earlier, landmark))

    def _lies_between(self, kind: str, earlier: Landmark, later: Landmark) -> bool:
        others = self.frame.by_kind.get(kind, [])
        place = bisect_right(others, earlier.position, key=lambda it: it.position)
        return any(it.role == EVENT and it.first < later.first for it in others[place : place + _MENTIONS_TRIED])

    def _is_far(self, earlier: Landmark, later: Landmark) -> bool:
        return sentences_apart(self.note, earlier.first, later.first) > _NEARBY_SENTENCES

    def _dated(self, landmark: Landmark) -> Episode:
        own = landmark.time
        if own and own.reading.since == ADMISSION and not self.dates_admission:
            own = self.frame.stated_elsewhere(landmark) or own
        if time := own or self.frame.stated_elsewhere(landmark):
            return Episode(landmark, Anchor(time), True)
        moment = self.story.resumed(landmark.first)
        if moment.time and moment.time.reading.since == landmark.kind and moment.time.reading.direction == BEFORE:
            moment = self.story.present(landmark.first)
        # The day of writing says nothing of when something undated took place.
        operating = self.note.section_at(landmark.first).name == "procedure" and not self.frame.is_summary
        unrelated = landmark.kind == BIRTH and not self.frame.is_summary
        if moment.time is None or unrelated or (WRITING in moment.time.dates and not operating):
            return Episode(landmark, None, False)
        apart = sentences_apart(self.note, moment.token - 1, landmark.first)
        earlier_stay = apart <= 1 and (self.frame.days_into_stay(moment.time) or 0) < -SOON
        history_over = moment.flashback and landmark.kind in _OPERATIONS and not earlier_stay
        if history_over and (admission := self._admission_before(landmark)):
            return Episode(landmark, Anchor(admission), False)
        in_course = self.frame.is_summary and landmark.kind != DISCHARGE and self.frame.viewpoint(0)[1] is not None
        trusted = apart <= self._sentences_trusted(landmark, moment.time) or operating or in_course
        return Episode(landmark, self._after(moment.time, landmark.first, trusted), False)

    def _admission_before(self, landmark: Landmark) -> Expression | None:
        """The start of the stay in which an operation was done, unless the patient arrives only afterwards."""
        arrivals = self.frame.by_kind.get(ADMISSION, [])[-_MENTIONS_TRIED:]
        elsewhere = any(it.first > landmark.first and it.role in (EVENT, HINT) for it in arrivals)
        return None if elsewhere or not self.frame.is_summary else self.frame.field(ADMISSION, landmark.first)

    def _sentences_trusted(self, landmark: Landmark, told: Expression) -> int:
        """A report skips days on its way to a discharge. A summary that goes day by day ends on the last of them."""
        if landmark.kind != DISCHARGE:
            return 1
        day_by_day = self.frame.is_summary and told.needs_anchor and opens_sentence(self.note, told.first)
        return 0 if self.frame.is_narrative else _NEARBY_SENTENCES if day_by_day else 1

    def _after(self, time: Expression, token: int, trusted: bool) -> Anchor:
        anchor = self._lapses.since(time, token)
        return anchor if trusted else anchor._replace(slack=SOON)

    def is_outlived(self, anchor: Anchor, time: Expression) -> bool:
        """Whether a report has since reached a date long after the day that this anchor would give to a time."""
        reading = time.reading
        if not self.frame.is_narrative or reading.direction == BEFORE or reading.unit not in DAYS_IN:
            return False
        then, now = (_named_date(self.story.last_with_year(it)) for it in (anchor.time.last, time.first))
        if not (then and now) or anchor.time.reading.unit in MONTHS_IN:
            return False
        gone = (now.bounds()[0][0] - then.bounds()[0][1]).days - anchor.days
        return gone > (reading.amount or 1) * DAYS_IN[reading.unit or "day"] + _DAYS_OUT_OF_ORDER

    def near_story(self, time: Expression) -> Anchor | None:
        """The day of a time's landmark where the note never tells of it: soon after where the story stands."""
        reading, token, words = time.reading, time.first, self.note.pack.words
        of_care = reading.since == ADMISSION or any(kind == reading.since for _, kind in words(STAND_IN).entries)
        in_stay = of_care and self.frame.is_narrative and (self.dates_admission or self._dates_care(token))
        if reading.since == BIRTH or (reading.is_count and not in_stay):
            return None
        moment = self.story.resumed(token)
        apart = sentences_apart(self.note, moment.token - 1, token)
        too_far = apart > _SENTENCES_IN_AN_EPISODE and not self.frame.is_narrative
        if moment.time is None or WRITING in moment.time.dates or too_far:
            return None
        ends = (reading.since or "") in words(ENDS_A_STRETCH)
        trusted = (apart <= 1 and not (reading.is_count or ends)) or DISCHARGE in self.frame.fields
        return self._after(moment.time, token if ends else moment.time.last, trusted)

    def _named(self, kind: str, which: str) -> list[Episode]:
        if which == FIRST:
            return self.of(kind)[:1]
        named = [it for it in self.frame.by_kind.get(kind, []) if it.which == which]
        if dated := [it for it in named if it.has_day or (kind == SURGERY and (it.time or it.role == EVENT))]:
            return [self._dated(it) for it in dated]
        if kind == SURGERY and which.isdecimal():
            operations = [it for it in self.of(kind) if not is_background(self.note, it.landmark.first)]
            days = [next(run) for _, run in groupby(operations, key=lambda it: it.anchor and it.anchor.time)]
            return days[int(which) - 1 : int(which)] or self.of(kind)
        if not which.isalpha():
            return [self._dated(it) for it in named[:1]]
        episodes = []
        for token in self._mentions.get(which[:_STEM_LETTERS], [])[:_MENTIONS_TRIED]:
            landmark = Landmark(kind, token, token + 1)
            landmark.time = self.pairing.time_of(landmark)
            retold = landmark.time is not None and landmark.time.reading.which is not None
            if not retold and self.note.section_at(token).name != "diagnosis" and not is_background(self.note, token):
                episodes.append(self._dated(landmark))
        # A course of treatment counts from its first mention, and anything else from its latest.
        return (episodes[:1] if kind == TREATMENT else episodes) or self.of(kind)

    def _dates_care(self, token: int) -> bool:
        named = self.story.last_named(token)
        return named is not None and bool({TREATMENT, *_OPERATIONS} & set(named.dates))

    @cached_property
    def dates_admission(self) -> bool:
        """Whether the text gives any time for an admission or a presentation."""
        return any(it.time for it in self.frame.by_kind.get(ADMISSION, []))

    @cached_property
    def _mentions(self) -> dict[str, list[int]]:
        """Where each word stands, leaving out those that a time names as its landmark."""
        naming = (it for it in self.pairing.points if it.reading.which)
        taken = {token for it in naming for token in range(it.first - 1, it.last + 5)}
        places: dict[str, list[int]] = {}
        for token, word in enumerate(self.note.tokens.lower):
            if token not in taken:
                places.setdefault(word[:_STEM_LETTERS], []).append(token)
        return places


def _named_date(time: Expression | None) -> PartialDate | None:
    """The date that a time's own words give, if they give its year."""
    date = PartialDate(time.reading.year, time.reading.month, time.reading.day).checked() if time else None
    return date if date and date.year else None
