"""Landmarks: what other times are counted from, such as an admission or an operation."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from tr_engine.language.spans import Span
from tr_engine.times.expression import Expression

ADMISSION, DISCHARGE, WRITING, BIRTH, SURGERY = "admission", "discharge", "writing", "birth", "surgery"
#: Days after these are counted like days after surgery.
TRANSPLANT, DELIVERY = "transplant", "delivery"
#: One that is done outside the operating room, or that no rule can name.
PROCEDURE = "procedure"
OPERATIONS = (SURGERY, TRANSPLANT, DELIVERY)
#: The start of a course of drugs, and of the illness.
TREATMENT, ONSET = "treatment", "onset"
#: An appointment, and the start of a nurse's shift.
VISIT, SHIFT = "visit", "shift"
#: The start of a cycle of chemotherapy.
CYCLE = "cycle"
#: What the days of a dosing schedule count from. They say nothing of where a story stands.
REGIMEN = "regimen"
#: A range of dates that gives both admission and discharge; a date of dictation or signing; a summary's title.
STAY, SIGNATURE, SUMMARY = "stay", "signature", "summary"
#: Findings at the bedside, which show that the history is over.
BEDSIDE = "bedside"
#: The account of the stay, or a word that opens it.
COURSE = "course"
#: A date in the heading, which is the day of writing or an end of the stay.
HEADING = "heading"
#: What a landmark's words do. The `role` capture of `tr_engine.times.span_tasks` describes each.
LABEL, EVENT, MENTION, HINT, CUE = ROLES = ("label", "event", "mention", "hint", "cue")


@dataclass(slots=True, eq=False)
class Landmark:
    """Tokens `first` up to `last`, which name something that other times are counted from."""

    kind: str
    first: int
    last: int
    role: str = EVENT
    #: It is a further one of its kind, as a second operation is.
    again: bool = False
    #: The word or number that tells it from others of its kind.
    which: str | None = None
    span: Span | None = None
    #: The time that the text states for it.
    time: Expression | None = None

    @classmethod
    def of(cls, span: Span) -> "Landmark":
        """The landmark that a rule found."""
        role, which = str(span.captures.get("role", EVENT)), span.captures.get("which")
        named = None if which is None else str(which)
        return cls(span.label.lower(), span.first, span.last, role, "again" in span.captures, named, span)

    @property
    def position(self) -> int:
        """The token from which it holds: after both its words and its date."""
        return max(self.last, self.time.last if self.time else 0)

    @property
    def has_day(self) -> bool:
        """Whether the text dates it to the day."""
        return self.time is not None and self.time.reading.precision == "day"


def latest(landmarks: Sequence[Landmark], token: int) -> Landmark | None:
    """The latest of some landmarks before a token, or else the first."""
    return landmarks[max(0, bisect_right(landmarks, token, key=lambda it: it.position) - 1)] if landmarks else None
