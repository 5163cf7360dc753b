"""Named constraints, for which a decoder may replace the top answer of the rules and the SVM."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tr_learners.ranking import Tally


class Constraint(NamedTuple):
    """A condition that the answers for one note should meet together, such as a stay being in order."""

    name: str
    description: str

    @property
    def source(self) -> str:
        """How an answer that it changed names it."""
        return f"constraint {self.name}"


class Change(NamedTuple):
    """An answer that a constraint changed, for the characters `start` to `end`."""

    constraint: Constraint
    start: int
    end: int
    #: The answer that was given, and the one that it replaced, for a reader.
    gave: str
    instead_of: str
    #: Whether the answer given agrees with the gold. None where the note has none.
    right: bool | None = None


def tally_changes(constraints: Sequence[Constraint], changes: Iterable[Change]) -> dict[Constraint, Tally]:
    """How many labelled answers each constraint changed, and how many of them rightly."""
    tallies = dict.fromkeys(constraints, Tally())
    for change in changes:
        if change.right is not None:
            tallies[change.constraint] += Tally(1, change.right)
    return tallies
