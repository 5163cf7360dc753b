"""The line that opens a list, whose cue holds for every item: "Call us if you have:"."""

import re

from tr_engine.analysis.note import Note

_LIST = re.compile(r":[ \t]*\r?\n(?:[ \t]*\r?\n)?((?:[ \t]*(?:[-*•–]|\d{1,2}[.)])[^\n]*(?:\n|$))+)")


def lead_ins(note: Note) -> dict[int, tuple[str, ...]]:
    """For each sentence in an item of a list, the tokens of the sentence that ends in the list's colon."""
    tokens, found = note.tokens, {}
    for match in _LIST.finditer(tokens.text):
        colon = tokens.covering(match.start(), match.start() + 1)[0]
        opening = tuple(tokens.lower[note.sentences[note.sentence_of[colon]][0] : colon])
        for token in range(*tokens.covering(*match.span(1))):
            found[note.sentence_of[token]] = opening
    return found
