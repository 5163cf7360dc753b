"""The `anchor` and `direction` tasks. Their gold labels are those that yield a time's gold value."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.language.batch import Batch
from tr_engine.times.chronicle import ANCHORS, LANDMARK, NEXT, PAPER_ANCHORS, PREVIOUS
from tr_engine.times.expression import Expression, right_values
from tr_engine.times.facts import ANCHOR_FACTS, CONTEXT, DIRECTION_FACTS, READING
from tr_engine.times.finding import expressions, with_iso_dates
from tr_engine.times.integration import take_given_values, value_from
from tr_engine.times.landmarks import ADMISSION, WRITING
from tr_engine.times.periods import canonical
from tr_engine.times.reading import AFTER, DIRECTIONS, EQUAL
from tr_engine.times.span_tasks import TIME

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

#: The chi-square thresholds of the paper, for anchors and for directions.
PAPER_CHI_SQUARE = (7.88, 9.58)
#: The key of `Part.extra` that limits a model to the paper's four anchors.
PAPER_ONLY = "paper_anchors"

_DESIGN = Design(feature_groups=("", READING, CONTEXT, "B", "D1", "E"), costs=(0.1,), unproven=True)


def twin_label(time: Expression) -> str:
    """The anchor of a restated time: its other name, which follows it or else precedes it."""
    return NEXT if NEXT in time.anchors else PREVIOUS


def possible_anchors(time: Expression) -> list[str]:
    """The anchors that the note offers a time, and the day of writing and its landmark even if they are unknown."""
    unknown = (WRITING, LANDMARK) if time.has_landmark else (WRITING,)
    if time.restated:
        return [twin_label(time)]
    return [label for label in ANCHORS if label in time.anchors or label in unknown]


def possible_directions(time: Expression) -> Sequence[str]:
    """The directions that a time's own words leave open."""
    if time.restated:
        return [EQUAL]
    return [time.reading.direction] if time.reading.direction else DIRECTIONS


def yielding(time: Expression, values: Collection[str]) -> list[tuple[str, str]]:
    """Each anchor and direction that would give a time one of these canonical values."""
    labels = possible_anchors(time)
    directions = [AFTER] if time.reading.is_count else possible_directions(time)
    return [(it, way) for it in labels for way in directions if canonical(value_from(time, it, way)) in values]


class _Decision(Task):
    per_profile = True
    informs = True
    design = _DESIGN

    def labelled(self, runtime: "Runtime", note: Note) -> list[Expression]:
        """The relative and incomplete times of a note that have gold values, each dated by its value."""
        from tr_engine.times.resolving import chronicle_of

        if not any(time.value for time in note.document.times):
            return []
        chronicle = chronicle_of(runtime, note)
        take_given_values(chronicle.times)
        return [it for it in chronicle.open if it.time.value and it.reading.form != "unknown"]

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Expression]:
        from tr_engine.times.resolving import resolve

        return resolve(runtime, note).chronicle.open

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Expression]:
        """An example is about its own rule, so an ISO date in it is a date even if the pack has no rule for one."""
        from tr_engine.times.resolving import resolve

        times = with_iso_dates(note, expressions(note, runtime.finder(TIME)))
        return self.marked(resolve(runtime, note, times).chronicle.open, marks)

    @abstractmethod
    def allowed(self, runtime: "Runtime", times: Sequence[Expression], /) -> list[Collection[str]]:
        """The labels that make sense for each time."""

    def decide(self, runtime: "Runtime", batch: Batch) -> Sequence[Decision]:
        return runtime.cascade(self).decide(batch, self.allowed(runtime, batch.instances))


class AnchorTask(_Decision):
    """From which date is a time counted?"""

    name = "anchor"
    labels = ANCHORS
    facts = ANCHOR_FACTS

    def allowed(self, runtime: "Runtime", times: Sequence[Expression]) -> list[Collection[str]]:
        """The labels that make sense for each time, or the paper's four for a model that was trained on them."""
        if (part := runtime.part(self)) and part.extra.get(PAPER_ONLY):
            return [PAPER_ANCHORS for _ in times]
        return [possible_anchors(time) for time in times]

    def choose(self, scores: Mapping[str, float]) -> str:
        """Among the paper's four anchors, the first whose SVM says yes, or admission. Among more, the best score."""
        if not scores.keys() <= set(PAPER_ANCHORS):
            return super().choose(scores)
        default = ADMISSION if ADMISSION in scores else super().choose(scores)
        return next((label for label in PAPER_ANCHORS if scores.get(label, 0) > 0), default)

    def gold(self, note: Note, instance: Expression) -> Collection[str]:
        return {label for label, _ in yielding(instance, right_values(instance.time))}

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        times = self.labelled(runtime, note)
        return [Cases(self.batch(note, times), [self.gold(note, it) for it in times])] if times else []

    def answer_fault(
        self, runtime: "Runtime", note: Note, instance: Expression, label: str, expected: Mapping[str, str]
    ) -> str | None:
        wanted = expected.get("value", label)
        if wanted == label or any(label == it for it, _ in yielding(instance, [canonical(wanted)])):
            return None
        return f"it gives {label}, and so {value_from(instance, label, instance.direction)}, not {wanted}"


class DirectionTask(_Decision):
    """Does a time lie before its anchor, after it, or at it? For a named day, `equal` is the nearest such day."""

    name = "direction"
    labels = DIRECTIONS
    facts = DIRECTION_FACTS

    def allowed(self, runtime: "Runtime", times: Sequence[Expression]) -> list[Collection[str]]:
        """The directions that each time's own words leave open."""
        return [possible_directions(time) for time in times]

    def gold(self, note: Note, instance: Expression) -> Collection[str]:
        return {way for label, way in yielding(instance, right_values(instance.time)) if label == instance.anchor}

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        """Each time is counted from the anchor that the cascade gives it, or from a right one where that is wrong."""
        times, known = self.labelled(runtime, note), []
        decided = ANCHOR.decide(runtime, ANCHOR.batch(note, times))
        for time, decision in zip(times, decided, strict=True):
            if right := [label for label, _ in yielding(time, right_values(time.time))]:
                time.anchor = decision.label if decision.label in right else right[0]
                known.append(time)
        return [Cases(self.batch(note, known), [self.gold(note, it) for it in known])] if known else []

    def answer_fault(
        self, runtime: "Runtime", note: Note, instance: Expression, label: str, expected: Mapping[str, str]
    ) -> str | None:
        wanted, value = expected.get("value", label), value_from(instance, instance.anchor, label)
        if wanted == label or canonical(wanted) == canonical(value):
            return None
        return f"it gives {label} from {instance.anchor}, and so {value}, not {wanted}"


ANCHOR, DIRECTION = AnchorTask(), DirectionTask()
