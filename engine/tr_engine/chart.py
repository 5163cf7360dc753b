"""A patient's notes taken together, and what is known to be true of them."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate

from tr_engine.document import Document

#: In a chart's text, each note follows a line of this mark, its date and its id.
NOTE_MARK = "==="
_HEADING = re.compile(rf"{NOTE_MARK} *(?:(\d{{4}}-\d\d-\d\d)|undated)(?: +(\S+) *\n|\s*)")


@dataclass(slots=True)
class Item:
    """One real occurrence, as a label or a reviewer gives it. A date may be a day, a month or a year."""

    name: str
    date: str | None = None
    end_date: str | None = None
    status: str | None = None
    #: The note's id, start and end of each of its mentions, if any are marked.
    mentions: list[tuple[str, int, int]] = field(default_factory=list)
    #: Those that only plan it, or look for it before it is there.
    plans: list[tuple[str, int, int]] = field(default_factory=list)
    #: The keys of which it says that the notes give none. Any other that has no value is left open.
    lacks: frozenset[str] = frozenset()
    #: No single note dates it.
    cross: bool = False
    #: It need not be dated, but a wrong date counts.
    optional: bool = False
    #: The key of its entry in an earlier run.
    entry: str | None = None
    where: str = field(default="", compare=False)


@dataclass(slots=True)
class Chart(Document):
    """The notes of one patient in the order of writing. Its own `text` holds them all, end to end."""

    notes: list[Document] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    #: Where the text of each note begins in the chart's.
    starts: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, patient: str, notes: Iterable[Document], items: Iterable[Item] = ()) -> "Chart":
        """The chart of notes in any order. Undated ones come last, and one that is given twice counts once."""
        distinct = {(it.date or datetime.date.max, len(it.id), it.id, it.text): it for it in notes}
        ordered = [distinct[key] for key in sorted(distinct)]
        text = "".join(f"{_heading(it)}{it.text}\n" for it in ordered)
        ends = accumulate(len(_heading(it)) + len(it.text) + 1 for it in ordered)
        starts = [end - len(note.text) - 1 for end, note in zip(ends, ordered, strict=True)]
        where = f"patient {patient}"
        return cls(patient, text, where=where, patient=patient, notes=ordered, items=list(items), starts=starts)

    @classmethod
    def within(cls, document: Document) -> "Chart | None":
        """The chart that a document is, or that its text spells out. Events that no rule found go with their notes."""
        if isinstance(document, Chart):
            return document
        if not (notes := notes_in(document.text) if document.text.startswith(NOTE_MARK) else None):
            return None
        for start, note in notes:
            given = (it for it in document.events if not it.source and start <= it.start < start + len(note.text))
            note.events = [replace(it, start=it.start - start, end=it.end - start) for it in given]
        return cls(document.id, document.text, notes=[it for _, it in notes], starts=[it for it, _ in notes])


def _heading(note: Document) -> str:
    return f"{NOTE_MARK} {note.date or 'undated'} {note.id}\n"


def notes_in(text: str) -> list[tuple[int, Document]]:
    """The notes that a text spells out, each with the place where it begins."""
    headings, notes = list(_HEADING.finditer(text)), []
    for number, (heading, end) in enumerate(
        zip(headings, [*(it.start() for it in headings[1:]), len(text)], strict=False), 1
    ):
        note = Document(heading[2] or f"n{number}", text[heading.end() : end].rstrip())
        with suppress(TypeError, ValueError):
            note.date = datetime.date.fromisoformat(heading[1])
        notes.append((heading.end(), note))
    return notes
