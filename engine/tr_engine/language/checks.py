"""Mistakes in rule files that parse: wrong names, labels and kinds of line."""

from collections.abc import Collection, Iterator
from typing import Any

from tr_engine.errors import did_you_mean
from tr_engine.language import syntax
from tr_engine.language.condition_checks import check_test
from tr_engine.language.pattern_checks import PatternChecker, Problem
from tr_engine.language.patterns import BUILT_IN
from tr_engine.language.rule import BlockKind
from tr_engine.language.ruleset import DEFINITION_KEYWORDS, RuleSet
from tr_engine.language.source import Mistake, RuleFile


def check(rules: RuleSet, profiles: Collection[str], pack: Any) -> list[Mistake]:
    """Every mistake, in file order. `pack` is what facts are asked for their labels with."""
    mistakes: list[Mistake] = []
    patterns = PatternChecker(rules, pack)
    first_seen: dict[tuple[str, str], tuple[RuleFile, syntax.Block]] = {}
    for file in rules.files:
        # A line that opens no known kind of block is one mistake, whatever else is wrong with it.
        keywords = [*DEFINITION_KEYWORDS, *rules.kinds]
        unknown = {block.line: block for block in file.tree.blocks if block.keyword not in keywords}
        problems = [(it.at, it.message) for it in file.tree.faults if file.line_of(it.at) not in unknown]
        for block in file.tree.blocks:
            if block.line in unknown:
                mend = did_you_mean(block.keyword, [*keywords, "profile"])
                problems.append((block.at, f"unknown kind of block {block.keyword}; {mend}"))
                continue
            space = "" if block.keyword in DEFINITION_KEYWORDS else block.keyword
            other_file, other = first_seen.setdefault((space, block.name), (file, block))
            if block.name and other is not block:
                problems.append((block.at, f"{block.name} is already defined at {other_file.name}:{other.line}"))
            problems += _check_block(block, rules, pack)
            problems += patterns.check(block)
            problems += (
                (name.at, f"unknown profile {name.name}; {did_you_mean(name.name, [*profiles, 'all'])}")
                for name in block.profiles
                if name.name != "all" and name.name not in profiles
            )
        mistakes += (file.mistake(at, message) for at, message in sorted(set(problems)))
    return mistakes


def _check_block(block: syntax.Block, rules: RuleSet, pack: Any) -> Iterator[Problem]:
    if block.keyword in DEFINITION_KEYWORDS:
        yield from _check_definition(block)
    else:
        kind = rules.kinds[block.keyword]
        yield from _check_rule(block, kind)
        for condition in block.conditions:
            for node in syntax.walk(condition):
                if isinstance(node, syntax.Test):
                    yield from check_test(node, kind.facts, rules, pack)


def _check_definition(block: syntax.Block) -> Iterator[Problem]:
    if block.name in BUILT_IN:
        yield block.at, f"{block.name} is built in; choose another name"
    if not (block.entries or block.matches or block.broken):
        example = f'words {block.name} = "one" | "two"' if block.keyword == "words" else "a match line"
        yield block.at, f"{block.name} is empty; write {example}"
    for entry in block.entries:
        if not all(spelling.strip() for spelling in entry.spellings):
            yield entry.at, "a spelling is empty; put a word between the quotes"


def _check_rule(block: syntax.Block, kind: BlockKind) -> Iterator[Problem]:
    if block.label and kind.label_for(block.label.name) is None:
        mend = did_you_mean(block.label.name, kind.labels)
        yield block.label.at, f"a {kind.keyword} rule cannot give {block.label.name}; {mend}"
    options = kind.options
    for option in block.options:
        if option.name not in options:
            yield option.at, f"a {kind.keyword} rule has no option {option.name}; {did_you_mean(option.name, options)}"
    if not kind.spans:
        yield from ((match.at, f"a {kind.keyword} rule takes when and unless, not match") for match in block.matches)
    if not (block.broken or block.matches or (block.conditions and not kind.spans)):
        yield block.at, f"{block.name} needs a {'match' if kind.spans else 'when'} line"
