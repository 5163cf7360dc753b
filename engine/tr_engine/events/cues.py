"""The lists of cues that deny, doubt or plan an event, and where a note has them."""

from functools import lru_cache
from itertools import compress, count
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.events import reach
from tr_engine.events.grammar import GRAMMAR
from tr_engine.events.reach import END, limits_of
from tr_engine.language.tokens import split_words
from tr_engine.language.words import WordList, engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

PHRASE = engine_words("PhraseCue", "Cues that reach over the phrase or list after them, under what they say of it.")
CLAUSE = engine_words("ClauseCue", "Cues that reach to the end of their clause, under what they say of it.")
SUBJECT = engine_words("SubjectCue", "Cues that reach back to their subject, under what they say of it.")
NEGATOR = engine_words("VerbNegator", "Words that deny the verb after them.")
FALSE = engine_words("FalseCue", "Wordings that hold a cue and are none.")
CARRIER = engine_words("CueCarrier", "Wordings that pass a cue on to what follows, as `evidence of` does.")
LINKING = engine_words("ListWord", "Words that join a list: `closing` ones keep it under a cue, `joining` ones may.")
AFFIRMING = engine_words("AffirmingWord", "Words which show that an item of a list is no longer under its cue.")
DESCRIBING = engine_words("DescribingWord", "Words that end a short list under a cue, but may stand in a long one.")
LAST_ITEM = engine_words("LastItem", "Words after which a comma or `and` ends the reach of a cue.")
DENIED_OBJECT = engine_words("DeniesObject", "Verbs whose object did not happen if they are denied.")
DENIED_SUBJECT = engine_words("DeniesSubject", "Participles and adjectives whose subject did not happen if denied.")
SPLIT = engine_words("SplitCue", "Phrase cues whose last word may follow their object: `ruled it out`.")
MIXING = engine_words("MixingCue", "Kinds of cue whose list may mix events of any type but PROBLEM.")

FILLER = engine_words("CueFiller", "Adverbs that may stand inside a cue, as in `monitor closely for`.")
CONTRACTION = engine_words("Contraction", "Short forms, under the words that each stands for at the start of a cue.")
_COMPETING = (PHRASE, CLAUSE, SUBJECT, NEGATOR, FALSE, END, CARRIER)
_JOINING = (LINKING, MIXING, AFFIRMING, DESCRIBING, LAST_ITEM, DENIED_OBJECT, DENIED_SUBJECT)
LISTS = (*_COMPETING, *_JOINING, FILLER, SPLIT, CONTRACTION, GRAMMAR, *reach.LISTS)

_Tokens = tuple[str, ...]


class Cue(NamedTuple):
    """Tokens `first` up to `last`, and their value in each list that has them."""

    first: int
    last: int
    values: dict[str, str]
    #: Its wording as the lists have it, and the cues and kinds of cue that it ends.
    name: str
    ends: frozenset[str]


class _CueTable:
    """The lists that compete for the longest match, as one."""

    def __init__(self, pack: "Pack") -> None:
        by_tokens: dict[_Tokens, dict[str, str]] = {}
        ended = limits_of(pack).ended
        contractions = [(tuple(str(full).split("_")), split_words(it)) for it, full in pack.words(CONTRACTION).entries]
        for name in _COMPETING:
            for tokens, value in pack.words(name).spellings.items():
                for spelling in (tokens, *_contracted(tokens, contractions)):
                    by_tokens.setdefault(spelling, {})[name] = str(value)
        self.cues = [(values, " ".join(it), frozenset(ended.get(it, ()))) for it, values in by_tokens.items()]
        #: For the first word of each split cue, its last words, with the number of the whole.
        self.split: dict[str, dict[str, int]] = {}
        numbers = {tokens: number for number, tokens in enumerate(by_tokens)}
        for tokens in pack.words(SPLIT).spellings.keys() & numbers.keys():
            self.split.setdefault(tokens[0], {})[tokens[-1]] = numbers[tokens]
        self.fillers = {words[0] for words in pack.words(FILLER).spellings}
        self.words = WordList((" ".join(tokens), number) for number, tokens in enumerate(by_tokens))


def _contracted(tokens: _Tokens, contractions: list[tuple[_Tokens, _Tokens]]) -> list[_Tokens]:
    """The tokens of a cue with its opening contracted: "couldn't exclude"."""
    return [(*short, *tokens[len(full) :]) for full, short in contractions if tokens[: len(full)] == full]


_table_of = lru_cache(maxsize=4)(_CueTable)


def find_cues(note: Note) -> dict[int, Cue]:
    """The cues, scope ends and carriers by their first token, in text order. The longest wording wins."""
    table, tokens = _table_of(note.pack), note.tokens
    found = {
        first: Cue(first, last, *table.cues[number])
        for start, stop in note.sentences
        for first, last, number in _matches(table, tokens.lower, range(start, stop))
        if "-" not in tokens.lower[first : last + 1] or not _is_word_part(note, first, last)
    }
    openers = compress(count(), map(table.split.__contains__, tokens.lower))
    if split := {at: cue for at in openers if (cue := _split(note, at))}:
        return dict(sorted((split | found).items()))
    return found


def _split(note: Note, at: int) -> Cue | None:
    """The cue that begins here and ends after its object, as in "ruled a fracture out"."""
    table, lower = _table_of(note.pack), note.tokens.lower
    stop = min(note.sentences[note.sentence_of[at]][1], at + 1 + limits_of(note.pack).tokens("split cue"))
    endings = table.split[lower[at]]
    last = next((word for word in lower[at + 1 : stop] if word in endings), None)
    return Cue(at, at + 1, *table.cues[endings[last]]) if last and last != lower[at + 1] else None


def _matches(table: _CueTable, words: list[str], sentence: range) -> list[tuple[int, int, int]]:
    """The cues of a sentence, with those that an adverb interrupts: "may ultimately need"."""
    found = [(first, last, int(it)) for first, last, it in table.words.find(words, sentence.start, sentence.stop)]
    if table.fillers.isdisjoint(words[sentence.start : sentence.stop]):
        return found
    kept = [at for at in sentence if words[at] not in table.fillers]
    for first, last, number in table.words.find([words[at] for at in kept], 0, len(kept)):
        start, stop = kept[first], kept[last - 1] + 1
        if stop - start > last - first:
            found.append((start, stop, int(number)))
    longest: list[tuple[int, int, int]] = []
    for match in sorted(found, key=lambda it: (it[0], -it[1])):
        if not longest or longest[-1][1] <= match[0]:
            longest.append(match)
    return longest


def _is_word_part(note: Note, first: int, last: int) -> bool:
    """Whether it is a word that a hyphen binds to the next, as in "no-show", or is such a hyphen."""
    tokens = note.tokens
    hyphens = (at for at in (first, last) if tokens.lower[at : at + 1] == ["-"])
    return last - first == 1 and any(not tokens.gaps[at] and not tokens.gaps[at + 1] for at in hyphens)
