"""Keeping a model's measurements in step with the rules of a pack."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tr_engine.cascade.model import Measurement, Part
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cascade.task import BaseTask
from tr_engine.corpora import Corpus, identity
from tr_engine.language.rule import Rule
from tr_engine.support.cache import digest
from tr_engine.support.notices import notify
from tr_learners.ranking import Tally

if TYPE_CHECKING:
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
    """Bring the runtime's model up to date with new and edited rules, and say what was done."""
    for task in tasks:
        _retry_examples(runtime, task)
    changes = {task: changed for task in tasks if (changed := _changed(runtime, task))}
    if not changes:
        return
    own: Corpus | None = None
    measured: set[Rule] = set()
    unproven: set[Rule] = set()
    stale: set[Rule] = set()
    for task, changed in changes.items():
        part = runtime.part(task) or Part()
        if part.ranked_on and own is None:
            own = Corpus.load(runtime.pack.corpus)
        if own and part.ranked_on == identity([own]):
            renewed, tallies = changed, _measured(runtime, task, changed, own)
            measured.update(changed)
        else:
            renewed = [rule for rule in changed if rule.name not in part.measurements]
            tallies = {rule.name: Tally() for rule in renewed}
            unproven.update(renewed)
            stale.update(rule for rule in changed if rule not in renewed)
        layers = tuple(
            sorted({*part.design.layers, *(layer for rule in renewed for layer in rule.layers & OPTIONAL_LAYERS)})
        )
        kept = part.measurements | measurements(runtime, renewed, tallies, remembered_vouches(runtime, task))
        runtime.revise(task, replace(part, measurements=kept, design=replace(part.design, layers=layers)))
    if quiet:
        return
    if measured:
        notify(f"measured on the pack's corpus, being new or edited: {_names(measured)}")
    if unproven:
        notify(f"unproven, since the model was not ranked on the pack's corpus (train again): {_names(unproven)}")
    if stale:
        notify(f"edited since the model was trained, so their figures are stale (train again): {_names(stale)}")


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


def _measured(runtime: "Runtime", task: BaseTask, rules: Sequence[Rule], corpus: Corpus) -> dict[str, Tally]:
    from tr_engine.cascade.ledger import Ledger

    ledger = Ledger(runtime, task, [corpus])
    # The rules are measured all at once, so they are one item.
    item = {digest(*(f"{rule.name} {rule.digest}" for rule in rules)): rules}
    (tallies,) = ledger.remember_each(
        f"{task.name} tallies", dict[str, Tally], item, lambda it: task.measure(ledger.runtime, it, list(ledger.notes))
    )
    return tallies


def _names(rules: set[Rule]) -> str:
    names = sorted(rule.name for rule in rules)
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more rules" if len(names) > 3 else "")
