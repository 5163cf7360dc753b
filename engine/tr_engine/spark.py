"""Annotating a Spark DataFrame of notes. docs/spark.md describes it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tr_engine.batch.job import blamed_on
from tr_engine.chart import Chart
from tr_engine.document import LAYERS, Event, Link, Origin, Time
from tr_engine.engine import Engine
from tr_engine.errors import InputError, SetupError
from tr_engine.formats.columns import column_of
from tr_engine.patients.corrections import Corrections, read_corrections
from tr_engine.patients.history import Entry, Stay
from tr_engine.support.notices import notify

try:
    import pyarrow
    from pyspark.errors import PySparkException
    from pyspark.sql import DataFrame, functions
    from pyspark.sql.pandas.types import from_arrow_schema
except ImportError as error:
    raise SetupError(f"{error.name or 'Spark'} is not installed; install tr-engine with its [spark] extra") from None

from tr_engine.formats.arrow import row_of, struct_of
from tr_engine.integrations.spark_shipping import Parcel, annotated, document_in, note_columns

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
_ENTRY, _STAY = struct_of(Entry), struct_of(Stay)
_TIMELINE = pyarrow.schema(
    dict.fromkeys(("patient", "origin", "error"), pyarrow.string())
    | {"stays": pyarrow.list_(_STAY), "entries": pyarrow.list_(_ENTRY)}
)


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


def timeline(
    notes: DataFrame,
    engine: Engine | None = None,
    *,
    corrections: str | Path | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    patient_column: str | None = None,
) -> DataFrame:
    """A row for each patient: `patient`, `origin`, `stays`, `entries`, and an `error` if a note of theirs is bad.

    `corrections` is a file on the driver. Columns are found as `annotate` finds them, and the patient's is needed.
    """
    if patient_column is None and column_of(notes.columns, "patient", None) is None:
        raise InputError(f"no column names the patient (they are {', '.join(notes.columns)}); give patient_column=")
    engine = engine or Engine.load()
    chosen = note_columns(notes, id=id_column, text=text_column, date=date_column, patient=patient_column)
    parcel, items = Parcel(engine), read_corrections(corrections, engine.read_options) if corrections else {}

    def merge(table):  # type: ignore[no-untyped-def]  # Spark reads the hints, and refuses Any
        return pyarrow.Table.from_pylist([_timeline_row(parcel.engine(), items, table.to_pylist())], _TIMELINE)

    return chosen.groupBy("patient").applyInArrow(merge, from_arrow_schema(_TIMELINE))


def _timeline_row(engine: Engine, corrections: Corrections, rows: list[dict[str, Any]]) -> dict[str, Any]:
    patient = rows[0]["patient"]
    try:
        with blamed_on(f"patient {patient}"):
            notes = [engine.prepare(document_in(row), row["date"]).document for row in rows]
            if notes[0].patient is None:
                raise InputError(f"{len(rows):,} notes name no patient, so they are in no timeline")
            made = engine.timeline_of(Chart.of(patient, notes, corrections.get(patient, ())))
    except InputError as error:
        return {"patient": patient, "error": str(error)}
    stays, entries = [row_of(it, _STAY) for it in made.stays], [row_of(it, _ENTRY) for it in made.entries]
    return {"patient": patient, "origin": made.origin, "stays": stays, "entries": entries}
