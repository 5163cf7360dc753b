"""Mistakes in rule files that parse: wrong names, labels and kinds of line."""

from collections.abc import Collection, Iterator
from typing import Any

from tr_engine.errors import did_you_mean, with_mend
from tr_engine.language import syntax
from tr_engine.language.condition_checks import check_test
from tr_engine.language.pattern_checks import PatternChecker, Problem
from tr_engine.language.patterns import BUILT_IN
from tr_engine.language.rule import ALL, SVM, BlockKind
from tr_engine.language.ruleset import RuleSet
from tr_engine.language.source import Mistake
from tr_engine.language.syntax import DEFINITION_KEYWORDS, DISABLE


def check(rules: RuleSet, profiles: Collection[str], pack: Any) -> list[Mistake]:
    """Every mistake, in file order. `pack` is what facts are asked for their labels with."""
    mistakes: list[Mistake] = []
    patterns = PatternChecker(rules, pack)
    for file in rules.files:
        # A line that opens no known kind of block is one mistake, whatever else is wrong with it.
        keywords = [*DEFINITION_KEYWORDS, DISABLE, *rules.kinds]
        unknown = {block.line: block for block in file.tree.blocks if block.keyword not in keywords}
        problems = [(it.at, it.message) for it in file.tree.faults if file.line_of(it.at) not in unknown]
        for block in file.tree.blocks:
            if block.line in unknown:
                mend = did_you_mean(block.keyword, [*keywords, "profile"])
                problems.append((block.at, f"unknown kind of block {block.keyword}; {mend}"))
                continue
            if block.keyword == DISABLE or rules.layering.is_disabled(file, block):
                continue
            problems += _check_block(block, rules, pack)
            problems += patterns.check(block)
            problems += (
                (name.at, f"unknown profile {name.name}; {did_you_mean(name.name, [*profiles, 'all'])}")
                for name in block.profiles
                if name.name != "all" and name.name not in profiles
            )
        found = [file.mistake(at, message) for at, message in sorted(set(problems))]
        found += (it for it in rules.layering.mistakes if it.path == file.path)
        mistakes += sorted(found, key=lambda it: (it.line, it.column))
    return mistakes


def _check_block(block: syntax.Block, rules: RuleSet, pack: Any) -> Iterator[Problem]:
    if block.keyword in DEFINITION_KEYWORDS:
        yield from _check_definition(block)
    else:
        kind = rules.kinds[block.keyword]
        yield from _check_rule(block, kind)
        yield from _check_overrides(block, rules)
        for condition in block.conditions:
            for node in syntax.walk(condition):
                if isinstance(node, syntax.Test):
                    yield from check_test(node, kind.keyword, rules, pack)


def _check_definition(block: syntax.Block) -> Iterator[Problem]:
    if block.name in BUILT_IN:
        yield block.at, f"{block.name} is built in; choose another name"
    if not (block.entries or block.matches or block.broken):
        example = f'words {block.name} = "one" | "two"' if block.keyword == "words" else "a match line"
        yield block.at, f"{block.name} is empty; write {example}"
    if block.default and block.entries and block.default_value() is None:
        message, values = f"{block.name} has no value {block.default.name}", [str(it.value) for it in block.entries]
        yield block.default.at, with_mend(message, block.default.name, values)
    for entry in block.entries:
        if not all(spelling.strip() for spelling in entry.spellings):
            yield entry.at, "a spelling is empty; put a word between the quotes"


def _check_overrides(block: syntax.Block, rules: RuleSet) -> Iterator[Problem]:
    known = rules.layering.blocks
    for name in block.overrides:
        if name.name in (ALL, SVM):
            continue
        if (block.keyword, name.name) not in known:
            if other := next((keyword for keyword, it in known if keyword and it == name.name), None):
                yield name.at, f"{name.name} is among the {other} rules; a rule overrides only those of its own kind"
            else:
                names = [ALL, SVM, *(it for keyword, it in known if keyword == block.keyword)]
                yield name.at, with_mend(f"there is no {block.keyword} rule called {name.name}", name.name, names)
            continue
        reached = [name.name]
        for current in reached:
            further = known[block.keyword, current][1].overrides if (block.keyword, current) in known else ()
            reached += (it.name for it in further if it.name not in reached)
        if name.name == block.name:
            yield name.at, f"{block.name} cannot override itself; give this rule a name of its own"
        elif block.name in reached:
            yield name.at, f"{block.name} and {name.name} override each other; take one of the two out"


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
