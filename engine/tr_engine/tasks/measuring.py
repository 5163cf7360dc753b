"""Keeping a model's measurements in step with the rules of a pack."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tr_engine.language.rule import Rule
from tr_engine.model import Measurement, Part
from tr_engine.notices import notify
from tr_engine.tasks.standings import OPTIONAL_LAYERS
from tr_engine.tasks.task import BaseTask
from tr_learners.ranking import Tally

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.runtime import Runtime


def measurements(runtime: "Runtime", rules: Sequence[Rule], tallies: Mapping[str, Tally]) -> dict[str, Measurement]:
    """What a model keeps of each rule. One with no tally was switched off."""
    kept = {}
    for rule in rules:
        tally = tallies.get(rule.name, Tally())
        untried = (
            rule.name in tallies and not rule.kind.spans and tally.correct == tally.applied < runtime.pack.gate.cases
        )
        kept[rule.name] = Measurement(rule.digest, tally.applied, tally.correct)
        if untried:
            kept[rule.name] = _vouched(runtime, rule, kept[rule.name])
    return kept


def renew(runtime: "Runtime", tasks: Sequence[BaseTask]) -> None:
    """Bring the runtime's model up to date with new and edited rules, and say what was done."""
    for task in tasks:
        _retry_examples(runtime, task)
    changes = {task: changed for task in tasks if (changed := _changed(runtime, task))}
    if not changes:
        return
    own_identity = ""
    notes: list[Note] = []
    measured: set[Rule] = set()
    unproven: set[Rule] = set()
    stale: set[Rule] = set()
    for task, changed in changes.items():
        part = runtime.part(task) or Part()
        if part.ranked_on and not own_identity:
            own_identity, notes = _own_corpus(runtime)
        if part.ranked_on and part.ranked_on == own_identity:
            renewed, tallies = changed, task.measure(runtime, changed, notes)
            measured.update(changed)
        else:
            renewed = [rule for rule in changed if rule.name not in part.measurements]
            tallies = {rule.name: Tally() for rule in renewed}
            unproven.update(renewed)
            stale.update(rule for rule in changed if rule not in renewed)
        layers = tuple(
            sorted({*part.design.layers, *(layer for rule in renewed for layer in rule.layers & OPTIONAL_LAYERS)})
        )
        kept = part.measurements | measurements(runtime, renewed, tallies)
        runtime.revise(task, replace(part, measurements=kept, design=replace(part.design, layers=layers)))
    if measured:
        notify(f"measured on the pack's corpus, being new or edited: {_names(measured)}")
    if unproven:
        notify(f"unproven, since the model was not ranked on the pack's corpus (train again): {_names(unproven)}")
    if stale:
        notify(f"edited since the model was trained, so their figures are stale (train again): {_names(stale)}")


def _vouched(runtime: "Runtime", rule: Rule, measured: Measurement) -> Measurement:
    return replace(measured, vouched=runtime.vouches_for(rule), examples=rule.examples_digest)


def _retry_examples(runtime: "Runtime", task: BaseTask) -> None:
    """Examples are no part of a rule's hash, yet a rule with too few cases decides only while one of them passes."""
    if (part := runtime.part(task)) is None:
        return
    retried = {
        rule.name: _vouched(runtime, rule, known)
        for rule in task.rules(runtime.pack, runtime.profile)
        if (known := part.measurements.get(rule.name)) and known.examples not in ("", rule.examples_digest)
    }
    if retried:
        runtime.revise(task, replace(part, measurements=part.measurements | retried))


def _changed(runtime: "Runtime", task: BaseTask) -> list[Rule]:
    part = runtime.part(task)
    known = part.measurements if part else {}
    rules = task.rules(runtime.pack, runtime.profile)
    return runtime.usable([it for it in rules if it.name not in known or known[it.name].digest != it.digest])


def _own_corpus(runtime: "Runtime") -> tuple[str, list["Note"]]:
    from tr_engine.corpora import Corpus, identity

    corpus = Corpus.load(runtime.pack.corpus)
    return identity([corpus]), runtime.corpus_notes(corpus.documents)


def _names(rules: set[Rule]) -> str:
    names = sorted(rule.name for rule in rules)
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more rules" if len(names) > 3 else "")
