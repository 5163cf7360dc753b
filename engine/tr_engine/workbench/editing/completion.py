"""What may be typed at a place in a rule file."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from tr_engine.language.facts import OPERATORS, Fact
from tr_engine.language.parsing import BODY_KEYWORDS
from tr_engine.language.patterns import BUILT_IN
from tr_engine.language.rule import ALL, OVERRIDES, SVM, BlockKind
from tr_engine.language.syntax import DEFINITION_KEYWORDS, DISABLE
from tr_engine.workbench.editing.cursor import Cursor
from tr_engine.workbench.reference import describe

Sort = Literal["keyword", "fact", "value", "definition"]

_FACT = r"([\w.]+(?:\([\w\s,.]*\))?)"
_OPERAND = r'(?:"[^"]*"|[\w.:$-]+)'
_AFTER_OPERATOR = re.compile(rf"{_FACT}\s+(?:is(?:\s+not)?|has|starts|ends)\s+(?:{_OPERAND}\s*\|\s*)*$")
_BEFORE_FACT = re.compile(r"(?:\b(?:when|unless|and|or|not)\s|\()\s*$", re.IGNORECASE)


class Choice(NamedTuple):
    text: str
    sort: Sort
    description: str = ""


def typed_so_far(cursor: Cursor) -> str:
    """The start of the name that a choice replaces."""
    # Labels such as obl:agent and AM-TMP are one name in a condition; in a pattern a colon ends a capture's name.
    letters = r"(?:\w[\w.:-]*)?" if cursor.keyword in ("when", "unless") else r"[\w.]*"
    found = re.search(f"{letters}$", cursor.text[: cursor.column][-100:])
    return found[0] if found else ""


def choices(cursor: Cursor) -> list[Choice]:
    """Everything that fits at the cursor. The editor narrows it to what has been typed."""
    before, kind = cursor.clause.removesuffix(typed_so_far(cursor)), cursor.kind
    if cursor.in_prose:
        return []
    if not before.strip():
        headers = [*DEFINITION_KEYWORDS, DISABLE, "profile", *cursor.pack.ruleset.kinds]
        return _plain(BODY_KEYWORDS if before else headers, "keyword")
    if cursor.keyword == "profile":
        return _plain([*cursor.pack.settings.profiles, "all"], "value")
    if cursor.keyword == DISABLE:
        return [*_rules(cursor), *_definitions(cursor, DEFINITION_KEYWORDS)]
    if cursor.keyword in DEFINITION_KEYWORDS and len(before.split()) == 1:
        return list(_definitions(cursor, [cursor.keyword]))
    if cursor.keyword == "match":
        return list(_in_pattern(cursor, before))
    if kind and cursor.keyword in ("when", "unless"):
        return _in_condition(cursor, kind, before[-500:])
    if kind and cursor.keyword == kind.keyword and "->" in before:
        if re.search(rf"{OVERRIDES}\s+(?:[\w-]+\s*\|\s*)*$", before):
            return [*_plain([ALL, SVM], "keyword"), *_rules(cursor, kind.keyword)]
        return _plain(kind.options, "keyword") if "," in before else _plain(kind.labels, "value")
    return []


def _in_pattern(cursor: Cursor, before: str) -> Iterator[Choice]:
    kinds = [cursor.kind] if cursor.kind else cursor.pack.ruleset.kinds.values()
    captures = {name: fact for kind in kinds for name, fact in kind.captures.items()}
    if output := re.search(r"(\w{1,100})\s*=\s*$", before):
        yield from _plain(captures[output[1]].known_values(cursor.pack) if output[1] in captures else [], "value")
        return
    mark = "=" if "->" in before else ":"
    yield from (Choice(name + mark, "fact", describe(fact, cursor.pack)) for name, fact in captures.items())
    if mark == ":":
        yield from (Choice(name, "definition", meaning) for name, (_, meaning) in BUILT_IN.items())
        yield from _definitions(cursor, DEFINITION_KEYWORDS)
        yield from _plain(["lemma", "tag"] if any(kind.parsed for kind in kinds) else [], "keyword")


def _in_condition(cursor: Cursor, kind: BlockKind, before: str) -> list[Choice]:
    if (test := _AFTER_OPERATOR.search(before)) and (fact := _fact(kind, test[1])):
        if fact.kind in ("word", "words"):
            return list(_definitions(cursor, ["words"]))
        return _plain([*fact.known_values(cursor.pack), "none"], "value")
    if _BEFORE_FACT.search(before):
        return [Choice(it.name.replace("(N)", "(1)"), "fact", describe(it, cursor.pack)) for it in kind.facts]
    if (last := re.search(rf"{_FACT}\s+$", before)) and (fact := _fact(kind, last[1])) and fact.kind != "flag":
        return _plain([*OPERATORS[fact.kind], "is not"], "keyword")
    return _plain(["and", "or"], "keyword")


def _fact(kind: BlockKind, written: str) -> Fact | None:
    return kind.facts.find(re.sub(r"\s+", "", written).replace(",", ", "))


def _definitions(cursor: Cursor, keywords: Iterable[str]) -> Iterator[Choice]:
    name, dot, _ = typed_so_far(cursor).partition(".")
    if dot:
        yield from _plain((f"{name}.{value}" for value in cursor.pack.words(name).values), "value")
    for name, block in cursor.pack.ruleset.definitions.items():
        if block.keyword in keywords:
            yield Choice(name, "definition", block.comment)


def _rules(cursor: Cursor, keyword: str | None = None) -> list[Choice]:
    others = (rule for rule in cursor.pack.rules(keyword) if (rule.file, rule.line) != (cursor.file, cursor.line + 1))
    return [Choice(rule.name, "definition", rule.block.comment) for rule in others]


def _plain(texts: Iterable[str], sort: Sort) -> list[Choice]:
    return [Choice(text, sort) for text in texts]
