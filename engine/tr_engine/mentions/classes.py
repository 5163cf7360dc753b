"""The class of an event's head word, and its nature: whether it lasts or happens at once."""

from functools import lru_cache
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.language.words import WordList, engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

EVENT_CLASS = engine_words("EventClass", "Lemmas of events, by the part that they play in a story.")
TERM_CLASS = engine_words("TermClass", "Other word lists, as a name and a value, by the class that their words get.")
EVENT_ENDING = engine_words("EventEnding", "Endings that give a class to a word which no list has.")
EVENT_NATURE = engine_words("EventNature", "Classes, event types and parts of speech, by the nature of their events.")

_TERM_LISTS = ("ProblemTerm", "TestTerm", "TreatmentTerm", "PlaceTerm", "ContextTerm")
#: The lists that the classes depend on.
CLASS_LISTS = (EVENT_CLASS, TERM_CLASS, EVENT_ENDING, *_TERM_LISTS)

_ENDING_LENGTHS = range(7, 2, -1)


def class_of(note: Note, word: int) -> str | None:
    """The class that the pack gives a word of the parse, by its spelling, lemma or ending."""
    spelling, lemma = note.parse.lower[word], note.parse.lemma[word]
    for classes in (note.pack.words(EVENT_CLASS), _borrowed(note.pack)):
        if listed := classes.get(spelling) or classes.get(lemma):
            return str(listed)
    endings = note.pack.words(EVENT_ENDING)
    for length in _ENDING_LENGTHS:
        if listed := endings.get(lemma[-length:]):
            return str(listed)
    return None


def nature_of(note: Note, *clues: str | None) -> str | None:
    """The nature that the pack gives the first of an event's class, type and part of speech that it lists."""
    natures = note.pack.words(EVENT_NATURE)
    return next((str(nature) for clue in clues if clue and (nature := natures.get(clue.lower()))), None)


@lru_cache(maxsize=8)
def _borrowed(pack: "Pack") -> WordList:
    entries = []
    for source, word_class in pack.words(TERM_CLASS).entries:
        name, _, value = source.partition(" ")
        entries += [(spelling, word_class) for spelling, _ in pack.words(name).only(value).entries]
    return WordList(entries)
