"""The rank and status of each rule of a task, from a model's measurements."""

from collections.abc import Sequence
from typing import NamedTuple

from tr_engine.cascade.model import Part
from tr_engine.language.precedence import in_precedence
from tr_engine.language.rule import Rule
from tr_learners.ranking import Gate, Status, Tally, ranked

#: Layers that need data which the shipped model does without.
OPTIONAL_LAYERS = frozenset({"wordnet", "thesaurus"})


class Standing(NamedTuple):
    rule: Rule
    tally: Tally
    status: Status
    #: The rule was edited after these figures were measured.
    stale: bool = False

    @property
    def figures(self) -> str:
        """Its accuracy in words."""
        accuracy = self.tally.accuracy
        return "no data" if accuracy is None else f"{self.tally.correct} of {self.tally.applied} right, {accuracy:.0%}"

    @property
    def confidence(self) -> float:
        """Its accuracy, smoothed towards 0.8 where its cases are few."""
        return (self.tally.correct + 1.6) / (self.tally.applied + 2)


def standings(rules: Sequence[Rule], part: Part, gate: Gate) -> list[Standing]:
    """The rules in rank order, with each that overrides another moved up before it."""
    by_name = {}
    for rule in rules:
        measured = part.measurements.get(rule.name)
        tally = Tally(measured.applied, measured.correct) if measured else Tally()
        # What training found of the lowest pack's unproven rules says nothing of those that a site adds.
        vouched = bool(measured and measured.vouched) and (part.design.unproven is not False or rule.file.level > 0)
        status = gate.status(tally, always=rule.always, vouched=vouched)
        by_name[rule.name] = Standing(rule, tally, status, bool(measured and measured.digest != rule.digest))
    order = [by_name[name].rule for name in ranked({name: (it.tally, it.status) for name, it in by_name.items()})]
    return [by_name[rule.name] for rule in overriding_first(order)]


def overriding_first(order: list[Rule]) -> list[Rule]:
    """The rules, with each that overrides another moved up before it."""
    overriding = [rule for rule in order if rule.overrides]
    return in_precedence(order, lambda rule: (it for it in overriding if it.outranks(rule))) if overriding else order
