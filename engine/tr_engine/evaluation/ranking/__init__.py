"""How each rule does on a labelled corpus."""

from collections.abc import Sequence
from typing import NamedTuple

from tr_engine.corpora import Corpus
from tr_engine.language.rule import Rule
from tr_engine.model import Part
from tr_engine.runtime import Runtime
from tr_engine.tasks.measuring import measurements
from tr_engine.tasks.task import BaseTask
from tr_learners.ranking import Tally


class RuleReport(NamedTuple):
    rule: Rule
    task: str
    tally: Tally
    status: str
    active: bool


def rank(runtime: Runtime, corpora: Sequence[Corpus], tasks: Sequence[BaseTask]) -> list[RuleReport]:
    """A row for each rule, task by task in rank order."""
    runtime = Runtime(runtime.pack, runtime.model, runtime.parser, runtime.options)
    notes = [note for corpus in corpora for note in runtime.corpus_notes(corpus.documents)]
    rows = []
    for task in tasks:
        rules = task.rules(runtime.pack, runtime.profile)
        part = Part(measurements=measurements(runtime, rules, task.measure(runtime, runtime.usable(rules), notes)))
        ranked = {it.rule: it for it in runtime.standings(task, part)}
        for rule in filter(task.owns, dict.fromkeys([*ranked, *runtime.pack.rules(task.keyword)])):
            if (it := ranked.get(rule)) is None:
                rows.append(RuleReport(rule, task.name, Tally(), "off", False))
            else:
                status = "not gated" if rule.kind.spans else it.status
                rows.append(RuleReport(rule, task.name, it.tally, status, rule.kind.spans or it.status.decides))
    return rows
