"""Sets of instances, kept as the bits of an int."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray


def members(mask: int) -> Iterator[int]:
    """The places of the bits that are set, from the lowest."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(flags: Iterable[object]) -> int:
    """The set of the places that hold a true value."""
    return int("0" + "".join("1" if flag else "0" for flag in flags)[::-1], 2)


def flags_of(mask: int, count: int) -> NDArray[np.bool_]:
    """A set among `count` places, as an array with a flag for each."""
    packed = np.frombuffer(mask.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)


def mask_of_flags(flags: NDArray[np.bool_]) -> int:
    """The set of the places whose flag is set."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
