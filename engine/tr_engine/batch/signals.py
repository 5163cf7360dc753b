"""Ctrl-C and SIGTERM, which stop a batch at once but never in the middle of a record."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(KeyboardInterrupt):
    """A signal asked the batch to stop."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.exit_status = 128 + number


class Signals:
    """Inside its `with` block, both signals raise Stopped."""

    def __init__(self) -> None:
        self._holding = False
        self._received: int | None = None

    def __enter__(self) -> "Signals":
        numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
        self._earlier = {number: signal.signal(number, self._receive) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._earlier.items():
            signal.signal(number, handler)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Put off a signal until the block ends. A second one gets through, in case a full pipe blocks the write."""
        self._holding = True
        try:
            yield
        finally:
            self._holding = False
        if self._received:
            raise Stopped(self._received)

    def _receive(self, number: int, _: object) -> None:
        first, self._received = self._received is None, number
        if not (self._holding and first):
            raise Stopped(number)
