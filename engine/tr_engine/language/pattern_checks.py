"""Mistakes in patterns: unknown names and captures, recursion, and sizes past the limits."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tr_engine.errors import did_you_mean
from tr_engine.language import syntax
from tr_engine.language.facts import Fact
from tr_engine.language.patterns import BUILT_IN, Boundary
from tr_engine.language.ruleset import RuleSet
from tr_engine.language.words import Value
from tr_engine.support import limits

#: An offset in a file, and what is wrong there.
Problem = tuple[int, str]

#: The tests that take spellings and no pattern, each with an example.
_SPELT = {"ending": '"ectomy" | "plasty"', "lemma": '"give" | "take"', "tag": "VBD | NOUN"}


def unknown_name(name: str, rules: RuleSet) -> str:
    """The message for a name that is no list, phrase or class of tokens."""
    whole, _, value = name.partition(".")
    if value and (words := rules.find_words(whole)):
        return f"{whole} has no value {value}; {did_you_mean(value, map(str, words.values))}"
    mend = did_you_mean(name, [*rules.definitions, *BUILT_IN])
    quote = f'if it is a word of the text, write "{name}"'
    return f"unknown name {name}; {mend if mend.startswith('did') and not name.islower() else quote}"


class _Size(NamedTuple):
    """A pattern with its phrases and repeats written out."""

    fewest: int
    most: int
    parts: int
    #: How deep its phrases nest, and how deep its parts of any kind do.
    phrases: int = 0
    depth: int = 0
    #: It tests a lemma or a tag.
    parsed: bool = False


class PatternChecker:
    """Checks the `match` lines of one rule set."""

    def __init__(self, rules: RuleSet, pack: Any) -> None:
        self._rules = rules
        self._pack = pack
        self._sizes: dict[str, _Size] = {}
        self._open: list[str] = []
        self._recursive: set[str] = set()

    def check(self, block: syntax.Block) -> Iterator[Problem]:
        """What is wrong with the block's patterns."""
        if block.keyword == "phrase":
            self._named_size(block.name, 0)
            if block.name in self._recursive:
                yield block.at, f"{block.name} uses itself; write a bounded repeat instead, as in Word{{0,3}}"
                return
        for match in block.matches:
            for node in syntax.walk(match.pattern):
                yield from self._check_node(node, block)
            for output in match.outputs:
                yield from self._check_capture(output.name, output.at, block, output.value)
            size = self._size(match.pattern, 0)
            if size.parsed and (kind := self._rules.kinds.get(block.keyword)) and not kind.parsed:
                yield (
                    match.at,
                    f"{kind.keyword} rules run without a parser, so they cannot test a lemma or tag",
                )
            elif size.phrases > limits.PHRASE_NESTING:
                yield match.at, f"phrases nest more than {limits.PHRASE_NESTING} deep here; write some of them out"
            elif size.depth > limits.PATTERN_DEPTH:
                yield match.at, f"with its phrases, this nests more than {limits.PATTERN_DEPTH} deep; flatten it"
            elif size.most > limits.PATTERN_TOKENS:
                yield match.at, f"this pattern is too long; it may match {limits.PATTERN_TOKENS} tokens at most"
            elif size.parts > limits.PATTERN_PARTS:
                yield match.at, f"written out, this has over {limits.PATTERN_PARTS:,} parts; use word lists instead"
            elif size.fewest == 0 and block.keyword != "phrase":
                yield match.at, "this pattern can match no text at all; make some part of it required"

    def _check_node(self, node: syntax.Node, block: syntax.Block) -> Iterator[Problem]:
        match node:
            case syntax.Name(name=name) if name not in self._rules.definitions and name not in BUILT_IN:
                if self._rules.find_words(name) is None:
                    yield node.at, unknown_name(name, self._rules)
            case syntax.Quoted(text=text) if not text.strip():
                yield node.at, "this matches nothing; put a word between the quotes"
            case syntax.Range(low=low, high=high) if int(low) > int(high) or len(low) > len(high):
                yield node.at, "a range goes from its low end to its high end, as in 1..12 or 00..59"
            case syntax.Repeat(least=least, most=most) if not least <= most <= limits.PATTERN_REPEATS or not most:
                yield node.at, f"a repeat goes from its least to its most, which is 1 to {limits.PATTERN_REPEATS}"
            case syntax.Capture(name=name):
                yield from self._check_capture(name, node.at, block)
            case syntax.Cased(case=case, part=part) if case in _SPELT and not self._is_spelt(part):
                yield block.at, f"{case} takes a word list or words in quotes, as in {case}({_SPELT[case]})"

    def _is_spelt(self, node: syntax.Pattern) -> bool:
        if isinstance(node, syntax.Name):
            return self._rules.find_words(node.name) is not None
        options = node.parts if isinstance(node, syntax.Choice) else [node]
        return all(isinstance(option, syntax.Quoted) for option in options)

    def _check_capture(self, name: str, at: int, block: syntax.Block, value: Value | None = None) -> Iterator[Problem]:
        if name == "value" and block.keyword == "phrase":
            return
        # A phrase may serve rules of any kind, so it may give what any of them takes.
        own = self._rules.kinds.get(block.keyword)
        kinds = [own] if own and own.captures else self._rules.kinds.values()
        facts = [kind.captures[name] for kind in kinds if name in kind.captures]
        if not facts:
            yield at, f"unknown capture {name}; {did_you_mean(name, [it for kind in kinds for it in kind.captures])}"
        elif value is not None and all(problems := [self._value_problem(fact, value) for fact in facts]):
            yield at, problems[0]

    def _value_problem(self, fact: Fact, value: Value) -> str:
        if fact.kind == "number" and isinstance(value, str):
            return f"{fact.name} is a number, and {value} is not; write it in digits"
        if fact.kind == "label" and (known := fact.known_values(self._pack)) and str(value) not in known:
            return f"{fact.name} is never {value}; {did_you_mean(str(value), known)}"
        return ""

    def _size(self, node: syntax.Pattern, depth: int) -> _Size:
        if depth > limits.PATTERN_DEPTH:
            return _Size(1, 1, 1, 0, depth)
        match node:
            case syntax.Name(name=name):
                return self._named_size(name, depth)
            case syntax.Quoted() | syntax.Range():
                return _Size(1, 1, 1)
            case syntax.Glue():
                return _Size(0, 0, 1)
            case syntax.Series(parts=parts) | syntax.Choice(parts=parts):
                return _combined([self._size(part, depth + 1) for part in parts], isinstance(node, syntax.Series))
        inner = _combined([self._size(node.part, depth + 1)], in_series=True)
        if isinstance(node, syntax.Repeat):
            return _Size(inner.fewest * node.least, inner.most * node.most, inner.parts * node.most, *inner[3:])
        if isinstance(node, syntax.Cased) and node.case in ("lemma", "tag"):
            return inner._replace(parsed=True)
        return inner._replace(fewest=0) if isinstance(node, syntax.Absent) else inner

    def _named_size(self, name: str, depth: int) -> _Size:
        block = self._rules.definitions.get(name)
        if block is None or not block.matches:
            width = 0 if name in BUILT_IN and isinstance(BUILT_IN[name][0], Boundary) else 1
            return _Size(width, width, 1)
        if name in self._open:
            self._recursive.update(self._open[self._open.index(name) :])
            return _Size(1, 1, 1)
        if name not in self._sizes:
            self._open.append(name)
            lines = _combined([self._size(match.pattern, depth + 1) for match in block.matches], in_series=False)
            self._sizes[self._open.pop()] = lines._replace(phrases=lines.phrases + 1)
        return self._sizes[name]


def _combined(sizes: list[_Size], in_series: bool) -> _Size:
    fewest, most, parts, phrases, depths, parsed = zip(*sizes, strict=True)
    widths = (sum(fewest), sum(most)) if in_series else (min(fewest), max(most))
    return _Size(*widths, sum(parts), max(phrases), max(depths) + 1, any(parsed))
