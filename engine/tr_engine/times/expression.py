"""A time in a note, with what has been decided about it so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tr_engine.document import Time
from tr_engine.language.spans import Span
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.periods import canonical
from tr_engine.times.reading import EQUAL, NOW, Reading
from tr_engine.times.styles import REFERENCES

#: The types of time that lie somewhere on the calendar.
POINT_TYPES = ("DATE", "TIME")
#: Something told well after the story's last date happened within about this many days of it.
SOON = 30


class Anchor(NamedTuple):
    """The day that lies `days` after a time. A note's own count can date a landmark backwards."""

    time: "Expression"
    days: int = 0
    #: It may be up to this many days later still.
    slack: int = 0
    #: Whole months that have passed as well.
    months: int = 0
    #: Its time of day no longer holds.
    whole_day: bool = False

    @property
    def date(self) -> PartialDate:
        """Its date, as far as the time has been resolved."""
        date = self.time.date or PartialDate()
        if date.grain == "month" and self.time.reading.mod:
            date = date.in_stretch(self.time.reading.mod)
        if self.whole_day:
            date = date.at_grain("day")
        if self.months:
            date = date.plus(self.months, "month")
        # A day that is already this vague gets no vaguer, or a chain of guesses would soon lose its year.
        vague = date.window is not None and (date.window[1] - date.window[0]).days >= self.slack
        if self.slack and not vague:
            return date.plus(self.days, "day").or_until(date.plus(self.days + self.slack, "day"))
        return date.plus(self.days, "day") if self.days else date


class Bearings(NamedTuple):
    """How a month in a history lies to its anchor. The facts of the same names say more."""

    month_step: int | None = None
    year_step: int | None = None


_NO_BEARINGS = Bearings()


@dataclass(slots=True, eq=False)
class Expression:
    """Tokens `first` up to `last`. It is the instance that `anchor` and `direction` rules decide."""

    first: int
    last: int
    reading: Reading
    #: The mention that it fills in. Where the input gave one, this is that one, so never change it in training.
    time: Time
    span: Span | None = None
    #: What each anchor label would mean here, and the number that its count gives to the landmark's own day.
    anchors: dict[str, Anchor] = field(default_factory=dict)
    first_count: int = 0
    #: The time of any type before it.
    follows: "Expression | None" = None
    #: The day that this part of the note speaks from, how its landmark is dated, and the landmarks that it dates.
    viewpoint: str = "writing"
    landmark_state: str = "unknown"
    dates: tuple[str, ...] = ()
    #: The time beside it is another name for it, as in "four days later (18 November)".
    restated: bool = False
    #: Further on, the same entry speaks from the morning.
    before_morning: bool = False
    #: It is a weekday of a summary that has yet to reach its plans.
    before_leaving: bool = False
    #: The tense of its clause, and whether it is still to come, which may show with no verb.
    tense: str | None = None
    planned: bool = False
    bearings: Bearings = _NO_BEARINGS
    anchor: str | None = None
    direction: str = EQUAL
    date: PartialDate | None = None

    @property
    def start(self) -> int:
        """The offset of its first character."""
        return self.time.start

    @property
    def end(self) -> int:
        """The offset after its last character."""
        return self.time.end

    @property
    def chosen_anchor(self) -> Anchor | None:
        """What its anchor label means here, once it has one."""
        return self.anchors.get(self.anchor or "")

    @property
    def is_point(self) -> bool:
        """Whether it is a DATE or a TIME that lies on the calendar, as "recently" does not."""
        return self.time.type in POINT_TYPES and self.reading.style not in REFERENCES

    @property
    def has_landmark(self) -> bool:
        """Whether its words name a landmark."""
        return self.reading.since not in (None, NOW)

    @property
    def needs_anchor(self) -> bool:
        """Whether it is relative or incomplete."""
        return self.is_point and self.reading.year is None


def right_values(time: Time) -> set[str]:
    """The canonical values that a labelled time accepts."""
    also = time.extra.get("also")
    others: Sequence[object] = also if isinstance(also, list) else ()
    return {canonical(str(value)) for value in (time.value, *others) if value}
