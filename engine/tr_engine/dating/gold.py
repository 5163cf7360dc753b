"""Which sources are right in a labelled note: those that give an event its labelled day."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from operator import attrgetter

from tr_engine.cascade.cascade import Decision
from tr_engine.dating.calendar import CALENDARS, Period
from tr_engine.dating.decoding import Walk
from tr_engine.dating.outline import Outline, within
from tr_engine.dating.steps import OPENING, ORIGIN, WRITING, EventStep, Step, Tie, TimeStep
from tr_engine.document import Document, Event
from tr_engine.language.rule import NONE

#: Of several right sources, the story follows the first of these, or else any.
_PREFERRED = (
    *("time_before", "time_after", "length_after", "landmark", "named_event", "previous", "story", "heading", ORIGIN),
    *("length_before", "length_before_origin", "first_mention", WRITING),
)
#: An undated step lies at most this many days from the one before it.
_FURTHEST_STEP = 45
#: The sources that a reader would name. Others that give the same day do so by chance, and teach nothing.
_PLAIN = {NONE, "previous", "time_before", "time_after", "heading", "test", "length_before", "length_before_origin"}
_ON_A_TIME = ("DURING", "SIMULTANEOUS", "BEGUN_BY")


def has_days(document: Document) -> bool:
    """Whether any event of a document has a labelled day or end."""
    return any(it.date or it.end_date or _first(it.day, it.likely_day) is not None for it in document.events)


class Gold:
    """The labelled day of each step, all on one scale, and the sources that give it."""

    def __init__(self, outline: Outline, labelled: Document) -> None:
        self._outline = outline
        self.labelled = labelled
        #: Where guesses are labelled, an event with none has no day that could be told. Elsewhere it is only not fixed.
        self.has_guesses = labelled.origin is not None
        self.has_dates = any(it.date for it in labelled.events)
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
        is_day_0 = self.has_guesses and outline.origin_kind != WRITING and self._shift != 0
        self.days[ORIGIN] = _first(self.days.get(outline.origin or outline.origin_kind), 0 if is_day_0 else None)
        acts = (it for it, event in self.events.items() if event.type != "PROBLEM" and not event.historical)
        self.days[OPENING] = self.days.get(next(acts, ORIGIN))
        self._fixed = {it for it, day in self.days.items() if day is not None} - {OPENING}
        self._fixed -= {step for step, it in self.events.items() if not it.date and it.day is None}
        self._fixed -= {it for it in outline.times if not it.is_day}
        #: For each step, the sources that are right, and those of them that are worth teaching.
        self.sources = dict(self._follow())

    def is_fixed(self, node: Step | str | None) -> bool:
        """Whether the labels say that the text fixes a node's day."""
        return node in self._fixed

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
        slack = gap.spread + 0.05 * abs(gap.likely)
        if isinstance(node, TimeStep) and not node.is_day:
            width = node.period.last - node.period.first if node.period and not node.ties else 0
            vague = (it.gap.spread + 0.05 * abs(it.gap.likely) for it in node.ties.values())
            slack += 0.6 * width + max(vague, default=0)
        return abs(error) <= slack

    def loss(self, step: Step, tie: Tie | None) -> float:
        """1 where a tie misses an event's labelled day, for the decoder's learner."""
        day = self.days.get(step)
        return float(day is not None and not self.gives(day, tie) and step in self.sources)

    def last_day(self, step: EventStep) -> int | None:
        """The labelled day on which an event ended, or is to end."""
        event = self.events.get(step)
        return self._number(event.end_date or event.planned_end, event.end_day) if event else None

    def _follow(self) -> Iterator[tuple[Step, tuple[set[str], set[str]]]]:
        """The right sources of each step, as the story goes when every choice is right."""
        walk = Walk(self._outline)
        state = walk.start
        for step in self._outline.steps:
            ties = {label: tie for label in step.ties if (tie := walk.tie(state, step, label))}
            right = self._for_event(step, ties) if isinstance(step, EventStep) else self._for_time(step, ties)
            if right:
                # A source that misses a guessed day by one is not wrong.
                day = None if self.is_fixed(step) else self.days.get(step)
                near = {label for label, it in ties.items() if self.error(day, it) in (-1, 1)}
                yield step, (right | near, _plainest(step, right))
            usual = NONE if step in self.events and self.days.get(step) is None else "previous"
            label = next((it for it in (*_PREFERRED, *ties) if it in (right or ())), usual)
            tie = ties.get(label)
            if tie and step not in self.events and self.days.get(step) is None and (right or not step.end.is_time):
                source = self.days.get(tie.node or "")
                self.days[step] = None if source is None else source + tie.gap.likely
                self._fixed |= {step} if right and self.is_fixed(tie.node) and tie.gap.lo == tie.gap.hi else set()
            state = walk.after(state, step, Decision(label, 1.0, ""), tie, walk.position(step, tie))

    def _for_time(self, time: Step, ties: Mapping[str, Tie]) -> set[str] | None:
        """A time has no label of its own, so a source is right if it puts the time on an event of its sentence."""
        events = within(self._outline.events, *self._outline.note.sentences[time.sentence])
        beside = [it for it in events if time in (it.before, it.after, it.length)]
        beside.sort(key=lambda it: (it.event.type == "PROBLEM", abs(it.end.index - time.end.index)))
        days = [self.days[time]] if self.is_fixed(time) else [self.days.get(it) for it in beside]
        answers = ({label for label, tie in ties.items() if self.gives(day, tie)} for day in days)
        return next(filter(None, answers), None)

    def _for_event(self, step: EventStep, ties: Mapping[str, Tie]) -> set[str] | None:
        if (event := self.events.get(step)) is None:
            return None
        day = self.days.get(step)
        if right := {label for label, tie in ties.items() if self.gives(day, tie) or self.is_linked(step, tie)}:
            return right
        if day is not None:
            # With no time of its own, the best that can be said of it is that it lies near what was told before.
            error = self.error(day, ties.get("previous"))
            is_near = error is not None and abs(error) <= _FURTHEST_STEP and not self.is_fixed(step)
            has_time = step.before or step.after or step.length
            return None if has_time else {NONE} if event.historical else {"previous"} if is_near else None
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


def _plainest(step: Step, right: set[str]) -> set[str]:
    named = {"landmark", "named_event", WRITING} if step.end.is_time else {"length_before_writing"}
    if isinstance(step, EventStep) and step.likeness == "same" and NONE not in right:
        named.add("first_mention")
    return right & (_PLAIN | named) or right & {"story"} or right - {"last_time"} or right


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
