"""Imperatives, and what each asks for. A parser trained on prose takes most of them for nouns."""

from collections.abc import Iterator

from tr_engine.analysis.note import Note
from tr_engine.events import cues
from tr_engine.events.grammar import GRAMMAR
from tr_engine.events.scopes import Reach, Scopes
from tr_engine.language.words import engine_words

IMPERATIVE = engine_words("Imperative", "Verbs that open an order, under what they say of their object.")
OPENING = engine_words("ClauseOpening", "Marks and words after which an order may begin.")
LISTS = (IMPERATIVE, OPENING)

#: The kind of the verb of an order, and that of what it brings in.
IMPERATIVE_VERB, ORDERED = "imperative", "ordered"


def ordered(note: Note) -> Iterator[Reach]:
    """The verb of each order, and the tokens of what it asks for."""
    lower, previous, reach = note.tokens.lower, None, note.derived(Scopes).limits.tokens("order")
    for first, last, kind in note.pack.words(IMPERATIVE).find(lower, 0, len(lower)):
        sentence = note.sentence_of[first]
        start, stop = note.sentences[sentence]
        if not _opens_clause(note, first, start, follows_order=previous == sentence):
            continue
        if (objects := _objects(note, last, min(stop, last + reach), changes=kind == "changing")) is not None:
            previous = sentence
            if kind != "keeping":
                yield Reach(IMPERATIVE_VERB, range(first, last))
                yield Reach(ORDERED, objects)


def _opens_clause(note: Note, at: int, start: int, follows_order: bool) -> bool:
    scopes, lower, openings = note.derived(Scopes), note.tokens.lower, note.pack.words(OPENING)
    while at > start and openings.get(lower[at - 1]) == "adverb":
        at -= 1
    if at == start:
        return True
    opening = openings.get(lower[at - 1])
    if opening == "weak":
        # In "they rest and take aspirin" the second verb shares the subject of the first.
        before = range(max(start, at - scopes.limits.tokens("order")), at)
        return follows_order or not any(scopes.is_verb(it) or scopes.tag(it) == "TO" for it in before)
    return opening is not None and (lower[at - 1] != "-" or bool(note.tokens.gaps[at - 1]) or at - 1 == start)


def _objects(note: Note, first: int, stop: int, changes: bool) -> list[int] | None:
    """The tokens that an order brings in. None if a verb follows them, which makes them its subject."""
    scopes, lower, pack = note.derived(Scopes), note.tokens.lower, note.pack
    grammar, links, verbs = pack.words(GRAMMAR), pack.words(cues.LINKING), pack.words(IMPERATIVE)
    reached: list[int] = []
    paused, is_first_item = changes, True
    for at in range(first, stop):
        tag, role = scopes.tag(at), grammar.get(lower[at])
        if scopes.ends(at, "all", "phrase") or scopes.has_clause_cue(at) or tag in ("WDT", "WRB"):
            break
        if at > first and (scopes.is_verb(at) or (tag == "VBN" and scopes.type_at(at - 1) and not paused)):
            return None if is_first_item and not paused else reached
        if lower[at] in links:
            paused, is_first_item = changes and not reached, False
        elif not is_first_item and verbs.get(lower[at]) in ("keeping", "changing"):
            break
        elif role == "infinitive":
            paused = at + 1 < stop and scopes.tag(at + 1) == "VB" and not scopes.type_at(at + 1)
        elif tag == "IN" and role != "part" and not scopes.type_at(at):
            # The verb's own preposition leads to its object: "send her for".
            paused = paused or not (at == first or (at == first + 1 and scopes.tag(first)[:3] == "PRP"))
        elif not paused:
            reached.append(at)
    return reached
