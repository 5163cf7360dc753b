"""The rows of JSON Lines and `.json` files, whose keys may be named as a table's columns are."""

import json
from collections.abc import Iterable
from typing import Any

from tr_engine.errors import InputError
from tr_engine.formats import fhir
from tr_engine.formats.columns import Columns
from tr_engine.formats.jsonl import VERSION_KEY, from_record, json_object
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.report import Report
from tr_engine.formats.rows import Row, Rows, row_of


def read_lines(lines: Iterable[str | InputError], name: str, stem: str, options: ReadOptions, report: Report) -> Rows:
    """The records of a JSON Lines file. One without an id is named after its line."""
    for number, line in enumerate(lines, 1):
        if isinstance(line, InputError):
            yield line
        elif line := line.lstrip("\ufeff").strip():  # joined files have a byte-order mark each
            try:
                yield from _rows(_parse(line, name, number), options, report, f"{name}:{number}", f"{stem}-{number}")
            except InputError as error:
                yield error


def read_whole(source: str, name: str, stem: str, options: ReadOptions, report: Report) -> Rows:
    """The records of a JSON file, which holds one object or an array of them."""
    content = _parse(source, name, 1) if source.strip() else []
    if not isinstance(content, list):
        yield from _rows(content, options, report, name, stem)
        return
    for number, record in enumerate(content, 1):
        yield from _rows(record, options, report, f"{name}: record {number}", f"{stem}-{number}")


def _rows(value: Any, options: ReadOptions, report: Report, where: str, default_id: str) -> Rows:
    """The row in a record, or those in a FHIR resource."""
    records = fhir.records_in(value, where, report) if fhir.is_resource(value) else [(value, where)]
    for number, (record, place) in enumerate(records, 1):
        name = default_id if place == where else f"{default_id}-{number}"
        try:
            yield record if isinstance(record, InputError) else _row(record, options, place, name)
        except InputError as error:
            yield error


def _row(record: Any, options: ReadOptions, where: str, default_id: str) -> Row:
    """The row in one record."""
    record = json_object(record, "a record", where)
    ours = VERSION_KEY in record
    columns = Columns.find(list(record), options)
    if missing := columns.missing(options):
        role, asked = missing
        raise InputError(f'{where}: the record has no "{asked}" key; correct --{role}-column, or add the key')
    keys = {role: columns.names[at] for role, at in columns.roles.items()}
    if ours:  # there a note_date is a column that was carried through
        keys = {role: key for role, key in keys.items() if role in (key, "patient") or options.columns.get(role)}
    given = {role: record[key] for role, key in keys.items()}
    for role in ("text", "id", "date", "patient"):
        if keys.get(role, role) != role:
            if role in record:
                record[f"original_{role}"] = record.pop(role)
            if columns.roles[role] in columns.used_up:
                record.pop(keys[role], None)
    record.pop("date", None)
    record |= {role: given[role] for role in ("text", "id") if role in given}
    if given.pop("text", "") is None and "line" in given:  # a blank line of a note
        record["text"] = ""
    if isinstance(given.get("patient"), dict | list):
        del given["patient"]
    note = from_record(record, where, default_id)
    return row_of(note, columns, given, fixed=ours or bool(note.layers))


def _parse(source: str, name: str, first_line: int) -> Any:
    try:
        # Python and pandas write NaN for a missing value.
        return json.loads(source, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
        raise InputError(f"{name}:{first_line + error.lineno - 1}: not valid JSON ({cause})") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}:{first_line}: the JSON is nested too deeply, or holds too long a number") from None
