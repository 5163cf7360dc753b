"""Finding the folders of a stack of packs, and the rule files in each."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tr_engine.cascade.pack_settings import ADDING_UP, format_of, named_paths
from tr_engine.errors import TrEngineError
from tr_engine.language.settings_file import SettingsFile
from tr_engine.language.source import Mistake, RuleFile
from tr_engine.locations import SHIPPED, SHIPPED_RULES
from tr_engine.support import limits
from tr_engine.support.files import read_text


@dataclass
class PackFolder:
    """One pack of a stack, as it is on disk."""

    path: Path
    settings: SettingsFile | None
    #: The version of the language that it is written in.
    format: int
    #: Each rule file, by its path within the pack.
    files: dict[str, Path]
    #: It is a format-1 copy of the shipped pack, and so stands for its edits on top of today's.
    is_copy: bool = False
    warnings: list[Mistake] = field(default_factory=list)

    @classmethod
    def open(cls, path: Path) -> "PackFolder":
        """The pack in a folder."""
        if path.is_file():
            raise TrEngineError(f"{path}: this is a file; name the folder of the whole pack, since files share words")
        if not path.is_dir():
            raise TrEngineError(f"{path}: no such folder; name a folder of .tr files (`tr-engine init` makes one)")
        if (path / "pack.yml").exists() and not (path / "pack.yaml").exists():
            raise TrEngineError(f"{path / 'pack.yml'}: settings are read from pack.yaml; rename this file")
        settings = SettingsFile(path / "pack.yaml") if (path / "pack.yaml").exists() else None
        files = {file.relative_to(path).as_posix(): file for file in sorted(_rule_files(path))}
        folder = cls(path, settings, format_of(settings) if settings else 1, files)
        if not (folder.files or folder.extends):
            raise TrEngineError(f"{path}: no .tr files in this folder")
        if folder.format == 1 and not path.is_relative_to(SHIPPED_RULES):
            from tr_engine.language.upgrading.migration import is_copy
            from tr_engine.language.upgrading.settings import upgrade_settings

            folder.is_copy = not folder.extends and is_copy(files)
            folder.warnings = upgrade_settings(settings, ADDING_UP, copied=folder.is_copy) if settings else []
        return folder

    @property
    def extends(self) -> list[Path]:
        """The folders that it lies on."""
        return named_paths(self.settings, "extends", SHIPPED_RULES) if self.settings else []

    @property
    def is_shipped(self) -> bool:
        """Whether it is the pack that comes with the engine."""
        return self.path.resolve() == SHIPPED_RULES

    def read(self, level: int = 0, unsaved: Mapping[Path, str] | None = None) -> list[RuleFile]:
        """Its rule files. `unsaved` gives the text of those that an editor holds."""
        pack, files = SHIPPED if self.is_shipped else str(self.path), []
        for name, path in self.files.items():
            if path.stat().st_size > limits.RULE_FILE_BYTES:
                raise TrEngineError(
                    f"{path}: larger than the limit of {limits.RULE_FILE_BYTES:,} bytes; split the file"
                )
            draft = unsaved.get(path.resolve()) if unsaved else None
            text = read_text(path) if draft is None else draft
            files.append(RuleFile(path, name, text, cached=draft is None, pack=pack, level=level))
        return files


def stack(paths: Sequence[Path]) -> list[PackFolder]:
    """These packs and all that they extend, lowest first and each once. The shipped one is always the lowest."""
    found: dict[Path, PackFolder] = {}

    def visit(path: Path, above: list[Path]) -> None:
        if path.resolve() in found:
            return
        folder, chain = PackFolder.open(path), [*above, path]
        if folder.is_copy:
            visit(SHIPPED_RULES, chain)
        for below in folder.extends:
            assert folder.settings
            if not below.is_dir():
                message = f"extends names {below}, which is no folder; write `{SHIPPED}`, or a path from this file"
                raise folder.settings.error(("extends",), message)
            if below.resolve() in map(Path.resolve, chain):
                circle = " -> ".join(map(str, [*chain, below]))
                raise folder.settings.error(("extends",), f"these packs extend each other: {circle}; take one out")
            visit(below, chain)
        # A pack may keep the one that it extends in a folder inside its own.
        taken = [it for it in found if it.is_relative_to(path.resolve())]
        folder.files = {
            name: file
            for name, file in folder.files.items()
            if not any(file.resolve().is_relative_to(it) for it in taken)
        }
        found[path.resolve()] = folder

    for path in paths:
        visit(path, [])
    return sorted(found.values(), key=lambda folder: not folder.is_shipped)


def _rule_files(folder: Path) -> Iterator[Path]:
    """Linked folders are followed, and each folder is read once."""
    seen = {folder.resolve()}
    for parent, folders, names in os.walk(folder, followlinks=True):
        fresh = []
        for name in sorted(folders, key=lambda it: (Path(parent, it).is_symlink(), it)):
            if not name.startswith(".") and (real := Path(parent, name).resolve()) not in seen:
                seen.add(real)
                fresh.append(name)
        folders[:] = fresh
        paths = (Path(parent, name) for name in names if name.lower().endswith(".tr") and not name.startswith("."))
        yield from filter(Path.is_file, paths)
