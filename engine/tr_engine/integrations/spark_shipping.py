"""What any Spark call needs: the columns of a DataFrame of notes, and an engine on each executor."""

import io
import os
import pickle
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, functions

from tr_engine.analysis.spacy_parser import SpacyParser
from tr_engine.analysis.stanza_parser import StanzaParser
from tr_engine.batch.job import blamed_on
from tr_engine.document import Document
from tr_engine.engine import Engine
from tr_engine.errors import InputError
from tr_engine.formats.columns import column_of
from tr_engine.formats.dates import is_blank
from tr_engine.locations import SHIPPED_PARSER
from tr_engine.runtime import Runtime
from tr_engine.support.cache import digest

_OPTIONAL = ("date", "patient")
# Spark keeps a Python worker between tasks, so what it holds here loads once.
_loaded: dict[str, Engine] = {}


def note_columns(notes: DataFrame, **asked: str | None) -> DataFrame:
    """The notes as `id`, `text`, `date` and `patient`, from the columns named for these or else the usual ones."""
    columns = {role: _column(notes, role, asked.get(role)) for role in ("id", "text", *_OPTIONAL)}
    # As bytes, since Spark's strings may hold invalid UTF-8, which would fail a whole batch.
    columns["text"] = columns["text"].cast("binary")
    return notes.select(*(column.alias(role) for role, column in columns.items()))


def annotated(engine: Engine, row: Mapping[str, Any]) -> Document:
    """The note in a row of `note_columns`, annotated. A bad one raises an InputError that holds none of its text."""
    with blamed_on(f"note {row['id']}"):
        return engine.annotate(document_in(row), row["date"])


def document_in(row: Mapping[str, Any]) -> Document:
    """The note in a row of `note_columns`, but for its date."""
    where = f"note {row['id']}"
    patient = None if is_blank(row["patient"] or "") else row["patient"]
    with blamed_on(where):
        return Document(row["id"] or "", _text(row["text"]), where=where, patient=patient)


def _column(notes: DataFrame, role: str, asked: str | None) -> Any:
    if (place := column_of(notes.columns, role, asked)) is not None:
        return functions.col("`" + notes.columns[place].replace("`", "``") + "`").cast("string")
    if asked or role not in _OPTIONAL:
        # The others are not listed: a file that had no header gives its first note as a column's name.
        raise InputError(f"no column is named {asked or role}; name one with {role}_column=")
    return functions.lit(None).cast("string")


def _text(data: bytes | None) -> str:
    if data is None:
        raise InputError("the text is null")
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise InputError("the text is not UTF-8; give its encoding to Spark's reader") from None


class Parcel:
    """An engine and its parser's files, as bytes. Spark broadcasts it, and a task that finds it loaded pays nothing."""

    def __init__(self, engine: Engine) -> None:
        # A fault of the model or parser shows here, and not in every task.
        engine.annotate("Seen today.")
        self._engine = pickle.dumps(engine)
        self._parser_files = _zipped(_parser_folder(engine))
        self._key = digest(self._engine, self._parser_files)

    def engine(self) -> Engine:
        """The engine, on an executor."""
        if self._key not in _loaded:
            _loaded.clear()
            _loaded[self._key] = self._unpack()
        return _loaded[self._key]

    def _unpack(self) -> Engine:
        engine: Engine = pickle.loads(self._engine)
        if not self._parser_files:
            return engine
        # Spark empties its local folders when the executor ends.
        local = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0]
        folder = tempfile.mkdtemp(prefix="tr-engine-parser-", dir=local or None)
        zipfile.ZipFile(io.BytesIO(self._parser_files)).extractall(folder)
        sent = engine.runtime
        parser = SpacyParser(folder) if isinstance(sent.parser, SpacyParser) else StanzaParser(folder)
        return Engine(Runtime(sent.pack, sent.model, parser, sent.options), engine.only)


def _parser_folder(engine: Engine) -> Path | None:
    parser = engine.runtime.parser if engine.needs_parser else None
    if isinstance(parser, SpacyParser):
        return None if parser.folder() == SHIPPED_PARSER else parser.folder()
    return Path(parser.model).expanduser() if isinstance(parser, StanzaParser) and parser.is_folder else None


def _zipped(folder: Path | None) -> bytes:
    if folder is None:
        return b""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return packed.getvalue()
