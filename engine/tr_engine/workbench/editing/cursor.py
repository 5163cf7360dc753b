"""A place in a rule file that is being edited."""

import re
from dataclasses import dataclass
from functools import cached_property

from tr_engine.language.rule import BlockKind
from tr_engine.language.source import RuleFile
from tr_engine.language.syntax import Block
from tr_engine.pack import Pack

_QUOTATION_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"?|#.*')
_CONTINUATION = re.compile(r"\s*(?:\||->|(?:and|or)\b|#|$)", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*(?:\([\w\s,.]*\))?")


@dataclass
class Cursor:
    """`line` and `column` count from 0, and a column is a code point."""

    pack: Pack
    file: RuleFile
    line: int
    column: int

    @property
    def text(self) -> str:
        """Its line."""
        return self.file.lines[self.line] if self.line < len(self.file.lines) else ""

    @cached_property
    def block(self) -> Block | None:
        """The block that it is in, or just below."""
        return next((block for block in reversed(self.file.tree.blocks) if block.line <= self.line + 1), None)

    @property
    def kind(self) -> BlockKind | None:
        """The kind of rule that it is in."""
        return self.pack.ruleset.kinds.get(self.block.keyword) if self.block else None

    @cached_property
    def clause(self) -> str:
        """What precedes it on its line, and on the lines that this one continues."""
        first = min(self.line, len(self.file.lines) - 1)
        while first > 0 and self.text.strip() and _CONTINUATION.match(self.file.lines[first]):
            first -= 1
        return "\n".join([*self.file.lines[first : self.line], self.text[: self.column]])

    @property
    def keyword(self) -> str:
        """The first word of its clause."""
        return "".join((self.clause + self.text[self.column :]).split()[:1]).lower()

    @property
    def in_prose(self) -> bool:
        """Whether it is in a quotation, a comment or an example, where names mean nothing."""
        if self.keyword in ("yes", "no", "todo") and re.match(r"\s*\w+\s", self.clause):
            return True
        before = f"{self.text[: self.column]} "
        return any(found.end() == len(before) for found in _QUOTATION_OR_COMMENT.finditer(before))

    def names(self) -> list[str]:
        """The readings of the name under it: with its arguments, as a fact has them, and then bare."""
        for found in [] if self.in_prose else _NAME.finditer(self.text):
            if found.start() <= self.column <= found.end():
                bare = (it[0] for it in re.finditer(r"[\w.]+", self.text) if it.start() <= self.column <= it.end())
                return [re.sub(r"\s+", "", found[0]).replace(",", ", "), *bare]
        return []
