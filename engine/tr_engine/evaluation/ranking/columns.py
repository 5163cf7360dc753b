"""The facts of all the cases of a corpus, kept on disk so that a new rule needs no parse."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tr_engine.analysis.note import Note
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Fact, Vocabulary
from tr_learners.bitsets import flags_of, mask_of_flags

# A batch keeps a bitset for each value, so its memory grows with the square of its size.
_VALUES_TESTED_TOGETHER = 2000


class Column(Struct, dict=True):
    """A value for each case, as the distinct values and the one that each case has."""

    values: list[bool | int | float | str | tuple[str, ...] | None]
    packed_codes: bytes

    @classmethod
    def of(cls, values: Iterable[Any]) -> "Column":
        """The column of these values."""
        values = list(values)
        code_of = {value: code for code, value in enumerate(dict.fromkeys(values))}
        codes = np.fromiter(map(code_of.__getitem__, values), np.min_scalar_type(len(code_of)), len(values))
        return cls(list(code_of), codes.tobytes())

    @cached_property
    def codes(self) -> NDArray[Any]:
        """The place in `values` of each case's value."""
        return np.frombuffer(self.packed_codes, np.min_scalar_type(len(self.values)))

    def __getitem__(self, case: int) -> Any:
        return self.values[self.codes[case]]

    def joined(self, other: "Column", take: NDArray[np.intp]) -> "Column":
        """The values at these places among its own followed by the other's."""
        code_of = {value: code for code, value in enumerate(dict.fromkeys([*self.values, *other.values]))}
        recoded = np.array([code_of[it] for it in other.values], np.intp)[other.codes]
        codes = np.concatenate([self.codes, recoded])[take].astype(np.min_scalar_type(len(code_of)))
        return Column(list(code_of), codes.tobytes())

    def holding(self, label: str) -> int:
        """In a column of tuples, the cases whose tuple has this label."""
        if label not in self._holding:
            self._holding[label] = self.where([isinstance(it, tuple) and label in it for it in self.values])
        return self._holding[label]

    @cached_property
    def _holding(self) -> dict[str, int]:
        return {}

    def where(self, accepted: Sequence[bool] | NDArray[np.bool_]) -> int:
        """The cases whose value is accepted, given a flag for each of `values`."""
        return mask_of_flags(np.asarray(accepted, np.bool_).take(self.codes))


class _Values(Batch):
    """Values of one fact, standing in for the instances that have them."""

    def column(self, fact: Fact) -> list[Any]:
        return list(self.instances)


class Splice(NamedTuple):
    """How the cases of some notes, worked out anew, take the place of the old."""

    old: int
    new: int
    #: For each case, its place among the old cases followed by the new.
    take: NDArray[np.intp]

    @classmethod
    def of(cls, was: Sequence[int], now: Sequence[int], touched: Collection[int]) -> "Splice":
        """The splice, given how many cases each note had and has."""
        is_new = np.isin(np.arange(len(now)), list(touched))
        old, new = np.repeat(is_new, was), np.repeat(is_new, now)
        take = np.empty(len(new), np.intp)
        take[~new], take[new] = np.flatnonzero(~old), len(old) + np.arange(new.sum())
        return cls(len(old), int(new.sum()), take)

    def mask(self, old: int, new: int) -> int:
        """The bitset of all the cases, from that of the old and that of the new."""
        return mask_of_flags(flags_of(old | new << self.old, self.old + self.new)[self.take])


class CorpusBatch(Batch):
    """The cases of a whole corpus as one batch. A test looks at each distinct value of its fact once."""

    def __init__(self, facts: Vocabulary, note: Note, count: int, column: Callable[[Fact], Column]) -> None:
        super().__init__(facts, note, range(count))
        #: A fact's value for each case.
        self.stored = cache(column)
        self._distinct: dict[Fact, list[Batch]] = {}

    def meeting(self, fact: Fact, test: Callable[[Batch], int]) -> int:
        column, size = self.stored(fact), _VALUES_TESTED_TOGETHER
        if fact not in self._distinct:
            chunks = (column.values[at : at + size] for at in range(0, len(column.values), size))
            self._distinct[fact] = [_Values(self.facts, self.note, chunk) for chunk in chunks]
        accepted = [flags_of(test(batch), len(batch)) for batch in self._distinct[fact]]
        return column.where(np.concatenate(accepted)) if accepted else 0
