"""Facts about one end of a link that D'Souza and Ng lack: its class, its clause and its place in the sentence."""

from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.cascade import span_facts
from tr_engine.document import Time
from tr_engine.formats.labels import TIME_TYPES
from tr_engine.language.tokens import split_words
from tr_engine.mentions.classes import CLASS_LISTS, EVENT_CLASS, EVENT_ENDING, EVENT_NATURE, TERM_CLASS, class_of
from tr_engine.mentions.end_facts import END_FACTS
from tr_engine.mentions.ends import End

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

NATURE_LISTS = (EVENT_NATURE, *CLASS_LISTS)

_OPENING = 4
_PARENTHESIS_REACH = 12


def _classes(pack: "Pack") -> list[str]:
    """The values of the `class` facts."""
    listed = (str(value) for name in (EVENT_CLASS, TERM_CLASS, EVENT_ENDING) for value in pack.words(name).values)
    return list(dict.fromkeys([*listed, *map(str.lower, TIME_TYPES), "time"]))


@END_FACTS.fact("lemma", "word", group="extended", layer="parse")
def lemma(note: Note, end: End) -> str:
    """The dictionary form of its head."""
    return end.lemma


@END_FACTS.fact("class", "label", group="extended", layer="parse", values=_classes, uses=CLASS_LISTS)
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


@END_FACTS.fact("verb_class", "label", group="extended", layer="parse", values=_classes, uses=CLASS_LISTS)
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
