"""Keeping a model's measurements in step with the rules of a pack."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tr_engine.cascade.model import Measurement, Part, shipped_measurements
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cascade.task import BaseTask
from tr_engine.language.rule import Rule
from tr_engine.support.notices import notify
from tr_learners.ranking import Tally

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.runtime import Runtime

#: For each rule, whether it has an example that passes.
Vouches = Callable[[Sequence[Rule]], list[bool]]


def measurements(
    runtime: "Runtime", rules: Sequence[Rule], tallies: Mapping[str, Tally], vouches: Vouches | None = None
) -> dict[str, Measurement]:
    """What a model keeps of each rule. One with no tally was switched off."""
    untried = [
        rule
        for rule in rules
        if (tally := tallies.get(rule.name)) and not rule.kind.spans
        if tally.correct == tally.applied < runtime.pack.gate.cases
    ]
    vouched = dict(zip(untried, vouches(untried) if vouches else map(runtime.vouches_for, untried), strict=True))
    kept = {}
    for rule in rules:
        tally = tallies.get(rule.name, Tally())
        tried = rule.examples_digest if rule in vouched else ""
        kept[rule.name] = Measurement(rule.digest, tally.applied, tally.correct, vouched.get(rule, False), tried)
    return kept


def remembered_vouches(runtime: "Runtime", task: BaseTask) -> Vouches:
    """`Runtime.vouches_for` for a task's rules, kept on disk so that their examples need no parser next time."""
    from tr_engine.cascade.ledger import Ledger

    ledger = Ledger(runtime, task)

    def vouches(rules: Sequence[Rule]) -> list[bool]:
        keyed = {f"{rule.name} {rule.digest} {rule.examples_digest} {rule.profiles}": rule for rule in rules}
        return ledger.remember_each(f"{task.name} examples", bool, keyed, ledger.runtime.vouches_for)

    return vouches


def renew(runtime: "Runtime", tasks: Sequence[BaseTask], *, quiet: bool = False) -> None:
    """Rank new rules as unproven, and say which rules the model's figures do not cover.

    No corpus is read, so an edit takes effect at once: a new rule is unproven, and an edited one keeps its figures.
    """
    unproven: set[Rule] = set()
    stale: set[Rule] = set()
    # A few more words in a list are no reason to train again.
    amended = runtime.pack.ruleset.layering.amended
    for task in tasks:
        _retry_examples(runtime, task)
        changed, known = _changed(runtime, task), (runtime.part(task) or Part()).measurements
        stale.update(it for it in changed if it.name in known and not (it.is_shipped and it.uses & amended))
        if new := [rule for rule in changed if rule.name not in known]:
            # A rule that came with a later release than the model was measured for that release.
            shipped = shipped_measurements(runtime.part_name(task))
            figures = {it.name: found for it in new if (found := shipped.get(it.name)) and found.digest == it.digest}
            untried = [rule for rule in new if rule.name not in figures]
            _keep(runtime, task, new, figures | _without_cases(runtime, task, untried))
            unproven.update(untried)
    if unproven and not quiet:
        notify(f"new since the model was trained, so they run unmeasured (rank or train does that): {_names(unproven)}")
    if stale and not quiet:
        notify(f"edited since the model was trained, so their figures are stale (train again): {_names(stale)}")


def measure_changed(runtime: "Runtime", task: BaseTask, notes: Sequence["Note"]) -> list[Rule]:
    """Measure a task's new and edited rules on labelled notes, and return them. All else in the model is kept."""
    if changed := _changed(runtime, task):
        _keep(runtime, task, changed, measurements(runtime, changed, task.measure(runtime, changed, notes)))
    return changed


def _keep(runtime: "Runtime", task: BaseTask, rules: Sequence[Rule], figures: dict[str, Measurement]) -> None:
    part = runtime.part(task) or Part()
    layers = {*part.design.layers, *(layer for rule in rules for layer in rule.layers & OPTIONAL_LAYERS)}
    design = replace(part.design, layers=tuple(sorted(layers)))
    runtime.revise(task, replace(part, measurements=part.measurements | figures, design=design))


def _without_cases(runtime: "Runtime", task: BaseTask, rules: Sequence[Rule]) -> dict[str, Measurement]:
    """Until it is measured, a rule is trusted unless it has `yes` examples and fails them all."""

    def vouches(untried: Sequence[Rule]) -> list[bool]:
        shown = [rule for rule in untried if any(example.kind == "yes" for example in rule.examples)]
        passes = dict(zip(shown, remembered_vouches(runtime, task)(shown), strict=True)) if shown else {}
        return [passes.get(rule, True) for rule in untried]

    return measurements(runtime, rules, {rule.name: Tally() for rule in rules}, vouches)


def _retry_examples(runtime: "Runtime", task: BaseTask) -> None:
    """Examples are no part of a rule's hash, yet a rule with too few cases decides only while one of them passes."""
    if (part := runtime.part(task)) is None:
        return
    retried = {
        rule: known
        for rule in task.rules(runtime.pack, runtime.profile)
        if (known := part.measurements.get(rule.name)) and known.examples not in ("", rule.examples_digest)
    }
    if retried:
        renewed = {
            rule.name: replace(retried[rule], vouched=vouched, examples=rule.examples_digest)
            for rule, vouched in zip(retried, remembered_vouches(runtime, task)(list(retried)), strict=True)
        }
        runtime.revise(task, replace(part, measurements=part.measurements | renewed))


def _changed(runtime: "Runtime", task: BaseTask) -> list[Rule]:
    part = runtime.part(task)
    known = part.measurements if part else {}
    rules = task.rules(runtime.pack, runtime.profile)
    return runtime.usable([it for it in rules if it.name not in known or known[it.name].digest != it.digest])


def _names(rules: Iterable[Rule]) -> str:
    names = sorted(rule.name for rule in rules)
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more rules" if len(names) > 3 else "")
