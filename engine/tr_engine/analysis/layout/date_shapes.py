"""Tokens that look like a date. Layout needs only the look: the time rules read the value."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.layout.placeholders import MASKED_DATE, Placeholder
from tr_engine.language.tokens import HIDDEN, Tokens
from tr_engine.language.words import WordList, engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

CALENDAR_WORD = engine_words("CalendarWord", "Words of a date that heads a block or a column, by their part in it.")

#: A clock time as a log writes it.
CLOCK = re.compile(
    r"(?:\d\d?:[0-5]\d(?::\d\d)?|(?:[01]\d|2[0-3])[0-5]\d|\d\d?(?= ?[ap]m))(?: ?(?:[ap]m|hrs?|h))?(?![\w/])",
    re.IGNORECASE,
)


class DateShape(NamedTuple):
    """It is not `sure` if it could be something else: "3/10", "2000", "May"."""

    first: int
    last: int
    sure: bool


@lru_cache(maxsize=8)
def _pattern(words: WordList) -> re.Pattern[str]:
    month, weekday, count = (
        "(?:{})".format("|".join(re.escape(it) for it, _ in words.only(kind).entries) or "(?!)")
        for kind in ("month", "weekday", "count")
    )
    day, year = r"(?:3[01]|[0-2]?\d)", r"(?:19|2[0-2])\d\d"
    return re.compile(
        rf"""(?:{weekday}\.?,?\ )?
        (?: (?P<sure>
              {year}[-/.]\d\d?[-/.]{day} | {day}(?P<mark>[-/.]){day}(?P=mark)(?:{year}|\d\d) | \d\d?-?/{year}
            | {day}(?:st|nd|rd|th)?[ /-]?(?:of\ )?{month}(?:\.?,?[ /-]?{year}|[/-]\d\d)?
            | {month}\.?,?\ (?:{year}|{day}(?:st|nd|rd|th)?(?:,?\ {year})?)
            | 0\d/\d\d | \d\d/0\d | \d\d?-\d\d?(?={HIDDEN}) )
          | {day}/{day} | {year}(?:-\d\d)? | {month} | {weekday} | {count}\ ?\#?\ ?[+-]?\d{{1,3}} )
        (?: (?:T|{HIDDEN}*,?\ ?(?:@|at)?\ ?) (?<!\d) (?:{CLOCK.pattern.replace(" ", "[ ]")}) | (?![^\W_]|/|\.\d) )""",
        re.VERBOSE | re.IGNORECASE,
    )


class DateShapes:
    """The dates of one text, masked ones too, each with its weekday and its clock time."""

    def __init__(self, tokens: Tokens, pack: "Pack", placeholders: Sequence[Placeholder]) -> None:
        self.tokens = tokens
        self.words = pack.words(CALENDAR_WORD)
        self.masked = {it.first: it.last for it in placeholders if it.kind == MASKED_DATE}

    def at(self, index: int) -> DateShape | None:
        """The date that starts at this token."""
        tokens = self.tokens
        if index in self.masked:
            return DateShape(index, self.masked[index], True)
        lower = tokens.lower
        if index >= len(lower) or not (lower[index][0].isdigit() or lower[index] in self.words.trie.children):
            return None
        found = _pattern(self.words).match(tokens.text, tokens.starts[index])
        if found is None:
            return None
        return DateShape(index, bisect_left(tokens.starts, found.end(), index), found["sure"] is not None)

    def within(self, first: int, last: int) -> Iterator[DateShape]:
        """The dates in a range of tokens that start a word."""
        index, tokens = first, self.tokens
        while index < last:
            starts_word = index == first or tokens.gaps[index] or tokens.lower[index - 1] in "(["
            if starts_word and (date := self.at(index)) and date.last <= last:
                yield date
                index = date.last
            else:
                index += 1

    def filling(self, first: int, last: int) -> DateShape | None:
        """The date that these tokens are, with nothing else."""
        date = self.at(first) if first < last else None
        return date if date and date.last == last else None
