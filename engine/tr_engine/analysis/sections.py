"""Headings, and the sections that they open."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.language.tokens import Tokens
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

SECTION = engine_words("Section", "Headings, under the name of the section that each opens.")
SUBHEADING = engine_words("Subheading", "Labels that leave the current section open, under that section's name or any.")
OPEN_SECTION = engine_words("OpenSection", "Sections in which an unlisted heading names a topic, not a new section.")
SECTION_TOPIC = engine_words("SectionTopic", "Words that keep a sentence in a section of one topic, under its name.")
LIST_SECTION = engine_words("ListSection", "Sections that end where a paragraph of prose follows their list.")
CHANGE_OF_TOPIC = engine_words(
    "ChangeOfTopic", "Words that end a section of one topic, unless a `SectionTopic` is near."
)

#: The section of the index terms that an export has added to a note.
KEYWORDS = "keywords"
#: The names of the text before the first heading, and of that under one which `Section` does not list.
UNHEADED, UNLISTED = PLAIN = ("none", "other")
_LONGEST_LABEL = 5
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r")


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


def find_sections(tokens: Tokens, headings: list[Heading], starts: list[int], pack: "Pack") -> list[Section]:
    """Divide a note into sections. `starts` are the tokens that start its sentences."""
    topics = {*pack.words(SECTION_TOPIC).values, *pack.words(LIST_SECTION).values}
    sections: list[Section] = []
    for section in _headed(tokens, headings, pack):
        sections += _OneTopic(tokens, section, starts, pack).parts() if section.name in topics else [section]
    return sections


def _headed(tokens: Tokens, headings: list[Heading], pack: "Pack") -> list[Section]:
    """Divide a note at those of its headings that open a section."""
    subheadings, open_sections = pack.words(SUBHEADING).spellings, pack.words(OPEN_SECTION)
    sections = []
    name, first, body = UNHEADED, 0, 0
    for heading in headings:
        if subheadings.get(tuple(tokens.lower[heading.first : heading.last])) in (name, "any"):
            continue
        if heading.name is None and name in open_sections:
            continue
        if heading.first > first:
            sections.append(Section(name, first, heading.first, body))
        name, first, body = heading.name or UNLISTED, heading.first, heading.last
    return [*sections, Section(name, first, len(tokens), body)]


class _OneTopic:
    """A section such as the family history. A short note leaves it with no new heading."""

    def __init__(self, tokens: Tokens, section: Section, starts: list[int], pack: "Pack") -> None:
        self.tokens, self.section, self.pack = tokens, section, pack
        self.content = section.body + 1
        while self.content < section.last and not tokens.lower[self.content].isalnum():
            self.content += 1
        later = starts[bisect_right(starts, self.content) : bisect_right(starts, section.last - 1)]
        self.sentences = list(zip([self.content, *later], [*later, section.last], strict=True))

    def parts(self) -> Iterator[Section]:
        section = self.section
        is_list = section.name in self.pack.words(LIST_SECTION)
        leaves = self.leaves_list if is_list else self.leaves
        if not is_list and self.is_reading():
            yield replace(section, name=UNLISTED)
        elif end := next((first for first, last in self.sentences[1:] if leaves(first, last)), None):
            yield replace(section, last=end)
            yield Section(UNLISTED, end, section.last, end)
        else:
            yield section

    def is_reading(self) -> bool:
        """Whether the heading only labels a measurement: "FH: 30 cm" is a fundal height."""
        lower, (first, last) = self.tokens.lower, self.sentences[0]
        if first >= last or len(lower[self.section.body - 1]) > 2 or not lower[first][0].isdigit():
            return False
        return lower[first] != "1" and not self.is_on_topic(first, last)

    def leaves(self, first: int, last: int) -> bool:
        if self.is_on_topic(first, last):
            return False
        return self.turns(first, last) or self.has_own_label(first, last) or self.is_new_paragraph(first)

    def leaves_list(self, first: int, last: int) -> bool:
        opens_paragraph = self.tokens.lower[first].isalpha() and _BLANK_LINE.search(self.tokens.gaps[first])
        return bool(opens_paragraph) and self.turns(first, last)

    def turns(self, first: int, last: int) -> bool:
        found = self.pack.words(CHANGE_OF_TOPIC).find(self.tokens.lower, first, last)
        return any(kind != "opening" or at == first for at, _, kind in found)

    def is_on_topic(self, first: int, last: int) -> bool:
        found = self.pack.words(SECTION_TOPIC).find(self.tokens.lower, first, last)
        return any(name == self.section.name for _, _, name in found)

    def has_own_label(self, first: int, last: int) -> bool:
        """Whether a sentence opens with a label that is the heading's equal, and not an item under it."""
        tokens, opening = self.tokens, self.tokens.lower[first : min(last, first + _LONGEST_LABEL)]
        if ":" not in opening or not opening[0].isalpha():
            return False
        label = opening[: opening.index(":")]
        if tuple(label) in self.pack.words(SUBHEADING).spellings or self.is_inline():
            return True
        return tokens.written(first, first + len(label)).isupper() and len("".join(label)) > _LONGEST_LABEL

    def is_new_paragraph(self, first: int) -> bool:
        """A heading with a line to itself may stand over several paragraphs."""
        return (
            self.is_inline()
            and self.tokens.lower[first].isalpha()
            and bool(_BLANK_LINE.search(self.tokens.gaps[first]))
        )

    def is_inline(self) -> bool:
        return not any(map(self.tokens.starts_line, range(self.section.body, self.content + 1)))
