"""Sentences and headings, found in one pass over a text's stops, colons and line breaks."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.lines import Lines
from tr_engine.analysis.ranges import LIST_MARK, Line
from tr_engine.analysis.sections import KEYWORDS, Heading
from tr_engine.analysis.stops import Stops
from tr_engine.analysis.titles import Titles
from tr_engine.language.tokens import Tokens
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

COUNTED = engine_words("Counted", 'Words that take a number, so that "day 2." starts no list item.')

#: A longer sentence is cut, so that no later step meets one of unbounded length.
LONGEST_SENTENCE = 250
_LONGEST_HEADING = 10
_LONGEST_KEYWORD_LIST = 1200

# Some exports write each line break as a comma, with no space after it.
_MARK = re.compile(r"[.?!:\n\r,](?:(?<!,)|(?=[^\s\d]|\d\d?[.)]\s))")
_LABEL = re.compile(r"[^\W\d_][\w/&'()#-]{0,30}(?: {1,2}[\w/&'()#-]{1,30}){0,6}[ \t]{0,3}(?:(?<!\d):|:(?!\d))")
_SHORT_VALUE = re.compile(r"[^\n\r]{1,24}?(?:$|[\n\r]|\.[\s,])")
_GLUED_STOP = re.compile(r".*\.,?(?=[a-z])", re.DOTALL)
# The export may glue a notice of its own to the list.
_KEYWORD_LIST = re.compile(r"(?:[^A-Z.,;\n]{1,80}\.?,){3,}[^A-Z.,;\n]{0,80}(?:(?<=[a-z])NOTE,:.*)?")
_CLOSERS = frozenset(".?!)]\"'")


class Sentences(NamedTuple):
    """The tokens that start sentences, those of them that start lines, and the headings."""

    starts: list[int]
    breaks: list[int]
    headings: list[Heading]


def find_sentences(
    tokens: Tokens, pack: "Pack", lines: Sequence[Line], edges: set[int], entries: set[int]
) -> Sentences:
    """Split a text into sentences. Rows start and end at the tokens `edges`, and log lines start at `entries`."""
    if not len(tokens):
        return Sentences([], [], [])
    return _Splitter(tokens, pack, lines, edges, entries).run()


class _Splitter:
    def __init__(self, tokens: Tokens, pack: "Pack", lines: Sequence[Line], edges: set[int], entries: set[int]) -> None:
        self.tokens, self.lower, self.count = tokens, tokens.lower, len(tokens)
        self.edges, self.entries = edges, entries
        self.titles = Titles(tokens, pack, lines)
        self.stops = Stops(tokens, pack)
        self.lines = Lines(tokens, pack, self.stops)
        self.counted = pack.words(COUNTED)
        self.starts = [0]
        self.breaks: list[int] = []
        self.headings: list[Heading] = []
        self.item_number = 0

    def run(self) -> Sentences:
        starts, seen_line = self.tokens.starts, 0
        for mark in _MARK.finditer(self.tokens.text):
            index = bisect_left(starts, mark.start())
            if index <= self.starts[-1]:
                continue
            if (sign := mark[0]) == ":":
                self.at_colon(index)
            elif sign == ",":
                self.at_comma(index)
            elif sign in "\r\n":
                if index != seen_line and index < self.count:
                    self.at_line(seen_line := index)
            elif index < self.count and starts[index] == mark.start():
                self.at_stop(index)
        self.part_keywords()
        self.cut_run_on(self.count)
        return Sentences(self.starts, self.breaks, self.headings)

    def part_keywords(self) -> None:
        """Split off the index terms that some exports glue to the last full stop. They mostly repeat the text."""
        text = self.tokens.text.rstrip()
        stop = _GLUED_STOP.match(text, max(len(text) - _LONGEST_KEYWORD_LIST, 0))
        if not (stop and _KEYWORD_LIST.fullmatch(text, stop.end())):
            return
        first = bisect_left(self.tokens.starts, stop.end())
        terms = set(filter(str.isalpha, takewhile(":".__ne__, self.lower[first:])))
        if 2 * len(terms.intersection(self.lower[:first])) > len(terms):
            for starts in (self.starts, self.breaks):
                del starts[bisect_left(starts, first) :]
            self.headings = [*(it for it in self.headings if it.first < first), Heading(first, first, KEYWORDS)]
            self.start(first, new_line=True)

    def start(self, index: int, new_line: bool = False) -> None:
        if self.starts[-1] < index < self.count:
            if index - self.starts[-1] > LONGEST_SENTENCE:
                self.cut_run_on(index)
            self.starts.append(index)
            if new_line or self.tokens.starts_line(index):
                self.breaks.append(index)

    def cut_run_on(self, end: int) -> None:
        while end - self.starts[-1] > LONGEST_SENTENCE:
            limit = self.starts[-1] + LONGEST_SENTENCE
            self.starts.append(max(range(limit - LONGEST_SENTENCE // 2, limit + 1), key=self.fitness_for_cut))

    def fitness_for_cut(self, index: int) -> tuple[bool, ...]:
        before, word = self.lower[index - 1], self.lower[index]
        spaced, hangs = bool(self.tokens.gaps[index]), self.lines.hangs(index)
        opens = word in self.stops.openers and not hangs
        return spaced, before == ";", self.tokens.starts_line(index) and not hangs, before == ",", opens, word.isalpha()

    def at_stop(self, stop: int) -> None:
        lower, gaps = self.lower, self.tokens.gaps
        if lower[stop - 1].isdigit() and self.numbers_item(stop):
            return
        following = stop + 1
        if following < self.count and lower[following] in _CLOSERS and not gaps[following]:
            if lower[following] in ".?!":
                return
            while following < self.count and lower[following] in _CLOSERS and not gaps[following]:
                following += 1
        if following >= self.count:
            return
        if lower[following] == ",":
            if following + 1 < self.count and (not gaps[following + 1] or not self.stops.abbreviation(stop)):
                self.start(following + 1, new_line=True)
        elif lower[stop] == ".":
            if self.stops.ends_sentence(self.starts[-1], stop, following):
                self.note_run_in_heading(stop)
                self.start(following)
        # A question mark may also stand for "possible": "?pneumonia", "(?) mass".
        elif gaps[following] and (self.stops.opens(following) or (not gaps[stop] and lower[stop - 1].isalnum())):
            self.start(following)

    def note_run_in_heading(self, stop: int) -> None:
        """Record a heading such as "Course." at the head of a paragraph."""
        first = self.starts[-1]
        if stop - first > _LONGEST_HEADING or len(self.lower[first]) <= 2 or not self.tokens.starts_line(first):
            return
        if not self.tokens.starts_line(stop + 1) and (name := self.titles.section_name(first, stop)):
            self.headings.append(Heading(first, stop, name))

    def numbers_item(self, stop: int) -> bool:
        """Whether this stop follows the number of a list item, which may start in mid-line."""
        number, first = stop - 1, self.starts[-1]
        if len(self.lower[number]) > 2 or not self.lower[number].isascii():
            return False
        value = int(self.lower[number])
        if number != first and not (number == first + 1 and self.lower[first] == "#"):
            before = self.lower[number - 1]
            listed = before == ":" if value == 1 else self.lower[first : first + 2] == [str(value - 1), "."]
            if not listed or stop + 1 >= self.count or self.tokens.starts_line(stop + 1):
                return False
            if not self.tokens.gaps[number] or not self.tokens.gaps[stop + 1] or before in self.counted:
                return False
            if value > 1 and (self.stops.opens(stop + 1) or (self.lines.hangs(number) and before != ",")):
                return False
            self.start(number)
        self.item_number = value
        return True

    def at_comma(self, comma: int) -> None:
        if comma + 1 < self.count:
            first, offset = self.starts[-1], self.tokens.starts[comma + 1]
            if self.is_line_in_capitals(first, comma) and (name := self.titles.section_name(first, comma)):
                self.headings.append(Heading(first, comma, name))
                self.start(comma + 1, new_line=True)
            elif _LABEL.match(self.tokens.text, offset) or self.starts_item(comma + 1, after_comma=True):
                self.start(comma + 1, new_line=True)

    def is_line_in_capitals(self, first: int, last: int) -> bool:
        starts_line = first in (0, *self.breaks[-1:])
        short = last - first <= _LONGEST_HEADING
        return starts_line and short and len(self.lower[first]) > 2 and self.tokens.written(first, last).isupper()

    def at_colon(self, colon: int) -> None:
        lower, first = self.lower, self.starts[-1]
        value = colon + 1
        if colon - first > _LONGEST_HEADING or (lower[colon - 1].isdigit() and not self.tokens.gaps[value]):
            return
        if comma_break := value < self.count and lower[value] == ",":
            value += 1
        stands_alone = comma_break or self.tokens.starts_line(value)
        name = self.titles.section_name(first, colon)
        if name is None and not (stands_alone and _LABEL.match(self.tokens.text, self.tokens.starts[first])):
            return
        takes_value = self.is_value(value)
        if takes_value and (name is None or len(lower[colon - 1]) == 1):  # "P: 72" is a pulse, not a plan
            return
        if name is None:
            if not self.lines.hangs(colon):
                self.headings.append(Heading(first, colon, None))
            if comma_break and value < self.count and self.stops.opens(value):
                self.start(value, new_line=True)
            return
        self.headings.append(Heading(first, colon, name))
        if not takes_value or not _SHORT_VALUE.match(self.tokens.text, self.tokens.starts[value]):
            self.start(value, new_line=comma_break)

    def is_value(self, index: int) -> bool:
        """Whether a number or a date stands here, which belongs with the label before it."""
        if index >= self.count or LIST_MARK.match(self.tokens.text, self.tokens.starts[index]):
            return False
        return self.lower[index][0].isdigit() or self.lower[index] in self.stops.capitalised

    def starts_item(self, index: int, after_comma: bool = False) -> bool:
        mark = LIST_MARK.match(self.tokens.text, self.tokens.starts[index])
        if mark is None or mark[1] is None:
            return mark is not None and (after_comma or not self.lines.hangs(index) or self.lower[index - 1] in ",;")
        if self.lower[index - 1] in self.counted and int(mark[1]) != self.item_number + 1:
            return False
        if self.lower[index - 1] in (",", ";"):
            return int(mark[1]) == self.item_number + 1 and self.item_number > 0
        return not self.lines.hangs(index) and (int(mark[1]) in (1, self.item_number + 1) or ")" in mark[0])

    def at_line(self, index: int) -> None:
        tokens, first = self.tokens, self.starts[-1]
        gap, before = tokens.gaps[index], self.lower[index - 1]
        blank_line = (gap.count("\n") or gap.count("\r")) > 1
        labelled = _LABEL.match(tokens.text, tokens.starts[index]) is not None
        if heading := self.titles.on_line(first, index):
            self.headings.append(heading)
            self.start(index)
        elif index in self.edges or self.starts_item(index) or self.starts_entry(index):
            self.start(index)
        elif before in self.counted and self.lower[index].isdigit() and not blank_line and not labelled:
            return
        elif before == ":":
            if not self.is_value(index) and (labelled or blank_line or self.stops.opens(index)):
                self.start(index)
        elif blank_line or (labelled and not self.lines.hangs(index) and not self.wraps_into_label(index)):
            self.start(index)
        elif before == "." and self.stops.abbreviation(index - 1) in ("title", "numbered"):
            return
        elif not self.lines.is_wrapped(index, first):
            self.start(index)

    def starts_entry(self, index: int) -> bool:
        """Whether a log line starts here. A date may also be the value of the label above it."""
        if index not in self.entries or self.lines.hangs(index) or self.lower[index - 1] in self.counted:
            return False
        return self.lower[index - 1] != ":" or not self.titles.takes_date(self.starts[-1], index)

    def wraps_into_label(self, index: int) -> bool:
        """Whether a line such as "were as follows:" only goes on from the one before."""
        text, starts = self.tokens.text, self.tokens.starts
        if self.lower[index] in self.lines.continuing:
            return True
        return text[starts[index]].islower() and text[starts[self.starts[-1]]].isupper()
