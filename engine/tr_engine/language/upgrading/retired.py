"""The names of format 1 that are gone, and what takes their place. retired.tsv lists them."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

KINDS = ("block", "label", "fact", "value", "words", "rule", "setting", "part")


class Retired(NamedTuple):
    """One row of the file. A column that holds `-` is empty here."""

    kind: str
    #: The keywords of the blocks that the row is about; empty for any.
    blocks: tuple[str, ...]
    old: str
    new: str
    advice: str


@cache
def rows() -> list[Retired]:
    """Every row of the file."""
    found = []
    for line in Path(__file__).with_name("retired.tsv").read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            kind, blocks, old, new, advice = ("" if it.strip() == "-" else it.strip() for it in line.split("\t"))
            found.append(Retired(kind, tuple(re.findall(r"\w+", blocks)), old, new, advice))
    return found


def retired(kind: str, name: str, block: str = "") -> Retired | None:
    """The row about a name, preferring one that names the block."""
    about = [row for row in rows() if row.old == name and row.kind == kind]
    about = [row for row in about if not (block and row.blocks) or block in row.blocks]
    return max(about, key=lambda row: bool(row.blocks), default=None)


def retired_fact(name: str, block: str) -> Retired | None:
    """The row about a fact as a rule writes it. Its `new` keeps the rule's prefix, count or `same(...)`."""
    if row := retired("fact", name, block):
        return row
    forms = (r"(same\()(.+)(\))", r"(\w+\.)(.+)()")
    if found := next(filter(None, (re.fullmatch(form, name) for form in forms)), None):
        row = retired_fact(found[2], block)
        return row._replace(new=found[1] + row.new + found[3]) if row and row.new and "." not in row.new else row
    if (counted := re.fullmatch(r"(\w+)(\(\d+\))", name)) and (row := retired("fact", f"{counted[1]}(N)", block)):
        return row._replace(new=row.new.replace("(N)", counted[2]))
    return None


def renamed(kind: str, name: str, block: str = "") -> str:
    """What a name is called today, if it has only been renamed; or else the name."""
    return ((row := retired(kind, name, block)) and row.new) or name


def advice(row: Retired | None) -> str:
    """What to write in place of a name that is gone."""
    if row and (row.advice or row.new):
        return row.advice or f"write {row.new}"
    return "docs/facts.md lists what there is today"
