"""A rule pack: a folder of .tr files and its pack.yaml, with any packs that it lies on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tr_engine.cascade.pack_folders import PackFolder, stack
from tr_engine.cascade.pack_settings import PackSettings, merged_settings
from tr_engine.language.checks import check
from tr_engine.language.rule import Rule
from tr_engine.language.ruleset import RuleSet
from tr_engine.language.source import WARNING, Mistake, RuleError, RuleFile
from tr_engine.language.words import ENGINE_WORDS, WordList
from tr_engine.locations import SHIPPED, SHIPPED_CORPUS, SHIPPED_RULES, shipped_or
from tr_engine.plugins import load_plugin
from tr_engine.support.notices import notify
from tr_learners.ranking import Gate

#: One folder, or several that stack in order. None is the shipped pack.
Folders = str | Path | Sequence[str | Path] | None

#: A pack of format 1 borrows these too, since the shipped tagger is poor without them.
SHIPPED_TERMS = SHIPPED_RULES / "events" / "terms"

_NO_WORDS = WordList()
_WARNINGS_SHOWN = 5


class Pack:
    """Rules, word lists and settings. It is plain data: loading it runs nothing from it."""

    def __init__(self, folder: Path, settings: PackSettings, files: list[RuleFile]) -> None:
        from tr_engine.cascade.registry import block_kinds

        #: The folder of the topmost pack.
        self.folder = folder
        self.settings = settings
        #: The files of every pack in the stack, lowest first.
        self.files = [file.unaccented() for file in files] if settings.ignores_accents else files
        self.gate = Gate(settings.gate.accuracy, settings.gate.cases)
        self._is_complete = any(file.pack == SHIPPED for file in files)
        # A pack written from nothing still needs numbers, abbreviations and section headings.
        has_base = settings.format > 1 and any(file.name.startswith("base/") for file in files)
        lent = [] if self._is_complete or has_base else PackFolder.open(SHIPPED_RULES / "base").read()
        if settings.format == 1 and not self._is_complete:
            lent += PackFolder.open(SHIPPED_TERMS).read()
        self.ruleset = RuleSet(self.files, block_kinds(self), lent)
        found = [*check(self.ruleset, settings.profiles, self), *self._lacking(sorted(ENGINE_WORDS))]
        self.mistakes = [it for it in found if it.severity != WARNING]
        #: Lines that have no effect. They do not stop it from loading.
        self.warnings = [it for it in found if it.severity == WARNING]
        #: The folders in the stack that are format-1 copies of the shipped pack.
        self.copies: list[Path] = []

    @classmethod
    def load(cls, folders: Folders = None) -> "Pack":
        """The pack in a folder, a stack of them, or the shipped one. Raises RuleError with every mistake in it."""
        pack = cls.read(folders)
        if pack.mistakes:
            raise RuleError(pack.mistakes)
        for folder in pack.copies:
            notify(
                f"{folder} is a copy of an earlier release's rules, so its edits run on top of today's; "
                f"`tr-engine upgrade {folder}` writes them as a pack of their own"
            )
        for warning in pack.warnings[:_WARNINGS_SHOWN]:
            notify(str(warning))
        if more := pack.warnings[_WARNINGS_SHOWN:]:
            notify(f"`tr-engine check {pack.folder}` lists {len(more)} more")
        return pack

    @classmethod
    def read(cls, folders: Folders = None, unsaved: Mapping[Path, str] | None = None) -> "Pack":
        """The pack with its `mistakes`, if any. `unsaved` gives the text of files that an editor holds."""
        paths = pack_paths(folders)
        packs = stack(paths)
        settings = merged_settings([it.settings for it in packs])
        files = [it.read(level, unsaved) for level, it in enumerate(packs)]
        current = [file for it, some in zip(packs, files, strict=True) if not it.is_copy for file in some]
        pack, warnings = cls(paths[-1], settings, current), [warning for it in packs for warning in it.warnings]
        for level, folder in enumerate(packs):
            if folder.format == 1 and files[level]:
                from tr_engine.language.upgrading.migration import Migration

                migration = Migration(folder.path, files[level], pack.ruleset, pack, copied=folder.is_copy)
                files[level] = migration.files()
                warnings += migration.warnings
        if (upgraded := [file for some in files for file in some]) != current:
            pack = cls(paths[-1], settings, upgraded)
        pack.warnings += warnings
        pack.copies = [it.path for it in packs if it.is_copy]
        return pack

    def __reduce__(self) -> tuple[Any, ...]:
        from tr_engine.cascade.registry import plugin_modules

        return _rebuilt, (plugin_modules(), self.folder, self.settings, self.files)

    @property
    def corpora(self) -> list[Path]:
        """The corpora that the pack is ranked and trained on by default."""
        return list(map(Path, self.settings.corpus)) or [SHIPPED_CORPUS]

    def words(self, name: str) -> WordList:
        """The word list with this name. In a pack of format 1, one that is not defined is empty."""
        if (
            (found := self.ruleset.find_words(name)) is None
            and name in ENGINE_WORDS
            and (lack := self._lacking([name]))
        ):
            raise RuleError(lack)
        return found or _NO_WORDS

    def rules(self, keyword: str | None = None, profile: str | None = None) -> list[Rule]:
        """The rules in file order: all of them, or those of one keyword and profile."""
        return [
            rule
            for rule in self.ruleset.rules
            if keyword in (None, rule.keyword) and (profile is None or not rule.profiles or profile in rule.profiles)
        ]

    def _lacking(self, names: Sequence[str]) -> list[Mistake]:
        """An error for each of these lists of the engine's that the pack should define, and does not."""
        if self._is_complete or self.settings.format == 1:
            return []
        mend = "define it, as `words {} = none` if it is to be empty, or write `extends: shipped` here"
        return [
            Mistake(self.folder / "pack.yaml", 1, 1, f"the engine needs the list {name}; {mend.format(name)}", "")
            for name in names
            if name not in self.ruleset.definitions
        ]


def pack_paths(folders: Folders) -> list[Path]:
    """The folders that a user's choice of rules names."""
    names = [folders] if isinstance(folders, str | Path) else folders or ()
    return [shipped_or(name, SHIPPED_RULES) for name in names] or [SHIPPED_RULES]


def _rebuilt(plugins: list[str], folder: Path, settings: PackSettings, files: list[RuleFile]) -> Pack:
    """A pack in another process, which must know the same facts and tasks before it can read the rules."""
    for module in plugins:
        load_plugin(module)
    return Pack(folder, settings, files)
