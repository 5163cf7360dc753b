"""Which measured rules may decide, and in what order."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import sqrt


@dataclass(frozen=True)
class Tally:
    """How often a rule applied, and how often it was then right."""

    applied: int = 0
    correct: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.applied + other.applied, self.correct + other.correct)

    @property
    def accuracy(self) -> float | None:
        """Correct over applied. A rule that never applied has no accuracy, which is not 0."""
        return self.correct / self.applied if self.applied else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval of the accuracy."""
        if not self.applied:
            return None
        count, z = self.applied, 1.959964
        middle = self.correct + z * z / 2
        margin = z * sqrt(self.correct * (count - self.correct) / count + z * z / 4)
        return max(0.0, (middle - margin) / (count + z * z)), min(1.0, (middle + margin) / (count + z * z))


class Status(StrEnum):
    """Where a rule stands with the gate."""

    ALWAYS = "always"
    PASSES = "passes"
    UNPROVEN = "unproven"
    BELOW = "below gate"
    TOO_FEW = "too few cases"

    @property
    def decides(self) -> bool:
        """Whether the rule goes before the fallback classifier, and is not merely its feature."""
        return self in (Status.ALWAYS, Status.PASSES, Status.UNPROVEN)


@dataclass(frozen=True)
class Gate:
    """The accuracy, over a number of cases, that lets a rule decide."""

    accuracy: float = 0.75
    cases: int = 5

    def status(self, tally: Tally, *, always: bool = False, vouched: bool = False) -> Status:
        """A rule's standing. A `vouched` one, whose example passes, decides on too few cases if none is wrong."""
        if always:
            return Status.ALWAYS
        if tally.applied >= self.cases:
            return Status.PASSES if (tally.accuracy or 0.0) >= self.accuracy else Status.BELOW
        return Status.UNPROVEN if vouched and tally.correct == tally.applied else Status.TOO_FEW


def ranked(standings: Mapping[str, tuple[Tally, Status]]) -> list[str]:
    """Names by accuracy, then cases, then name; measured rules that decide come first, then unproven ones."""

    def place(name: str) -> tuple[int, float, int, str]:
        tally, status = standings[name]
        tier = 1 if status is Status.UNPROVEN else 0 if status.decides else 2
        untried = 1.0 if status is Status.ALWAYS else 0.0
        return tier, -(untried if tally.accuracy is None else tally.accuracy), -tally.applied, name

    return sorted(standings, key=place)
