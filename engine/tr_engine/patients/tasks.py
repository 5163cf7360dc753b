"""The decisions about a chart: `claim`, `occurrence`, `outcome`, `counted` and `witness`, in that order."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.chart import Chart, Item
from tr_engine.document import Document
from tr_engine.language.batch import chunks
from tr_engine.language.rule import NONE
from tr_engine.patients import claims, counting, pins
from tr_engine.patients.annotating import annotated
from tr_engine.patients.claims import END, ONGOING, SINCE, START, Claim
from tr_engine.patients.gold import Gold
from tr_engine.patients.history import HAPPENED
from tr_engine.patients.occurrences import DIFFERENT, PAIR_FACTS, SAME, Gathering, Occurrence, Pair, waves
from tr_engine.patients.pages import Moment
from tr_engine.patients.reading import Record
from tr_engine.patients.weighing import FALLBACK, GUESS, OUTCOME_FACTS, OUTCOMES, TRUST, WITNESS_FACTS, due_that_day

if TYPE_CHECKING:
    from tr_engine.cascade.corpora import Corpus
    from tr_engine.runtime import Runtime


class ChartTask(Task):
    """A choice about a patient's notes. Its `note` is their chart, and its labels come from the chart's items."""

    needs_parser = True
    in_annotate = False
    design = Design(costs=(0.05,), unproven=True)

    def documents(self, corpus: "Corpus") -> Sequence[Document]:
        return corpus.charts

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Any]:
        chart = Chart.within(note.document)
        return Merge(runtime, note, _notes(runtime, note, chart), chart, asks=self).asked if chart else []

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        chart = note.document
        if not (isinstance(chart, Chart) and chart.items):
            return []
        merge = Merge(runtime, note, _notes(runtime, note, chart), chart, asks=self, learns=True)
        known = [(it, answer) for it in merge.asked if (answer := getattr(merge.gold, self.name)(it))]
        return [
            Cases(self.batch(note, [it for it, _ in some]), [it[0] for _, it in some], [it[1] for _, it in some])
            for some in chunks(known)
        ]

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Any]:
        """Those that are about everything in brackets, and nothing else."""
        found = self.marked(self.instances(runtime, note), marks)
        return [it for it in found if len(self.places(it)) == len(marks) or not marks]


def _kept(_: Note) -> dict["Runtime", list[Note]]:
    return {}


def _notes(runtime: "Runtime", note: Note, chart: Chart) -> list[Note]:
    """A chart's notes, annotated once for all the tasks. Only those of a labelled chart have their parses cached."""
    kept = note.derived(_kept)
    if runtime not in kept:
        kept[runtime] = [annotated(runtime, it, is_corpus=bool(chart.items)) for it in chart.notes]
    return kept[runtime]


class ClaimTask(ChartTask):
    """What does this time tell of this mention's entry?"""

    name = "claim"
    asked_of = "each event with the times near it, and with its note's day"
    labels: Sequence[str] = claims.LABELS
    facts = claims.CLAIM_FACTS
    groups = ("sentence", "elsewhere")

    def allowed(self, runtime: "Runtime", instances: Sequence[Claim]) -> list[Collection[str]]:
        return [it.allowed for it in instances]

    def places(self, instance: Claim) -> Sequence[Place]:
        """The mention and the time, or the mention alone for the day of writing."""
        return sorted(it.place for it in (instance.mention, instance.moment) if it.last)

    def group(self, note: Note, instance: Claim) -> int:
        return int(instance.source not in (claims.BEFORE, claims.AFTER))

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Any]:
        return super().example_instances(runtime, note, marks)[-1:]


class OccurrenceTask(ChartTask):
    """Is this mention of the same occurrence as that entry?"""

    name = "occurrence"
    asked_of = "an event and each earlier entry with a like name"
    labels = (SAME, DIFFERENT)
    facts = PAIR_FACTS

    def places(self, instance: Pair) -> Sequence[Place]:
        """The entry's last mention, and the new one."""
        return [instance.known.last.place, instance.mention.place]


class OutcomeTask(ChartTask):
    """Taking its mentions together, did an entry happen?"""

    name = "outcome"
    asked_of = "entries, by their last mention"
    labels = OUTCOMES
    facts = OUTCOME_FACTS

    def allowed(self, runtime: "Runtime", instances: Sequence[Occurrence]) -> list[Collection[str]]:
        return [
            {
                "CANCELLED",
                "PLANNED",
                *(mention.status.upper() for mention in it.mentions),
                *["HAPPENED"] * (it.known.first.name.sort == "step" or due_that_day(None, it)),
            }
            for it in instances
        ]

    def places(self, instance: Occurrence) -> Sequence[Place]:
        """Its last mention."""
        return [instance.mentions[-1].place]


class CountedTask(ChartTask):
    """From what, anywhere in the record, is this time counted?"""

    name = "counted"
    asked_of = "times that count from something which another note may date"
    labels = counting.LABELS
    facts = counting.COUNT_FACTS

    def allowed(self, runtime: "Runtime", instances: Sequence[Moment]) -> list[Collection[str]]:
        return [{*it.anchors, NONE} for it in instances]

    def places(self, instance: Moment) -> Sequence[Place]:
        return [instance.place]


class WitnessTask(ClaimTask):
    """How far is a claim trusted?"""

    name = "witness"
    asked_of = "the claims that `claim` rules have kept"
    labels = TRUST
    facts = WITNESS_FACTS
    #: The margin by which its SVM must favour a claim for that to fix a day.
    margin = 0.6

    def allowed(self, runtime: "Runtime", instances: Sequence[Claim]) -> list[Collection[str]]:
        return [TRUST] * len(instances)

    def choose(self, scores: Mapping[str, float]) -> str:
        return FALLBACK if scores[FALLBACK] - scores[GUESS] > self.margin else GUESS


TASKS = CLAIM, OCCURRENCE, OUTCOME, COUNTED, WITNESS = (
    *(ClaimTask(), OccurrenceTask(), OutcomeTask(), CountedTask(), WitnessTask()),
)


@dataclass
class Merge:
    """Every decision about one chart. Its items are pinned, unless it `learns` from them."""

    runtime: "Runtime"
    note: Note
    notes: Sequence[Note]
    chart: Chart
    #: The task whose instances are kept in `asked`.
    asks: Task | None = None
    learns: bool = False
    asked: list[Any] = field(default_factory=list)
    #: The items that no mention is of.
    added: list[Item] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.record = Record(self.runtime, self.notes, self.chart.starts)
        self.gold = Gold(self.record, self.chart.items) if self.learns else None
        self._claim()
        self.occurrences = self._gather()
        self._pin()
        for occurrence, decision in self._decide(OUTCOME, self.occurrences):
            occurrence.outcome = decision
        landmarks = counting.Landmarks(self.record, self.occurrences)
        for page in self.record.pages:
            for moment, decision in self._decide(COUNTED, landmarks.offer(page)):
                moment.choice = decision
            landmarks.settle(page)
        self._weigh()

    def _decide(self, task: Task, instances: Sequence[Any]) -> list[tuple[Any, Decision]]:
        if task is self.asks:
            self.asked += instances
        batches = (task.batch(self.note, some) for some in chunks(instances))
        return list(zip(instances, (it for batch in batches for it in task.decide(self.runtime, batch)), strict=True))

    def _claim(self) -> None:
        """Keep the surest claim of each label for each mention."""
        for claim, decision in self._decide(CLAIM, list(claims.candidates(self.record))):
            claim.decision, label = decision, decision.label
            if label and label != NONE:
                rival = claim.mention.claims.get(label)
                if rival is None or _sureness(decision) > _sureness(rival.decision):
                    claim.mention.claims[label] = claim
        for mention in self.record.mentions:
            for label, claim in mention.claims.items():
                claim.moment.claimed += (label,) * (label not in claim.moment.claimed)
            starts = filter(None, map(mention.claims.get, (START, SINCE)))
            first = max(starts, key=lambda it: it.decision.rule is not None, default=None)
            mention.days = first.days if first and first.is_firm else None

    def _gather(self) -> list[Occurrence]:
        gathering = Gathering()
        for wave in waves(self.record.mentions):
            answers = defaultdict(list)
            for pair, decision in self._decide(OCCURRENCE, [it for mention in wave for it in gathering.pairs(mention)]):
                if self.gold and (right := self.gold.occurrence(pair)):
                    decision = Decision(next(iter(right[0])), 1.0, "the labels", decision.rule)
                answers[pair.mention].append((decision, pair.occurrence))
            for mention in wave:
                same = [it for it in answers[mention] if it[0].label == SAME]
                if same:
                    mention.joined, occurrence = max(same, key=lambda it: _sureness(it[0]))
                    gathering.join(mention, occurrence)
                else:
                    mention.joined = min((it for it, _ in answers[mention] if it.label), key=_sureness, default=None)
                    gathering.join(mention, None)
        for occurrence in gathering.occurrences:
            occurrence.mentions.sort(key=lambda it: (it.page.number, it.first))
        return sorted(gathering.occurrences, key=lambda it: (it.mentions[0].page.number, it.mentions[0].first))

    def _pin(self) -> None:
        items = () if self.learns else self.chart.items
        for item, occurrence in zip(items, pins.match(self.record, self.occurrences, items), strict=True):
            if occurrence is None:
                self.added.append(item)
                continue
            # To date something is to say that it happened.
            occurrence.pin = replace(item, status=item.status or (HAPPENED if item.date or item.end_date else None))
            if period := self.record.calendar.period(item.date):
                occurrence.known = occurrence.known._replace(days=(period.first, period.last))

    def _weigh(self) -> None:
        real = (mention for it in self.occurrences if it.status == HAPPENED for mention in it.mentions)
        made = [claim for mention in real for label, claim in mention.claims.items() if label != ONGOING]
        for claim in made:
            if days := claim.days:
                counts = claim.mention.occurrence.claimed[claim.decision.label == END]
                counts[days] = counts.get(days, 0) + 1
        for claim, decision in self._decide(WITNESS, made):
            claim.witness = decision


def _sureness(decision: Decision) -> tuple[bool, float]:
    return decision.rule is not None, decision.confidence
