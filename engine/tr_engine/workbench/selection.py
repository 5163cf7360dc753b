"""Narrowing a command to some tasks, files and rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from tr_engine.cascade.registry import all_tasks
from tr_engine.errors import TrEngineError, with_mend
from tr_engine.language.rule import Rule
from tr_engine.pack import Pack

_NOTHING_LEFT = "no rule passes all of the filters; leave one of them out"


@dataclass(frozen=True)
class Selection:
    """Each filter that is given must hold. Of the values of one filter, any will do."""

    tasks: Sequence[str] = ()
    files: Sequence[str] = ()
    rules: Sequence[str] = ()

    def has(self, rule: Rule) -> bool:
        """Whether the rule passes the filters by file and by name."""
        in_file = not self.files or any(_lies_in(rule, it) for it in self.files)
        return in_file and (not self.rules or any(_is_named(rule, it) for it in self.rules))

    def rules_in(self, *packs: Pack) -> list[Rule]:
        """The rules of the packs that it has. A filter that no rule passes is a mistake."""
        rules = [rule for pack in packs for rule in pack.rules()]
        for name in self.files:
            if not any(_lies_in(rule, name) for rule in rules):
                files = [rule.file.name for rule in rules]
                raise TrEngineError(with_mend(f"no file of rules has {name} in its path", name, files))
        for name in self.rules:
            if not any(_is_named(rule, name) for rule in rules):
                raise TrEngineError(with_mend(f"there is no rule called {name}", name, [rule.name for rule in rules]))
        if not (chosen := list(filter(self.has, rules))) and rules:
            raise TrEngineError(_NOTHING_LEFT)
        return chosen

    def task_names(self, *packs: Pack) -> list[str]:
        """The tasks to rank."""
        tasks = all_tasks()
        for name in self.tasks:
            if name not in (known := [task.name for task in tasks]):
                raise TrEngineError(with_mend(f"there is no task called {name}", name, known))
        if self.tasks and not (self.files or self.rules):
            return list(self.tasks)
        chosen = self.rules_in(*packs)
        names = [
            task.name
            for task in tasks
            if task.name in (self.tasks or [task.name])
            and any(rule.keyword == task.keyword and task.owns(rule) for rule in chosen)
        ]
        if chosen and not names:
            raise TrEngineError(_NOTHING_LEFT)
        return names


def _lies_in(rule: Rule, name: str) -> bool:
    return name in rule.file.name or (
        Path(name).exists() and rule.file.path.resolve().is_relative_to(Path(name).resolve())
    )


def _is_named(rule: Rule, pattern: str) -> bool:
    return fnmatchcase(rule.name.lower(), pattern.lower())
