"""The decisions of dating: a note's `origin`, a time's `offset`, and an event's `day`, `certainty` and `ending`."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.constraints import Change
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.dating import decoding
from tr_engine.dating.candidates import list_candidates
from tr_engine.dating.choosing import chance, options_of
from tr_engine.dating.days import write_days
from tr_engine.dating.facts import EVENT_FACTS
from tr_engine.dating.gold import Gold, has_days
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import (
    ADMISSION,
    CERTAINTIES,
    FIXED,
    GUESS,
    NO_EARLIER,
    NO_LATER,
    PRESENTATION,
    SOURCES,
    WRITING,
    EventStep,
    Step,
    TimeStep,
)
from tr_engine.dating.task_facts import CERTAINTY_FACTS, ENDING_FACTS, OFFSET_FACTS, ORIGIN_FACTS
from tr_engine.document import Document, Event
from tr_engine.events.stage import EventStage
from tr_engine.language.batch import Batch, chunks
from tr_engine.language.rule import NONE
from tr_engine.times.stage import TimeStage

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

#: For one step, the labels that are right, and those of them that the SVM is taught.
Answer = tuple[Collection[str], Collection[str]]

_TIME_SOURCES = ("time_before", "time_after", "last_time", "heading")


def _drafts(_: Note) -> dict["Runtime", Note]:
    return {}


def draft_of(runtime: "Runtime", note: Note) -> Note:
    """A labelled note as this stage would meet it, with no days. Where it marks no times, its events are found too."""
    drafts = note.derived(_drafts)
    if runtime not in drafts:
        labelled = note.document.copy()
        document = Document(labelled.id, labelled.text, labelled.date, labelled.times)
        if labelled.has("times") or not has_days(labelled):
            document.events = [
                Event(it.id, it.start, it.end, it.text, it.type, polarity=it.polarity, modality=it.modality)
                for it in labelled.events
            ]
        drafts[runtime] = draft = note.with_document(document)
        for stage in (TimeStage, EventStage):
            stage(runtime).annotate(draft)
    return drafts[runtime]


class DatingTask(Task):
    """A choice for each of some steps. A source is right if it gives the labelled day."""

    needs_parser = True

    def steps(self, outline: Outline) -> Sequence[Any]:
        """The steps that it decides."""
        return outline.events

    def answer(self, gold: Gold, step: Any) -> Answer | None:
        """The labels that are right for a step, if the labels show any."""
        right = gold.right.get(step)
        if not right:
            return None
        return right | gold.nearly(step), gold.plainest(step)

    def chosen(self, step: Any) -> Decision:
        """The answer that the stage gave a step."""
        choice: Decision = step.choice
        return choice

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Step]:
        return self.steps(decide_steps(runtime, draft_of(runtime, note)))

    def final(self, runtime: "Runtime", batch: Batch) -> Decision | None:
        (step,) = batch.instances
        return self.chosen(step) if step in self.steps(step.outline) else None

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        if not has_days(note.document):
            return []
        outline = decide_steps(runtime, draft_of(runtime, note), until=self)
        gold = Gold(outline, note.document)
        known = [(step, answer) for step in self.steps(outline) if (answer := self.answer(gold, step))]
        return [
            Cases(self.batch(note, [it for it, _ in some]), *zip(*(it for _, it in some), strict=True))
            for some in chunks(known)
        ]

    def allowed(self, runtime: "Runtime", instances: Sequence[Step]) -> list[Collection[str]]:
        return [{*step.ties, NONE} for step in instances]

    def places(self, instance: Step) -> Sequence[Place]:
        return [(instance.end.mention.start, instance.end.mention.end)]

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Step]:
        """The event with the id e1, or else the last in brackets. Times are found, unless some are marked."""
        document = note.document
        typed = {(mention.start, mention.end) for mention in document.mentions()}
        document.events += [Event(f"at{a}", a, b, document.text[a:b]) for a, b in marks if (a, b) not in typed]
        meant = max(document.events, key=lambda event: (event.id == "e1", event.start), default=None)
        return [it for it in self.instances(runtime, note) if meant and it.end.mention.id == meant.id]

    def answer_fault(
        self, runtime: "Runtime", note: Note, instance: Any, label: str, expected: Mapping[str, str]
    ) -> str | None:
        """After the arrow may come a label, a date, or `day=N`. The last two are what `annotate` would give."""
        if label not in self.allowed(runtime, [instance])[0]:
            return f"the note offers it no {label}"
        if expected.get("value", label) == label and "day" not in expected:
            return None
        write_days(instance.outline, None)
        key, given = ("day", self.day_given(instance)) if "day" in expected else ("value", self.date_given(instance))
        return None if str(given) == expected[key] else f"it gives {label}, and so {given}, not {expected[key]}"

    def date_given(self, step: Any) -> str | None:
        """The date that an example's event gets, sure or likely."""
        event: Event = step.event
        return event.date or event.likely_date or event.earliest

    def day_given(self, step: Any) -> int | None:
        """The day that an example's event gets, sure or likely."""
        event: Event = step.event
        return event.likely_day if event.day is None else event.day

    def group(self, note: Note, instance: Any) -> int:
        kind = instance.end.mention.type
        return self.groups.index(kind) if kind in self.groups else len(self.groups) - 1


class OriginTask(DatingTask):
    """Which words mark day 0? The candidates are those of `Encounter`, and the start of the note.

    The start is `admission` in the account of a stay, `presentation` in a case report, `writing` in a note that tells of
    its own day, and NONE in a report that was written at some time after what it tells.
    """

    name = "origin"
    asked_of = "the start of the note, and the words of the list Encounter"
    labels = (ADMISSION, PRESENTATION, WRITING, NONE)
    facts = ORIGIN_FACTS
    groups = ("words", "start")
    design = Design(costs=(0.03,), unproven=True)

    def steps(self, outline: Outline) -> Sequence[EventStep]:
        return [outline.opening, *outline.encounters] if outline.ends else []

    def group(self, note: Note, instance: EventStep) -> int:
        return int(instance.encounter is None)

    def allowed(self, runtime: "Runtime", instances: Sequence[Any]) -> list[Collection[str]]:
        return [{it.encounter, NONE} if it.encounter else set(self.labels) for it in instances]

    def chosen(self, step: EventStep) -> Decision:
        return step.outline.origin_choices[step]

    def answer(self, gold: Gold, step: EventStep) -> Answer | None:
        if step.encounter is None:
            return ({label}, {label}) if (label := gold.opening()) else None
        if (origin := gold.labelled.origin) is None or (event := gold.events.get(step)) is None:
            return None
        is_origin = event.id == origin.id or (event.day == 0 and origin.kind != WRITING)
        return ({step.encounter}, {step.encounter}) if is_origin else ({NONE}, {NONE})

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Step]:
        """The words in brackets, or the start of the note if there are none."""
        steps = self.instances(runtime, note)
        return self.marked(steps[1:], marks) if marks else steps[:1]


class OffsetTask(DatingTask):
    """From which event or landmark is a relative time or a duration counted?"""

    name = "offset"
    asked_of = "relative times and durations"
    labels = (
        *("previous", "story", "time_before", "last_time", "origin", WRITING),
        *("landmark", "named_event", "operation", "treatment", NONE),
    )
    facts = OFFSET_FACTS
    design = Design(costs=(0.03,), unproven=True)

    def steps(self, outline: Outline) -> Sequence[TimeStep]:
        return [it for it in outline.times if it.ties]

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Step]:
        """The time in brackets."""
        return self.marked(self.instances(runtime, note), marks)

    def date_given(self, step: TimeStep) -> str | None:
        return step.expression and step.expression.time.value

    def day_given(self, step: TimeStep) -> int | None:
        return step.expression and step.expression.time.day


class DayTask(DatingTask):
    """From which source does an event take the day on which it happened or began?"""

    name = "day"
    asked_of = "events that happened or are planned"
    labels = (
        *(it for it in SOURCES if it not in ("stop_time", "course", "switch", "verb", *OffsetTask.labels[7:10])),
        NONE,
    )
    facts = EVENT_FACTS
    groups = ("PROBLEM", "TREATMENT", "other")
    design = Design(costs=(0.01,), unproven=True)
    constraints = tuple(decoding.CONSTRAINT_COSTS)

    def changes(self, runtime: "Runtime", note: Note) -> list[Change]:
        outline = decide_steps(runtime, draft_of(runtime, note), until=self)
        gold = Gold(outline, note.document) if has_days(note.document) else None
        changes = []
        for step, (decision, tie, overruled) in decoding.choose(outline, weigh(runtime, outline), _costs(runtime)):
            if overruled:
                day = gold.days.get(step) if gold else None
                right = gold and (gold.gives(day, tie) if day is not None else tie is None)
                labels = str(decision.label), str(overruled[1].label)
                changes.append(Change(overruled[0], *self.places(step)[0], *labels, right))
        return changes


class CertaintyTask(DatingTask):
    """Does the text fix an event on the day of its source, only bound it there, or leave that day a guess?"""

    name = "certainty"
    asked_of = "events that happened or are planned, once `day` has given them a source"
    labels = CERTAINTIES
    facts = CERTAINTY_FACTS
    groups = DayTask.groups
    design = Design(costs=(0.01,), unproven=True)
    #: The margin by which its SVM must be sure of each claim.
    margins: Mapping[str, float] = {FIXED: 0.35, NO_EARLIER: 0.75, NO_LATER: 0.75}

    def steps(self, outline: Outline) -> Sequence[EventStep]:
        return [it for it in outline.events if it.tie]

    def allowed(self, runtime: "Runtime", instances: Sequence[Step]) -> list[Collection[str]]:
        return [CERTAINTIES] * len(instances)

    def chosen(self, step: EventStep) -> Decision:
        return step.certainty

    def choose(self, scores: Mapping[str, float]) -> str:
        return next((it for it, margin in self.margins.items() if scores[it] > margin), GUESS)

    def answer(self, gold: Gold, step: EventStep) -> Answer | None:
        tie, day = step.tie, gold.days.get(step)
        if tie is None or step not in gold.events or not (step.event.happened or gold.labelled.links):
            return None
        is_given, error = gold.gives(day, tie) and step.choice.label != "later", gold.error(day, tie)
        is_fixed = gold.is_fixed(step)
        if gold.is_linked(step, tie) or (is_given and (is_fixed or (_is_worded(step) and not gold.is_fixed(tie.node)))):
            return {FIXED, NO_EARLIER, NO_LATER}, {FIXED}
        if error is None:
            is_open = is_fixed or not (gold.is_fixed(tie.node) or step.event.historical or not step.event.happened)
            return None if is_open else ({GUESS, NO_EARLIER, NO_LATER}, {GUESS})
        # A guess at when a complaint began is no evidence that it did not begin before.
        after = error + tie.gap.likely * (step.choice.label == "later")
        is_onset = is_fixed or step.event.type != "PROBLEM" or step.phase == "onset"
        bounds = {it for it, holds in ((NO_EARLIER, after >= 0 and is_onset), (NO_LATER, after <= 0)) if holds}
        taught = {GUESS, *(bounds - {NO_LATER} if step.event.type != "PROBLEM" else bounds)}
        # Two guessed days may still be surely the same.
        return {GUESS, *bounds, *[FIXED] * (is_given and not gold.is_fixed(tie.node))}, taught

    def date_given(self, step: EventStep) -> str | None:
        return step.event.date


def _is_worded(step: EventStep) -> bool:
    """Whether its source is a time of its own sentence."""
    label = step.choice.label or ""
    return label in _TIME_SOURCES[:2] or label.startswith(("length", "counted"))


class EndingTask(DatingTask):
    """From which source does an event take its last day? It is asked of all but the `one_day_types` of pack.yaml."""

    name = "ending"
    asked_of = "events that happened, unless pack.yaml has their type among `one_day_types`"
    labels = (*_TIME_SOURCES, "discharge", WRITING, "stop_time", "course", "switch", "verb", NONE)
    facts = ENDING_FACTS
    groups = DayTask.groups
    design = Design(costs=(0.03,), unproven=True)

    def steps(self, outline: Outline) -> Sequence[EventStep]:
        return [it for it in outline.happened if it.end_ties]

    def allowed(self, runtime: "Runtime", instances: Sequence[Any]) -> list[Collection[str]]:
        return [{*step.end_ties, NONE} for step in instances]

    def chosen(self, step: EventStep) -> Decision:
        return step.ending

    def choose(self, scores: Mapping[str, float]) -> str:
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] > 0 else NONE

    def answer(self, gold: Gold, step: EventStep) -> Answer | None:
        if step not in gold.events:
            return None
        right = {label for label, tie in step.end_ties.items() if gold.gives(gold.last_day(step), tie)}
        # A day that the labels leave open says nothing against a length or a verb.
        open_ = {
            label for label, tie in step.end_ties.items() if label in _RELATIVE_ENDS and not gold.is_fixed(tie.node)
        }
        return (right, right) if right else None if open_ & _told(step) else ({NONE}, {NONE})

    def lessons(self, cases: Sequence[Cases]) -> Sequence[Cases]:
        return cases if any(NONE not in gold for it in cases for gold in it.gold) else []

    def date_given(self, step: EventStep) -> str | None:
        return step.event.end_date or step.event.planned_end

    def day_given(self, step: EventStep) -> int | None:
        return step.event.end_day


_RELATIVE_ENDS = ("course", "switch", "stop_time", "verb")


def _told(step: EventStep) -> set[str]:
    return set(_RELATIVE_ENDS if step.phase == "stop" else _RELATIVE_ENDS[:-1])


TASKS = ORIGIN, OFFSET, DAY, CERTAINTY, ENDING = OriginTask(), OffsetTask(), DayTask(), CertaintyTask(), EndingTask()


def decide_steps(runtime: "Runtime", note: Note, until: Task | None = None) -> Outline:
    """A note's outline, with every decision made, or only those that a task's facts rest on."""
    outline = Outline(note)
    if until is ORIGIN or not outline.ends:
        return outline
    _choose_origin(runtime, outline)
    list_candidates(outline)
    if until in (OFFSET, DAY, ENDING):
        return outline
    batches = [DAY.batch(note, some) for some in chunks(outline.events)]
    decoding.choose(outline, weigh(runtime, outline, batches), _costs(runtime))
    for batch in () if until else batches:
        _settle(runtime, batch)
    return outline


def weigh(runtime: "Runtime", outline: Outline, batches: Sequence[Batch] = ()) -> dict[Step, decoding.Options]:
    """The sources that the decoder may give each step, with their scores."""
    note = outline.note
    options: dict[Step, decoding.Options] = dict.fromkeys(outline.times, ((Decision(NONE, 1.0, "its value"), 0.0),))
    asked = [(OFFSET, OFFSET.batch(note, some)) for some in chunks(OFFSET.steps(outline))]
    for task, batch in [
        *asked,
        *((DAY, it) for it in batches or map(partial(DAY.batch, note), chunks(outline.events))),
    ]:
        found = options_of(runtime.cascade(task), batch, task.allowed(runtime, batch.instances))
        options.update(zip(batch.instances, found, strict=True))
    return options


def _costs(runtime: "Runtime") -> Mapping[str, float]:
    costs: Mapping[str, float] = runtime.cascade(DAY).part.extra.get("costs", {})
    return costs


def _choose_origin(runtime: "Runtime", outline: Outline) -> None:
    """A stay that the note opens with comes first, then the first words that mark one, then whatever the note opens on."""
    steps = ORIGIN.steps(outline)
    decisions = runtime.cascade(ORIGIN).decide(ORIGIN.batch(outline.note, steps), ORIGIN.allowed(runtime, steps))
    outline.origin_choices = chosen = dict(zip(steps, decisions, strict=True))
    marks = [it for it in steps[1:] if chosen[it].label == it.encounter]
    if decisions[0].label != ADMISSION and marks:
        outline.origin = min(marks, key=lambda it: not ((rule := chosen[it].rule) and rule.overrides))
    kind = chosen[outline.origin or steps[0]].label
    outline.origin_kind = WRITING if kind in (None, NONE) else str(kind)
    outline.is_of_its_day = decisions[0].label == WRITING


def _settle(runtime: "Runtime", batch: Batch) -> None:
    """Decide how surely each event of a batch has its day, and its last day. All three tasks share its facts."""
    steps: Sequence[EventStep] = batch.instances
    cascade = runtime.cascade(CERTAINTY)
    ruled = cascade.ruled(batch)
    left = [place for place, step in enumerate(steps) if step.tie and ruled[place] is None and cascade.svm]
    for place, row in zip(left, cascade.scores(batch, left).tolist() if left else (), strict=True):
        scores = dict(zip(cascade.labels, row, strict=True))
        ruled[place] = Decision(CERTAINTY.choose(scores), chance(scores[FIXED]), f"svm {CERTAINTY.name}")
    for step, decision in zip(steps, ruled, strict=True):
        step.certainty = decision or Decision(GUESS, 0.5, "no rule applies")
    for step, decision in zip(
        steps, runtime.cascade(ENDING).decide(batch, ENDING.allowed(runtime, steps)), strict=True
    ):
        step.ending = decision
