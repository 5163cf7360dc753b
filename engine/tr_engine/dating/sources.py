"""The `offset` and `day` tasks, which are decoded together: from what does a time or an event take its day?"""

from collections.abc import Iterator, Mapping, Sequence

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.constraints import Change
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Place
from tr_engine.dating import decoding
from tr_engine.dating.confidence import chance
from tr_engine.dating.days import SURER_FIRST, Days
from tr_engine.dating.edges import end_of
from tr_engine.dating.facts import EVENT_FACTS, OFFSET_FACTS
from tr_engine.dating.gold import Gold, has_days
from tr_engine.dating.origin import ORIGIN
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import DAY_SOURCES, OFFSET_SOURCES, EventStep, Step, TimeStep
from tr_engine.dating.tasks import DatingTask, decide_steps, draft_of
from tr_engine.language.batch import Batch, chunks
from tr_engine.language.rule import NONE
from tr_engine.runtime import Runtime

#: The decoder weighs this many of the SVM's labels, if they score within this margin of the best.
_WEIGHED, _MARGIN = 3, 0.4
#: What is left to a step when a constraint rules out all its labels.
_LAST_RESORT = Decision(NONE, 0.5, "no rule applies"), -10.0


class OffsetTask(DatingTask):
    """From which event or landmark is a relative time, a duration or an age counted?"""

    name = "offset"
    asked_of = "relative times, durations and ages"
    labels = (*OFFSET_SOURCES, NONE)
    facts = OFFSET_FACTS
    needs = (ORIGIN,)
    shown_in = {"value": ("value",), "day": ("day",)}  # noqa: RUF012

    def steps(self, outline: Outline) -> Sequence[TimeStep]:
        return [it for it in outline.times if it.ties]

    def apply(self, runtime: Runtime, outline: Outline, events: Sequence[Batch]) -> None:
        """It is decoded with `day`."""

    def example_instances(self, runtime: Runtime, note: Note, marks: Sequence[Place]) -> Sequence[Step]:
        """The time in brackets."""
        return self.marked(self.instances(runtime, note), marks)


class DayTask(DatingTask):
    """From which source does an event take the day on which it happened or began?"""

    name = "day"
    asked_of = "events that happened or are planned"
    labels = (*DAY_SOURCES, NONE)
    facts = EVENT_FACTS
    groups = ("PROBLEM", "TREATMENT", "other")
    design = Design(costs=(0.01,), unproven=True)
    needs = (ORIGIN,)
    constraints = (*decoding.CONSTRAINT_COSTS, SURER_FIRST)

    def apply(self, runtime: Runtime, outline: Outline, events: Sequence[Batch]) -> None:
        decoding.choose(outline, weigh(runtime, outline, events), runtime.cascade(self).part.extra.get("costs", {}))

    def changes(self, runtime: Runtime, note: Note) -> list[Change]:
        outline = decide_steps(runtime, draft_of(runtime, note))
        gold = Gold(outline, note.document) if has_days(note.document) else None
        left_out, changes = Days(outline).left_out, []
        for step in outline.steps:
            label, day = str(step.choice.label), gold.days.get(step) if gold else None
            if step.overruled:
                right = (step.tie is None if day is None else gold.gives(day, step.tie)) if gold else None
                changes.append(Change(step.overruled[0], *self.places(step)[0], label, step.overruled[1], right))
            if step in left_out:
                right = not gold.gives(day, step.tie) if gold and day is not None else None
                changes.append(Change(SURER_FIRST, *self.places(step)[0], NONE, label, right))
            if isinstance(step, EventStep) and end_of(step) in left_out and step.ending.label in step.end_ties:
                changes.append(Change(SURER_FIRST, *self.places(step)[0], "no end", str(step.ending.label)))
        return changes


OFFSET, DAY = OffsetTask(), DayTask()


def weigh(runtime: Runtime, outline: Outline, events: Sequence[Batch]) -> Mapping[Step, decoding.Options]:
    """The sources that the decoder may give each step, with their scores."""
    options: dict[Step, decoding.Options] = dict.fromkeys(outline.times, ((Decision(NONE, 1.0, "its value"), 0.0),))
    times = [OFFSET.batch(outline.note, some) for some in chunks(OFFSET.steps(outline))]
    for task, batches in ((OFFSET, times), (DAY, events)):
        for batch in batches:
            options.update(_options(runtime, task, batch))
    return options


def _options(runtime: Runtime, task: DatingTask, batch: Batch) -> Iterator[tuple[Step, decoding.Options]]:
    """For each step, the label of the rule that decides it, or else the SVM's best few."""
    cascade, allowed = runtime.cascade(task), task.allowed(runtime, batch.instances)
    ruled = cascade.ruled(batch, allowed)
    for step, decision in zip(batch.instances, ruled, strict=True):
        # A rule that says `overrides` has the last word, even against a constraint.
        is_last = decision and decision.rule and decision.rule.overrides
        yield step, [*([(decision, 0.0)] if decision else []), *([] if is_last else [_LAST_RESORT])]
    if cascade.svm and (left := [place for place, it in enumerate(ruled) if it is None]):
        for place, row in zip(left, cascade.scores(batch, left).tolist(), strict=True):
            scored = (it for it in zip(row, cascade.labels, strict=True) if it[1] in allowed[place])
            best, source = sorted(scored, reverse=True)[:_WEIGHED], f"svm {task.name}"
            near = [(Decision(label, chance(it), source), it) for it, label in best if it > best[0][0] - _MARGIN]
            yield batch.instances[place], [*near, _LAST_RESORT]
