"""Where in a corpus each case lies."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tr_engine.cascade.task import Place


class Sites(Struct, dict=True):
    """The cases of a task, packed so that hundreds of thousands of them load at once."""

    count: int
    #: A row for each case: its document, then the start and end of each of its places, padded with -1.
    packed_rows: bytes
    packed_keys: bytes

    @classmethod
    def of(cls, located: Sequence[tuple[int, Sequence[Place]]]) -> "Sites":
        """The sites of cases, each given as the number of its document and its places."""
        flat = [(document, *(offset for place in places for offset in place)) for document, places in located]
        width, keys = max(map(len, flat), default=1), []
        seen: Counter[tuple[int, ...]] = Counter()
        for row in flat:
            seen[row] += 1
            keys.append(hash((row, seen[row])))
        rows = np.array([row + (-1,) * (width - len(row)) for row in flat], np.int32)
        return cls(len(flat), rows.tobytes(), np.array(keys, np.int64).tobytes())

    def joined(self, other: "Sites", take: NDArray[np.intp]) -> "Sites":
        """The sites at these places among its own followed by the other's."""
        width = max(it._rows.shape[1] for it in (self, other))
        padded = [
            np.pad(it._rows, ((0, 0), (0, width - it._rows.shape[1])), constant_values=-1) for it in (self, other)
        ]
        keys = np.concatenate([self.keys, other.keys])
        return Sites(len(take), np.concatenate(padded)[take].tobytes(), keys[take].tobytes())

    @cached_property
    def _rows(self) -> NDArray[np.int32]:
        return np.frombuffer(self.packed_rows, np.int32).reshape((self.count, -1) if self.count else (0, 1))

    @property
    def documents(self) -> NDArray[np.int32]:
        """The number of each case's document."""
        return self._rows[:, 0]

    @property
    def keys(self) -> NDArray[np.int64]:
        """A number for each case, which is the same for the same places under another task or pack."""
        return np.frombuffer(self.packed_keys, np.int64)

    def places(self, case: int) -> list[Place]:
        """Where a case lies in the text of its document."""
        offsets = self._rows[case, 1:].tolist()
        return [(start, end) for start, end in zip(offsets[::2], offsets[1::2], strict=True) if 0 <= start < end]
