"""Whether some words are a heading, and of which section."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.ranges import Line
from tr_engine.analysis.sections import SECTION, Heading
from tr_engine.language.tokens import Tokens
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

HEADING_MODIFIER = engine_words("HeadingModifier", "Words that may stand before any heading.")
HEADING_TAIL = engine_words("HeadingTail", 'Words that start a remark after any heading: "as of".')
HEADING_NOUN = engine_words("HeadingNoun", "Last words that make a short line with capitals a heading.")

_LONGEST_TITLE = 90
_MOST_WORDS = 6
_SMALL_WORD = 3


class Titles:
    """Judges the headings of one text."""

    def __init__(self, tokens: Tokens, pack: "Pack", lines: Sequence[Line]) -> None:
        self.tokens, self.lower, self.lines = tokens, tokens.lower, lines
        self.numbers = {line.first: number for number, line in enumerate(lines)}
        self.names, self.modifiers = pack.words(SECTION), pack.words(HEADING_MODIFIER)
        self.tails, self.nouns = pack.words(HEADING_TAIL), pack.words(HEADING_NOUN)

    def section_name(self, first: int, last: int) -> str | None:
        """The section that these tokens name. A remark, in brackets or after a slash, may follow the heading."""
        lower = self.lower
        while first < last and not lower[first].isalpha():
            first += 1
        for end, name in reversed(self.names.matches(lower, first, last)):
            if not any(map(str.isalnum, lower[end:last])) or self.is_remark(first, end, last):
                return str(name)
        modifiers = self.modifiers.matches(lower, first, last)
        return self.section_name(modifiers[-1][0], last) if modifiers else None

    def is_remark(self, heading: int, first: int, last: int) -> bool:
        lower = self.lower
        if lower[last : last + 1] == [":"]:
            return lower[first] in ("(", "/") or bool(self.tails.matches(lower, first, last))
        if (
            len(lower[first - 1]) <= 2
            or not self.tokens.starts_line(last)
            or self.tokens.written(heading, first).islower()
        ):
            return False
        if lower[first] == "/":
            return self.section_name(first, last) is not None
        return (lower[first], lower[last - 1]) == ("(", ")") or bool(self.tails.matches(lower, first, last))

    def on_line(self, first: int, last: int) -> Heading | None:
        """The heading that these tokens are, if they have a line to themselves and no colon after them."""
        if (number := self.numbers.get(first)) is None:
            return None
        line = self.lines[number]
        if line.last != last or len(line.text) > _LONGEST_TITLE or ":" in line.text:
            return None
        name = self.section_name(first, last)
        return Heading(first, last, name) if name or self.looks_like_title(line, self.lines[number + 1]) else None

    def looks_like_title(self, line: Line, below: Line) -> bool:
        """Whether an unlisted line is drawn as a heading, ends as one does, or stands out in capitals."""
        words = line.text.strip("#*=-_ ").split()
        if not 0 < len(words) <= _MOST_WORDS or not words[0][0].isupper() or not words[-1][-1].isalpha():
            return False
        if any(map(str.isdigit, line.text)) or "," in line.text or "  " in line.text or "|" in line.text:
            return False
        if line.text.startswith(("##", "**", "==")) or (below.is_ruled and not below.after_blank):
            return True
        if line.is_item or any(word.islower() and len(word) > _SMALL_WORD for word in words):
            return False
        if words[-1].lower() in self.nouns:
            return len(words) > 1
        return (
            line.after_blank and line.text.isupper() and len(words[-1]) > _SMALL_WORD + 1 and not below.text.isupper()
        )

    def takes_date(self, first: int, last: int) -> bool:
        """Whether a label is that of a field, so that a date on the next line is its value."""
        return self.section_name(first, last - 1) is None and self.lower[last - 2] not in self.nouns
