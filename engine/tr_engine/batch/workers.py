"""A job spread over processes, with its outcomes in the order of the input.

Each worker has a pipe of its own. The standard pools share one queue, so a worker that is killed can hang them, and
they cannot tell which note it died on.
"""

import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

from threadpoolctl import threadpool_limits

from tr_engine.batch.job import Job, Outcome
from tr_engine.batch.signals import Signals
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.support.notices import notify

# A forked worker shares the loaded rules and parser. Only Linux forks safely.
_CONTEXT = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
_CHARACTERS_SENT_TOGETHER = 8_000
_ATTEMPTS = 2


@dataclass(slots=True)
class _Slot:
    note: Document
    outcome: Outcome | None = None
    attempts: int = 0


def run_in_workers(
    job: Job, notes: Iterator[Document | InputError], count: int, signals: Signals, ahead: int
) -> Generator[Outcome, None, None]:
    """The job's outcome for each note. A worker that dies is replaced, and its note is tried once more.

    Reading runs at most `ahead` notes a worker in front of the oldest unfinished one.
    """
    pool = _Pool(job, count, signals)
    window: deque[_Slot | InputError] = deque()
    try:
        for note in notes:
            if isinstance(note, Document):
                window.append(slot := _Slot(note))
                pool.queue.append(slot)
            else:
                window.append(note)
            while window and (len(window) >= ahead * count or pool.has_enough_queued()):
                pool.advance()
                yield from _finished(window)
        while window:
            pool.advance()
            yield from _finished(window)
    finally:
        pool.close()


def _finished(window: deque[_Slot | InputError]) -> Iterator[Outcome]:
    while window and (outcome := window[0].outcome if isinstance(window[0], _Slot) else window[0]):
        window.popleft()
        yield outcome


class _Pool:
    def __init__(self, job: Job, count: int, signals: Signals) -> None:
        self.queue: deque[_Slot] = deque()
        self._job, self._count, self._signals = job, count, signals
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        self._assigned: dict[Connection, deque[_Slot]] = {}

    def has_enough_queued(self) -> bool:
        return sum(len(slot.note.text) for slot in self.queue) >= _CHARACTERS_SENT_TOGETHER

    def advance(self) -> None:
        """Give notes to one worker that has none, or else wait for an outcome."""
        idle = next((pipe for pipe, slots in self._assigned.items() if not slots), None)
        if self.queue and (idle or len(self._processes) < self._count):
            self._assign(idle or self._start())
        elif busy := [pipe for pipe, slots in self._assigned.items() if slots]:
            ready = wait(busy)
            for pipe in busy:
                if pipe in ready:
                    self._collect(pipe)

    def close(self) -> None:
        for pipe in list(self._processes):
            self._stop(pipe)

    def _start(self) -> Connection:
        ours, theirs = _CONTEXT.Pipe()
        process = _CONTEXT.Process(target=_serve, args=(self._job, theirs, [ours, *self._processes]), daemon=True)
        with self._signals.held(), theirs:
            process.start()
            self._processes[ours], self._assigned[ours] = process, deque()
        return ours

    def _assign(self, pipe: Connection) -> None:
        slots, size = self._assigned[pipe], 0
        while self.queue and size < _CHARACTERS_SENT_TOGETHER:
            slots.append(self.queue.popleft())
            size += len(slots[-1].note.text)
        # A dead worker is noticed when its outcome is collected.
        try:
            with suppress(OSError):
                pipe.send([slot.note for slot in slots])
        except RecursionError:
            # A key of the input is nested too deeply to be pickled.
            while slots:
                slot = slots.popleft()
                slot.outcome = self._job(slot.note)

    def _collect(self, pipe: Connection) -> None:
        slots = self._assigned[pipe]
        try:
            slots[0].outcome = pipe.recv()
            slots.popleft()
        except (EOFError, OSError):
            self._stop(pipe)
            slots[0].attempts += 1
            origin = slots[0].note.where
            if slots[0].attempts < _ATTEMPTS:
                notify(f"{origin}: its worker died; trying again in a new one")
            else:
                slots.popleft().outcome = InputError(f"{origin}: a second worker died on it, perhaps out of memory")
            self.queue.extendleft(reversed(slots))

    def _stop(self, pipe: Connection) -> None:
        process = self._processes.pop(pipe)
        del self._assigned[pipe]
        process.kill()
        process.join()
        pipe.close()


def _serve(job: Job, pipe: Connection, parents_ends: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # With these closed, the pipe ends when the parent does, so no worker is left behind.
    for end in parents_ends:
        end.close()
    with threadpool_limits(1), suppress(EOFError, OSError):
        while True:
            for note in pipe.recv():
                pipe.send(job(note))
