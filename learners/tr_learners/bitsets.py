"""Sets of instances, kept as the bits of an int."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

_BITS = [1 << place for place in range(2048)]
_FROM_DIGITS = bytes.maketrans(b"01", b"\0\1")


def bits(count: int) -> Iterable[int]:
    """The set of each single place in turn, for at least `count` places."""
    return _BITS if count <= len(_BITS) else (1 << place for place in range(count))


def selectors(mask: int) -> bytes:
    """A set as a 0 or a 1 for each place up to its highest, for `itertools.compress`."""
    return bin(mask)[:1:-1].encode().translate(_FROM_DIGITS)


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
