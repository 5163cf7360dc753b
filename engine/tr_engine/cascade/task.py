"""A task: one kind of decision, with its labels, its facts and its gold answers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tr_engine.cascade.constraints import Change, Constraint
from tr_engine.cascade.firing import fire, tally
from tr_engine.cascade.given import given_answers
from tr_engine.cascade.model import Design
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Vocabulary
from tr_engine.language.rule import BlockKind, Rule
from tr_learners.ranking import Tally

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.cascade.cascade import Decision
    from tr_engine.cascade.corpora import Corpus
    from tr_engine.cascade.pack import Pack
    from tr_engine.document import Document
    from tr_engine.runtime import Runtime

#: The start and end of some characters of a note.
Place = tuple[int, int]


@dataclass
class Cases:
    """Instances of one note, with their answers."""

    batch: Batch
    #: For each instance, the labels that count as right.
    gold: Sequence[Collection[str]]
    #: The labels to teach the SVM, where they are fewer than those that count as right.
    taught: Sequence[Collection[str]] | None = None
    #: Whether rules are measured on these cases.
    ranks: bool = True
    weight: float = 1.0


class BaseTask(ABC):
    """What tasks that find spans and tasks that label instances have in common."""

    name: str
    facts: Vocabulary
    labels: Sequence[str] = ()
    #: Each profile has a ranking and an SVM of its own.
    per_profile = False
    needs_parser = False

    @property
    def keyword(self) -> str:
        """The word that its rules begin with."""
        return self.name

    def labels_in(self, pack: "Pack") -> Sequence[str]:
        """Its labels, for a task that takes them from pack.yaml."""
        return self.labels

    def rules(self, pack: "Pack", profile: str) -> list[Rule]:
        """The rules that it applies."""
        return pack.rules(self.keyword, profile)

    def documents(self, corpus: "Corpus") -> Sequence["Document"]:
        """Those of a corpus that it is measured on."""
        return corpus.documents

    def owns(self, rule: Rule) -> bool:
        """Whether reports list the rule under this task. It matters where two tasks share a keyword."""
        return True

    @abstractmethod
    def block_kind(self, pack: "Pack") -> BlockKind:
        """What its rules may say."""

    @abstractmethod
    def measure(self, runtime: "Runtime", rules: Sequence[Rule], notes: Sequence["Note"]) -> dict[str, Tally]:
        """How each rule does on labelled notes, by name."""

    @abstractmethod
    def answers(self, runtime: "Runtime", note: "Note") -> list[dict[str, Any]]:
        """What `annotate` writes under the name of a task that belongs to no stage."""

    @abstractmethod
    def example_fault(
        self, runtime: "Runtime", rule: Rule, note: "Note", marks: Sequence[Place], expected: Mapping[str, str] | None
    ) -> str | None:
        """Why the rule fails an example, if it does. `expected` is None for a `no` example."""


class Task(BaseTask):
    """A choice of label for each instance. Give it `name`, `labels`, `facts`, `instances` and `gold`."""

    design = Design()
    #: The names of its specialised classifiers; `group` says which one an instance goes to.
    groups: Sequence[str] = ("all",)
    #: Its rules may say `either order`; it then needs `swap` and `inverse`.
    reversible = False
    #: A note has few instances, so the rules are tried on each in turn and not on all at once.
    one_by_one = False
    #: The constraints of its decoder, if it has one.
    constraints: Sequence[Constraint] = ()
    #: Which instances its rules see, in words. `explain` shows it where a rule was never tried.
    asked_of = "the instances that the task lists"
    #: Whether a stage asks it as each note is annotated. If not, `test` and `explain` ask it through `answers`.
    in_annotate = True

    @abstractmethod
    def instances(self, runtime: "Runtime", note: "Note") -> Sequence[Any]:
        """The things in a note that need a label."""

    def gold(self, note: "Note", instance: Any) -> str | Collection[str] | None:
        """The right label or labels, or None. By default, those that the document gives under the task's name."""
        given = given_answers(note.document, self.name, self.labels_in(note.pack)) or ()
        start, end = self.places(instance)[0]
        return {it.type for it in given if it.type and it.start < end and start < it.end} or None

    def cases(self, runtime: "Runtime", note: "Note") -> list[Cases]:
        """The instances of a labelled note that have an answer."""
        answers = [(it, self.gold(note, it)) for it in self.instances(runtime, note)]
        known = [(it, (gold,) if isinstance(gold, str) else gold) for it, gold in answers if gold is not None]
        return [Cases(self.batch(note, [it for it, _ in known]), [gold for _, gold in known])] if known else []

    def lessons(self, cases: Sequence[Cases]) -> Sequence[Cases]:
        """Those of a corpus's cases that training uses. With none, the model keeps the part that it has."""
        return cases

    def batch(self, note: "Note", instances: Sequence[Any]) -> Batch:
        """Instances, ready to be judged together."""
        return Batch(self.facts, note, instances)

    def places(self, instance: Any) -> Sequence[Place]:
        """Where an instance lies in the text."""
        return [(instance.start, instance.end)]

    def group(self, note: "Note", instance: Any) -> int:
        """The place in `groups` of the classifier for this instance."""
        return 0

    def allowed(self, runtime: "Runtime", instances: Sequence[Any]) -> Sequence[Collection[str]] | None:
        """For each instance, the labels that make sense for it, unless all do."""
        return None

    def verdict(self, label: str) -> str:
        """What a rule's label means for this task."""
        return label

    def swap(self, instance: Any) -> Any:
        """The instance in the other order."""
        raise TypeError(f"{self.name} has no order to swap")

    def inverse(self, pack: "Pack", label: str) -> str:
        """The label that says the same of a swapped instance."""
        return label

    def choose(self, scores: Mapping[str, float]) -> str:
        """The SVM's answer, given its score for each label that is allowed."""
        return max(scores, key=scores.__getitem__)

    def decide(self, runtime: "Runtime", batch: Batch) -> Sequence["Decision"]:
        """The cascade's answers."""
        return runtime.cascade(self).decide(batch, self.allowed(runtime, batch.instances))

    def final(self, runtime: "Runtime", batch: Batch) -> "Decision | None":
        """The answer that a finished run gave the batch's one instance, or None if it made no use of any.

        Override it where the stage adds to the cascade.
        """
        return self.decide(runtime, batch)[0]

    def changes(self, runtime: "Runtime", note: "Note") -> list[Change]:
        """The answers that `constraints` change when the note is decoded, judged against its gold if it has any."""
        return []

    def block_kind(self, pack: "Pack") -> BlockKind:
        return BlockKind(self.keyword, self.labels_in(pack), self.facts, reversible=self.reversible)

    def measure(self, runtime: "Runtime", rules: Sequence[Rule], notes: Sequence["Note"]) -> dict[str, Tally]:
        return tally(self, rules, [cases for note in notes for cases in self.cases(runtime, note)])

    def answers(self, runtime: "Runtime", note: "Note") -> list[dict[str, Any]]:
        instances, found = self.instances(runtime, note), []
        for instance, decision in zip(instances, self.decide(runtime, self.batch(note, instances)), strict=True):
            if decision.label is not None:
                start, end = self.places(instance)[0]
                why = {"confidence": decision.confidence, "source": decision.source}
                found.append({"start": start, "end": end, "label": decision.label, **why})
        return found

    def example_instances(self, runtime: "Runtime", note: "Note", marks: Sequence[Place]) -> Sequence[Any]:
        """The instances that an example is about: those in its brackets, or all of them if it has none."""
        return self.marked(self.instances(runtime, note), marks)

    def marked(self, instances: Sequence[Any], marks: Sequence[Place]) -> Sequence[Any]:
        """The instances that lie in brackets, or all of them if there are none."""
        return [
            instance
            for instance in instances
            if not marks
            or all(any(start < to and at < end for at, to in marks) for start, end in self.places(instance))
        ]

    def answer_fault(
        self, runtime: "Runtime", note: "Note", instance: Any, label: str, expected: Mapping[str, str]
    ) -> str | None:
        """How the label that a rule gave differs from what follows an example's arrow."""
        wanted = expected.get("value", label)
        return None if wanted == label else f"it gives {label}, not {wanted}"

    def example_fault(
        self, runtime: "Runtime", rule: Rule, note: "Note", marks: Sequence[Place], expected: Mapping[str, str] | None
    ) -> str | None:
        instances = self.example_instances(runtime, note, marks)
        if not instances and (marks or expected is not None):
            return f"it holds nothing for a {self.keyword} rule to decide; check its square brackets"
        firings = fire(self, [rule], self.batch(note, instances))
        if expected is None:
            return "the rule applies, and should not" if firings else None
        for place, instance in enumerate(instances):
            label = next((firing.label for firing in firings if firing.mask >> place & 1), None)
            if label is None:
                return "the rule does not apply"
            if fault := self.answer_fault(runtime, note, instance, label, expected):
                return fault
        return None
