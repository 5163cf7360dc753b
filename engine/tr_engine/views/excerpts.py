"""The words around a mention."""

import re

from tr_engine.support.display import one_line

#: A full stop before a capital, or a line break that does not merely wrap the line.
_BREAK = re.compile(r"(?<=[.!?])[\s,]+(?=[A-Z])|\s*\n\s*(?![a-z\s])")
_REACH = 200


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Where the sentence around some characters begins and ends, as near as punctuation shows it."""
    first, last = max(0, start - _REACH), min(len(text), end + _REACH)
    breaks = (it.end() for it in _BREAK.finditer(text, first, start + 1) if it.end() <= start)
    closing = _BREAK.search(text, end, last)
    return max(breaks, default=first), closing.start() if closing else last


def excerpt(sentence: str, start: int, end: int, width: int) -> str:
    """As much of a sentence as fits on one line: the characters given, and whole words on both sides of them."""
    words = list(re.finditer(r"\S+", sentence))
    inside = [at for at, word in enumerate(words) if word.end() > start and word.start() < end] or [0]

    def line(first: int, last: int) -> str:
        shown = one_line(" ".join(word[0] for word in words[first:last]))
        return f"{'…' * (first > 0)}{shown}{'…' * (last < len(words))}"

    first, last = inside[0], inside[-1] + 1
    while True:
        wider = [(first - 1, last), (first, last + 1)]
        if inside[0] - first > last - inside[-1] - 1:
            wider.reverse()
        fitting = [(a, b) for a, b in wider if a >= 0 and b <= len(words) and len(line(a, b)) <= width]
        if not fitting:
            return clipped(line(first, last), width)
        first, last = fitting[0]


def clipped(text: str, width: int) -> str:
    """Harmless text on one line of at most this many characters."""
    line = one_line(text[: 4 * width])
    return line if len(line) <= width else f"{line[: width - 1]}…"
