"""The stages, in the order that data flows."""

from collections.abc import Iterable

from tr_engine.cascade.stage import Stage
from tr_engine.cascade.task import BaseTask
from tr_engine.dating.stage import TimelineStage
from tr_engine.events.stage import EventStage
from tr_engine.patients.stage import PatientStage
from tr_engine.relations.stage import RelationStage
from tr_engine.times.stage import TimeStage

STAGES: list[type[Stage]] = [TimeStage, EventStage, TimelineStage, RelationStage, PatientStage]


def last_stage(tasks: Iterable[BaseTask]) -> str | None:
    """The stage at which the engine can stop, so that a question about times needs no parser."""
    numbers = [next((n for n, stage in enumerate(STAGES) if task in stage.tasks), len(STAGES) - 1) for task in tasks]
    return STAGES[max(numbers)].name if numbers else None
