"""`overrides`: putting a rule, or its span, before those that it names."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def in_precedence(ranked: Iterable[T], overriders: Callable[[T], Iterable[T]]) -> list[T]:
    """The items in their order, but with each one's overriders moved up to just before it."""
    placed: list[T] = []
    seen: set[T] = set()
    for item in ranked:
        waiting = [(item, False)]
        while waiting:
            item, is_ready = waiting.pop()
            if is_ready:
                placed.append(item)
            elif item not in seen:
                seen.add(item)
                waiting += [(item, True), *((it, False) for it in reversed(list(overriders(item))))]
    return placed
