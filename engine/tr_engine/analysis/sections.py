"""Headings, and the sections that they open."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.language.words import engine_words
from tr_engine.tokens import Tokens

if TYPE_CHECKING:
    from tr_engine.pack import Pack

SECTION = engine_words("Section", "Headings, under the name of the section that each opens.")
SUBHEADING = engine_words("Subheading", "Labels that leave the current section open, under that section's name or any.")
HEADING_MODIFIER = engine_words("HeadingModifier", "Words that may stand before any heading.")
OPEN_SECTION = engine_words("OpenSection", "Sections in which an unlisted heading names a topic, not a new section.")


class Heading(NamedTuple):
    """A label at the start of a sentence. `name` is None if the pack does not list it."""

    first: int
    last: int
    name: str | None


@dataclass(frozen=True, slots=True)
class Section:
    """Tokens `first` up to `last`, of which those before `body` are the heading."""

    #: A value of `words Section`; "other" under an unlisted heading, "none" before the first.
    name: str
    first: int
    last: int
    body: int

    @property
    def heading(self) -> tuple[int, int]:
        """The heading's range of tokens, without its colon. It is empty in the section "none"."""
        return self.first, self.body


def find_sections(tokens: Tokens, headings: list[Heading], pack: "Pack") -> list[Section]:
    """Divide a note at those of its headings that open a section."""
    subheadings, open_sections = pack.words(SUBHEADING).spellings, pack.words(OPEN_SECTION)
    sections = []
    name, first, body = "none", 0, 0
    for heading in headings:
        if subheadings.get(tuple(tokens.lower[heading.first : heading.last])) in (name, "any"):
            continue
        if heading.name is None and name in open_sections:
            continue
        if heading.first > first:
            sections.append(Section(name, first, heading.first, body))
        name, first, body = heading.name or "other", heading.first, heading.last
    return [*sections, Section(name, first, len(tokens), body)]
