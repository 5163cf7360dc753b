"""The vocabulary of facts. One definition is a rule predicate, an SVM feature, a reference row and a completion."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

Kind = Literal["flag", "number", "label", "labels", "word", "words"]
Compute = TypeVar("Compute", bound=Callable[..., Any])

#: What a rule may ask of each kind of fact.
OPERATORS: dict[Kind, tuple[str, ...]] = {
    "flag": ("",),
    "number": ("is", "<", "<=", ">", ">="),
    "label": ("is",),
    "labels": ("is", "has"),
    "word": ("is", "starts", "ends"),
    "words": ("is", "has", "starts", "ends"),
}


@dataclass(frozen=True, eq=False)
class Fact:
    """Something known of an instance, as `compute(note, instance)` gives it.

    A `flag` is a bool, and a `number` a number or None. A `label` is a string or None (which rules call `none`), and
    `labels` a tuple of strings. A `word` is lower-case text or None, and `words` a tuple of lower-case tokens.
    A name that ends in `(N)` takes a count, which `compute` gets as a third argument.
    """

    name: str
    kind: Kind
    description: str
    compute: Callable[..., Any]
    #: The layer of analysis that it needs, if any.
    layer: str | None = None
    #: The feature set that it belongs to, for experiments.
    group: str = ""
    #: Its possible labels, or a function from the pack to them. Left empty, any label is allowed.
    values: Sequence[str] | Callable[[Any], Iterable[str]] = ()
    #: False keeps it from the SVMs. A function from its value to strings replaces the usual features.
    feature: bool | Callable[[Any], Iterable[str]] = True
    #: The counts at which an `(N)` fact is a feature.
    counts: Sequence[int] = ()
    #: The word lists that it reads, so that editing one renews the measurements of rules that use the fact.
    uses: Sequence[str] = ()
    #: Set when the fact is about a part of the instance, as `e1.type` is.
    mount: "Mount | None" = None
    inner: "Fact | None" = None

    def known_values(self, pack: Any) -> list[str]:
        """The labels that it can have under this pack; empty if any label is allowed."""
        return list(self.values(pack) if callable(self.values) else self.values)


@dataclass(frozen=True, eq=False)
class Mount:
    """A part of an instance that has facts of its own, as `e1` of a pair has `e1.type`."""

    prefix: str
    facts: "Vocabulary"
    pick: Callable[[Any], Any]


@dataclass(eq=False)
class Vocabulary:
    """The facts about one kind of instance. It also has every fact of those that it `extends`."""

    name: str
    extends: Sequence["Vocabulary"] = ()
    #: Whether `same(fact)` compares the first two mounted parts.
    compares: bool = False
    _own: dict[str, Fact] = field(default_factory=dict)
    _mounts: list[Mount] = field(default_factory=list)
    _made: dict[str, Fact] = field(default_factory=dict)

    def fact(self, name: str, kind: Kind, **details: Any) -> Callable[[Compute], Compute]:
        """Declare the decorated function as a fact. Its docstring is the description; `details` are `Fact` fields."""

        def declare(compute: Compute) -> Compute:
            self.add(Fact(name, kind, " ".join((compute.__doc__ or "").split()), compute, **details))
            return compute

        return declare

    def add(self, fact: Fact) -> None:
        """Declare a fact."""
        if fact.kind not in OPERATORS:
            raise ValueError(f"the kind of {fact.name} must be one of {', '.join(OPERATORS)}")
        self._own[fact.name] = fact

    def mount(self, prefix: str, facts: "Vocabulary", pick: Callable[[Any], Any]) -> None:
        """Offer each fact about `pick(instance)` as `prefix.fact`."""
        self._mounts.append(Mount(prefix, facts, pick))

    def __iter__(self) -> Iterator[Fact]:
        """Every fact, with those that take a count still named `(N)`."""
        for mount in self._mounts:
            yield from (self._mounted(mount, fact) for fact in mount.facts)
        for base in self.extends:
            yield from (fact for fact in base if fact.name not in self._own)
        yield from self._own.values()

    def find(self, name: str) -> Fact | None:
        """The fact that a rule means by this name."""
        if known := self._own.get(name) or self._made.get(name):
            return known
        prefix, _, rest = name.partition(".")
        for mount in self._mounts:
            if mount.prefix == prefix and (inner := mount.facts.find(rest)):
                return self._mounted(mount, inner)
        if (counted := re.fullmatch(r"(\w+)\((\d{1,2})\)", name)) and (general := self._own.get(f"{counted[1]}(N)")):
            count, compute = int(counted[2]), general.compute
            made = replace(general, name=name, compute=lambda note, instance: compute(note, instance, count))
            return self._made.setdefault(name, made)
        if self.compares and name.startswith("same(") and (same := self._same(name)):
            return self._made.setdefault(name, same)
        return next(filter(None, (base.find(name) for base in self.extends)), None)

    def concrete(self) -> list[Fact]:
        """Every fact, with those that take a count spelt out at their usual counts."""
        names = (
            fact.name.replace("(N)", f"({count})")
            for fact in self
            for count in (fact.counts if fact.name.endswith("(N)") else [0])
        )
        return [fact for name in names if (fact := self.find(name))]

    def _mounted(self, mount: Mount, inner: Fact) -> Fact:
        name = f"{mount.prefix}.{inner.name}"
        if name not in self._made or self._made[name].inner is not inner:
            self._made[name] = replace(
                inner, name=name, mount=mount, inner=inner, compute=lambda note, it: inner.compute(note, mount.pick(it))
            )
        return self._made[name]

    def _same(self, name: str) -> Fact | None:
        first, second = (self.find(f"{mount.prefix}.{name[5:-1]}") for mount in self._mounts[:2])
        if first is None or second is None:
            return None

        def same(note: Any, instance: Any) -> bool:
            value = first.compute(note, instance)
            return value is not None and value == second.compute(note, instance)

        return Fact(name, "flag", f"Both have the same {name[5:-1]}.", same, first.layer, first.group, uses=first.uses)
