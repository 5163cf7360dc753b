"""What is worked out for the notes of a corpus, kept so that an edit renews only those that it touches."""

from collections.abc import Callable
from typing import Any, TypeVar

from tr_engine.analysis.note import Note
from tr_engine.cascade.ledger import Ledger
from tr_engine.cascade.task import BaseTask
from tr_engine.evaluation.ranking.edits import Edits
from tr_engine.runtime import Runtime

T = TypeVar("T")


class Shelf(Ledger):
    """A ledger with notes, which are analysed only when they are asked for."""

    def __init__(self, runtime: Runtime, task: BaseTask, edits: Edits) -> None:
        super().__init__(runtime, task, edits)
        self.documents = edits.documents
        #: For each document, whether rules are measured on it.
        self.ranks = edits.ranks
        self._notes: dict[int, Note] = {}

    @property
    def numbers(self) -> range:
        """The number of each document."""
        return range(len(self.documents))

    def note(self, number: int) -> Note:
        """One of the notes."""
        if number not in self._notes:
            (self._notes[number],) = self.runtime.corpus_notes([self.documents[number]])
        return self._notes[number]

    def by_note(self, name: str, kind: Any, compute: Callable[[int], T]) -> dict[int, T]:
        """What `compute` gives for the number of each note that rules are measured on. It has the type `kind`."""
        known, touched = self.recall(name, dict[int, kind]) or ({}, self.numbers)
        fresh = {number: compute(number) for number in touched if self.ranks[number]}
        found: dict[int, T] = known | fresh
        if fresh:
            self.store(name, found)
        return found
