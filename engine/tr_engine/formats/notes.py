"""From the rows of one file to its notes: parts joined, dates read, and text as a person would see it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats.columns import Columns, holds_text
from tr_engine.formats.dates import DAY_FIRST, looks_like_date, order_of_layout, orders_of, parse_date
from tr_engine.formats.jsonl import VERSION_KEY
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.parts import joined
from tr_engine.formats.report import Report
from tr_engine.formats.rows import Again, Row, Rows, is_withdrawn
from tr_engine.formats.validation import validate
from tr_engine.formats.visible import check_decoded, visible_text

_DATE_NAME = re.compile(r"(?i:(?<![a-z])(date|dt|dos)|date(time)?|dttm|instant)(?![a-z])")
_UNNUMBERED_PARTS = (
    "rows that share an id were read as separate notes; if they are parts of one, number them in a column named line"
)


class Notes:
    """The notes of one file."""

    def __init__(self, name: str, again: Again, options: ReadOptions, report: Report) -> None:
        self._name, self._again, self._options, self._report = name, again, options, report

    def read(self, rows: Rows) -> Iterator[Document | InputError]:
        """A note or an error for each row, or for each set of rows that are one note."""
        for row in joined(self._announced(rows), self._again, self._report, verbatim=self._options.verbatim):
            if isinstance(row, Row) and not (row.fixed or self._options.verbatim) and is_withdrawn(row):
                self._report.routine("notes skipped, since they are marked as deleted or in error", self._name)
                continue
            try:
                yield self._note(row) if isinstance(row, Row) else row
            except InputError as error:
                yield error

    def _announced(self, rows: Rows) -> Rows:
        told: Columns | None = None
        above = None
        for row in rows:
            if isinstance(row, Row) and not row.fixed and row.cells.get("id") and "line" not in row.cells:
                if row.cells == above:
                    self._report.once(self._name, _UNNUMBERED_PARTS)
                above = row.cells
            if isinstance(row, Row) and row.columns is not told and not row.error:
                told = row.columns
                if message := _columns_taken(row):
                    self._report.once(self._name, message)
            yield row

    def _note(self, row: Row) -> Document:
        if row.error:
            raise row.error
        note, options = row.note, self._options
        if (written := row.cells.get("date")) is not None:
            order = self._order(written, row.fixed)
            if written:
                note.date = parse_date(written, note.where, options.date_format, order, column=True)
            if order == DAY_FIRST:
                note.day_first = True
        if not (row.fixed or options.verbatim):
            check_decoded(note.text, note.where)
            note.text = visible_text(note.text, note.where)
        return validate(note, options.relations, options.event_types, report=self._report)

    def _order(self, written: str, fixed: bool) -> str | None:
        """Day or month first, where an option, the date itself or the rest of its column shows it."""
        if self._options.date_format:
            return order_of_layout(self._options.date_format)
        orders = list(orders_of(written))
        if not orders and (written or fixed):
            return None
        return self._options.date_order or (orders[0] if len(orders) == 1 else self._order_of_column)

    @cached_property
    def _order_of_column(self) -> str | None:
        orders: set[str] = set()
        with suppress(InputError):  # the real reading reports it
            for row in self._again() if self._again else ():
                if isinstance(row, Row) and len(fitting := orders_of(row.cells.get("date", ""))) == 1:
                    orders.update(fitting)
        if len(orders) != 1:
            return None
        order = orders.pop()
        self._report.routine(f"tables whose dates were read {order}, as their unambiguous ones are", self._name)
        return order


def _columns_taken(row: Row) -> str:
    """Which columns were taken and which dates were not. It is empty where all have our own names."""
    if row.note.layers or VERSION_KEY in row.columns.names:
        return ""
    taken = {role: row.columns.names[at] for role, at in row.columns.roles.items()}
    if "line" not in taken or not taken.keys() & {"id", "patient"}:
        taken = {role: name for role, name in taken.items() if role not in ("line", "version")}
    unused = [name for name, cell in row.note.extra.items() if name not in taken.values() and _holds_dates(name, cell)]
    unread = [name for name in row.note.extra if holds_text(name)]
    if not unused and not unread and all(role == name.lower() != "line" for role, name in taken.items()):
        return ""
    message = "columns taken: " + ", ".join(f"{role} from {name}" for role, name in taken.items())
    if unused:
        mend = "" if "date" in taken else "; if the notes were written then, name the column with --date-column"
        message += f"; the dates in {', '.join(unused)} are not used{mend}"
    if unread:
        message += f"; the text in {', '.join(unread)} is not read, so join it to {taken['text']} if it is of the note"
    return message


def _holds_dates(name: str, cell: object) -> bool:
    value = "" if cell is None else str(cell)
    return bool(_DATE_NAME.search(name)) or (not value.isdigit() and looks_like_date(value))
