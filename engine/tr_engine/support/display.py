"""Showing text from a note or a rule file, in a terminal or on a page."""

import os
import re
import sys

#: These can move a terminal's cursor, or reverse the text that follows.
CONTROLS = "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_CONTROL = re.compile(f"[{CONTROLS}]")
# Harmless on a page, but a terminal would write over what it has shown.
_ODD_LINE_END = re.compile("\r(?!\n)|[\v\f\x85]")


def harmless(text: str) -> str:
    """Text that shows as it reads, with a mark in place of each control character."""
    return _CONTROL.sub("\ufffd", text)


def for_terminal(text: str) -> str:
    """Harmless text whose only line ends are line feeds."""
    return harmless(_ODD_LINE_END.sub("\ufffd", text))


def one_line(text: str) -> str:
    """Harmless text on a single line."""
    return " ".join(harmless(text).split())


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not turned styles off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def counted(count: int, noun: str) -> str:
    """A number with its noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
