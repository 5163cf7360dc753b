"""Mending the tagger's spans, so that each is a whole phrase that names something."""

import re
from collections.abc import Sequence

from tr_engine.analysis.note import Note
from tr_engine.events.grammar import grammar_roles
from tr_engine.events.outlook import ORDER_WORD
from tr_engine.events.terms import term_classes, type_of, word_of_token
from tr_engine.events.word_features import phrase_heads_of
from tr_engine.language.words import engine_words
from tr_learners.sequence import Tagged

BREAK = engine_words("PhraseBreak", "Words that lie inside no event's phrase, though a parser may put them there.")
NAMELESS = engine_words("NamelessTerm", "Terms that name nothing when they stand alone, such as `unit`.")

_WIDE_GAP = re.compile(r"(?<=\S)(?: {0,2}\t|   )[ \t]*+(?=\S)")
_QUALITY = "other.quality"
_FILLERS = frozenset({"CC", "TO", "DT", "IN", "PRP", "PRP$", "MD", "WDT", "LS"})


def openings(note: Note) -> set[int]:
    """The words into which no event runs on: those after a sentence, a cell, a tab, a wide gap or a `PhraseBreak`."""
    word_of = note.derived(word_of_token)
    wide = (note.tokens.covering(gap.end(), gap.end() + 1)[0] for gap in _WIDE_GAP.finditer(note.tokens.text))
    cells = (cell.first for row in note.layout.rows for cell in row.cells if cell.first < cell.last)
    breaks = note.pack.words(BREAK).find(note.parse.lower, 0, len(note.parse) - 1)
    beside = {word for first, last, _ in breaks for word in (first, last)}
    return beside | {word_of[token] for token in (*(first for first, _ in note.sentences), *cells, *wide)}


def joined(note: Note, spans: Sequence[Tagged], fixed: Sequence[Tagged]) -> list[Tagged]:
    """The spans, each made one with the next if it only modifies it or shares a term. A `fixed` run keeps its label."""
    heads, settled = note.derived(phrase_heads_of), {word for it in fixed for word in range(it.first, it.last)}
    places = note.derived(term_classes)[1]
    whole: list[Tagged] = []
    for span in reversed(spans):
        touches = whole and span.last == whole[-1].first and span.last not in note.derived(openings)
        shares_term = touches and places[span.last] == "next" and span.label == whole[-1].label
        modifies = touches and span.last <= heads[span.last - 1] < whole[-1].last and not _is_verb(note, span.last - 1)
        if shares_term or (modifies and settled.isdisjoint(range(span.first, span.last))):
            whole[-1] = whole[-1]._replace(first=span.first)
        else:
            whole.append(span)
    return whole[::-1]


def trimmed(note: Note, first: int, last: int) -> range:
    """The words without marks and small words at either end, unless these are part of a term."""
    parse, (classes, places) = note.parse, note.derived(term_classes)

    def is_filler(word: int) -> bool:
        return not places[word] and (parse.tag[word] in _FILLERS or not any(map(str.isalnum, parse.lower[word])))

    def is_fragment(word: int) -> bool:
        """Whether it is the tail of something written as one word, as the "1" of "S1" is."""
        start = parse.start[word]
        return not places[word] and note.tokens.text[start - 1 : start].isalnum()

    def is_owner(word: int) -> bool:
        """Whether it is the person whose event follows, as in "dad MI"."""
        return places[word] == "only" and classes[word] == "other.person" and word + 1 < last

    def trails(word: int) -> bool:
        """Whether a verb or particle hangs on a problem, as in "tumor blocking" and "pain down"."""
        loose = not classes[word] and parse.tag[word] in ("VBG", "RP", "RB")
        return loose and parse.pos[word - 1] == "NOUN" and type_of(classes[word - 1]) == "PROBLEM"

    # "developed pneumonia" is the pneumonia.
    governs = parse.head[last - 1] == first and parse.dep[last - 1] == "obj"
    # With no subject, the "left" of "Left TKA" is a side.
    governs = governs and (classes[first] != "other.side" or parse.child(first, "nsubj") is not None)
    tells = _is_verb(note, first) or (parse.pos[first] == "VERB" and type_of(classes[first]) == "OCCURRENCE")
    orders = first in note.derived(openings) and parse.lower[first] in note.pack.words(ORDER_WORD)
    if (
        (governs or tells or (orders and classes[first] != "other.manner"))
        and last - first > 1
        and places[first] != "first"
        and type_of(classes[last - 1]) in ("PROBLEM", "TREATMENT", "TEST")
    ):
        first += 1
    while first < last and (is_filler(first) or is_fragment(first) or is_owner(first)):
        first += 1
    while first < last and (
        is_filler(last - 1)
        or note.derived(grammar_roles)[last - 1] == "part"
        or (last - first > 1 and trails(last - 1))
    ):
        last -= 1
    return range(first, last)


def characters(note: Note, words: range) -> tuple[int, int]:
    """The start and end of the words. A final full stop is theirs only if they hold another, as "b.i.d." does."""
    parse = note.parse
    final = parse.lower[words[-1]]
    return parse.start[words[0]], parse.end[words[-1]] - (final.find(".") == len(final) - 1 > 0)


def is_nameless(note: Note, words: range) -> bool:
    """Whether the words are just one `NamelessTerm`."""
    return " ".join(note.parse.lower[words.start : words.stop]) in note.pack.words(NAMELESS)


def has_term(note: Note, words: range) -> bool:
    """Whether one of the words is a listed term, or has the ending of one."""
    return any(map(type_of, note.derived(term_classes)[0][words.start : words.stop]))


def names_something(note: Note, words: range) -> bool:
    """Whether words with no term may be an event: no number, stray adjective, body part or everyday word."""
    parse, classes = note.parse, note.derived(term_classes)[0]
    final = words[-1]
    if note.derived(phrase_heads_of)[final] != final or is_nameless(note, words):
        return False
    if classes[final]:
        # "poor appetite" and "slid off the bed", but not "hypoglossal nerve".
        return len(words) > 1 and (
            classes[words[0]] == _QUALITY or (not classes[words[0]] and parse.is_predicate(words[0]))
        )
    if len(words) == 1 and parse.pos[final] not in ("NOUN", "PROPN") and parse.tag[final] != "VBD":
        return False
    return any(not classes[word] and any(map(str.isalpha, parse.lower[word])) for word in words)


def _is_verb(note: Note, word: int) -> bool:
    return type_of(note.derived(term_classes)[0][word]) == "EVIDENTIAL"
