"""The separate admissions, operations and the like that a note's landmarks tell of, and the day of each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from tr_engine.language.words import engine_words
from tr_engine.times import context, phases
from tr_engine.times import landmarks as kinds
from tr_engine.times.context import is_background
from tr_engine.times.expression import SOON, Anchor
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, EVENT, HINT, LABEL, MENTION, SURGERY, WRITING, Landmark
from tr_engine.times.narration import Narration
from tr_engine.times.pairing import Pairing
from tr_engine.times.phases import phase_at
from tr_engine.times.reading import BEFORE, days_between

STEM_ENDING = engine_words("StemEnding", 'Endings that are cut off so that "after drainage" finds "drained".')
LATER_CUE = engine_words("LaterCue", 'Words that move a story on to a day that it does not name: "eventually".')

#: The `which` of "the first operation".
FIRST = "first"
_MENTIONS_TRIED, _NEARBY_SENTENCES = 20, 2
_SHORTEST_STEM, _STEM_LETTERS = 4, 6


class Occurrence(NamedTuple):
    """`stated` is false where its day is only that of the story around it."""

    landmark: Landmark
    anchor: Anchor | None
    stated: bool = False

    @property
    def has_day(self) -> bool:
        """Whether its day is known, in whatever way."""
        return self.anchor is not None and not self.anchor.slack and self.anchor.time.reading.precision == "day"


class Occurrences:
    """Tells a further landmark from another mention of the last one, and dates each."""

    def __init__(self, narration: Narration, pairing: Pairing) -> None:
        self.note, self.structure = narration.note, narration.structure
        self.narration, self.pairing = narration, pairing
        self._known: dict[tuple[str, str | None], list[Occurrence]] = {}

    def of(self, kind: str, which: str | None = None) -> list[Occurrence]:
        """Those of a kind in text order, or those that a word or a number picks out."""
        if (kind, which) not in self._known:
            self._known[kind, which] = self._named(kind, which) if which else self._distinct(kind)
        return self._known[kind, which]

    def dated(self, landmark: Landmark, earlier: Anchor | None = None) -> Occurrence:
        """A landmark with its day: its own, or else one soon after where the story stands. It may follow `earlier`."""
        note, structure, token = self.note, self.structure, landmark.first
        if time := landmark.time or structure.stated_elsewhere(landmark):
            return Occurrence(landmark, Anchor(time), True)
        state, mark = self.narration.at(token), self.narration.resumed(token)
        if mark and mark is state.aside:
            # A look back dates neither what it counts from, nor the coming to hospital that is told after it.
            later_arrival = landmark.kind == ADMISSION and note.sentences_apart(mark.token - 1, token)
            reading = mark.time.reading
            looks_back = reading.direction == BEFORE and (reading.since == landmark.kind or later_arrival)
            mark = state.story if looks_back or (landmark.kind in kinds.OPERATIONS and structure.is_summary) else mark
        # The day of writing says nothing of when something undated took place.
        operating = phase_at(note, token) == phases.OPERATING and not structure.is_summary
        if (
            mark is None
            or (landmark.kind == kinds.BIRTH and not structure.is_summary)
            or (WRITING in mark.time.dates and not operating)
        ):
            return Occurrence(landmark, None)
        apart = note.sentences_apart(mark.token - 1, token)
        if landmark.kind == DISCHARGE:
            # A report skips days on its way to a discharge. A summary that goes day by day ends on the last of them.
            day_by_day = structure.is_summary and context.opens_sentence(note, mark.time.first)
            same_day = apart <= (0 if structure.is_report else _NEARBY_SENTENCES if day_by_day else 1)
        elif earlier:
            same_day = apart <= 1 and mark.time is not earlier.time
        else:
            same_day = apart <= 1 or operating or (structure.is_summary and structure.viewpoint(0)[1] is not None)
        anchor = self.narration.lapsed(mark.time, token, landmark.last)
        return Occurrence(landmark, anchor if same_day else anchor._replace(slack=SOON))

    def _distinct(self, kind: str) -> list[Occurrence]:
        found: list[Occurrence] = []
        for landmark in filter(self._takes_place, self._told(kind)):
            last = found[-1] if found else None
            current = last.anchor if last else None
            further = last is not None and self._is_further(landmark, last.landmark)
            if last and current and not (further or landmark.role == LABEL or self._is_new(landmark, last)):
                continue
            occurrence = self.dated(landmark, current if further and kind == SURGERY else None)
            if last and current is None and kind == ADMISSION and not landmark.again:
                found[-1] = occurrence  # it was told of first, and dated afterwards
            elif further or not (current and occurrence.anchor and current.time is occurrence.anchor.time):
                found.append(occurrence)
        return found

    def _told(self, kind: str) -> list[Landmark]:
        """The landmarks of a kind. A header's field stands for all its mentions."""
        landmarks, fields = self.structure.by_kind.get(kind, []), self.structure.fields.get(kind)
        if kind == SURGERY:
            # An operation of the history is told after the header's, and must not displace it.
            own = self.structure.field(SURGERY, 0)
            gaps = {it: days_between(own.reading, it.time.reading) for it in landmarks if own and it.time}
            return list(self._operations([it for it in landmarks if it.role == LABEL or (gaps.get(it) or 0) >= -SOON]))
        if not fields or kind in (ADMISSION, DISCHARGE, WRITING):
            return fields or landmarks
        # A header's date of birth has no hour, which the prose may add.
        return [next((it for it in landmarks if kind == kinds.BIRTH and it.time and it.time.reading.timed), fields[0])]

    def _operations(self, operations: list[Landmark]) -> Iterator[Landmark]:
        """Of the operations listed above a story, it starts from the first, and reaches each other on naming it."""
        listed = self.structure.operations_listed
        first = listed[0].time if listed else None
        later = [it for it in listed if it.time and first and days_between(first.reading, it.time.reading)]
        waiting = {it.which: it.time for it in later if it.which != listed[0].which}
        for it in (it for it in operations if it not in later):
            reached = waiting.pop(it.which, None) if waiting and it.first > listed[-1].first else None
            yield replace(it, role=EVENT, again=True, time=it.time or reached) if reached else it

    def _takes_place(self, landmark: Landmark) -> bool:
        """Whether days could be counted from it, as they cannot from a mere name, a plan or old history."""
        note, token = self.note, landmark.first
        if landmark.has_day or (landmark.time and landmark.role == LABEL):
            return True
        if landmark.role in (kinds.CUE, LABEL, None if landmark.time else MENTION) or is_background(note, token):
            return False
        if landmark.time:
            return self.structure.is_report or self.structure.viewpoint(token)[1] is None
        return landmark.kind == DISCHARGE or context.tense_at(note, token, landmark.last) != context.FUTURE

    def _is_further(self, landmark: Landmark, earlier: Landmark) -> bool:
        """Whether its words say that it is a further one: "went back to theatre", or "later had" another operation."""
        if landmark.again or landmark.kind != SURGERY or not landmark.role == earlier.role == EVENT:
            return landmark.again
        start = max(earlier.position, self.note.sentence_at(landmark.first)[0])
        renamed = None not in (landmark.which, earlier.which) and landmark.which != earlier.which
        return renamed and self.note.has_word(LATER_CUE, start, landmark.first)

    def _is_new(self, landmark: Landmark, current: Occurrence) -> bool:
        """Whether its date, or the story since the current one, shows that it is another."""
        structure, earlier, kind = self.structure, current.landmark, landmark.kind
        mark = self.narration.at(landmark.first).latest
        moved_on = mark is not None and mark.token > earlier.position
        if (kind == kinds.ONSET and current.has_day) or (kind == kinds.TREATMENT and structure.in_course(earlier.last)):
            return False
        if kind == DISCHARGE and current.stated and not landmark.time:
            return mark is not None and moved_on and not mark.time.needs_anchor and structure.is_report
        if kind == ADMISSION:
            discharge = kinds.latest(structure.by_kind.get(DISCHARGE, []), landmark.first)
            if (
                landmark.role == EVENT
                and discharge
                and discharge.role == EVENT
                and earlier.first < discharge.first < landmark.first
            ):
                return True
            dated = landmark.time and not landmark.time.reading.since and landmark.time.reading.direction != BEFORE
            return bool(dated) and not (landmark.role == HINT != earlier.role and current.stated)
        if landmark.time or not current.has_day:
            same_name = landmark.which is not None and landmark.which == earlier.which
            return not (landmark.role == MENTION and same_name and current.stated)
        return moved_on

    def _named(self, kind: str, which: str) -> list[Occurrence]:
        if which == FIRST:
            return self.of(kind)[:1]
        named = [it for it in self.structure.by_kind.get(kind, []) if it.which == which]
        if dated := [it for it in named if it.has_day]:
            return list(map(self.dated, dated))
        if kind == SURGERY and which.isdecimal():
            days = [next(run) for _, run in groupby(self.of(kind), key=lambda it: it.anchor and it.anchor.time)]
            return days[int(which) - 1 : int(which)] or self.of(kind)
        if not which.isalpha():
            return list(map(self.dated, named[:1]))
        found = [Landmark(kind, token, token + 1) for token in self._mentions(which)[:_MENTIONS_TRIED]]
        dates = (replace(it, time=self.pairing.time_of(it)) for it in found if not is_background(self.note, it.first))
        # A course of treatment counts from its first mention, and anything else from its latest.
        return list(map(self.dated, islice(dates, 1 if kind == kinds.TREATMENT else None)))

    def _mentions(self, word: str) -> list[int]:
        """Where the note has a word with the same stem, as "drained" has for "drainage"."""
        words, stem = self.note.tokens.lower, self._stem(word)
        return [at for at in self._by_opening.get(stem[:_SHORTEST_STEM], []) if self._stem(words[at]) == stem]

    @cached_property
    def _by_opening(self) -> dict[str, list[int]]:
        """The places of the words under their first letters, but for those that a time names as its landmark."""
        taken = {at for it in self.structure.points if it.reading.which for at in range(it.first - 1, it.last + 5)}
        places: dict[str, list[int]] = {}
        for token, word in enumerate(self.note.tokens.lower):
            if token not in taken:
                places.setdefault(word[:_SHORTEST_STEM], []).append(token)
        return places

    def _stem(self, word: str) -> str:
        stems = (word.removesuffix(ending) for ending in self.note.pack.words(STEM_ENDING).texts)
        return min((it for it in stems if len(it) >= _SHORTEST_STEM), key=len, default=word)[:_STEM_LETTERS]
