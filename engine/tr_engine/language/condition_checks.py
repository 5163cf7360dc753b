"""Mistakes in one test of a condition."""

import re
from collections.abc import Iterator
from typing import Any

from tr_engine.errors import did_you_mean
from tr_engine.language import syntax
from tr_engine.language.facts import OPERATORS, Fact
from tr_engine.language.pattern_checks import Problem, unknown_name
from tr_engine.language.predicates import means_none
from tr_engine.language.ruleset import RuleSet
from tr_engine.language.upgrading.retired import advice, retired_fact


def check_test(test: syntax.Test, keyword: str, rules: RuleSet, pack: Any) -> Iterator[Problem]:
    """What is wrong with the test's fact, operator or operands."""
    facts = rules.kinds[keyword].facts
    fact = facts.find(test.fact)
    if fact is None:
        mend = did_you_mean(test.fact, [known.name.replace("(N)", "(1)") for known in facts])
        if row := retired_fact(test.fact, keyword):
            mend = advice(row)
        yield test.at, f"unknown fact {test.fact}; {mend or 'docs/facts.md lists the facts'}"
    elif fact.name.endswith("(N)"):
        yield test.at, f"put a number in place of N, as in {fact.name.replace('(N)', '(2)')}"
    elif test.operator not in OPERATORS[fact.kind]:
        if fact.kind == "flag":
            yield test.at, f"{fact.name} is true or false; write it alone, or after not"
        else:
            yield test.at, f"{fact.name} must be followed by {' or '.join(OPERATORS[fact.kind])}"
    else:
        for operand in test.operands:
            if means_none(operand) and test.operator == "is":
                continue
            if message := _operand_problem(operand, fact, rules, pack):
                yield operand.at, message


def _operand_problem(operand: syntax.Quoted | syntax.Name, fact: Fact, rules: RuleSet, pack: Any) -> str | None:
    text = operand.text if isinstance(operand, syntax.Quoted) else operand.name
    if fact.kind == "number":
        return None if re.fullmatch(r"-?\d{1,12}(\.\d+)?", text) else f"{fact.name} is a number, and {text} is not"
    if fact.kind in ("word", "words"):
        if isinstance(operand, syntax.Quoted) or _names_words(text, rules):
            return None
        if text in rules.definitions:
            return f"{text} is a phrase, and a condition takes word lists only"
        return unknown_name(text, rules)
    known = fact.known_values(pack)
    if known and text not in known and text.lower() not in {"none", *map(str.lower, known)}:
        return f"{fact.name} is never {text}; {did_you_mean(text, known)}"
    return None


def _names_words(name: str, rules: RuleSet) -> bool:
    block = rules.definitions.get(name)
    return block.keyword == "words" if block else rules.find_words(name) is not None
