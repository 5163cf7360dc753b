"""A document with its analysis. Each layer is worked out when it is first asked for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from tr_engine.analysis.layout import Layout
from tr_engine.analysis.sections import Section, find_sections
from tr_engine.document import Document
from tr_engine.errors import SetupError
from tr_engine.language.tokens import Tokens

if TYPE_CHECKING:
    from tr_engine.analysis.parse import Parse, Parser
    from tr_engine.cascade.pack import Pack

T = TypeVar("T")

_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]{0,80}[\r\n]")


class Note:
    """One document, the rule pack that reads it, and the parser, if any, that may be used on it."""

    def __init__(self, document: Document, pack: "Pack", parser: "Parser | None" = None) -> None:
        self.document = document
        self.pack = pack
        self.parser = parser
        #: Whether the document came with its links, as against having them found.
        self.links_given = document.has("links")
        self._derived: dict[Callable[[Note], Any], Any] = {}

    @cached_property
    def tokens(self) -> Tokens:
        """The tokens that rules see."""
        return Tokens(self.document.text, accents=not self.pack.settings.ignores_accents)

    @cached_property
    def layout(self) -> Layout:
        """Its tables, lists, dated blocks, forms and placeholders."""
        return Layout(self.tokens, self.pack)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """Each sentence's range of tokens. Together they cover every token."""
        starts = self.layout.sentences.starts
        return list(zip(starts, [*starts[1:], len(self.tokens)], strict=False))

    @cached_property
    def sentence_of(self) -> list[int]:
        """The number of each token's sentence."""
        numbers: list[int] = []
        for number, (first, last) in enumerate(self.sentences):
            numbers += [number] * (last - first)
        return numbers

    def sentence_number(self, token: int) -> int:
        """The number of a token's sentence. Past the last token it is that of the last sentence."""
        numbers = self.sentence_of
        return numbers[token] if token < len(numbers) else max(numbers[-1:], default=0)

    def sentence_at(self, token: int) -> tuple[int, int]:
        """The tokens of a token's sentence."""
        return self.sentences[self.sentence_number(token)] if self.sentences else (0, 0)

    def sentences_apart(self, earlier: int, later: int) -> int:
        """How many sentences later one token lies than another."""
        return self.sentence_number(later) - self.sentence_number(max(0, earlier))

    @cached_property
    def paragraph_starts(self) -> list[int]:
        """The tokens that follow a blank line or open a section."""
        blank = (bisect_left(self.tokens.starts, it.end()) for it in _BLANK_LINE.finditer(self.tokens.text))
        return sorted({*blank, *self._section_starts})

    def in_one_paragraph(self, earlier: int, later: int) -> bool:
        """Whether neither a blank line nor a heading lies between two tokens."""
        return bisect_right(self.paragraph_starts, earlier) == bisect_right(self.paragraph_starts, later)

    def next_paragraph(self, token: int) -> int:
        """The first token of the paragraph after a token's, or the last of the note."""
        place = bisect_right(self.paragraph_starts, token)
        return min([*self.paragraph_starts[place : place + 1], max(0, len(self.tokens) - 1)])

    def has_word(self, words: str, first: int, last: int) -> bool:
        """Whether a spelling of the named list lies between two tokens."""
        return any(self.pack.words(words).find(self.tokens.lower, max(0, first), min(last, len(self.tokens))))

    def follows_word(self, words: str, token: int) -> bool:
        """Whether a word of the named list stands just before a token."""
        return token > 0 and self.tokens.lower[token - 1] in self.pack.words(words)

    @cached_property
    def breaks(self) -> list[int]:
        """The tokens, in order, at which a sentence starts on a new line. No span crosses one."""
        return self.layout.sentences.breaks

    @cached_property
    def sections(self) -> list[Section]:
        """The sections in order. There is at least one, and together they cover every token."""
        found = self.layout.sentences
        return find_sections(self.tokens, found.headings, found.starts, self.pack)

    def section_at(self, token_index: int) -> Section:
        """The section that holds a token."""
        return self.sections[bisect_right(self._section_starts, token_index) - 1]

    @cached_property
    def _section_starts(self) -> list[int]:
        return [section.first for section in self.sections]

    @cached_property
    def parse(self) -> "Parse":
        """The dependency parse. Assign to it when notes were parsed in a batch."""
        if self.parser is None:
            raise SetupError("this step needs a parser, and none was chosen")
        return self.parser.parse([self])[0]

    @property
    def is_parsed(self) -> bool:
        """Whether `parse` is there already."""
        return "parse" in self.__dict__

    def has_layer(self, name: str) -> bool:
        """Whether parse, roles, discourse, wordnet or thesaurus can be had. Nothing is parsed or loaded."""
        if name in ("wordnet", "thesaurus"):
            from tr_engine.analysis.lexicons import is_available

            return is_available(name)
        return name in ("parse", "roles", "discourse") and (self.parser is not None or self.is_parsed)

    def with_document(self, document: Document) -> "Note":
        """A note for another document with the same text, which shares this one's parse."""
        other = Note(document, self.pack, self.parser)
        other.tokens, other.layout, other.parse = self.tokens, self.layout, self.parse
        return other

    def derived(self, build: "Callable[[Note], T]") -> T:
        """What `build` makes of this note. It runs once."""
        if build not in self._derived:
            self._derived[build] = build(self)
        made: T = self._derived[build]
        return made

    def forget_derived(self) -> None:
        """Drop what `derived` holds. It points back at the note, which would keep both until the next collection."""
        self._derived.clear()
