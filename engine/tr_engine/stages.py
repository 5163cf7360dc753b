"""The stages, in the order that data flows."""

from tr_engine.events.stage import EventStage
from tr_engine.relations.stage import RelationStage
from tr_engine.stage import Stage
from tr_engine.timeline.stage import TimelineStage
from tr_engine.times.stage import TimeStage

STAGES: list[type[Stage]] = [TimeStage, EventStage, RelationStage, TimelineStage]
