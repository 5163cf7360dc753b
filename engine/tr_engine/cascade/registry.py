"""The tasks that `check`, `test`, `rank` and `train` serve."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from tr_engine.cascade.task import BaseTask
from tr_engine.language.rule import BlockKind, Rule
from tr_engine.plugins import added_facts, is_plugin

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

AnyTask = TypeVar("AnyTask", bound=BaseTask)

_TASKS: dict[str, BaseTask] = {}
#: The tasks of the stages, by the module that handed them over.
_STAGED: dict[str, list[BaseTask]] = {}


def register_staged(module: str, tasks: Iterable[BaseTask]) -> None:
    """Make the tasks of the stages known, in the order that data flows."""
    _STAGED[module] = list(tasks)


def register(task: AnyTask) -> AnyTask:
    """Make a task known. Do so before loading a pack that holds its rules."""
    _TASKS[task.name] = task
    return task


def all_tasks() -> list[BaseTask]:
    """The tasks of the stages, in the order that data flows, and then any others."""
    return _staged() + added_tasks()


def added_tasks() -> list[BaseTask]:
    """The tasks that a developer has registered, and that belong to no stage."""
    return [task for task in _TASKS.values() if task not in _staged()]


def plugin_modules() -> list[str]:
    """The modules that another process must import to know the same tasks and facts."""
    modules = {type(task).__module__ for task in added_tasks()}
    modules.update(module for task in all_tasks() for module in added_facts(task.facts).values())
    return [*_STAGED, *sorted(filter(is_plugin, modules))]


def _staged() -> list[BaseTask]:
    return [task for tasks in _STAGED.values() for task in tasks]


def task_of(rule: Rule) -> BaseTask:
    """The task that runs a rule's examples, and under which reports list it."""
    return next(task for task in all_tasks() if task.keyword == rule.keyword and task.owns(rule))


def block_kinds(pack: "Pack") -> dict[str, BlockKind]:
    """The keywords that rules may begin with."""
    return {task.keyword: task.block_kind(pack) for task in all_tasks()}
