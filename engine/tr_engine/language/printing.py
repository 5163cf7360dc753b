"""Patterns, conditions and the values of facts, written as a rule would have them."""

import re
from typing import Any

from tr_engine.language import syntax
from tr_engine.language.facts import Fact


def quoted(text: str) -> str:
    """Text as a quoted spelling."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def statement(fact: Fact, value: Any) -> str:
    """A condition that holds of exactly this value of the fact."""
    if fact.kind == "flag":
        return fact.name if value else f"not {fact.name}"
    if fact.kind == "words":
        return f"{fact.name} is {quoted(' '.join(value or ()))}"
    if value is None or value == ():
        return f"{fact.name} is none"
    if fact.kind == "labels":
        return " and ".join(f"{fact.name} has {_label(label)}" for label in dict.fromkeys(value))
    return f"{fact.name} is {quoted(str(value)) if fact.kind == 'word' else _label(str(value))}"


def _label(label: str) -> str:
    bare = re.fullmatch(r"-?\w+(?:[-:.]\w+)*\$?", label) and label.lower() not in ("and", "or", "not")
    return label if bare else quoted(label)


def show_condition(node: syntax.Condition) -> str:
    """A condition, with brackets where they are needed."""
    if isinstance(node, syntax.Test):
        return node.written
    if isinstance(node, syntax.Not):
        return f"not {_inner_condition(node.part)}"
    return (" and " if isinstance(node, syntax.AllOf) else " or ").join(map(_inner_condition, node.parts))


def _inner_condition(node: syntax.Condition) -> str:
    return node.written if isinstance(node, syntax.Test) else f"({show_condition(node)})"


def show_pattern(node: syntax.Pattern) -> str:
    """A pattern, with brackets where they are needed."""
    match node:
        case syntax.Quoted():
            return quoted(node.text)
        case syntax.Name():
            return node.name
        case syntax.Range():
            return f"{node.low}..{node.high}"
        case syntax.Glue():
            return "~"
        case syntax.Series():
            return " ".join(_inner_pattern(it, syntax.Choice) for it in node.parts)
        case syntax.Choice():
            return " | ".join(map(show_pattern, node.parts))
        case syntax.Repeat():
            count = "?" if (node.least, node.most) == (0, 1) else f"{{{node.least},{node.most}}}"
            return _inner_pattern(node.part, *_PREFIXED, syntax.Repeat) + count
        case syntax.Capture():
            return f"{node.name}:{_inner_pattern(node.part, *_PREFIXED)}"
        case syntax.Absent():
            return f"!{_inner_pattern(node.part, *_PREFIXED)}"
        case syntax.Cased():
            return f"{node.case}({show_pattern(node.part)})"
        case syntax.Marked():
            return f"[{show_pattern(node.part)}]"


_PREFIXED = (syntax.Series, syntax.Choice, syntax.Capture, syntax.Absent)


def _inner_pattern(node: syntax.Pattern, *bracketed: type) -> str:
    return f"({show_pattern(node)})" if isinstance(node, bracketed) else show_pattern(node)
