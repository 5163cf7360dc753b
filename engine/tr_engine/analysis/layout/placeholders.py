"""What de-identification leaves in place of a name or a date."""

import re
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.language.tokens import HIDDEN, Tokens
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

PLACEHOLDER = engine_words("Placeholder", "Words in the brackets of a placeholder, under the kind that each makes it.")
MASKED_DATE_LEAD = engine_words("MaskedDateLead", 'Words after which a blank such as "___" stands for a date.')

MASKED_DATE, SHIFTED_DATE, NAME, BLANK = PLACEHOLDER_KINDS = ("masked_date", "shifted_date", "name", "blank")

_LONGEST_LEAD = 4
#: Every placeholder holds one of these. Each is listed with its rarest character, which is searched for first.
_SIGNS = {it: it[0] for it in (HIDDEN, "[", "<", "{", "__", "**", "##", "??", "xx", "XX", "Xx", "YY", "yy", "█", "@")}
_SIGNS |= {"00/00": "/", " DATE": "D"}
_PART = r"(?:[x_*#?]{1,4}|mm|dd|yy(?:yy)?|\d{1,4})"
_PLACEHOLDER = re.compile(
    rf"""
    (?= [{HIDDEN}\[<{{@*_\#?█x\d] | mm | dd | yy | month | date ) (?:
      {HIDDEN}{{3}} (?P<shifted> \d[\d/-]* ) {HIDDEN}{{3}}
    | \[\*\* (?P<starred> [^\]\[]{{0,80}}? ) \*\*\]
    | (?P<boxed> \[ (?: \*{{3,}}+ | x{{2,}}+ ) \] )
    | (?P<tagged> @[a-z]{{2,12}}@ |
        (?: [\[<{{]{{1,2}} | \*\*[a-z]{{2,12}}\[ ) [^\]\[<>{{}}\n]{{2,40}} [\]>}}]{{1,2}} )
    | (?<![\w*#/]) (?:
        (?P<dated> (?=(?:\d+[/.-]){{0,2}}(?:[x_*#?]{{2}}|yy)|mm.(?:dd|yy)|dd.mm|00/00)
          {_PART} (?: /{_PART}(?:/{_PART})? | [.-]{_PART}[.-]{_PART} ) | month\ dd,?\ yyyy )
      | (?P<blank> _{{2,}}+ | \*{{3,}}+ | x{{4,}}+ | █++ | (?<=(?-i:[a-z])\ )(?-i:DATE) )
      ) (?![\w*#]) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DATE_INSIDE = re.compile(r"\d[/-]\d|[a-z]{3} \d\d?,? \d{4}", re.IGNORECASE)
_STAMP_GOES_ON = re.compile(r" {1,2}(?:at )?\d\d?:\d\d")


class Placeholder(NamedTuple):
    """A `shifted_date` can be read and counted from. The value of a `masked_date` is lost, wholly or in part."""

    first: int
    last: int
    kind: str


def find_placeholders(tokens: Tokens, pack: "Pack") -> list[Placeholder]:
    """The placeholders of a text, in order."""
    # Looking for one character is far quicker than for several.
    text, placeholders = tokens.text, []
    if not any(rare in text and (rare == sign or sign in text) for sign, rare in _SIGNS.items()):
        return []
    for found in _PLACEHOLDER.finditer(text):
        first, last = tokens.covering(*found.span())
        if kind := _kind(found, tokens, first, last, pack):
            placeholders.append(Placeholder(first, last, kind))
    return placeholders


def _kind(found: re.Match[str], tokens: Tokens, first: int, last: int, pack: "Pack") -> str | None:
    if found["shifted"]:
        return SHIFTED_DATE
    if found["dated"]:
        return MASKED_DATE
    if found["blank"] or found["boxed"]:
        is_ruled_line = tokens.starts_line(first) and tokens.starts_line(last)
        return None if is_ruled_line else _kind_of_blank(tokens, first, last, pack)
    word = next((at for at in range(first, last) if tokens.lower[at].isalpha()), last)
    listed = pack.words(PLACEHOLDER).matches(tokens.lower, word, last)
    kind = str(listed[-1][1]) if listed else None
    if found["starred"] is not None:
        kind = kind or (NAME if word < last else BLANK)
    elif kind and not found[0].startswith("*") and _is_remark(tokens, listed[-1][0], last, pack):
        return None
    if kind == MASKED_DATE and _DATE_INSIDE.search(found[0]):
        return SHIFTED_DATE
    return _kind_of_blank(tokens, first, last, pack) if kind == BLANK else kind


def _is_remark(tokens: Tokens, first: int, last: int, pack: "Pack") -> bool:
    """Whether other words follow the listed one, as in "[patient declined]"."""
    words = pack.words(PLACEHOLDER)
    return tokens.lower[first] != ":" and any(it.isalpha() and it not in words for it in tokens.lower[first:last])


def _kind_of_blank(tokens: Tokens, first: int, last: int, pack: "Pack") -> str:
    """A blank says nothing of itself, so its neighbours decide."""
    lower, leads = tokens.lower, pack.words(MASKED_DATE_LEAD).spellings
    for start in range(max(0, first - _LONGEST_LEAD), first):
        if kind := leads.get(tuple(lower[start:first])):
            return str(kind)
    heads_line = tokens.starts_line(first) and lower[last : last + 1] == [":"]
    return MASKED_DATE if heads_line or _STAMP_GOES_ON.match(tokens.text, tokens.ends[last - 1]) else BLANK
