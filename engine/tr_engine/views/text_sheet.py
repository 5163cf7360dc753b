"""Headings and columns of text that fit a width, in which nothing from a note can act on the terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from tr_engine.views.excerpts import clipped

GAP = "  "
_LONGEST_CELL = 400

#: A subheading, or the cells of a row.
Line = str | Sequence[str | None]


class TextSheet:
    """The lines written so far."""

    def __init__(self, width: int, bold: bool) -> None:
        self.lines: list[str] = []
        self.width, self._bold = width, bold

    def paragraph(self, text: str, indent: str = "") -> None:
        """Add wrapped text."""
        self.lines += (indent + line for line in _wrapped(clipped(text, _LONGEST_CELL), self.width - len(indent)))

    def heading(self, text: str) -> None:
        """Add wrapped text, in bold where that shows."""
        for line in _wrapped(clipped(text, _LONGEST_CELL), self.width):
            self.lines.append(f"\x1b[1m{line}\x1b[0m" if self._bold else line)

    def section(self, heading: str, given: Iterable[Line], widths: Sequence[int] = ()) -> None:
        """Add rows under a heading, if there are any. Without `widths`, each column takes what it needs."""
        rows = [row if isinstance(row, str) else [clipped(cell or "", _LONGEST_CELL) for cell in row] for row in given]
        if not rows:
            return
        self.lines.append("")
        self.heading(heading)
        widths = widths or _widths([row for row in rows if not isinstance(row, str)], self.width)
        for row in rows:
            if isinstance(row, str):
                self.paragraph(row, GAP)
                continue
            cells = [(_wrapped(cell, width), width) for cell, width in zip(row, widths, strict=True) if width]
            for at in range(max(len(lines) for lines, _ in cells)):
                parts = ((lines[at] if at < len(lines) else "").ljust(width) for lines, width in cells)
                self.lines.append((GAP + GAP.join(parts)).rstrip())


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

    while sum(width + len(GAP) for width in widths if width) > room:
        widths[min(range(len(widths)), key=harm)] -= 1
    return widths
