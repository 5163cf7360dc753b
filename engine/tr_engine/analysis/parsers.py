"""Choosing a parser, and keeping its results for a corpus."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.backend import Backend
from tr_engine.analysis.parse import Parse, Parser
from tr_engine.analysis.parser_input import PARSED_AS
from tr_engine.analysis.spacy_parser import DEFAULT_MODEL, SpacyParser
from tr_engine.analysis.stanza_parser import DEFAULT_PACKAGE, StanzaParser
from tr_engine.analysis.universal import COMPLEX_PREPOSITION, REPORTING, TEMPORAL_NOUN
from tr_engine.errors import SetupError, did_you_mean
from tr_engine.support import cache

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note

_PARSING_CODE = (
    "analysis/parse*.py",
    "analysis/universal.py",
    "analysis/*_parser.py",
    "analysis/spacy_model.py",
    "language/tokens.py",
)
_PARSING_LISTS = (PARSED_AS, TEMPORAL_NOUN, COMPLEX_PREPOSITION, REPORTING)


def load_parser(spec: str = "spacy") -> Parser:
    """The parser that `spacy`, `spacy:NAME`, `stanza`, `stanza:PACKAGE` or `BACKEND:FOLDER` names, not yet loaded."""
    backend, _, model = spec.partition(":")
    if backend.lower() == "spacy":
        return SpacyParser(model or os.environ.get("TR_ENGINE_PARSER") or DEFAULT_MODEL)
    if backend.lower() == "stanza":
        return StanzaParser(model or DEFAULT_PACKAGE)
    raise SetupError(f"no parser is called {backend}; {did_you_mean(backend, ['spacy', 'stanza'])}")


def parser_version(parser: Parser) -> str:
    """A key that changes with the parser's model and code."""
    files = parser.files() if isinstance(parser, Backend) and parser.installed() else []
    weights = repr([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    return cache.digest(parser.name, weights, cache.code_digest(*_PARSING_CODE))


class CachedParser:
    """A parser whose results are kept on disk. They hold the notes' words, so use it for training corpora only."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser

    @property
    def name(self) -> str:
        """The name of the parser inside."""
        return self.parser.name

    def installed(self) -> bool:
        """Whether the parser inside is installed."""
        return self.parser.installed()

    def parse(self, notes: Sequence["Note"]) -> list[Parse]:
        """One parse for each note, from the disk if the same words were parsed before."""
        from msgspec import DecodeError, msgpack

        version = parser_version(self.parser)
        parses = []
        for note in notes:
            lists = [note.pack.words(name).entries for name in _PARSING_LISTS]
            key = cache.digest(version, note.tokens.text, repr(note.sentences), repr(lists))
            try:
                parse = msgpack.decode(cache.fetch("parse", key) or b"", type=Parse)
            except DecodeError:
                [parse] = self.parser.parse([note])
                cache.store("parse", key, msgpack.encode(parse))
            parses.append(parse)
        return parses
