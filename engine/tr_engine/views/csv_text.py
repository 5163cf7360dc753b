"""Rows as CSV that a spreadsheet opens safely."""

import csv
import io
import json
import re
from collections.abc import Iterable

from tr_engine.formats.writing import Shape
from tr_engine.support.display import harmless

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def csv_header(names: Iterable[str], shape: Shape) -> str:
    """The first line. A file starts with a byte-order mark, without which Excel misreads UTF-8."""
    return ("\ufeff" if shape.to_file else "") + csv_lines([names])


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """The rows, with None as an empty cell and any list, map or truth value as JSON."""
    lines = io.StringIO()
    csv.writer(lines).writerows(map(_cell, row) for row in rows)
    return lines.getvalue()


def _cell(value: object) -> str:
    if value is None:
        return ""
    text = harmless(json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else str(value))
    # A spreadsheet would run a cell that starts like a formula.
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
