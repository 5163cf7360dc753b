"""What the pack's clinical word lists say of each word of a note."""

from bisect import bisect_right
from functools import lru_cache

from tr_engine.analysis.note import Note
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

_LONGEST_ENDING = 10


class Lexicon:
    """A pack's terms. A term's class is its type and its value in the list, as in "TREATMENT.drug"."""

    def __init__(self, pack: Pack) -> None:
        if not any(pack.words(name).entries for name in TERM_LISTS.values()):
            # The tagger was trained with these lists, and is poor without any.
            pack = Pack.load()
        self.terms = WordList(
            (spelling, kind if value == spelling else f"{kind}.{value}")
            for kind, name in TERM_LISTS.items()
            for spelling, value in pack.words(name).entries
        )
        self._endings = pack.words(ENDINGS)
        self.guess = lru_cache(maxsize=50_000)(self._guess)

    def _guess(self, word: str, lemma: str) -> str:
        """The class of a word that is not listed as it stands: that of its lemma or its ending, or else ""."""
        if known := self.terms.get(lemma) or (len(word) > 4 and self.terms.get(word.removesuffix("s"))):
            return str(known)
        for form in (word, word.removesuffix("s")):
            for size in range(min(_LONGEST_ENDING, len(form) - 2), 1, -1):
                if known := self._endings.get(form[-size:]):
                    return str(known)
        return ""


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
    tokens = note.tokens
    for start, stop in note.sentences:
        for first, last, value in lexicon.terms.find(tokens.lower, start, stop):
            opening, closing = word_of[first], word_of[last - 1]
            # "pain-free" is no pain, but "left-sided" and "flu-like" are what their last parts make them.
            if tokens.ends[last - 1] < parse.end[closing] and parse.lower[closing][-1] != ".":
                continue
            count = closing + 1 - opening
            classes[opening : closing + 1] = [str(value)] * count
            places[opening : closing + 1] = ["first", *["next"] * (count - 1)] if count > 1 else ["only"]
    return classes, places


@lru_cache(maxsize=1000)
def type_of(term_class: str) -> str | None:
    """The type of event that a class of term names, if any."""
    kind = term_class.partition(".")[0]
    return None if kind in ("", "other") else kind
