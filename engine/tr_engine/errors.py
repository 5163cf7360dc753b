"""Errors that a user can act on. The command line prints them without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tr_engine.support.display import for_terminal


class TrEngineError(Exception):
    """A fault in what the user gave us; the message says where, and what to do."""

    def __str__(self) -> str:
        # It can quote an id, a label or a file's name, and it ends up in a terminal.
        return for_terminal(super().__str__())


class InputError(TrEngineError):
    """A note, record or corpus that cannot be read. The message holds no note text."""


class ModelError(TrEngineError):
    """A model folder that cannot be used."""


class SetupError(TrEngineError):
    """A parser or an optional dependency that is not installed."""


def unexpected(error: Exception, origin: str) -> InputError:
    """What to report of an exception that no input should cause. Its own message may quote a note."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{frame.filename}:{frame.lineno}"
    return InputError(
        f"{origin}: unexpected {type(error).__name__} at {place}; this is a fault in tr-engine or a plugin"
    )


@contextmanager
def needs_extra(extra: str, where: str) -> Iterator[None]:
    """Around the import of a library that only some files need."""
    try:
        yield
    except ImportError:
        raise InputError(f"{where}: for this, run pip install 'tr-engine[{extra}]'") from None


def too_new(what: str, version: int, known: int) -> str:
    """What to say of a pack, model or record that a later release wrote."""
    return f"this {what} has format {version}, from a newer version; this tr-engine reads up to {known}, so upgrade it"


def did_you_mean(wrong: str, known: Iterable[str]) -> str:
    """The mend for a mistyped name: the nearest known one, or the choices if they are few."""
    from difflib import get_close_matches

    by_folded = {name.lower(): name for name in known}
    if close := get_close_matches(wrong.lower(), by_folded, n=1, cutoff=0.7):
        return f"did you mean {by_folded[close[0]]}?"
    if 0 < len(by_folded) <= 16:
        return f"use one of {', '.join(by_folded.values())}"
    return ""


def with_mend(message: str, wrong: str, known: Iterable[str]) -> str:
    """The message, and after it the mend for a mistyped name if there is one."""
    return "; ".join(filter(None, (message, did_you_mean(wrong, known))))
