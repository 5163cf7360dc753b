"""What the readers of annotated corpora share: mapping labels, checking spans and reporting what is left out."""

import datetime
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

from tr_engine.document import Document, Event, Link, Time
from tr_engine.errors import InputError
from tr_engine.formats.dates import AmbiguousDateError, parse_date
from tr_engine.formats.labels import UMLS, is_umls_concept
from tr_engine.formats.mapping import Mapping
from tr_engine.formats.offsets import Convert, Fragments, best_counting, matches
from tr_engine.formats.report import Report

Span = tuple[str, int, int, str]

_OFFSETS = re.compile(r"\s*(-?\d{1,18})[\s,]+(-?\d{1,18})\s*")


def parse_fragments(written: str) -> Fragments:
    """The offsets in `0 3;12 16` or `0,3;12,16`; none if they are not numbers."""
    found = [_OFFSETS.fullmatch(part) for part in written.split(";")]
    return [(int(pair[1]), int(pair[2])) for pair in found if pair] if all(found) else []


class Builder:
    """A document being filled from another format's annotations."""

    def __init__(self, document: Document, mapping: Mapping, report: Report) -> None:
        self.document = document
        self.mapping = mapping
        self.report = report
        self.convert: Convert = int
        #: Other names by which links refer to a mention or to the document's date.
        self.aliases: dict[str, str] = {}
        self._ignored_ids: set[str] = set()

    def mark_spans_complete(self) -> None:
        """For schemes that mark both times and events: if a file has one kind, it was checked for the other too."""
        if self.document.times or self.document.events:
            self.document.layers |= {"times", "events"}

    def calibrate(self, claims: Sequence[tuple[Fragments, str]]) -> None:
        """Learn from the spans' own texts how this file counts offsets."""
        name, self.convert = best_counting(self.document.text, claims)
        if name:
            self.report.routine("files whose offsets were recounted to fit their text", name)

    def place(self, name: str, fragments: Fragments, claimed: str = "") -> Span | None:
        """Where an annotation lies, from its first fragment to its last; None, with a report, if it lies nowhere."""
        text = self.document.text
        parts = self._converted(fragments)
        if not parts:
            self.report.fault("span without offsets skipped", name)
        elif any(start >= end for start, end in parts):
            self.report.fault("inverted or empty span skipped", name)
        elif any(start < 0 or end > len(text) for start, end in parts):
            self.report.fault("span outside the text skipped", name)
        elif claimed and not matches(text, parts, claimed):
            self.report.fault("span that does not match its text skipped", name)
        else:
            start, end = min(start for start, _ in parts), max(end for _, end in parts)
            return name, start, end, text[start:end]
        return None

    def add_time(self, name: str, fragments: Fragments, label: str, claimed: str = "") -> Time | None:
        """Add a time. `label` is its type in the file's own scheme."""
        if self.mapping.ignores(label):
            self.leave_out(name, label)
        elif span := self.place(name, fragments, claimed):
            time = Time(*span, self.label("times", label, name), extra=self._gaps(span, fragments))
            if self.mapping.lists("optional", label):
                time.extra["optional"] = True
            self.document.times.append(time)
            return time
        return None

    def add_event(self, name: str, fragments: Fragments, label: str, claimed: str = "") -> Event | None:
        """Add an event. `label` is its type in the file's own scheme."""
        if self.mapping.ignores(label):
            self.leave_out(name, label)
        elif span := self.place(name, fragments, claimed):
            event = Event(*span, self.label("events", label, name), extra=self._gaps(span, fragments))
            self.document.events.append(event)
            return event
        return None

    def set_status(self, event: Event, polarity: str | None, modality: str | None) -> None:
        """Map the file's polarity and modality to ours, and give them to an event."""
        event.polarity = self.label("polarity", polarity, event.id)
        event.modality = self.label("modality", modality, event.id)

    def set_date(self, written: str, name: str) -> datetime.date | None:
        """Make this the document's date, if it names a day."""
        try:
            self.document.date = parse_date(written, name, order=self.mapping.date_order)
        except AmbiguousDateError:
            self.report.fault("creation time left unset, since its day may come first or second (--day-first)", name)
        except InputError:
            self.report.fault("creation time that names no single day left unset", name)
        return self.document.date

    def add_code(self, event: Event, vocabulary: str, code: str) -> None:
        """Give an event its code in a vocabulary, unless it has one."""
        event.codes = {**(event.codes or {})}
        if event.codes.setdefault(vocabulary, code) != code:
            self.report.routine("further codes of an event in one vocabulary left out", vocabulary)

    def add_umls_concepts(self, concepts: Iterable[tuple[Fragments, str]]) -> None:
        """Give each span's concept to the event in it. With several events there, nothing shows whose it is."""
        events = sorted(self.document.events, key=lambda event: event.start)
        starts = [event.start for event in events]
        placed = [(self._converted(fragments), code) for fragments, code in concepts if is_umls_concept(code)]
        for parts, code in sorted(placed, key=lambda concept: sum(end - start for start, end in concept[0])):
            inside = [
                event
                for start, end in parts
                for event in events[bisect_left(starts, start) : bisect_left(starts, end)]
                if event.end <= max(end for _, end in parts)
            ]
            if len(inside) == 1:
                self.add_code(inside[0], UMLS, code)
            else:
                self.report.routine("concepts that belong to no single event left out", UMLS)

    def add_link(self, name: str, first: str, second: str, label: str) -> None:
        """Add a link, with the file's own `label`. `validate` later reports those with a missing end."""
        first, second = self.resolve(first), self.resolve(second)
        shown = name or f"{first}>{second}"
        if self.mapping.ignores(label):
            self.report.routine("annotations of ignored types left out", label)
        elif not self.mapping.knows("relations", label):
            self.report.fault(
                f"link with the unmapped label {label} skipped" if label else "untyped link skipped", shown
            )
        elif first in self._ignored_ids or second in self._ignored_ids:
            self.report.routine("links to spans of ignored types left out", label)
        else:
            ours = self.mapping.ours("relations", label)
            self.document.links.append(Link(first, second, ours, extra={"id": name} if name else {}))

    def lose_member(self, name: str, label: str) -> None:
        """Count a member of a set of linked spans that is no time or event."""
        if name in self._ignored_ids:
            self.report.routine("links to spans of ignored types left out", label)
        else:
            self.report.fault("dangling member of a set skipped", name)

    def resolve(self, name: str) -> str:
        """The id for which a name stands: an instance stands for its event, which may stand for another name."""
        name = self.aliases.get(name, name)
        return self.aliases.get(name, name)

    def leave_out(self, name: str, label: str) -> None:
        """Count an annotation that is no time, event or temporal link."""
        if self.mapping.ignores(label):
            self._ignored_ids.add(name)
            self.report.routine("annotations of ignored types left out", label)
        else:
            self.report.fault(f"annotation of the unmapped type {label} skipped", name)

    def label(self, table: str, label: str | None, name: str) -> str | None:
        """Our label for one of the file's; None, with a report, for one that is not mapped."""
        if label and not self.mapping.knows(table, label):
            self.report.fault(f"unmapped label {label} ({table}) left blank", name)
        return self.mapping.ours(table, label) if label else None

    def _converted(self, fragments: Fragments) -> Fragments:
        return [(self.convert(start), self.convert(end)) for start, end in fragments]

    def _gaps(self, span: Span, fragments: Fragments) -> dict[str, Any]:
        parts = sorted(self._converted(fragments))
        if len(parts) == 1 or matches(self.document.text, parts, span[3]):
            return {}
        return {"fragments": [list(part) for part in parts]}
