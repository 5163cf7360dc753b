"""Running the engine as `annotate` does, while listening to what it asks of each task."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Allowed, Cascade, Decision
from tr_engine.cascade.firing import Firing, fire
from tr_engine.cascade.measuring import renew
from tr_engine.cascade.registry import added_tasks, all_tasks
from tr_engine.cascade.task import BaseTask, Place, Task
from tr_engine.document import Document
from tr_engine.engine import Engine
from tr_engine.language.batch import Batch
from tr_engine.language.rule import Rule
from tr_engine.runtime import Runtime
from tr_engine.stages import last_stage
from tr_engine.workbench.contests import overlaps

Places = tuple[Place, ...]
#: Answers that are given in place of the rules' own, to see what would come of them.
Forced = Mapping[tuple[Task, Places], Decision]


@dataclass(eq=False)
class Question:
    """One instance that a task was asked about."""

    task: Task
    places: Places
    #: The instance alone, with its facts as they were when it was asked.
    batch: Batch
    allowed: Collection[str]
    #: The verdict of each rule that applies, and the answer of the one that decides, if any does.
    firings: list[Firing]
    ruled: Decision | None
    #: What the run ended with. None where it made no use of any answer.
    answer: Decision | None = None

    def verdict_of(self, rule: Rule) -> str | None:
        """The label that a rule gives, if it applies."""
        return next((it.label for it in self.firings if it.rule is rule), None)


@dataclass
class Run:
    """An annotated note, and the questions that were listened to, in the order asked."""

    runtime: Runtime
    note: Note
    questions: list[Question] = field(default_factory=list)

    def about(self, places: Sequence[Place]) -> list[Question]:
        """The questions about these places."""
        return [it for it in self.questions if is_about(it.places, places)]


def is_about(places: Sequence[Place], marks: Sequence[Place]) -> bool:
    """Whether the places are the marked ones, one for one."""
    return len(places) == len(marks) and all(map(overlaps, sorted(places), sorted(marks)))


def is_asked_apart(task: BaseTask) -> bool:
    """Whether the task takes no part in annotating a note, as those about a whole chart do not."""
    return isinstance(task, Task) and not task.in_annotate


class Runner(Runtime):
    """A runtime that can tell what its cascades are asked. It serves one thread."""

    _listen: Callable[[Cascade, Batch, Allowed, list[Decision | None]], None] | None = None

    @classmethod
    def of(cls, runtime: Runtime) -> "Runner":
        """A runner with the same rules and model."""
        runner = cls(runtime.pack, runtime.model, runtime.parser, runtime.options)
        runner._missing = runtime._missing
        return runner

    def for_rule(self, rule: Rule) -> "Runner":
        """The runner for a profile that the rule serves."""
        if not rule.profiles or self.profile in rule.profiles:
            return self

        def build() -> Runner:
            other = Runner.of(self.for_profile(rule.profiles[0]))
            renew(other, [task for task in all_tasks() if task.per_profile or task.keyword == rule.keyword], quiet=True)
            return other

        return self.built((Runner, rule.profiles[0], rule.keyword), build)

    def run(
        self,
        source: Document | Note,
        tasks: Sequence[BaseTask],
        wanted: Callable[[Places], bool] = lambda _: True,
        forced: Forced | None = None,
    ) -> Run:
        """Annotate a copy of a document as far as these tasks need, and keep their questions about `wanted` places.

        Given a note, it uses that note's parse.
        """
        engine = Engine(self, last_stage(tasks))
        if isinstance(source, Document):
            note = self.note(source.copy())
        else:
            note = self.note(source.document.copy())
            if engine.needs_parser and not all(map(is_asked_apart, tasks)):
                note.parse = source.parse
        heard: dict[tuple[Task, int], Question] = {}

        def listen(cascade: Cascade, batch: Batch, allowed: Allowed, decisions: list[Decision | None]) -> None:
            task = cascade.task
            for at, instance in enumerate(batch.instances if batch.note is note else ()):
                places = tuple(task.places(instance))
                if (given := forced and forced.get((task, places))) and (not allowed or given.label in allowed[at]):
                    decisions[at] = given
                if task in tasks and (key := (task, id(instance))) not in heard and wanted(places):
                    alone = task.batch(note, [instance])
                    for fact in (it for it in task.facts.concrete() if not it.layer or note.has_layer(it.layer)):
                        alone.column(fact)
                    firings = fire(task, self._usable(task), alone)
                    labels = task.labels_in(self.pack) if allowed is None else allowed[at]
                    heard[key] = Question(task, places, alone, labels, firings, decisions[at])

        self._listen = listen
        try:
            if not (tasks and all(map(is_asked_apart, tasks))):
                engine.annotate_notes([note])
            for task in tasks:
                if is_asked_apart(task) or task in added_tasks():
                    note.document.extra[task.name] = task.answers(self, note)
        finally:
            self._listen = None
        for question in heard.values():
            question.answer = question.task.final(self, question.batch)
        return Run(self, note, list(heard.values()))

    def _usable(self, task: Task) -> list[Rule]:
        return self.built((Runner, task), lambda: self.usable(task.rules(self.pack, self.profile)))

    def _cascade(self, task: Task) -> Cascade:
        plain, runner = super()._cascade(task), self

        class Heard(Cascade):
            def ruled(self, batch: Batch, allowed: Allowed = None) -> list[Decision | None]:
                decisions = super().ruled(batch, allowed)
                if runner._listen:
                    runner._listen(self, batch, allowed, decisions)
                return decisions

        return Heard(task, plain.part, plain.standings, plain.svm)
