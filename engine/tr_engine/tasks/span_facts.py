"""Facts about any run of tokens: an instance needs only `first` and `last`."""

from typing import TYPE_CHECKING, Protocol

from tr_engine.language.facts import Vocabulary

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note

SPAN_FACTS = Vocabulary("span")


class TokenRange(Protocol):
    @property
    def first(self) -> int: ...

    @property
    def last(self) -> int: ...


def sentence_around(note: "Note", span: TokenRange) -> tuple[int, int]:
    """The tokens of the sentence or sentences that a span lies in."""
    if not note.sentences:
        return 0, 0
    numbers, final = note.sentence_of, len(note.tokens) - 1
    return note.sentences[numbers[min(span.first, final)]][0], note.sentences[numbers[min(span.last - 1, final)]][1]


@SPAN_FACTS.fact("text", "words")
def text(note: "Note", span: TokenRange) -> tuple[str, ...]:
    """Its own tokens."""
    return tuple(note.tokens.lower[span.first : span.last])


@SPAN_FACTS.fact("left(N)", "words", counts=(1, 3))
def left(note: "Note", span: TokenRange, count: int) -> tuple[str, ...]:
    """Up to N tokens before it, within its sentence."""
    return tuple(note.tokens.lower[max(sentence_around(note, span)[0], span.first - count) : span.first])


@SPAN_FACTS.fact("right(N)", "words", counts=(1, 3))
def right(note: "Note", span: TokenRange, count: int) -> tuple[str, ...]:
    """Up to N tokens after it, within its sentence."""
    return tuple(note.tokens.lower[span.last : min(sentence_around(note, span)[1], span.last + count)])


@SPAN_FACTS.fact("sentence", "words", feature=False)
def sentence(note: "Note", span: TokenRange) -> tuple[str, ...]:
    """All the tokens of its sentence."""
    first, last = sentence_around(note, span)
    return tuple(note.tokens.lower[first:last])


@SPAN_FACTS.fact(
    "section", "label", values=lambda pack: ["other", *map(str, pack.words("Section").values)], uses=["Section"]
)
def section(note: "Note", span: TokenRange) -> str:
    """The section that it lies in: a value of `words Section`, `other`, or `none` before the first heading."""
    return note.section_at(span.first).name
