"""The `time` and `landmark` blocks: what their patterns may capture, and when they are right."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_task import Outcome, SpanTask, overlapping
from tr_engine.document import Mention, Time
from tr_engine.formats.labels import TIME_TYPES
from tr_engine.language.rule import NONE, BlockKind
from tr_engine.language.spans import Span
from tr_engine.times import match_facts
from tr_engine.times.conventions import ORDERS
from tr_engine.times.expression import POINT_TYPES, right_values
from tr_engine.times.landmarks import ADMISSION, BIRTH, DISCHARGE, ROLES, SIGNATURE, STAY, SURGERY, WRITING
from tr_engine.times.partial_date import GRAINS
from tr_engine.times.periods import canonical
from tr_engine.times.reading import DIRECTIONS, PARTS_OF_DAY, UNITS, Reading
from tr_engine.times.styles import STYLES

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack
    from tr_engine.runtime import Runtime

_COUNTED_FROM = ("delivery", "transplant", "cycle", "injury")


class TimeTask(SpanTask):
    """Finds dates, clock times, durations and frequencies."""

    name = "time"
    labels = TIME_TYPES
    per_profile = True

    def __init__(self) -> None:
        super().__init__()
        self.facts.extends = [match_facts.MATCH_FACTS]
        self.capture("amount", "number", 'How many units. Words such as "several" make it unknown; left out, it is 1.')
        self.capture("unit", "label", "The unit of `amount`.", UNITS)
        self.capture("rest", "number", 'A further amount in a smaller unit, as in "2 h 40 min".')
        self.capture("rest_unit", "label", "The unit of `rest`.", UNITS)
        self.capture("direction", "label", "Which way it lies from its anchor, where its words say so.", DIRECTIONS)
        self.capture(
            "since",
            "label",
            "The kind of landmark that it counts from, or `now`. With a unit and no direction it is a count: "
            "day N is the landmark's day + N, or + N - 1 for a kind in `CountsFromOne`.",
        )
        self.capture("counts_from", "number", "The number of the landmark's own day, in place of `CountsFromOne`.")
        self.capture("which", "word", "A word or number that picks out the landmark: a drug, or a cycle's number.")
        self.capture("shift", "number", 'Days added to the anchor first: 1 in "a week from tomorrow".')
        self.capture("year", "number", "The year. The note supplies the century of one below 100.")
        self.capture("month", "number", "The month, from 1 to 12.")
        self.capture("day", "number", "The day of the month.")
        self.capture("ymd", "number", "A year, month and day in eight digits.")
        self.capture("order", "label", "How a numeric date was read. The note may then turn it round.", ORDERS)
        self.capture("weekday", "number", "The day of the week: 1 is Monday.")
        self.capture("nth", "number", "Which such weekday of the month (-1 is the last), or days after a `feast`.")
        self.capture("feast", "label", "A feast that moves.", ["easter"])
        self.capture("hour", "number", "The hour.")
        self.capture("minute", "number", "The minute.")
        self.capture("clock", "number", "Hour and minute in one number, as in 0730 or 07.30.")
        self.capture("meridiem", "label", "The half of the day.", ["am", "pm"])
        self.capture("part", "label", "The part of the day.", PARTS_OF_DAY)
        self.capture("grain", "label", 'How finely the value is written: `week` for "last week".', GRAINS)
        self.capture("repeats", "number", "How many times, in all or in each period.")
        self.capture("century", "number", "The ordinal of a century, in place of a year.")
        self.capture("year_end", "number", 'The last two digits of a year that follows `year`, as in "1914-18".')
        self.capture("era", "label", "The era of `year`.", ["bc", "ad"])
        self.capture(
            "style",
            "label",
            "Writes the value as TimeML does. `present`, `past` and `future` are vague. `season`, `quarter` and `half` "
            "are the one that holds its month; `weekend`, `decade` and `century` likewise. `utc` adds Z. "
            "A frequency is a bare `period`, or with `each` or `season` a date of X. "
            "A duration may count in `decade` or `century`. An offset in `business` days skips weekends.",
            STYLES,
        )
        self.capture("mod", "label", "How the value is hedged.", ["APPROX", "MORE", "LESS", "START", "MID", "END"])

    def gold_spans(self, note: Note) -> Sequence[Mention] | None:
        return note.document.times if note.document.has("times") else None

    def judge(
        self, runtime: "Runtime", note: Note, winners: Sequence[Span], gold: Sequence[Mention]
    ) -> Iterator[Outcome]:
        """A span is right if it overlaps a gold time of its type and value."""
        from tr_engine.times.resolving import rival_values

        for span, value, decides in rival_values(runtime, note, winners):
            times = [it for it in overlapping(span, gold) if isinstance(it, Time)]
            right = any(_agrees(it, span.label, value) for it in times)
            if times and not right and all(it.extra.get("optional") for it in times):
                continue
            wanted = f"{times[0].type or 'a time'} {times[0].value or ''}".strip() if times else NONE
            yield Outcome(span, right, f"{span.label} {value}", wanted, decides)

    def answer(self, runtime: "Runtime", note: Note, span: Span) -> Mapping[str, object]:
        from tr_engine.times.resolving import rival_values

        if span.label == NONE:
            return span.captures
        others = [it for it in runtime.finder(self).find(note) if it.last <= span.first or span.last <= it.first]
        values = rival_values(runtime, note, sorted([*others, span], key=lambda it: it.first))
        value = next(value for it, value, _ in values if it is span)
        return {**span.captures, "value": value, "kind": Reading.of(span.captures).kind}


def _agrees(gold: Time, label: str, value: str) -> bool:
    # "Two hours later" is a DATE or a TIME by whether its anchor has a clock time.
    same_type = gold.type in (None, label) or (gold.value and gold.type in POINT_TYPES and label in POINT_TYPES)
    return bool(same_type) and (not gold.value or canonical(value) in right_values(gold))


class LandmarkTask(SpanTask):
    """Finds what other times are counted from. A rule may give a kind of its own, for `since` to name."""

    name = "landmark"
    labels = (ADMISSION, DISCHARGE, STAY, WRITING, SIGNATURE, SURGERY, BIRTH, *_COUNTED_FROM)
    per_profile = True

    def __init__(self) -> None:
        super().__init__()
        self.facts.extends = [match_facts.MATCH_FACTS]
        self.capture(
            "role",
            "label",
            "`label`: a header field, whose date follows. `event` (the default): it happens here, so it takes the date "
            "of its clause or of the story. `mention`: it counts only beside a date. `hint`: it yields to an event. "
            "`cue`: it only brings the story back to that day.",
            ROLES,
        )
        self.capture("again", "word", "Set, to anything, for a further one of its kind: a second operation.")
        self.capture("which", "word", "A word or number that tells it from others of its kind.")

    def block_kind(self, pack: "Pack") -> BlockKind:
        return replace(super().block_kind(pack), open_labels=True)

    def outcomes(self, runtime: "Runtime", note: Note) -> Iterator[Outcome]:
        """A landmark that overlaps a dated gold event is right if the time that it is joined to is that day."""
        from tr_engine.times.resolving import read_times

        if not (events := [it for it in note.document.events if it.date]) or not note.document.has("times"):
            return
        for landmark in read_times(runtime, note).landmarks:
            if landmark.span and landmark.time and landmark.has_day and (value := landmark.time.time.value):
                span = landmark.span
                if days := [it.date or "" for it in events if it.start < span.end and span.start < it.end]:
                    yield Outcome(span, value[:10] in days, f"{span.label} {value[:10]}", days[0])

    def answer(self, runtime: "Runtime", note: Note, span: Span) -> Mapping[str, object]:
        from tr_engine.times.resolving import resolve

        landmarks = resolve(runtime, note).times.landmarks
        time = next(
            (it.time for it in landmarks if it.span and it.span.rule is span.rule and it.first == span.first), None
        )
        return {**span.captures, "value": time.date if time else "none"}


TIME, LANDMARKS = TimeTask(), LandmarkTask()
