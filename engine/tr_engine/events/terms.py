"""What the pack's clinical word lists say of each word of a note."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from tr_engine.analysis.note import Note
from tr_engine.events.abbreviations import definitions
from tr_engine.events.drugs import generic_names
from tr_engine.events.lists import own_or_shipped, shipped_pack
from tr_engine.events.synonyms import HOMOGRAPH, SYNONYM_LISTS
from tr_engine.language.words import WordList, engine_words
from tr_engine.pack import Pack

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

DRUG = "TREATMENT.drug"
DRUG_CLASSES = (DRUG, "TREATMENT.brand")

_LONGEST_ENDING = 10


class Lexicon:
    """A pack's terms. A term's class is its type and its value in the list, as in "TREATMENT.drug"."""

    def __init__(self, pack: Pack) -> None:
        # The tagger was trained with these lists, and is poor without any.
        listing = pack if any(name in pack.ruleset.definitions for name in TERM_LISTS.values()) else shipped_pack()
        listed = [
            (spelling, kind if value == spelling else f"{kind}.{value}")
            for kind, name in TERM_LISTS.items()
            for spelling, value in listing.words(name).entries
        ]
        self._homographs = own_or_shipped(pack, HOMOGRAPH)
        self._drugs, self._endings = generic_names(), listing.words(ENDINGS)
        synonyms = list(_synonyms(pack, dict(reversed(listed))))
        self.terms = WordList(listed + [it for it in synonyms if it[0] not in self._homographs])
        #: The class of each word that is a term only in capitals.
        self.capitals = {it.upper(): kind for it, kind in synonyms[::-1] if self._homographs.get(it) == "capitals"}
        #: The first words of the terminology's longer names.
        self.drug_openers = {key.partition(" ")[0] for key in self._drugs if " " in key}
        self.guess = lru_cache(maxsize=50_000)(self._guess)

    def generic_name(self, key: str) -> str | None:
        """What the drug terminology calls a name, unless the pack gives the name another sense."""
        if (generic := self._drugs.get(key)) is None or key in self._homographs:
            return None
        return generic if self.terms.get(key) in (None, *DRUG_CLASSES) else None

    def _guess(self, word: str, lemma: str) -> str:
        """The class of a word that is not listed as it stands: that of its lemma or its ending, or else ""."""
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
        return ""


def _synonyms(pack: Pack, listed: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each synonym and plain name with its class: that of a listed term of the same meaning, or else its list's."""
    for usual, name in SYNONYM_LISTS.items():
        meanings: dict[str, list[str]] = {}
        for spelling, value in own_or_shipped(pack, name).entries:
            meanings.setdefault(str(value), [str(value)]).append(spelling.lower())
        for spellings in meanings.values():
            classes = (listed[it] for it in spellings if type_of(listed.get(it, "")) == type_of(usual) and it in listed)
            kind = next(classes, usual)
            yield from ((spelling, kind) for spelling in spellings)


lexicon_of = lru_cache(maxsize=4)(Lexicon)


def token_of_word(note: Note, word: int) -> int:
    """The token in which a word of the parse begins."""
    return note.tokens.covering(note.parse.start[word], note.parse.end[word])[0]


def word_of_token(note: Note) -> list[int]:
    """For each token, the word of the parse that it begins in."""
    starts = note.parse.start
    return [max(bisect_right(starts, start) - 1, 0) for start in note.tokens.starts]


def term_classes(note: Note) -> tuple[list[str], list[str]]:
    """For each word of the parse, its class of term or "", and its place in a listed term: only, first, next or ""."""
    lexicon, parse, word_of = lexicon_of(note.pack), note.parse, note.derived(word_of_token)
    classes, places = list(map(lexicon.guess, parse.lower, parse.lemma)), [""] * len(parse)
    tokens, lower = note.tokens, parse.lower

    def mark(first: int, last: int, kind: str) -> None:
        classes[first:last] = [kind] * (last - first)
        places[first:last] = ["first", *["next"] * (last - first - 1)] if last - first > 1 else ["only"]

    for start, stop in note.sentences:
        for first, last, value in lexicon.terms.find(tokens.lower, start, stop):
            opening, closing = word_of[first], word_of[last - 1]
            # "pain-free" is no pain, but "left-sided" and "flu-like" are what their last parts make them.
            if tokens.ends[last - 1] >= parse.end[closing] or lower[closing][-1] == ".":
                mark(opening, closing + 1, str(value))
    for word in [word for word, it in enumerate(lower[:-1]) if it in lexicon.drug_openers]:
        for last in (word + 3, word + 2):
            if (
                last <= len(lower)
                and "next" not in places[word:last]
                and lexicon.generic_name(" ".join(lower[word:last]))
            ):
                mark(word, last, DRUG)
    short = dict(lexicon.capitals)
    for name, place in note.derived(definitions).items():
        short[name] = classes[parse.covering(*place)[-1]] or short.get(name, "")
    spellings = set(map(str.lower, short))
    for word in [word for word, it in enumerate(lower) if it in spellings]:
        kind = short.get(tokens.text[parse.start[word] : parse.end[word]])
        if (
            kind
            and places[word] in ("", "only")
            and (lower[word].upper() not in lexicon.capitals or _stands_out(note, word))
        ):
            mark(word, word + 1, kind)
    return classes, places


def _stands_out(note: Note, word: int) -> bool:
    """Whether a word in capitals has small letters near it, in its sentence."""
    parse = note.parse
    first, last = note.sentences[parse.sentence[word]]
    start, end = (
        max(note.tokens.starts[first], parse.start[word] - 30),
        min(note.tokens.ends[last - 1], parse.end[word] + 30),
    )
    return not note.tokens.text[start:end].isupper()


@lru_cache(maxsize=1000)
def type_of(term_class: str) -> str | None:
    """The type of event that a class of term names, if any."""
    kind = term_class.partition(".")[0]
    return None if kind in ("", "other") else kind
