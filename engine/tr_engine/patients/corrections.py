"""A reviewer's table of patient, item and date. It pins answers in later runs, and serves as labels."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from tr_engine.chart import Chart, Item
from tr_engine.errors import InputError, with_mend
from tr_engine.formats.columns import folded
from tr_engine.formats.dates import is_blank, is_event_date, orders_of, parse_date
from tr_engine.formats.header import TITLE_LINES
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.rows import plain_id
from tr_engine.patients.history import STATUSES, Entry
from tr_engine.support.display import counted
from tr_engine.support.files import decode
from tr_engine.support.notices import notify

#: `patient`, `item` and `date` are needed. `entry` is an entry's `key`.
COLUMNS = ("patient", "item", "date", "end_date", "status", "entry")
#: In a column of dates, this says that the notes give none.
UNKNOWN = "unknown"

Corrections = Mapping[str, Sequence[Item]]

_NAMES = {folded(name): name for name in (*COLUMNS, "reviewed", "as_written")}
_OTHER_NAMES = {"concept": "item", "key": "entry", "start": "date", "startdate": "date", "end": "end_date"}
_DATES = ("date", "end_date")
_DELIMITERS = ",;\t|"
# A spreadsheet may have a title above it.
_HEADER = re.compile(rf'(?:^|[{_DELIMITERS}])[" ]*(?:item|concept)[" ]*(?:$|[{_DELIMITERS}])', re.I)


def review_cells(entry: Entry) -> dict[str, str]:
    """The columns with which a table of all entries can come back as corrections.

    A row of such a table counts if it is marked `reviewed`, or no longer says what `as_written` does.
    """
    written = "|".join(it or "" for it in (entry.status, entry.date, entry.end_date))
    return {"reviewed": "yes" if entry.reviewed else "", "entry": entry.key, "as_written": written}


def read_corrections(path: str | Path, options: ReadOptions | None = None) -> dict[str, list[Item]]:
    """Each patient's items in a CSV file. The first bad row raises InputError."""
    rows = list(_rows(Path(path), options or ReadOptions()))
    # A spreadsheet rewrites every date in its own order, which one such as 3/14/2024 shows.
    shown = {order for _, row in rows for key in _DATES if len(found := orders_of(row[key])) == 1 for order in found}
    order = shown.pop() if len(shown) == 1 else (options or ReadOptions()).date_order
    items: dict[str, list[Item]] = {}
    for where, row in rows:
        if item := _item(row, where, order, options.date_format if options else None):
            items.setdefault(plain_id(row["patient"]), []).append(item)
    return items


def _rows(path: Path, options: ReadOptions) -> Iterator[tuple[str, dict[str, str]]]:
    try:
        source = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    lines = source.splitlines()[:TITLE_LINES]
    above = next((at for at, line in enumerate(lines) if _HEADER.search(line)), 0)
    delimiter = max(_DELIMITERS, key="".join(lines[above : above + 1]).count)
    reader = csv.reader(io.StringIO(source, newline=""), delimiter=delimiter, strict=True)
    try:
        header = next((cells for cells in reader if reader.line_num > above), [])
        names = [folded(name) for name in header]
        patients = {folded(options.patient_column or "patient_id"): "patient"}
        places = {
            it[name]: at for it in (_OTHER_NAMES | patients, _NAMES) for at, name in enumerate(names) if name in it
        }
        if missing := [name for name in COLUMNS[:3] if name not in places]:
            raise InputError(
                f"{path}:{above + 1}: there is no {' or '.join(missing)} column; name them patient, item and date"
            )
        for cells in reader:
            if any(map(str.strip, cells[len(header) :])):
                raise InputError(f"{path}:{reader.line_num}: the row has more cells than the header; quote the item")
            if any(map(str.strip, cells)):
                row = {name: _plain(cells[at]) for name, at in places.items() if at < len(cells)}
                yield f"{path}:{reader.line_num}", dict.fromkeys(_NAMES.values(), "") | row
    except csv.Error:
        raise InputError(f"{path}:{reader.line_num}: a quote is not closed or not doubled") from None


def _plain(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[-+=@])", "", cell.strip())


def _item(row: Mapping[str, str], where: str, order: str | None, layout: str | None) -> Item | None:
    if not (row["patient"] and (row["item"] or row["entry"])):
        raise InputError(f"{where}: the row needs a patient and an item")
    if (status := row["status"].lower()) and status not in STATUSES:
        raise InputError(f"{where}: {with_mend('unknown status', status, STATUSES)}")
    start, end = (_date(row[key], f"{where}: {key}", order, layout) for key in _DATES)
    if start and end and start[: len(end)] > end:
        raise InputError(f"{where}: end_date is before date")
    lacks = {key for key in _DATES if row[key].lower() == UNKNOWN}
    if row["as_written"]:
        now = [status, start or "", end or ""]
        if row["reviewed"].lower() in ("", "no", "false", "0") and now == row["as_written"].split("|"):
            return None
        lacks |= {
            key
            for key, was, left in zip(_DATES, row["as_written"].split("|")[1:], now[1:], strict=False)
            if was and not left
        }
    return Item(
        row["item"], start, end, status or None, lacks=frozenset(lacks), entry=row["entry"] or None, where=where
    )


def _date(written: str, where: str, order: str | None, layout: str | None) -> str | None:
    if is_blank(written) or written.lower() == UNKNOWN:
        return None
    if re.fullmatch(r"\d{4}(-\d\d)?|XXXX-\d\d-\d\d", written) and is_event_date(written):
        return written
    return parse_date(written, where, layout, order).isoformat()


def with_corrections(charts: Iterable[Chart | InputError], corrections: Corrections) -> Iterator[Chart | InputError]:
    """The charts, each with its patient's items. Those of patients who have no notes are told of at the end."""
    unused = dict(corrections)
    for chart in charts:
        if isinstance(chart, Chart):
            chart.items = list(unused.pop(chart.id, ()))
        yield chart
    if first := next((item for items in unused.values() for item in items), None):
        notify(f"{first.where}: no note is of this patient; the rows of {counted(len(unused), 'patient')} went unused")
