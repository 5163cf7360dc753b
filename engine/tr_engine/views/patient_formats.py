"""The output formats of `tr-engine timeline`."""

from collections.abc import Iterable
from importlib import import_module
from typing import IO

from tr_engine.events.stage import code_index
from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.patients import records
from tr_engine.patients.history import PatientTimeline
from tr_engine.runtime import Runtime
from tr_engine.views.frames import write_parquet
from tr_engine.views.note_nlp import write_note_nlp

#: Each is written a patient at a time, by a module that has `writer(shape)`.
_STREAMS = {"table": "table", "csv": "entry_csv", "html": "page", "fhir": "fhir_bundle"}
#: These are made from the finished JSON Lines: Parquet ends with an index, and NOTE_NLP numbers its rows.
WHOLE_FORMATS = ("parquet", "omop")
FORMATS = (*_STREAMS, "jsonl", *WHOLE_FORMATS)
BY_SUFFIX = {
    ".txt": "table",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".html": "html",
    ".htm": "html",
    ".json": "fhir",
}


def writer(name: str, shape: Shape) -> StreamWriter:
    """The writer of a format or, for one of WHOLE_FORMATS, of the JSON Lines that it is made from."""
    if name not in _STREAMS:
        return StreamWriter(records.render)
    made: StreamWriter = import_module(f"tr_engine.views.{_STREAMS[name]}").writer(shape)
    return made


def write_whole(name: str, timelines: Iterable[PatientTimeline], file: IO[bytes], runtime: Runtime) -> None:
    """Write one of WHOLE_FORMATS."""
    if name == "parquet":
        write_parquet(timelines, file)
    else:
        write_note_nlp(timelines, file, code_index(runtime))
