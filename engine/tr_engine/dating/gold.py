"""Which sources are right in a labelled note: those that give an event its labelled day."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import groupby
from math import inf
from operator import attrgetter

from tr_engine.dating.calendar import CALENDARS, Period
from tr_engine.dating.decoding import Walk
from tr_engine.dating.lengths import EARLIER, LATER
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import ADMISSION, ORIGIN, PRESENTATION, WRITING, EventStep, Step, Tie, TimeStep
from tr_engine.document import Document, Event
from tr_engine.language.rule import NONE

#: Of several right sources, the story follows the first of these, or else any.
_PREFERRED = (
    *("time_before", "time_after", "length_after", "landmark", "named_event", "previous", "story", "heading", ORIGIN),
    *("length_before", "length_before_origin", "first_mention", WRITING, "later", "earlier"),
)
#: An undated step lies at most this many days from the one before it.
_FURTHEST_STEP = 45
#: A note tells of its own day if this share of its fixed days are that day.
_OF_ITS_DAY = 0.25
_ON_A_TIME = ("DURING", "SIMULTANEOUS", "BEGUN_BY")


def has_days(document: Document) -> bool:
    """Whether any event of a document has a labelled day."""
    return any(it.date or it.day is not None or it.likely_day is not None for it in document.events)


class Gold:
    """The labelled day of each step, all on one scale, and the sources that give it."""

    def __init__(self, outline: Outline, labelled: Document) -> None:
        self._outline = outline
        self.labelled = labelled
        #: Where guesses are labelled, an event with none has no day that could be told. Elsewhere it is only not fixed.
        self.has_guesses = labelled.origin is not None
        self.events = dict(_matched(outline, labelled))
        self._linked = self._links()
        self._shift = self._calendar_shift()
        self.days: dict[Step | str, int | None] = {it: self._day(event) for it, event in self.events.items()}
        for time in outline.times:
            self.days[time] = self._on_scale(time.period) if not time.ties or time.is_day else None
        for kind, day in outline.key_days.items():
            self.days[kind] = self._on_scale(outline.calendar.period(str(day.date)))
        if labelled.origin and (labelled.origin.kind == WRITING or "written_day" in labelled.extra):
            self.days.setdefault(WRITING, labelled.extra.get("written_day", 0))
        self.days[ORIGIN] = self._origin_day()
        self._near: dict[Step, set[str]] = {}
        self.right = dict(self._follow())

    def is_fixed(self, node: Step | str | None) -> bool:
        """Whether the labels say that the text fixes a node's day."""
        if isinstance(node, TimeStep):
            return node.is_day or node in self._fixed_times
        if node == ORIGIN:
            return True
        event = self.events.get(node) if isinstance(node, EventStep) else None
        return bool(event.date or event.day is not None) if event else node in self.days

    def is_linked(self, step: Step, tie: Tie) -> bool:
        """Whether a labelled link puts an event on the time that a tie leads to."""
        return (step, tie.node) in self._linked and not any(tie.gap)

    def error(self, day: int | None, tie: Tie | None) -> int | None:
        """How many days after the likeliest one of a tie a day lies, if both are known."""
        source = self.days.get(tie.node) if tie and tie.node else None
        return None if tie is None or day is None or source is None else day - source - tie.gap.likely

    def gives(self, day: int | None, tie: Tie | None) -> bool:
        """Whether a tie gives a day, as nearly as its wording allows."""
        if tie is None or (error := self.error(day, tie)) is None:
            return False
        gap, node = tie.gap, tie.node
        if gap in (LATER, EARLIER):
            return 0 < (error + gap.likely) * (1 if gap == LATER else -1) <= _FURTHEST_STEP
        slack = gap.spread + 0.05 * abs(gap.likely)
        if isinstance(node, TimeStep) and not node.is_day:
            width = node.period.last - node.period.first if node.period and not node.ties else 0
            slack += 0.6 * width + max(
                (it.gap.spread + 0.05 * abs(it.gap.likely) for it in node.ties.values()), default=0
            )
        return abs(error) <= slack

    def opening(self) -> str | None:
        """The day on which the note opens, as a label of the `origin` task."""
        outline, origin = self._outline, self.labelled.origin
        days = [day for step in self.events if (day := self.days.get(step)) is not None and self.is_fixed(step)]
        if outline.has_stay_header and (origin is None or origin.kind == ADMISSION):
            return ADMISSION
        if days.count(self.days.get(WRITING, inf)) >= max(2, _OF_ITS_DAY * len(days)):
            return WRITING
        if origin is None:
            return None
        return NONE if origin.kind == WRITING or self.labelled.date else PRESENTATION

    def plainest(self, step: Step) -> set[str]:
        """The right sources that a reader would name. Others give the same day by chance, and teach nothing."""
        right = self.right[step]
        plain = {NONE, "previous", "time_before", "time_after", "heading", "test"}
        if isinstance(step, TimeStep):
            plain |= {"landmark", "named_event", WRITING}
        elif isinstance(step, EventStep) and step.likeness == "same" and NONE not in right:
            plain.add("first_mention")
        plain |= {it for it in right if it.startswith("length_before")}
        return right & plain or right & {"story"} or right - {"last_time"} or right

    def nearly(self, step: Step) -> set[str]:
        """The sources that miss a guessed day by no more than a day."""
        return self._near.get(step, set())

    def loss(self, step: Step, tie: Tie | None) -> float:
        """1 where a tie misses an event's labelled day, for the decoder's learner."""
        day = self.days.get(step)
        return float(day is not None and not self.gives(day, tie) and bool(self.right.get(step)))

    def last_day(self, step: EventStep) -> int | None:
        """The labelled day on which an event ended, or is to end."""
        event = self.events.get(step)
        return event and self._number(event.end_date or event.planned_end, event.end_day)

    def _follow(self) -> Iterator[tuple[Step, set[str]]]:
        """The right sources of each step, as the story goes when every choice is right."""
        walk = Walk(self._outline)
        state = walk.start
        self._fixed_times: set[Step] = set()
        for _, group in groupby(self._outline.steps, key=attrgetter("sentence")):
            steps = list(group)
            for step in steps:
                ties = {label: tie for label in step.ties if (tie := walk.tie(state, step, label))}
                right = self._for_time(step, ties, steps) if isinstance(step, TimeStep) else self._for_event(step, ties)
                if right is not None:
                    yield step, right
                usual = "previous" if step not in self.events else NONE if self.days.get(step) is None else "later"
                label = next((it for it in (*_PREFERRED, *ties) if it in (right or ())), usual)
                if isinstance(step, TimeStep) and right and (tie := ties.get(label)) and not step.is_day:
                    self.days[step] = (self.days.get(tie.node or "") or 0) + tie.gap.likely
                    self._fixed_times |= {step} if self.is_fixed(tie.node) and tie.gap.lo == tie.gap.hi else set()
                elif isinstance(step, EventStep) and step not in self.events and label in ties:
                    self.days[step] = self.days.get(ties[label].node or "")
                state = walk.after(state, step, label, walk.position(state, step, label))

    def _for_time(self, time: TimeStep, ties: Mapping[str, Tie], sentence: list[Step]) -> set[str] | None:
        """A time has no label of its own, so a source is right if it puts the time on an event of its sentence."""
        beside = [it for it in sentence if isinstance(it, EventStep) and time in (it.before, it.after, it.length)]
        beside.sort(key=lambda it: (it.event.type == "PROBLEM", abs(it.end.index - time.end.index)))
        days = [self.days[time]] if time.is_day else [self.days.get(it) for it in beside]
        answers = ({label for label, tie in ties.items() if self.gives(day, tie)} for day in days)
        return next(filter(None, answers), None)

    def _for_event(self, step: Step, ties: Mapping[str, Tie]) -> set[str] | None:
        if not isinstance(step, EventStep) or (event := self.events.get(step)) is None:
            return None
        day = self.days.get(step)
        right = {label for label, tie in ties.items() if self.gives(day, tie) or self.is_linked(step, tie)}
        if day is not None and not self.is_fixed(step):
            self._near[step] = {label for label, tie in ties.items() if self.error(day, tie) in (-1, 1)}
        if right or day is not None:
            # Any day lies before or after another, so these two are right only where nothing more exact is.
            exact, has_time = right - {"later", "earlier"}, step.before or step.after or step.length
            return exact or (None if has_time else right) or ({NONE} if event.historical else None)
        if step.event.happened != event.happened:
            return None
        is_known = self.has_guesses == event.happened or event.historical
        if any(it and it.is_point and not it.period for it in (step.before, step.after)):
            return None  # its date may be masked, or need a calendar
        earlier = ties.get("first_mention")
        undated = {"first_mention"} if earlier and self.days.get(earlier.node or "") is None else set()
        return {NONE, *undated} if is_known and (event.happened or self.labelled.links) else None

    def _links(self) -> set[tuple[Step, object]]:
        times = {it.end.mention.id: it for it in self._outline.points}
        events = {event.id: step for step, event in self.events.items()}
        relations, linked = self._outline.note.pack.settings.relations, set[tuple[Step, object]]()
        for link in () if self.labelled.coarse else self.labelled.links:
            inverse = relations[link.type].inverse if link.type in relations else None
            for event, label, time in ((link.from_id, link.type, link.to_id), (link.to_id, inverse, link.from_id)):
                # Where the time is a day and the event happened, its own label says more than the link.
                is_open = (
                    time in times and event in events and not (times[time].is_day and events[event].event.happened)
                )
                linked |= {(events[event], times[time])} if is_open and label in _ON_A_TIME else set()
        return linked

    def _calendar_shift(self) -> int | None:
        """The calendar's number for day 0. Where no label gives it, that which most dated sentences agree on."""
        numbered = {step: _first(it.day, it.likely_day) for step, it in self.events.items()}
        if all(day is None for day in numbered.values()):
            return 0
        for step, event in self.events.items():
            period = self._outline.calendar.period(event.date or event.likely_date)
            if period and (day := numbered[step]) is not None:
                return _number_of(period) - day
        votes = {
            (time, _number_of(time.period) - day, time.period.last - time.period.first)
            for step, day in numbered.items()
            for time in (step.before, step.after)
            if day is not None and time and time.period and not time.ties
        }
        support = {
            shift: (len({time for time, other, width in votes if abs(other - shift) <= width}), -own, shift)
            for _, shift, own in votes
        }
        return max(support, key=support.__getitem__, default=None)

    def _on_scale(self, period: Period | None) -> int | None:
        return None if period is None or self._shift is None else _number_of(period) - self._shift

    def _number(self, date: str | None, day: int | None) -> int | None:
        return _first(self._on_scale(self._outline.calendar.period(date)), day)

    def _day(self, event: Event) -> int | None:
        return _first(self._number(event.date, event.day), self._number(event.likely_date, event.likely_day))

    def _origin_day(self) -> int | None:
        outline = self._outline
        known = self.days.get(outline.origin or outline.origin_kind)
        return _first(known, 0 if self.has_guesses and outline.origin_kind != WRITING and self._shift != 0 else None)


def _first(*numbers: int | None) -> int | None:
    return next((it for it in numbers if it is not None), None)


def _number_of(period: Period) -> int:
    """The middle of a period, with the years of a note that names none taken as common ones."""
    return (period.first + period.last) // 2 + 365 * (period.node == CALENDARS[-1]) + 1


def _matched(outline: Outline, labelled: Document) -> Iterator[tuple[EventStep, Event]]:
    """Each step with the labelled event that it overlaps."""
    events = sorted(labelled.events, key=attrgetter("start"))
    for step in outline.events:
        place = bisect_left(events, step.event.end, key=attrgetter("start"))
        if place and events[place - 1].end > step.event.start:
            yield step, events[place - 1]
