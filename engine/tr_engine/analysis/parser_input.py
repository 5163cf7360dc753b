"""The words and sentences that a parser is given, and the way back from its answers to a Parse."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.parse import ROOT, Parse
from tr_engine.analysis.ranges import LIST_MARK
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note

PARSED_AS = engine_words("ParsedAs", "Shorthand, under the plain word that the parser is shown in its place.")

_WORD = re.compile(
    r"""
      [^\W\d_]++ (?=[\s,])                                      # most words; the rest is slower
    | [a-z]{1,2} (?:\.(?:\d\d?)?[a-z]{1,2}\b)+ (?:\.(?!$))?     # b.i.d., q.4h.
    | \d+ (?:-\d+){2} (?![\w/])                                 # 2016-10-08
    | \d{1,3} (?:-[^\W\d_]+)+                                   # 66-year-old
    | \d+ (?:[/:.]\d+|,\d{3}(?!\d))* (?:(?:st|nd|rd|th|s)\b)?   # 3/14, 4.7, 2nd
    | [a-z]/[a-z]\b (?:'e?d\b)? | w/                            # c/o, d/c'd
    | [a-z]{1,4} (?:/(?:[dm]?l|kg|hr?|min|m2)\b)+               # mg/dl
    | [^\W\d_]+(?=n't\b) | n't\b | '(?:s|ll|ve|re|d|m)\b
    | (?:[a-z]{1,3}\d{1,2}[a-z]?\b(?![/.:-]\d) | [^\W\d_]+)     # B12
      (?:-[^\W\d_]+)* (?:\.(?=\s+\S))?                          # x-ray, Dr.
    | \.{2,} | -{2,} | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Analysis(NamedTuple):
    """What a parser says of one sentence. Heads count from the sentence's first shown word."""

    lemma: list[str]
    tag: list[str]
    pos: list[str]
    head: list[int]
    dep: list[str]


@dataclass(slots=True)
class Sentence:
    """Words `first` up to `last`. The parser sees `shown`, which begins at word `offset`, past any list mark."""

    first: int
    last: int
    offset: int
    shown: list[str]


class ParserInput:
    """A note cut into words."""

    def __init__(self, note: "Note") -> None:
        tokens, shorthand = note.tokens, note.pack.words(PARSED_AS)
        self.start: list[int] = []
        self.end: list[int] = []
        self.lower: list[str] = []
        self.sentences: list[Sentence] = []
        # Half of a surrogate pair can be in a string, but no parser can encode it.
        text = tokens.text.encode(errors="replace").decode()
        for first_token, last_token in note.sentences:
            begin, finish = tokens.starts[first_token], tokens.ends[last_token - 1]
            found = list(_WORD.finditer(text, begin, finish))
            written = [word[0] for word in found]
            lower = [word.lower() for word in written]
            if text[begin:finish].isupper():
                written = lower
            mark = LIST_MARK.match(text, begin, finish)
            skip = min(sum(word.end() <= mark.end() for word in found), len(found) - 1) if mark else 0
            keep = len(found) - (len(found) - skip > 1 and lower[-1] == ",")
            shown = [str(shorthand.get(lower[index]) or written[index]) for index in range(skip, keep)]
            shown[0] = shown[0][0].title() + shown[0][1:]
            first = len(self.start)
            self.sentences.append(Sentence(first, first + len(found), first + skip, shown))
            self.start += [word.start() for word in found]
            self.end += [word.end() for word in found]
            self.lower += lower

    def assemble(self, analyses: Iterable[Analysis]) -> Parse:
        """The note's parse, from an analysis of each sentence."""
        parse = Parse(self.start, self.end, self.lower, [], [], [], [], [], [])
        for number, (sentence, analysis) in enumerate(zip(self.sentences, analyses, strict=True)):
            offset = sentence.offset
            root = offset + analysis.head.index(ROOT)
            self._add_marks(parse, offset, root, "LS")
            parse.lemma += analysis.lemma
            parse.tag += analysis.tag
            parse.pos += analysis.pos
            parse.dep += analysis.dep
            parse.head += [head if head == ROOT else head + offset for head in analysis.head]
            self._add_marks(parse, sentence.last, root, ",")
            parse.sentence += [number] * (sentence.last - sentence.first)
        return parse

    def _add_marks(self, parse: Parse, stop: int, root: int, tag: str) -> None:
        for word in range(len(parse.head), stop):
            parse.lemma.append(self.lower[word])
            parse.tag.append(tag)
            parse.pos.append("PUNCT")
            parse.dep.append("punct")
            parse.head.append(root)
