"""Names as they are compared: without case or marks, so that "Pip/Tazo" is "pip-tazo"."""

import re
from collections.abc import Callable, Iterator, Sequence

from tr_engine.language.tokens import plain

#: A possessive ending belongs to no word, so "Crohn's disease" is "Crohn disease".
WORD = re.compile(r"([^\W_]+(?:\.\d+)?)(?:'[sS]\b)?")


def key_of(name: str) -> str:
    """The words of a name, in lower case and with a space between."""
    return " ".join(WORD.findall(plain(name).lower()))


def longest_names(
    words: Sequence[str], look_up: Callable[[str], str | None], longest: int = 7
) -> Iterator[tuple[int, int, str | None]]:
    """The words cut into the longest runs that have a value, from the left. Any other word stands alone, with None."""
    first = 0
    while first < len(words):
        runs = (
            (last, look_up(" ".join(words[first:last]))) for last in range(min(len(words), first + longest), first, -1)
        )
        last, value = next((run for run in runs if run[1] is not None), (first + 1, None))
        yield first, last, value
        first = last
