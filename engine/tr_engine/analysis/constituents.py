"""Constituent trees: the parser's own, or else projected from its dependencies."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import Parse
from tr_engine.analysis.projection import Projection


@dataclass(slots=True, eq=False)
class Node:
    """A phrase over words `first` up to `last`. A leaf is one word, labelled with its tag."""

    label: str
    first: int
    last: int
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    depth: int = 0

    def add(self, label: str, first: int, last: int) -> "Node":
        """Make a new last child."""
        child = Node(label, first, last, self, [], self.depth + 1)
        self.children.append(child)
        return child

    def upwards(self) -> Iterator["Node"]:
        """This node, its parent, and so on to the top."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    def holds(self, word: int) -> bool:
        """Whether the word lies under this node."""
        return self.first <= word < self.last


class Constituents:
    """A note's trees, each built when first needed. Words are those of the parse."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self._trees: dict[int, Node] = {}
        self._leaves: dict[int, Node] = {}

    def tree(self, sentence: int) -> Node:
        """The top of a sentence's tree, labelled ROOT."""
        if sentence not in self._trees:
            self._trees[sentence] = self._build(self.parse.words_of(sentence))
        return self._trees[sentence]

    def leaf(self, word: int) -> Node:
        """The node of one word."""
        if word not in self._leaves:
            self.tree(self.parse.sentence[word])
        return self._leaves[word]

    def phrase(self, word: int) -> Node:
        """The smallest phrase that holds the word."""
        leaf = self.leaf(word)
        return leaf.parent or leaf

    def common(self, one: int, other: int) -> Node | None:
        """The lowest phrase that holds both words. None across sentences."""
        return next((node for node in self.phrase(one).upwards() if node.holds(other)), None)

    def path(self, one: int, other: int) -> tuple[list[Node], Node, list[Node]] | None:
        """The nodes on the way up from the leaf of `one`, the common node, and those down to the leaf of `other`."""
        if (top := self.common(one, other)) is None:
            return None
        up, down = ([node for node in self.leaf(word).upwards() if node.depth > top.depth] for word in (one, other))
        return up, top, down[::-1]

    def bracketed(self, node: Node) -> str:
        """A tree as the Penn Treebank writes it."""
        inside = " ".join(map(self.bracketed, node.children)) or self.parse.lower[node.first]
        return f"({node.label} {inside})"

    def _build(self, words: range) -> Node:
        if own := self.parse.brackets:
            first, last = (bisect_left(own, word, key=lambda bracket: bracket[1]) for word in (words.start, words.stop))
            brackets = own[first:last]
        else:
            brackets = Projection(self.parse, words).brackets()
        top = node = Node("ROOT", words.start, words.stop)
        waiting = brackets[::-1]
        for word in words:
            while node.last <= word and node.parent is not None:
                node = node.parent
            while waiting and waiting[-1][1] == word:
                label, _, end = waiting.pop()
                node = node.add(label, word, min(end, node.last))
            self._leaves[word] = node.add(self.parse.tag[word], word, word + 1)
        return top


def constituents(note: Note) -> Constituents:
    """The note's constituent trees."""
    return note.derived(_constituents)


def _constituents(note: Note) -> Constituents:
    return Constituents(note.parse)
