"""The timeline as text, for a terminal or a pipe."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from tr_engine.document import Document, Event, Link, Time
from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.support.display import one_line
from tr_engine.views.chronology import Chronology, dates_of, day_of, extent, is_negated

_RULE = re.compile(r"rule (\w+) \(([^()]+:\d+)\)")
_NARROWEST = 50
_LONGEST_CELL = 200
_GAP = "  "

#: A subheading, or the cells of a row.
Row = str | Sequence[str | None]


def writer(shape: Shape) -> StreamWriter:
    """The writer for text of a given width."""
    return StreamWriter(partial(_render, shape))


def _render(shape: Shape, document: Document) -> str:
    page = _Page(max(shape.width, _NARROWEST), shape.bold)
    file = f" ({document.extra['file']})" if document.extra.get("file") else ""
    page.heading(document.id + file + (f", written {document.date}" if document.date else ""), "=")
    if not (document.times or document.events or document.links):
        page.lines += ["No times or events." if shape.events else "No times.", ""]
    if document.events:
        _add_events(page, Chronology(document))
    names = {mention.id: mention.text for mention in document.mentions()}
    page.section("Times", (row for time in document.times for row in _time_rows(page, time, names)))
    page.section("Links", _link_rows(page, document.links, names))
    page.section("Rules used", sorted(page.rules))
    return "\n".join(page.lines) + "\n"


def _add_events(page: "_Page", chronology: Chronology) -> None:
    def rows(entry: list[Event], when: str = "", ended: bool = False) -> Iterator[Row]:
        event = entry[0]
        ids = f"{event.id} +{len(entry) - 1}" if len(entry) > 2 else " ".join(it.id for it in entry)
        prefix = "ENDED: " if ended else "no: " if is_negated(event) else ""
        sources = dict.fromkeys(filter(None, (page.cite(it.source) for it in entry)))
        yield ids, prefix + event.text, (event.type or "").lower(), ", ".join(sources)
        if when:
            yield "", f"↳ {when}", "", ""

    by_day: list[Row] = []
    for day in chronology.days:
        known = None if day.value.startswith("X") else day_of(day.value)
        by_day.append(f"{day.value} {known:%a}" if known else day.value)
        by_day += [row for entry in day.began for row in rows(entry, extent(entry[0]))]
        by_day += [row for entry in day.ended for row in rows(entry, ended=True)]
    page.section("What happened, by day", by_day)
    by_bounds: list[Row] = []
    for bounds, entries in groupby(chronology.bounded, key=lambda entry: extent(entry[0])):
        by_bounds += [bounds, *(row for entry in entries for row in rows(entry))]
    page.section("Happened, day not fixed", by_bounds)
    page.section("Happened, undated", (row for entry in chronology.undated for row in rows(entry)))
    for heading, apart in chronology.apart.items():
        page.section(heading, (row for entry in apart for row in rows(entry, dates_of(entry[0]))))


def _link_rows(page: "_Page", links: list[Link], names: dict[str, str]) -> Iterator[Row]:
    places = {name: place for place, name in enumerate(names)}
    ordered = sorted(links, key=lambda link: (places.get(link.from_id, -1), link.from_id))
    for first, group in groupby(ordered, key=lambda link: link.from_id):
        yield f"{first} {names.get(first, '')}"
        for link in group:
            yield link.type or "?", f"{link.to_id} {names.get(link.to_id, '')}", page.cite(link.source)


def _time_rows(page: "_Page", time: Time, names: dict[str, str]) -> Iterator[Row]:
    value = " ".join(filter(None, (time.value or "?", time.mod and time.mod.lower())))
    yield time.id, time.text, value, page.cite(time.source)
    if time.anchor:
        fixed_by = f" ({time.anchor_id})" if time.anchor_id in names else ""
        yield "", f"↳ anchor: {time.anchor}{fixed_by}", "", page.cite(time.anchor_source)
    if time.direction and time.direction_source:
        yield "", f"↳ direction: {time.direction}", "", page.cite(time.direction_source)


class _Page:
    """Lines of text, in which nothing from a note can act on the terminal."""

    def __init__(self, width: int, bold: bool) -> None:
        self.lines: list[str] = []
        self.rules: set[tuple[str, str]] = set()
        self._width, self._bold = width, bold

    def cite(self, source: str | None) -> str:
        """A source in short. A rule's file and line are kept for the list at the end."""
        self.rules.update(_RULE.findall(source or ""))
        return _RULE.sub(r"\1", source or "")

    def heading(self, text: str, underline: str = "") -> None:
        for line in textwrap.wrap(_shortened(text), self._width):
            self.lines.append(f"\x1b[1m{line}\x1b[0m" if self._bold else line)
        if underline:
            self.lines.append(underline * (self._width if underline == "=" else min(len(text), self._width)))

    def section(self, heading: str, given: Iterable[Row]) -> None:
        rows = [row if isinstance(row, str) else [_shortened(cell or "") for cell in row] for row in given]
        if not rows:
            return
        self.heading(heading, "-")
        widths = _widths([row for row in rows if not isinstance(row, str)], self._width)
        for row in rows:
            if isinstance(row, str):
                self.heading(row)
                continue
            cells = [(_wrapped(cell, width), width) for cell, width in zip(row, widths, strict=True) if width]
            for at in range(max(len(lines) for lines, _ in cells)):
                parts = ((lines[at] if at < len(lines) else "").ljust(width) for lines, width in cells)
                self.lines.append((_GAP + _GAP.join(parts)).rstrip())
        self.lines.append("")


def _shortened(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LONGEST_CELL else f"{line[:_LONGEST_CELL]}…"


def _wrapped(cell: str, width: int) -> list[str]:
    return [cell] if len(cell) <= width else textwrap.wrap(cell, width, break_on_hyphens=False)


def _widths(rows: Sequence[Sequence[str]], room: int) -> list[int]:
    """Column widths that fit, found by narrowing whichever column breaks the fewest words and then the fewest cells."""
    columns = [set(column) for column in zip(*rows, strict=True)]
    widths = [max(map(len, column)) for column in columns]
    words = [max((len(word) for cell in column for word in cell.split()), default=0) for column in columns]
    lengths = [[len(cell) for cell in column] for column in zip(*rows, strict=True)]

    def harm(at: int) -> tuple[bool, int]:
        width = widths[at]
        if width <= words[at]:
            return True, -width
        return False, sum(length // width for length in lengths[at] if length >= width)

    while sum(width + len(_GAP) for width in widths if width) > room:
        widths[min(range(len(widths)), key=harm)] -= 1
    return widths
