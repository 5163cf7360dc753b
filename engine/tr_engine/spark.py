"""Annotating a Spark DataFrame of notes. docs/spark.md describes it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from tr_engine.document import LAYERS, Event, Link, Origin, Time
from tr_engine.engine import Engine
from tr_engine.errors import InputError, SetupError
from tr_engine.support.notices import notify

try:
    import pyarrow
    from pyspark.errors import PySparkException
    from pyspark.sql import DataFrame, functions
    from pyspark.sql.pandas.types import from_arrow_schema
except ImportError as error:
    raise SetupError(f"{error.name or 'Spark'} is not installed; install tr-engine with its [spark] extra") from None

from tr_engine.formats.arrow import row_of, struct_of
from tr_engine.integrations.spark_shipping import Parcel, annotated, note_columns

_STRUCTS = {
    "times": struct_of(Time),
    "events": struct_of(Event, (*(field.name for field in struct_of(Event)), "happened")),
    "links": struct_of(Link),
}
#: The columns of each DataFrame, after `note_id`.
COLUMNS = {layer: tuple(field.name for field in struct) for layer, struct in _STRUCTS.items()}
_ORIGIN = struct_of(Origin)
# A row for each note, from which the other DataFrames are drawn.
_SCHEMA = pyarrow.schema(
    dict.fromkeys(("note_id", "patient", "date", "error"), pyarrow.string())
    | {"origin": _ORIGIN}
    | {layer: pyarrow.list_(struct) for layer, struct in _STRUCTS.items()}
)
_NOTES_RETURNED_TOGETHER = 64


@dataclass(frozen=True)
class Annotations:
    """DataFrames drawn from `notes`, which has a row for each note and may have been saved and read back."""

    notes: DataFrame

    @property
    def times(self) -> DataFrame:
        """A row for each time."""
        return self._layer("times")

    @property
    def events(self) -> DataFrame:
        """A row for each event."""
        return self._layer("events")

    @property
    def links(self) -> DataFrame:
        """A row for each link."""
        return self._layer("links")

    @property
    def errors(self) -> DataFrame:
        """A row for each note that could not be annotated."""
        return self.notes.select("note_id", "error").dropna(subset="error")

    def unpersist(self) -> None:
        """Free the cached result, if there is one."""
        with suppress(PySparkException):  # a cluster that keeps no cache refuses this too
            self.notes.unpersist()

    def _layer(self, name: str) -> DataFrame:
        return self.notes.select("note_id", functions.inline(name))


def annotate(
    notes: DataFrame,
    engine: Engine | None = None,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    patient_column: str | None = None,
) -> Annotations:
    """The times, events and links of each note, and a row in `errors` for each bad one.

    The engine, with its rules, model and parser, is sent to the executors. Columns that are not named are found by
    their usual names, as a table's are; the date and the patient may be absent.
    """
    chosen = note_columns(notes, id=id_column, text=text_column, date=date_column, patient=patient_column)
    results = chosen.mapInArrow(partial(_annotate, Parcel(engine or Engine.load())), from_arrow_schema(_SCHEMA))
    try:
        results = results.persist()
    except PySparkException:
        notify(
            "this cluster keeps no cache, so each DataFrame that you use annotates the notes anew; "
            "save result.notes as a table, and use Annotations(spark.table(NAME))"
        )
    return Annotations(results)


def _annotate(parcel: Parcel, batches: Iterable[Any]) -> Iterator[Any]:
    engine = parcel.engine()
    for batch in batches:
        for first in range(0, len(batch), _NOTES_RETURNED_TOGETHER):
            notes = batch.slice(first, _NOTES_RETURNED_TOGETHER).to_pylist()
            yield pyarrow.RecordBatch.from_pylist([_row(engine, note) for note in notes], _SCHEMA)


def _row(engine: Engine, note: Mapping[str, Any]) -> dict[str, Any]:
    try:
        document = annotated(engine, note)
    except InputError as error:
        return {"note_id": note["id"], "patient": note["patient"], "error": str(error)}
    return {
        "note_id": note["id"],
        "patient": document.patient,
        "date": document.date and document.date.isoformat(),
        "origin": document.origin and row_of(document.origin, _ORIGIN),
    } | {layer: [row_of(item, _STRUCTS[layer]) for item in getattr(document, layer)] for layer in LAYERS}
