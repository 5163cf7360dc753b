"""The work on one note, which a worker process can do by itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from tr_engine.document import Document
from tr_engine.errors import InputError, TrEngineError, unexpected
from tr_engine.support.cache import digest
from tr_engine.support.display import for_terminal

if TYPE_CHECKING:
    from tr_engine.engine import Engine


class Done(NamedTuple):
    """A finished note: its key, and the note itself or its text in the output format."""

    key: int
    content: Document | bytes


Outcome = Done | TrEngineError


@dataclass(frozen=True, slots=True)
class Job:
    """Annotate a note if there is an engine, then render it if there is a way to."""

    engine: "Engine | None" = None
    render: Callable[[Any], str] | None = None

    def __call__(self, note: Document | InputError) -> Outcome:
        if isinstance(note, InputError):
            return note
        try:
            with blamed_on(note.where):
                return self.work(note)
        except TrEngineError as error:
            return error

    def work(self, note: Document) -> Done:
        """What is to be written for a good note."""
        document = self.engine.annotate(note) if self.engine else note
        return Done(note_key(note), encode(self.render(document)) if self.render else document)


def key_of(*parts: str) -> int:
    """A hash by which a resumed run recognises finished work."""
    return int(digest(*parts)[:16], 16)


def note_key(note: Document) -> int:
    """A note's key. Its date counts, since a patient's notes may share an id and be copied from day to day."""
    return key_of(note.id, note.text, str(note.date or ""))


def encode(text: str) -> bytes:
    """Output as UTF-8. An id taken from a file's name can hold what is no character."""
    return text.encode(errors="backslashreplace")


@contextmanager
def blamed_on(origin: str) -> Iterator[None]:
    """Turn whatever goes wrong with one note into an InputError that names it and holds none of its text."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if str(error).startswith(for_terminal(origin)) else f"{origin}: {error}") from None
    except TrEngineError:
        raise
    except Exception as error:
        raise unexpected(error, origin) from None
