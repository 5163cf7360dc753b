"""Whether an event happened to the patient: its polarity and its modality, and whether it is past history."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.document import Event
from tr_engine.events.facts import EVENT_FACTS, Placed, placed_events
from tr_engine.events.history import HISTORY_FACTS
from tr_engine.events.tagger import teaches
from tr_engine.formats.labels import MODALITIES, POLARITIES
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Vocabulary

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training
    from tr_engine.runtime import Runtime

_SURE = 0.0
# Each feature costs time for every event, and these tell the SVMs nothing that the rules do not.
_FOR_RULES_ALONE = ("in_table", "column", "answer", "tells", "subject_cue", "note_dated")
_ABOUT_PLANS = ("cue", "cue_after", "next_cue", "modal", "has_value", "plans_nearby", "setting", "is_verb", "tag")

_FACTS = Vocabulary("assertion")
_FACTS.mount("e", EVENT_FACTS, lambda instance: instance)
# It keeps the facts of the others as they are, so that one batch serves all three tasks.
_WITH_HISTORY = Vocabulary("history", extends=[_FACTS])
_WITH_HISTORY.mount("e", HISTORY_FACTS, lambda instance: instance)


class AssertionTask(Task):
    """A choice of the event's field that has the task's name. `usual` is the answer where nothing says otherwise."""

    facts = _FACTS
    needs_parser = True
    asked_of = "events"

    def __init__(self, name: str, labels: Sequence[str], usual: str, design: Design) -> None:
        self.name = name
        self.labels = labels
        self.usual = usual
        self.design = design

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Placed]:
        return note.derived(placed_events)

    def gold(self, note: Note, instance: Placed) -> str | None:
        label: str | None = getattr(instance.event, self.name)
        return label

    def value(self, label: str) -> object:
        """What the event's field holds for a label."""
        return label

    def final(self, runtime: "Runtime", batch: Batch) -> Decision:
        (decision,) = self.decide(runtime, batch)
        return decision._replace(label=decision.label or self.usual)

    def places(self, instance: Placed) -> Sequence[Place]:
        return [(instance.event.start, instance.event.end)]

    def choose(self, scores: Mapping[str, float]) -> str:
        """The best label if its own SVM is sure of it. In doubt the event stays on the patient's timeline."""
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] > _SURE or self.usual not in scores else self.usual

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Any]:
        """The events in brackets. A bracket needs no type."""
        document = note.document
        typed = {(mention.start, mention.end) for mention in document.mentions()}
        bare = [Event("", start, end, document.text[start:end]) for start, end in marks if (start, end) not in typed]
        document.events += bare
        return placed_events(note)

    def lessons(self, cases: Sequence[Cases]) -> Sequence[Cases]:
        """The cases of fully typed notes, if those that rank the rules use every label.

        A corpus that never marks family history, say, would count each rule for it as wrong, and so switch it off.
        """
        typed = [it for it in cases if teaches(it.batch.note)]
        used = {label for it in typed if it.ranks for gold in it.gold for label in gold}
        return typed if used >= set(self.labels) else []

    def train(self, training: "Training") -> None:
        """Fit the task with its own design, whatever the architecture of the run."""
        from tr_engine.cascade.fitting import fit_cascade

        if cases := training.cases(self):
            training.keep_cascade(fit_cascade(training.runtime, self, cases, self.design), cases)


class HistoryTask(AssertionTask):
    """Whether an event is past history. The field is true or false."""

    facts = _WITH_HISTORY

    def gold(self, note: Note, instance: Placed) -> str | None:
        given = instance.event.historical
        return None if given is None else self.labels[given]

    def value(self, label: str) -> bool:
        return label != self.usual


# No SVM may deny an event: a real one that is lost does more harm than a denial that is missed.
POLARITY = AssertionTask("polarity", POLARITIES, "POS", Design("accurate-rules", unproven=True))
MODALITY = AssertionTask(
    "modality", MODALITIES, "FACTUAL", Design(costs=(0.05,), unproven=True, left_out=_FOR_RULES_ALONE)
)
HISTORICAL = HistoryTask(
    "historical",
    ("CURRENT", "HISTORICAL"),
    "CURRENT",
    Design(costs=(0.03,), balance=0.3, unproven=True, left_out=(*_FOR_RULES_ALONE, *_ABOUT_PLANS)),
)
