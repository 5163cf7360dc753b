"""Sets of instances, kept as the bits of an int."""

from collections.abc import Iterable, Iterator


def members(mask: int) -> Iterator[int]:
    """The places of the bits that are set, from the lowest."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(flags: Iterable[object]) -> int:
    """The set of the places that hold a true value."""
    return int("0" + "".join("1" if flag else "0" for flag in flags)[::-1], 2)
