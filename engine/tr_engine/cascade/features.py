"""Facts and rule verdicts as the features of an SVM."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from tr_engine.cascade.firing import Firing
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Fact, Mount
from tr_engine.language.rule import Rule
from tr_learners.bitsets import members
from tr_learners.cascade import verdict_features
from tr_learners.linear import Packed, packed, unpacked

_BUCKETS = (0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 31, 51, 101)
_REMEMBERED_VALUES = 5_000
#: The share of a batch above which all of it is encoded, and kept for other tasks that have the same facts.
_FEW = 0.7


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


class _Hashes(dict[Any, Packed]):
    """The hashed features of a fact's recent values."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact

    def __missing__(self, value: Any) -> Packed:
        kind = self.fact.kind
        if kind in ("words", "labels") and self.fact.feature is True and value and len(value) > 1:
            # A run of words or labels seldom comes again, but each of them does.
            return b"".join(map(self.__getitem__, zip(dict.fromkeys(value) if kind == "words" else value)))
        if len(self) > _REMEMBERED_VALUES:
            self.clear()
        hashes = self[value] = packed(names_of(self.fact, value))
        return hashes


_hashes_of = lru_cache(maxsize=4096)(_Hashes)


def fact_rows(batch: Batch, facts: tuple[Fact, ...]) -> list[Packed]:
    """The hashed features of each instance."""
    rows: list[Packed] | None = batch.memo.get(facts)
    if rows is None:
        rows = batch.memo[facts] = _encoded(batch, facts, None)
    return rows


def rows_at(batch: Batch, facts: tuple[Fact, ...], places: Sequence[int]) -> list[Packed]:
    """The hashed features of some instances. Where these are few, the facts of the others are not worked out."""
    if facts in batch.memo or len(places) > _FEW * len(batch):
        return list(map(fact_rows(batch, facts).__getitem__, places))
    return _encoded(batch, facts, places)


def _encoded(batch: Batch, facts: tuple[Fact, ...], places: Sequence[int] | None) -> list[Packed]:
    """The rows at `places`, or all. The facts about a part, such as a mention, are encoded once a part."""
    columns = [map(_hashes_of(it).__getitem__, batch.values(it, places)) for it in facts if not it.mount]
    for mount, mounted in _by_mount(facts).items():
        part, part_of = batch.part(mount)
        owners = part_of if places is None else list(map(part_of.__getitem__, places))
        needed = None if places is None else list(dict.fromkeys(owners))
        rows = _joined(map(_hashes_of(it).__getitem__, part.values(it.inner or it, needed)) for it in mounted)
        columns.append(map((rows if needed is None else dict(zip(needed, rows, strict=True))).__getitem__, owners))
    return _joined(columns) if facts else [b""] * len(batch if places is None else places)


@lru_cache(maxsize=256)
def _by_mount(facts: tuple[Fact, ...]) -> dict[Mount, tuple[Fact, ...]]:
    mounts = dict.fromkeys(fact.mount for fact in facts)
    return {mount: tuple(fact for fact in facts if fact.mount is mount) for mount in mounts if mount}


def hashes_in(batch: Batch, fact: Fact) -> set[int]:
    """The features that a fact gives to any instance of a batch."""
    return set(unpacked(b"".join(map(_hashes_of(fact).__getitem__, set(batch.column(fact))))))


def _joined(columns: Iterable[Iterable[Packed]]) -> list[Packed]:
    return list(map(b"".join, zip(*columns, strict=True)))


def with_firings(rows: Sequence[Packed], places: Sequence[int], firings: Iterable[Firing]) -> list[Packed]:
    """The rows of the instances at `places`, with the verdicts of the rules added."""
    row_at, chosen = dict(zip(places, rows, strict=True)), sum(1 << place for place in places)
    for rule, label, mask in firings:
        if mask := mask & chosen:
            hashes = _hashes_of_verdict(rule, label)
            for place in members(mask):
                row_at[place] += hashes
    return list(row_at.values())


@lru_cache(maxsize=4096)
def _hashes_of_verdict(rule: Rule, label: str) -> Packed:
    return packed(verdict_features(rule.name, label))
