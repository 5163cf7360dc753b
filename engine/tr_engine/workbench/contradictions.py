"""Conditions that cannot hold. Facts are taken to be independent, so every contradiction found is a real one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from tr_engine.language import syntax
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.predicates import compile_condition, means_none, spellings_of
from tr_engine.language.rule import Rule
from tr_engine.language.tokens import split_words
from tr_engine.pack import Pack

#: A test, and whether it must hold or fail.
Demand = tuple[syntax.Test, bool]

_MOST_WAYS = 256


def contradiction(rule: Rule, pack: Pack) -> syntax.Test | None:
    """If the rule's conditions can never hold, a test that is part of the reason."""
    clash = None
    for demands in _ways(syntax.AllOf(rule.block.conditions), True):
        by_name: dict[str, list[Demand]] = {}
        for demand in demands:
            by_name.setdefault(demand[0].fact, []).append(demand)
        by_fact = ((rule.kind.facts.find(name), asked) for name, asked in by_name.items())
        clash = next((asked[-1][0] for fact, asked in by_fact if fact and not _can(fact, asked, pack)), None)
        if clash is None:
            break
    return clash


def _ways(condition: syntax.Condition, wanted: bool) -> list[list[Demand]]:
    """Each set of demands that gives the condition the wanted answer. Past a limit, demands are left out."""
    if isinstance(condition, syntax.Test):
        return [[(condition, wanted)]]
    if isinstance(condition, syntax.Not):
        return _ways(condition.part, not wanted)
    parts = [_ways(part, wanted) for part in condition.parts]
    if isinstance(condition, syntax.AnyOf) == wanted:
        return [way for part in parts for way in part]
    ways: list[list[Demand]] = [[]]
    for part in parts[:_MOST_WAYS]:
        if len(ways) * len(part) <= _MOST_WAYS:
            ways = [way + more for way in ways for more in part]
    return ways


def _can(fact: Fact, demands: Sequence[Demand], pack: Pack) -> bool:
    if any(_overflows(fact, test, pack) for test, wanted in demands if wanted):
        return False
    if len(demands) == 1 and demands[0][0].operator in ("", "is"):
        return True
    values = _telling_values(fact, demands, pack)
    if values is None:
        return not any(_rules_out(fact, demands, test, pack) for test, wanted in demands if wanted)
    trial = Vocabulary("trial")
    trial.add(replace(fact, name=demands[0][0].fact, compute=lambda _, value: value, mount=None, inner=None))
    asked: list[syntax.Condition] = [test if wanted else syntax.Not(test) for test, wanted in demands]
    return bool(compile_condition(syntax.AllOf(asked), trial, pack.ruleset.find_words)(Batch(trial, None, values)))


def _overflows(fact: Fact, test: syntax.Test, pack: Pack) -> bool:
    """Whether each spelling has more tokens than the fact can hold, as in `left(1) has "due to"`."""
    window = re.search(r"\b(?:left|right)\((\d+)\)$", fact.name)
    if window is None or any(map(means_none, test.operands)):
        return False
    return all(len(split_words(text)) > int(window[1]) for text in spellings_of(test, fact, pack.ruleset.find_words))


def _telling_values(fact: Fact, demands: Sequence[Demand], pack: Pack) -> list[Any] | None:
    """Values of which one meets the demands if any value does, or None where no such list is short."""
    lists = pack.ruleset.find_words
    if fact.kind == "flag":
        return [True, False]
    if fact.kind in ("number", "label"):
        texts = [text for test, _ in demands for text in spellings_of(test, fact, lists)]
        if fact.kind == "label":
            return [None, *(fact.known_values(pack) or [*texts, " "])]
        bounds = sorted(map(float, texts)) or [0.0]
        return [None, bounds[0] - 1, *bounds, *((low + high) / 2 for low, high in pairwise(bounds)), bounds[-1] + 1]
    exact = next((test for test, wanted in demands if wanted and test.operator == "is"), None)
    if exact is None or fact.kind == "labels":
        return None
    texts = spellings_of(exact, fact, lists)
    return [None, *texts] if fact.kind == "word" else [(), *map(split_words, texts)]


def _rules_out(fact: Fact, demands: Sequence[Demand], needed: syntax.Test, pack: Pack) -> bool:
    """Whether each spelling that would meet a test is one that another demand forbids."""
    lists = pack.ruleset.find_words
    forbidden = {""} if fact.kind == "words" else set()
    for test, wanted in demands:
        if not wanted and (test.operator == needed.operator or test.operator == "has"):
            forbidden.update(spellings_of(test, fact, lists))
    return forbidden.issuperset(spellings_of(needed, fact, lists))
