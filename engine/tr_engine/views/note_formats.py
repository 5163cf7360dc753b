"""The formats that write notes to one stream."""

from importlib import import_module

from tr_engine.errors import TrEngineError, did_you_mean
from tr_engine.formats.writing import Shape, StreamWriter

#: Each module has `render(document) -> str` or, if it needs more than that, `writer(shape) -> StreamWriter`.
STREAM_FORMATS = {
    "table": "views.table",
    "jsonl": "formats.jsonl",
    "json": "formats.json_array",
    "csv": "views.event_csv",
    "html": "views.page",
}


def stream_writer(name: str, shape: Shape | None = None) -> StreamWriter:
    """The writer of one of STREAM_FORMATS."""
    if name not in STREAM_FORMATS:
        raise TrEngineError(f"unknown stream format {name}; {did_you_mean(name, STREAM_FORMATS)}")
    module = import_module(f"tr_engine.{STREAM_FORMATS[name]}")
    return module.writer(shape or Shape()) if hasattr(module, "writer") else StreamWriter(module.render)
