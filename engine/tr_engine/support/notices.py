"""Things a user should know that are no errors. They go to the `tr_engine` logger and hold no note text."""

import logging

LOGGER = logging.getLogger("tr_engine")


def notify(message: str) -> None:
    """Tell the user, on standard error unless the host program logs elsewhere."""
    LOGGER.warning(message)
