"""A note's steps in order, with its landmarks and its origin."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from tr_engine.analysis.note import Note
from tr_engine.dating.calendar import Calendar
from tr_engine.dating.lengths import ages_in, length_of
from tr_engine.dating.steps import ADMISSION, DISCHARGE, ORIGIN, WRITING, EventStep, Step, TimeStep
from tr_engine.document import Event, Time
from tr_engine.language.words import engine_words
from tr_engine.mentions.ends import End, ends_of
from tr_engine.times.context import is_background
from tr_engine.times.key_days import KeyDay, key_days, note_times
from tr_engine.times.landmarks import EVENT, LABEL

ENCOUNTER = engine_words("Encounter", "Words that may mark the start of a note's encounter, by its kind.")

S = TypeVar("S", bound=Step)

first_token = attrgetter("first")


def before(steps: Sequence[S], token: int) -> S | None:
    """The last of some steps that begins before a token."""
    place = bisect_left(steps, token, key=first_token)
    return steps[place - 1] if place else None


def within(steps: Sequence[S], first: int, last: int, most: int = 100) -> Sequence[S]:
    """The first of some steps that begin in a range of tokens."""
    start = bisect_left(steps, first, key=first_token)
    return steps[start : min(start + most, bisect_left(steps, last, key=first_token))]


class Outline:
    """What the earlier stages found in a note, arranged for dating."""

    def __init__(self, note: Note) -> None:
        self.note = note
        document, found = note.document, note_times(note)
        values = [*(it.value for it in document.times), *(it.date for it in document.events)]
        self.calendar = Calendar(values)
        days = key_days(note)
        stated = {ADMISSION: days.admission, DISCHARGE: days.discharge, WRITING: days.writing}
        #: The days of admission, discharge and writing that the note states.
        self.key_days: dict[str, KeyDay] = {kind: day for kind, day in stated.items() if day and day.stated}
        self.landmarks = found.landmarks
        #: The kinds of landmark whose day a label gives, as in a header.
        self.headed = {it.kind for it in self.landmarks if it.role == LABEL and it.time}
        self.ages = list(ages_in(note))
        cues = [it for it in note.pack.words(ENCOUNTER).find(note.tokens.lower, 0, len(note.tokens)) if it[2] != "none"]
        self.ends = ends_of(note, self._mentions([it[:2] for it in cues]))
        self.times: list[TimeStep] = []
        self.events: list[EventStep] = []
        expressions = {it.time.id: it for it in found.times}
        for end in self.ends:
            mention, expression = end.mention, expressions.get(end.mention.id)
            if isinstance(mention, Time) and mention.type != "FREQUENCY":
                period, length = self.calendar.period(mention.value), length_of(expression) if expression else None
                self.times.append(
                    TimeStep(self, end, end.first, end.last, expression=expression, period=period, length=length)
                )
            elif isinstance(mention, Event) and mention.status in ("happened", "planned"):
                self.events.append(EventStep(self, end, end.first, end.last, event=mention))
        #: In the order of decoding, once the candidates are listed.
        self.steps: list[Step] = [*self.times, *self.events]
        self.points = [it for it in self.times if it.is_point]
        self.calendar_days = [it for it in self.points if it.expression and it.expression.reading.day]
        self.happened = [it for it in self.events if it.event.happened]
        for first, last, kind in cues:
            if cued := self.event_at(first, last):
                cued.encounter = str(kind)
        self.encounters = [it for it in self.happened if it.encounter]
        #: The kind of its origin, and the event that marks it. With no event, the note opens on that day.
        self.origin_kind = WRITING
        self.origin: EventStep | None = None
        #: It tells of the day on which it was written, as a progress note does and a report does not.
        self.is_of_its_day = False

    def _mentions(self, cues: Sequence[tuple[int, int]]) -> list[Time | Event]:
        """The note's times and events, with a stand-in for each masked date, age and cue that no mention covers."""
        mentions, tokens, layout = self.note.document.mentions(), self.note.tokens, self.note.layout
        starts, stand_ins = [it.start for it in mentions], list[Time | Event]()
        dates = [it[:2] for it in layout.masked_dates] + [it[:2] for it in self.ages if it.dates]
        for kind, label, ranges in ((Event, "OCCURRENCE", cues), (Time, "DATE", dates)):
            for first, last in ranges:
                start, end = tokens.starts[first], tokens.ends[last - 1]
                place = bisect_left(starts, end)
                if not place or mentions[place - 1].end <= start:
                    stand_ins.append(kind("", start, end, tokens.text[start:end], label))
        return sorted([*mentions, *stand_ins], key=attrgetter("start", "end"))

    @cached_property
    def opening(self) -> EventStep:
        """The start of the note, as a candidate for its origin."""
        event = Event("", self.note.tokens.starts[0], self.note.tokens.ends[0], "", "OCCURRENCE")
        return EventStep(self, End(self.note, event, 0), 0, 1, event=event)

    def event_at(self, first: int, last: int) -> EventStep | None:
        """The event that happened on some of these tokens."""
        step = before(self.happened, last)
        return step if step and step.last > first else None

    @cached_property
    def _landmark_events(self) -> dict[str, list[EventStep]]:
        events: dict[str, list[EventStep]] = {}
        for landmark in sorted(self.landmarks, key=first_token):
            # Nothing in the stay is counted from "a history of" an operation.
            told = landmark.role == EVENT and not is_background(self.note, landmark.first)
            if told and (step := self.event_at(landmark.first, landmark.last)):
                events.setdefault(landmark.kind, []).append(step)
        return events

    def landmark_node(self, kind: str, token: int, stop: int) -> Step | str | None:
        """The latest landmark of a kind before a token, or else the first one up to `stop`."""
        if kind in self.headed & self.key_days.keys() or kind == WRITING:
            return kind
        if kind == ADMISSION and self.origin_kind == ADMISSION:
            return ORIGIN
        events = self._landmark_events.get(kind, [])
        place = bisect_right(events, token, key=attrgetter("last"))
        if place or (events and events[0].first < stop):
            return events[max(0, place - 1)]
        return kind if kind in self.key_days else ORIGIN if kind == ADMISSION else None
