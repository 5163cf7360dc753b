"""Facts and rule verdicts as the features of an SVM."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from tr_engine.cascade.firing import Firing
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Fact, Mount
from tr_learners.bitsets import members
from tr_learners.linear import Packed, packed, unpacked

_BUCKETS = (0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 31, 51, 101)
_REMEMBERED_VALUES = 5_000


def names_of(fact: Fact, value: Any) -> list[str]:
    """The features that one value of a fact gives, worded as a rule would test for them."""
    if callable(fact.feature):
        return [f"{fact.name}: {item}" for item in fact.feature(value)]
    if fact.kind == "flag":
        return [fact.name] if value else []
    if value is None:
        return [f"{fact.name} is none"]
    if fact.kind == "number":
        size = _BUCKETS[bisect_right(_BUCKETS, abs(value)) - 1] if isinstance(value, int | float) else value
        return [f"{fact.name} is about {'-' if str(value).startswith('-') else ''}{size}"]
    if fact.kind == "word":
        return [f'{fact.name} is "{value}"']
    if fact.kind == "words":
        return [f'{fact.name} has "{word}"' for word in dict.fromkeys(value)]
    return [f"{fact.name} is {label}" for label in (value if fact.kind == "labels" else [value])]


def names_of_firing(firing: Firing) -> list[str]:
    """A rule's verdict counts twice: as its own, and as one of all the rules that say so."""
    return [f"rule {firing.rule.name} gives {firing.label}", f"a rule gives {firing.label}"]


class _Hashes(dict[Any, Packed]):
    """The hashed features of a fact's recent values."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact

    def __missing__(self, value: Any) -> Packed:
        if self.fact.kind == "words" and self.fact.feature is True and value and len(value) > 1:
            # A run of words seldom comes again, but its words do.
            return b"".join(map(self.__getitem__, zip(dict.fromkeys(value))))
        if len(self) > _REMEMBERED_VALUES:
            self.clear()
        hashes = self[value] = packed(names_of(self.fact, value))
        return hashes


_hashes_of = lru_cache(maxsize=4096)(_Hashes)


def fact_rows(batch: Batch, facts: tuple[Fact, ...]) -> list[Packed]:
    """The hashed features of each instance. The facts about a part, such as a mention, are encoded once a part."""
    rows: list[Packed] | None = batch.memo.get(facts)
    if rows is None:
        columns = [map(_hashes_of(fact).__getitem__, batch.column(fact)) for fact in facts if not fact.mount]
        gathered = [map(parts.__getitem__, places) for parts, places in part_rows(batch, facts)]
        rows = batch.memo[facts] = _joined([*columns, *gathered]) if facts else [b""] * len(batch)
    return rows


def part_rows(batch: Batch, facts: tuple[Fact, ...]) -> Iterator[tuple[list[Packed], list[int]]]:
    """For each mount, the hashed features of its distinct parts, and which of them each instance has."""
    for mount, mounted in _by_mount(facts).items():
        part, places = batch.part(mount)
        if mounted not in part.memo:
            part.memo[mounted] = _joined(map(_hashes_of(it).__getitem__, part.column(it.inner or it)) for it in mounted)
        yield part.memo[mounted], places


@lru_cache(maxsize=256)
def _by_mount(facts: tuple[Fact, ...]) -> dict[Mount, tuple[Fact, ...]]:
    mounts = dict.fromkeys(fact.mount for fact in facts)
    return {mount: tuple(fact for fact in facts if fact.mount is mount) for mount in mounts if mount}


def hashes_in(batch: Batch, fact: Fact) -> set[int]:
    """The features that a fact gives to any instance of a batch."""
    return set(unpacked(b"".join(map(_hashes_of(fact).__getitem__, set(batch.column(fact))))))


def _joined(columns: Iterable[Iterable[Packed]]) -> list[Packed]:
    return list(map(b"".join, zip(*columns, strict=True)))


def with_firings(rows: list[Packed], firings: Iterable[Firing]) -> list[Packed]:
    """The rows, with the verdicts of the rules added."""
    rows = list(rows)
    for firing in firings:
        hashes = packed(names_of_firing(firing))
        for place in members(firing.mask):
            rows[place] += hashes
    return rows
