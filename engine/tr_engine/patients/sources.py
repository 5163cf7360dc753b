"""Charts from whatever a Python program holds its notes in."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tr_engine import formats
from tr_engine.cascade.corpora import Corpus
from tr_engine.chart import Chart
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats import json_rows
from tr_engine.formats.notes import Notes
from tr_engine.formats.report import Report
from tr_engine.patients.annotating import is_annotated
from tr_engine.patients.corrections import Corrections, read_corrections, with_corrections
from tr_engine.patients.grouping import by_patient

NotesLike = str | os.PathLike[str] | Document | Iterable[Document | Mapping[str, Any]]

_ADVICE = 'call its column "patient", or pass patient="ID" if all the notes are of one patient'


def charts_of(
    notes: NotesLike,
    options: formats.ReadOptions,
    patient: str | None,
    corrections: Corrections,
    prepare: Callable[[Document], Document],
) -> Iterator[Chart]:
    """Each patient's chart, with its corrections. The first bad note raises InputError."""
    if isinstance(notes, str | os.PathLike):
        read, columns = formats.read(notes, options), partial(formats.column_names, notes, options)
    else:
        read, columns = _held(notes, options), partial(list, getattr(notes, "columns", ()))
    named = (prepare(replace(it, patient=_id(it.patient, patient))) if isinstance(it, Document) else it for it in read)
    for chart in with_corrections(by_patient(named, columns, _ADVICE), corrections):
        if isinstance(chart, InputError):
            raise chart
        yield chart


def _id(*given: object) -> str | None:
    return next((str(it) for it in given if it not in (None, "")), None)


def _held(notes: Any, options: formats.ReadOptions) -> Iterator[Document | InputError]:
    if hasattr(notes, "columns"):
        notes = notes.to_dict("records")
    lines = []
    for number, note in enumerate([notes] if isinstance(notes, Document | Mapping) else notes, 1):
        if isinstance(note, Document):
            yield note
        elif isinstance(note, Mapping):
            lines.append(json.dumps(dict(note), default=str))
        else:
            raise InputError(f"note {number}: give a Document, or a dict of patient, date and text")
    with Report() as report:
        rows = partial(json_rows.read_lines, lines, "notes", "note", options, report)
        yield from Notes("notes", rows, options, report).read(rows())


def _labelled(corpus: Corpus, corrections: Corrections) -> Corpus:
    """A corpus of notes as one of charts, if a table has items for any of its patients."""
    notes = [it for it in corpus.documents if it.patient in corrections]
    charts = [it for it in by_patient(notes) if isinstance(it, Chart)]
    for chart in charts:
        chart.items = list(corrections[chart.id])
    has_labels = any(it.layers and not is_annotated(it) for it in corpus.documents)
    return replace(corpus, documents=corpus.documents if has_labels else [], charts=charts) if charts else corpus


def labelled(corpora: Iterable[Corpus], table: Path, options: formats.ReadOptions) -> list[Corpus]:
    """The corpora, labelled by a table of patient, item and date."""
    corpora, corrections = list(corpora), read_corrections(table, options)
    if not any(it.patient in corrections for corpus in corpora for it in corpus.documents):
        raise InputError(f"{table}: no note is of a patient in this table; check --patient-column")
    return [_labelled(it, corrections) for it in corpora]
