"""The tokens that rules see: runs of letters, numbers and single marks, so "POD#2" is pod, #, 2."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from itertools import accumulate

# One character for one, so that offsets hold.
_PLAIN = {
    **dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f\u200b\u2060\ufeff\x00", " "),
    **dict.fromkeys("\u00ad‐‑‒–—―−", "-"),
    **dict.fromkeys("‘’‛′", "'"),
    **dict.fromkeys("“”„″", '"'),
    **dict.fromkeys("\u2028\u2029\x85\v", "\n"),  # Word writes \v for a line break
    "⁄": "/",
    "×": "x",
    "İ": "I",  # its lower case is two characters long
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")
_LOOSE_ACCENT = re.compile(r"(?<=[^\W\d_])[\u0300-\u036f]+")
#: White space that takes the place of the brackets in "[**2151-3-4**]", so that rules read it as any other date.
HIDDEN = "\x1f"
_SHIFTED_DATE = re.compile(r"\[\*\*(\d{4}|\d{1,4}[/-][\d/-]{1,7})\*\*\]")
_TOKEN = re.compile(
    r"""(
      [a-z]++ (?![^\W\d_]|[\u0300-\u036f]|(?<=x)\d)    # most words; the rest is slower
    | (?=\S) (?:
        (?: [a-z]{1,12}[^\W\daeiou_] | (?<=\d)[a-z]{1,5} )             # BIDx7d and q12hx3mo, but not CDX2
        (?= x\d+ (?:/\d|[dwmhy]|\ (?:day|w[ek]|mo|h[or]|dose)) )
      | [^\W\d_] (?:[^\W\d_]|[\u0300-\u036f])*     # macOS may save an accent apart from its letter
      | \D
      | (?<![\d,]) \d{1,3} (?:,\d{3})+ (?!\d)      # 12,000
      | (?<!\d\.) (?<!\d) \d+ \. \d+ (?!\.?\d)     # 4.7, but no part of 12.01.2023
      | \d+
      )
    )""",
    re.VERBOSE,
)


def plain(text: str) -> str:
    """The text with typographic spaces, dashes and quotes made plain. Its length is unchanged."""
    if text.isascii() and "\v" not in text and "\0" not in text:
        return text
    return _TYPOGRAPHIC.sub(lambda found: _PLAIN[found[0]], text)


def unaccented(text: str) -> str:
    """The text with each accented letter made bare. Its length is unchanged, so an accent saved apart stays."""
    return text if text.isascii() else text.translate(_bare_letters())


def without_marks(text: str) -> str:
    """The text without the accents that were saved apart from their letters."""
    return text if text.isascii() else _LOOSE_ACCENT.sub("", text)


@cache
def _bare_letters() -> dict[int, str]:
    """The accented letters of the Latin, Greek and Cyrillic alphabets."""
    codes = (code for code in [*range(0xC0, 0x500), *range(0x1E00, 0x2000)] if chr(code).isalpha())
    return {code: unicodedata.normalize("NFD", chr(code))[0] for code in codes}


@lru_cache(maxsize=20_000)
def split_words(text: str) -> tuple[str, ...]:
    """The lower-case tokens of a short text, such as a spelling in a rule."""
    return tuple(_TOKEN.findall(plain(text).lower()))


class Tokens:
    """A text's tokens as parallel lists: lower-case form, offsets, and the white space before each."""

    __slots__ = ("ends", "gaps", "lower", "starts", "text")

    def __init__(self, text: str, *, accents: bool = True) -> None:
        text = plain(text)
        if "[" in text:
            text = _SHIFTED_DATE.sub(rf"{HIDDEN * 3}\1{HIDDEN * 3}", text)
        self.text = text if accents else unaccented(text)
        pieces = _TOKEN.split(self.text.lower())
        offsets = list(accumulate(map(len, pieces)))
        self.lower: list[str] = pieces[1::2] if accents else list(map(without_marks, pieces[1::2]))
        #: One longer than the tokens: the last is the white space that ends the text.
        self.gaps: list[str] = pieces[0::2]
        self.starts: list[int] = offsets[0:-1:2]
        self.ends: list[int] = offsets[1::2]

    def __len__(self) -> int:
        return len(self.lower)

    def written(self, first: int, last: int) -> str:
        """The text of tokens `first` up to but not including `last`, in its own case."""
        return self.text[self.starts[first] : self.ends[last - 1]] if first < last else ""

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of tokens that overlap these characters. It is empty for white space."""
        first = bisect_right(self.ends, start)
        return first, max(first, bisect_left(self.starts, end))

    def starts_line(self, index: int) -> bool:
        """Whether a line break or an end of the text lies just before this token."""
        gap = self.gaps[index]
        return (gap != " " and ("\n" in gap or "\r" in gap)) or not index or index == len(self.lower)
