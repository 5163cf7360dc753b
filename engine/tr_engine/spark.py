"""Annotating a Spark DataFrame of notes. docs/spark.md describes it."""

import io
import pickle
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tr_engine.analysis.spacy_parser import SpacyParser
from tr_engine.analysis.stanza_parser import StanzaParser
from tr_engine.batch.job import blamed_on
from tr_engine.document import Document
from tr_engine.engine import Engine
from tr_engine.errors import InputError, SetupError
from tr_engine.formats.columns import column_of
from tr_engine.runtime import Runtime
from tr_engine.support.cache import digest

try:
    import pyarrow
    from pyspark import SparkFiles
    from pyspark.sql import DataFrame, functions
    from pyspark.sql.pandas.types import from_arrow_schema
except ImportError:
    raise SetupError("Spark is not installed; install tr-engine with its [spark] extra") from None

#: The columns of each DataFrame, after `note_id`. They are strings, but for those in `_TYPES`.
COLUMNS = {
    "times": (
        *("id", "start", "end", "text", "type", "value", "mod", "kind", "anchor", "anchor_id", "direction"),
        *("source", "anchor_source", "direction_source"),
    ),
    "events": (
        *("id", "start", "end", "text", "type", "happened", "polarity", "modality"),
        *("date", "end_date", "earliest", "latest", "reasons", "source", "polarity_source", "modality_source"),
    ),
    "links": ("from_id", "to_id", "type", "confidence", "source"),
}
_TYPES = {
    "start": pyarrow.int32(),
    "end": pyarrow.int32(),
    "happened": pyarrow.bool_(),
    "reasons": pyarrow.list_(pyarrow.string()),
    "confidence": pyarrow.float64(),
}
# A row for each note, from which all four DataFrames are drawn.
_SCHEMA = pyarrow.schema(
    {"note_id": pyarrow.string(), "error": pyarrow.string()}
    | {
        layer: pyarrow.list_(pyarrow.struct([(name, _TYPES.get(name, pyarrow.string())) for name in names]))
        for layer, names in COLUMNS.items()
    }
)
_NOTES_RETURNED_TOGETHER = 64
# Spark keeps a Python worker between tasks, so what it holds here loads once.
_loaded: dict[str, Engine] = {}


@dataclass(frozen=True)
class Annotations:
    """Four DataFrames over one cached result, so that each note is annotated once however many are used."""

    times: DataFrame
    events: DataFrame
    links: DataFrame
    errors: DataFrame
    _notes: DataFrame

    def unpersist(self) -> None:
        """Free the cached result."""
        self._notes.unpersist()


def annotate(
    notes: DataFrame,
    engine: Engine | None = None,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
) -> Annotations:
    """The times, events and links of each note, and a row in `errors` for each bad one.

    The engine, with its rules, model and parser, is sent to the executors. Columns that are not named are found by
    their usual names, as a table's are; only the date may be absent.
    """
    chosen = notes.select(
        _column(notes, "id", id_column).alias("id"),
        # As bytes, since Spark's strings may hold invalid UTF-8, which would fail a whole batch.
        _column(notes, "text", text_column).cast("binary").alias("text"),
        _column(notes, "date", date_column).alias("date"),
    )
    parcel = _Parcel(engine or Engine.load())
    results = chosen.mapInArrow(parcel.annotate, from_arrow_schema(_SCHEMA)).persist()
    times, events, links = (results.select("note_id", functions.inline(layer)) for layer in COLUMNS)
    return Annotations(times, events, links, results.select("note_id", "error").dropna(subset="error"), results)


def _column(notes: DataFrame, role: str, asked: str | None) -> Any:
    if (place := column_of(notes.columns, role, asked)) is not None:
        return functions.col("`" + notes.columns[place].replace("`", "``") + "`").cast("string")
    if asked or role != "date":
        # The others are not listed: a file that had no header gives its first note as a column's name.
        raise InputError(f"no column is named {asked or role}; name one with {role}_column=")
    return functions.lit(None).cast("string")


class _Parcel:
    """An engine and its parser's files, as bytes. Spark broadcasts it, and a task that finds it loaded pays nothing."""

    def __init__(self, engine: Engine) -> None:
        # A fault of the model or parser shows here, and not in every task.
        engine.annotate("Seen today.")
        self._engine = pickle.dumps(engine)
        self._parser_files = _zipped(_parser_folder(engine))
        self._key = digest(self._engine, self._parser_files)

    def annotate(self, batches: Iterable[Any]) -> Iterator[Any]:
        if self._key not in _loaded:
            _loaded.clear()
            _loaded[self._key] = self._unpack()
        for batch in batches:
            for first in range(0, len(batch), _NOTES_RETURNED_TOGETHER):
                notes = batch.slice(first, _NOTES_RETURNED_TOGETHER).to_pylist()
                rows = [_row(_loaded[self._key], note["id"], note["text"], note["date"]) for note in notes]
                yield pyarrow.RecordBatch.from_pylist(rows, _SCHEMA)

    def _unpack(self) -> Engine:
        engine: Engine = pickle.loads(self._engine)
        if not self._parser_files:
            return engine
        folder = tempfile.mkdtemp(prefix="tr-engine-parser-", dir=SparkFiles.getRootDirectory())
        zipfile.ZipFile(io.BytesIO(self._parser_files)).extractall(folder)
        sent = engine.runtime
        parser = SpacyParser(folder) if isinstance(sent.parser, SpacyParser) else StanzaParser(folder)
        return Engine(Runtime(sent.pack, sent.model, parser, sent.options), engine.only)


def _parser_folder(engine: Engine) -> Path | None:
    parser = engine.runtime.parser if engine.needs_parser else None
    if isinstance(parser, SpacyParser):
        return parser.folder()
    return Path(parser.model).expanduser() if isinstance(parser, StanzaParser) and parser.is_folder else None


def _zipped(folder: Path | None) -> bytes:
    if folder is None:
        return b""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return packed.getvalue()


def _row(engine: Engine, note_id: str | None, data: bytes | None, written: str | None) -> dict[str, Any]:
    origin = f"note {note_id}"
    try:
        with blamed_on(origin):
            note = Document(note_id or "", _text(data), where=origin)
            document = engine.annotate(note, written)
    except InputError as error:
        return {"note_id": note_id, "error": str(error)}
    return {"note_id": note_id} | {
        layer: [{name: getattr(item, name) for name in names} for item in getattr(document, layer)]
        for layer, names in COLUMNS.items()
    }


def _text(data: bytes | None) -> str:
    if data is None:
        raise InputError("the text is null")
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise InputError("the text is not UTF-8; give its encoding to Spark's reader") from None
