"""What the head of an enumeration says of its items: "options" in "the options are surgery and radiation"."""

from collections.abc import Iterator

from tr_engine.analysis.note import Note
from tr_engine.events.grammar import grammar_roles
from tr_engine.events.scopes import Reach, Scopes
from tr_engine.events.terms import word_of_token
from tr_engine.language.words import engine_words

HEAD = engine_words("ListHead", "Nouns that head an enumeration, under what they say of its items.")
ENUMERATOR = engine_words("Enumerator", "Wordings that lead from the head of an enumeration to its items.")
LISTS = (HEAD, ENUMERATOR)

#: The further kind of an item whose head is someone's own: "her side effects".
OWNED = "owned"


def enumerated(note: Note) -> Iterator[Reach]:
    """The items under each listed head, with what it says of them."""
    scopes, lower, parse = note.derived(Scopes), note.tokens.lower, note.parse
    for first, last, kind in note.pack.words(HEAD).find(lower, 0, len(lower)):
        stop = note.sentences[note.sentence_of[first]][1]
        owner = parse.child(note.derived(word_of_token)[last - 1], "nmod:poss")
        for opening in _openings(note, last, stop):
            items = scopes.whole_list(opening, stop)
            yield Reach(str(kind), items)
            if owner is not None and note.derived(grammar_roles)[owner] != "impersonal":
                yield Reach(OWNED, items)


def _openings(note: Note, first: int, stop: int) -> Iterator[int]:
    """The tokens at which items may begin. There are two in "the differential is broad and includes"."""
    scopes, enumerators = note.derived(Scopes), note.pack.words(ENUMERATOR)
    in_relative_clause = is_past_subject = False
    for at in range(first, min(first + scopes.limits.tokens("list head"), stop)):
        tag = scopes.tag(at)
        if found := enumerators.matches(note.tokens.lower, at, stop):
            last, how = found[-1]
            # A copula before a participle is an auxiliary: "the risks were explained".
            is_inner = in_relative_clause and scopes.tag(at - 1) == "WDT"
            equates = not (is_past_subject or is_inner or last == stop or scopes.tag(last)[:2] == "VB")
            if how != "equating" or equates:
                yield last
            is_past_subject = True
        elif tag == "WDT":
            in_relative_clause = True
        elif tag in ("PRP", "WP") or scopes.ends(at, "all") or (scopes.is_verb(at) and tag != "MD"):
            if not in_relative_clause:
                return
        elif tag in ("CC", ","):
            is_past_subject = True
