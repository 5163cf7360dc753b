"""`tr-engine upgrade`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, ClassVar

import yaml

from tr_engine.cascade.pack import SHIPPED_TERMS
from tr_engine.cascade.pack_folders import PackFolder
from tr_engine.cascade.pack_settings import FORMAT_VERSION
from tr_engine.errors import TrEngineError
from tr_engine.language.source import RuleError
from tr_engine.locations import SHIPPED, SHIPPED_CORPUS
from tr_engine.pack import Pack
from tr_engine.support.display import counted
from tr_engine.support.files import write_folder
from tr_engine.workbench.reference import empty_lists


class _PlainDumper(yaml.SafeDumper):
    """Settings are held as texts, so this writes a number without quotes."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a pack from an earlier release; it is not changed")
    parser.add_argument("-o", "--output", type=Path, metavar="NEW", help="a new folder (default: DIR-upgraded)")


def run(arguments: Namespace) -> int:
    old = PackFolder.open(arguments.folder)
    if old.format == FORMAT_VERSION or old.extends:
        print(f"{old.path} needs no upgrade, and nothing was written")
        return 0
    new: Path = arguments.output or Path(f"{os.path.abspath(old.path)}-upgraded")  # noqa: PTH100
    if new.resolve().is_relative_to(old.path.resolve()):
        raise TrEngineError(f"{new}: this lies in the pack, which is never changed; name a folder outside it")
    pack = Pack.read(old.path)
    if pack.mistakes:
        raise RuleError(pack.mistakes)
    # A folder called base/ would stop the pack from borrowing the shipped one's lists.
    own = (file for file in pack.files if file.pack != SHIPPED)
    texts = {file.name if old.is_copy else re.sub("^base/", "basics/", file.name): _tidied(file.text) for file in own}
    kept_lists = [name for name, file in pack.ruleset.defined_in.items() if file.path.parent != SHIPPED_TERMS]
    if not old.is_copy and (lacking := empty_lists(kept_lists)):
        texts["engine_words.tr"] = texts.get("engine_words.tr", "") + lacking
    write_folder(new, {"pack.yaml": _settings(old, pack, new), **texts})
    for warning in pack.warnings:
        print(warning, file=sys.stderr)
    kept = f"your edits, in {counted(len(texts), 'file')}," if texts else "a pack with no edits"
    print(f"wrote {kept} to {new}, on top of the shipped rules" if old.is_copy else f"wrote the upgraded pack to {new}")
    print(f"{'see to the warnings above, then ' if pack.warnings else ''}run `tr-engine test {new}`")
    return 0


def _settings(old: PackFolder, pack: Pack, new: Path) -> str:
    values: dict[str, Any] = {"format": str(FORMAT_VERSION)} | ({"extends": SHIPPED} if old.is_copy else {})
    values |= {key: value for key, value in (old.settings.values if old.settings else {}).items() if key != "format"}
    if "corpus" in values:
        paths = (path.resolve() for path in pack.corpora)
        values["corpus"] = [SHIPPED if it == SHIPPED_CORPUS else os.path.relpath(it, new.resolve()) for it in paths]
    return yaml.dump(values, Dumper=_PlainDumper, sort_keys=False, allow_unicode=True)


def _tidied(text: str) -> str:
    """The text without the gaps that the shipped blocks have left."""
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"
