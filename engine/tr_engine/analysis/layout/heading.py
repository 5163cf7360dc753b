"""The heading of a note: the short lines at its top, before any sentence."""

import re

from tr_engine.analysis.note import Note
from tr_engine.analysis.sections import PLAIN
from tr_engine.language.words import engine_words

PROSE_LEAD = engine_words("ProseLead", 'Words before a date that make a line prose, and no row of fields: "on".')

_LINE = re.compile(r"\S[^\r\n]*")
_SENTENCE_END = re.compile(r"[^\W\d_]{5}\. |\w\w\.$|\d\. [^\W\d_]")
_FIELD_END = re.compile(r"(?<=\d)[.;](?: +|$)|(?<=\d), +(?=[^\W\d])")
_FIELD = re.compile(r"(?:[^\W\d][^\s\d]* +){1,5}[\w ,./-]{3,16}?[ ,/.-](?:19|20)?(\d\d)(?: \d\d:?\d\d)?")
_MOST_LINES = 12
_LONGEST_LINE = 90


def heading_lines(note: Note) -> list[tuple[int, int]]:
    """The characters of each line of the heading."""
    lines = [line for _, line in zip(range(_MOST_LINES), _LINE.finditer(note.tokens.text), strict=False)]
    listed = (it.first for it in note.sections if it.name not in PLAIN and it.first)
    body = min((note.tokens.starts[first] for first in listed), default=len(note.tokens.text))
    lines = [it for it in lines if it.start() < body]
    prose = (
        place for place, it in enumerate(lines) if len(it[0]) > _LONGEST_LINE or _is_sentence(note, it[0].rstrip())
    )
    return [line.span() for line in lines[: next(prose, len(lines))]]


def _is_sentence(note: Note, line: str) -> bool:
    punctuated = _SENTENCE_END.search(line.removeprefix("1. ")) is not None
    return punctuated and line.count(" ") > 2 and not _is_row_of_fields(note, line)


def _is_row_of_fields(note: Note, line: str) -> bool:
    """Whether it is nothing but labels and dates of about one year, as in "Began 3/4/20. Ended 3/9/20."."""
    fields = [_FIELD.fullmatch(it) for it in _FIELD_END.split(line) if it]
    years = [int(it[1]) for it in fields if it]
    if not len(years) == len(fields) > 1 or max(years) - min(years) > 1:
        return False
    return not any(word in note.pack.words(PROSE_LEAD) for word in line.split(" "))
