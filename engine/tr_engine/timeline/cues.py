"""The words that say whether an event begins, goes on or stops where it is mentioned."""

from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.timeline.sources import Slot

if TYPE_CHECKING:
    from tr_engine.pack import Pack

DAY_CUE = engine_words("DayCue", "Words that show how an event stands to the day of its sentence, by kind.")
DAY_BREAK = engine_words("DayBreak", "Words that part an event from a date or a cue: they open a clause or a phrase.")

#: The kinds of cue that can end an event.
ENDINGS = ("stop", "until")

_TELLING_AFTER = ("onset", "ongoing", *ENDINGS)
_TELLING_BEFORE = ("onset", "ongoing", "stop", "history", "finding")
_NEAR = 5
_FAR = 40


def kinds(pack: "Pack") -> list[str]:
    """The kinds of cue that a pack has."""
    return list(map(str, pack.words(DAY_CUE).values))


def _cue_at(note: Note) -> list[str | None]:
    found: list[str | None] = [None] * len(note.tokens)
    for first, _, kind in note.pack.words(DAY_CUE).find(note.tokens.lower, 0, len(found)):
        found[first] = str(kind)
    return found


def between(note: Note, first: int, last: int) -> tuple[str, ...]:
    """The kinds of the cues that begin in a range of tokens."""
    return tuple(dict.fromkeys(filter(None, note.derived(_cue_at)[first : min(last, first + _FAR)])))


def clause_breaks(note: Note, first: int, last: int) -> int:
    """How many words in a range of tokens could open a clause."""
    return list(map(note.pack.words(DAY_BREAK).get, note.tokens.lower[first : min(last, first + _FAR)])).count("clause")


def phase(note: Note, slot: Slot) -> str | None:
    """The kind of the cue just after or just before an event, or else of the verb whose argument it is."""
    cue_at, words, breaks = note.derived(_cue_at), note.tokens.lower, note.pack.words(DAY_BREAK)
    start, stop = note.sentences[slot.end.sentence]
    forwards = range(slot.last, min(stop, slot.last + _NEAR))
    backwards = range(slot.first - 1, max(start, slot.first - _NEAR) - 1, -1)
    for tokens, telling in ((forwards, _TELLING_AFTER), (backwards, _TELLING_BEFORE)):
        for token in tokens:
            if words[token] in breaks:
                break
            if cue_at[token] in telling:
                return cue_at[token]
    parse, verb = note.parse, slot.end.verb
    is_argument = verb is not None and parse.dep[slot.end.conjunct] in ("obj", "nsubj", "nsubj:pass")
    kind = note.pack.words(DAY_CUE).get(parse.lower[verb]) if is_argument and verb is not None else None
    return None if kind is None else str(kind)
