"""A time in a note, with what has been decided about it so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.document import Time
from tr_engine.language.spans import Span
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN, PartialDate
from tr_engine.times.periods import canonical
from tr_engine.times.reading import AFTER, EQUAL, NOW, SIGNS, Reading
from tr_engine.times.styles import REFERENCES

if TYPE_CHECKING:
    from tr_engine.times.structure import Structure

#: The types of time that lie somewhere on the calendar.
POINT_TYPES = ("DATE", "TIME")
#: Something told well after the story's last date happened within about this many days of it.
SOON = 30
#: The id of a date that de-identification has hidden. It is no mention, but times may be counted from it.
MASKED = "masked"
UNKNOWN_DATE = PartialDate()


class Anchor(NamedTuple):
    """The day that lies `days` after a time. A note's own count can date a landmark backwards."""

    time: "Expression"
    days: int = 0
    #: It may be up to this many days later still.
    slack: int = 0
    #: Whole months that have passed as well.
    months: int = 0

    @property
    def date(self) -> PartialDate:
        """Its date, as far as the time has been resolved."""
        return self.date_if(own_date(self.time))

    def date_if(self, date: PartialDate) -> PartialDate:
        """Its date, if the time has this one."""
        if date.grain == "month" and self.time.reading.mod:
            date = date.in_stretch(self.time.reading.mod)
        if self.months:
            date = date.plus(self.months, "month")
        # A day that is already this vague gets no vaguer, or a chain of guesses would soon lose its year.
        vague = date.window is not None and (date.window[1] - date.window[0]).days >= self.slack
        if self.slack and not vague:
            return date.plus(self.days, "day").or_until(date.plus(self.days + self.slack, "day"))
        return date.plus(self.days, "day") if self.days else date

    def before(self, offset: Reading, first_count: int = 0) -> "Anchor":
        """The day from which an offset or a count would lead to this one."""
        units = SIGNS[offset.direction or AFTER] * ((offset.amount or 0) - first_count)
        days, months = (int(units * lengths.get(offset.unit or "", 0)) for lengths in (DAYS_IN, MONTHS_IN))
        return self._replace(days=self.days - days, months=self.months - months)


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
    #: How the note is built round it, and the kinds of landmark that it dates.
    structure: "Structure" = field(default=None, repr=False)  # type: ignore[assignment]
    dates: tuple[str, ...] = ()
    #: How the day of its own landmark is known.
    landmark_state: str = "unknown"
    #: The time beside it is another name for it, as in "four days later (18 November)".
    restated: bool = False
    #: The tense of its clause, and whether it is still to come, which may show with no verb.
    tense: str | None = None
    planned: bool = False
    #: The part that its wording gives it in the story: one of `roles.ROLES`.
    role: str | None = None
    #: Whether a flashback is `open` where it stands, or has been `left`.
    flashback: str | None = None
    #: A time that it cannot lie after, which narrows it if it is vague.
    until: "Expression | None" = None
    anchor: str | None = None
    direction: str = EQUAL
    date: PartialDate | None = None
    #: Whether it is a DATE or a TIME that lies on the calendar, unlike "recently"; and a relative or incomplete one.
    is_point: bool = field(init=False)
    needs_anchor: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_point = self.time.type in POINT_TYPES and self.reading.style not in REFERENCES
        self.needs_anchor = self.reading.year is None and self.is_point and self.time.id != MASKED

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
    def has_landmark(self) -> bool:
        """Whether its words name a landmark."""
        return self.reading.since not in (None, NOW)


#: The date that each time has on some path of the decoder.
DateOf = Callable[[Expression], PartialDate]


def own_date(time: Expression) -> PartialDate:
    """A time's date, with every part unknown if it has none."""
    return time.date or UNKNOWN_DATE


def right_values(time: Time) -> set[str]:
    """The canonical values that a labelled time accepts."""
    also = time.extra.get("also")
    others: Sequence[object] = also if isinstance(also, list) else ()
    return {canonical(str(value)) for value in (time.value, *others) if value}
