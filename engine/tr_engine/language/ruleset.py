"""The word lists, phrases and rules of a set of files."""

from collections.abc import Iterable, Mapping, Sequence

from tr_engine.language import syntax
from tr_engine.language.layering import Layering
from tr_engine.language.pattern_compiler import PatternCompiler
from tr_engine.language.rule import BlockKind, Rule
from tr_engine.language.source import RuleFile
from tr_engine.language.words import WordList


class RuleSet:
    """Rule files taken together. `base` files lend the lists and phrases that the others do not define."""

    def __init__(
        self, files: Sequence[RuleFile], kinds: Mapping[str, BlockKind], base: Sequence[RuleFile] = ()
    ) -> None:
        self.files = files
        self.kinds = kinds
        self.layering = Layering(files, kinds, base)
        shared = {name: found for (keyword, name), found in self.layering.blocks.items() if not keyword}
        #: The lists and phrases, as `+=` and `-=` have left them.
        self.definitions = {name: block for name, (_, block) in shared.items()}
        self.defined_in = {name: file for name, (file, _) in shared.items()}
        self.rules = [
            Rule(block, file, kinds[block.keyword], self)
            for file in files
            for block in file.tree.blocks
            if block.keyword in kinds and not self.layering.is_disabled(file, block)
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
            # A value stays known when `-=` has taken all its spellings.
            if words and ((part := words.only(value)).entries or value in self._values(whole)):
                return part
            return None
        block = self.definitions.get(name)
        if block is None or block.keyword != "words":
            return None
        return WordList(
            (spelling, spelling.lower() if entry.value is None else entry.value)
            for entry in block.entries
            for spelling in entry.spellings
        )

    def _values(self, name: str) -> set[str]:
        return {str(entry.value) for entry in self.definitions[name].entries if entry.value is not None}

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
