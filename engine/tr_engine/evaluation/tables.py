"""Tables of results, and the three ways of printing them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

#: A float is a percentage, a pair of them is micro and macro F, and None is a figure that cannot be had.
Cell = str | int | float | tuple[float, float] | None


@dataclass(frozen=True)
class Table:
    """A titled table. One with no rows says in its notes what the corpus lacks for it."""

    title: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    notes: Sequence[str] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        """The table as plain data, with a record for each row."""
        rows = [dict(zip(self.columns, map(_plain, row), strict=True)) for row in self.rows]
        return {"title": self.title, "rows": rows, "notes": list(self.notes)}

    def as_markdown(self) -> str:
        """The table in GitHub's Markdown."""
        parts = [f"**{_escaped(self.title)}**"]
        if self.rows:
            rule = ["---" if self.is_text(at) else "---:" for at in range(len(self.columns))]
            head, *body = ([_escaped(_shown(cell)) for cell in row] for row in (self.columns, *self.rows))
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body)))
        return "\n\n".join([*parts, " ".join(map(_escaped, self.notes))]).strip()

    def is_text(self, column: int) -> bool:
        """Whether a column holds words, which are set flush left."""
        return any(mark.isalpha() for row in self.rows for mark in _shown(row[column]))


def print_tables(tables: Iterable[Table], console: Console) -> None:
    """Print for a terminal. Words are folded to fit its width, and figures are never cut."""
    for table in tables:
        console.print(Text(_printable(table.title), "bold"))
        if table.rows:
            grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
            for at, name in enumerate(table.columns):
                if table.is_text(at):
                    grid.add_column(Text(name), overflow="fold")
                else:
                    grid.add_column(Text(name), justify="right", width=_figure_width(table, at, console.width))
            for row in table.rows:
                grid.add_row(*(Text(_shown(cell)) for cell in row))
            console.print(grid, crop=False)
        if table.notes:
            console.print(Text(_printable(" ".join(table.notes)), "dim"))
        console.print()


def _figure_width(table: Table, column: int, room: int) -> int:
    """A column's heading stays on one line if all the headings can, and is else broken at its spaces."""
    widths = [max(len(_shown(cell)) for cell in cells) + 2 for cells in zip(table.columns, *table.rows, strict=True)]
    heading = [table.columns[column]] if sum(widths) <= room else table.columns[column].split()
    return max(map(len, [*heading, *(_shown(row[column]) for row in table.rows)]))


def _shown(cell: Cell) -> str:
    if isinstance(cell, tuple):
        return f"{cell[0]:.1f} / {cell[1]:4.1f}"
    if isinstance(cell, float):
        return f"{cell:z.1f}"
    return "-" if cell is None else _printable(str(cell))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _plain(cell: Cell) -> object:
    if isinstance(cell, tuple):
        return {"micro_f1": round(cell[0], 1), "macro_f1": round(cell[1], 1)}
    return round(cell, 1) if isinstance(cell, float) else cell


def _escaped(text: str) -> str:
    marked = "".join(f"\\{mark}" if mark in "\\|*<[&~" else mark for mark in _printable(text))
    return " ".join(marked.split())
