"""A rule file that is being upgraded. Its lines keep their numbers, so that messages point into the original."""

from dataclasses import dataclass, field

from tr_engine.language.source import RuleFile
from tr_engine.language.syntax import Block


@dataclass(eq=False)
class Draft:
    """Lines count from 1."""

    file: RuleFile
    #: The lines to leave out.
    dropped: set[int] = field(default_factory=set)
    #: The lines to turn into comments, each with a remark to put after it.
    switched_off: dict[int, str] = field(default_factory=dict)
    _changes: dict[int, tuple[int, str]] = field(default_factory=dict)

    def lines_of(self, block: Block) -> range:
        """The lines of a block, with the comment just above it."""
        first = block.line
        while first > 1 and self.file.lines[first - 2].lstrip().startswith("#"):
            first -= 1
        return range(first, block.last_line + 1)

    def change(self, at: int, length: int, text: str) -> None:
        """Put text in place of some characters of one line."""
        self._changes[at] = length, text

    def rename(self, block: Block, name: str) -> None:
        """Put text in place of the name in a block's header."""
        self.change(self.file.text.index(block.name, block.at + len(block.keyword)), len(block.name), name)

    def finished(self) -> RuleFile:
        """The file with all of this done."""
        text = self.file.text
        for at, (length, new) in sorted(self._changes.items(), reverse=True):
            text = text[:at] + new + text[at + length :]
        lines = ["" if number in self.dropped else line for number, line in enumerate(text.split("\n"), start=1)]
        for number, remark in self.switched_off.items():
            if lines[number - 1]:
                lines[number - 1] = f"# {lines[number - 1]}" + (remark and f"    # {remark}")
        return self.file.with_text("\n".join(lines))
