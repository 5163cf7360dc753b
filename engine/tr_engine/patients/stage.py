"""The patient tasks as a stage, so that `check`, `test`, `rank` and `train` serve them."""

from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.stage import Stage
from tr_engine.cascade.task import Cases
from tr_engine.chart import Chart
from tr_engine.patients.tasks import CLAIM, COUNTED, OCCURRENCE, OUTCOME, TASKS, WITNESS

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training

_FOLDS = 4


class PatientStage(Stage):
    name = "patients"
    tasks = TASKS

    def annotate(self, note: Note) -> None:
        """It adds nothing to a single note."""

    @classmethod
    def train(cls, training: "Training") -> None:
        for corpus in training.corpora:
            training.corpus_of |= dict.fromkeys(training.runtime.corpus_notes(corpus.charts), corpus)
        charts = [it for it in training.notes if isinstance(it.document, Chart)]
        claims = training.cases(CLAIM)
        witnessed: list[Cases] = []
        for task in (CLAIM, OCCURRENCE, OUTCOME, COUNTED):
            training.fit_to(task, claims if task is CLAIM else training.cases(task))
        # The claims' SVM is nearly always right about the charts that it has seen, so trust is learnt on others.
        for fold in range(_FOLDS if len(charts) >= _FOLDS else 0):
            unseen = charts[fold::_FOLDS]
            training.fit_to(CLAIM, [it for it in claims if it.batch.note not in unseen])
            witnessed += (it for chart in unseen for it in WITNESS.cases(training.runtime, chart))
        training.fit_to(CLAIM, claims)
        training.fit_to(WITNESS, witnessed or training.cases(WITNESS))
