"""Which span of a system's answers to which span of the gold, and when two values are the same."""

import re
from collections.abc import Sequence
from heapq import heappop, heappush

from tr_engine.document import Mention

_NUMBER = r"\d+(?:\.\d+)?"
_PERIOD = re.compile(rf"(R\d*)?P((?:{_NUMBER}[YMWD])*)(?:T((?:{_NUMBER}[HMS])+))?")
_CLOCK = re.compile(r"(?<=T\d\d:\d\d):00$")
_BARE_HOUR = re.compile(r"-[\dX]{2}T\d\d$")
_MONTHS = {"Y": 12, "M": 1}
_DAY_SECONDS = {"W": 7 * 86_400, "D": 86_400}
_CLOCK_SECONDS = {"H": 3600, "M": 60, "S": 1}


def align(gold: Sequence[Mention], system: Sequence[Mention]) -> dict[int, int]:
    """The place in `system` for each place in `gold` that has a match. Spans pair off by overlap, the closest first."""
    overlaps = []
    open_spans: tuple[list[tuple[int, int, int]], ...] = ([], [])
    spans = ((it.start, it.end, side, at) for side, some in enumerate((gold, system)) for at, it in enumerate(some))
    for start, end, side, at in sorted(spans):
        others = open_spans[1 - side]
        while others and others[0][0] <= start:
            heappop(others)
        for other_end, other_start, other in others:
            share = (min(end, other_end) - start) / (max(end, other_end) - other_start)
            overlaps.append((-share, other, at) if side else (-share, at, other))
        heappush(open_spans[side], (end, start, at))
    matches: dict[int, int] = {}
    taken: set[int] = set()
    for _, wanted, given in sorted(overlaps):
        if wanted not in matches and given not in taken:
            matches[wanted] = given
            taken.add(given)
    return matches


def canonical(value: str | None) -> str:
    """One spelling for equal values: P1W and P7D, P1Y and P12M, T06 and T06:00:00."""
    spelt = _CLOCK.sub("", (value or "").upper())
    if period := _PERIOD.fullmatch(spelt):
        repeats, days, clock = period.groups("")
        seconds = _total(days, _DAY_SECONDS) + _total(clock, _CLOCK_SECONDS)
        return f"{repeats}P{_total(days, _MONTHS):g}M{seconds:.0f}S"
    return f"{spelt}:00" if _BARE_HOUR.search(spelt) else spelt


def right_values(gold: Mention, value: str) -> set[str]:
    """The canonical form of a gold mention's value, and of those that it lists as equally right."""
    also = gold.extra.get("also")
    return {canonical(str(it)) for it in [value, *(also if isinstance(also, list) else [also] if also else [])]}


def _total(amounts: str, sizes: dict[str, int]) -> float:
    return sum(float(count) * sizes.get(unit, 0) for count, unit in re.findall(r"([\d.]+)(\D)", amounts))
