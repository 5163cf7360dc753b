"""How a note is laid out, found from its tokens alone. Every position is the index of a token."""

from functools import cached_property
from typing import TYPE_CHECKING

from tr_engine.analysis.layout.blocks import Block, Blocks, find_items, log_lines
from tr_engine.analysis.layout.date_shapes import DateShapes
from tr_engine.analysis.layout.forms import Asked, Forms
from tr_engine.analysis.layout.placeholders import MASKED_DATE, Placeholder, find_placeholders
from tr_engine.analysis.layout.tables import Cell, Row, Tables
from tr_engine.analysis.ranges import ByToken, Line, Range, find_lines
from tr_engine.analysis.sentences import Sentences, find_sentences
from tr_engine.language.tokens import Tokens

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack


class Layout:
    """Each part is worked out when it is first asked for. A look-up such as `row_at(index)` gives None for no row."""

    def __init__(self, tokens: Tokens, pack: "Pack") -> None:
        self.tokens, self.pack = tokens, pack

    @cached_property
    def lines(self) -> list[Line]:
        """The lines that are not blank."""
        return find_lines(self.tokens)

    @cached_property
    def sentences(self) -> Sentences:
        """Where sentences start, and the headings. No sentence runs into a row or a log line, or out of a row."""
        edges = {at for row in self.rows for at in (row.first, row.last)}
        return find_sentences(self.tokens, self.pack, self.lines, edges, set(log_lines(self)))

    @cached_property
    def placeholders(self) -> list[Placeholder]:
        """What de-identification has left, in order."""
        return find_placeholders(self.tokens, self.pack)

    @cached_property
    def placeholder_at(self) -> ByToken[Placeholder]:
        """The placeholder that holds a token."""
        return ByToken(self.placeholders)

    @cached_property
    def masked_dates(self) -> list[Placeholder]:
        """The placeholders that stand for a date and do not give it."""
        return [it for it in self.placeholders if it.kind == MASKED_DATE]

    @cached_property
    def dates(self) -> DateShapes:
        """Tells what looks like a date."""
        return DateShapes(self.tokens, self.pack, self.placeholders)

    @cached_property
    def rows(self) -> list[Row]:
        """The rows of all tables in order, headers too."""
        return Tables(self.tokens, self.pack, self.lines, self.dates).rows()

    @cached_property
    def row_at(self) -> ByToken[Row]:
        """The row that holds a token."""
        return ByToken(self.rows)

    @cached_property
    def cell_at(self) -> ByToken[Cell]:
        """The cell that holds a token."""
        return ByToken([cell for row in self.rows for cell in row.cells])

    @cached_property
    def item_at(self) -> ByToken[Range]:
        """The innermost list item that holds a token."""
        return ByToken(find_items(self))

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks, log lines and list items that a date heads, in order."""
        return Blocks(self).find()

    @cached_property
    def block_at(self) -> ByToken[Block]:
        """The innermost dated block that holds a token."""
        return ByToken(self.blocks)

    def block_date(self, index: int) -> Range | None:
        """The date, with any clock time, that heads a token's block."""
        block = self.block_at(index)
        return block.date if block else None

    @cached_property
    def asked_at(self) -> ByToken[Asked]:
        """The question, or the label of a box or a field, that holds a token."""
        return ByToken(Forms(self).find())

    def answer_at(self, index: int) -> str | None:
        """The answer to what a token asks about."""
        asked = self.asked_at(index)
        return asked.answer if asked else None
