"""A rule that has passed the checks, and the kind of block that it is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from tr_engine.language import syntax
from tr_engine.language.branches import DecisionList
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.patterns import Part
from tr_engine.language.predicates import Predicate, compile_condition
from tr_engine.language.source import RuleFile
from tr_engine.locations import SHIPPED
from tr_engine.support.cache import digest

if TYPE_CHECKING:
    from tr_engine.language.ruleset import RuleSet

#: The label of a blocker, and the verdict "not related".
NONE = "NONE"
ALWAYS, OVERRIDES, EITHER_ORDER = "always", "overrides", "either order"
#: What `overrides` may name beside rules: every other rule, and the classifier.
ALL, SVM = "all", "svm"


@dataclass(frozen=True)
class BlockKind:
    """What the language needs to know of a keyword such as `time` or `link`."""

    keyword: str
    labels: Sequence[str]
    facts: Vocabulary
    #: Its rules find spans, with `match` lines.
    spans: bool = False
    captures: Mapping[str, Fact] = field(default_factory=dict)
    reversible: bool = False
    #: Its rules may give labels of their own beside `labels`.
    open_labels: bool = False
    #: Its notes are parsed, so its patterns may test lemmas and tags.
    parsed: bool = False

    @property
    def options(self) -> list[str]:
        """What may follow the label in a header."""
        return [ALWAYS, OVERRIDES, *([EITHER_ORDER] if self.reversible else [])]

    def label_for(self, written: str) -> str | None:
        """The label that a header means, in whatever case it is written."""
        if written in self.labels:
            return written
        own = written if self.open_labels else None
        return next((label for label in self.labels if label.lower() == written.lower()), own)


class Rule:
    """One rule. Its patterns and conditions are compiled when first used."""

    def __init__(self, block: syntax.Block, file: RuleFile, kind: BlockKind, rules: "RuleSet") -> None:
        self.block = block
        self.file = file
        self.kind = kind
        self._rules = rules
        #: Finds the word lists that its conditions name.
        self.lists = rules.find_words
        self.name = block.name
        self.keyword = block.keyword
        self.label = (kind.label_for(block.label.name) if block.label else None) or NONE
        self.line = block.line
        self.examples = block.examples
        #: `shipped`, or the folder of the pack that it is from.
        self.pack = file.pack
        #: The names of the rules that it goes before.
        self.overrides = [it.name for it in block.overrides]
        #: It skips the gate.
        self.always = bool(self.overrides) or any(option.name == ALWAYS for option in block.options)
        self.either_order = any(option.name == EITHER_ORDER for option in block.options)
        #: The profiles that it serves; empty for all of them.
        self.profiles = [profile.name for profile in block.profiles if profile.name != "all"]
        #: How an answer names it.
        self.source = f"rule {self.name} ({file.name}:{self.line})"

    def __repr__(self) -> str:
        return f"<{self.keyword} {self.source}>"

    @property
    def is_shipped(self) -> bool:
        """Whether it comes with the engine, and is none of a site's own."""
        return self.pack == SHIPPED

    def outranks(self, other: "Rule") -> bool:
        """Whether `overrides` puts it before the other rule."""
        if ALL in self.overrides and other.file.level <= self.file.level:
            return other.file.level < self.file.level or not other.overrides or other.name in self.overrides
        return other.name in self.overrides

    @cached_property
    def patterns(self) -> list[Part]:
        """Its `match` lines."""
        return [self._rules.pattern_compiler.line(match) for match in self.block.matches]

    @cached_property
    def holds(self) -> Predicate:
        """Its `when` and `unless` lines, compiled to test a batch."""
        return self.compile(syntax.AllOf(self.block.conditions))

    @cached_property
    def alone(self) -> DecisionList:
        """Its `when` and `unless` lines, compiled to test one instance at a time."""
        return DecisionList([self])

    def compile(self, condition: syntax.Condition) -> Predicate:
        """The predicate for one of its conditions."""
        return compile_condition(condition, self.kind.facts, self.lists)

    def requires(self, flag: str) -> bool:
        """Whether it plainly cannot apply where this flag is false."""
        lines = (it.parts if isinstance(it, syntax.AllOf) else [it] for it in self.block.conditions)
        return any(isinstance(part, syntax.Test) and part.fact == flag for parts in lines for part in parts)

    @cached_property
    def tests(self) -> list[syntax.Test]:
        """The simple tests in its conditions."""
        return [node for part in self.block.conditions for node in syntax.walk(part) if isinstance(node, syntax.Test)]

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts that it asks about."""
        return list(dict.fromkeys(fact for test in self.tests if (fact := self.kind.facts.find(test.fact))))

    @cached_property
    def layers(self) -> frozenset[str]:
        """The layers of analysis without which it is switched off."""
        return frozenset(fact.layer for fact in self.facts if fact.layer)

    @cached_property
    def uses(self) -> frozenset[str]:
        """The word lists and phrases that it depends on, at any depth."""
        names = [operand.name for test in self.tests for operand in test.operands if isinstance(operand, syntax.Name)]
        names += [name for fact in self.facts for name in fact.uses]
        return self._rules.reach([*names, *self._rules.names_in(self.block)])

    @property
    def examples_digest(self) -> str:
        """A hash of its `yes` examples, one of which must pass if it is to decide while unproven."""
        return digest(*(f"{it.text}\n{it.gives}" for it in self.examples if it.kind == "yes"))

    @cached_property
    def digest(self) -> str:
        """A hash of the rule and all that it uses. Measurements are keyed by it."""
        return digest(self.block.digest, *self.digests_of(self.uses))

    def digests_of(self, names: Iterable[str]) -> list[str]:
        """A hash of each list and phrase among these names."""
        return [self._rules.definitions[name].digest for name in sorted(self._rules.reach(names))]
