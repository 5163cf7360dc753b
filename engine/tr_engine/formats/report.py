"""Counts of what a reader or writer left out or changed, so that nothing is dropped in silence."""

from collections import Counter, defaultdict
from types import TracebackType

from tr_engine.support.notices import notify

_DOCUMENTS_SHOWN = 20
_IDS_SHOWN = 10


class Report:
    """Tells faults a line a document, and totals when the `with` block ends. It is given ids, never note text."""

    def __init__(self) -> None:
        self._pending: defaultdict[str, list[str]] = defaultdict(list)
        self._faults: Counter[str] = Counter()
        self._routine: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._documents = 0
        self._told: set[str] = set()

    def fault(self, what: str, item_id: str) -> None:
        """Note something wrong in the current document, such as ("self-link skipped", "R3")."""
        self._pending[what].append(item_id)

    def routine(self, what: str, name: str, number: int = 1) -> None:
        """Count something expected, such as an ignored type. Only its total is told."""
        if number:
            self._routine[what][name] += number

    def once(self, origin: str, message: str) -> None:
        """Tell something now, unless it was told of an earlier file or record."""
        if message not in self._told and len(self._told) < _DOCUMENTS_SHOWN:
            self._told.add(message)
            notify(f"{origin}: {message}")

    def end_document(self, origin: str) -> None:
        """Tell the current document's faults. Past the first few documents they are logged at INFO level."""
        if not self._pending:
            return
        self._documents += 1
        parts = (f"{what}: {len(ids)} ({_some(ids)})" for what, ids in self._pending.items())
        notify(f"{origin}: {'; '.join(parts)}", minor=self._documents > _DOCUMENTS_SHOWN)
        self._faults.update({what: len(ids) for what, ids in self._pending.items()})
        self._pending.clear()

    def close(self) -> None:
        """Tell the totals."""
        if self._documents > _DOCUMENTS_SHOWN:
            totals = "; ".join(f"{what}: {number:,}" for what, number in self._faults.items())
            notify(f"in all {self._documents:,} such documents, of which {_DOCUMENTS_SHOWN} are listed: {totals}")
        for what, counts in self._routine.items():
            names = [f"{name} {number:,}" for name, number in counts.most_common()]
            notify(f"{what}: {counts.total():,} ({_some(names)})")

    def __enter__(self) -> "Report":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if error is None:
            self.close()


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _IDS_SHOWN:,} more" if len(names) > _IDS_SHOWN else ""
    return ", ".join(names[:_IDS_SHOWN]) + more
