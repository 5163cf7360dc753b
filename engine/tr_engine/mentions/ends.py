"""The events and times of a note, placed in its parse: the ends that a link can have."""

from collections.abc import Callable, Iterable
from itertools import groupby

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.document import Event, Time
from tr_engine.errors import InputError
from tr_engine.mentions.classes import class_of, nature_of
from tr_engine.mentions.dated import Dating, set_dates
from tr_engine.support import limits

_UNDATED = Dating()


class End:
    """An event or a time that a link can end at. `first` and `last` are tokens, and `word` is its head."""

    __slots__ = (
        "category",
        "concept",
        "conjunct",
        "dating",
        "first",
        "head",
        "index",
        "is_time",
        "kind",
        "last",
        "layout",
        "lemma",
        "marker",
        "mention",
        "nature",
        "own_date",
        "peers",
        "place",
        "section_times",
        "sentence",
        "story_date",
        "tag",
        "verb",
        "word",
    )  # fmt: skip

    def __init__(self, note: Note, mention: Time | Event, index: int) -> None:
        parse = note.parse
        self.mention = mention
        #: Its place among the note's mentions, and among its `peers`, which are those of its sentence.
        self.index, self.place = index, 0
        self.peers = [self]
        self.first, self.last = note.tokens.covering(mention.start, mention.end)
        word = parse.head_of(mention.start, mention.end)
        if word is None:
            word = min(parse.covering(mention.start, mention.end).start, len(parse) - 1)
        self.word = word
        self.is_time = isinstance(mention, Time)
        self.sentence = parse.sentence[word]
        self.head, self.lemma, self.tag = parse.lower[word], parse.lemma[word], parse.tag[word]
        self.conjunct = parse.first_conjunct(word)
        self.marker = parse.marker(word)
        self.verb = parse.governing_verb(word)
        self.kind = (mention.type or "time").lower() if self.is_time else class_of(note, word)
        self.nature = "time" if self.is_time else nature_of(note, self.kind, mention.type, parse.pos[word])
        #: The relation stage sets these: its days, its category, the words of its concept, and its row, item and block.
        self.dating = _UNDATED
        self.category: str | None = None
        self.concept: frozenset[str] = frozenset()
        self.layout: tuple[object, ...] = ()
        #: Gives the verdicts of the `section_time` task, by the index of each end.
        self.section_times: Callable[[], dict[int, str | None]] = dict
        #: The nearest date or clock time in its clause; and that, or else the last one in the text before it.
        self.own_date: End | None = None
        self.story_date: End | None = None

    def __repr__(self) -> str:
        return f"<{self.mention.id}>"


def ends_of(note: Note, mentions: Iterable[Time | Event]) -> list[End]:
    """The ends for mentions that are in text order. A note with no words has none."""
    if not len(note.parse):
        return []
    return arranged([End(note, mention, index) for index, mention in enumerate(mentions)])


def arranged(ends: list[End]) -> list[End]:
    """Ends that are in text order, each with its place among these and the dates beside it."""
    for index, end in enumerate(ends):
        end.index = index
    for _, group in groupby(ends, key=lambda end: end.sentence):
        peers = list(group)
        if len(peers) > limits.MENTIONS_IN_SENTENCE:
            raise InputError(f"a sentence has more than {limits.MENTIONS_IN_SENTENCE:,} times and events; mark fewer")
        for place, end in enumerate(peers):
            end.peers, end.place = peers, place
    set_dates(ends)
    return ends


def traces(note: Note, end: End) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The prepositions, and the tags of the verbs, on the way from an end to its root."""
    parse, word, prepositions, verbs = note.parse, end.word, [], []
    while word != ROOT:
        if (case := parse.child(word, "case")) is not None:
            prepositions.append(parse.lower[case])
        if parse.pos[word] == "VERB":
            verbs.append(parse.tag[word])
        word = parse.head[word]
    return tuple(prepositions), tuple(verbs)
