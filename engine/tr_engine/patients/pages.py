"""A patient's notes as the patient tasks see them: mentions, times and cues, placed by token."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import UNDECIDED, Decision
from tr_engine.dating.calendar import DATED, Period
from tr_engine.dating.lengths import Gap
from tr_engine.document import Event, Time
from tr_engine.patients.names import Name
from tr_engine.times.expression import Expression

if TYPE_CHECKING:
    from tr_engine.patients.claims import Claim
    from tr_engine.patients.counting import Anchor
    from tr_engine.patients.occurrences import Occurrence

#: The first and last day that something may lie on, as ordinals.
Days = tuple[int, int]


@dataclass(slots=True, eq=False)
class Page:
    """One note of a chart."""

    number: int
    note: Note
    #: Where its text begins in the chart's.
    start: int
    #: Its id, and its number too if another note has that id.
    name: str = ""
    #: The day on which it was written.
    writing: "Moment" = field(init=False)
    #: What its title makes it: a value of `NoteTitle`.
    title: str | None = None
    #: The days since the note before it.
    wait: int | None = None
    #: Another comes soon after it.
    is_followed: bool = False
    #: How many of its times are days before its own.
    other_days: int = 0
    #: `annotate` gave one of its events the day of writing as its `date`.
    has_news: bool = False
    mentions: list["Mention"] = field(default_factory=list)
    moments: list["Moment"] = field(default_factory=list)
    #: For each token, the kind of cue, mention or time that begins there.
    marks: list[str | None] = field(default_factory=list)
    #: The first tokens of the times that lead on to a mention.
    links: set[int] = field(default_factory=set)

    @property
    def day(self) -> int | None:
        """The ordinal of its day of writing."""
        return self.writing.days[0] if self.writing.days else None

    def between(self, first: int, last: int) -> tuple[str, ...]:
        """The marks in a range of tokens, in order."""
        return tuple(filter(None, self.marks[first:last]))


@dataclass(slots=True, eq=False)
class Stretch:
    """Tokens `first` up to `last` of a page."""

    page: Page
    first: int = 0
    last: int = 0
    sentence: int = -1

    @property
    def place(self) -> tuple[int, int]:
        """Its characters in the chart's text."""
        tokens, start = self.page.note.tokens, self.page.start
        return (start + tokens.starts[self.first], start + tokens.ends[self.last - 1]) if self.last else (start, start)


@dataclass(slots=True, eq=False)
class Moment(Stretch):
    """A time, or words that stand for one, such as "at that time". The day of writing is one with no tokens."""

    time: Time | None = None
    expression: Expression | None = None
    #: Its value by its own note, and the days that it seems to have.
    period: Period | None = None
    days: Days | None = None
    #: Its days from its note's origin, where it has no value.
    day: int | None = None
    #: It says when, as against how long.
    is_point: bool = True
    #: Its words lead on to what it is counted from, as "two days after" does.
    is_linked: bool = False
    #: It stands in brackets.
    is_aside: bool = False
    #: It is counted from something that another note may date.
    is_counted: bool = False
    #: The kind of landmark that its words name, and the mention that it is counted from.
    since: str | None = None
    named: "Mention | None" = None
    #: The time before it in its note, and whether it `opens` or `closes` a range.
    follows: "Moment | None" = None
    range: str | None = None
    #: How far it lies from what it is counted from, or how long it is.
    gap: Gap | None = None
    #: The labels of the claims that rest on it, and what it may be counted from.
    claimed: tuple[str, ...] = ()
    anchors: dict[str, "Anchor"] = field(default_factory=dict)
    choice: Decision = UNDECIDED

    def give(self, period: Period | None) -> "Moment":
        """Set its value."""
        self.period, self.days = period, (period.first, period.last) if period and period.node == DATED else None
        return self

    @property
    def anchor(self) -> "Anchor | None":
        """What it was decided to count from."""
        return self.anchors.get(self.choice.label or "")


@dataclass(slots=True, eq=False)
class Mention(Stretch):
    """An event that names something."""

    event: Event = field(kw_only=True)
    name: Name = field(kw_only=True)
    status: str = field(kw_only=True)
    #: The cues that bear on it from before and from behind, and what they tell together.
    lead: str | None = None
    trail: str | None = None
    phase: str | None = None
    #: The marks of its clause.
    around: tuple[str, ...] = ()
    #: It is said to be a further one.
    is_repeat: bool = False
    #: Which of its kind it is, as in "second CT" and "cycle 2"; -1 is the last.
    ordinal: int | None = None
    cycle: int | None = None
    #: Where something of its name was first said to have happened: `record`, `note` or nowhere.
    seen: str | None = None
    #: The mention of an earlier note that it is a copy of.
    original: "Mention | None" = None
    #: The mention before it in its note.
    follows: "Mention | None" = None
    #: What it was decided to tell of its entry's days, by label.
    claims: dict[str, "Claim"] = field(default_factory=dict)
    #: The days on which it seems to begin, before the notes are joined.
    days: Days | None = None
    occurrence: "Occurrence" = field(init=False)
    #: The decision that put it with the earlier mentions of its occurrence, or kept it from the likeliest.
    joined: Decision | None = None
