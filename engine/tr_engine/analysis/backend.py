"""What the parser back ends share: a model that loads late, serves one thread at a time and is never pickled."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.parse import Parse

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note


class Backend(ABC):
    """A parser whose model is named, or kept in a folder named, by `model`."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._loaded: Any = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[type["Backend"], tuple[str]]:
        return type(self), (self.model,)

    def parse(self, notes: Sequence["Note"]) -> list[Parse]:
        """One parse for each note."""
        with self._lock:
            # One note at a time, so that a note's parse never depends on its neighbours.
            return [self._parse(self._model(), note) for note in notes]

    @abstractmethod
    def files(self) -> list[Path]:
        """The files of the model."""

    def _model(self) -> Any:
        if self._loaded is None:
            self._loaded = self._load()
        return self._loaded

    def _unload(self) -> None:
        self._loaded = None

    @abstractmethod
    def _load(self) -> Any: ...

    @abstractmethod
    def _parse(self, loaded: Any, note: "Note") -> Parse: ...
