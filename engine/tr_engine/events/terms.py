"""What the pack's clinical word lists say of each word of a note."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, compress, count, groupby, repeat

from tr_engine.analysis.note import Note
from tr_engine.cascade.pack import Pack
from tr_engine.events.abbreviations import definitions
from tr_engine.events.drugs import generic_names
from tr_engine.events.synonyms import HOMOGRAPH, SYNONYM_LISTS
from tr_engine.language.words import WordList, engine_words

#: Each list, under the type of event that its words name. A spelling in two lists counts for the first.
TERM_LISTS = {
    "PROBLEM": engine_words("ProblemTerm", "Diseases, symptoms and findings, for the event tagger."),
    "TREATMENT": engine_words("TreatmentTerm", "Drugs, operations, devices and therapies, for the event tagger."),
    "TEST": engine_words("TestTerm", "Laboratory tests, imaging and examinations, for the event tagger."),
    "CLINICAL_DEPT": engine_words("PlaceTerm", "Wards, services and places of care, for the event tagger."),
    "EVIDENTIAL": engine_words("ReportTerm", "Verbs that report or show, for the event tagger."),
    "OCCURRENCE": engine_words("HappeningTerm", "Verbs and nouns that move the story, for the event tagger."),
    "other": engine_words("ContextTerm", "Words that stand in or near events and name none, such as body parts."),
}
ENDINGS = engine_words("TermEnding", "Endings of unlisted words, under the class of term that each suggests.")
#: Every list that bears on a word's class.
LISTS = (*TERM_LISTS.values(), ENDINGS, *SYNONYM_LISTS.values(), HOMOGRAPH)

DRUG, BRAND = "TREATMENT.drug", "TREATMENT.brand"
DRUG_CLASSES = (DRUG, BRAND)

_OFTEN_MISSPELT = ("PROBLEM.disease", "PROBLEM.symptom", DRUG)
_SHORTEST_SLIP = 7
_LONGEST_ENDING = 10
_NEAR = 30

#: A range of words, and their class.
_Term = tuple[int, int, str]


class Lexicon:
    """A pack's terms. A term's class is its type and its value in the list, as in "TREATMENT.drug"."""

    def __init__(self, pack: Pack) -> None:
        listed = [
            (spelling, kind if value == spelling else f"{kind}.{value}")
            for kind, name in TERM_LISTS.items()
            for spelling, value in pack.words(name).entries
        ]
        self._homographs = pack.words(HOMOGRAPH)
        self._drugs, self._endings = generic_names(), pack.words(ENDINGS)
        synonyms = list(_synonyms(pack, dict(reversed(listed))))
        self.terms = WordList(listed + [it for it in synonyms if it[0] not in self._homographs])
        #: The class of each word that is a term only in capitals.
        self.capitals = {it: kind for it, kind in synonyms[::-1] if self._homographs.get(it) == "capitals"}
        #: The first words of the terminology's longer names.
        self.drug_openers = {key.partition(" ")[0] for key in self._drugs if " " in key}
        named = ((it, kind) for it, kind in listed if kind in _OFTEN_MISSPELT and len(it) > _SHORTEST_SLIP)
        self._by_letters = {_letters(it): kind for it, kind in named if it.isalpha()}
        self.guess = lru_cache(maxsize=50_000)(self._guess)

    def generic_name(self, key: str) -> str | None:
        """What the drug terminology calls a name. Of the pack's own terms, only a brand is looked up there."""
        if (generic := self._drugs.get(key)) is None or key in self._homographs:
            return None
        spellings = (it + plural for it in (key, key.replace(" ", "-")) for plural in ("", "s"))
        return generic if next(filter(None, map(self.terms.get, spellings)), BRAND) == BRAND else None

    def _guess(self, word: str, lemma: str) -> str:
        """The class of a word that is not listed as it stands: that of its lemma, ending or letters, or ""."""
        if known := self.terms.get(lemma) or (len(word) > 4 and self.terms.get(word.removesuffix("s"))):
            return str(known)
        if self.generic_name(word.replace("-", " ")):
            return DRUG
        if len(word) > 2 and word[-1] == "." and (known := self.terms.get(word[:-1])):
            return str(known)
        for form in (word, word.removesuffix("s")):
            for size in range(min(_LONGEST_ENDING, len(form) - 2), 1, -1):
                if known := self._endings.get(form[-size:]):
                    return str(known)
        return self._by_letters.get(_letters(word), "")


def _letters(word: str) -> str:
    """What stays the same when inner letters are swapped, or a letter is wrongly doubled or single: "diarhea"."""
    return word[:1] + "".join(sorted(letter for letter, _ in groupby(word))) + word[-2:]


def _synonyms(pack: Pack, listed: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each synonym and plain name with its class: that of a listed term of the same meaning, or else its list's."""
    for usual, name in SYNONYM_LISTS.items():
        meanings: dict[str, list[str]] = {}
        for spelling, value in pack.words(name).entries:
            meanings.setdefault(str(value), [str(value)]).append(spelling.lower())
        for spellings in meanings.values():
            classes = (listed[it] for it in spellings if type_of(listed.get(it, "")) == type_of(usual) and it in listed)
            kind = next(classes, usual)
            # "pip-tazo" is also written "pip/tazo" and "pip tazo".
            yield from ((it, kind) for it in dict.fromkeys(it.replace("-", mark) for it in spellings for mark in "-/ "))


lexicon_of = lru_cache(maxsize=4)(Lexicon)


def token_of_word(note: Note, word: int) -> int:
    """The token in which a word of the parse begins."""
    return note.tokens.covering(note.parse.start[word], note.parse.end[word])[0]


def word_of_token(note: Note) -> list[int]:
    """For each token, the word of the parse that it begins in."""
    return list(map(bisect_right, repeat(note.parse.start[1:]), note.tokens.starts))


def term_classes(note: Note) -> tuple[list[str], list[str]]:
    """For each word of the parse, its class of term or "", and its place in a listed term: only, first, next or ""."""
    parse = note.parse
    classes, places = list(map(lexicon_of(note.pack).guess, parse.lower, parse.lemma)), [""] * len(parse)
    # The later kinds of term are read as the earlier are marked, and never cut one of them in two.
    for first, last, kind in chain(_listed(note), _longer_drugs(note, places), _abbreviations(note, classes, places)):
        classes[first:last] = [kind] * (last - first)
        places[first:last] = ["first", *["next"] * (last - first - 1)] if last - first > 1 else ["only"]
    return classes, places


def _listed(note: Note) -> Iterator[_Term]:
    parse, tokens, word_of = note.parse, note.tokens, note.derived(word_of_token)
    terms = lexicon_of(note.pack).terms
    for start, stop in note.sentences:
        for first, last, value in terms.find(tokens.lower, start, stop):
            closing = word_of[last - 1]
            # "pain-free" is no pain, but "left-sided" and "flu-like" are what their last parts make them.
            if tokens.ends[last - 1] >= parse.end[closing] or parse.lower[closing][-1] == ".":
                yield word_of[first], closing + 1, str(value)


def _longer_drugs(note: Note, places: list[str]) -> Iterator[_Term]:
    """The terminology's names of two or three words."""
    lexicon, lower = lexicon_of(note.pack), note.parse.lower
    for first in compress(count(), map(lexicon.drug_openers.__contains__, lower)):
        for last in range(min(first + 3, len(lower)), first + 1, -1):
            if "next" not in places[first : last + 1] and lexicon.generic_name(" ".join(lower[first:last])):
                yield first, last, DRUG


def _abbreviations(note: Note, classes: list[str], places: list[str]) -> Iterator[_Term]:
    """Those that the note defines, with the class of their full name, and those that are terms only in capitals."""
    parse, capitals = note.parse, lexicon_of(note.pack).capitals
    defined = {short: classes[parse.covering(*place)[-1]] for short, place in note.derived(definitions).items()}
    spellings = {*capitals, *map(str.lower, defined)}
    for word in compress(count(), map(spellings.__contains__, parse.lower)):
        written = note.tokens.text[parse.start[word] : parse.end[word]]
        kind = defined.get(written) or (written.isupper() and _stands_out(note, word) and capitals.get(written.lower()))
        if kind and places[word] in ("", "only"):
            yield word, word + 1, kind


def _stands_out(note: Note, word: int) -> bool:
    """Whether a word in capitals is alone in its sentence, or has small letters near it there."""
    parse, tokens = note.parse, note.tokens
    first, last = note.sentences[parse.sentence[word]]
    start = max(tokens.starts[first], parse.start[word] - _NEAR)
    end = min(tokens.ends[last - 1], parse.end[word] + _NEAR)
    return not (tokens.text[start : parse.start[word]] + tokens.text[parse.end[word] : end]).isupper()


@lru_cache(maxsize=1000)
def type_of(term_class: str) -> str | None:
    """The type of event that a class of term names, if any."""
    kind = term_class.partition(".")[0]
    return None if kind in ("", "other") else kind
