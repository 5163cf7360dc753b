"""Which landmark a time counts from, where a note has several of one kind, and the day of that landmark."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.times.expression import Expression, sentence_number
from tr_engine.times.landmarks import (
    ADMISSION,
    DISCHARGE,
    HINT,
    LABEL,
    MENTION,
    SURGERY,
    WRITING,
    Landmark,
    Pairing,
    is_background,
)
from tr_engine.times.story import Story

_STEM_LETTERS = 6
_MENTIONS_TRIED = 20


class Episode(NamedTuple):
    """One admission, operation or the like. `stated` is false where its day is only that of the story around it."""

    landmark: Landmark
    time: Expression | None
    stated: bool


class Fields:
    """The landmarks of a note by kind, and the dates that its header gives them."""

    def __init__(self, note: Note, landmarks: Sequence[Landmark]) -> None:
        self.note = note
        self.by_kind: dict[str, list[Landmark]] = {}
        self.labels: dict[str, list[Landmark]] = {}
        self._twins: dict[tuple[str, str | None], Expression | None] = {}
        for landmark in landmarks:
            self.by_kind.setdefault(landmark.kind, []).append(landmark)
            if landmark.role == LABEL and landmark.time:
                self.labels.setdefault(landmark.kind, []).append(landmark)
            if landmark.has_day and landmark.which:
                self._twins.setdefault((landmark.kind, landmark.which), landmark.time)
            if landmark.has_day and note.section_at(landmark.first).name == "procedure":
                self._twins.setdefault((landmark.kind, None), landmark.time)

    def label(self, kind: str, token: int) -> Expression | None:
        """The date in the latest header field of a kind, or in the first if none precedes the token."""
        labels = self.labels.get(kind)
        return labels[max(0, bisect_right(labels, token, key=lambda it: it.position) - 1)].time if labels else None

    def stated_elsewhere(self, landmark: Landmark) -> Expression | None:
        """The date that a header, or another mention of the same name, gives to an undated landmark."""
        if landmark.role == MENTION or is_background(self.note, landmark.first):
            return None
        if twin := landmark.which and self._twins.get((landmark.kind, landmark.which)):
            return twin
        if landmark.again:
            return None
        return self.label(landmark.kind, landmark.first) or self._twins.get((landmark.kind, None))


class Episodes:
    """The separate landmarks of each kind, in text order."""

    def __init__(self, note: Note, fields: Fields, pairing: Pairing, story: Story) -> None:
        self.note, self.fields, self.pairing, self.story = note, fields, pairing, story
        self._of_kind: dict[tuple[str, str | None], list[Episode]] = {}

    def of(self, kind: str, which: str | None = None) -> list[Episode]:
        """The episodes of a kind, or those that a word or number picks out."""
        if (kind, which) not in self._of_kind:
            self._of_kind[kind, which] = self._named(kind, which) if which else self._distinct(kind)
        return self._of_kind[kind, which]

    def at(self, kind: str, token: int, which: str | None = None) -> Episode | None:
        """The latest episode before a token, or else the first."""
        episodes = self.of(kind, which)
        place = bisect_right(episodes, token, key=lambda it: it.landmark.position)
        return episodes[max(0, place - 1)] if episodes else None

    def _distinct(self, kind: str) -> list[Episode]:
        landmarks = self.fields.by_kind.get(kind, [])
        if kind != SURGERY and (labels := self.fields.labels.get(kind)):
            first = labels[0].position
            landmarks = [it for it in landmarks if it.time and (it.role == LABEL or (it.again and it.first > first))]
            landmarks = [it for it in landmarks if it.role == LABEL or kind not in (ADMISSION, DISCHARGE)]
        episodes: list[Episode] = []
        for landmark in landmarks:
            unusable = not landmark.has_day and landmark.role in (MENTION, LABEL)
            old = not landmark.has_day and landmark.role != LABEL and is_background(self.note, landmark.first)
            if not (unusable or old) and (not episodes or self._is_new(landmark, episodes[-1])):
                episodes.append(self._dated(landmark, bool(episodes)))
        return episodes

    def _is_new(self, landmark: Landmark, current: Episode) -> bool:
        """Whether a landmark is a further one, and not the current one mentioned again."""
        earlier = current.landmark
        if landmark.again or landmark.role == LABEL or not current.time or current.time.reading.precision != "day":
            return True
        if landmark.kind == ADMISSION:
            discharges = self.fields.by_kind.get(DISCHARGE, [])
            left = bisect_right(discharges, earlier.position, key=lambda it: it.position)
            if left < len(discharges) and discharges[left].first < landmark.first:
                return True
            dated = landmark.time is not None and not landmark.time.reading.is_count
            return dated and (landmark.role != HINT or earlier.role == HINT or not current.stated)
        if landmark.time:
            return landmark.role != MENTION or not landmark.which or landmark.which != earlier.which
        return self.note.section_at(landmark.first) is not self.note.section_at(earlier.first)

    def _dated(self, landmark: Landmark, has_earlier: bool = False) -> Episode:
        if time := landmark.time or self.fields.stated_elsewhere(landmark):
            return Episode(landmark, time, True)
        moment = self.story.at(landmark.first)
        time = moment.time
        near = sentence_number(self.note, landmark.first) - sentence_number(self.note, max(0, moment.token - 1)) <= 2
        # The day of writing says nothing of when an undated admission was.
        told = time is not None and time.end > 0 and WRITING not in time.dates
        trusted = told and (near or has_earlier or ADMISSION in self.fields.labels)
        return Episode(landmark, time if trusted else None, False)

    def _named(self, kind: str, which: str) -> list[Episode]:
        if named := [it for it in self.fields.by_kind.get(kind, []) if it.which == which and it.has_day]:
            return [self._dated(it) for it in named]
        if not which.isalpha():
            return [self._dated(it) for it in self.fields.by_kind.get(kind, []) if it.which == which][:1]
        for token in self._mentions.get(which[:_STEM_LETTERS], [])[:_MENTIONS_TRIED]:
            landmark = Landmark(kind, token, token + 1)
            landmark.time = self.pairing.time_of(landmark)
            if self.note.section_at(token).name != "diagnosis" and not is_background(self.note, token):
                return [self._dated(landmark)]
        return self.of(kind)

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
