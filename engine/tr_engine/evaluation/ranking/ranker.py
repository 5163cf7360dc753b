"""Measuring the rules task by task, as training would."""

from collections.abc import Callable, Collection, Sequence
from itertools import takewhile

from msgspec.structs import replace

from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.ledger import Ledger
from tr_engine.cascade.measuring import measurements, remembered_vouches, renew
from tr_engine.cascade.model import Part
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import BaseTask, Task
from tr_engine.corpora import Corpus
from tr_engine.errors import TrEngineError, did_you_mean
from tr_engine.evaluation.ranking.evidence import span_evidence
from tr_engine.evaluation.ranking.gating import unproven_gain
from tr_engine.evaluation.ranking.reports import Ranking, TaskReport
from tr_engine.evaluation.ranking.table import CaseTable
from tr_engine.runtime import Runtime
from tr_engine.stages import STAGES


class Ranker:
    """Ranks a pack's rules on some corpora. Later tasks see what was learnt for earlier ones."""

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
        #: The tasks of a stage share their analysed notes, until one of them informs the others.
        self._ledgers: dict[int, Ledger] = {}

    def rank(self, names: Collection[str] | None = None) -> Ranking:
        """The report on the tasks with these names, or on all that have rules."""
        tasks, pack = all_tasks(), self._runtime.pack
        known = [task.name for task in tasks]
        if unknown := next((name for name in names or () if name not in known), None):
            raise TrEngineError(f"there is no task called {unknown}; {did_you_mean(unknown, known)}")
        with_rules = [task for task in tasks if any(map(task.owns, pack.rules(task.keyword)))]
        chosen = with_rules if names is None else [task for task in tasks if task.name in names]
        # Tasks that share a keyword also measure each other's rules.
        needed = {task.keyword for task in chosen}
        # A span may be judged by a value that choices give it, so a stage's spans come last.
        order = sorted(tasks, key=lambda task: (_stage_of(task), isinstance(task, SpanTask)))
        later = list(takewhile(lambda task: task.keyword not in needed, reversed(order)))
        reports = {
            task: self._report(task, task in chosen)
            for task in order
            if task not in later and (task in with_rules or task.keyword in needed)
        }
        for task, report in reports.items():
            report.wider = next((reports[it] for it in reports if it is not task and it.keyword == task.keyword), None)
        documents = [document for corpus in self._corpora for document in corpus.documents]
        return Ranking([reports[task] for task in chosen], self._corpora, documents, self._runtime)

    def _report(self, task: BaseTask, chosen: bool) -> TaskReport:
        self._progress(task.name)
        if isinstance(task, SpanTask):
            return self._span_report(task)
        if isinstance(task, Task):
            return self._choice_report(task, chosen)
        raise TrEngineError(f"the task {task.name} cannot be ranked; derive it from Task or SpanTask")

    def _span_report(self, task: SpanTask) -> TaskReport:
        runtime = self._runtime
        rules = runtime.usable(task.rules(runtime.pack, runtime.profile))
        kept = runtime.part(task) or Part()
        # Ties between span rules depend on the ranking, so measuring starts from none.
        runtime.revise(task, replace(kept, measurements={}))
        evidence = span_evidence(Ledger(runtime, task, self._corpora), task, rules)
        tallies = {rule.name: tally for rule, tally in evidence.tallies.items()}
        trains = bool(evidence.sites.count)
        runtime.revise(task, replace(kept, measurements=measurements(runtime, rules, tallies)) if trains else kept)
        return TaskReport(task, runtime, evidence, runtime.standings(task), runtime.tie_order(task), trains)

    def _choice_report(self, task: Task, chosen: bool) -> TaskReport:
        runtime = self._runtime
        ledger = self._ledgers.pop(_stage_of(task), None) or Ledger(runtime, task, self._corpora)
        if not task.informs:
            self._ledgers[_stage_of(task)] = ledger
        table = CaseTable(runtime, ledger, task)
        design = replace(task.design, layers=self._layers)
        measurable = runtime.usable(task.rules(runtime.pack, runtime.profile))
        evidence, rules = table.evidence(measurable), runtime.usable(measurable, design)
        checks_unproven = table.trains and design.unproven is None and design.architecture == "hybrid"
        has_rules = any(map(task.owns, rules))
        svm = table.baseline(design) if self._svm and (chosen or (checks_unproven and has_rules)) else None
        if table.trains:
            vouches = remembered_vouches(runtime, task)
            if checks_unproven and svm and unproven_gain(evidence, rules, svm, runtime.pack.gate, vouches) < 0:
                design = replace(design, unproven=False)
            measured = measurements(runtime, rules, {it.name: evidence.tallies[it] for it in rules}, vouches)
            kept = runtime.part(task) or Part(labels=list(task.labels_in(runtime.pack)))
            part = replace(kept, design=design, measurements=measured)
            if task.informs and self._svm:
                part = replace(part, labels=list(task.labels_in(runtime.pack)))
                runtime.install(runtime.part_name(task), part, table.fitted(design))
            else:
                runtime.revise(task, part)
        else:
            renew(runtime, [task], quiet=True)
        cascade = Cascade(task, runtime.part(task) or Part(), runtime.standings(task), None)
        return TaskReport(task, runtime, evidence, cascade.standings, cascade.deciding, table.trains, svm, table)


def _stage_of(task: BaseTask) -> int:
    """The number of the task's stage. Those of a developer's own come after all the stages."""
    return next((number for number, stage in enumerate(STAGES) if task in stage.tasks), len(STAGES))
