"""Offsets that another tool counted in its own way."""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from tr_engine.formats.validation import same_words

Convert = Callable[[int], int]
Fragments = Sequence[tuple[int, int]]


def from_utf16(text: str) -> Convert:
    """From UTF-16 units, in which an emoji is two long, to code points."""
    return _counting_twice(text, "[\U00010000-\U0010ffff]")


def matches(text: str, fragments: Fragments, claimed: str) -> bool:
    """Whether the fragments hold the text that the annotation claims for them."""
    found = " ".join(text[max(start, 0) : max(end, 0)] for start, end in fragments)
    # An XML parser expands &apos; in an attribute, but not in the CDATA that the attribute quotes.
    return same_words(found, claimed) or ("&" in found and same_words(html.unescape(found), claimed))


def best_counting(text: str, claims: Sequence[tuple[Fragments, str]]) -> tuple[str, Convert]:
    """The way of counting under which most spans hold their claimed text, with its name unless it is ours."""

    def score(counting: tuple[str, Convert]) -> int:
        convert = counting[1]
        return sum(matches(text, [(convert(a), convert(b)) for a, b in parts], claimed) for parts, claimed in claims)

    ours: tuple[str, Convert] = ("", int)
    return ours if score(ours) == len(claims) else max((ours, *_other_countings(text)), key=score)


def _other_countings(text: str) -> Iterator[tuple[str, Convert]]:
    yield "UTF-16 units", from_utf16(text)
    yield "CRLF line ends", _counting_twice(text, "(?<!\r)\n")
    returns = [found.start() - number for number, found in enumerate(re.finditer("\r\n", text))]
    yield "LF line ends", lambda offset: offset + bisect_left(returns, offset)
    yield "a first character not counted", lambda offset: offset + 1
    yield "a byte-order mark counted", lambda offset: offset - 1


def _counting_twice(text: str, pattern: str) -> Convert:
    doubled = [found.start() + number for number, found in enumerate(re.finditer(pattern, text))]
    return lambda offset: offset - bisect_left(doubled, offset)
