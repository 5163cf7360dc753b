"""A patient's notes taken together, and what is known to be true of them."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from tr_engine.document import Document

#: In a chart's text, each note follows a line of this mark, its date and its id.
NOTE_MARK = "==="


@dataclass(slots=True)
class Item:
    """One real occurrence, as a label or a reviewer gives it. A date may be a day, a month or a year."""

    name: str
    date: str | None = None
    end_date: str | None = None
    status: str | None = None
    #: The note's id, start and end of each of its mentions, if any are marked.
    mentions: list[tuple[str, int, int]] = field(default_factory=list)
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

    @classmethod
    def of(cls, patient: str, notes: Iterable[Document], items: Iterable[Item] = ()) -> "Chart":
        """The chart of notes in any order. Undated ones come last, and one that is given twice counts once."""
        distinct = {(it.date or datetime.date.max, len(it.id), it.id, it.text): it for it in notes}
        ordered = [distinct[key] for key in sorted(distinct)]
        text = "".join(f"{_heading(it)}{it.text}\n" for it in ordered)
        return cls(patient, text, where=f"patient {patient}", patient=patient, notes=ordered, items=list(items))

    def starts(self) -> list[int]:
        """Where the text of each note begins in the chart's."""
        ends = accumulate(len(_heading(it)) + len(it.text) + 1 for it in self.notes)
        return [end - len(note.text) - 1 for end, note in zip(ends, self.notes, strict=True)]


def _heading(note: Document) -> str:
    return f"{NOTE_MARK} {note.date or 'undated'} {note.id}\n"
