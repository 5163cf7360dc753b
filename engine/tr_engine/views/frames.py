"""Patients' entries as a pandas frame or a Parquet file, with a column for `patient` and each field of `Entry`."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import IO, Any

from tr_engine.errors import needs_extra
from tr_engine.patients.history import Entry, PatientTimeline

_GROUP_ROWS = 10_000
# Without these, pandas makes floats or objects of a column that has a gap.
_NULLABLE: dict[object, str] = {int | None: "Int64", float | None: "float64", bool | None: "boolean"}


def to_frame(timelines: PatientTimeline | Iterable[PatientTimeline]) -> Any:
    """A pandas frame with a row for each entry. Dates are ISO 8601 strings, since some have no year."""
    with needs_extra("pandas", "to_frame"):
        import pandas

    given = [timelines] if isinstance(timelines, PatientTimeline) else timelines
    rows = [{"patient": timeline.patient, **asdict(it)} for timeline in given for it in timeline.entries]
    frame = pandas.DataFrame(rows, columns=["patient", *(it.name for it in fields(Entry))])
    return frame.astype({it.name: _NULLABLE[it.type] for it in fields(Entry) if it.type in _NULLABLE})


def write_parquet(timelines: Iterable[PatientTimeline], file: IO[bytes]) -> None:
    """Write a row for each entry, a group of rows at a time. It needs pyarrow."""
    import pyarrow.parquet

    from tr_engine.formats.arrow import row_of, struct_of

    entry = struct_of(Entry)
    schema = pyarrow.schema([("patient", pyarrow.string()), *entry])
    rows: list[dict[str, Any]] = []
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for timeline in timelines:
            rows += ({"patient": timeline.patient, **row_of(it, entry)} for it in timeline.entries)
            if len(rows) >= _GROUP_ROWS:
                writer.write_table(pyarrow.Table.from_pylist(rows, schema))
                rows.clear()
        writer.write_table(pyarrow.Table.from_pylist(rows, schema))
