"""The patient tasks as a stage, so that `check`, `test`, `rank` and `train` serve them."""

from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.stage import Stage
from tr_engine.patients.tasks import TASKS

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training


class PatientStage(Stage):
    name = "patients"
    tasks = TASKS

    def annotate(self, note: Note) -> None:
        """It adds nothing to a single note."""

    @classmethod
    def train(cls, training: "Training") -> None:
        for corpus in training.corpora:
            training.corpus_of |= dict.fromkeys(training.runtime.corpus_notes(corpus.charts), corpus)
        super().train(training)
