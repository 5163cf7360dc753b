"""Conditions, compiled to functions from a batch to the bitset of instances that meet them."""

import operator
from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import compress
from sys import intern
from typing import Any

from tr_engine.language import syntax
from tr_engine.language.batch import Batch, Keys
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.tokens import split_words
from tr_engine.language.words import WordList
from tr_learners.bitsets import bits, members

Predicate = Callable[[Batch], int]
#: Whether one value of a fact passes a test.
Accepts = Callable[[Any], object]
Lists = Callable[[str], WordList | None]
Words = tuple[str, ...]

COMPARISONS = {"is": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_REMEMBERED_VALUES = 500

# The names by which a rule can ask for a value, for each kind of fact.
_NAMES: dict[str, Keys] = {
    "word": lambda word: (None if word is None else str(word).lower(),),
    "label": lambda label: (str(label).lower(),),
    "labels": lambda labels: map(str.lower, labels or ["none"]),
}

# How a run of words is indexed for each operator, and how a spelling of several words is then confirmed.
_WORD_TESTS: dict[str, tuple[Keys, Callable[[Words, Words], bool]]] = {
    "starts": (operator.itemgetter(slice(1)), lambda words, spelling: words[: len(spelling)] == spelling),
    "ends": (operator.itemgetter(slice(-1, None)), lambda words, spelling: words[-len(spelling) :] == spelling),
    "has": (set, lambda words, spelling: f" {' '.join(spelling)} " in f" {' '.join(words)} "),
}


def compile_condition(condition: syntax.Condition, facts: Vocabulary, lists: Lists) -> Predicate:
    """The predicate for a condition that has passed the checks."""
    if isinstance(condition, syntax.Test):
        fact = facts.find(condition.fact)
        assert fact is not None
        return _remembered(fact, condition, lists)
    if isinstance(condition, syntax.Not):
        inner = compile_condition(condition.part, facts, lists)
        return lambda batch: batch.everyone & ~inner(batch)
    parts = [compile_condition(part, facts, lists) for part in condition.parts]
    if len(parts) == 1:
        return parts[0]

    def any_of(batch: Batch) -> int:
        mask = 0
        for part in parts:
            if (mask := mask | part(batch)) == batch.everyone:
                break
        return mask

    def all_of(batch: Batch) -> int:
        mask = batch.everyone
        for part in parts:
            if not (mask := mask & part(batch)):
                break
        return mask

    return any_of if isinstance(condition, syntax.AnyOf) else all_of


def means_none(operand: syntax.Quoted | syntax.Name) -> bool:
    """Whether the operand is `none`, which stands for no value. In quotes it is the word."""
    return isinstance(operand, syntax.Name) and operand.name.lower() == "none"


def spellings_of(test: syntax.Test, fact: Fact, lists: Lists) -> list[str]:
    """The texts that a test's operands stand for, with word lists spelt out."""
    texts: list[str] = []
    for operand in test.operands:
        if isinstance(operand, syntax.Quoted):
            texts.append(operand.text)
        elif fact.kind in ("number", "word", "words") and means_none(operand):
            continue
        elif fact.kind in ("word", "words") and (listed := lists(operand.name)):
            texts += (spelling for spelling, _ in listed.entries)
        else:
            texts.append(operand.name)
    return [text.lower() for text in texts]


def _remembered(fact: Fact, test: syntax.Test, lists: Lists) -> Predicate:
    """A test that is compiled on first use, and evaluated once a batch however many rules or mounts hold it."""
    innermost = fact
    while innermost.inner:
        innermost = innermost.inner
    asked = test.written.removeprefix(fact.name.removesuffix(innermost.name))
    # Strings keep their hashes, and a key is looked up for every rule of every batch.
    key, inner_key = (intern(f"{id(it)} {it.name}: {asked}") for it in (fact, innermost))
    compiled: list[Predicate] = []

    def evaluate(batch: Batch) -> int:
        mask: int | None = batch.memo.get(inner_key)
        if mask is None:
            if not compiled:
                compiled.append(_compile_test(test, innermost, lists))
            mask = batch.memo[inner_key] = compiled[0](batch)
        return mask

    def holds(batch: Batch) -> int:
        mask: int | None = batch.memo.get(key)
        if mask is None:
            mask = batch.memo[key] = batch.meeting(fact, evaluate)
        return mask

    return holds


def value_test(test: syntax.Test, fact: Fact, lists: Lists) -> Accepts:
    """What a test asks of one value of its fact."""
    if fact.kind == "flag":
        return bool
    texts = spellings_of(test, fact, lists)
    if fact.kind == "words" and test.operator == "is":
        return _wanted(test, fact, texts).__contains__
    if fact.kind == "words":
        (keys, confirms), by_key = _WORD_TESTS[test.operator], _by_key(test.operator, texts)
        lacks = by_key.keys().isdisjoint
        return lambda words: (
            not lacks(words) and any(confirms(words, it) for key in keys(words) for it in by_key.get(key, ()))
        )
    # The same few values come in every note.
    return lru_cache(_REMEMBERED_VALUES)(_simple_test(test, fact, texts))


def _simple_test(test: syntax.Test, fact: Fact, texts: list[str]) -> Accepts:
    if fact.kind == "number":
        compare, bounds = COMPARISONS[test.operator], [float(text) for text in texts]
        absent = any(map(means_none, test.operands))
        return lambda it: (
            any(compare(it, bound) for bound in bounds) if isinstance(it, int | float) else absent and it is None
        )
    if test.operator in ("starts", "ends"):
        affixes, has_affix = tuple(texts), str.startswith if test.operator == "starts" else str.endswith
        return lambda value: value is not None and has_affix(str(value).lower(), affixes)
    wanted = _wanted(test, fact, texts)
    return lambda value: not wanted.isdisjoint(_NAMES[fact.kind](value))


def _wanted(test: syntax.Test, fact: Fact, texts: list[str]) -> frozenset[object]:
    """The values that `is` accepts."""
    absent = [() if fact.kind == "words" else None] if any(map(means_none, test.operands)) else []
    return frozenset([*(map(split_words, texts) if fact.kind == "words" else texts), *absent])


def _by_key(how: str, texts: list[str]) -> dict[Hashable, list[Words]]:
    """Spellings, under the token by which an operator looks each up."""
    by_key: dict[Hashable, list[Words]] = {}
    for spelling in filter(None, map(split_words, texts)):
        by_key.setdefault(spelling[-1 if how == "ends" else 0], []).append(spelling)
    return by_key


def _compile_test(test: syntax.Test, fact: Fact, lists: Lists) -> Predicate:
    """A test of a whole batch. Words and labels are looked up in an index; other values are tried in turn."""
    if fact.kind == "flag":
        return lambda batch: sum(compress(bits(len(batch)), batch.column(fact)))
    texts = spellings_of(test, fact, lists)
    if fact.kind == "words" and test.operator != "is":
        return _holding(fact, test.operator, _by_key(test.operator, texts))
    if fact.kind == "words":
        return _among(_wanted(test, fact, texts), lambda batch: batch.by_value(fact))
    if fact.kind in _NAMES and test.operator in ("is", "has"):
        names = _NAMES[fact.kind]
        return _among(_wanted(test, fact, texts), lambda batch: batch.by_key(fact, names))
    accepts = value_test(test, fact, lists)

    def where(batch: Batch) -> int:
        index = batch.by_value(fact)
        return sum(compress(index.values(), map(accepts, index)))

    return where


def _among(wanted: frozenset[object], index_of: Callable[[Batch], dict[object, int]]) -> Predicate:
    def among(batch: Batch) -> int:
        index, mask = index_of(batch), 0
        for key in wanted.intersection(index) if len(index) <= len(wanted) else index.keys() & wanted:
            mask |= index[key]
        return mask

    return among


def _holding(fact: Fact, how: str, by_key: dict[Hashable, list[Words]]) -> Predicate:
    keys, confirms = _WORD_TESTS[how]

    def holding(batch: Batch) -> int:
        index, mask = batch.by_key(fact, keys), 0
        for key in by_key.keys() & index.keys():
            for spelling in by_key[key]:
                if len(spelling) == 1:
                    mask |= index[key]
                    continue
                suspects = index[key] & ~mask & (index.get(spelling[-1], 0) if how == "has" else -1)
                if suspects:
                    column = batch.column(fact)
                    mask |= sum(1 << place for place in members(suspects) if confirms(column[place], spelling))
        return mask

    return holding
