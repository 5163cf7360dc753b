"""D'Souza and Ng's facts about one end of a link. Rules write them as `e1.type` and `e2.type`."""

from collections.abc import Iterator

from tr_engine.analysis import lexicons
from tr_engine.analysis.note import Note
from tr_engine.analysis.roles import MODIFIER_ROLE
from tr_engine.cascade import span_facts
from tr_engine.document import Event
from tr_engine.formats.labels import MODALITIES, POLARITIES, TIME_TYPES
from tr_engine.language.facts import Vocabulary
from tr_engine.mentions.ends import End, traces

END_FACTS = Vocabulary("mention", extends=[span_facts.SPAN_FACTS])

_TAG_WINDOW = 5


def _whole(words: tuple[str, ...]) -> list[str]:
    """A run of words as one feature."""
    return [" ".join(words)]


END_FACTS.fact("text", "words", group="baseline", feature=_whole)(span_facts.text)
END_FACTS.fact("left(N)", "words", group="baseline", feature=False)(span_facts.left)
END_FACTS.fact("right(N)", "words", group="baseline", feature=False)(span_facts.right)


@END_FACTS.fact("head", "word", group="baseline")
def head(note: Note, end: End) -> str:
    """Its head word."""
    return end.head


def _ngrams(window: tuple[str, ...]) -> Iterator[str]:
    for size in (1, 2, 3):
        for at in range(len(window) - size + 1):
            if size > 1 or window[at] != "_":
                yield f"{at} {' '.join(window[at : at + size])}"


@END_FACTS.fact("window", "words", group="baseline", feature=_ngrams)
def window(note: Note, end: End) -> tuple[str, ...]:
    """The two tokens on each side of it, with `_` in its own place."""
    before, after = span_facts.left(note, end, 2), span_facts.right(note, end, 2)
    return ("^",) * (2 - len(before)) + (*before, "_", *after) + ("$",) * (2 - len(after))


@END_FACTS.fact("tag", "label", group="baseline", layer="parse")
def tag(note: Note, end: End) -> str:
    """The Penn Treebank tag of its head, such as NN or VBD."""
    return end.tag


def _outwards(tags: tuple[str, ...]) -> list[str]:
    return [f"{steps} {tag}" for steps, tag in enumerate(tags, start=1)]


@END_FACTS.fact("tags_before", "labels", group="baseline", layer="parse", feature=_outwards)
def tags_before(note: Note, end: End) -> tuple[str, ...]:
    """The tags of the five words before its head."""
    return tuple(note.parse.tag[max(0, end.word - _TAG_WINDOW) : end.word][::-1])


@END_FACTS.fact("tags_after", "labels", group="baseline", layer="parse", feature=_outwards)
def tags_after(note: Note, end: End) -> tuple[str, ...]:
    """The tags of the five words after its head."""
    return tuple(note.parse.tag[end.word + 1 : end.word + 1 + _TAG_WINDOW])


@END_FACTS.fact("tag_bigram", "label", group="baseline", layer="parse")
def tag_bigram(note: Note, end: End) -> str:
    """The tags of the word before its head and of its head, as in "DT NN"."""
    return f"{note.parse.tag[end.word - 1] if end.word else '^'} {end.tag}"


@END_FACTS.fact("preposition", "word", group="baseline", layer="parse")
def preposition(note: Note, end: End) -> str | None:
    """Its own preposition or subordinator, such as "prior to". The members of a list share one."""
    return end.marker


@END_FACTS.fact("governing_preposition", "word", group="baseline", layer="parse")
def governing_preposition(note: Note, end: End) -> str | None:
    """The nearest preposition above it in the parse, which may be its own."""
    return next(iter(traces(note, end)[0]), None)


@END_FACTS.fact("verb_tag", "label", group="baseline", layer="parse")
def verb_tag(note: Note, end: End) -> str | None:
    """The tag of the predicate of its clause."""
    return None if end.verb is None else note.parse.tag[end.verb]


@END_FACTS.fact("type", "label", group="baseline", values=lambda pack: [*pack.settings.event_types, *TIME_TYPES])
def type_of(note: Note, end: End) -> str | None:
    """Its type as an event or a time; `none` for an event that has no type."""
    return end.mention.type


@END_FACTS.fact("polarity", "label", group="baseline", values=POLARITIES)
def polarity(note: Note, end: End) -> str | None:
    """POS or NEG; `none` for a time."""
    return end.mention.polarity if isinstance(end.mention, Event) else None


@END_FACTS.fact("modality", "label", group="baseline", values=MODALITIES)
def modality(note: Note, end: End) -> str | None:
    """Whether it is fact, possible, hypothetical, planned or a relative's; `none` for a time."""
    return end.mention.modality if isinstance(end.mention, Event) else None


@END_FACTS.fact("signal", "word", group="baseline", layer="parse", uses=[MODIFIER_ROLE])
def signal(note: Note, end: End) -> str | None:
    """The word, such as "after" or "while", that opens the temporal argument in which it lies."""
    parse, modifiers = note.parse, note.pack.words(MODIFIER_ROLE)
    for word in (end.word, *parse.ancestors(end.conjunct)):
        marker = end.marker if word == end.word else parse.marker(word)
        if marker and modifiers.get(marker) == "AM-TMP":
            return marker
    return None


@END_FACTS.fact("synset", "label", group="baseline", layer="wordnet")
def synset(note: Note, end: End) -> str | None:
    """The first WordNet sense of its head, such as "fever.n.01"."""
    return lexicons.wordnet().synset(end.lemma, note.parse.pos[end.word])


@END_FACTS.fact("dep", "label", group="dependencies", layer="parse")
def dep(note: Note, end: End) -> str:
    """The dependency by which it hangs from its governor, such as nsubj. A list's members have that of the first."""
    return note.parse.dep[end.conjunct]


@END_FACTS.fact("governs", "labels", group="dependencies", layer="parse")
def governs(note: Note, end: End) -> tuple[str, ...]:
    """The dependencies of the words that hang from it."""
    parse = note.parse
    return tuple(sorted({parse.dep[child] for child in parse.children[end.word]}))


@END_FACTS.fact("is_time", "flag", group="baseline")
def is_time(note: Note, end: End) -> bool:
    """It is a time and not an event."""
    return end.is_time
