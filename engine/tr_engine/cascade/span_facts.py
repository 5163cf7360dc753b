"""Facts about any run of tokens: an instance needs only `first` and `last`."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from tr_engine.analysis.layout.blocks import DATE_LABEL, NO_HEADING_DATE
from tr_engine.analysis.layout.date_shapes import CALENDAR_WORD
from tr_engine.analysis.layout.forms import ANSWER, ANSWER_COLUMN, ANSWER_LEAD, ANSWERS, WAYS_TO_ASK
from tr_engine.analysis.layout.placeholders import MASKED_DATE_LEAD, PLACEHOLDER, PLACEHOLDER_KINDS
from tr_engine.analysis.layout.tables import COLUMN, DATE_COLUMN, OTHER_COLUMN, STATUS, STATUS_CELL
from tr_engine.analysis.ranges import TokenRange as TokenRange
from tr_engine.language.facts import Vocabulary

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.cascade.pack import Pack

SPAN_FACTS = Vocabulary("span")


def sentence_around(note: "Note", span: TokenRange) -> tuple[int, int]:
    """The tokens of the sentence or sentences that a span lies in."""
    sentences, numbers = note.sentences, note.sentence_of
    if span.first < span.last <= len(numbers):
        return sentences[numbers[span.first]][0], sentences[numbers[span.last - 1]][1]
    # A mention of white space has no tokens, and may lie past the last.
    final = len(numbers) - 1
    return (sentences[numbers[min(span.first, final)]][0], sentences[numbers[span.last - 1]][1]) if numbers else (0, 0)


@SPAN_FACTS.fact("text", "words")
def text(note: "Note", span: TokenRange) -> tuple[str, ...]:
    """Its own tokens."""
    return tuple(note.tokens.lower[span.first : span.last])


@SPAN_FACTS.fact("left(N)", "words", counts=(1, 3))
def left(note: "Note", span: TokenRange, count: int) -> tuple[str, ...]:
    """Up to N tokens before it, within its sentence."""
    first, start = span.first, sentence_around(note, span)[0]
    return tuple(note.tokens.lower[first - count if first - count > start else start : first])


@SPAN_FACTS.fact("right(N)", "words", counts=(1, 3))
def right(note: "Note", span: TokenRange, count: int) -> tuple[str, ...]:
    """Up to N tokens after it, within its sentence."""
    last, stop = span.last, sentence_around(note, span)[1]
    return tuple(note.tokens.lower[last : last + count if last + count < stop else stop])


@SPAN_FACTS.fact("sentence", "words", feature=False)
def sentence(note: "Note", span: TokenRange) -> tuple[str, ...]:
    """All the tokens of its sentence."""
    first, last = sentence_around(note, span)
    return tuple(note.tokens.lower[first:last])


@SPAN_FACTS.fact(
    "section", "label", values=lambda pack: ["other", *map(str, pack.words("Section").values)], uses=["Section"]
)
def section(note: "Note", span: TokenRange) -> str:
    """The section that it lies in: a value of `words Section`, `other`, or `none` before the first heading."""
    return note.section_at(span.first).name


def _if_any(value: str | None) -> list[str]:
    """Most spans lie in prose, and get no feature from the layout."""
    return [value] if value else []


def _column_kinds(pack: "Pack") -> list[str]:
    return [OTHER_COLUMN, *map(str, pack.words(COLUMN).values)]


_TABLE_WORDS = [COLUMN, DATE_COLUMN, STATUS_CELL, CALENDAR_WORD]
_BLOCK_WORDS = [*_TABLE_WORDS, NO_HEADING_DATE, DATE_LABEL]
_FORM_WORDS = [ANSWER, ANSWER_LEAD, ANSWER_COLUMN]
_PLACEHOLDER_WORDS = [PLACEHOLDER, MASKED_DATE_LEAD]


@SPAN_FACTS.fact("is_heading", "flag", feature=False, uses=["Section"])
def is_heading(note: "Note", span: TokenRange) -> bool:
    """It lies in the heading of a section."""
    return span.first < note.section_at(span.first).body


@SPAN_FACTS.fact("in_list_item", "flag", feature=False)
def in_list_item(note: "Note", span: TokenRange) -> bool:
    """It lies in an item that opens with a bullet or a number."""
    return note.layout.item_at(span.first) is not None


@SPAN_FACTS.fact("in_table", "flag", uses=_TABLE_WORDS)
def in_table(note: "Note", span: TokenRange) -> bool:
    """It lies in a row of a table."""
    return note.layout.row_at(span.first) is not None


@SPAN_FACTS.fact("in_header_row", "flag", feature=False, uses=_TABLE_WORDS)
def in_header_row(note: "Note", span: TokenRange) -> bool:
    """It lies in the row that names a table's columns."""
    row = note.layout.row_at(span.first)
    return row is not None and row.is_header


@SPAN_FACTS.fact("column", "label", values=_column_kinds, feature=_if_any, uses=_TABLE_WORDS)
def column(note: "Note", span: TokenRange) -> str | None:
    """The kind of its column in a table: a value of `words Column`, or `other`."""
    cell = note.layout.cell_at(span.first)
    return cell.column if cell else None


@SPAN_FACTS.fact("under_date", "flag", feature=False, uses=_TABLE_WORDS)
def under_date(note: "Note", span: TokenRange) -> bool:
    """The head of its column is a date."""
    cell = note.layout.cell_at(span.first)
    return cell is not None and cell.dated


@SPAN_FACTS.fact("row", "words", feature=False, uses=_TABLE_WORDS)
def row(note: "Note", span: TokenRange) -> tuple[str, ...]:
    """All the tokens of its row in a table."""
    found = note.layout.row_at(span.first)
    return tuple(note.tokens.lower[found.first : found.last]) if found else ()


@SPAN_FACTS.fact("row_columns", "labels", values=_column_kinds, feature=False, uses=_TABLE_WORDS)
def row_columns(note: "Note", span: TokenRange) -> tuple[str, ...]:
    """The kinds of all the columns of its table."""
    found = note.layout.row_at(span.first)
    return tuple(it.column for it in (found.header or found).cells if it.column) if found else ()


@SPAN_FACTS.fact("row_status", "words", feature=False, uses=_TABLE_WORDS)
def row_status(note: "Note", span: TokenRange) -> tuple[str, ...]:
    """The tokens of its row's cell in a `status` column."""
    found = note.layout.row_at(span.first)
    cell = found.cell(STATUS) if found else None
    return tuple(note.tokens.lower[cell.first : cell.last]) if cell else ()


@SPAN_FACTS.fact("in_dated_block", "flag", feature=False, uses=_BLOCK_WORDS)
def in_dated_block(note: "Note", span: TokenRange) -> bool:
    """A date heads its block, its list item or its line of a log."""
    return note.layout.block_at(span.first) is not None


@SPAN_FACTS.fact("heads_block", "flag", feature=False, uses=_BLOCK_WORDS)
def heads_block(note: "Note", span: TokenRange) -> bool:
    """It is the date that heads a block, a list item or a line of a log."""
    date = note.layout.block_date(span.first)
    return date is not None and date.first < span.last and span.first < date.last


@SPAN_FACTS.fact("answer", "label", values=ANSWERS, feature=_if_any, uses=_FORM_WORDS)
def answer(note: "Note", span: TokenRange) -> str | None:
    """The answer to the question, box or field that it lies in. A ticked box is `yes`, and an empty one `no`."""
    return note.layout.answer_at(span.first)


@SPAN_FACTS.fact("asked_by", "label", values=WAYS_TO_ASK, feature=False, uses=_FORM_WORDS)
def asked_by(note: "Note", span: TokenRange) -> str | None:
    """What has that `answer`: a check-box, a question, or a field such as "Dialysis: No"."""
    asked = note.layout.asked_at(span.first)
    return asked.way if asked else None


@SPAN_FACTS.fact("placeholder", "label", values=PLACEHOLDER_KINDS, feature=False, uses=_PLACEHOLDER_WORDS)
def placeholder(note: "Note", span: TokenRange) -> str | None:
    """The kind of de-identification placeholder that it starts in."""
    found = note.layout.placeholder_at(span.first)
    return found.kind if found else None


@SPAN_FACTS.fact("masked_date_in_sentence", "flag", feature=False, uses=_PLACEHOLDER_WORDS)
def masked_date_in_sentence(note: "Note", span: TokenRange) -> bool:
    """Its sentence has a date that de-identification has hidden."""
    masked, (first, last) = note.layout.masked_dates, sentence_around(note, span)
    return bisect_left(masked, (first,)) < bisect_left(masked, (last,))
