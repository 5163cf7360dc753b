"""The simple tests that a suggested rule is made of. Each says something that a linguist could stand behind."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tr_engine.evaluation.ranking.table import CaseTable
from tr_engine.language import syntax
from tr_engine.language.facts import Fact
from tr_engine.language.predicates import compile_condition
from tr_engine.pack import Pack

#: A word or a label is used only if this many documents have it, so that a rule quotes no one note.
DOCUMENTS_PER_VALUE = 3
_CLAUSES_PER_FACT = 150
_LONGEST_PHRASE = 3
#: A class of words that more than this share of the cases have is no cue.
_WIDEST_CLASS = 0.1
#: These go with a label only by the habits of a corpus.
_EMPTY_WORDS = frozenset(["a", "an", "the", "be", "have", "."])
_BARE_LABEL = re.compile(r"(?!(?i:and|or|not)$)[A-Za-z]\w*(?:[-:]\w+)*\$?")
_QUOTABLE = re.compile(r"(?:[^\W\d]|[ ,;:()/<>.'=+-]){0,32}")

#: An operator and its operand, as written.
_Test = tuple[str, str]


class Clause(NamedTuple):
    """A test as a rule would write it, and the bitset of cases that meet it."""

    fact: str
    text: str
    cases: int
    #: What it adds to the name of a rule.
    word: str
    #: It names words, or a class of words from a list. A rule needs one such test; the others only narrow it.
    is_cue: bool


def clauses(table: CaseTable, pack: Pack, targets: NDArray[np.bool_]) -> list[Clause]:
    """The tests that the target cases of several documents meet. Of two with the same cases, the shorter is kept."""
    found: dict[int, Clause] = {}
    for fact in (it for it in table.facts if _is_telling(table, it)):
        for operator, operand in _frequent_tests(table, fact, pack, targets):
            for clause in _clauses_of(table, fact, operator, operand):
                known = found.setdefault(clause.cases, clause)
                found[clause.cases] = min(known, clause, key=lambda it: len(it.text))
    return [clause for cases, clause in found.items() if cases not in (0, table.batch.everyone)]


def _is_telling(table: CaseTable, fact: Fact) -> bool:
    """Counts, parse paths, other tasks' choices and wide stretches of text go with a label, and explain nothing."""
    if "path" in fact.name or fact.name.endswith("_source"):
        return False
    if fact.kind in ("label", "labels"):
        return bool(fact.values or (fact.uses and fact.kind == "label" and fact.feature is True))
    if fact.kind == "words" and not _is_between(fact):
        column = table.batch.stored(fact)
        lengths = np.array([len(it) if isinstance(it, tuple) else 0 for it in column.values])[column.codes]
        return fact.feature is True and bool(np.mean(lengths) <= _LONGEST_PHRASE)
    return fact.kind != "number"


def _is_between(fact: Fact) -> bool:
    return fact.name.endswith("between")


def _frequent_tests(table: CaseTable, fact: Fact, pack: Pack, targets: NDArray[np.bool_]) -> list[_Test]:
    column, known = table.batch.stored(fact), fact.known_values(pack)
    documents_of: defaultdict[int, set[int]] = defaultdict(set)
    for code, document in zip(column.codes[targets].tolist(), table.sites.documents[targets].tolist(), strict=True):
        documents_of[code].add(document)
    support: defaultdict[_Test, set[int]] = defaultdict(set)
    for code, documents in documents_of.items():
        for test in _tests_of(fact, column.values[code], known):
            support[test] |= documents
    frequent = [test for test, documents in support.items() if len(documents) >= DOCUMENTS_PER_VALUE]
    writable = [test for test in frequent if not test[1].startswith('"') or _QUOTABLE.fullmatch(test[1][1:-1])]
    return sorted(writable, key=lambda test: (-len(support[test]), test))[:_CLAUSES_PER_FACT]


def _tests_of(fact: Fact, value: Any, known: list[str]) -> Iterator[_Test]:
    """The tests that one value of a fact meets."""
    if fact.kind == "flag":
        yield from [("", "")] if value else []
    elif value is None or not value:
        return
    elif fact.kind == "word":
        yield from [("is", f'"{value}"')] if value not in _EMPTY_WORDS and str(value)[:1].isalpha() else []
    elif fact.kind == "words":
        runs = [("is", value)] if len(value) <= _LONGEST_PHRASE else []
        if _is_between(fact):
            runs += [run for size in (1, 2) for run in (("starts", value[:size]), ("ends", value[-size:]))]
        else:
            runs += [("has", (word,)) for word in value]
        for operator, words in runs:
            if any(word not in _EMPTY_WORDS and (word.isalpha() or operator == "is") for word in words):
                yield operator, f'"{" ".join(words)}"'
    else:
        for label in map(str, value if fact.kind == "labels" else [value]):
            if label != "none" and (label in known if known else " " not in label):
                yield "has" if fact.kind == "labels" else "is", label if _BARE_LABEL.fullmatch(label) else f'"{label}"'


def _clauses_of(table: CaseTable, fact: Fact, operator: str, operand: str) -> Iterator[Clause]:
    text = f"{fact.name} {operator} {operand}".strip()
    quoted = operand.startswith('"')
    operands = [syntax.Quoted(operand[1:-1], 0) if quoted else syntax.Name(operand, 0)] if operand else []
    test = syntax.Test(fact.name, operator, operands, 0, text)
    cases = compile_condition(test, table.task.facts, lambda _: None)(table.batch)
    says_more = fact.kind != "flag" and any(map(str.isalpha, operand))
    word = operand if says_more else re.sub(r"^\w+\.|\(e1, e2\)", "", fact.name)
    is_class = fact.kind != "flag" and bool(fact.uses) and cases.bit_count() <= _WIDEST_CLASS * len(table.batch)
    is_cue = fact.kind in ("word", "words") or (is_class and not fact.name.endswith(("type", "section")))
    yield Clause(fact.name, text, cases, word, is_cue)
    # That a pair is not in one sentence says something. That one of its ends has no number says little.
    if fact.kind == "flag" and not fact.mount:
        yield Clause(fact.name, f"not {text}", table.batch.everyone & ~cases, f"not {word}", is_cue=False)
