"""The word lists, phrases and rules of a set of files."""

from collections.abc import Iterable, Mapping, Sequence

from tr_engine.language import syntax
from tr_engine.language.pattern_compiler import PatternCompiler
from tr_engine.language.rule import BlockKind, Rule
from tr_engine.language.source import RuleFile
from tr_engine.language.words import WordList

DEFINITION_KEYWORDS = ("words", "phrase")


class RuleSet:
    """Rule files taken together. `base` files lend the lists and phrases that the others do not define."""

    def __init__(
        self, files: Sequence[RuleFile], kinds: Mapping[str, BlockKind], base: Sequence[RuleFile] = ()
    ) -> None:
        self.files = files
        self.kinds = kinds
        self.definitions: dict[str, syntax.Block] = {}
        self.defined_in: dict[str, RuleFile] = {}
        for file in [*files, *base]:
            for block in file.tree.blocks:
                if block.keyword in DEFINITION_KEYWORDS and block.name not in self.definitions:
                    self.definitions[block.name], self.defined_in[block.name] = block, file
        self.rules = [
            Rule(block, file, kinds[block.keyword], self)
            for file in files
            for block in file.tree.blocks
            if block.keyword in kinds
        ]
        self.pattern_compiler = PatternCompiler(self.definitions, self.find_words)
        self._lists: dict[str, WordList | None] = {}
        self._names: dict[int, frozenset[str]] = {}

    def find_words(self, name: str) -> WordList | None:
        """The list with this name, as in `Unit` or `Unit.day`."""
        if name not in self._lists:
            self._lists[name] = self._build_words(name)
        return self._lists[name]

    def _build_words(self, name: str) -> WordList | None:
        whole, _, value = name.partition(".")
        if value:
            words = self.find_words(whole)
            return part if words and (part := words.only(value)).entries else None
        block = self.definitions.get(name)
        if block is None or block.keyword != "words":
            return None
        return WordList(
            (spelling, spelling.lower() if entry.value is None else entry.value)
            for entry in block.entries
            for spelling in entry.spellings
        )

    def names_in(self, block: syntax.Block) -> frozenset[str]:
        """The names that a block's own patterns hold."""
        if id(block) not in self._names:
            nodes = (node for match in block.matches for node in syntax.walk(match.pattern))
            self._names[id(block)] = frozenset(node.name for node in nodes if isinstance(node, syntax.Name))
        return self._names[id(block)]

    def reach(self, names: Iterable[str]) -> frozenset[str]:
        """The definitions among `names`, and all that they use in turn."""
        waiting, reached = list(names), set()
        while waiting:
            name = waiting.pop().partition(".")[0]
            if name in self.definitions and name not in reached:
                reached.add(name)
                waiting += self.names_in(self.definitions[name])
        return frozenset(reached)
