"""The data model: a patient's timeline, its entries, and the words that each rests on."""

from dataclasses import dataclass, field

from tr_engine.document import Document, Offset

HAPPENED, PLANNED, CANCELLED, NEGATED = "happened", "planned", "cancelled", "negated"
STATUSES = (HAPPENED, PLANNED, CANCELLED, "possible", "hypothetical", NEGATED, "family")


@dataclass(slots=True)
class Citation:
    """Words of a note. Offsets count code points in its text, and `end` is exclusive."""

    note: str
    start: int
    end: int
    text: str
    #: The note's place in `PatientTimeline.notes`, since two notes may share an id, and its day of writing.
    note_number: int = 0
    note_date: str | None = None
    #: The sentence around the words, cut if it is long, and where that begins in the note.
    sentence: str = ""
    sentence_start: int = 0
    #: The event's id in its note, and what that note alone says of it.
    id: str | None = None
    status: str | None = None
    #: The id of the note in which the sentence was first written, if it was pasted from there.
    copied_from: str | None = None


@dataclass(slots=True)
class Statement:
    """A value, and the words that give it. A reviewer's correction has none."""

    value: str
    source: Citation | None = None


@dataclass(slots=True)
class Conflict:
    """Two statements about an entry's `date`, `end_date` or `status` that cannot both be true."""

    key: str
    kept: Statement
    rejected: Statement
    reason: str = ""


@dataclass(slots=True)
class Entry:
    """One real occurrence: an operation, a scan, an episode of a problem, or an unbroken course of a drug.

    The keys that it shares with `Event` mean the same. Its days count from `PatientTimeline.origin`.
    """

    #: Names the entry in a corrections file, by the place of its first mention.
    key: str
    concept: str
    type: str | None = None
    #: For a treatment: drug, device or procedure.
    kind: str | None = None
    #: One of STATUSES.
    status: str = HAPPENED
    date: str | None = None
    end_date: str | None = None
    earliest: str | None = None
    latest: str | None = None
    likely_date: str | None = None
    planned_end: str | None = None
    #: The last day on which a note shows a course or a problem still going on.
    last_seen: str | None = None
    day: int | None = None
    end_day: int | None = None
    earliest_day: int | None = None
    latest_day: int | None = None
    likely_day: int | None = None
    date_kind: str | None = None
    date_confidence: float | None = None
    offset: Offset | None = None
    historical: bool | None = None
    codes: dict[str, str] | None = None
    #: How sure the weakest decision behind it is. Review the lowest first.
    confidence: float = 1.0
    #: What else its mentions call it, such as the other parts of an operation.
    other_concepts: list[str] = field(default_factory=list)
    #: A corrections file has pinned it.
    reviewed: bool = False
    conflicts: list[Conflict] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    #: In the order of writing. An entry that a reviewer added has none.
    mentions: list[Citation] = field(default_factory=list)

    @property
    def happened(self) -> bool:
        """Whether it happened to the patient."""
        return self.status == HAPPENED

    def days_to(self, other: "Entry") -> int | None:
        """The days from its start to another's, if the notes fix both."""
        return None if self.day is None or other.day is None else other.day - self.day


@dataclass(slots=True)
class Stay:
    """A stay in hospital, with the days that the notes fix."""

    admission: str | None = None
    discharge: str | None = None


@dataclass(slots=True)
class PatientTimeline:
    """A patient's entries in order of date, with the undated ones last."""

    patient: str
    entries: list[Entry] = field(default_factory=list)
    stays: list[Stay] = field(default_factory=list)
    #: The date of day 0, which is that of the first note's origin.
    origin: str | None = None
    #: The annotated notes in the order of writing. JSON Lines keeps only their ids and dates.
    notes: list[Document] = field(default_factory=list)

    def find(self, concept: str) -> list[Entry]:
        """The entries that happened and of which some concept has all of these words."""
        words = set(concept.lower().split())
        return [
            it
            for it in self.entries
            if it.happened and any(words <= set(name.split()) for name in (it.concept, *it.other_concepts))
        ]

    def for_review(self) -> list[Entry]:
        """The entries, least sure first. Those that have been reviewed come last."""
        return sorted(self.entries, key=lambda it: (it.reviewed, it.confidence))

    def _repr_html_(self) -> str:
        """The timeline beside its notes, as a notebook shows it."""
        from tr_engine.views.page import notebook_view

        return notebook_view(self)
