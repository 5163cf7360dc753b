"""The `anchor` and `direction` tasks. Their gold labels are those that yield a time's gold value."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.constraints import Change
from tr_engine.cascade.firing import fire
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.language.batch import Batch
from tr_engine.times.candidates import ANCHORS, LANDMARK, NEXT, PAPER_ANCHORS, PREVIOUS, UNKNOWN
from tr_engine.times.constraints import CONSTRAINTS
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
#: The keys of the anchor's `Part.extra` that limit a model to the paper's four, and that hold the decoder's costs.
PAPER_ONLY, COSTS = "paper_anchors", "costs"

_DESIGN = Design(feature_groups=("", READING, CONTEXT, "B", "D1", "E"), costs=(0.1,), unproven=True)
#: What the SVM's margins count for beside the decoder's costs.
_MARGIN_WEIGHT = 0.1


def is_last_word(decision: Decision) -> bool:
    """Whether a rule gave it that no constraint may outweigh: one with `overrides`, or a site's own with `always`."""
    rule = decision.rule
    return rule is not None and (bool(rule.overrides) or (rule.always and not rule.is_shipped))


def possible_anchors(time: Expression) -> list[str]:
    """The anchors that the note offers a time, and the day of writing and its landmark even if they are unknown."""
    offered = {*time.anchors, WRITING, UNKNOWN, LANDMARK if time.has_landmark else UNKNOWN}
    return list(filter(offered.__contains__, ANCHORS))


def worded_directions(time: Expression, label: str | None) -> Sequence[str]:
    """The directions from an anchor that a time's own words leave open."""
    if (label == NEXT and time.reading.unit) or (label == PREVIOUS and time.restated):
        return [EQUAL]
    return [AFTER] if time.reading.is_count else [time.reading.direction] if time.reading.direction else DIRECTIONS


def yielding(time: Expression, values: Collection[str], labels: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Each anchor, or each of these, and direction that would give a time one of these canonical values."""
    ways = ((label, way) for label in labels or possible_anchors(time) for way in worded_directions(time, label))
    return [it for it in ways if canonical(value_from(time, *it)) in values]


class _Decision(Task):
    per_profile = one_by_one = True
    design = _DESIGN
    asked_of = "relative and incomplete dates and clock times"

    def labelled(self, runtime: "Runtime", note: Note) -> list[Expression]:
        """The relative and incomplete times of a note that have gold values, each dated by its value."""
        from tr_engine.times.resolving import read_times

        if not any(time.value for time in note.document.times):
            return []
        times = read_times(runtime, note)
        take_given_values(times.times)
        return [it for it in times.open if it.time.value and it.reading.form != "unknown"]

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Expression]:
        from tr_engine.times.resolving import resolve

        return resolve(runtime, note).times.open

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Expression]:
        """An example is about its own rule, so an ISO date in it is a date even if the pack has no rule for one."""
        from tr_engine.times.resolving import resolve

        times = with_iso_dates(note, expressions(note, runtime.finder(TIME)))
        return self.marked(resolve(runtime, note, times).times.open, marks)

    @abstractmethod
    def sensible(self, runtime: "Runtime", time: Expression) -> Collection[str]:
        """The labels among which the SVM chooses for a time."""

    def decide(self, runtime: "Runtime", batch: Batch) -> Sequence[Decision]:
        """The SVM's many features are worked out only for the times that the rules leave."""
        cascade = runtime.cascade(self)
        ruled = cascade.ruled(batch, self.allowed(runtime, batch.instances))
        left = [time for time, decision in zip(batch.instances, ruled, strict=True) if decision is None]
        rest = iter(cascade.decide(batch.beside(left), [self.sensible(runtime, it) for it in left]) if left else ())
        return [decision or next(rest) for decision in ruled]

    def final(self, runtime: "Runtime", batch: Batch) -> Decision:
        (time,), (decision,) = batch.instances, self.decide(runtime, batch)
        label, source = getattr(time, self.name), getattr(time.time, f"{self.name}_source") or decision.source
        return decision._replace(label=label) if source == decision.source else Decision(label, 1.0, source)

    def runners_up(
        self, runtime: "Runtime", note: Note, times: Sequence[Expression], decided: Sequence[Decision]
    ) -> list[dict[str, float]]:
        """The labels that the decoder may give each time in place of its decision, with their scores below 0.

        After a rule, they are those of the next rules that apply, and then any that the SVM accepts.
        """
        cascade, batch = runtime.cascade(self), self.batch(note, times)
        firings, found = fire(self, [it.rule for it in cascade.standings], batch), []
        for place, (time, decision, row) in enumerate(zip(times, decided, cascade.scores(batch).tolist(), strict=True)):
            margins = dict(zip(cascade.labels, row, strict=False))
            if decision.rule:
                labels = [it.label for it in firings if it.mask >> place & 1]
                labels += sorted((it for it in margins if margins[it] > 0), key=margins.__getitem__, reverse=True)
                ranks = enumerate(dict.fromkeys([] if is_last_word(decision) else labels))
                scores = {label: -1 - rank / 10 for rank, label in ranks}
            else:
                best = margins.get(decision.label or "", 0.0)
                scores = {label: min(0.0, margin - best) * _MARGIN_WEIGHT for label, margin in margins.items()}
            sensible = self.sensible(runtime, time)
            found.append({it: score for it, score in scores.items() if it != decision.label and it in sensible})
        return found


class AnchorTask(_Decision):
    """From which date is a time counted?"""

    name = "anchor"
    labels = ANCHORS
    facts = ANCHOR_FACTS
    constraints = CONSTRAINTS

    def allowed(self, runtime: "Runtime", instances: Sequence[Expression]) -> list[Collection[str]]:
        return [self.sensible(runtime, time) for time in instances]

    def sensible(self, runtime: "Runtime", time: Expression) -> Collection[str]:
        """Those that the note offers, or the paper's four for a model that was trained on them."""
        return PAPER_ANCHORS if (part := runtime.part(self)) and PAPER_ONLY in part.extra else possible_anchors(time)

    def choose(self, scores: Mapping[str, float]) -> str:
        """Among the paper's four anchors, the first whose SVM says yes, or admission. Among more, the best score."""
        if not scores.keys() <= set(PAPER_ANCHORS):
            return super().choose(scores)
        default = ADMISSION if ADMISSION in scores else super().choose(scores)
        return next((label for label in PAPER_ANCHORS if scores.get(label, 0) > 0), default)

    def changes(self, runtime: "Runtime", note: Note) -> list[Change]:
        from tr_engine.times.resolving import resolve

        return resolve(runtime, note, afresh=True).changes

    def gold(self, note: Note, instance: Expression) -> Collection[str]:
        return {label for label, _ in yielding(instance, right_values(instance.time))}

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        """A time whose value no anchor yields says nothing of how to choose among them."""
        known = {time: gold for time in self.labelled(runtime, note) if (gold := self.gold(note, time))}
        return [Cases(self.batch(note, list(known)), list(known.values()))] if known else []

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

    def sensible(self, runtime: "Runtime", time: Expression) -> Collection[str]:
        """Those that its own words leave open. A rule may give any."""
        return worded_directions(time, time.anchor)

    def gold(self, note: Note, instance: Expression) -> Collection[str]:
        values = right_values(instance.time)
        return {way for way in DIRECTIONS if canonical(value_from(instance, instance.anchor, way)) in values}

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
