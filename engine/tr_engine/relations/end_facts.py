"""Facts about one end of a link. Rules write them as `e1.type` and `e2.type`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tr_engine.analysis import lexicons
from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.analysis.roles import MODIFIER_ROLE
from tr_engine.document import Event, Time
from tr_engine.formats.labels import MODALITIES, POLARITIES, TIME_TYPES
from tr_engine.language.facts import Vocabulary
from tr_engine.relations.classes import CLASS_LISTS, EVENT_CLASS, EVENT_ENDING, EVENT_NATURE, TERM_CLASS, class_of
from tr_engine.relations.ends import End
from tr_engine.tasks import span_facts
from tr_engine.tokens import split_words

if TYPE_CHECKING:
    from tr_engine.pack import Pack

END_FACTS = Vocabulary("mention", extends=[span_facts.SPAN_FACTS])
NATURE_LISTS = (EVENT_NATURE, *CLASS_LISTS)

_TAG_WINDOW = 5
_OPENING = 4
_PARENTHESIS_REACH = 12


def whole(words: tuple[str, ...]) -> list[str]:
    """A run of words as one feature."""
    return [" ".join(words)]


def classes(pack: "Pack") -> list[str]:
    """The values of the `class` facts."""
    listed = (str(value) for name in (EVENT_CLASS, TERM_CLASS, EVENT_ENDING) for value in pack.words(name).values)
    return list(dict.fromkeys([*listed, *map(str.lower, TIME_TYPES), "time"]))


END_FACTS.fact("text", "words", group="baseline", feature=whole)(span_facts.text)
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
    return end.traces[0][0] if end.traces[0] else None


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


@END_FACTS.fact("lemma", "word", group="extended", layer="parse")
def lemma(note: Note, end: End) -> str:
    """The dictionary form of its head."""
    return end.lemma


@END_FACTS.fact("class", "label", group="extended", layer="parse", values=classes, uses=CLASS_LISTS)
def word_class(note: Note, end: End) -> str | None:
    """Its head's value in `words EventClass` or `words EventEnding`. For a time it is the type, in lower case."""
    return end.kind


def _natures(pack: "Pack") -> list[str]:
    return [*map(str, pack.words(EVENT_NATURE).values), "time"]


@END_FACTS.fact("nature", "label", group="extended", layer="parse", values=_natures, uses=NATURE_LISTS)
def nature(note: Note, end: End) -> str | None:
    """Its value in `words EventNature`, such as a lasting `state` or a brief `act`. For a time it is `time`."""
    return end.nature


@END_FACTS.fact("pos", "label", group="extended", layer="parse")
def pos(note: Note, end: End) -> str:
    """The universal part of speech of its head, such as NOUN, VERB or ADJ."""
    return note.parse.pos[end.word]


@END_FACTS.fact("form", "labels", group="extended", layer="parse")
def form(note: Note, end: End) -> tuple[str, ...]:
    """Its clause's tense (past, present, future, infinitive, participle), and perfect, progressive, passive, modal."""
    tense, aspect, voice, modal = note.parse.verb_form(end.word)
    marked = [tense, *aspect.split("_"), voice, "modal" if modal else "none"]
    return tuple(it for it in marked if it not in ("none", "simple", "active"))


@END_FACTS.fact("verb", "word", group="extended", layer="parse")
def verb(note: Note, end: End) -> str | None:
    """The lemma of the predicate of its clause, which may be its own."""
    return None if end.verb is None else note.parse.lemma[end.verb]


@END_FACTS.fact("verb_class", "label", group="extended", layer="parse", values=classes, uses=CLASS_LISTS)
def verb_class(note: Note, end: End) -> str | None:
    """The class of that predicate."""
    return None if end.verb is None else class_of(note, end.verb)


@END_FACTS.fact("governor", "word", group="extended", layer="parse")
def governor(note: Note, end: End) -> str | None:
    """The lemma of the word that it hangs from."""
    above = note.parse.head[end.conjunct]
    return None if above == ROOT else note.parse.lemma[above]


@END_FACTS.fact("modifiers", "words", group="extended", layer="parse")
def modifiers(note: Note, end: End) -> tuple[str, ...]:
    """The adjectives, adverbs, nouns and determiners that modify its head."""
    parse = note.parse
    kinds = ("amod", "advmod", "compound", "det", "compound:prt")
    return split_words(" ".join([parse.lower[it] for it in parse.children[end.word] if parse.dep[it] in kinds]))


@END_FACTS.fact("opening", "words", group="extended", feature=lambda words: [*words[:1], " ".join(words[:2])])
def opening(note: Note, end: End) -> tuple[str, ...]:
    """The first four tokens of its sentence."""
    first, last = note.sentences[end.sentence]
    return tuple(note.tokens.lower[first : min(last, first + _OPENING)])


@END_FACTS.fact("place", "number", group="extended")
def place(note: Note, end: End) -> int:
    """How many events and times come before it in its sentence."""
    return end.place


@END_FACTS.fact("followers", "number", group="extended")
def followers(note: Note, end: End) -> int:
    """How many events and times come after it in its sentence."""
    return len(end.peers) - end.place - 1


@END_FACTS.fact("listed", "label", group="extended", layer="parse", values=("first", "later"))
def listed(note: Note, end: End) -> str | None:
    """Whether it is the `first` or a `later` member of a coordination."""
    if end.conjunct != end.word:
        return "later"
    return None if note.parse.child(end.word, "conj") is None else "first"


@END_FACTS.fact("in_parentheses", "flag", group="extended")
def in_parentheses(note: Note, end: End) -> bool:
    """It stands inside round brackets."""
    before = span_facts.left(note, end, _PARENTHESIS_REACH)
    return before.count("(") > before.count(")")


@END_FACTS.fact("has_number", "flag", group="extended")
def has_number(note: Note, end: End) -> bool:
    """A number follows within three tokens, as a value follows a measurement."""
    return any(token[0].isdigit() for token in span_facts.right(note, end, 3))


@END_FACTS.fact("precision", "label", group="extended", values=("clock", "day", "longer"))
def precision(note: Note, end: End) -> str | None:
    """For a date or clock time, how much its value covers: a `clock` time, a `day`, or `longer`."""
    if not (isinstance(end.mention, Time) and end.mention.type in ("DATE", "TIME") and end.mention.value):
        return None
    value = end.mention.value
    return "clock" if ":" in value else "day" if value.count("-") == 2 else "longer"


@END_FACTS.fact("date_words", "words", group="extended", layer="parse", feature=False)
def date_words(note: Note, end: End) -> tuple[str, ...]:
    """The nearest date or clock time in its clause, such as "two years earlier"."""
    return span_facts.text(note, end.own_date) if end.own_date else ()
