"""The places from which an event can take its day."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.document import Event, Link
from tr_engine.mentions.ends import End

if TYPE_CHECKING:
    from tr_engine.dating.scene import Scene

#: Each source, and how a reason words it.
SOURCES = {
    "time_before": "the date before it in its sentence",
    "time_after": "the date after it in its sentence",
    "story": "where the story stands",
    "last_time": "the last date before its sentence",
    "counted_from": "the day from which the time before it is counted",
    "landmark": "the day of the landmark that it or its sentence names",
    "admission": "the day of admission",
    "discharge": "the day of discharge",
    "writing": "the day of writing",
    "first_mention": "an earlier mention of the same thing",
    "stop_time": "the date of its stopping",
    "linked_time": "a date to which it is linked",
    "linked_event": "an event to which it is linked",
    "ending_time": "the date that ends it",
    "ending_event": "the event that ends it",
}
#: The sources that come from links. Only rules choose them: the linker was trained on the same notes as the SVM, which
#: would learn to trust links far more than they deserve.
LINKED = ("linked_time", "linked_event", "ending_time", "ending_event")


class Offer(NamedTuple):
    """What a source offers: a day that the time `origin` fixes, or whichever day the event `origin` comes to have."""

    origin: str
    #: For an event this is a first guess.
    day: str | None
    slot: "Slot | None" = None
    link: Link | None = None


@dataclass(slots=True, eq=False)
class Slot:
    """An event that happened, with what its surroundings offer it. `first` and `last` are tokens."""

    scene: "Scene"
    event: Event
    end: End
    first: int
    last: int
    offers: dict[str, Offer] = field(default_factory=dict)
    #: The nearest times that name a day, on either side within its sentence.
    before: End | None = None
    after: End | None = None
    #: The token at which the story reached its present day.
    story_from: int = 0
    #: Words such as "subsequently" have left the last date behind.
    moved_on: bool = False
    #: The token that last told a day, and whether what has been told since then must have taken days.
    told_at: int = 0
    has_lapsed: bool = False
    #: The days of admission and discharge, whether or not they are offered.
    stay: dict[str, Offer] = field(default_factory=dict)
    #: Its clause is in the past tense.
    is_past: bool = False
    #: The kind of landmark that it or its sentence names.
    landmark: str | None = None
    #: How it is like its `first_mention`: same, head, word or reference.
    likeness: str | None = None

    @property
    def guess(self) -> str | None:
        """Its likeliest day, before any rule has spoken."""
        return next((self.offers[it].day for it in ("time_before", "time_after", "story") if it in self.offers), None)
