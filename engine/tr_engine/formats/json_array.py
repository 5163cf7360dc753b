"""The records of JSON Lines as one array, for programs that expect a `.json` file to be a single value."""

from tr_engine.document import Document
from tr_engine.formats import jsonl
from tr_engine.formats.writing import Shape, StreamWriter


def writer(_: Shape) -> StreamWriter:
    """The writer of an array with a record on each line."""
    return StreamWriter(_render, header="[", footer="\n]\n", separator=",")


def _render(document: Document) -> str:
    return "\n" + jsonl.render(document).removesuffix("\n")
