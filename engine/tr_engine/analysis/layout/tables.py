"""Tables: cells separated by bars, tabs or runs of spaces, and what the header calls each column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.layout.date_shapes import DateShapes
from tr_engine.analysis.ranges import Line, Range, is_wide
from tr_engine.analysis.sections import SECTION
from tr_engine.language.tokens import Tokens
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

COLUMN = engine_words("Column", "Words in the head of a table's column, under the kind of column that each makes it.")
DATE_COLUMN = engine_words("DateColumn", "The kinds of column whose cells are dates.")

STATUS_CELL = engine_words("StatusCell", "Words that make a cell the `status` of a row that has no header.")

OTHER_COLUMN = "other"
DATE, STATUS = "date", "status"
_LONGEST_ROW = 400
_LONGEST_HEAD = 8
_LONGEST_PLAIN_ROW = 100
#: A column cannot lie empty in a gap as narrow as this.
_NARROW_GAP = 4
_PARTED = re.compile(r"[|\t ](?:(?<! )|(?<![.?!:] ) |  )")
_WIDELY_PARTED = re.compile(r"[|\t]|   ")
_LABELLED = re.compile(r"[^\W\d_] ?:(?!\S)")


class Cell(NamedTuple):
    """Some tokens of a row. With no header, only a row's one date and its status have a `column`."""

    first: int
    last: int
    #: A value of `words Column`, or "other".
    column: str | None = None
    #: The cell at the head of its column, and whether that is a date.
    header: Range | None = None
    dated: bool = False


@dataclass(frozen=True, slots=True)
class Row:
    """A line of a table. Empty cells are left out, except in a header."""

    first: int
    last: int
    cells: tuple[Cell, ...]
    header: "Row | None" = None
    is_header: bool = False

    def cell(self, column: str) -> Cell | None:
        """Its first cell in a column of this kind."""
        return next((it for it in self.cells if it.column == column), None)


class Tables:
    """Finds the rows of one text."""

    def __init__(self, tokens: Tokens, pack: "Pack", lines: Sequence[Line], dates: DateShapes) -> None:
        self.tokens, self.dates = tokens, dates
        self.lines = lines
        self.columns, self.date_columns = pack.words(COLUMN), pack.words(DATE_COLUMN)
        self.statuses = pack.words(STATUS_CELL).spellings
        self.sections = pack.words(SECTION).spellings

    def rows(self) -> list[Row]:
        """Every row, in order."""
        rows: list[Row] = []
        free = 0
        for place, line in enumerate(self.lines):
            if place < free or not (self.is_parted(line) or self.may_open_header(line)):
                continue
            if (header := self.header(line)) and (body := list(self.body(place, header))):
                rows += [header, *(row for _, row in body)]
                free = body[-1][0] + 1
            elif row := self.bare_row(place):
                rows.append(row)
        return rows

    def is_parted(self, line: Line) -> bool:
        """Whether a line has bars, tabs or wide gaps."""
        return len(line.text) <= _LONGEST_ROW and _PARTED.search(line.text) is not None

    def may_open_header(self, line: Line) -> bool:
        word = self.tokens.lower[line.first]
        return word in self.columns.trie.children or (word.isdigit() and not line.is_item)

    def split(self, line: Line, mark: str = "|") -> list[Range]:
        """A line's cells. Those between two marks or two tabs may be empty."""
        lower, gaps = self.tokens.lower, self.tokens.gaps
        if not (self.is_parted(line) or (mark in line.text and len(line.text) <= _LONGEST_ROW)):
            return [Range(line.body, line.last)]
        if mark in line.text:
            marks = [at for at in range(line.body, line.last) if lower[at] == mark]
            cells = [Range(left + 1, right) for left, right in pairwise([line.body - 1, *marks, line.last])]
            return cells[lower[line.body] == mark : len(cells) - (lower[line.last - 1] == mark)]
        cuts = [line.body]
        for at in range(line.body + 1, line.last):
            gap = gaps[at]
            if is_wide(gap) and not (gap == "  " and lower[at - 1] in ".?!:,"):
                cuts += [at] * (gap.count("\t") or 1)
        return [Range(*it) for it in pairwise([*cuts, line.last])]

    def header(self, line: Line) -> Row | None:
        """The line as a header: half of its cells, and two at least, name a column or are dates. None holds a value."""
        if len(line.text) > _LONGEST_ROW or line.text[-1] in ".,;" or _LABELLED.search(line.text[:-1]):
            return None
        cells = self.split(line)
        if len(cells) < 2 and len(cells := self.run_of_heads(line)) < 2:
            return None
        heads = [self.head(cell) for cell in cells]
        written = [it for it in heads if it.first < it.last]
        unknown = [it for it in written if it.column == OTHER_COLUMN]
        is_flowsheet = len(written) > 2 and written[0].column == DATE
        if not is_flowsheet and len(written) - len(unknown) < max(2, len(unknown)):
            return None
        if any(it.last - it.first > _LONGEST_HEAD or self.has_value(it) for it in written if not it.dated):
            return None
        if heads[0].dated:
            if not written[1].dated:
                return None
            heads.insert(0, Cell(line.first, line.first, OTHER_COLUMN))
        return Row(line.first, line.last, tuple(heads), is_header=True)

    def has_value(self, cell: Cell) -> bool:
        """Whether a number stands by itself in a cell, as in "Dose 20" and not in "SpO2"."""
        lower, gaps = self.tokens.lower, self.tokens.gaps
        return any(lower[at][0].isdigit() and (gaps[at] or at == cell.first) for at in range(cell.first, cell.last))

    def run_of_heads(self, line: Line) -> list[Range]:
        """The cells of a header that has lost its spacing, or has commas for it: every word must name a column."""
        lower, cells, at = self.tokens.lower, [], line.first
        while at < line.last:
            if date := self.dates.at(at):
                end = date.last
            elif (found := self.columns.matches(lower, at, line.last)) and self.may_be_head(at):
                end = found[-1][0]
            else:
                return []
            cells.append(Range(at, end))
            at = end + (lower[end : end + 1] == [","])
        dates = sum(self.dates.filling(*it) is not None for it in cells)
        return [] if dates == 1 or tuple(lower[line.first : line.last]) in self.sections else cells

    def may_be_head(self, index: int) -> bool:
        """With no spacing to show a table, a head needs a capital, or a comma with no space after it."""
        tokens = self.tokens
        is_listed = any(tokens.lower[at : at + 1] == [","] and not tokens.gaps[at + 1] for at in (index - 1, index + 1))
        return is_listed or tokens.text[tokens.starts[index]].isupper()

    def head(self, cell: Range) -> Cell:
        """The longest listed words give the kind, then the noun that ends the head, then the kind listed first."""
        if self.dates.filling(*cell):
            return Cell(*cell, "result", cell, dated=True)
        lower, kinds = self.tokens.lower, self.columns.values
        found = list(self.columns.find(lower, *cell))
        if sum(str(kind) in self.date_columns for kind in {kind for _, _, kind in found} - {DATE}) > 1:
            return Cell(*cell, DATE, cell)  # "Start - End"
        end = next((at for at in range(*cell) if lower[at] in ("of", "(")), cell.last)
        best = min(
            found, key=lambda it: (it[0] - it[1], it[1] != end or it[2] == DATE, kinds.index(it[2])), default=None
        )
        return Cell(*cell, str(best[2]) if best else OTHER_COLUMN, cell)

    def body(self, place: int, header: Row) -> Iterator[tuple[int, Row]]:
        """The rows under a header, each with the number of its line."""
        top = self.lines[place]
        unspaced = len(self.split(top)) < 2
        mark = "," if unspaced and "," in top.text else "|"
        edges = [[self.offset(top, it.first)] for it in header.cells]
        has_dates, is_first = any(it.dated for it in header.cells), True
        for number in range(place + 1, len(self.lines)):
            line = self.lines[number]
            if line.is_ruled:
                continue
            cells = self.split(line, mark)
            is_full = len(cells) == len(header.cells)
            if line.after_blank and not (is_full or (is_first and len(cells) > 1)):
                return
            if len(cells) < 2 and (mark in top.text or not self.is_short_row(number, top, unspaced)):
                return
            if self.opens_table(line, header) or (not is_full and not line.is_item and self.is_field(line, top)):
                return
            if not is_full and mark not in line.text:
                cells = self.recut([it for it in cells if it.first < it.last], header)
            if has_dates and is_first and (len(cells) < 2 or any(self.is_sure_date(it) for it in cells[1:])):
                return
            if len(cells) == len(header.cells) or mark in line.text:
                heads = list(header.cells)
                for known, cell in zip(edges, cells, strict=False):
                    known[1:] = [self.offset(line, cell.first)]
            else:
                heads = self.align(line, cells, header, edges)
            heads += [Cell(0, 0, OTHER_COLUMN)] * (len(cells) - len(heads))
            filled = (head._replace(first=it.first, last=it.last) for it, head in zip(cells, heads, strict=False))
            yield number, Row(line.first, line.last, tuple(it for it in filled if it.first < it.last), header)
            is_first = False

    def is_sure_date(self, cell: Range) -> bool:
        date = self.dates.filling(*cell)
        return date is not None and date.sure

    def is_field(self, line: Line, top: Line) -> bool:
        """Whether a line opens with a label and a colon, and is no remark that is indented under a row."""
        return line.indent <= top.indent and _LABELLED.search(line.text, 0, 30) is not None

    def opens_table(self, line: Line, header: Row) -> bool:
        """Whether a line is the header of another table. A row such as "Test   3/4/20" is not."""
        other = self.header(line)
        if other is None or any(it.column == OTHER_COLUMN for it in other.cells[1:]):
            return False
        expects_dates = any(it.column in self.date_columns for it in header.cells if it.column)
        return not (expects_dates and any(it.dated for it in other.cells)) and (
            line.after_blank or other.cells[0].column == header.cells[0].column
        )

    def is_short_row(self, number: int, top: Line, unspaced: bool) -> bool:
        """Whether a line of one cell is still in the table."""
        line = self.lines[number]
        if tuple(self.tokens.lower[line.first : line.last]) in self.sections or len(line.text) > _LONGEST_PLAIN_ROW:
            return False
        above = self.lines[number - 1]
        if line.indent > top.indent + (not above.is_item):
            return True
        if line.is_item:
            return above.is_item or above is top or above.indent > line.indent
        if line.text[-1] in ".:" or above.is_item:
            return False
        following = self.lines[number + 1 : number + 2]
        if unspaced or any(it.sure for it in self.dates.within(line.first, line.last)):
            return True
        return any(not it.after_blank and len(self.split(it)) > 1 and not self.header(it) for it in following)

    def recut(self, cells: list[Range], header: Row) -> list[Range]:
        """Split the cells of a short row where single spaces stand between dates, or between results under dates."""
        if len(cells) >= len(header.cells):
            return cells
        lower, gaps, last = self.tokens.lower, self.tokens.gaps, cells[-1].last
        cuts = {it.first for it in cells}
        if any(it.dated for it in header.cells):
            numbers = cuts | {at for at in range(cells[0].first, last) if gaps[at] and lower[at][0].isdigit()}
            cuts = numbers if len(numbers) == len(header.cells) else cuts
        elif any(it.column in self.date_columns for it in header.cells if it.column):
            dates = self.dates.within(cells[0].first, last)
            cuts.update(at for it in dates if it.sure or it.last == last for at in (it.first, it.last))
        parts = (Range(*it) for it in pairwise(sorted({*cuts, last})))
        return [it for it in parts if it.last - it.first > 1 or lower[it.first] != "-" or it.first in dict(cells)]

    def align(self, line: Line, cells: list[Range], header: Row, edges: list[list[int]]) -> list[Cell]:
        """The head of each cell, in a row with too few cells or too many. Dates go under the heads that take dates."""
        heads, free = list[Cell](), 0
        for cell in cells:
            is_date, left = self.dates.filling(*cell) is not None, range(free, len(header.cells))
            fitting = [at for at in left if (str(header.cells[at].column) in self.date_columns) == is_date]
            gap = self.tokens.gaps[cell.first]
            may_skip = line.indent > _NARROW_GAP if cell.first == line.body else len(gap) > _NARROW_GAP or "\t" in gap
            if not left or (not fitting and not is_date and not may_skip and heads):
                heads.append(Cell(0, 0, OTHER_COLUMN))
                continue
            choices, offset = fitting or left, self.offset(line, cell.first)
            place = min(choices, key=lambda at: min(abs(offset - it) for it in edges[at])) if may_skip else choices[0]
            heads.append(header.cells[place])
            free = place + 1
        return heads

    def offset(self, line: Line, index: int) -> int:
        """How far from the margin a token of this line stands."""
        starts = self.tokens.starts
        before = line.text[: starts[index] - starts[line.first]] if index < line.last else line.text
        return len((" " * line.indent + before).expandtabs())

    def bare_cells(self, line: Line) -> list[Range]:
        """The cells of a line that has no header, unless it is a run of fields or prose with stray spaces."""
        cells = [it for it in self.split(line) if it.first < it.last]
        if len(cells) < 2 or line.is_ruled or _LABELLED.search(line.text):
            return []
        is_prose = any(self.tokens.lower[it.last - 1] == "." and it.last - it.first > 3 for it in cells[:-1])
        return [] if is_prose and "|" not in line.text else cells

    def bare_row(self, place: int) -> Row | None:
        """A row with no header has a date, three cells, or a row beside it. Two spaces alone make no table."""
        line = self.lines[place]
        if not (cells := self.bare_cells(line)):
            return None
        dates = [it for it in cells if self.is_sure_date(it)]
        beside = (*self.lines[max(0, place - 1) : place], *self.lines[place + 1 : place + 2])
        others = [it for it in beside if self.bare_cells(it)]
        is_parted = any(_WIDELY_PARTED.search(it.text) for it in (line, *others))
        if not dates and not (is_parted and (others or len(cells) > 2)):
            return None
        statuses = [it for it in cells if tuple(self.tokens.lower[it.first : it.last]) in self.statuses]
        kinds = (DATE if [it] == dates else STATUS if it in statuses else None for it in cells)
        return Row(line.first, line.last, tuple(Cell(*it, kind) for it, kind in zip(cells, kinds, strict=True)))
