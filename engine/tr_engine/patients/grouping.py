"""Gathering notes by patient, whatever their order."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter

from tr_engine.chart import Chart
from tr_engine.document import Document
from tr_engine.errors import InputError, TrEngineError

#: After this many notes with no patient and none with one, the input is taken to have no such column.
_PATIENCE = 1000
_ADVICE = "name its column with --patient-column, or give --patient ID if all the notes are of one patient"


def by_patient(
    notes: Iterable[Document | InputError], columns: Callable[[], Iterable[str]] = tuple, advice: str = _ADVICE
) -> Iterator[Chart | InputError]:
    """The faults of the input, and then each patient's chart in order of id. Only one is in memory at a time.

    `columns` gives the names that the input has, for the message about a missing patient column.
    """
    # With no name, SQLite spills to a file that only this user can read, and that it unlinks at once.
    try:
        with closing(sqlite3.connect("")) as spool:
            spool.execute("create table notes (patient blob, note blob)")
            spool.execute("create index by_patient on notes (patient)")
            for note in _with_patients(notes, columns, advice):
                if isinstance(note, InputError):
                    yield note
                    continue
                try:
                    row = str(note.patient).encode(errors="surrogatepass"), pickle.dumps(note)
                except RecursionError:
                    yield InputError(f"{note.where}: the record is nested too deeply")
                else:
                    spool.execute("insert into notes values (?, ?)", row)
            for patient, rows in groupby(spool.execute("select * from notes order by patient, rowid"), itemgetter(0)):
                yield Chart.of(patient.decode(errors="surrogatepass"), (pickle.loads(row[1]) for row in rows))
    except sqlite3.OperationalError as error:
        raise TrEngineError(f"the notes could not be sorted by patient ({error}); point TMPDIR at more room") from None


def _with_patients(
    notes: Iterable[Document | InputError], columns: Callable[[], Iterable[str]], advice: str
) -> Iterator[Document | InputError]:
    """An error in place of each note that names no patient, or one for the whole input if none does."""
    waiting: list[InputError] | None = []
    names: dict[str, None] = {}
    for note in notes:
        if isinstance(note, InputError):
            yield note
        elif note.patient:
            yield from waiting or ()
            waiting = None
            yield note
        else:
            error = InputError(f"{note.where or f'note {note.id}'}: the note names no patient, so it is in no timeline")
            if waiting is None:
                yield error
                continue
            waiting.append(error)
            names |= dict.fromkeys(map(str, note.extra))
            if len(waiting) == _PATIENCE:
                break
    if waiting:
        listed = ", ".join(dict.fromkeys([*columns(), *names]))
        raise InputError(f"no note names its patient{f' (the columns are {listed})' if listed else ''}; {advice}")
