"""What became of a rule in a real run and, if it did not decide, how to mend that."""

from collections.abc import Sequence
from typing import NamedTuple

from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.firing import swapped
from tr_engine.cascade.registry import task_of
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.standings import OPTIONAL_LAYERS, Standing
from tr_engine.cascade.task import BaseTask, Place, Task
from tr_engine.document import Event, Time
from tr_engine.language.rule import NONE, SVM, Rule
from tr_engine.language.spans import Span
from tr_engine.runtime import Runtime
from tr_engine.workbench.answers import mention_at
from tr_engine.workbench.contests import Contest, overlaps
from tr_engine.workbench.failed_conditions import failed_condition
from tr_engine.workbench.failed_patterns import text_of
from tr_engine.workbench.runs import Question, Run, is_asked_apart
from tr_learners.architectures import ARCHITECTURES
from tr_learners.ranking import Status

#: The span tasks whose spans a document keeps, with their kind of mention.
MENTIONS = {"time": Time, "event": Event}


class Fate(NamedTuple):
    """`words` follow the rule's name, as in "gives NEG, and decides"."""

    words: str
    decides: bool = False
    mend: str = ""
    #: The rule that decided in its place, and whether users get the same answer all the same.
    taker: Rule | None = None
    agrees: bool = False
    is_gated: bool = False
    #: It applies, and something else gave the answer.
    is_lost: bool = False

    def __str__(self) -> str:
        return f"{self.words}; {self.mend}" if self.mend else self.words


def choice_fate(run: Run, rule: Rule, places: Sequence[Place]) -> Fate:
    """What became of a rule at some places. A link rule must get past the question of whether there is a link."""
    runtime, asked = run.runtime, sorted(run.about(places), key=lambda it: bool(it.verdict_of(rule)))
    # One question for each task: of several about the same places, one that the rule applies to.
    last = {it.task: it for it in asked if it.answer and rule in it.task.rules(runtime.pack, runtime.profile)}
    fates = [fate_in(runtime, rule, it) for it in run.questions if it is last.get(it.task)]
    if not fates:
        return unasked(run, task_of(rule), places)
    return next((it for it in fates if not (it.decides or it.agrees)), fates[-1])


def unasked(run: Run, task: BaseTask, places: Sequence[Place]) -> Fate:
    """The fate of any rule of a task that was not asked about these places."""
    assert isinstance(task, Task)
    mentions = [] if is_asked_apart(task) else [mention_at(run.note.document, place) for place in places]
    if missed := next((place for place, it in zip(places, mentions, strict=False) if it is None), None):
        mend = "have it found first (`tr-engine explain --want TYPE` drafts a rule for that)"
        return Fate(f"is never asked: no time or event is found at {text_of(run.note, *missed)}", mend=mend)
    found = "".join(f"; {text_of(run.note, it.start, it.end)} is {_described(it)}" for it in mentions if it)
    cause = f"{task.keyword} rules are asked only of {task.asked_of}{found}"
    return Fate(f"is never asked: {cause}", mend="change that, or use another example")


def _described(mention: Time | Event) -> str:
    if isinstance(mention, Time):
        return " ".join(filter(None, [mention.kind, mention.type]))
    unusual = [it for it in (mention.polarity, mention.modality) if it not in (None, "POS", "FACTUAL")]
    return " ".join([*map(str, unusual), mention.type or "an event"])


def fate_in(runtime: Runtime, rule: Rule, question: Question) -> Fate:
    """What became of a rule in one question."""
    task, label, answer = question.task, question.verdict_of(rule), question.answer
    assert answer is not None
    if label is None:
        turned = f"; swapped, {failed_condition(rule, swapped(task, question.batch))}" if rule.either_order else ""
        return Fate(f"does not apply: {failed_condition(rule, question.batch)}{turned}")
    cascade = runtime.cascade(task)
    if (standing := next((it for it in cascade.standings if it.rule is rule), None)) is None:
        mend = " ".join(["train it again", *(f"with --layer {it}" for it in sorted(rule.layers & OPTIONAL_LAYERS))])
        return Fate(f"gives {label}, but the model was trained without the facts that it asks about", mend=mend)
    gives = f"gives {label} ({standing.figures}{', stale' if standing.stale else ''}; {standing.status})"
    if answer.rule is rule and answer.label == label:
        return Fate(f"{gives}, and decides", decides=True)
    if label not in question.allowed:
        offered = ", ".join(it for it in task.labels_in(runtime.pack) if it in question.allowed)
        return Fate(f"{gives}, but the note offers it no {label}", mend=f"give one of {offered}", is_lost=True)
    taker = question.ruled.rule if question.ruled and question.ruled.rule is not rule else None
    is_gated = rule not in cascade.deciding
    if is_gated:
        cause = f"is gated: {_gate(runtime, task, standing)}; {_gives(answer)}"
    elif taker:
        cause = f"is outranked by {taker.source}" + (f", which gives {answer.label}" * (answer.rule is taker))
    else:
        cause = f"is overruled: {_gives(answer)}"
    mend = _overriding(rule, taker) or "mend the answers that it clashes with"
    return Fate(f"{gives}, but {cause}", False, mend, taker, answer.label == label, is_gated, is_lost=True)


def _gives(answer: Decision) -> str:
    return f"{answer.source} gives {answer.label}" if answer.rule or answer.confidence else "no other rule applies"


def _gate(runtime: Runtime, task: Task, standing: Standing) -> str:
    design, gate = runtime.cascade(task).part.design, runtime.pack.gate
    if ARCHITECTURES[design.architecture].deciding == "none":
        return f"in the {design.architecture} architecture no rule decides"
    needs = f"to decide it needs {gate.accuracy:.0%} of {gate.cases} cases"
    if standing.status is not Status.TOO_FEW or standing.tally.correct < standing.tally.applied:
        return needs
    is_off = design.unproven is False and not standing.rule.file.level
    return needs + (", and training turned unproven rules off" if is_off else ", or a yes example that it fits")


def _overriding(rule: Rule, taker: Rule | None) -> str:
    """How to put a rule before the one that took its case or, with none, before the SVM and the constraints."""
    if taker and taker.outranks(rule):
        return f"narrow {taker.name}, which overrides it"
    if rule.overrides:
        return f"add {taker.name} to its `overrides`" if taker else ""
    return f"add `, overrides {taker.name if taker else SVM}` to its header"


def span_fate(run: Run, task: SpanTask, contest: Contest, span: Span) -> Fate:
    """What became of one match."""
    note, rule, place = run.note, span.rule, (span.start, span.end)
    text, kind = text_of(note, *place), MENTIONS.get(task.name)
    found = [it for it in note.document.mentions() if kind and overlaps((it.start, it.end), place)]
    if span.label == NONE:
        taker = next((it.rule for it in contest.winners if overlaps((it.start, it.end), place)), None)
        if taker is None:
            return Fate(f"blocks {text}", decides=True)
        return Fate(f"blocks {text}, but not for {taker.source}", mend=_overriding(rule, taker), taker=taker)
    captures = "".join(f", {name}={value}" for name, value in span.captures.items())
    matches = f"matches {text} as {span.label}{captures}"
    if other := contest.taker(span):

        def answer(it: Span) -> object:
            return it.start, it.end, it.label, {**task.answer(run.runtime, note, it), "widen": None}

        mend, agrees = _overriding(rule, other.rule), answer(other) == answer(span)
        return Fate(f"{matches}, but is {contest.loss(span)}", mend=mend, taker=other.rule, agrees=agrees)
    if kind is None or any(it.source == rule.source or it.source is None for it in found):
        return Fate(f"{matches}, and wins", decides=True)
    if not found:
        mend = "take `widen=yes` out, or add its word to a list of terms"
        return Fate(f"{matches}, but no word of it is left once its edges are trimmed", mend=mend)
    taken = f"{text_of(note, found[0].start, found[0].end)} is {found[0].type}, by {found[0].source}"
    mend = "no event overlaps a time, so block that with a `time` rule that gives NONE"
    return Fate(f"{matches}, but {taken}", mend=mend * isinstance(found[0], Time), agrees=found[0].type == span.label)
