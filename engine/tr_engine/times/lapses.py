"""Time that passes in a case report with no date to mark it: "after four months", or a discharge on no stated day."""

from bisect import bisect_left
from collections.abc import Sequence

from tr_engine.language.words import engine_words
from tr_engine.times.context import FUTURE, is_background, is_pluperfect, sentences_apart, tense_at
from tr_engine.times.expression import SOON, Anchor, Expression
from tr_engine.times.frame import Frame
from tr_engine.times.landmarks import DISCHARGE, EVENT, SURGERY, TREATMENT, Landmark, latest
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN
from tr_engine.times.reading import Reading

LAPSE_LEAD = engine_words("LapseLead", 'Words before a duration that moves a story on: "after four months".')

_DAYS_IN_A_MONTH = 30
_DAYS_IN_A_WEEK = 7
_SENTENCES_OF_ONE_DAY = 2


class Lapses:
    """How far a report has moved on since the last time that it named."""

    def __init__(self, frame: Frame, times: Sequence[Expression]) -> None:
        self._note, self._frame = frame.note, frame
        self._lapses = [it for it in times if self._is_lapse(it)] if frame.is_narrative else []
        self._times = times
        self._firsts = [it.first for it in self._lapses]

    def since(self, time: Expression, token: int, precision: str = "day") -> Anchor:
        """Where the story stands at a token, given that it last stood at this time."""
        first, last = bisect_left(self._firsts, time.last), bisect_left(self._firsts, token)
        if first >= last:
            return Anchor(time)
        reading = self._lapses[last - 1].reading
        # Of several lapses, the last may or may not include the others.
        slack = SOON if last - first > 1 or reading.amount is None else 0
        if reading.unit in MONTHS_IN:
            return Anchor(time, months=int((reading.amount or 1) * MONTHS_IN[reading.unit]), slack=slack)
        days = _days(reading)
        return Anchor(time, days, slack) if precision == "day" or days >= _DAYS_IN_A_MONTH else Anchor(time)

    def taken_by(self, landmark: Landmark, told: Expression) -> Anchor | None:
        """The day of a landmark such as "extubated after three days", given where the story stood."""
        place = bisect_left(self._times, landmark.last + 1, key=lambda it: it.first)
        lapse = self._times[place] if place < len(self._times) else None
        if not (lapse and lapse.first == landmark.last + 1 and lapse.reading.amount and self._is_lapse(lapse)):
            return None
        return Anchor(told, days) if (days := _days(lapse.reading)) else None

    def before(self, offset: Expression, told: Expression) -> Anchor:
        """What "a week later" counts from: the last time told, unless something undated has happened since."""
        reading = offset.reading
        anchor = self.since(told, offset.first, reading.precision)
        if not self._frame.is_narrative or not _days(reading) or anchor != Anchor(told):
            return anchor
        # Treatment begins on the day of arrival more often than an operation does, so a short offset trusts it.
        steps = (DISCHARGE, SURGERY, TREATMENT) if _days(reading) >= _DAYS_IN_A_WEEK else (DISCHARGE, SURGERY)
        return anchor._replace(slack=SOON) if any(self._came_between(it, told, offset) for it in steps) else anchor

    def _came_between(self, kind: str, told: Expression, offset: Expression) -> bool:
        step = latest(self._frame.by_kind.get(kind, []), offset.first)
        if not step or step.time or step.role != EVENT or not told.last <= step.first < offset.first:
            return False
        if is_background(self._note, step.first) or is_pluperfect(self._note, step.first):
            return False
        return sentences_apart(self._note, told.first, step.first) > (0 if kind == DISCHARGE else _SENTENCES_OF_ONE_DAY)

    def _is_lapse(self, time: Expression) -> bool:
        note, reading, token = self._note, time.reading, time.first
        if time.time.type != "DURATION" or not token or note.tokens.lower[token - 1] not in note.pack.words(LAPSE_LEAD):
            return False
        if (told := time.follows) and told.is_point and note.tokens.lower[told.last : token - 1] == [","]:
            return False  # "in March 2016, after a year" tells how long it took to get there
        spans_days = reading.unit in MONTHS_IN or _days(reading) > 0
        return spans_days and tense_at(note, token, time.last) != FUTURE and not is_background(note, token)


def _days(reading: Reading) -> int:
    return int((reading.amount or 1) * DAYS_IN.get(reading.unit or "", 0))
