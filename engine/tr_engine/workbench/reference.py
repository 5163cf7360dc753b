"""The reference of facts, captures and the engine's word lists. Run as a module, it prints docs/facts.md."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

import tr_engine
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.rule import BlockKind
from tr_engine.language.words import ENGINE_WORDS
from tr_engine.pack import Pack

_OPENING = """# Facts

What a `when` or `unless` line can ask. [The rule language](language.md#conditions) says how each kind of fact is
tested, and `tr-engine explain` prints their values for a span or pair. A rule that asks a fact whose layer is missing
is switched off. `make docs` writes this page from the code, so edit a fact's docstring, not this file.
"""


def declared_words() -> Mapping[str, str]:
    """Every list that the engine reads, with its purpose."""
    _import_readers()
    return ENGINE_WORDS


@cache
def _import_readers() -> None:
    # A list is declared beside the code that reads it, and much of that code loads only when a note needs it.
    package = Path(tr_engine.__file__).parent
    for path in sorted(package.rglob("*.py")):
        if re.search(rb"\bengine_words\(", path.read_bytes()):
            import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))


def describe(fact: Fact, pack: Pack) -> str:
    """A fact's description in Markdown, with its labels and the lists that it reads."""
    text = fact.description
    if values := fact.known_values(pack):
        text += f" Values: {_code(values)}."
    return f"{text} Reads {_code(fact.uses)}." if fact.uses else text


def reference(pack: Pack) -> str:
    """The whole page, in Markdown."""
    shown: dict[Vocabulary, str] = {}
    parts = [_OPENING, *(text for kind in pack.ruleset.kinds.values() for text in _kind(kind, pack, shown))]
    files = pack.ruleset.defined_in
    rows = (
        (f"`{name}`", files[name].name if name in files else "", purpose)
        for name, purpose in sorted(declared_words().items())
    )
    parts += ["## Word lists that the engine reads\n", _table(("list", "file", "purpose"), rows)]
    return "\n".join(parts)


def _kind(kind: BlockKind, pack: Pack, shown: dict[Vocabulary, str]) -> Iterator[str]:
    title = f"`{kind.keyword}` rules"
    yield f"## {title}\n\nThey give {_code(kind.labels)}{', or a label of their own' * kind.open_labels}.\n"
    if kind.facts in shown:
        yield f"They have the facts of {shown[kind.facts]}.\n"
        return
    shown[kind.facts] = title
    if kind.captures:
        yield "Their patterns may capture these, which are facts too.\n"
        yield _facts("capture", kind.captures.values(), pack)
    if own := [fact for fact in kind.facts if not fact.mount and fact.name not in kind.captures]:
        yield _facts("fact", own, pack)
    prefixes: dict[Vocabulary, dict[str, None]] = {}
    for mount in (fact.mount for fact in kind.facts if fact.mount):
        prefixes.setdefault(mount.facts, {})[f"{mount.prefix}."] = None
    for facts, names in prefixes.items():
        alike = " `same(fact)` holds where the two have the same value." if kind.facts.compares else ""
        yield f"These facts follow {' or '.join(f'`{name}`' for name in names)}.{alike}\n"
        yield _facts("fact", facts, pack)


def _facts(heading: str, facts: Iterable[Fact], pack: Pack) -> str:
    rows = ((f"`{fact.name}`", fact.kind, fact.layer or "", describe(fact, pack)) for fact in facts)
    return _table((heading, "kind", "layer", "meaning"), rows)


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference(Pack.load()).encode())
