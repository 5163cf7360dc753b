"""The times and events of a note as the steps that the decoder takes, and the sources that can date them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.cascade.cascade import UNDECIDED, Decision
from tr_engine.cascade.constraints import Constraint
from tr_engine.dating.calendar import Period
from tr_engine.dating.lengths import SAME_DAY, Gap
from tr_engine.document import Event
from tr_engine.mentions.ends import End
from tr_engine.times.expression import Expression

if TYPE_CHECKING:
    from tr_engine.dating.outline import Outline

#: Nodes of the network that are no mention. A mention's node is its step.
ORIGIN, WRITING, ADMISSION, DISCHARGE = "origin", "writing", "admission", "discharge"
PRESENTATION = "presentation"
#: Where the story of a report begins, if nothing says when that is.
OPENING = "opening"
FIXED, NO_EARLIER, NO_LATER, GUESS = CERTAINTIES = ("fixed", "no_earlier", "no_later", "guess")

#: Each source of a day, and how a reason words it.
SOURCES = {
    "time_before": "the date before it in its sentence",
    "time_after": "the date after it in its sentence",
    "last_time": "the last date before its sentence",
    "heading": "the date of its row or block",
    "previous": "what was told just before it",
    "story": "where the main story stands",
    "test": "the test that showed it",
    "first_mention": "an earlier mention of the same thing",
    "counted_from": "a time that is counted from it",
    "length_before": "a length that leads up to that point of the story",
    "length_before_origin": "a length that leads up to the encounter",
    "length_before_writing": "a length that leads up to the day of writing",
    "length_after": "a length that has passed",
    "landmark": "the landmark that is named there",
    ORIGIN: "the day on which the encounter began",
    ADMISSION: "the day of admission",
    DISCHARGE: "the day of discharge",
    WRITING: "the day of writing",
    "stop_time": "the date of its stopping",
    "course": "its start and the length of its course",
    "switch": "the treatment that replaced it",
    "verb": "the verb that tells of it",
    "named_event": "the event that it names",
    "operation": "the latest operation",
    "treatment": "the start of the latest treatment",
}
_DATES = ("time_before", "time_after", "last_time", "heading", "landmark", ADMISSION, DISCHARGE, WRITING)
_LENGTHS = ("counted_from", "length_before", "length_before_origin", "length_before_writing", "length_after")
_TOLD = ("previous", "story", ORIGIN)
DAY_SOURCES = (*_DATES, *_TOLD, *_LENGTHS, "test", "first_mention")
OFFSET_SOURCES = (*_TOLD, "time_before", "last_time", "landmark", WRITING, "named_event", "operation", "treatment")
END_SOURCES = (*_DATES, "stop_time", "course", "switch", "verb")


class Run(NamedTuple):
    """What has been told of one day since the story reached it, at token `first`."""

    first: int = 0
    moving: frozenset[str] = frozenset()
    #: How many sentences have told of a treatment, and the last of them.
    treatments: int = 0
    treated_in: int = -1


class Tie(NamedTuple):
    """What a source says: the day lies `gap` after a node. With no node, the narrative state supplies one."""

    node: "Step | str | None"
    gap: Gap = SAME_DAY


@dataclass(slots=True, eq=False)
class Step:
    """A time or an event, on tokens `first` up to `last`."""

    outline: "Outline"
    end: End
    first: int
    last: int
    #: What each source that it has would say.
    ties: dict[str, Tie] = field(default_factory=dict)
    #: The source that the decoder chose, and what that says under the narrative state.
    choice: Decision = UNDECIDED
    tie: Tie | None = None
    #: A constraint, and the better-scored source that it ruled out.
    overruled: tuple[Constraint, str] | None = None

    @property
    def sentence(self) -> int:
        """The number of its sentence."""
        return self.end.sentence


@dataclass(slots=True, eq=False)
class TimeStep(Step):
    """A date, a clock time or a duration. A masked date and an age have no expression."""

    expression: Expression | None = None
    period: Period | None = None
    length: Gap | None = None
    #: No event happens in its sentence, so it moves the story itself.
    is_alone: bool = False

    @property
    def is_point(self) -> bool:
        """Whether it says when, as against how long."""
        return self.end.mention.type != "DURATION"

    @property
    def is_day(self) -> bool:
        """Whether its value is one day of a calendar."""
        return self.period is not None and self.period.first == self.period.last


@dataclass(slots=True, eq=False)
class EventStep(Step):
    """An event that happened or is planned, or words such as "presented" that no event covers."""

    event: Event = field(kw_only=True)
    #: The event told before it.
    earlier: "EventStep | None" = None
    #: The nearest dates on either side in its sentence, and the nearest length.
    before: TimeStep | None = None
    after: TimeStep | None = None
    length: TimeStep | None = None
    #: The last date before it in the note.
    last_time: TimeStep | None = None
    #: The kind of landmark that it or its sentence names.
    landmark: str | None = None
    #: The kind of encounter that its words would open.
    encounter: str | None = None
    #: How it is like its first mention: same, head, word or reference.
    likeness: str | None = None
    #: What the cue beside it tells of it, such as onset or stop.
    phase: str | None = None
    #: The first mention of the course that it belongs to, if that is another.
    course: "EventStep | None" = None
    end_ties: dict[str, Tie] = field(default_factory=dict)
    run: Run = field(default_factory=Run)
    as_origin: Decision = UNDECIDED
    certainty: Decision = UNDECIDED
    date_kind: Decision = UNDECIDED
    ending: Decision = UNDECIDED
