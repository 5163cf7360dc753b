"""The abbreviations that a note defines, as in "growth hormone deficiency (GHD)", or the other way round."""

import re

from tr_engine.analysis.note import Note

_SHORT = r"[A-Za-z]?[A-Z][\w-]{0,6}[A-Z\d]s?"
_BRACKETS = re.compile(r"\(([^()\n]{2,90})\)")
_SHORT_FORM, _SHORT_BEFORE = re.compile(_SHORT), re.compile(rf"(?<![\w-])({_SHORT}) ?$")
_WORDS_BEFORE = re.compile(r"[^.,;:()\[\]\n]*$")


def definitions(note: Note) -> dict[str, tuple[int, int]]:
    """For each abbreviation as it is written, the start and end of the words that it stands for."""
    text = note.tokens.text
    found: dict[str, tuple[int, int]] = {}
    for brackets in _BRACKETS.finditer(text):
        before = text[max(0, brackets.start() - 90) : brackets.start()]
        if _SHORT_FORM.fullmatch(short := brackets[1]):
            words = _WORDS_BEFORE.search(before)
            start, long = (brackets.start() - len(words[0]), words[0].rstrip()) if words else (0, "")
        elif named := _SHORT_BEFORE.search(before):
            short, start, long = named[1], brackets.start(1), brackets[1]
        else:
            continue
        if (opening := _opening(short.removesuffix("s"), long)) is not None:
            found.setdefault(short, (start + opening, start + len(long)))
    return found


def _opening(short: str, long: str) -> int | None:
    """Where the fewest final words begin that hold the letters in order, the first of them as an initial.

    This is the test of Schwartz and Hearst (2003), with at most two words more than there are letters.
    """
    letters = [re.escape(it) for it in short if it.isalnum()]
    starts = [word.start() for word in re.finditer(r"[^\W_]+", long)][-len(letters) - 2 :]
    in_order = re.compile(letters[0] + "".join(f"[^{it}]*+{it}" for it in letters[1:]), re.IGNORECASE)
    return next((at for at in reversed(starts) if len(long) - at > 2 * len(letters) and in_order.match(long, at)), None)
