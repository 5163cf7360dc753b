"""Naming a rule that the workbench writes, and quoting a note as its example."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Place
from tr_engine.formats.inline import escape
from tr_engine.support.display import harmless

#: Some facts look back, at a heading or an earlier date, so longer stretches are tried as well.
_SENTENCES_BEFORE = (0, 1, 3)
_NAME_WORDS = 6


def new_name(words: str, taken: set[str]) -> str:
    """A name made of these words that is not among those `taken`, to which it is added."""
    stem = "_".join(list(dict.fromkeys(re.findall("[a-z]+", words.lower())))[:_NAME_WORDS]) or "rule"
    name = next(it for number in count(1) if (it := stem if number == 1 else f"{stem}_{number}") not in taken)
    taken.add(name)
    return name


def quotations(note: Note, places: Sequence[Place], labels: Mapping[Place, str] | None = None) -> Iterator[str]:
    """Lines of markup with the places in brackets, from their own sentences up to the whole note."""
    tokens, final = note.tokens, len(note.sentences) - 1
    first, last = tokens.covering(places[0][0], max(end for _, end in places))
    opening, closing = note.sentence_of[min(first, len(tokens) - 1)], note.sentence_of[last - 1]
    stretches = [*((max(0, opening - it), closing) for it in _SENTENCES_BEFORE), (0, closing), (0, final)]
    for one, other in dict.fromkeys(stretches):
        start, end = tokens.starts[note.sentences[one][0]], tokens.ends[note.sentences[other][1] - 1]
        if (line := _marked(note.document.text, start, end, places, labels or {})) == harmless(line):
            yield line


def _marked(text: str, position: int, stop: int, places: Sequence[Place], labels: Mapping[Place, str]) -> str:
    pieces = []
    for start, end in places:
        label = labels.get((start, end))
        pieces += [escape(text[position:start]), f"[{escape(text[start:end])}]", f"({label})" if label else ""]
        position = end
    return "".join([*pieces, escape(text[position:stop])]).replace("\n", r"\n")
