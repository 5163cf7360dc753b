"""Explaining a task that chooses a label."""

from collections.abc import Iterator

from tr_engine.cascade.firing import fire
from tr_engine.cascade.task import Task
from tr_engine.language.rule import Rule
from tr_engine.workbench.explaining.subject import Subject
from tr_engine.workbench.fates import choice_fate, fate_in
from tr_engine.workbench.runs import Question, is_about

_FEATURES_SHOWN = 8
_INSTANCES_SHOWN = 10


def questions_of(subject: Subject, task: Task) -> list[tuple[Question, str]]:
    """The task's questions about the marks, each with its name. Where a real run has none, the marks may make one."""
    found = [it for it in subject.run.about(subject.marks) if it.task is task and it.answer]
    if found or not (subject.insists or len(subject.marks) > 1):
        return [(it, subject.name(it.places)) for it in found]
    runner, note = subject.runner, subject.runner.note(subject.document.copy())
    made = []
    for instance in task.example_instances(runner, note, subject.marks):
        # A task with a decoder has no answer apart from its run.
        if is_about(places := tuple(task.places(instance)), subject.marks) and task.reversible:
            batch, cascade = task.batch(note, [instance]), runner.cascade(task)
            firings = fire(task, [it.rule for it in cascade.standings], batch)
            (decision,) = task.decide(runner, batch)
            question = Question(task, places, batch, task.labels_in(runner.pack), firings, decision, decision)
            made.append((question, f"{subject.name(places)} (which a real run does not consider)"))
    return made


def about_question(subject: Subject, question: Question, name: str) -> Iterator[str]:
    """The answer, every rule that applies, and the SVM's evidence."""
    task, answer = question.task, question.answer
    assert answer is not None
    yield f"\n{task.name}: {name}"
    yield f"  {answer.label}, {by(answer.source)}" if answer.label else f"  {answer.source}"
    cascade = subject.runner.cascade(task)
    for rule in (it.rule for it in cascade.standings if question.verdict_of(it.rule)):
        yield f"  {rule.source} {fate_in(subject.runner, rule, question).words}"
    if len(question.allowed) < len(labels := task.labels_in(subject.runner.pack)):
        yield f"  a rule may give {', '.join(it for it in labels if it in question.allowed)}"
    if (
        answer.label
        and answer.source.startswith("svm")
        and (found := cascade.evidence(question.batch, 0, answer.label))
    ):
        yield f"  weightiest features, for (+) and against (-) {answer.label}:"
        yield from (f"    {weight:+.3f}  {feature}" for feature, weight in found[:_FEATURES_SHOWN])


def about_choice_rule(subject: Subject, rule: Rule) -> Iterator[str]:
    """What became of the rule on the marked instance or, with no marks, on those of the whole note."""
    asked = [it for it in subject.run.questions if it.task.keyword == rule.keyword and it.answer]
    asked.sort(key=lambda it: not it.verdict_of(rule))
    places = list(dict.fromkeys(it.places for it in asked))
    if not places:
        yield f"  it {choice_fate(subject.run, rule, subject.marks)}"
    for some in places[:_INSTANCES_SHOWN]:
        yield f"  on {subject.name(some)} it {choice_fate(subject.run, rule, some)}"
    if left := len(places[_INSTANCES_SHOWN:]):
        yield f"  and {left} more; mark one to see it"


def by(source: str | None) -> str:
    """The source of an answer, to follow it."""
    return "as given" if source is None else f"since {source}" if source == "no rule applies" else f"by {source}"
