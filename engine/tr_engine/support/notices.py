"""Things a user should know that are no errors. They go to the `tr_engine` logger and hold no note text."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

LOGGER = logging.getLogger("tr_engine")


def notify(message: str) -> None:
    """Tell the user, on standard error unless the host program logs elsewhere."""
    LOGGER.warning(message)


@contextmanager
def muted() -> Iterator[None]:
    """Hold back the notices of work that the user did not ask for."""
    was, LOGGER.disabled = LOGGER.disabled, True
    try:
        yield
    finally:
        LOGGER.disabled = was
