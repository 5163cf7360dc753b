"""Things a user should know that are no errors. They go to the `tr_engine` logger and hold no note text."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from tr_engine.support.display import for_terminal

LOGGER = logging.getLogger("tr_engine")


def notify(message: str, *, minor: bool = False) -> None:
    """Tell the user, on standard error unless the host program logs elsewhere. A minor one is at INFO level."""
    LOGGER.log(logging.INFO if minor else logging.WARNING, for_terminal(message))


@contextmanager
def muted() -> Iterator[None]:
    """Hold back the notices of work that the user did not ask for."""
    was, LOGGER.disabled = LOGGER.disabled, True
    try:
        yield
    finally:
        LOGGER.disabled = was
