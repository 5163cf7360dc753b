"""Excel workbooks and Word documents, both of which are zip files."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from itertools import islice
from typing import IO, Any

from tr_engine.errors import InputError, TrEngineError, needs_extra
from tr_engine.formats.header import TITLE_LINES, is_header, no_header
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.report import Report
from tr_engine.formats.rows import Row
from tr_engine.formats.tables import Cells, cell_text, table_columns, table_rows
from tr_engine.support import limits

_FOLDERS = {"xl": "xlsx", "word": "docx"}
# Excel cuts a longer text down to this.
_FULL_CELL = 32_767
# How docx2python marks pictures, footnotes and links.
_MARKS = re.compile(r'----Image alt text---->[^<]*<|----(?:\w+/\S+?|(?:foot|end)note\d+)----|<a href="[^"]*">|</a>')
_UNSEEN_RUNS = (
    "//w:r[w:rPr/*[self::w:vanish or self::w:strike or self::w:dstrike]"
    "[not(@w:val='0' or @w:val='false' or @w:val='off')]]"
)


def kind_of(file: IO[bytes], name: str) -> str:
    """`xlsx` or `docx`. Any other zip file is refused."""
    with _unpacking(name), zipfile.ZipFile(file) as archive:
        folders = {member.partition("/")[0] for member in archive.namelist()}
    if "[Content_Types].xml" not in folders or not (kinds := folders & _FOLDERS.keys()):
        raise InputError(f"{name}: this zip file is no Word or Excel file; unpack it, and name the folder")
    return _FOLDERS[kinds.pop()]


def word_text(file: IO[bytes], name: str) -> str:
    """A document's header, body, footnotes and footer, with tracked changes accepted and tabs between cells."""
    with needs_extra("office", name):
        from docx2python import docx2python
    with _unpacking(name):
        _check_size(file, name, limits.WORD_BYTES)
        with docx2python(_shown(file), duplicate_merged_cells=False) as content:
            parts = (content.header, content.body, content.footnotes, content.endnotes, content.footer)
            rows = [row for part in parts for table in part for row in table]
    # What lies outside a table is given as one cell.
    lines = ("\t".join(("\n" if len(row) == 1 else " ").join(cell) for cell in row) for row in rows)
    return _MARKS.sub("", "\n".join(lines)).replace("\xa0", " ").strip("\n")


def _shown(file: IO[bytes]) -> BytesIO:
    """A document's XML without the runs that are hidden or struck out, which the library would keep."""
    from lxml import etree

    with zipfile.ZipFile(file) as archive, zipfile.ZipFile(packed := BytesIO(), "w") as shown:
        for member in (it for it in archive.namelist() if it.endswith((".xml", ".rels"))):
            source = archive.read(member)
            if re.search(rb"<w:(?:vanish|d?strike)\b", source):
                root: Any = etree.fromstring(source, etree.XMLParser(resolve_entities=False))
                for run in root.xpath(_UNSEEN_RUNS, namespaces={"w": root.nsmap["w"]}):
                    run.getparent().remove(run)
                source = etree.tostring(root)
            shown.writestr(member, source)
    return packed


def workbook_rows(file: IO[bytes], name: str, stem: str, options: ReadOptions, report: Report) -> Iterator[Row]:
    """The rows of every sheet that is shown and has a column of notes."""
    with needs_extra("office", name):
        import openpyxl
    with _unpacking(name):
        _check_size(file, name, limits.UNPACKED_BYTES)
        with warnings.catch_warnings(action="ignore"):  # of styles that it lacks
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            errors, found = [], 0
            for sheet in book.worksheets:
                where = f"{name}: {sheet.title}" if len(book.worksheets) > 1 else name
                rows = _sheet_rows(sheet) if sheet.sheet_state == "visible" else iter(())
                header, above = _header(rows, options)
                if header is None:
                    errors.append(no_header(next(filter(any, above), []), options, f"{where}:1"))
                    continue
                found += 1
                columns = table_columns(header, options, f"{where}:{len(above) + 1}")
                cells = (_checked(row, len(header), columns.roles["text"]) for row in rows)
                yield from table_rows(columns, cells, where, stem if found == 1 else f"{stem}-{found}")
    if errors and not found:
        raise errors[0]
    report.routine("sheets skipped, since they are hidden or have no column of notes", name, len(errors))


def _sheet_rows(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows past it would be lost
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Cells(number, list(map(cell_text, values)))


def _header(rows: Iterator[Cells], options: ReadOptions) -> tuple[list[str] | None, list[list[str]]]:
    """The header, if there is one, and the rows above it."""
    above: list[list[str]] = []
    for row in islice(rows, TITLE_LINES):
        names = [cell.strip() for cell in row.cells]
        if is_header(names, iter(above), options):
            return names, above
        above.append(names)
    return None, above


def _checked(row: Cells, width: int, text: int) -> Cells:
    fault = ""
    if any(row.cells[width:]):
        fault = "the row has a cell past the last column; name that column, or mend the row"
    elif text < len(row.cells) and len(row.cells[text]) == _FULL_CELL:
        fault = f"Excel has cut the note off at {_FULL_CELL:,} characters; export it as CSV"
    return Cells(row.number, row.cells[:width], fault)


def _check_size(file: IO[bytes], name: str, limit: int) -> None:
    # No member unpacks to more than its stated size. Pictures, which do not shrink, are never unpacked.
    with zipfile.ZipFile(file) as archive:
        size = sum(it.file_size for it in archive.infolist() if it.file_size > 2 * it.compress_size)
    if size > limit:
        raise InputError(f"{name}: the file unpacks to more than {limit:,} bytes; split it, or save it as text")
    file.seek(0)


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except TrEngineError:
        raise
    except Exception:  # the libraries raise all kinds, and their messages can quote a note
        raise InputError(f"{name}: the Word, Excel or zip file is damaged; save it as plain text or CSV") from None
