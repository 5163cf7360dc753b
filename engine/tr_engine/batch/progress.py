"""How far a batch has come: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from tr_engine.support.display import counted

_SECONDS_BETWEEN_LINES = 30


class Progress:
    """Counts notes on standard error. A single note shows nothing. `total` is asked only when it is to be shown."""

    def __init__(self, total: Callable[[], int | None], earlier: int = 0, unit: str = "note") -> None:
        self.written = earlier
        self.failed = 0
        self._unit = unit
        self._total = cache(total)
        self._in_terminal = sys.stderr.isatty()
        self._bar: Any = None
        self._stack = ExitStack()
        self._last_line = time.monotonic()

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def __str__(self) -> str:
        notes = f"{counted(self.written, self._unit)} written"
        return f"{notes}, {self.failed:,} failed" if self.failed else notes

    def succeed(self) -> None:
        """Count a note that was written."""
        self.written += 1
        self._show()

    def fail(self, error: Exception) -> None:
        """Report and count a record that was not."""
        self.failed += 1
        with self.hidden():
            print(error, file=sys.stderr)
        self._show()

    @contextmanager
    def hidden(self, wanted: bool = True) -> Iterator[None]:
        """Take the bar off the screen while something else is written there."""
        if not (wanted and self._bar is not None):
            yield
            return
        self._bar.clear()
        yield
        self._bar.refresh()

    def _show(self) -> None:
        count = self.written + self.failed
        if self._bar is not None:
            self._bar.update()
        elif self._in_terminal and count > 1:
            from tqdm import tqdm
            from tqdm.contrib.logging import logging_redirect_tqdm

            # Its monitor is a thread, and workers are forked.
            tqdm.monitor_interval = 0
            bar = tqdm(
                total=self._total(), initial=count, unit=f" {self._unit}s", leave=False, miniters=1, dynamic_ncols=True
            )
            self._bar = self._stack.enter_context(bar)
            self._stack.enter_context(logging_redirect_tqdm())
        elif not self._in_terminal and time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            total = self._total()
            print(f"{self} of {total:,}" if total and not self.failed else self, file=sys.stderr)
