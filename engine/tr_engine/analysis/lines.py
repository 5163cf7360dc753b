"""Whether a line break ends a sentence or only wraps it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from tr_engine.analysis.stops import Stops
from tr_engine.language.tokens import Tokens
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

UNFINISHED = engine_words("Unfinished", "Words that a sentence cannot end on, so a line that ends on one goes on.")
CONTINUING = engine_words(
    "Continuing", "Words that a sentence cannot start with, so a line that has one first goes on."
)

_WRAP_WIDTHS = range(28, 135)
#: A capital after a line shorter than this starts a sentence, however long the other lines are.
_SHORT_LINE = 30
_NEARBY_LINES = 4
_CHUNK = re.compile(r"\S{1,40}")
_STOP = re.compile(r"[.?!](?!\S)")
_COLUMNS = re.compile(r"[^\s.:](?: {3,}|\t+)\S|\|")


class Lines:
    """Judges the line breaks of one text."""

    def __init__(self, tokens: Tokens, pack: "Pack", stops: Stops) -> None:
        self.tokens = tokens
        self.stops = stops
        self.unfinished = pack.words(UNFINISHED)
        self.continuing = pack.words(CONTINUING)

    @cached_property
    def _lines(self) -> list[str]:
        return self.tokens.text.splitlines(keepends=True)

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate(map(len, self._lines)))

    @cached_property
    def _widths(self) -> list[int]:
        return [len(line.rstrip()) for line in self._lines]

    def hangs(self, index: int) -> bool:
        """Whether the words before this token cannot end a sentence, as "the" cannot."""
        lower = self.tokens.lower
        return lower[index - 1] in self.unfinished and (index < 2 or lower[index - 2] != "/")

    def is_wrapped(self, index: int, sentence: int) -> bool:
        """Whether the sentence that began at token `sentence` goes on at `index`, the first token of a line."""
        tokens = self.tokens
        if self.hangs(index):
            return True
        if self.stops.opens(index) and self.stops.is_title_case(index):
            return False
        if tokens.lower[index] in self.continuing and not self.stops.is_title_case(index):
            return True
        line = bisect_right(self._offsets, tokens.starts[index - 1])
        if self._widths[line] < _WRAP_WIDTHS.stop and _COLUMNS.search(self._lines[line]):
            return False
        lower_case = tokens.text[tokens.starts[index]].islower()
        if lower_case and tokens.text[tokens.starts[sentence]].isupper() and self._widths[line] >= _WRAP_WIDTHS.start:
            return True
        if not lower_case and self._widths[line] < _SHORT_LINE:
            return False
        return self._is_full(line, index) and self._leads_to_stop(line + 1)

    def _is_full(self, line: int, index: int) -> bool:
        """Whether the word at token `index` would hardly have fitted on the line before it."""
        width = max(self._widths[max(0, line - _NEARBY_LINES) : line + _NEARBY_LINES + 1])
        chunk = _CHUNK.match(self.tokens.text, self.tokens.starts[index])
        return width in _WRAP_WIDTHS and self._widths[line] + 1 + len(chunk[0] if chunk else "") >= 0.9 * width

    def _leads_to_stop(self, line: int) -> bool:
        """Whether prose follows: a list or a table has no full stops."""
        for following in range(line, min(line + _NEARBY_LINES + 2, len(self._lines))):
            if _STOP.search(self._lines[following]):
                return True
            if self._widths[following] < 0.7 * self._widths[line - 1]:
                break
        return False
