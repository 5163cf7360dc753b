"""List items, and the blocks that a date heads."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.layout.date_shapes import CLOCK, DateShape
from tr_engine.analysis.layout.tables import DATE
from tr_engine.analysis.ranges import LIST_MARK, Line, Range, is_wide
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.analysis.layout import Layout

NO_HEADING_DATE = engine_words("NoHeadingDate", 'Words before a date in a title that do not date its block: "as of".')
DATE_LABEL = engine_words("DateLabel", "Words that label a date, which is then the value of a field.")

_LONGEST_TITLE = 20
_LONGEST_LABEL = 5
_LONGEST_STAMP = 80
_DECORATION = frozenset("([*=-_|#")
_AFTER_STAMP = re.compile(r"\s{0,3}(?:[:|)\]*=]|-+(?!\d))")
_SURE_CLOCK = re.compile(r"(?:0\d|1[0-8]|23)[0-5]\d\b")


class Block(NamedTuple):
    """A dated block: a date and the tokens that it dates. `until` is the second date of "3/4 - 3/9"."""

    first: int
    last: int
    date: Range
    until: Range | None = None


class Stamp(NamedTuple):
    """The date of a line: `marked` if a colon, a wide gap or the like sets it off, and `bare` if no word follows."""

    date: DateShape
    until: DateShape | None
    marked: bool
    bare: bool
    #: Whether words stand before the date.
    titled: bool = False


def opening_stamp(layout: "Layout", first: int, last: int) -> Stamp | None:
    """The date that opens these tokens."""
    tokens, last = layout.tokens, min(last, first + _LONGEST_STAMP)
    while first < last - 1 and tokens.lower[first] in _DECORATION and first not in layout.dates.masked:
        first += 1
    if (date := layout.dates.at(first)) is None:
        return None
    until = layout.dates.at(date.last + 1) if date.last + 1 < last and tokens.lower[date.last] in ("-", "to") else None
    end = (until or date).last
    bare = not _has_word(tokens.lower[end:last])
    if bare and tokens.lower[last - 1] in ".,;":
        return None
    marked = bare or is_wide(tokens.gaps[end]) or _AFTER_STAMP.match(tokens.text, tokens.ends[end - 1]) is not None
    if tokens.lower[end : end + 1] == ["-"] and not tokens.gaps[end] and not tokens.gaps[end + 1]:
        marked = date.sure  # "2000-calorie diet"
    return Stamp(date, until, marked, bare)


def log_lines(layout: "Layout") -> Iterator[int]:
    """The first token of each line that opens with a date or a clock time and is plainly an entry."""
    tokens, follows_entry = layout.tokens, False
    for line in layout.lines:
        stamp = opening_stamp(layout, line.body, line.last)
        if stamp:
            end, marked = (stamp.until or stamp.date).last, stamp.marked
        elif clock := CLOCK.match(line.text):
            end = bisect_left(tokens.starts, tokens.starts[line.first] + clock.end())
            marked = end < line.last and (is_wide(tokens.gaps[end]) or tokens.lower[end] in ":-")
        else:
            follows_entry = False
            continue
        follows_entry = end < line.last and (marked or follows_entry or tokens.written(end, end + 1).istitle())
        if follows_entry:
            yield line.first


def find_items(layout: "Layout") -> list[Range]:
    """Each list item, with the lines that are wrapped or indented under it. An item comes before those within it."""
    tokens, lines = layout.tokens, {it.first: it for it in layout.lines}
    breaks, items, open_items, indent = set(layout.sentences.breaks), [], list[tuple[int, int]](), 0
    for first in layout.sentences.starts:
        indent = lines[first].indent if first in lines else indent
        is_item = LIST_MARK.match(tokens.text, tokens.starts[first]) is not None
        while (is_item or first in breaks) and open_items and open_items[-1][1] >= indent:
            items.append(Range(open_items.pop()[0], first))
        if is_item:
            open_items.append((first, indent))
    return sorted([*items, *(Range(first, len(tokens)) for first, _ in open_items)])


class Blocks:
    """Finds the dated blocks of one text."""

    def __init__(self, layout: "Layout") -> None:
        self.layout, self.tokens, self.lines = layout, layout.tokens, layout.lines
        self.labels = layout.pack.words(DATE_LABEL)
        self.starts = set(layout.sentences.starts)
        self.headings = {it.first: it.name for it in layout.sentences.headings if it.name}
        self.recurring = {name for name, count in Counter(self.headings.values()).items() if count > 1}
        stamps = {number: stamp for number in range(len(self.lines)) if (stamp := self.stamp(number))}
        has_log = any(_SURE_CLOCK.match(it.text) for it in self.lines)
        self.stamps = {
            number: it
            for number, it in stamps.items()
            if not (has_log and CLOCK.fullmatch(self.tokens.written(it.date.first, it.date.last)))
            and (it.date.sure or it.marked or len(stamps) > 1)
        }

    def find(self) -> list[Block]:
        """Every block. One comes before those within it."""
        blocks, runs_on = list[Block](), False
        for number, line in enumerate(self.lines):
            end, stamp = number + 1, self.stamps.get(number)
            if stamp:
                end, runs_on = self.extent(number, stamp, runs_on)
            if end > number + 1 or not (stamp and stamp.bare):
                blocks += self.entries(line, stamp, self.lines[end - 1].last)
        return sorted(blocks, key=lambda it: it.first)

    def stamp(self, number: int) -> Stamp | None:
        line = self.lines[number]
        row = self.layout.row_at(line.first)
        if row and (row.is_header or (row.header and row.cells and row.cells[0].column != DATE)):
            return None
        stamp = opening_stamp(self.layout, line.body, line.last)
        if stamp is None:
            return None if row or line.is_item else self.title_stamp(number)
        if stamp.bare:
            return None if self.is_value(number) else stamp
        end = (stamp.until or stamp.date).last
        is_plain = stamp.marked or stamp.date.sure or self.tokens.text[self.tokens.starts[end]].isupper()
        return stamp if is_plain and line.first in self.starts else None

    def is_value(self, number: int) -> bool:
        """Whether a date on a line of its own only ends a sentence, or fills the field above it."""
        line, lower = self.lines[number], self.tokens.lower
        below = self.lines[number + 1 : number + 2]
        if number == 0 or any(it.indent > line.indent or it.is_item for it in below):
            return False
        above = self.lines[number - 1]
        is_label = above.last - above.first <= _LONGEST_LABEL and not any(map(str.isdigit, above.text))
        if is_label and above.text[-1] != "." and any(self.labels.find(lower, above.first, above.last)):
            return True
        if lower[line.first - 1] != ":":
            return line.first not in self.starts
        return above.first not in self.headings and any(":" in it.text for it in below)

    def title_stamp(self, number: int) -> Stamp | None:
        """The date that ends a title. A colon follows it, or rows or indented lines do: "Labs (3/4):"."""
        line, lower = self.lines[number], self.tokens.lower
        words = lower[line.first : min(line.last, line.first + _LONGEST_TITLE)]
        colon = next((at for at, it in enumerate(words, line.first) if it == ":" and self.tokens.gaps[at + 1]), None)
        is_field = colon is not None and tuple(lower[line.first : colon]) in self.labels.spellings
        if colon is None or is_field:
            below = self.lines[number + 1 : number + 2]
            if not any(self.layout.row_at(it.first) or (it.indent > line.indent and not it.is_item) for it in below):
                return None
        end = line.last if colon is None or is_field else colon
        if end - line.first > _LONGEST_TITLE or line.first not in self.starts or lower[end - 1] == ".":
            return None
        dates = list(self.layout.dates.within(line.first, end))
        if len(dates) != 1 or _has_word(lower[dates[0].last : end]):
            return None
        if any(self.layout.pack.words(NO_HEADING_DATE).find(lower, line.first, dates[0].first)):
            return None
        is_numeric = dates[0].sure or "/" in lower[dates[0].first : dates[0].last]
        return Stamp(dates[0], None, True, not _has_word(lower[end : line.last]), titled=True) if is_numeric else None

    def extent(self, number: int, stamp: Stamp, ran_on: bool) -> tuple[int, bool]:
        """The number of the first line after a date's block, and whether the block runs on past its indented lines.

        In a series of dates, each block runs on to the next date. The last has no next, so it runs on if the one
        before it did, which `ran_on` says.
        """
        lines, own = self.lines, self.lines[number]
        stop = next((at for at in range(number + 1, len(lines)) if self.ends_block(at, own, stamp)), len(lines))
        under = range(number + 1, stop)
        tight = next((at for at in under if not self.hangs_on(lines[at], own)), stop)
        is_set_off = any(lines[at].first in self.starts for at in range(number + 1, tight))
        if own.is_item or is_set_off:
            return tight, False
        paragraph = next((at for at in under[stamp.bare :] if lines[at].after_blank), stop)
        if stamp.titled:
            return paragraph if stamp.bare else tight, False
        if (peer := self.stamps.get(stop)) and self.is_series(stamp, peer):
            return stop if stamp.bare else paragraph, paragraph > tight
        # A date alone at the top of a note is the day of writing.
        is_lone_heading = stamp.bare and any(first < own.first for first in self.headings)
        return paragraph if ran_on or is_lone_heading else tight, ran_on

    def is_series(self, stamp: Stamp, peer: Stamp) -> bool:
        written = self.tokens.written
        return (
            not peer.titled
            and peer.bare == stamp.bare
            and (not stamp.bare or written(*peer.date[:2]) != written(*stamp.date[:2]))
        )

    def ends_block(self, number: int, own: Line, stamp: Stamp) -> bool:
        """Another date ends a block, and so does a section's heading, unless each day has that heading anew."""
        line = self.lines[number]
        if line.indent > own.indent or (line.is_item and not own.is_item and stamp.bare):
            return False
        if number in self.stamps:
            return stamp.titled or not (stamp.bare and self.stamps[number].titled)
        return line.first in self.headings and not (stamp.bare and self.headings[line.first] in self.recurring)

    def hangs_on(self, line: Line, own: Line) -> bool:
        """Whether a line is wrapped, indented or listed under another."""
        if line.first not in self.starts or line.indent > own.indent or line.is_ruled:
            return True
        return line.is_item and not own.is_item and line.indent == own.indent and not line.after_blank

    def entries(self, line: Line, opening: Stamp | None, end: int) -> Iterator[Block]:
        """The blocks that start on a line, which may hold several: "3/4: CT. 3/5: MRI.". The last runs to `end`."""
        first, stamp, limit, breaks = line.first, opening, end, self.layout.sentences.breaks
        for at, following in self.turns(line, opening):
            if stamp:
                yield _block(first, min(at, limit), stamp)
            first, stamp = at, following
            # Commas may stand for line breaks.
            limit = next(iter(breaks[(place := bisect_left(breaks, at + 1)) : place + 1]), end)
        if stamp:
            yield _block(first, min(end, limit), stamp)

    def turns(self, line: Line, opening: Stamp | None) -> Iterator[tuple[int, Stamp | None]]:
        """Where a block ends within a line: at a new entry, or with None at a sentence such as "On 3/5 she fell"."""
        starts, lower = self.layout.sentences.starts, self.tokens.lower
        first = (opening.until or opening.date).last if opening else line.first + 1
        places = starts[bisect_left(starts, first) : bisect_left(starts, line.last)]
        if opening:
            dates = self.layout.dates.within(first, line.last)
            places = sorted({*places, *(it.first for it in dates if it.sure and lower[it.last : it.last + 1] == [":"])})
        for at in places:
            stamp = opening_stamp(self.layout, at, line.last)
            if stamp and not stamp.bare and (stamp.marked or stamp.date.sure):
                yield at, stamp
            elif opening and at + 1 < line.last and (date := self.layout.dates.at(at + 1)) and date.sure:
                yield at, None


def _has_word(tokens: list[str]) -> bool:
    return any(it[0].isalnum() for it in tokens)


def _block(first: int, last: int, stamp: Stamp) -> Block:
    until = Range(stamp.until.first, stamp.until.last) if stamp.until else None
    return Block(first, last, Range(stamp.date.first, stamp.date.last), until)
