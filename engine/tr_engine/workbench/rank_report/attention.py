"""What needs attention, worst first."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tr_engine.evaluation.ranking.overlaps import Overlap
from tr_engine.evaluation.ranking.reports import Flag, RuleReport


class Conflict(NamedTuple):
    """Two active rules that give different answers for the same cases. The better ranked one wins."""

    loser: RuleReport
    overlap: Overlap

    @property
    def cost(self) -> int:
        """How many more of the cases would be right if the loser won."""
        return self.overlap.loser_right - self.overlap.winner_right


class Concern(NamedTuple):
    """One kind of trouble, and each rule that has it with the figure that shows it."""

    kind: str
    heading: str
    items: list[tuple[RuleReport, str]]


def _score(row: RuleReport) -> str:
    return f"{row.tally.correct}/{row.tally.applied}"


def _errors(row: RuleReport) -> int:
    return row.tally.applied - row.tally.correct


_KINDS: dict[Flag, tuple[str, Callable[[RuleReport], int], Callable[[RuleReport], str]]] = {
    Flag.POOR: ("Active, though less accurate than the gate", _errors, _score),
    Flag.LOSES: ("Worse than the SVM on the cases they decide", lambda it: -(it.gain or 0), lambda it: f"{it.gain:+}"),
    Flag.BELOW: ("Below the gate, so they decide nothing", lambda it: it.tally.applied, _score),
    Flag.SHADOWED: (
        "Shadowed: better rules decide all their cases",
        lambda it: it.tally.applied,
        lambda it: f"by {it.overlaps[0].winner.name}",
    ),
    Flag.NEVER: ("Never apply in this corpus", lambda it: not it.active, lambda _: ""),
}


def conflicts(rows: Iterable[RuleReport]) -> list[Conflict]:
    """The conflicts that these rules lose, those that cost most first."""
    found = [Conflict(row, it) for row in rows if row.active for it in row.overlaps if it.disputed]
    return sorted(found, key=lambda it: (-it.cost, -it.overlap.disputed))


def concerns(rows: Sequence[RuleReport]) -> list[Concern]:
    """The kinds of trouble that these rules have."""
    found = [
        Concern(flag, heading, [(it, figure(it)) for it in sorted(rows, key=size, reverse=True) if flag in it.flags])
        for flag, (heading, size, figure) in _KINDS.items()
    ]
    costly: dict[int, tuple[RuleReport, str]] = {}
    for it in conflicts(rows):
        if it.cost > 0:
            costly.setdefault(id(it.loser), (it.loser, f"{it.cost} lost to {it.overlap.winner.name}"))
    found.insert(2, Concern("overruled", "Right, but overruled by a rule that is wrong", list(costly.values())))
    return [concern for concern in found if concern.items]
