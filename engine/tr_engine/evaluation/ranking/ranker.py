"""Measuring the rules task by task, as training would."""

from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.measuring import Vouches, measurements, remembered_vouches, renew
from tr_engine.cascade.model import Part
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.standings import overriding_first
from tr_engine.cascade.task import BaseTask, Task
from tr_engine.errors import TrEngineError, did_you_mean
from tr_engine.evaluation.ranking.constraints import constraint_reports
from tr_engine.evaluation.ranking.edits import Edits
from tr_engine.evaluation.ranking.gating import unproven_gain
from tr_engine.evaluation.ranking.ownership import own_rules
from tr_engine.evaluation.ranking.reports import Ranking, TaskReport
from tr_engine.evaluation.ranking.shelf import Shelf
from tr_engine.evaluation.ranking.spans import span_evidence
from tr_engine.evaluation.ranking.table import CaseTable
from tr_engine.language.rule import Rule
from tr_engine.runtime import Runtime
from tr_engine.stages import stage_number
from tr_engine.support.garbage import rarely_collected


class Ranker:
    """Ranks a pack's rules on some corpora. Earlier tasks answer as they do in `annotate` with this model."""

    def __init__(
        self,
        runtime: Runtime,
        corpora: Sequence[Corpus],
        *,
        svm: bool = True,
        layers: Sequence[str] = (),
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._runtime = runtime.with_pack(runtime.pack)
        self._corpora = corpora
        self._svm = svm
        self._layers = tuple(layers)
        self._progress = progress
        #: The tasks of a stage share their analysed notes.
        self._shelves: dict[int, Shelf] = {}
        self._edits: dict[tuple[int, ...], Edits] = {}
        self._parsed = False

    def rank(self, names: Collection[str] | None = None) -> Ranking:
        """The report on the tasks with these names, or on all that have rules."""
        tasks, pack = all_tasks(), self._runtime.pack
        known = [task.name for task in tasks]
        if unknown := next((name for name in names or () if name not in known), None):
            raise TrEngineError(f"there is no task called {unknown}; {did_you_mean(unknown, known)}")
        with_rules = [task for task in tasks if any(map(task.owns, pack.rules(task.keyword)))]
        chosen = with_rules if names is None else [task for task in tasks if task.name in names]
        last = max(map(stage_number, chosen), default=0)
        self._parsed = any(task.needs_parser for task in chosen)
        renew(self._runtime, [task for task in tasks if stage_number(task) <= last], quiet=True)
        # Tasks that share a keyword also measure each other's rules.
        needed = {task.keyword for task in chosen}
        with rarely_collected():
            reports = {task: self._report(task, task in chosen) for task in tasks if task.keyword in needed}
        for task, report in reports.items():
            report.wider = next((reports[it] for it in reports if it is not task and it.keyword == task.keyword), None)
        return Ranking([reports[task] for task in chosen], self._corpora, self._runtime)

    def _report(self, task: BaseTask, chosen: bool) -> TaskReport:
        self._progress(task.name)
        runtime = self._runtime.with_pack(self._runtime.pack)
        if isinstance(task, SpanTask):
            report = self._span_report(runtime, task)
        elif isinstance(task, Task):
            report = self._choice_report(runtime, task, chosen)
        else:
            raise TrEngineError(f"the task {task.name} cannot be ranked; derive it from Task or SpanTask")
        here = {corpus.name for corpus in self._corpora}
        trained = self._runtime.part(task) or Part()
        report.elsewhere = {name: tallies for name, tallies in trained.by_corpus.items() if name not in here}
        return report

    def _edits_of(self, task: BaseTask) -> Edits:
        key = tuple(id(task.documents(corpus)) for corpus in self._corpora)
        if key not in self._edits:
            self._edits[key] = Edits(self._runtime, self._corpora, task, self._parsed)
        return self._edits[key]

    def _span_report(self, runtime: Runtime, task: SpanTask) -> TaskReport:
        rules = runtime.usable(task.rules(runtime.pack, runtime.profile))
        kept = runtime.part(task) or Part()
        # Ties between span rules depend on the ranking, so measuring starts from none.
        runtime.revise(task, replace(kept, measurements={}))
        shelf = Shelf(runtime, task, self._edits_of(task))
        evidence = span_evidence(shelf, task, rules)
        tallies = {rule.name: tally for rule, tally in evidence.tallies.items()}
        trains = bool(evidence.sites.count)
        runtime.revise(task, replace(kept, measurements=measurements(runtime, rules, tallies)) if trains else kept)
        standings, order = runtime.standings(task), overriding_first(runtime.tie_order(task))
        return TaskReport(task, runtime, shelf.documents, evidence, standings, order, trains)

    def _choice_report(self, runtime: Runtime, task: Task, chosen: bool) -> TaskReport:
        if (stage := stage_number(task)) not in self._shelves:
            self._shelves = {stage: Shelf(runtime, task, self._edits_of(task))}
        table = CaseTable(runtime, shelf := self._shelves[stage], task)
        design = replace(task.design, layers=self._layers)
        measurable = runtime.usable(task.rules(runtime.pack, runtime.profile))
        evidence, rules = table.evidence(measurable), runtime.usable(measurable, design)
        checks_unproven = table.trains and design.unproven is None and design.architecture == "hybrid"
        has_rules = any(map(task.owns, rules))
        svm = table.baseline(design) if self._svm and (chosen or (checks_unproven and has_rules)) else None
        if table.trains:
            vouches = _vouches(runtime, task)
            if checks_unproven and svm and unproven_gain(evidence, rules, svm, runtime.pack.gate, vouches) < 0:
                design = replace(design, unproven=False)
            measured = measurements(runtime, rules, {it.name: evidence.tallies[it] for it in rules}, vouches)
            runtime.revise(task, replace(runtime.part(task) or Part(), design=design, measurements=measured))
        cascade = Cascade(task, runtime.part(task) or Part(), runtime.standings(task), None)
        report = TaskReport(task, runtime, shelf.documents, evidence, cascade.standings, cascade.deciding, table.trains)
        report.svm, report.table, report.constraints = svm, table, constraint_reports(shelf, task, table.counts)
        return report


def _vouches(runtime: Runtime, task: Task) -> Vouches:
    """Whether each rule has an example that passes. The model knows that of shipped rules whose examples it tried."""
    known, remembered = (runtime.part(task) or Part()).measurements, remembered_vouches(runtime, task)

    def vouches(rules: Sequence[Rule]) -> list[bool]:
        shipped = ((rule, known.get(rule.name)) for rule in rules if rule not in own_rules(runtime.pack))
        passes = {rule: it.vouched for rule, it in shipped if it and it.examples == rule.examples_digest}
        untried = [rule for rule in rules if rule not in passes]
        passes.update(zip(untried, remembered(untried), strict=True))
        return [passes[rule] for rule in rules]

    return vouches
