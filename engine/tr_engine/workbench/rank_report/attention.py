"""What needs attention, worst first: any trouble of a site's own rules, and of a shipped one what is beyond chance."""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from tr_engine.evaluation.ranking.overlaps import Overlap
from tr_engine.evaluation.ranking.reports import Flag, RuleReport
from tr_learners.ranking import Gate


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


def concerns(rows: Sequence[RuleReport], gate: Gate) -> list[Concern]:
    """The kinds of trouble that these rules have, and that an edit could mend."""
    found = [
        Concern(
            flag,
            heading,
            [
                (it, figure(it))
                for it in sorted(rows, key=size, reverse=True)
                if flag in it.flags and _matters(it, flag, gate)
            ],
        )
        for flag, (heading, size, figure) in _KINDS.items()
    ]
    costly: dict[int, tuple[RuleReport, str]] = {}
    own = {row.rule for row in rows if row.is_own}
    for it in conflicts(rows):
        is_own = it.loser.is_own or it.overlap.winner in own
        if it.cost > 0 and (is_own or _is_beyond_chance(it.cost, it.overlap.disputed)):
            costly.setdefault(id(it.loser), (it.loser, f"{it.cost} lost to {it.overlap.winner.name}"))
    found.insert(2, Concern("overruled", "Right, but overruled by a rule that is wrong", list(costly.values())))
    effects = [
        (row, effect.wins.bit_count(), effect.loses.bit_count())
        for row in rows
        if (effect := row.effect) and row.is_own
    ]
    harmful = [(row, f"wins {wins}, loses {loses}") for row, wins, loses in effects if loses > wins]
    found.insert(0, Concern("harmful", "Overrides that lose more than they win", harmful))
    return [concern for concern in found if concern.items]


def _matters(row: RuleReport, flag: Flag, gate: Gate) -> bool:
    """A shipped rule that decides nothing here does no harm, and may serve the SVM or other notes."""
    if row.is_own:
        return True
    if flag is Flag.POOR:
        return (row.decided.interval or (0, 1))[1] < gate.accuracy and (row.gain is None or row.gain < 0)
    return flag is Flag.LOSES and _is_beyond_chance(-(row.gain or 0), row.decided.applied - row.decided.correct)


def _is_beyond_chance(loss: int, cases: int) -> bool:
    """Whether a net loss among so many cases is over three standard deviations. Hundreds of rules are looked at."""
    return loss > 3 * sqrt(cases)
