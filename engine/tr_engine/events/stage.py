"""The event stage: find the events if none are given, name them, and say whether each happened to the patient."""

from itertools import count
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.stage import Stage
from tr_engine.events import tagger
from tr_engine.events.assertion import HISTORICAL, MODALITY, POLARITY, AssertionTask
from tr_engine.events.concepts import concept_of, names_of
from tr_engine.events.facts import placed_events
from tr_engine.events.finding import EVENT, EventFinder
from tr_engine.events.objects import Objects
from tr_engine.events.omop import CodeIndex
from tr_engine.language.batch import Batch
from tr_engine.support.notices import notify

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training
    from tr_engine.runtime import Runtime

# The bitsets of a batch grow with the square of its size.
_EVENTS_JUDGED_TOGETHER = 500
_ASSERTIONS = (POLARITY, MODALITY, HISTORICAL)


class EventStage(Stage):
    name = "events"
    tasks = (EVENT, *_ASSERTIONS)

    def annotate(self, note: Note) -> None:
        document, runtime = note.document, self.runtime
        if not document.has("events"):
            finder = runtime.built(EventFinder, lambda: EventFinder(runtime, tagger.Tagger.of(runtime)))
            document.events = finder.find(note)
            used = {time.id for time in document.times}
            names = (name for number in count(1) if (name := f"e{number}") not in used)
            for event in document.events:
                event.id = next(names)
        document.layers.add("events")
        self._name(note)
        placed = note.derived(placed_events)
        for first in range(0, len(placed), _EVENTS_JUDGED_TOGETHER):
            batch = HISTORICAL.batch(note, placed[first : first + _EVENTS_JUDGED_TOGETHER])
            for task in _ASSERTIONS:
                self._fill(task, batch)

    def _name(self, note: Note) -> None:
        """Give each event its concept and codes, or its objects if it is a mere verb."""
        for event in note.document.events:
            event.concept = concept_of(note, event)
        index, objects = code_index(self.runtime), Objects(note)
        for event in note.document.events:
            if event.concept is None and event.objects is None:
                event.objects = [it.id for it in objects.of(event)] or None
            if index and event.concept:
                found = next(filter(None, (index.codes(name, event.type) for name in names_of(note, event))), {})
                event.codes = (found | (event.codes or {})) or event.codes

    def _fill(self, task: AssertionTask, batch: Batch) -> None:
        if all(getattr(placed.event, task.name) is not None for placed in batch.instances):
            return
        decisions = self.runtime.built((EventStage, task), lambda: self._cascade(task)).decide(batch)
        for placed, decision in zip(batch.instances, decisions, strict=True):
            if getattr(placed.event, task.name) is None:
                setattr(placed.event, task.name, task.value(decision.label or task.usual))
                setattr(placed.event, f"{task.name}_source", decision.source)

    def _cascade(self, task: AssertionTask) -> Cascade:
        if task is not HISTORICAL and not task.rules(self.runtime.pack, self.runtime.profile):
            notify(
                f"the pack has no {task.name} rules, so an event that did not happen may pass as one that did; "
                "write `extends: shipped` in its pack.yaml"
            )
        return self.runtime.cascade(task)

    @classmethod
    def train(cls, training: "Training") -> None:
        training.fit(EVENT)
        tagger.train(training)
        for task in _ASSERTIONS:
            task.train(training)


def code_index(runtime: "Runtime") -> CodeIndex | None:
    """The site's vocabulary, if the engine was given one."""
    folder = runtime.options.vocabulary
    return runtime.built(CodeIndex, lambda: CodeIndex(folder)) if folder else None
