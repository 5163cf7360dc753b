"""Rules as a decision list, tested on one instance at a time. For a few instances this is quicker than a batch."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tr_engine.language import syntax
from tr_engine.language.facts import Fact
from tr_engine.language.predicates import Accepts, value_test

if TYPE_CHECKING:
    from tr_engine.language.rule import Rule


class _Branch:
    """A test, and where each answer leads: to another test, or to the place of a rule whose conditions are met."""

    __slots__ = ("accepts", "fact", "failed", "passed")
    accepts: Accepts

    def __init__(self, rule: "Rule", test: syntax.Test, passed: "_Branch | int", failed: "_Branch | int") -> None:
        fact = rule.kind.facts.find(test.fact)
        assert fact is not None

        def on_first_use(value: Any) -> object:
            self.accepts = value_test(test, fact, rule.lists)
            return self.accepts(value)

        self.accepts = on_first_use
        self.fact, self.passed, self.failed = fact, passed, failed


def _branch(rule: "Rule", condition: syntax.Condition, passed: _Branch | int, failed: _Branch | int) -> _Branch | int:
    if isinstance(condition, syntax.Test):
        return _Branch(rule, condition, passed, failed)
    if isinstance(condition, syntax.Not):
        return _branch(rule, condition.part, failed, passed)
    for part in reversed(condition.parts):
        if isinstance(condition, syntax.AnyOf):
            failed = _branch(rule, part, passed, failed)
        else:
            passed = _branch(rule, part, passed, failed)
    return failed if isinstance(condition, syntax.AnyOf) else passed


class DecisionList:
    """Rules in order. A fact is worked out only if a test that is reached asks for it."""

    def __init__(self, rules: Sequence["Rule"]) -> None:
        self.rules = rules
        self._starts: list[_Branch | int] = [len(rules)] * (len(rules) + 1)
        for place, rule in reversed(list(enumerate(rules))):
            self._starts[place] = _branch(rule, syntax.AllOf(rule.block.conditions), place, self._starts[place + 1])

    def first(self, note: Any, instance: Any, known: dict[Fact, Any], place: int = 0) -> int:
        """The place of the first rule from `place` on that applies, or else their number. `known` keeps the facts."""
        at = self._starts[place]
        while type(at) is _Branch:
            if (fact := at.fact) not in known:
                known[fact] = fact.compute(note, instance)
            at = at.passed if at.accepts(known[fact]) else at.failed
        return at  # type: ignore[return-value]

    def applying(self, note: Any, instance: Any) -> Iterator["Rule"]:
        """The rules that apply to an instance, in order."""
        known, place = dict[Fact, Any](), -1
        while (place := self.first(note, instance, known, place + 1)) < len(self.rules):
            yield self.rules[place]
