"""Which landmark a time counts from, where a note has several of one kind."""

from bisect import bisect_right
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby

from tr_engine.language.words import engine_words
from tr_engine.times.context import is_background, sentence_at, sentences_apart
from tr_engine.times.dating import MENTIONS_TRIED, OPERATIONS, STAND_IN, Dating, Episode
from tr_engine.times.expression import SOON, Anchor, Expression
from tr_engine.times.frame import Frame, days_between
from tr_engine.times.interventions import done_before, restarts
from tr_engine.times.landmarks import (
    ADMISSION,
    BIRTH,
    DISCHARGE,
    EVENT,
    LABEL,
    ONSET,
    PROCEDURE,
    SURGERY,
    TREATMENT,
    WRITING,
    Landmark,
)
from tr_engine.times.lapses import Lapses
from tr_engine.times.pairing import Pairing
from tr_engine.times.partial_date import DAYS_IN
from tr_engine.times.phases import NAMING, OPERATING, phase_at
from tr_engine.times.reading import AFTER, BEFORE, NOW, Reading
from tr_engine.times.retellings import Retellings
from tr_engine.times.storyline import SENTENCES_IN_A_LOOK_BACK, Storyline

STEM_ENDING = engine_words("StemEnding", 'Endings that are cut off so that "after drainage" finds "drained".')

#: The `which` of "the first operation".
FIRST = "first"
#: A start that is told this many tokens after a count may still be the one that it counts from.
_CLAUSE = 30
_PHRASE = 6
_SHORTEST_STEM, _STEM_LETTERS = 4, 6
_SENTENCES_BACK = 4


class Episodes:
    """The separate landmarks of each kind, in text order."""

    def __init__(self, frame: Frame, pairing: Pairing, story: Storyline, lapses: Lapses) -> None:
        self.note, self.frame, self.pairing, self.story = frame.note, frame, pairing, story
        self.dating, self._retellings = Dating(frame, story, lapses), Retellings(frame, story)
        self._of_kind: dict[tuple[str, str | None], list[Episode]] = {}

    def of(self, kind: str, which: str | None = None) -> list[Episode]:
        """The episodes of a kind or of its stand-in, or those that a word or number picks out."""
        if (kind, which) not in self._of_kind:
            self._of_kind[kind, which] = self._named(kind, which) if which else self._or_stand_in(kind)
            if kind == SURGERY and not which:
                self._of_kind[kind, which] = self._with_restarts(self._of_kind[kind, which])
        return self._of_kind[kind, which]

    def at(self, kind: str, token: int, which: str | None = None) -> Episode | None:
        """The latest episode before a token, or else the first."""
        episodes = self.of(kind, which)
        place = bisect_right(episodes, token, key=lambda it: it.landmark.position)
        if not episodes or (not place and kind in (TREATMENT, ONSET) and episodes[0].landmark.first > token + _CLAUSE):
            return None
        if (
            not place
            and _is_plan(episodes[0].landmark)
            and sentences_apart(self.note, token, episodes[0].landmark.first)
        ):
            return None
        if self.frame.is_narrative and self._is_out_of_reach(episodes[max(0, place - 1)], token):
            return None
        if kind == SURGERY and self.frame.is_closing(token) and not self.frame.is_summary:
            first = episodes[0].landmark  # the plans of an operative report count from its own operation
            if first.role == LABEL or phase_at(self.note, first.first) == OPERATING:
                return episodes[0]
        return episodes[max(0, place - 1)]

    def distinct(self, kind: str) -> list[Episode]:
        """The episodes of just this kind."""
        landmarks = self.frame.by_kind.get(kind, [])
        if kind != SURGERY and (fields := self.frame.fields.get(kind)):
            # A header's date of birth has no hour, which the prose may add.
            timed = (
                it
                for it in landmarks
                if it.time and it.time.reading.timed and (kind == BIRTH or it.time.reading.names_month)
            )
            landmarks = fields if kind in (ADMISSION, DISCHARGE, WRITING) else [next(timed, fields[0])]
        elif kind == SURGERY:
            landmarks = self._as_told(landmarks)
        if kind == SURGERY and (own := self.frame.field(SURGERY, 0)):
            # An operation of the history is told after the header's, and must not displace it.
            landmarks = [it for it in landmarks if it.role == LABEL or not _is_long_before(it.time, own)]
        episodes: list[Episode] = []
        for landmark in filter(self._retellings.counts, landmarks):
            if episodes and not self._retellings.is_new(landmark, episodes[-1]):
                continue
            current = episodes[-1].anchor if episodes else None
            further = kind == SURGERY and current is not None and self._retellings.is_further(landmark, episodes[-1])
            episode = self.dating.episode(landmark, current if further else None)
            if episodes and current is None and kind == ADMISSION and not landmark.again:
                episodes[-1] = episode  # it was told of first, and dated afterwards
            elif landmark.again or further or not (current and episode.anchor and current.time is episode.anchor.time):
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
        """Of the operations listed above a story, it starts from the first, and reaches each other on naming it."""
        listed = self.frame.operations_listed
        waiting = [
            it for it in listed if it.time and listed[0].time and days_between(listed[0].time.reading, it.time.reading)
        ]
        if not waiting:
            return operations
        told = [it for it in operations if it not in waiting]
        start = max(listed[-1].position, self.frame.course_start if self.frame.has_course else 0)
        for place, it in enumerate(told):
            if it.first < start or not waiting or is_background(self.note, it.first):
                continue
            named = next((other for other in waiting if other.which == it.which != listed[0].which), None)
            if reached := named or (waiting[0] if it.again else None):
                told[place] = replace(it, role=EVENT, again=True, time=it.time or reached.time)
                waiting = [other for other in waiting if other.time is not reached.time]
        return told

    def _or_stand_in(self, kind: str) -> list[Episode]:
        """In a summary, a count whose landmark is never dated starts where the story stands before it."""
        stand_ins = [text for text, value in self.note.pack.words(STAND_IN).entries if value == kind]
        own = self.distinct(kind)
        if kind in (*OPERATIONS, PROCEDURE) and (implied := self._implied(kind, own, stand_ins)):
            return implied
        for found in chain([own], (self._standing_in(it, kind) for it in stand_ins)):
            if any(it.anchor for it in found):
                return found
        if kind == DISCHARGE and self.frame.is_summary and not self.frame.writing(0):
            stays = [it.anchor for it in self.of(ADMISSION) or self.of(SURGERY) if it.anchor and it.has_day]
            return [Episode(Landmark(kind, 0, 0), stays[-1]._replace(slack=SOON), False)] if stays else own
        counts = (it for it in self.pairing.points if it.reading.since == kind and it.first >= self.frame.course_start)
        if stand_ins and self.frame.is_summary and (count := next(counts, None)):
            return [self.dating.episode(Landmark(kind, count.first, count.first))]
        return own

    def _with_restarts(self, known: list[Episode]) -> list[Episode]:
        """The operations, and a further one wherever something is done and the count starts again."""
        episodes = list(known)
        for done in restarts(self.pairing):
            place = bisect_right(episodes, done.position, key=lambda it: it.landmark.position)
            if place and all(it.landmark.time is not done.time for it in episodes[place - 1 : place + 1]):
                episodes.insert(place, self.dating.episode(done))
        return episodes

    def _standing_in(self, other: str, kind: str) -> list[Episode]:
        """The episodes of another kind. An operation that is called a transplant stands in for one before any other."""
        episodes = self.distinct(other)
        return [it for it in episodes if (it.landmark.which or "").startswith(kind)] or episodes

    def _implied(self, kind: str, own: list[Episode], stand_ins: list[str]) -> list[Episode]:
        """The episodes, if the first "POD 2" of a stay has no operation of its own: one was done shortly before it."""
        frame = self.frame
        counts = [it for it in self.pairing.points if it.reading.since in (kind, SURGERY) and _runs_forward(it)]
        count = next((it for it in counts if WRITING not in it.dates and not is_background(self.note, it.first)), None)
        if not counts or any(self._explains(it, count or counts[0]) for it in own):
            return []
        later = [it for it in own if it.landmark.position > (count or counts[0]).first]
        in_stay = frame.is_summary or ADMISSION in frame.by_kind
        for other in stand_ins if count and in_stay else ():
            if found := [it for it in self.distinct(other) if count and self._explains(it, count)]:
                return self._standing_in(other, kind) if other in OPERATIONS else [found[-1], *later]
        for first in filter(None, (counts[0], count)):
            done = done_before(self.pairing, kind, first)
            if done and done.has_day and self._explains(episode := self.dating.episode(done), first):
                return [episode, *later]
        if count is None or not count.reading.is_count:
            return []
        if not in_stay:
            return self._only_day_named(kind, count)
        names = (it for it in reversed(frame.by_kind.get(SURGERY, [])) if it.last <= count.first and not it.time)
        name = next((it for it in names if sentences_apart(self.note, it.first, count.first) <= _SENTENCES_BACK), None)
        name = name or done_before(self.pairing, kind, count)
        told = name and not is_background(self.note, name.first) and phase_at(self.note, name.first) != NAMING
        token = min(sentence_at(self.note, name.first)[1], count.first) if name and told else count.first
        episode = self.dating.episode(Landmark(kind, token, token))
        return [episode, *later] if episode.has_day and (frame.is_summary or count.follows) else []

    def _only_day_named(self, kind: str, count: Expression) -> list[Episode]:
        """A daily note that names one recent day before it starts counting has named that of the operation."""
        today = self.frame.writing(count.first)
        before = (it for it in self.pairing.points if it.last <= count.first and it is not today)
        days = [it for it in before if it.reading.form == "date" and not it.dates]
        gone = days_between(days[0].reading, today.reading) if today and len(days) == 1 else None
        if gone is None or not (count.reading.amount or 0) <= gone <= SOON:
            return []
        return [Episode(Landmark(kind, days[0].first, days[0].last), Anchor(days[0]), False)]

    def _explains(self, episode: Episode, count: Expression) -> bool:
        """Whether a count could run from an episode: one that is neither long past nor still to come."""
        landmark, frame = episode.landmark, self.frame
        if episode.anchor is None or episode.anchor.time is count:
            return False
        if landmark.first > count.first:
            near = landmark.kind in OPERATIONS or landmark.first - count.last <= _PHRASE
            near = near and episode.anchor.time.reading.direction != AFTER
            beside = near and not sentences_apart(self.note, count.first, landmark.first)
            listed = landmark.role == LABEL or phase_at(self.note, landmark.first) == OPERATING
            told_later = not frame.is_summary and not frame.is_closing(landmark.first)
            return episode.stated and not landmark.again and (beside or listed or told_later)
        days = frame.days_into_stay(episode.anchor.time)
        if days is not None and frame.is_summary and count.first > frame.course_start and landmark.kind == PROCEDURE:
            return days >= 0
        return days is None or days >= -max(SOON, count.reading.amount or 0)

    def _named(self, kind: str, which: str) -> list[Episode]:
        if which == FIRST:
            return self.of(kind)[:1]
        named = [it for it in self.frame.by_kind.get(kind, []) if it.which == which]
        if dated := [it for it in named if it.has_day or (kind == SURGERY and (it.time or it.role == EVENT))]:
            return [self.dating.episode(it) for it in dated]
        if kind == SURGERY and which.isdecimal():
            operations = [it for it in self.of(kind) if not is_background(self.note, it.landmark.first)]
            days = [next(run) for _, run in groupby(operations, key=lambda it: it.anchor and it.anchor.time)]
            return days[int(which) - 1 : int(which)] or self.of(kind)
        if not which.isalpha():
            return [self.dating.episode(it) for it in named[:1]]
        episodes = []
        for token in self._mentions.get(_stem(which, self._endings), [])[:MENTIONS_TRIED]:
            landmark = Landmark(kind, token, token + 1)
            landmark.time = self.pairing.time_of(landmark)
            retold = landmark.time is not None and landmark.time.reading.which is not None
            if not retold and phase_at(self.note, token) != NAMING and not is_background(self.note, token):
                episodes.append(self.dating.episode(landmark))
        # A course of treatment counts from its first mention, and anything else from its latest.
        return (episodes[:1] if kind == TREATMENT else episodes) or self.of(kind)

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        return tuple(sorted((text for text, _ in self.note.pack.words(STEM_ENDING).entries), key=len, reverse=True))

    @cached_property
    def _mentions(self) -> dict[str, list[int]]:
        """Where each word stands, leaving out those that a time names as its landmark."""
        naming = (it for it in self.pairing.points if it.reading.which)
        taken = {token for it in naming for token in range(it.first - 1, it.last + 5)}
        places: dict[str, list[int]] = {}
        for token, word in enumerate(self.note.tokens.lower):
            if token not in taken:
                places.setdefault(_stem(word, self._endings), []).append(token)
        return places


def _is_long_before(time: Expression | None, other: Expression) -> bool:
    return time is not None and (days_between(other.reading, time.reading) or 0) < -SOON


def _is_plan(landmark: Landmark) -> bool:
    """Whether it is like the "repeat endoscopy" of "in eight weeks"."""
    reading = landmark.time.reading if landmark.time else Reading()
    return reading.since == NOW and reading.direction == AFTER and reading.unit != "day"


def _runs_forward(time: Expression) -> bool:
    """Whether it is like "POD 2" or "the morning after surgery"."""
    return time.reading.is_count or (time.reading.direction == AFTER and time.reading.unit == "day")


def _stem(word: str, endings: tuple[str, ...]) -> str:
    """What "drained" shares with "drainage"."""
    if word.endswith(endings):
        stems = (word.removesuffix(it) for it in endings if word.endswith(it))
        word = next((it for it in stems if len(it) >= _SHORTEST_STEM), word)
    return word[:_STEM_LETTERS]
