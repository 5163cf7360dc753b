"""Precision, recall and F, for one kind of answer and over many labels."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass


def percent(part: float, whole: float) -> float:
    """A share in per cent; 0 of nothing."""
    return 100 * part / whole if whole else 0.0


@dataclass(slots=True)
class Counts:
    """How many answers the gold has, how many the system gave, and how many of those were right."""

    gold: int = 0
    system: int = 0
    right: int = 0

    def add(self, *, gold: object, system: object, right: object) -> None:
        """Count one case, under each heading that is true of it."""
        self.gold += bool(gold)
        self.system += bool(system)
        self.right += bool(right)

    @property
    def precision(self) -> float:
        return percent(self.right, self.system)

    @property
    def recall(self) -> float:
        return percent(self.right, self.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.right, self.gold + self.system)


class Confusion(Counter[tuple[str | None, str | None]]):
    """How often each gold label met each label of the system's. None stands for no link."""

    def by_label(self) -> dict[str, Counts]:
        """The counts of each label that either side gave."""
        counts: dict[str, Counts] = {}
        for (gold, system), number in self.items():
            if gold:
                counts.setdefault(gold, Counts()).gold += number
                counts[gold].right += number * (gold == system)
            if system:
                counts.setdefault(system, Counts()).system += number
        return counts

    def merged(self, merges: Mapping[str, str]) -> "Confusion":
        """The same under coarser labels."""
        coarse = Confusion()
        for (gold, system), number in self.items():
            coarse[gold and merges[gold], system and merges[system]] += number
        return coarse

    @property
    def overall(self) -> Counts:
        """The counts of all labels together, which give micro F."""
        each = self.by_label().values()
        return Counts(sum(it.gold for it in each), sum(it.system for it in each), sum(it.right for it in each))

    @property
    def macro_f1(self) -> float:
        """The mean F of the labels that the gold has."""
        each = [counts.f1 for counts in self.by_label().values() if counts.gold]
        return sum(each) / len(each) if each else 0.0
