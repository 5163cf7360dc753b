"""Explicit discourse relations: a connective from the pack, with its two arguments from the parse."""

from collections.abc import Iterator
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.language.words import engine_words

SUBORDINATOR = engine_words("Subordinator", "Connectives that open a dependent clause, by discourse sense.")
COORDINATOR = engine_words("Coordinator", "Connectives that join two clauses as equals, by discourse sense.")
ADVERBIAL = engine_words("DiscourseAdverbial", "Connectives that tie a clause to what came before, by discourse sense.")


class Relation(NamedTuple):
    """`arg1` SENSE `arg2`, over ranges of words. As in the PDTB, `arg2` is the one that the connective belongs to."""

    sense: str
    explicit: bool
    arg1: range
    arg2: range

    def joins(self, one: int, other: int) -> bool:
        """Whether `one` is in the first argument and `other` in the second, which the first may surround."""
        return other in self.arg2 and one in self.arg1 and one not in self.arg2


def explicit_relations(note: Note, sentence: int) -> list[Relation]:
    """The relations whose connective is in this sentence, subordinate, adverbial and coordinate in that order."""
    return [*_subordinate(note, sentence), *_adverbial(note, sentence), *_coordinate(note, sentence)]


def _connectives(note: Note, name: str, sentence: int) -> Iterator[tuple[int, int, str]]:
    """For each listed connective: its end, its highest word in the parse, and its sense."""
    parse, words = note.parse, note.parse.words_of(sentence)
    for first, last, sense in note.pack.words(name).find(parse.lower, words.start, words.stop):
        yield last, min(range(first, last), key=parse.depth.__getitem__), str(sense)


def _subordinate(note: Note, sentence: int) -> Iterator[Relation]:
    parse = note.parse
    for last, top, sense in _connectives(note, SUBORDINATOR, sentence):
        clause = parse.head[last - 1]
        if clause < last:
            clause = parse.head[top]
        if clause < last or not parse.is_predicate(clause) or parse.head[clause] == ROOT:
            continue
        if parse.dep[last - 1] == "case" or parse.dep[clause] in ("conj", "ccomp"):
            continue
        main = parse.governing_verb(parse.head[clause])
        main = parse.head[clause] if main is None else main
        if sense == "succession_or_cause":
            sense = "succession" if "perfect" in parse.verb_form(main).aspect else "cause"
        yield Relation(sense, True, _own_clause(note, main, clause), range(*parse.extent[clause]))


def _own_clause(note: Note, verb: int, dependent: int) -> range:
    """A verb's words, without the clauses joined on after both it and `dependent`."""
    parse = note.parse
    first, last = parse.extent[verb]
    for child in parse.children[verb]:
        if child > max(verb, dependent) and parse.dep[child] in ("conj", "parataxis") and _has_subject(note, child):
            return range(first, parse.extent[child][0])
    return range(first, last)


def _has_subject(note: Note, verb: int) -> bool:
    return note.parse.child(verb, "nsubj", "nsubj:pass", "expl") is not None


def _adverbial(note: Note, sentence: int) -> Iterator[Relation]:
    parse, words = note.parse, note.parse.words_of(sentence)
    for last, top, sense in _connectives(note, ADVERBIAL, sentence):
        if parse.dep[top] in ("amod", "compound", "det") or _takes_complement(note, top, last):
            continue
        host = top
        while parse.head[host] != ROOT and (host == top or not (parse.is_predicate(host) or parse.dep[host] == "conj")):
            host = parse.head[host]
        before = [child for child in parse.children[host] if child < top and parse.is_predicate(child)]
        if parse.dep[host] in ("conj", "parataxis", "advcl", "acl:relcl") and parse.head[host] < top:
            first, end = parse.extent[host]
            yield Relation(sense, True, range(parse.extent[parse.head[host]][0], first), range(first, end))
        elif follows_on(note, sentence) and not any(parse.marker(clause) == "if" for clause in before):
            yield Relation(sense, True, parse.words_of(sentence - 1), words)


def _takes_complement(note: Note, top: int, last: int) -> bool:
    """Whether the words are a preposition here, as in "as a result of" and "after that fall"."""
    parse = note.parse
    if parse.dep[top] in ("case", "mark"):
        return True
    return last < len(parse) and parse.lower[last] in ("of", "to", "than") and parse.pos[last] != "PART"


def _coordinate(note: Note, sentence: int) -> Iterator[Relation]:
    parse = note.parse
    for _, top, sense in _connectives(note, COORDINATOR, sentence):
        clause = parse.head[top]
        if clause < top or not parse.is_predicate(clause):
            continue
        first, last = parse.extent[clause]
        if parse.dep[clause] in ("conj", "parataxis"):
            yield Relation(sense, True, range(parse.extent[parse.head[clause]][0], first), range(first, last))
        elif first == top and parse.head[clause] == ROOT and follows_on(note, sentence):
            yield Relation(sense, True, parse.words_of(sentence - 1), range(first, last))


def follows_on(note: Note, sentence: int) -> bool:
    """Whether a sentence comes after another of its own section, the heading aside."""
    if sentence == 0:
        return False
    first = note.sentences[sentence][0]
    return any(
        map(str.isalnum, note.tokens.lower[max(note.section_at(first).body, note.sentences[sentence - 1][0]) : first])
    )
