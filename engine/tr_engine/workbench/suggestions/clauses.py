"""The simple tests that a suggested rule is made of."""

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
_BOUNDS = (0, 1, 2, 3, 5, 8, 15)
_LONGEST_PHRASE = 3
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


def clauses(table: CaseTable, pack: Pack, targets: NDArray[np.bool_]) -> list[Clause]:
    """The tests that the target cases of several documents meet. Of two with the same cases, the shorter is kept."""
    found: dict[int, Clause] = {}
    for fact in table.facts:
        for operator, operand in _frequent_tests(table, fact, pack, targets):
            for clause in _clauses_of(table, fact, operator, operand):
                known = found.setdefault(clause.cases, clause)
                found[clause.cases] = min(known, clause, key=lambda it: len(it.text))
    return [clause for cases, clause in found.items() if cases not in (0, table.batch.everyone)]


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
    elif value is None or (value == () and fact.kind == "labels"):
        yield "is", "none"
    elif fact.kind == "number":
        for bound in _BOUNDS if isinstance(value, int | float) else ():
            yield ("<=" if value <= bound else ">"), str(bound)
    elif fact.kind == "word":
        yield "is", f'"{value}"'
    elif fact.kind == "words":
        if len(value) <= _LONGEST_PHRASE:
            yield "is", f'"{" ".join(value)}"'
        # In a stretch too wide for the SVM, such as a whole sentence, a word goes with a label only by chance.
        yield from (("has", f'"{word}"') for word in value if fact.feature)
        for length in range(1, min(len(value), 2) + 1):
            yield "starts", f'"{" ".join(value[:length])}"'
            yield "ends", f'"{" ".join(value[-length:])}"'
    else:
        for label in map(str, value if fact.kind == "labels" else [value]):
            if not known or label in known:
                yield "has" if fact.kind == "labels" else "is", label if _BARE_LABEL.fullmatch(label) else f'"{label}"'


def _clauses_of(table: CaseTable, fact: Fact, operator: str, operand: str) -> Iterator[Clause]:
    text = f"{fact.name} {operator} {operand}".strip()
    quoted = operand.startswith('"')
    operands = [syntax.Quoted(operand[1:-1], 0) if quoted else syntax.Name(operand, 0)] if operand else []
    test = syntax.Test(fact.name, operator, operands, 0, text)
    cases = compile_condition(test, table.task.facts, lambda _: None)(table.batch)
    says_more = fact.kind not in ("flag", "number") and operand != "none" and any(map(str.isalpha, operand))
    word = operand if says_more else re.sub(r"^\w+\.|\(e1, e2\)", "", fact.name)
    yield Clause(fact.name, text, cases, word)
    if fact.kind == "flag":
        yield Clause(fact.name, f"not {text}", table.batch.everyone & ~cases, f"not {word}")
