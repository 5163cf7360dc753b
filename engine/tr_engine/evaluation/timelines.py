"""How well patients' timelines agree with what is known of their charts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import comb

from tr_engine.chart import Chart, Item
from tr_engine.evaluation.tables import Table
from tr_engine.patients import pins
from tr_engine.patients.entries import key_of
from tr_engine.patients.gold import Gold
from tr_engine.patients.history import HAPPENED, Entry
from tr_engine.patients.merging import decide, timeline_from
from tr_engine.patients.occurrences import Occurrence
from tr_engine.runtime import Runtime

_DAY = len("2024-03-01")
_MEASURES = (
    *("items found", "start recall", "start precision", "recall of starts that need two notes"),
    *(
        "end recall",
        "end precision",
        "never happened, and kept out",
        "mentions merged, recall",
        "mentions merged, precision",
    ),
)
_NOTE = (
    "A precision counts only the sure days of entries that are items. An item with no marked mentions is answered by "
    "the entry of its name that lies nearest to its date."
)


def timeline_table(runtime: Runtime, charts: Iterable[Chart]) -> Table:
    """The share of the charts' items that are found, dated and merged rightly. No item is pinned."""
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for chart in charts:
        for measure, hits, cases in _outcomes(runtime, chart):
            right[measure] += hits
            asked[measure] += cases
    rows = [(it, 100 * right[it] / asked[it], right[it], asked[it]) for it in _MEASURES if asked[it]]
    return Table("Patients' timelines", ("measure", "percent", "right", "of"), rows, [_NOTE])


def _outcomes(runtime: Runtime, chart: Chart) -> Iterator[tuple[str, int, int]]:
    merge = decide(runtime, replace(chart, items=[]))
    entries = {it.key: it for it in timeline_from(merge).entries}
    marked = Gold(merge.record, [replace(it, plans=[]) for it in chart.items if it.mentions])
    holders: dict[object, Counter[Occurrence]] = {}
    for mention, (item, *_) in marked.items.items():
        if mention.occurrence.status == HAPPENED:
            holders.setdefault(tuple(item.mentions), Counter())[mention.occurrence] += 1
    unmarked = [it for it in chart.items if not (it.mentions or it.plans)]
    named = iter(pins.match(merge.record, merge.occurrences, unmarked))
    real = []
    for item in chart.items:
        held = holders.get(tuple(item.mentions), Counter())
        occurrence = max(held, key=held.__getitem__, default=None) if item.mentions or item.plans else next(named)
        entry = entries[key_of(occurrence.mentions[0])] if occurrence and occurrence.status == HAPPENED else None
        if item.status in (None, HAPPENED):
            real.append(held)
            yield from _of_item(item, entry)
        else:
            yield "never happened, and kept out", entry is None, 1
    yield from _of_merging(real)


def _of_item(item: Item, entry: Entry | None) -> Iterator[tuple[str, int, int]]:
    date, end = (entry.date, entry.end_date) if entry else (None, None)
    if not item.optional:
        yield "items found", entry is not None, 1
        # With no day, the month or the year that holds both bounds is its start.
        bounds = {(it or "")[: len(item.date or "")] for it in (entry.earliest, entry.latest)} if entry else set()
        start = date or (bounds.pop() if len(bounds) == 1 and len(item.date or "") < _DAY else None)
        for measure in ("start recall", *["recall of starts that need two notes"] * item.cross) if item.date else ():
            yield measure, start == item.date, 1
        if len(item.end_date or "") == _DAY:
            yield "end recall", end == item.end_date, 1
    if date and (item.date or "date" in item.lacks):
        yield "start precision", date == item.date, 1
    if end and (item.end_date or "end_date" in item.lacks):
        yield "end precision", end == item.end_date, 1


def _of_merging(items: Sequence[Counter[Occurrence]]) -> Iterator[tuple[str, int, int]]:
    """Pairs of marked mentions: of one item and one entry, of one item, and of one entry."""
    both = sum(comb(count, 2) for held in items for count in held.values())
    yield "mentions merged, recall", both, sum(comb(held.total(), 2) for held in items)
    yield "mentions merged, precision", both, sum(comb(it, 2) for it in sum(items, Counter[Occurrence]()).values())
