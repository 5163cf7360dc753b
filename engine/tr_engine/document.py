"""The data model: a note, and the times, events and links in it."""

import datetime
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Layer = Literal["times", "events", "links"]
LAYERS: tuple[Layer, ...] = ("times", "events", "links")

#: Link ends that are no span of the text.
DOCUMENT_TIMES = ("DCT", "ADMISSION", "DISCHARGE")
#: The fields of an event that hold a date.
EVENT_DATES = ("date", "likely_date", "end_date", "planned_end", "earliest", "latest")


@dataclass(frozen=True, slots=True)
class Origin:
    """Day 0 of a note: its `admission`, or else the first `presentation`, or else the day of `writing`."""

    kind: str
    #: The event or time that marks it, and its calendar day, where the note gives them.
    id: str | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Offset:
    """`days` after a landmark of this `kind`, such as surgery. `id` is the event that names the landmark."""

    kind: str
    days: int
    id: str | None = None


@dataclass(slots=True)
class Mention:
    """A span of the text. Offsets count code points, and `end` is exclusive."""

    id: str
    start: int
    end: int
    text: str
    type: str | None = None
    #: The rule (with its file and line) or the classifier that found it.
    source: str | None = None
    #: Keys of the input that the engine does not use; they are written back unchanged.
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Time(Mention):
    """A date, clock time, duration or frequency, with its ISO 8601 value."""

    value: str | None = None
    mod: str | None = None
    #: absolute, relative or incomplete.
    kind: str | None = None
    #: What a relative or incomplete time is counted from, and the id of the time that fixes it.
    anchor: str | None = None
    anchor_id: str | None = None
    anchor_source: str | None = None
    direction: str | None = None
    direction_source: str | None = None
    #: Days from the note's origin, where the text fixes them, and from the landmark that it is counted from.
    day: int | None = None
    offset: Offset | None = None
    #: admission, discharge or writing, if the note's own day of that is known from this time.
    key_day: str | None = None


@dataclass(slots=True)
class Event(Mention):
    """Something that happened, or is denied, feared or planned."""

    #: POS or NEG.
    polarity: str | None = None
    #: FACTUAL, POSSIBLE, HYPOTHETICAL, PLANNED or FAMILY.
    modality: str | None = None
    polarity_source: str | None = None
    modality_source: str | None = None
    #: The day it happened or began, where the note fixes that day.
    date: str | None = None
    end_date: str | None = None
    earliest: str | None = None
    latest: str | None = None
    #: The chain of reasons for its dates and days.
    reasons: list[str] = field(default_factory=list)
    #: Its first day, last day and bounds, counted in days from the note's origin.
    day: int | None = None
    end_day: int | None = None
    earliest_day: int | None = None
    latest_day: int | None = None
    #: The best guess, where there is no `date`, or no `day`.
    likely_date: str | None = None
    likely_day: int | None = None
    #: The chance that the day given, sure or likely, is right.
    date_confidence: float | None = None
    #: For a problem: `onset`, or `found` where its day is that on which it was first seen.
    date_kind: str | None = None
    #: A stop that is still to come.
    planned_end: str | None = None
    offset: Offset | None = None
    #: Past history: over, or long established, more than two weeks before the encounter.
    historical: bool | None = None
    historical_source: str | None = None
    #: Its plain name, and its code in each vocabulary.
    concept: str | None = None
    codes: dict[str, str] | None = None
    #: For a verb such as "stopped" or "showed", the ids of the events that it tells of.
    objects: list[str] | None = None

    @property
    def happened(self) -> bool:
        """Whether it happened to the patient: it is not negated, possible, hypothetical, planned or a relative's."""
        return self.polarity != "NEG" and self.modality in (None, "FACTUAL")

    @property
    def status(self) -> str:
        """`happened`, or why it cannot be taken to have: negated, possible, hypothetical, planned or family."""
        if self.happened:
            return "happened"
        return "negated" if self.polarity == "NEG" and self.modality != "FAMILY" else str(self.modality).lower()


@dataclass(slots=True)
class Link:
    """`from_id` TYPE `to_id`. A link with no type asks the engine to classify the pair."""

    from_id: str
    to_id: str
    type: str | None = None
    confidence: float | None = None
    source: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Document:
    """One note. `date` is the day it was written, when that is known from outside the text."""

    id: str
    text: str
    date: datetime.date | None = None
    times: list[Time] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    #: Layers that are present even if empty: "no times here" is not "times not looked for".
    layers: set[Layer] = field(default_factory=set)
    #: The links use the three merged labels.
    coarse: bool = False
    #: An unlinked pair is a negative example.
    links_complete: bool = True
    #: Every event is marked.
    full: bool = True
    extra: dict[str, Any] = field(default_factory=dict)
    #: Where it was read from, as `file` or `file:line`, for messages.
    where: str = field(default="", compare=False)
    patient: str | None = None
    origin: Origin | None = None
    #: Its table writes dates day first, so 03/04 in the text is taken for 3 April too.
    day_first: bool | None = None

    def has(self, layer: Layer) -> bool:
        """Whether the layer was given or found, even if it is empty."""
        return layer in self.layers or bool(getattr(self, layer))

    def mentions(self) -> list[Time | Event]:
        """Times and events together, in text order."""
        both: list[Time | Event] = [*self.times, *self.events]
        return sorted(both, key=lambda mention: (mention.start, mention.end))

    def _repr_html_(self) -> str:
        """The note beside its timeline, as a notebook shows it."""
        from tr_engine.views.page import notebook_view

        return notebook_view(self)

    def copy(self) -> "Document":
        """A copy that can be annotated without changing this one."""
        return replace(
            self,
            times=[replace(time, extra=dict(time.extra)) for time in self.times],
            events=[replace(event, extra=dict(event.extra), reasons=list(event.reasons)) for event in self.events],
            links=[replace(link, extra=dict(link.extra)) for link in self.links],
            layers=set(self.layers),
            extra=dict(self.extra),
        )
