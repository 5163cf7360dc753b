"""Word lists: spellings, and the values that they stand for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress

from tr_engine.language.tokens import split_words

Value = str | int | float

#: Lists that the engine itself reads, with what each is for.
ENGINE_WORDS: dict[str, str] = {}


def engine_words(name: str, purpose: str) -> str:
    """Declare that Python code reads this list, so that it is documented and never called unused."""
    ENGINE_WORDS[name] = purpose
    return name


class Trie:
    """Spellings that share their first tokens. `value` is set where one ends."""

    __slots__ = ("children", "value")

    def __init__(self) -> None:
        self.children: dict[str, Trie] = {}
        self.value: Value | None = None


class WordList:
    """A `words` block. In a plain list each spelling is its own value; the first of two equal spellings wins."""

    def __init__(self, entries: Iterable[tuple[str, Value]] = ()) -> None:
        self.entries = list(entries)

    @cached_property
    def spellings(self) -> dict[tuple[str, ...], Value]:
        """Each spelling's lower-case tokens, and its value."""
        return {split_words(spelling): value for spelling, value in reversed(self.entries)}

    @cached_property
    def trie(self) -> Trie:
        """The spellings, arranged to be matched token by token."""
        root = Trie()
        for tokens, value in self.spellings.items():
            node = root
            for token in tokens:
                node = node.children.setdefault(token, Trie())
            node.value = value
        return root

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """The spellings as they are written."""
        return tuple(text for text, _ in self.entries)

    @cached_property
    def values(self) -> list[Value]:
        """The distinct values, in the order written."""
        return list(dict.fromkeys(value for _, value in self.entries))

    @cached_property
    def _by_text(self) -> dict[str, Value]:
        return {spelling.lower(): value for spelling, value in reversed(self.entries)}

    def get(self, word: str) -> Value | None:
        """The value of a lower-case word or phrase, spelt as in the list."""
        return self._by_text.get(word)

    def __contains__(self, word: str) -> bool:
        return word in self._by_text

    def only(self, value: str) -> "WordList":
        """The spellings of one value, as `Unit.day` names them."""
        return WordList(entry for entry in self.entries if str(entry[1]) == value)

    def matches(self, tokens: Sequence[str], first: int, stop: int) -> list[tuple[int, Value]]:
        """The end and value of each spelling that begins at `first` and ends by `stop`, shortest first."""
        found = []
        node = self.trie
        for index in range(first, stop):
            if (child := node.children.get(tokens[index])) is None:
                break
            node = child
            if node.value is not None:
                found.append((index + 1, node.value))
        return found

    def find(self, tokens: Sequence[str], first: int, stop: int) -> Iterator[tuple[int, int, Value]]:
        """The start, end and value of the longest spellings in a range of tokens, from left to right."""
        openers, free = self.trie.children, first
        for index in compress(range(first, stop), map(openers.__contains__, tokens[first:stop])):
            if index < free:
                continue
            node = openers[tokens[index]]
            # Most words that open a spelling go no further, which one look-up tells.
            if index + 1 < stop and tokens[index + 1] in node.children:
                if found := self.matches(tokens, index, stop):
                    free, value = found[-1]
                    yield index, free, value
            elif node.value is not None:
                yield index, index + 1, node.value
