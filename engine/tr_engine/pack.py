"""A rule pack: a folder of .tr files and its pack.yaml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tr_engine.cascade.pack_settings import PackSettings, read_settings
from tr_engine.errors import TrEngineError
from tr_engine.language.checks import check
from tr_engine.language.rule import Rule
from tr_engine.language.ruleset import RuleSet
from tr_engine.language.source import RuleError, RuleFile
from tr_engine.language.words import WordList
from tr_engine.locations import SHIPPED_CORPUS, SHIPPED_RULES
from tr_engine.plugins import load_plugin
from tr_engine.support import limits
from tr_engine.support.files import read_text
from tr_learners.ranking import Gate

_NO_WORDS = WordList()


class Pack:
    """Rules, word lists and settings. It is plain data: loading it runs nothing from it."""

    def __init__(self, folder: Path, settings: PackSettings, files: list[RuleFile]) -> None:
        from tr_engine.cascade.registry import block_kinds

        self.folder = folder
        self.settings = settings
        self.files = files
        self.gate = Gate(settings.gate.accuracy, settings.gate.cases)
        # A pack written from nothing still needs numbers, abbreviations and section headings.
        base = [] if any(file.name.startswith("base/") for file in files) else _read_files(SHIPPED_RULES / "base", {})
        self.ruleset = RuleSet(files, block_kinds(self), base)
        self.mistakes = check(self.ruleset, settings.profiles, self)

    @classmethod
    def load(cls, folder: str | Path | None = None) -> "Pack":
        """The pack in `folder`, or the shipped one. Raises RuleError with every mistake in it."""
        pack = cls.read(folder)
        if pack.mistakes:
            raise RuleError(pack.mistakes)
        return pack

    @classmethod
    def read(cls, folder: str | Path | None = None, unsaved: Mapping[Path, str] | None = None) -> "Pack":
        """The pack with its `mistakes`, if any. `unsaved` gives the text of files that an editor holds."""
        path = Path(folder) if folder is not None else SHIPPED_RULES
        if path.is_file():
            raise TrEngineError(f"{path}: this is a file; name the folder of the whole pack, since files share words")
        if not path.is_dir():
            raise TrEngineError(f"{path}: no such folder; name a folder of .tr files (`tr-engine init` makes one)")
        if not (files := _read_files(path, unsaved or {})):
            raise TrEngineError(f"{path}: no .tr files in this folder")
        if (path / "pack.yml").exists() and not (path / "pack.yaml").exists():
            raise TrEngineError(f"{path / 'pack.yml'}: settings are read from pack.yaml; rename this file")
        return cls(path, read_settings(path / "pack.yaml"), files)

    def __reduce__(self) -> tuple[Any, ...]:
        from tr_engine.cascade.registry import plugin_modules

        return _rebuilt, (plugin_modules(), self.folder, self.settings, self.files)

    @property
    def corpus(self) -> Path:
        """The corpus that the pack is ranked on by default."""
        return self.folder / Path(self.settings.corpus).expanduser() if self.settings.corpus else SHIPPED_CORPUS

    def words(self, name: str) -> WordList:
        """The word list with this name, which is empty if the pack has none."""
        return self.ruleset.find_words(name) or _NO_WORDS

    def rules(self, keyword: str | None = None, profile: str | None = None) -> list[Rule]:
        """The rules in file order: all of them, or those of one keyword and profile."""
        return [
            rule
            for rule in self.ruleset.rules
            if keyword in (None, rule.keyword) and (profile is None or not rule.profiles or profile in rule.profiles)
        ]


def _rebuilt(plugins: list[str], folder: Path, settings: PackSettings, files: list[RuleFile]) -> Pack:
    """A pack in another process, which must know the same facts and tasks before it can read the rules."""
    for module in plugins:
        load_plugin(module)
    return Pack(folder, settings, files)


def _read_files(folder: Path, unsaved: Mapping[Path, str]) -> list[RuleFile]:
    files = []
    for path in sorted(folder.rglob("*.[tT][rR]")):
        name = path.relative_to(folder).as_posix()
        if any(part.startswith(".") for part in name.split("/")) or not path.is_file():
            continue
        if path.stat().st_size > limits.RULE_FILE_BYTES:
            raise TrEngineError(f"{path}: larger than the limit of {limits.RULE_FILE_BYTES:,} bytes; split the file")
        draft = unsaved.get(path.resolve())
        files.append(RuleFile(path, name, read_text(path) if draft is None else draft, cached=draft is None))
    return files
