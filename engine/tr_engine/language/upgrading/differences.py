"""What an owner did to a list or phrase, written as `+=` and `-=`."""

import re
from collections.abc import Iterable

from tr_engine.language import syntax
from tr_engine.language.printing import quoted, show_pattern
from tr_engine.language.syntax import ADD, REMOVE, Block
from tr_engine.language.tokens import split_words
from tr_engine.language.words import Value

#: Each spelling as it is written, by its tokens and its value.
_Spellings = dict[tuple[tuple[str, ...], Value | None], str]


def word_edits(old: Block, own: Block | None, today: Block | None) -> list[str]:
    """The blocks that do to today's list what the owner did to the old one. With no list today, all that was done."""
    before, after, now = map(_spellings, (old, own, today or old))
    dropped = {key[0] for key in now} - {key[0] for key in after}
    removed: _Spellings = {(key[0], None): text for key, text in before.items() if key[0] in dropped}
    removed |= {key: text for key, text in before.items() if key in now and key not in after and key[0] not in dropped}
    # A spelling that is added takes all its values from the new lines.
    new = {key[0] for key in after if key not in before and key not in now}
    added = {key: text for key, text in after.items() if key[0] in new}
    return [_words((today or old).name, how, some) for how, some in ((REMOVE, removed), (ADD, added)) if some]


def takes_words(old: Block, own: Block | None, today: Block) -> bool:
    """Whether today's block is of the old one's kind, and still has the old values that the owner added to."""
    before, after, now = map(_spellings, (old, own, today))
    values = {value for _, value in now} | ({None} if today.default else set())
    needed = {value for _, value in after.keys() - before.keys()} & {value for _, value in before}
    return old.keyword == today.keyword and (needed <= values or not values)


def removed_lines(old: Block, own: Block, today: Block) -> list[str]:
    """The block that takes out of today's phrase the lines that the owner took out of the old one."""
    unwanted = set(map(syntax.meaning, old.matches)) - set(map(syntax.meaning, own.matches))
    lines = [f"\n  match {_line(match)}" for match in today.matches if syntax.meaning(match) in unwanted]
    return [f"phrase {today.name} {REMOVE}{''.join(lines)}"] if lines else []


def _spellings(block: Block | None) -> _Spellings:
    entries = block.entries if block else ()
    return {(split_words(text), entry.value): text for entry in entries for text in entry.spellings}


def _words(name: str, how: str, spellings: _Spellings) -> str:
    def joined(texts: Iterable[str]) -> str:
        return " | ".join(map(quoted, texts))

    by_value: dict[Value | None, list[str]] = {}
    for (_, value), text in spellings.items():
        by_value.setdefault(value, []).append(text)
    plain = f" {joined(by_value.pop(None))}" if None in by_value else ""
    lines = (f"\n  {_shown(value)} = {joined(texts)}" for value, texts in by_value.items())
    return f"words {name} {how}{plain}{''.join(lines)}"


def _line(match: syntax.Match) -> str:
    outputs = ", ".join(f"{it.name}={_shown(it.value)}" for it in match.outputs)
    return show_pattern(match.pattern) + (outputs and f" -> {outputs}")


def _shown(value: Value | None) -> str:
    return quoted(value) if isinstance(value, str) and not re.fullmatch(r"[^\W\d]\w*", value) else str(value)
