"""Matching a system's spans to the gold ones."""

from collections.abc import Sequence
from heapq import heappop, heappush

from tr_engine.document import Mention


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
