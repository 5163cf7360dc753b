"""Trying an example as users would meet it, and saying in the rule file what went wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.examples import ExampleResult, example_note, run_example
from tr_engine.cascade.firing import fire
from tr_engine.cascade.registry import all_tasks, task_of
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import Place, Task
from tr_engine.document import Document
from tr_engine.errors import InputError, did_you_mean
from tr_engine.language.rule import Rule
from tr_engine.language.source import WARNING, Mistake
from tr_engine.language.syntax import Example
from tr_engine.workbench.answers import KEYS, answers_at, is_same
from tr_engine.workbench.contests import Contest
from tr_engine.workbench.failed_conditions import failed_condition
from tr_engine.workbench.failed_patterns import failed_match, text_of
from tr_engine.workbench.fates import Fate, choice_fate, span_fate
from tr_engine.workbench.runs import Run, Runner, is_about, is_asked_apart
from tr_engine.workbench.supplied import bare, missed, supplied
from tr_learners.bitsets import members

_DECIDES = Fate("decides", decides=True)


class Aside(StrEnum):
    """Why a shipped rule that fits its example is not what answers it."""

    AGREES = "get the same answer from another rule or an SVM"
    FEATURE = "get another answer, since their rule is gated and only advises the SVM"
    DIFFERS = "get another answer from a stronger rule, or none where `annotate` finds other mentions"


class Finding(NamedTuple):
    """The result of one example: `passed`, `failed`, `todo`, `done` or `skipped`, and what there is to say of it."""

    status: str
    remark: Mistake | None = None
    #: Set where the remark is of no concern to a site.
    aside: Aside | None = None


def try_example(runner: Runner, rule: Rule, example: Example, *, is_own: bool = True) -> Finding:
    """An own rule must give its example the answer that users get. A shipped one need only fit it."""

    def said(status: str, message: str, severity: str, aside: Aside | None = None) -> Finding:
        return Finding(status, rule.file.mistake(example.at, f"{rule.name}: {message}", severity), aside)

    if not runner.usable([rule]):
        return Finding("skipped")
    runner = runner.for_rule(rule)
    try:
        trial = _Trial(runner, rule, example)
        fault, fate = trial.judge()
    except InputError as error:
        return said("failed", str(error), "error")
    real = f"in a real run it {fate}"
    if is_own and fate.is_lost and not fate.agrees:
        fault = None  # whatever else is wrong follows from that
    if example.kind == "todo":
        if fault or (is_own and not (fate.decides or fate.agrees)):
            return said("todo", fault or real, "todo")
        return said("done", "this todo now passes; make it a yes line", "note")
    if fault and rule.is_shipped and runner.pack.files[-1].level:
        return said("passed", f"this shipped example fails under your pack: {fault}", WARNING)
    if fault or (is_own and not (fate.decides or fate.agrees)):
        return said("failed", fault or real, "error")
    if fate.decides:
        return (
            said("passed", trial.caveat, WARNING)
            if is_own and trial.caveat and example.kind == "yes"
            else Finding("passed")
        )
    if is_own and fate.is_gated:
        return said("failed", real, "error")
    if is_own:
        return said("passed", f"the answer is right, but the example proves nothing: {real}", WARNING)
    if fate.taker and fate.taker.file.level > rule.file.level and not fate.agrees:
        return said("passed", f"your {fate.taker.source} gives this shipped example another answer", WARNING)
    return said(
        "passed", real, WARNING, Aside.AGREES if fate.agrees else Aside.FEATURE if fate.is_gated else Aside.DIFFERS
    )


@dataclass
class _Trial:
    runner: Runner
    rule: Rule
    example: Example
    #: What the example takes for granted, and `annotate` would not find.
    caveat: str = ""

    def __post_init__(self) -> None:
        self.task = task_of(self.rule)
        _, self.note, self.marks, self.expected = example_note(self.runner, self.rule, self.example)
        self.given = self.note.document.copy()

    def judge(self) -> tuple[str | None, Fate]:
        """How the rule alone fails the example, if it does, and what becomes of it in a real run."""
        if isinstance(self.task, Task):
            fate = self._choice(self.task)
            # The run may find mentions that the rule needs and the example does not mark.
            return None if fate.decides and self.example.kind != "no" else self._alone(), fate
        if (fault := self._alone()) or self.example.kind == "no" or not isinstance(self.task, SpanTask):
            return fault, _DECIDES
        run = self.runner.run(self._sharing_parse(self.given.copy()), [self.task])
        contest = Contest(self.runner.finder(self.task), self.note)
        own = (next(it for it in contest.at(mark) if it.rule is self.rule) for mark in self.marks)
        fates = (span_fate(run, self.task, contest, span) for span in own)
        return None, min(fates, key=lambda it: (it.decides, it.agrees), default=_DECIDES)

    def _alone(self) -> str | None:
        result = run_example(self.runner, self.rule, self.example)
        return (self._cause(result) or result.reason) if result.status in ("failed", "todo") else None

    def _cause(self, result: ExampleResult) -> str | None:
        """The first token or condition that failed."""
        if self.example.kind == "no":
            return None
        rule, task = self.rule, self.task
        _, note, marks, _ = example_note(self.runner, rule, result.example)
        if not isinstance(task, Task):
            return next(filter(None, (failed_match(rule, note, mark) for mark in marks)), None)
        batch = task.batch(note, task.example_instances(self.runner, note, marks))
        if not len(batch) and marks:
            return f"it {choice_fate(self._run([]), rule, marks[-1:])}"
        unmet = members(batch.everyone & ~sum(firing.mask for firing in fire(task, [rule], batch)))
        return next((failed_condition(rule, batch, place) for place in unmet), None)

    def _choice(self, task: Task) -> Fate:
        meant = [task.places(it) for it in task.example_instances(self.runner, self.note, self.marks)]
        run = self._run(meant)
        if self.example.kind == "no":
            applied = next((it for it in run.questions if it.answer and it.verdict_of(self.rule)), None)
            where = applied and " and ".join(text_of(run.note, *place) for place in applied.places)
            return Fate(f"applies to {where}, and should not", mend="narrow it") if applied else _DECIDES
        fates = [self._checked(run, choice_fate(run, self.rule, places), places) for places in meant]
        return min(fates, key=lambda it: (it.decides, it.agrees), default=Fate("has nothing to decide"))

    def _checked(self, run: Run, fate: Fate, places: Sequence[Place]) -> Fate:
        """The fate, unless what follows the example's arrow is not what the run gave."""
        if not (fate.decides or fate.agrees):
            return fate
        question = [it for it in run.about(places) if it.answer and it.verdict_of(self.rule)][-1]
        label, (instance,) = str(question.verdict_of(self.rule)), question.batch.instances
        fault = question.task.answer_fault(self.runner, run.note, instance, label, self.expected)
        if fault := fault or _unwritten(answers_at(run.note.document, places), label, self.expected):
            mend = "`tr-engine explain` shows the other decisions that go into that"
            return Fate(f"applies, but {fault}", mend=mend)
        return fate

    def _sharing_parse(self, document: Document) -> Note:
        return self.note.with_document(document) if self.note.is_parsed else self.runner.corpus_notes([document])[0]

    def _run(self, meant: Sequence[Sequence[Place]]) -> Run:
        """The run on the bare text or, where that misses a mention that the example gives a type, with it supplied."""
        tasks = [task for task in all_tasks() if task.keyword == self.rule.keyword]

        def wanted(places: Sequence[Place]) -> bool:
            return not self.marks or any(is_about(places, it) for it in meant)

        if is_asked_apart(self.task):
            return self.runner.run(self.given, tasks, wanted)
        run = self.runner.run(self._sharing_parse(bare(self.given)), tasks, wanted)
        if not (lacking := missed(self.given, found := run.note.document)):
            return run
        self.caveat = (
            f"it passes only since the example supplies {text_of(run.note, lacking[0].start, lacking[0].end)}, "
            "which `annotate` does not find as marked; `tr-engine explain --want` drafts a rule for that"
        )
        return self.runner.run(self._sharing_parse(supplied(self.given, found)), tasks, wanted)


def _unwritten(answers: Mapping[str, str], label: str, expected: Mapping[str, str]) -> str | None:
    """What follows an example's arrow and is not in the annotated document. Each task reads `day` in its own way."""
    for key, wanted in expected.items():
        if key not in KEYS:
            return f"no answer is called {key}; {did_you_mean(key, KEYS)}"
        is_judged = key == "day" or (key == "value" and (wanted == label or key not in answers))
        if not (is_judged or is_same(answers.get(key), wanted)):
            return f"`annotate` gives {key}={answers.get(key, 'none')}, not {wanted}"
    return None
