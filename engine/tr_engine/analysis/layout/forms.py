"""Check-boxes, questions and fields, each with its answer."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.ranges import Line, Range, is_wide
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.analysis.layout import Layout

ANSWER = engine_words("Answer", "What a form or a patient answers, under its meaning.")
ANSWER_LEAD = engine_words("AnswerLead", 'Words that may stand between a question and its answer: "A:".')
ANSWER_COLUMN = engine_words("AnswerColumn", "The kinds of column in which an `Answer` is about its row.")

YES, NO, UNKNOWN, BLANK, OTHER = ANSWERS = ("yes", "no", "unknown", "blank", "other")
BOX, QUESTION, FIELD = WAYS_TO_ASK = ("box", "question", "field")

_LONGEST_LABEL = 30
_BOX = re.compile(
    r"(?P<ticked>\[ ?[xX✓✔√*+] ?\]|\( ?[xX✓✔√] ?\)|_+[xX]_+|[☑☒■✓✔✅⊠◉⦿])|\[[ _-]{0,3}\]|\( {1,2}\)|[☐□◻❑✗✘]"
)
#: Where some blanks such as _x_ are ticked, the other short blanks are empty boxes.
_RULED_BOX = re.compile(rf"{_BOX.pattern}|(?<!\S)_{{2,4}}(?= ?[A-Z])")
_SEPARATORS = frozenset(":-=|.>")
_ANSWER_ENDS = frozenset(".,;(|-)")


class Asked(NamedTuple):
    """The tokens that name what is asked about, with the answer and the way of asking."""

    first: int
    last: int
    answer: str
    way: str


class _Box(NamedTuple):
    first: int
    last: int
    ticked: bool


class Forms:
    """Finds what one text asks."""

    def __init__(self, layout: "Layout") -> None:
        self.layout, self.tokens, self.lower = layout, layout.tokens, layout.tokens.lower
        self.answers = layout.pack.words(ANSWER)
        self.line_starts = [it.first for it in layout.lines]

    def find(self) -> list[Asked]:
        """Everything that is asked. Of two that overlap, the later is the surer."""
        return [it for it in (*self.questions(), *self.fields(), *self.grids(), *self.boxes()) if it.first < it.last]

    def line_number(self, index: int) -> int:
        return bisect_right(self.line_starts, index) - 1

    def sentence_start(self, index: int) -> int:
        starts = self.layout.sentences.starts
        return starts[bisect_right(starts, index) - 1]

    def answer_at(self, index: int) -> tuple[int, str] | None:
        """The end and the meaning of an answer that starts here and is no mere start of a phrase, as in "no pain"."""
        for end, meaning in reversed(self.answers.matches(self.lower, index, len(self.lower))):
            if self.tokens.starts_line(end) or is_wide(self.tokens.gaps[end]):
                return end, str(meaning)
            goes_on = self.lower[end] in "-." and not self.tokens.gaps[end] and not self.tokens.gaps[end + 1]
            ends_text = end + 1 == len(self.lower)
            if self.lower[end] in _ANSWER_ENDS and (ends_text or not goes_on or self.lower[end + 1] == ","):
                return end, str(meaning)
            if self.lower[end].isalpha() and self.lower[end + 1 : end + 2] == [":"]:
                return end, str(meaning)
        return None

    def questions(self) -> Iterator[Asked]:
        tokens, lower, count = self.tokens, self.lower, len(self.lower)
        if "?" not in tokens.text:
            return
        # Before a word, a question mark stands for "possible".
        marks = [at for at in range(1, count) if lower[at] == "?" and (at + 1 == count or tokens.gaps[at + 1])]
        marks = [at for at in marks if lower[at - 1] not in "?/"]
        asking = {self.question_start(at) for at in marks}
        for mark in marks:
            if tokens.gaps[mark] and not tokens.starts_line(mark + 1) and not self.answer_at(mark + 1):
                continue
            leads = self.layout.pack.words(ANSWER_LEAD).matches(lower, mark + 1, count)
            reply = leads[-1][0] if leads else mark + 1
            if found := self.answer_at(reply):
                answer = found[1]
            elif reply == count or reply in asking:
                answer = BLANK
            else:
                is_reply = bool(leads) or not tokens.starts_line(reply)
                answer = YES if is_reply and self.answers.get(lower[reply]) == YES else OTHER
            yield Asked(self.question_start(mark), mark + 1, answer, QUESTION)

    def question_start(self, mark: int) -> int:
        """The start of its sentence, unless that is a label or an answer on the line above."""
        first, line = self.sentence_start(mark), self.line_starts[self.line_number(mark)]
        is_apart = self.lower[line - 1] == ":" or self.tokens.written(line, line + 1).istitle()
        return line if line > first and is_apart else first

    def fields(self) -> Iterator[Asked]:
        """A label, a separator and an answer: "Dialysis: No"."""
        tokens, lower, free = self.tokens, self.lower, 0
        for index, _, _ in self.answers.find(lower, 1, len(lower)):
            if not (found := self.answer_at(index)) or (tokens.starts_line(index) and lower[index - 1] != ":"):
                continue
            end = index
            while end > free and lower[end - 1] in _SEPARATORS:
                end -= 1
            if end == free or lower[end - 1] == "?" or not self.is_separated(end, index, found[0]):
                continue
            row, cell = self.layout.row_at(index), self.layout.cell_at(index)
            if not (row and row.header and cell):
                if not (row and row.is_header):
                    yield Asked(self.label_start(end, free), end, found[1], FIELD)
            elif str(cell.column) in self.layout.pack.words(ANSWER_COLUMN) and cell in row.cells[1:2]:
                yield Asked(row.cells[0].first, row.cells[0].last, found[1], FIELD)
            free = found[0]

    def is_separated(self, label_end: int, first: int, last: int) -> bool:
        """Whether the answer from `first` to `last` is set off from the words before it."""
        tokens, marks = self.tokens, "".join(self.lower[label_end:first])
        if marks:
            return marks != "." and (marks != "-" or bool(tokens.gaps[label_end] or tokens.gaps[first]))
        if is_wide(tokens.gaps[first]):
            return True
        ends_line = tokens.starts_line(last) and (last == len(tokens) or self.sentence_start(last) == last)
        word = tokens.written(first, last)
        return ends_line and self.lower[first - 1].isalpha() and word.istitle() and word.isalpha() and len(word) > 1

    def label_start(self, end: int, free: int) -> int:
        """A label goes back to the start of its sentence or line, or to the end of the field before it."""
        lower, line = self.lower, self.layout.lines[self.line_number(end - 1)]
        limit = max(free, line.body, self.sentence_start(end - 1), end - _LONGEST_LABEL)
        for at in range(end - 1, limit, -1):
            if is_wide(self.tokens.gaps[at]) or lower[at - 1] in "|;":
                return at
            if lower[at - 1] == ":":
                return next((it + 1 for it in range(at, end) if lower[it] == ","), at)
        return limit

    def grids(self) -> Iterator[Asked]:
        """Rows with a mark in a column that is headed "Yes" or "No", and rows that open with their answer."""
        for row in self.layout.rows:
            if len(row.cells) == 2 and not row.is_header:
                reply, asked = row.cells
                if (meaning := self.answers.get(self.tokens.written(reply.first, reply.last).lower())) in (YES, NO):
                    yield Asked(asked.first, asked.last, str(meaning), FIELD)
            ticked = [
                it.column
                for it in row.cells[1:]
                if row.header and it.column in (YES, NO)
                if (box := _BOX.match(self.tokens.text, self.tokens.starts[it.first])) is None or box["ticked"]
            ]
            if len(ticked) == 1:
                yield Asked(row.cells[0].first, row.cells[0].last, str(ticked[0]), BOX)

    def boxes(self) -> Iterator[Asked]:
        found = (_RULED_BOX if "_x_" in self.tokens.text.lower() else _BOX).finditer(self.tokens.text)
        boxes = (_Box(*self.tokens.covering(*it.span()), it["ticked"] is not None) for it in found)
        answered: dict[Range, str] = {}
        stem = Range(0, 0)
        for number, group in groupby(boxes, key=lambda it: self.line_number(it.first)):
            line, own = self.layout.lines[number], list(group)
            row = self.layout.row_at(line.first)
            if row and row.header and row.header.cell(YES) and row.header.cell(NO):
                continue
            for box, label, before in self.labels(line, own):
                meaning = self.answers.spellings.get(tuple(self.lower[label.first : label.last]))
                if meaning is None:
                    yield Asked(*label, YES if box.ticked else NO, BOX)
                    continue
                if any(map(str.isalpha, self.lower[before.first : before.last])):
                    stem = before
                elif box is own[0] and number and not _BOX.match(self.layout.lines[number - 1].text):
                    stem = Range(self.layout.lines[number - 1].first, line.first)
                if box.ticked or stem not in answered:
                    answered[stem] = str(meaning) if box.ticked else BLANK
        yield from (Asked(*stem, answer, BOX) for stem, answer in answered.items())

    def labels(self, line: Line, boxes: list[_Box]) -> Iterator[tuple[_Box, Range, Range]]:
        """Each box of a line with its label, and the tokens between that and the box and label before."""
        labels_lead = boxes[-1].last >= line.last - (self.lower[line.last - 1] == ".") and boxes[0].first > line.body
        free = line.body
        for place, box in enumerate(boxes):
            if labels_lead:
                is_answer = box.first > free and self.lower[box.first - 1] in self.answers
                label = Range(box.first - 1 if is_answer else self.label_start(box.first, free), box.first)
            else:
                stop = boxes[place + 1].first if place + 1 < len(boxes) else line.last
                found = self.answer_at(box.last) if place + 1 == len(boxes) else None
                wide = (at for at in range(box.last + 1, stop) if is_wide(self.tokens.gaps[at]))
                label = Range(box.last, min(found[0], stop) if found else next(wide, stop))
            yield box, label, Range(free, min(box.first, label.first))
            free = max(box.last, label.last)
