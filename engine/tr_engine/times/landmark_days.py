"""The days that a time's landmark may have: as it is told, as a dated count puts it, or as a plain verb implies it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tr_engine.language.words import engine_words
from tr_engine.times import context, phases
from tr_engine.times import landmarks as kinds
from tr_engine.times.expression import SOON, Anchor, Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, PROCEDURE, SURGERY, WRITING, Landmark
from tr_engine.times.occurrences import Occurrence, Occurrences
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN
from tr_engine.times.phases import phase_at
from tr_engine.times.reading import AFTER, BEFORE, NOW, Reading, days_between

COUNTS_FROM_ONE = engine_words("CountsFromOne", "Landmarks whose own day is day 1. That of any other is day 0.")
STAND_IN = engine_words("StandIn", "For each kind of landmark, the kinds that serve where a note dates none of it.")
INTERVENTION = engine_words("Intervention", "Verbs that tell of an operation, if a later count shows there was one.")
BEDSIDE_THING = engine_words("BedsideThing", "Things that are put in or taken out with no operation.")

#: The fact `since_known` describes each.
STATED, COUNTED, INFERRED, REMOTE, UNKNOWN = STATES = ("stated", "counted", "inferred", "remote", "unknown")

_SENTENCES_BACK, _WORDS_BACK, _LOOK_BACK, _NEIGHBOURS = 6, 300, 3, 4
_DAYS_OUT_OF_ORDER = 60

#: A kind of landmark, the word that picks one out, and the landmark itself where the note mentions it.
Series = tuple[str, str | None, Landmark | None]


class _Pin(NamedTuple):
    """A count, and the time that is the same day. A firm one outweighs even the landmark's own date."""

    counter: Expression
    time: Expression
    firm: bool


class LandmarkDays:
    """Finds the day of the landmark that holds at each place."""

    def __init__(self, occurrences: Occurrences, times: Sequence[Expression], twins: Mapping[Expression, Expression]):
        self.note, self.structure, self.occurrences = occurrences.note, occurrences.structure, occurrences
        counts = [it for it in times if it.has_landmark and it.reading.unit == "day" and it.reading.amount is not None]
        self._from_zero = {it.reading.since for it in counts if it.reading.is_count and it.reading.amount == 0}
        self._serving: dict[tuple[str, str | None], list[list[Occurrence]]] = {}
        self._own: dict[Expression, _Pin] = {}
        self._pins: dict[Series, list[_Pin]] = {}
        for count in counts:
            twin, structure = twins.get(count), self.structure
            # In an undated note, "today is POD 4" dates today, and not the operation.
            if twin and twin.reading.since == NOW and not (structure.writing(count.first) or structure.is_summary):
                continue
            if pin := _Pin(count, twin, True) if twin else self._key_day_pin(count):
                self._own[count] = pin
                self._pins.setdefault(self.series(count), []).append(pin)
        #: Where nothing else dates the note, a count that it gives for today from a landmark with a date.
        self.today = next((it for it in counts if WRITING in it.dates and self._is_dated(it)), None)

    def first_count(self, reading: Reading) -> int:
        """The number that a count gives to its landmark's own day."""
        if reading.counts_from is not None:
            return reading.counts_from
        kind = reading.since or ""
        return int(kind in self.note.pack.words(COUNTS_FROM_ONE) and kind not in self._from_zero)

    def series(self, time: Expression) -> Series:
        """What a time shares with the others that count from the same landmark."""
        kind, which = time.reading.since or "", time.reading.which
        found, _ = self._holding(kind, which, time.first, time)
        # A count in a heading could belong to any of several operations that the note then tells of.
        known = found and (found.landmark.position <= time.first or len(self.occurrences.of(found.landmark.kind)) == 1)
        return kind, which, found.landmark if found and known else None

    def day_of(self, kind: str, token: int, time: Expression | None = None) -> tuple[Anchor | None, str]:
        """The day of the landmark of a kind that holds at a token, or for a time there, and how that day is known."""
        which, pin = (time.reading.which, self._own.get(time)) if time else (None, None)
        if pin and pin.firm:
            return self.counted_back(pin.counter, pin.time), COUNTED
        found, remote = self._holding(kind, which, token, time)
        pin = pin or self._nearest_pin((kind, which, found.landmark if found else None), token)
        outweighs = pin and pin.firm and ((time and time.reading.is_count) or (found and found.landmark.kind != kind))
        if found and found.stated and found.has_day and not (outweighs or remote):
            return found.anchor, STATED
        if not pin and (remote or not (found and found.has_day)):
            pin = self._nearest_pin((kind, which, None), token)
        if pin:
            return self.counted_back(pin.counter, pin.time), COUNTED
        if not found and kind == DISCHARGE and self.structure.is_summary and not self.structure.writing(0):
            began = [it.anchor for it in self.occurrences.of(ADMISSION) or self.occurrences.of(SURGERY) if it.has_day]
            found = Occurrence(Landmark(kind, 0, 0), began[-1]._replace(slack=SOON)) if began and began[-1] else None
        if not (found and found.anchor) or found.anchor.time is time:
            return None, UNKNOWN
        return found.anchor, REMOTE if remote else STATED if found.stated else INFERRED

    def counted_back(self, count: Expression, day: Expression) -> Anchor:
        """The day of a count's landmark, given the time that is the count's own day."""
        return Anchor(day).before(count.reading, self.first_count(count.reading) if count.reading.is_count else 0)

    def told_on(self, time: Expression) -> Anchor | None:
        """The day on which the text puts a time's landmark, whatever a dated count says."""
        found, _ = self._holding(time.reading.since or "", time.reading.which, time.first, time)
        return found.anchor if found and found.stated else None

    def earlier(self, time: Expression) -> Anchor | None:
        """The day of the landmark of a time's kind that came before the one which holds."""
        found = self.occurrences.of(time.reading.since or "")
        place = bisect_right(found, time.first, key=lambda it: it.landmark.position)
        return found[place - 2].anchor if place > 1 else None

    def intervention(self, count: Expression) -> Anchor | None:
        """The day of what was last done to the patient, or named, in the sentences before a count."""
        note, words, own = self.note, self.note.tokens.lower, self.note.sentence_number(count.first)
        start = max(note.sentences[max(0, own - _SENTENCES_BACK)][0], note.section_at(count.first).first)
        start = max(start, count.first - _WORDS_BACK)
        for first, last, _ in reversed(list(note.pack.words(INTERVENTION).find(words, start, note.sentences[own][0]))):
            opening, end = note.sentence_at(first)
            near = max(opening, first - _NEIGHBOURS), min(end, last + _NEIGHBOURS)
            if not note.has_word(BEDSIDE_THING, *near):
                landmark = Landmark(SURGERY, first, last)
                landmark.time = self.occurrences.pairing.time_of(landmark)
                return self.occurrences.dated(landmark).anchor
        name = kinds.latest(self.structure.by_kind.get(SURGERY, []), count.first)
        if not name or name.time or not start <= name.first < count.first or context.is_background(note, name.first):
            return None
        end = min(note.sentence_at(name.first)[1], count.first)
        return self.occurrences.dated(Landmark(SURGERY, end, end)).anchor

    def _holding(
        self, kind: str, which: str | None, token: int, time: Expression | None
    ) -> tuple[Occurrence | None, bool]:
        """The landmark that holds, of this kind or else of a stand-in, and whether it is too remote for the time."""
        if (kind, which) not in self._serving:
            stand_ins = [text for text, value in self.note.pack.words(STAND_IN).entries if value == kind]
            named = [self.occurrences.of(kind, which)] if which else []
            # A count that names its drug or its event takes no stand-in.
            own = self.occurrences.of(kind) if not which or (which.isalpha() and not any(named)) else []
            others = [] if which else [_called(kind, self.occurrences.of(it)) for it in stand_ins]
            self._serving[kind, which] = [found for found in (*named, own, *others) if any(it.anchor for it in found)]
        held = [it for found in self._serving[kind, which] if (it := self._latest(found, token, kind))]
        if not (held and time):
            return held[0] if held else None, False
        if self.structure.is_report and self._is_left_behind(held[0], time):
            return held[0], True
        runs_forward = time.reading.is_count or (time.reading.direction == AFTER and time.reading.unit == "day")
        if runs_forward and kind in (*kinds.OPERATIONS, PROCEDURE):
            return next(((it, False) for it in held if self._is_near(it, time)), (held[0], True))
        return held[0], False

    def _latest(self, found: Sequence[Occurrence], token: int, kind: str) -> Occurrence | None:
        """The latest before a token, or else the first. A report does not count from what it has yet to reach."""
        place, first = bisect_right(found, token, key=lambda it: it.landmark.position), found[0].landmark
        if not place and self.structure.is_report and first.kind not in (ADMISSION, kinds.BIRTH):
            dated = first.time is not None and not first.time.needs_anchor
            return found[0] if dated or not self.note.sentences_apart(token, first.first) else None
        # The plans of an operative report count from its own operation.
        plans = kind == SURGERY and phase_at(self.note, token) == phases.CLOSING and not self.structure.is_summary
        return found[0 if plans and first.role == kinds.LABEL else max(0, place - 1)]

    def _is_left_behind(self, found: Occurrence, time: Expression) -> bool:
        """Whether a report has left the look back that told of it, or has reached a date long after the time's."""
        reading, told = time.reading, found.anchor.time if found.anchor else None
        if told is None or reading.direction == BEFORE or found.landmark.kind in (kinds.BIRTH, kinds.ONSET):
            return False
        looks_back = told.reading.direction == BEFORE and found.landmark.kind != ADMISSION
        if looks_back and self.note.sentences_apart(told.first, time.first) > _LOOK_BACK:
            return True
        then, now = (self.occurrences.narration.last_with_year(it) for it in (told.last, time.first))
        if not (then and now and reading.unit in DAYS_IN) or told.reading.unit in MONTHS_IN:
            return False
        gone = days_between(then.reading, now.reading) or ((now.reading.year or 0) - (then.reading.year or 0) - 1) * 365
        return gone > (reading.amount or 1) * DAYS_IN[reading.unit or "day"] + _DAYS_OUT_OF_ORDER

    def _is_near(self, found: Occurrence, count: Expression) -> bool:
        """Whether a count could run from a landmark: one that is neither long past nor still to come."""
        landmark, note, structure = found.landmark, self.note, self.structure
        if found.anchor is None:
            return True
        if landmark.first > count.first:
            beside = not note.sentences_apart(count.first, landmark.first)
            return found.stated and (
                beside or not structure.is_summary or phase_at(note, landmark.first) == phases.OPERATING
            )
        days = structure.days_into_stay(found.anchor.time)
        if days is None or not structure.in_course(count.first):
            return True
        return days >= (0 if landmark.kind == PROCEDURE else -max(SOON, count.reading.amount or 0))

    def _is_dated(self, count: Expression) -> bool:
        anchor, state = self.day_of(count.reading.since or "", count.first, count)
        return state == STATED and anchor is not None and anchor.time.reading.names_month

    def _key_day_pin(self, count: Expression) -> _Pin | None:
        """A count that the note gives for the day of writing, of discharge or of admission."""
        structure, token, reading = self.structure, count.first, count.reading
        if not count.dates:
            return None
        today = None if DISCHARGE in structure.fields or structure.is_report else structure.writing(token)
        if today and WRITING in count.dates:
            return _Pin(count, today, True)
        # A discharge in the history ended an earlier stay.
        in_history = phase_at(self.note, token) == phases.LEAD_UP and structure.has_course
        for kind in (ADMISSION,) if in_history else (DISCHARGE, ADMISSION):
            if kind in count.dates and kind != reading.since:
                named = (it.time for it in structure.by_kind[kind][:5] if it.time and it.time.reading.names_month)
                written = structure.written if structure.is_summary else None
                if time := structure.field(kind, token) or next(named, written):
                    return _Pin(count, time, False)
        return None

    def _nearest_pin(self, series: Series, token: int) -> _Pin | None:
        pins = self._pins.get(series)
        return pins[max(0, bisect_right(pins, token, key=lambda it: it.counter.first) - 1)] if pins else None


def _called(kind: str, found: list[Occurrence]) -> list[Occurrence]:
    """An operation that is called a transplant stands in for one before any other."""
    return [it for it in found if (it.landmark.which or "").startswith(kind)] or found
