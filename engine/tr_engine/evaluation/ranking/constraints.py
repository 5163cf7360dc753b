"""How the constraints of a task's decoder do."""

from collections.abc import Sequence
from typing import NamedTuple

from tr_engine.cascade.constraints import Change, Constraint, tally_changes
from tr_engine.cascade.task import Task
from tr_engine.evaluation.ranking.shelf import Shelf
from tr_learners.ranking import Tally


class ConstraintReport(NamedTuple):
    """The labelled answers that a constraint changed, and how many rightly."""

    constraint: Constraint
    tally: Tally
    #: Those changes, each with the number of its document.
    changes: Sequence[tuple[int, Change]]


def constraint_reports(shelf: Shelf, task: Task, counts: Sequence[int]) -> list[ConstraintReport]:
    """A row for each of the task's constraints. `counts` says how many cases each note has."""
    if not task.constraints:
        return []

    def changes(number: int) -> list[Change]:
        return task.changes(shelf.runtime, shelf.note(number)) if counts[number] else []

    found = shelf.by_note(f"{task.name} changes", list[Change], changes)
    judged = [(number, it) for number, changes in found.items() for it in changes if it.right is not None]
    return [
        ConstraintReport(constraint, tally, [it for it in judged if it[1].constraint == constraint])
        for constraint, tally in tally_changes(task.constraints, (it for _, it in judged)).items()
    ]
