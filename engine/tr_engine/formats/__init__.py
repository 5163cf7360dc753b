"""Reading and writing documents in every format. docs/formats.md describes them."""

from tr_engine.formats.options import INPUT_FORMATS, ReadOptions
from tr_engine.formats.reading import column_names, count, read, read_corpus
from tr_engine.formats.validation import validate

__all__ = ["INPUT_FORMATS", "ReadOptions", "column_names", "count", "read", "read_corpus", "validate"]
