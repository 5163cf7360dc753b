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
    sentences, numbers = note.sentences, note.sentence_of
    if span.first < span.last <= len(numbers):
        return sentences[numbers[span.first]][0], sentences[numbers[span.last - 1]][1]
    # A mention of white space has no tokens, and may lie past the last.
    final = len(numbers) - 1
    return (sentences[numbers[min(span.first, final)]][0], sentences[numbers[span.last - 1]][1]) if numbers else (0, 0)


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
