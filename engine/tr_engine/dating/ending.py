"""The `ending` task: from what does an event take its last day?"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Cases
from tr_engine.dating.facts import EVENT_FACTS
from tr_engine.dating.gold import Gold
from tr_engine.dating.origin import ORIGIN
from tr_engine.dating.outline import Outline, within
from tr_engine.dating.sources import DAY
from tr_engine.dating.steps import END_SOURCES, EventStep, Step
from tr_engine.dating.tasks import Answer, DatingTask
from tr_engine.events.objects import VERB, telling
from tr_engine.language.facts import Vocabulary
from tr_engine.language.rule import NONE
from tr_engine.runtime import Runtime

FACTS = Vocabulary("ending", extends=[EVENT_FACTS])


@FACTS.fact("offers", "labels", values=END_SOURCES)
def offers(note: Note, step: EventStep) -> tuple[str, ...]:
    """The sources that have something to offer it."""
    return tuple(step.end_ties)


@FACTS.fact("stop_rivals", "number")
def stop_rivals(note: Note, step: EventStep) -> int | None:
    """How many events of its own type, outside its own list, lie between it and its `stop_time` or `switch`."""
    tie = step.end_ties.get("stop_time") or step.end_ties.get("switch")
    if tie is None or not isinstance(tie.node, Step):
        return None
    between = within(step.outline.happened, step.last, tie.node.first)
    return sum(it.event.type == step.event.type and it.end.conjunct != step.end.conjunct for it in between)


@FACTS.fact("stop_verb", "label", layer="parse", uses=[VERB])
def stop_verb(note: Note, step: EventStep) -> str | None:
    """What the verb whose object it is `tells`, such as `stop`."""
    tie = step.end_ties.get("verb")
    return telling(note, tie.node.event) if tie and isinstance(tie.node, EventStep) else None


class EndingTask(DatingTask):
    """From which source does an event take its last day?"""

    name = "ending"
    asked_of = "events that happened"
    labels = (*END_SOURCES, NONE)
    facts = FACTS
    groups = DAY.groups
    needs = (ORIGIN,)
    kept_in = "ending"
    shown_in = {"value": ("end_date", "planned_end"), "day": ("end_day",)}  # noqa: RUF012

    def steps(self, outline: Outline) -> Sequence[EventStep]:
        return outline.happened

    def allowed(self, runtime: Runtime, instances: Sequence[Any]) -> list[Collection[str]]:
        return [{*step.end_ties, NONE} for step in instances]

    def choose(self, scores: Mapping[str, float]) -> str:
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] > 0 else NONE

    def answer(self, gold: Gold, step: EventStep) -> Answer | None:
        if step not in gold.events:
            return None
        if right := {label for label, tie in step.end_ties.items() if gold.gives(gold.last_day(step), tie)}:
            return right, right
        # Where the labels leave the day of a stop open, they say nothing against its source.
        told = ("course", "switch", "stop_time", *(step.end_ties if step.phase == "stop" else ()))
        unknown = {label for label, tie in step.end_ties.items() if label in told and not gold.is_fixed(tie.node)}
        return None if unknown else ({NONE}, {NONE})

    def lessons(self, cases: Sequence[Cases]) -> Sequence[Cases]:
        return cases if any(NONE not in gold for it in cases for gold in it.gold) else []


ENDING = EndingTask()
