"""The timeline of a note or a patient as text, for a terminal or a pipe."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tr_engine.document import Document
from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.patients.history import Citation
from tr_engine.views import wording
from tr_engine.views.chronology import Chronology, Row, Subject
from tr_engine.views.excerpts import clipped, excerpt
from tr_engine.views.note_entries import citation_of
from tr_engine.views.table_details import add_details, add_times
from tr_engine.views.text_sheet import GAP, TextSheet

_NARROWEST = 50
_WIDEST_WHEN = 16
_LONGEST_NOTE_ID = 12


class _Step(NamedTuple):
    """A line of the timeline. Of its citation, the characters from `start` to `end` of the note are shown first."""

    when: str
    what: str
    citation: Citation | None = None
    start: int = 0
    end: int = 0
    place: int = 0


def writer(shape: Shape) -> StreamWriter:
    """The writer for text of a given width."""
    return StreamWriter(partial(_render, shape))


def _render(shape: Shape, subject: Subject) -> str:
    chronology, sheet = Chronology(subject), TextSheet(max(shape.width, _NARROWEST), shape.bold)
    sheet.heading(", ".join(filter(None, chronology.title)))
    sheet.lines.append("=" * sheet.width)
    title_length = len(sheet.lines)
    has_guesses = _add_timeline(sheet, chronology)
    sheet.section("Conflicts", _conflicts(chronology))
    if shape.details:
        add_details(sheet, chronology)
    elif isinstance(subject, Document) and not chronology.rows:
        add_times(sheet, subject)
    if len(sheet.lines) == title_length:
        sheet.paragraph("No times or events." if shape.events else "No times.")
    if has_guesses:
        sheet.lines.append("")
        sheet.paragraph(f"{wording.GUESS} marks a guess." + ("" if shape.details else " --details gives the reasons."))
    return "\n".join(sheet.lines) + "\n\n"


def _add_timeline(sheet: TextSheet, chronology: Chronology) -> bool:
    """Add all rows, in columns that line up from one section to the next. Returns whether any is a guess."""
    sections = {"Past history": [_start(chronology, it) for it in chronology.history]}
    for axis, rows in chronology.timelines.items():
        steps = (step for row in rows for step in _steps(chronology, row))
        sections[chronology.heading(axis)] = sorted(steps, key=lambda it: (it.place, _is_guess(it)))
    sections["Day not known"] = [_start(chronology, it) for it in chronology.undated]
    sections["Not known to have happened to the patient"] = [_set_apart(chronology, it) for it in chronology.apart]
    every = [step for steps in sections.values() for step in steps]
    when = min(max((len(it.when) for it in every), default=0), _WIDEST_WHEN)
    room = sheet.width - when - 3 * len(GAP)
    lengths = sorted(len(it.what) for it in every) or [1]
    # The longest few names wrap, so that they take no room from the source words of all the others.
    what = min(max(lengths[len(lengths) * 9 // 10], min(lengths[-1], room // 3)), room // 2)
    for heading, listed in sections.items():
        sheet.section(heading, _lines(listed, room - what, bool(chronology.patient)), (when, what, room - what))
    return any(map(_is_guess, every))


def _is_guess(step: _Step) -> bool:
    return step.when.startswith(wording.GUESS)


def _lines(steps: list[_Step], width: int, names_notes: bool) -> Iterator[tuple[str, str, str]]:
    above = ""
    for step in steps:
        words = ""
        if cited := step.citation:
            note = f"{clipped(cited.note, _LONGEST_NOTE_ID)}: " if names_notes else ""
            start, end = step.start - cited.sentence_start, step.end - cited.sentence_start
            words = note + excerpt(cited.sentence, start, end, max(width - len(note), 1))
        yield step.when, step.what, "" if words == above else words
        above = words


def _start(chronology: Chronology, row: Row) -> _Step:
    what = f"{row.name} ({', '.join(row.remarks)})" if row.remarks else row.name
    step = _Step(wording.when(row.entry), what, place=(row.extent and row.extent.place) or 0)
    if not (found := chronology.dating_time(row)):
        return step
    shown = found[1] or found[0]
    return step._replace(citation=found[0], start=shown.start, end=shown.end)


def _set_apart(chronology: Chronology, row: Row) -> _Step:
    step = _start(chronology, row)
    status = wording.STATUSES.get(row.entry.status, row.entry.status)
    return step._replace(when=status, what=", ".join(filter(None, (step.what, step.when))))


def _steps(chronology: Chronology, row: Row) -> Iterator[_Step]:
    """A row's start, what verbs tell of it on later days ("heparin: increased"), and its end."""
    entry, extent, axes = row.entry, row.extent, chronology.axes
    assert extent
    yield _start(chronology, row)
    later: dict[int, _Step] = {}
    if extent.end is not None:
        later[extent.end] = _Step(wording.until(entry), f"{row.name}: ended", place=extent.end)
    # A patient's entry has been dated again from all the notes, and its verbs have not.
    for _, verb in () if chronology.patient else row.verbs:
        axis, place = axes.number(verb.date) or (axes.zero[0], None if verb.day is None else axes.zero[1] + verb.day)
        if verb.happened and verb.type != "EVIDENTIAL" and axis == extent.axis and place is not None:
            cited = citation_of(chronology.notes[0], verb)
            later[place] = _Step(wording.when(verb), f"{row.name}: {verb.text}", cited, verb.start, verb.end, place)
    yield from (step for place, step in later.items() if place > (extent.place or 0))


def _conflicts(chronology: Chronology) -> Iterator[tuple[str, str]]:
    for row in chronology.rows:
        for conflict in row.entry.conflicts:
            yield row.name, wording.disagreement(conflict)
            sources = filter(None, (conflict.kept.source, conflict.rejected.source))
            yield from (("", f"{it.note}: {it.sentence}") for it in sources)
