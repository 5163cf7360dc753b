"""The stages, in the order that data flows."""

from collections.abc import Iterable

from tr_engine.cascade.registry import register_staged
from tr_engine.cascade.stage import Stage
from tr_engine.cascade.task import BaseTask
from tr_engine.dating.stage import TimelineStage
from tr_engine.events.stage import EventStage
from tr_engine.patients.stage import PatientStage
from tr_engine.relations.stage import RelationStage
from tr_engine.times.stage import TimeStage

STAGES: list[type[Stage]] = [TimeStage, EventStage, TimelineStage, RelationStage, PatientStage]
register_staged(__name__, (task for stage in STAGES for task in stage.tasks))


def stage_number(task: BaseTask) -> int:
    """The place of the task's stage. Those of a developer's own come after all the stages."""
    return next((number for number, stage in enumerate(STAGES) if task in stage.tasks), len(STAGES))


def last_stage(tasks: Iterable[BaseTask]) -> str | None:
    """The stage at which the engine can stop, so that a question about times needs no parser."""
    numbers = [min(stage_number(task), len(STAGES) - 1) for task in tasks]
    return STAGES[max(numbers)].name if numbers else None
