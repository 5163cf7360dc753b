"""Explaining a task that chooses a label."""

from collections.abc import Iterator

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.firing import Firing, fire, swapped
from tr_engine.cascade.standings import Standing
from tr_engine.cascade.task import Task
from tr_engine.language.batch import Batch
from tr_engine.language.rule import Rule
from tr_engine.workbench.explaining.subject import Subject
from tr_engine.workbench.failed_conditions import failed_condition
from tr_learners.architectures import ARCHITECTURES
from tr_learners.ranking import Status

_FEATURES_SHOWN = 8
_INSTANCES_SHOWN = 10


def about_choices(subject: Subject, task: Task) -> Iterator[str]:
    """For the marked instance: the decision, the other rules that apply, the SVM's evidence and the facts."""
    cascade = subject.runtime.cascade(task)
    for batch, name in _batches(subject, task):
        (decision,) = task.decide(subject.runtime, batch)
        yield f"\n{task.name}: {name}"
        yield f"  {decision.label}, by {decision.source}" if decision.label else f"  {decision.source}"
        standings = {it.rule: it for it in cascade.standings}
        for firing in fire(task, standings, batch):
            yield f"  {firing.rule.source} {_outcome(subject, task, firing, standings[firing.rule], decision)}"
        if decision.label and not decision.rule and (evidence := cascade.evidence(batch, 0, decision.label)):
            yield f"  weightiest features, for (+) and against (-) {decision.label}:"
            yield from (f"    {weight:+.3f}  {feature}" for feature, weight in evidence[:_FEATURES_SHOWN])
        yield from subject.facts(batch, name)


def about_choice_rule(subject: Subject, task: Task, rule: Rule) -> Iterator[str]:
    """What became of the rule on the marked instance or, with no marks, on those of the whole note."""
    batches = _batches(subject, task)
    if not batches:
        yield f"  there is nothing here for a {rule.keyword} rule to decide; mark what it should be about"
    batches.sort(key=lambda it: not fire(task, [rule], it[0]))
    for batch, name in batches[:_INSTANCES_SHOWN]:
        yield f"  on {name} it {_fate(subject, task, rule, batch)}"
    if left := len(batches[_INSTANCES_SHOWN:]):
        yield f"  and {left} more; mark one to see it"


def _batches(subject: Subject, task: Task) -> list[tuple[Batch, str]]:
    """A batch for each instance asked about, with its name. Where a real run has none, the marks make one."""
    runtime, note, marks, aside = subject.runtime, subject.note, subject.marks, ""
    found = [it for it in task.instances(runtime, note) if not marks or subject.is_about(task.places(it))]
    if marks and not found and (subject.insists or len(marks) > 1):
        note, aside = _only_marked(subject), " (which a real run does not consider)"
        found = [it for it in task.example_instances(runtime, note, marks) if subject.is_about(task.places(it))]
    return [(task.batch(note, [instance]), subject.name(task.places(instance)) + aside) for instance in found]


def _only_marked(subject: Subject) -> Note:
    """The note as an example would give it, with no mentions but those in brackets."""
    document = subject.note.document.copy()
    document.times = [it for it in document.times if (it.start, it.end) in subject.marks]
    document.events = [it for it in document.events if (it.start, it.end) in subject.marks]
    document.links = []
    return subject.runtime.note(document)


def _fate(subject: Subject, task: Task, rule: Rule, batch: Batch) -> str:
    if not (firings := fire(task, [rule], batch)):
        other_way = f"; swapped, {failed_condition(rule, swapped(task, batch))}" if rule.either_order else ""
        return f"does not apply: {failed_condition(rule, batch)}{other_way}"
    standing = next((it for it in subject.runtime.cascade(task).standings if it.rule is rule), None)
    if standing is None:
        return f"gives {firings[0].label}, but the model was trained without the facts that it asks about"
    return _outcome(subject, task, firings[0], standing, task.decide(subject.runtime, batch)[0])


def _outcome(subject: Subject, task: Task, firing: Firing, standing: Standing, decision: Decision) -> str:
    gives = f"gives {firing.label} ({standing.figures}{', stale' if standing.stale else ''}; {standing.status})"
    if decision.rule is firing.rule:
        return f"{gives}, and decides"
    cascade, gate = subject.runtime.cascade(task), subject.runtime.pack.gate
    design = cascade.part.design
    if ARCHITECTURES[design.architecture].lets_decide(standing.status):
        order = [it.rule for it in cascade.standings]
        if decision.rule in order[: order.index(firing.rule)]:
            return f"{gives}, but is outranked by {decision.source}"
        return f"{gives}, but that answer is not possible here"
    if standing.status.decides:
        return f"{gives}, but in the {design.architecture} architecture no rule decides"
    mend = ""
    if standing.status is Status.TOO_FEW and standing.tally.correct == standing.tally.applied:
        mend = (
            ", and training turned unproven rules off" if design.unproven is False else ", or a yes example that passes"
        )
    return f"{gives}, but is gated: to decide it needs {gate.accuracy:.0%} of {gate.cases} cases{mend}"
