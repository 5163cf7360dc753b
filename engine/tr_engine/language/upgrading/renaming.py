"""Rewriting the keywords, labels and facts of one block, and finding those that have no replacement."""

import re
from collections.abc import Iterator
from typing import Any

from tr_engine.language import syntax
from tr_engine.language.facts import OPERATORS, Fact
from tr_engine.language.pattern_checks import Problem
from tr_engine.language.rule import BlockKind
from tr_engine.language.ruleset import RuleSet
from tr_engine.language.upgrading.draft import Draft
from tr_engine.language.upgrading.record import OldKind, record
from tr_engine.language.upgrading.retired import advice, renamed, retired, retired_fact

_WRITTEN_FACT = re.compile(r"[\w.]+(?:[ \t]*\([\w\s,.]*\))?")


class Renamer:
    """Only what format 1 had is touched, so a name that was always wrong stays a mistake."""

    def __init__(self, today: RuleSet, pack: Any) -> None:
        self._kinds = today.kinds
        self._pack = pack

    def keyword(self, block: syntax.Block) -> str:
        """The word that such a block begins with today."""
        return renamed("block", block.keyword)

    def lists_in(self, block: syntax.Block) -> Iterator[tuple[syntax.Name, bool]]:
        """Each name of a list or phrase that a block holds, and whether only a list may stand there."""
        for match in block.matches:
            yield from ((node, False) for node in syntax.walk(match.pattern) if isinstance(node, syntax.Name))
        for test in _tests(block):
            if (fact := self._fact(test.fact, block)) and fact.kind in ("word", "words"):
                yield from ((it, True) for it in test.operands if isinstance(it, syntax.Name))

    def rewrite(self, block: syntax.Block, draft: Draft) -> Iterator[Problem]:
        """Put today's names into the draft, and yield each use of a name that is gone."""
        if block.keyword == "phrase":
            yield from self._captures(block, draft, [it for it in self._kinds.values() if it.captures])
        if (old := record().blocks.get(block.keyword)) is None:
            return
        if (kind := self._kinds.get(self.keyword(block))) is None:
            yield block.at, f"{block.keyword} rules are gone; {advice(retired('block', block.keyword))}"
            return
        if kind.keyword != block.keyword:
            draft.change(block.at, len(block.keyword), kind.keyword)
        if block.label and (label := _among(block.label.name, old.labels)):
            row = retired("label", label, block.keyword)
            if row and row.new and kind.label_for(row.new):
                draft.change(block.label.at, len(label), row.new)
            elif kind.label_for(label) is None:
                yield block.label.at, f"the label {label} is gone; {advice(row)}"
        yield from self._captures(block, draft, [kind])
        for test in _tests(block):
            yield from self._test(test, block, old, draft)

    def _fact(self, name: str, block: syntax.Block) -> Fact | None:
        """The fact that a name of format 1 means today."""
        if (kind := self._kinds.get(self.keyword(block))) is None:
            return None
        row = retired_fact(name, block.keyword)
        return (kind.facts.find(row.new) if row and row.new else None) or kind.facts.find(name)

    def _test(self, test: syntax.Test, block: syntax.Block, old: OldKind, draft: Draft) -> Iterator[Problem]:
        general = re.sub(r"\(\d+\)", "(N)", re.sub(r"^same\((.*)\)$", r"e1.\1", test.fact))
        if (values := old.facts.get(general)) is None:
            return
        fact, row = self._fact(test.fact, block), retired_fact(test.fact, block.keyword)
        if fact is None or (row and test.operator not in OPERATORS[fact.kind]):
            yield test.at, f"the fact {test.fact} is gone; {advice(row)}"
            return
        if fact.name != test.fact and (written := _WRITTEN_FACT.match(draft.file.text, test.at)):
            draft.change(test.at, len(written[0]), fact.name)
        known = fact.known_values(self._pack)
        for operand in test.operands if known else ():
            if isinstance(operand, syntax.Name) and (value := _among(operand.name, values)) and value != "none":
                yield from _value(value, known, operand.at, test.fact, block, draft)

    def _captures(self, block: syntax.Block, draft: Draft, kinds: list[BlockKind]) -> Iterator[Problem]:
        keyword = "" if block.keyword == "phrase" else block.keyword
        olds = [record().blocks[it] for it in ([keyword] if keyword else ["time", "landmark", "event"])]
        for match in block.matches:
            captures = [node for node in syntax.walk(match.pattern) if isinstance(node, syntax.Capture)]
            named: list[syntax.Capture | syntax.Output] = [*captures, *match.outputs]
            for it in (it for it in named if any(it.name in old.facts for old in olds) and it.name != "value"):
                row = retired("fact", it.name, keyword)
                names = [row.new, it.name] if row else [it.name]
                name = next((name for name in names if any(name in kind.captures for kind in kinds)), None)
                if name is None:
                    yield it.at, f"the capture {it.name} is gone; {advice(row)}"
                    continue
                draft.change(it.at, len(it.name), name)
                if isinstance(it, syntax.Output) and any(it.value in old.facts.get(it.name, ()) for old in olds):
                    facts = (kind.captures[name] for kind in kinds if name in kind.captures)
                    if known := [value for fact in facts for value in fact.known_values(self._pack)]:
                        at = draft.file.text.index(str(it.value), it.at + len(it.name))
                        yield from _value(str(it.value), known, at, it.name, block, draft)


def _value(value: str, known: list[str], at: int, fact: str, block: syntax.Block, draft: Draft) -> Iterator[Problem]:
    """A value is often the label of another kind of block, as in `t.anchor is story`."""
    if not _among(value, known):
        row = retired("value", value, block.keyword) or retired("label", value)
        if row and row.new in known:
            draft.change(at, len(value), row.new)
        else:
            yield at, f"{fact} is no longer ever {value}; {advice(row)}"


def _among(name: str, known: list[str]) -> str | None:
    return next((it for it in known if it.lower() == name.lower()), None)


def _tests(block: syntax.Block) -> Iterator[syntax.Test]:
    return (node for it in block.conditions for node in syntax.walk(it) if isinstance(node, syntax.Test))
