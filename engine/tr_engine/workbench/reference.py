"""The reference of facts, captures and the engine's word lists. Run as a module, it writes the file named."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.rule import BlockKind
from tr_engine.language.words import ENGINE_WORDS
from tr_engine.pack import Pack
from tr_engine.support.files import write_atomically

Row = tuple[str, ...]

_OPENING = """# Facts

What a `when` or `unless` line can ask. [The rule language](language.md#conditions) says how each kind of fact is
tested, and `tr-engine explain` prints their values for a span or pair. A rule that asks a fact whose layer is missing
is switched off. `make docs` writes this page from the code, so edit a fact's docstring, not this file.
"""


def declared_words() -> Mapping[str, str]:
    """Every list that the engine reads, with its purpose."""
    _import_readers()
    return ENGINE_WORDS


def empty_lists(defined: Collection[str]) -> str:
    """A rule file that declares each of the engine's lists that is not yet defined, with what it is for."""
    lacking = sorted(declared_words().keys() - set(defined))
    return "".join(f"# {declared_words()[name]}\nwords {name} = none\n\n" for name in lacking)


@cache
def _import_readers() -> None:
    # A list is declared beside the code that reads it, and much of that code loads only when a note needs it.
    package = Path(__file__).parents[1]
    for path in sorted(package.rglob("*.py")):
        if re.search(rb"\bengine_words\(", path.read_bytes()):
            import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))


def describe(fact: Fact, pack: Pack) -> str:
    """A fact's description in Markdown, with its labels unless it names them all."""
    values = fact.known_values(pack)
    is_complete = set(values) <= set(re.findall(r"[\w:-]+", fact.description))
    return fact.description if is_complete else f"{fact.description} Values: {_code(values)}."


def reference(pack: Pack) -> str:
    """The whole page, in Markdown."""
    shown: dict[Row, str] = {}
    parts = [_OPENING, *(text for kind in pack.ruleset.kinds.values() for text in _kind(kind, pack, shown))]
    files = pack.ruleset.defined_in
    rows = (
        (f"`{name}`", files[name].name if name in files else "", purpose)
        for name, purpose in sorted(declared_words().items())
    )
    parts += ["## Word lists that the engine reads\n", _table(("list", "file", "purpose"), rows)]
    return "\n".join(parts)


def _kind(kind: BlockKind, pack: Pack, shown: dict[Row, str]) -> Iterator[str]:
    def table(heading: str, facts: Iterable[Fact]) -> Iterator[str]:
        """A row for each new fact. Those of an earlier section are only named."""
        rows = [(f"`{fact.name}`", fact.kind, fact.layer or "", describe(fact, pack)) for fact in facts]
        for keyword in dict.fromkeys(shown[row] for row in rows if row in shown):
            names = ", ".join(row[0] for row in rows if shown.get(row) == keyword)
            yield f"As for [`{keyword}` rules](#{keyword}-rules): {names}.\n"
        if fresh := [row for row in rows if row not in shown]:
            yield _table((heading, "kind", "layer", "meaning"), fresh)
            shown.update(dict.fromkeys(fresh, kind.keyword))

    own_labels = ", or a label of their own" if kind.open_labels else ""
    yield f"## `{kind.keyword}` rules\n\nThey give {_code(kind.labels)}{own_labels}.\n"
    if kind.captures:
        yield "Their patterns may capture these, which are facts too.\n"
        yield from table("capture", kind.captures.values())
    yield from table("fact", (fact for fact in kind.facts if not fact.mount and fact.name not in kind.captures))
    prefixes: dict[Vocabulary, dict[str, None]] = {}
    for mount in (fact.mount for fact in kind.facts if fact.mount):
        prefixes.setdefault(mount.facts, {})[f"`{mount.prefix}.`"] = None
    for facts, names in prefixes.items():
        yield f"### After {' or '.join(names)}\n"
        if kind.facts.compares:
            yield "`same(fact)`, as in `same(head)`, holds where the two have the same value.\n"
        yield from table("fact", facts)


def _table(headings: Row, rows: Iterable[Row]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    write_atomically(Path(sys.argv[1]), reference(Pack.load()).encode())
