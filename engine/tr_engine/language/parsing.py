"""From a rule file's text to its blocks. Each line is read alone, so that one run finds every mistake."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import pyparsing as pp

from tr_engine.errors import did_you_mean
from tr_engine.language import grammar
from tr_engine.language.syntax import DISABLE, Block, Entry, Example, Fault, Match, Name, Not, Tree, meaning
from tr_engine.support import limits
from tr_engine.support.cache import digest

EXAMPLE_KEYWORDS = ("yes", "no", "todo")
BODY_KEYWORDS = ("match", "when", "unless", *EXAMPLE_KEYWORDS)

_QUOTED = grammar.QUOTATION
# The closing quote is optional, or a line of open ones would be scanned again from each.
_COMMENT = re.compile(rf"{_QUOTED}?|(#.*)")
_BRACKET = re.compile(rf"{_QUOTED}?|([(\[])|([)\]])")
_FIRST_WORD = re.compile(r"\s*(\w+|\S)")
_ENTRY = re.compile(rf"\s*(?:{_QUOTED}|[-\w:.$]+)\s*=")
_NO_ENTRY = r"\b(?![-\w:.$]*\s*=)"
_CONTINUES = re.compile(rf"\s*(?:\||(?P<arrow>->|→)|(?:and|or){_NO_ENTRY})", re.IGNORECASE)
_IS_CONTINUED = re.compile(r"(?:[|=]|\s(?:and|or))\s*$")
_EXAMPLE = re.compile(rf"\s*(?:{'|'.join(EXAMPLE_KEYWORDS)}){_NO_ENTRY}", re.IGNORECASE)
_CLAUSE = re.compile(r"\s*(?:match|when|unless|words|phrase|disable)\s", re.IGNORECASE)
_AMENDS = re.compile(r"\s+[\w.:$-]+?\s*([+-]=)")
_ARROW = re.compile(r"(?<!\\)(?:->|→)")


class _Unreadable(Exception):
    def __init__(self, message: str, at: int) -> None:
        self.fault = Fault(message, at)


@dataclass
class _Line:
    """A line with its continuations. Comments are blanked out, so that offsets hold."""

    text: str
    at: int
    number: int
    comment: str


def parse(text: str) -> Tree:
    """The blocks of a rule file, and the places that could not be read."""
    tree = Tree([], [])
    profiles: list[Name] = []
    block: Block | None = None
    for line in _lines(text):
        first = _FIRST_WORD.match(line.text)
        assert first is not None
        keyword = first[1].lower()
        try:
            if block and block.keyword == "words" and _ENTRY.match(line.text):
                value, spellings = _read(grammar.ENTRY, line, 0)
                block.entries.append(Entry(value, list(spellings), line.at + first.start(1)))
            elif keyword in BODY_KEYWORDS:
                _add_line(block, keyword, line, first)
            elif keyword == "profile":
                profiles, block = _read(grammar.PROFILES, line, first.end()), None
            elif keyword == DISABLE:
                block = None
                names = _read(grammar.DISABLE, line, first.end())
                tree.blocks.append(Block(DISABLE, "", line.at + first.start(1), line.number, options=names))
            elif keyword in ("words", "phrase") or not block or not _is_stray(line, first, block):
                block = Block(
                    keyword, "", line.at + first.start(1), line.number, comment=line.comment, profiles=profiles
                )
                tree.blocks.append(block)
                _add_header(block, line, first.end())
            else:
                mend = did_you_mean(keyword, BODY_KEYWORDS)
                if block.keyword == "words":
                    mend = 'write value = "spelling", or begin with | to go on with the line above'
                raise _Unreadable(f"a line cannot begin with {first[1]}; {mend}", line.at + first.start(1))
        except _Unreadable as unreadable:
            tree.faults.append(unreadable.fault)
            if block:
                block.broken = True
        if block:
            block.last_line = line.number + line.text.rstrip().count("\n")
    for block in tree.blocks:
        parts = [block.keyword, block.label, block.options, block.entries, block.matches, block.conditions]
        block.digest = digest(meaning([*parts, block.overrides] if block.overrides else parts))
    return tree


def _is_stray(line: _Line, first: re.Match[str], block: Block) -> bool:
    """Whether the line is a mistyped line of the block above, and no new header."""
    if re.match(r"\s*\w+\s+[\w-]+\s*(?:->|→)\s*[\w:-]+\s*(?:,[\w\s,|-]*)?$", line.text):
        return False
    if block.keyword != "words" and get_close_matches(first[1].lower(), BODY_KEYWORDS, cutoff=0.7):
        return True
    return first.start(1) > 0 or not first[1].isidentifier() or not block.name


def _lines(text: str) -> Iterator[_Line]:
    current: _Line | None = None
    comments: list[str] = []
    continuations: list[str] = []
    skipped, at, open_ended = "", 0, False
    for number, raw in enumerate(text.split("\n"), start=1):
        is_example = bool(_EXAMPLE.match(raw))
        open_ended = open_ended and not _CLAUSE.match(raw)
        code = raw if is_example else _COMMENT.sub(lambda found: " " * len(found[0]) if found[1] else found[0], raw)
        if not code.strip():
            if raw.strip():
                comments.append(raw.strip().lstrip("#").strip())
            else:
                comments = []
            skipped += "\n" + code
        elif current and not is_example and _continues(current.text, code, open_ended):
            continuations.append(f"{skipped}\n{code}")
        else:
            if current:
                yield replace(current, text="".join([current.text, *continuations]))
            current, continuations = _Line(code, at, number, " ".join(comments)), []
        if code.strip():
            skipped, comments, open_ended = "", [], bool(_IS_CONTINUED.search(code.rstrip()[-5:]))
        at += len(raw) + 1
    if current:
        yield replace(current, text="".join([current.text, *continuations]))


def _continues(above: str, code: str, open_ended: bool) -> bool:
    found = _CONTINUES.match(code)
    return bool(found and found["arrow"]) if _EXAMPLE.match(above) else bool(found or open_ended)


def _read(element: pp.ParserElement, line: _Line, start: int) -> list[Any]:
    _check_nesting(line)
    grammar.OFFSET.set(line.at + start)
    rest = line.text[start:].rstrip()
    try:
        return list(element.parse_string(rest))
    except pp.ParseBaseException as error:
        message = re.sub("^Expected", "expected", error.msg)
        raise _Unreadable(message, line.at + start + min(error.loc, len(rest))) from None


def _check_nesting(line: _Line) -> None:
    depth = 0
    for found in _BRACKET.finditer(line.text):
        depth += bool(found[1]) - bool(found[2])
        if depth > limits.RULE_NESTING:
            message = f"brackets nest more than {limits.RULE_NESTING} deep; move the inner part to a phrase"
            raise _Unreadable(message, line.at + found.start())


def _add_header(block: Block, line: _Line, start: int) -> None:
    # Even a broken header names its block, or each use of the name would be a further mistake.
    if named := re.match(r"\s+(\w+)", line.text[start:]):
        block.name = named[1]
    amends = _AMENDS.match(line.text, start) if block.keyword in ("words", "phrase") else None
    block.amends = amends[1] if amends else ""
    if block.keyword == "words" and block.amends:
        block.name, *values, spellings = _read(grammar.AMENDED_WORDS, line, start)
        block.entries.append(Entry(values[-1] if values else None, list(spellings), block.at))
    elif block.keyword == "words":
        block.name, *rest = _read(grammar.WORDS, line, start)
        if rest and isinstance(rest[0], Name):
            block.default = rest[0]
        elif rest:
            block.entries.append(Entry(None, list(rest[0] or ()), block.at))
    elif block.keyword == "phrase" and amends and line.text[amends.end() :].strip():
        pattern, *outputs = _read(grammar.MATCH, line, amends.end())
        block.matches.append(Match(pattern, outputs, block.at))
    elif block.keyword == "phrase":
        (block.name,) = _read(grammar.PHRASE, line, start)
    else:
        block.name, block.label, *options = _read(grammar.RULE, line, start)
        block.options = [it for it in options if isinstance(it, Name)]
        block.overrides = [name for it in options if not isinstance(it, Name) for name in it]


def _add_line(block: Block | None, keyword: str, line: _Line, first: re.Match[str]) -> None:
    at = line.at + first.start(1)
    if block is None:
        raise _Unreadable(f"a {keyword} line belongs under a header, such as: time my_rule -> DATE", at)
    if block.keyword == "words" or (block.keyword == "phrase" and keyword != "match"):
        raise _Unreadable(f"a {block.keyword} block takes no {keyword} line; put it in a rule", at)
    if keyword == "match":
        pattern, *outputs = _read(grammar.MATCH, line, first.end())
        block.matches.append(Match(pattern, outputs, at))
    elif keyword in EXAMPLE_KEYWORDS:
        rest = line.text[first.end() :]
        text, *gives = _ARROW.split(rest, maxsplit=1)
        if not text.strip():
            raise _Unreadable("expected the text of an example", line.at + first.end())
        items = [item.strip() for item in "".join(gives).split(",") if item.strip()]
        start = line.at + len(line.text) - len(rest.lstrip())
        block.examples.append(Example(keyword, text.strip(), items, start, line.number))
    else:
        (condition,) = _read(grammar.CONDITION, line, first.end())
        block.conditions.append(condition if keyword == "when" else Not(condition))
