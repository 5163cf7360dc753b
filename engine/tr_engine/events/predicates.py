"""What a predicate says of its subject: "a concern" in "sepsis remains a concern"."""

from collections.abc import Iterator

from tr_engine.analysis.note import Note
from tr_engine.events.scopes import ABSENT, Reach, Scopes
from tr_engine.events.terms import word_of_token
from tr_engine.language.words import engine_words

PREDICATE = engine_words("Predicate", "Predicates, under what they say of their subject.")
LINK = engine_words("PredicateLink", "What may stand between a subject and its predicate, beside adverbs and articles.")
LISTS = (PREDICATE, LINK)

#: What each kind says when it is denied. Any other kind then says nothing.
_DENIED = {"present": ABSENT, "doubted": "doubted", "feared": "feared", "weighed": "rejected", "wanted": "rejected"}
_MODIFIERS = frozenset({"MD", "DT", "JJ", "JJR", "JJS", "RB", "RBR", "RBS"})
#: Before one of these the wording is a modifier or a verb with an object, and no predicate.
_GOES_ON = frozenset({"NN", "NNS", "NNP", "JJ", "DT", "PRP", "PRP$", "VBG", "VBN", "HYPH"})


def predicated(note: Note) -> Iterator[Reach]:
    """The subject of each listed predicate, with what is said of it."""
    scopes, lower, word_of = note.derived(Scopes), note.tokens.lower, note.derived(word_of_token)
    dates = {note.tokens.covering(time.start, time.end)[0] for time in note.document.times}
    for first, last, listed in note.pack.words(PREDICATE).find(lower, 0, len(lower)):
        start, stop = note.sentences[note.sentence_of[first]]
        if last < stop and last not in dates and scopes.tag(last) in _GOES_ON:
            continue
        at, links = _gap_before(note, first, max(start, first - scopes.limits.tokens("predicate")))
        is_terse = "verb" not in links
        # "stroke risk" is a compound, and "fever, a concern" a list.
        if at == start or (is_terse and note.parse.pos[word_of[first]] in ("NOUN", "PROPN")):
            continue
        if kind := _DENIED.get(str(listed)) if "denial" in links else str(listed):
            yield Reach(kind, scopes.just_before(at) if is_terse else scopes.subject(at, at))


def _gap_before(note: Note, at: int, start: int) -> tuple[int, set[str]]:
    """Where the words that lead up to a predicate begin, and the kinds of link among them."""
    scopes, listed, links = note.derived(Scopes), note.pack.words(LINK), set()
    while at > start and not scopes.type_at(at - 1):
        if link := listed.get(note.tokens.lower[at - 1]):
            links.add(str(link))
        elif scopes.tag(at - 1) not in _MODIFIERS:
            break
        at -= 1
    return at, links
