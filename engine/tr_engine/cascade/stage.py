"""What each stage of the engine provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from tr_engine.cascade.task import BaseTask

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.cascade.training import Training
    from tr_engine.runtime import Runtime


class Stage(ABC):
    """One step from text to timeline. It keeps nothing of a note, so threads may share it."""

    name: ClassVar[str]
    tasks: ClassVar[Sequence[BaseTask]] = ()
    #: The names that it takes from `tr-engine train --set`.
    settings: ClassVar[Sequence[str]] = ()
    needs_parser: ClassVar[bool] = True

    def __init__(self, runtime: "Runtime") -> None:
        self.runtime = runtime

    @abstractmethod
    def annotate(self, note: "Note") -> None:
        """Fill in what `note.document` lacks of this stage's layer, and keep what it has."""

    @classmethod
    def train(cls, training: "Training") -> None:
        """Fit the parts that the corpora have labels for."""
        for task in cls.tasks:
            training.fit(task)
