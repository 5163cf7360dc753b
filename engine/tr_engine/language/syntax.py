"""The syntax tree of a rule file. `at` is an offset into the file's text."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from tr_engine.language.words import Value

DEFINITION_KEYWORDS = ("words", "phrase")
DISABLE, ADD, REMOVE = "disable", "+=", "-="


class Node(Struct, tag=True, omit_defaults=True):
    """A part of a pattern or of a condition."""


class Quoted(Node):
    text: str
    at: int


class Name(Node):
    """A word list (`Unit`, `Unit.day`), a phrase, a token class or a label."""

    name: str
    at: int


class Range(Node):
    """`1..12`. The ends are kept as written, since `00..59` asks for two digits."""

    low: str
    high: str
    at: int


class Glue(Node):
    """`~`: no white space here."""


class Series(Node):
    parts: list["Pattern"]


class Choice(Node):
    parts: list["Pattern"]


class Repeat(Node):
    part: "Pattern"
    least: int
    most: int
    at: int


class Capture(Node):
    name: str
    part: "Pattern"
    at: int


class Cased(Node):
    """`upper(part)`, `lemma(part)` and the like."""

    case: Literal["upper", "lower", "capital", "ending", "lemma", "tag"]
    part: "Pattern"


class Absent(Node):
    """`!part`: it does not come next."""

    part: "Pattern"


class Marked(Node):
    """`[part]`: the span itself, with the rest of the pattern as its context."""

    part: "Pattern"
    at: int


Pattern = Quoted | Name | Range | Glue | Series | Choice | Repeat | Capture | Cased | Absent | Marked


class Test(Node):
    """`fact operator operands`. A fact that stands alone has no operator."""

    fact: str
    operator: str
    operands: list[Quoted | Name]
    at: int
    written: str


class AllOf(Node):
    parts: list["Condition"]


class AnyOf(Node):
    parts: list["Condition"]


class Not(Node):
    part: "Condition"


Condition = Test | AllOf | AnyOf | Not


class Output(Struct):
    """`name=value`, after the arrow of a `match` line."""

    name: str
    value: Value
    at: int


class Match(Struct):
    pattern: Pattern
    outputs: list[Output]
    at: int


class Example(Struct):
    """A `yes`, `no` or `todo` line. `text` is inline markup, and `gives` is what follows its arrow."""

    kind: str
    text: str
    gives: list[str]
    at: int
    line: int

    def expected(self) -> dict[str, str]:
        """What follows the arrow, by name. A bare value has the name `value`."""
        pairs = (item.partition("=") if "=" in item else ("value", "", item) for item in self.gives)
        return {name.strip(): value.strip().strip('"') for name, _, value in pairs}


class Entry(Struct):
    """Spellings in a `words` block. In a plain list they have no value."""

    value: Value | None
    spellings: list[str]
    at: int


class Block(Struct, omit_defaults=True):
    """A `words` list, a `phrase`, a rule, or a `disable` line, whose names are its options."""

    keyword: str
    name: str
    at: int
    line: int
    last_line: int = 0
    comment: str = ""
    label: Name | None = None
    options: list[Name] = []
    overrides: list[Name] = []
    #: `+=` or `-=`, where it changes a list or phrase that is defined elsewhere.
    amends: str = ""
    #: In a map, the value of a spelling that `+=` adds without one.
    default: Name | None = None
    profiles: list[Name] = []
    entries: list[Entry] = []
    matches: list[Match] = []
    conditions: list[Condition] = []
    examples: list[Example] = []
    #: A line of it could not be read, so what it lacks is no further mistake.
    broken: bool = False
    #: A hash of its meaning: comments, layout and examples do not count.
    digest: str = ""

    def default_value(self) -> Value | None:
        """The value among its entries that `default` names."""
        return next((it.value for it in self.entries if self.default and str(it.value) == self.default.name), None)


class Fault(Struct):
    """Text that could not be read."""

    message: str
    at: int


class Tree(Struct):
    blocks: list[Block]
    faults: list[Fault]


def walk(node: Node) -> Iterator[Node]:
    """The node and every node inside it."""
    yield node
    if isinstance(node, Series | Choice | AllOf | AnyOf):
        for part in node.parts:
            yield from walk(part)
    elif isinstance(node, Repeat | Capture | Cased | Absent | Marked | Not):
        yield from walk(node.part)


def meaning(syntax: object) -> bytes:
    """Some syntax without its layout and its place in the file, so that equal meanings compare equal."""

    def placeless(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: placeless(value) for key, value in item.items() if key not in ("at", "written")}
        return [placeless(part) for part in item] if isinstance(item, list) else item

    return msgspec.json.encode(placeless(msgspec.to_builtins(syntax)))
