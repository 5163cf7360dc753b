"""What is likely wrong in a pack that loads: warnings, and the errors in examples, which loading never reads."""

from collections.abc import Iterator
from typing import Any

from tr_engine.errors import InputError, did_you_mean
from tr_engine.formats.dates import parse_date
from tr_engine.formats.inline import MarkupError, mention_of, parse_inline
from tr_engine.formats.labels import TIME_TYPES
from tr_engine.language import syntax
from tr_engine.language.rule import Rule
from tr_engine.language.source import WARNING, Mistake
from tr_engine.pack import Pack
from tr_engine.workbench.contradictions import contradiction
from tr_engine.workbench.reference import declared_words


def review(pack: Pack) -> list[Mistake]:
    """Every error and warning, in file order. Warnings wait until the rules load, since a mistake brings false ones."""
    found = [
        *pack.mistakes,
        *pack.warnings,
        *(mistake for rule in pack.rules() for mistake in _example_errors(rule, pack)),
    ]
    if not pack.mistakes:
        found += [*_unused(pack), *_duplicates(pack), *(it for rule in pack.rules() for it in _weaknesses(rule, pack))]
    return sorted(found, key=lambda it: (it.path, it.line, it.column))


def _example_errors(rule: Rule, pack: Pack) -> Iterator[Mistake]:
    types = [*pack.settings.event_types, *TIME_TYPES]
    for example in rule.examples:
        try:
            text, marks = parse_inline(example.text)
            for mark in marks:
                if (label := mention_of(mark, text, "").type) and label not in types:
                    raise MarkupError(f"unknown type {label}; {did_you_mean(label, types)}", mark.offset)
            if written := example.expected().get("written"):
                parse_date(written, "written")
            if rule.kind.spans and example.kind != "no" and not marks:
                raise MarkupError("put square brackets round the span that the rule should match", 0)
        except InputError as error:
            yield rule.file.mistake(example.at + (error.offset if isinstance(error, MarkupError) else 0), str(error))


def _unused(pack: Pack) -> Iterator[Mistake]:
    rules = pack.ruleset
    read = [*declared_words(), *(name for kind in rules.kinds.values() for fact in kind.facts for name in fact.uses)]
    used = rules.reach(read).union(*(rule.uses for rule in rules.rules))
    # A site that disables a rule need not hear of the lists that only that rule used.
    own = [file for file in pack.files if file.level == pack.files[-1].level]
    for name, block in rules.definitions.items():
        if name not in used and (file := rules.defined_in[name]) in own:
            yield file.mistake(block.at, f"no rule uses {name}; use it or remove it", WARNING)


def _duplicates(pack: Pack) -> Iterator[Mistake]:
    seen: dict[Any, list[Rule]] = {}
    for rule in pack.rules():
        conditions = frozenset(map(syntax.meaning, _conjuncts(syntax.AllOf(rule.block.conditions))))
        twins = seen.setdefault((rule.keyword, frozenset(map(syntax.meaning, rule.block.matches)), conditions), [])
        if twin := next((other for other in twins if _compete(rule, other)), None):
            mend = "remove one" if twin.label == rule.label else f"that gives {twin.label}, so only one can decide"
            yield rule.file.mistake(rule.block.at, f"{rule.name} repeats {twin.source}; {mend}", WARNING)
        twins.append(rule)


def _conjuncts(condition: syntax.Condition) -> list[syntax.Condition]:
    if isinstance(condition, syntax.AllOf):
        return [inner for part in condition.parts for inner in _conjuncts(part)]
    return [condition]


def _compete(rule: Rule, other: Rule) -> bool:
    if rule.outranks(other) or other.outranks(rule):
        return False
    return not (rule.profiles and other.profiles and set(rule.profiles).isdisjoint(other.profiles))


def _weaknesses(rule: Rule, pack: Pack) -> Iterator[Mistake]:
    if not any(example.kind == "yes" for example in rule.examples):
        yield rule.file.mistake(rule.block.at, f"{rule.name} has no example; add a yes line", WARNING)
    if test := contradiction(rule, pack):
        message = f"{rule.name} can never apply: no value of {test.fact} meets all that it asks"
        yield rule.file.mistake(test.at, message, WARNING)
