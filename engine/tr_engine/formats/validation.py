"""Checks that every document passes, whether it was read from a file or built in Python."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from tr_engine.document import DOCUMENT_TIMES, EVENT_DATES, LAYERS, Document, Event, Link, Mention
from tr_engine.errors import InputError
from tr_engine.formats.dates import is_event_date
from tr_engine.formats.labels import MODALITIES, POLARITIES, TIME_TYPES, known_label, label_mend
from tr_engine.formats.report import Report
from tr_engine.language.tokens import plain
from tr_engine.support import limits

M = TypeVar("M", bound=Mention)

_ID = re.compile(r"[A-Za-z]{0,3}\d{1,6}|\d+@\S+")


def validate(
    document: Document,
    relations: Collection[str] | None = None,
    event_types: Collection[str] | None = None,
    *,
    report: Report | None = None,
    strict: bool = True,
) -> Document:
    """The document without its unusable spans and links, which are reported. The one given is not changed.

    An unknown label, a malformed date, a repeated id or a span outside the text raises InputError. Unless `strict`,
    it is skipped too.
    """
    where = document.where or f"document {document.id}"
    check_size(len(document.text), where)
    if not (document.times or document.events or document.links):
        return document
    check = _Check(document.text, where, report or Report(), strict, set())
    try:
        times = list(filter(None, (check.mention(time, TIME_TYPES, "time type") for time in document.times)))
        events = list(filter(None, (check.mention(event, event_types, "event type") for event in document.events)))
        links = list(filter(None, (check.link(link, relations) for link in document.links)))
    finally:
        check.report.end_document(where)
    emptied = {layer for layer, kept in zip(LAYERS, (times, events, links), strict=True) if not kept}
    layers = document.layers | {layer for layer in emptied if document.has(layer)}
    return replace(document, times=times, events=events, links=links, layers=layers)


def check_size(characters: int, where: str) -> None:
    """Refuse a note that is past the limit."""
    if characters > limits.NOTE_CHARACTERS:
        raise InputError(f"{where}: the note is longer than {limits.NOTE_CHARACTERS:,} characters; split it")


def same_words(first: str, second: str) -> bool:
    """Whether two texts agree but for white space, capitals and typographic marks."""
    return first == second or "".join(plain(first).lower().split()) == "".join(plain(second).lower().split())


def link_name(link: Link) -> str:
    """How a message names a link: by its own id if it has one."""
    return str(link.extra.get("id") or f"{link.from_id}>{link.to_id}")


@dataclass
class _Check:
    text: str
    where: str
    report: Report
    strict: bool
    ids: set[str]

    def mention(self, mention: M, types: Collection[str] | None, what: str) -> M | None:
        name, start, end = mention.id, mention.start, mention.end
        if min(start, end) < 0 or max(start, end) > len(self.text):
            detail = f"{name} ({start} to {end}) lies outside the text, which has {len(self.text)} characters"
            self._refuse("span outside the text", name, detail)
        elif start >= end:
            self.report.fault("inverted or empty span skipped", name)
        elif mention.text and not same_words(mention.text, self.text[start:end]):
            self.report.fault("span that does not match its text skipped", name)
        elif name in self.ids:
            self._refuse("repeated id", name, f"the id {name} is used twice; times and events each need their own")
        else:
            self.ids.add(name)
            sound: dict[str, Any] = {"text": self.text[start:end], "type": self._label(mention.type, types, what, name)}
            if isinstance(mention, Event):
                sound["polarity"] = self._label(mention.polarity, POLARITIES, "polarity", name)
                sound["modality"] = self._label(mention.modality, MODALITIES, "modality", name)
                sound |= {key: self._date(mention, key) for key in EVENT_DATES}
            unchanged = all(getattr(mention, key) == value for key, value in sound.items())
            return mention if unchanged else replace(mention, **sound)
        return None

    def link(self, link: Link, relations: Collection[str] | None) -> Link | None:
        name = link_name(replace(link, from_id=self._shown(link.from_id), to_id=self._shown(link.to_id)))
        label = self._label(link.type, relations, "relation", name)
        if link.from_id == link.to_id:
            self.report.fault("self-link skipped", name)
        elif any(end not in self.ids and end not in DOCUMENT_TIMES for end in (link.from_id, link.to_id)):
            self.report.fault("dangling link skipped", name)
        elif label == link.type:
            return link
        elif label:
            return replace(link, type=label)
        return None

    def _shown(self, end: str) -> str:
        # A link may name its ends by their words, where ids are wanted.
        return end if end in self.ids or end in DOCUMENT_TIMES or _ID.fullmatch(str(end)) else "?"

    def _label(self, label: str | None, known: Collection[str] | None, what: str, name: str) -> str | None:
        if label is None:
            return None
        if (ours := known_label(label, known)) is None:
            # With two fields swapped, the label is a piece of the note.
            shown = "" if label.lower() in self.text.lower() else f" {label[:40]!r}"
            self._refuse(
                f"unknown {what}{shown}", name, f"{name} has an unknown {what}{shown}; {label_mend(label, known)}"
            )
        return ours

    def _date(self, event: Event, key: str) -> str | None:
        if (value := getattr(event, key)) is None or is_event_date(value):
            return cast("str | None", value)
        mend = "write YYYY-MM-DD, or XXXX-MM-DD where the year is unknown"
        self._refuse(f"malformed {key}", event.id, f'the "{key}" of {event.id} is no date; {mend}')
        return None

    def _refuse(self, what: str, name: str, detail: str) -> None:
        if self.strict:
            raise InputError(f"{self.where}: {detail}")
        self.report.fault(f"{what} skipped", name)
