"""Ids for mentions that have none, for formats that prescribe their shape, and as names of files."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from tr_engine.document import Document

# Marks that some file system refuses, a hidden file's dot, and names that a device has or that reading skips.
_UNSAFE_IN_NAME = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|%]|^[.~ -]|\.(?=\.|$)'
    r"|^(?=(con|prn|aux|nul|com\d|lpt\d|readme|licen[cs]e|copying|typesystem)(\b|_)).",
    re.I,
)
_NAME_BYTES = 180


def fill_ids(document: Document) -> None:
    """Give each time and event without an id one that no other mention has."""
    taken = {mention.id for mention in (*document.times, *document.events)}
    for prefix, mentions in (("t", document.times), ("e", document.events)):
        fresh = _fresh(prefix, taken)
        for mention in mentions:
            mention.id = mention.id or next(fresh)


def renamed(document: Document, time: str, event: str, link: str, also_link: str = "(?!)") -> Document:
    """A copy in which each id is its prefix and a number. Ids of that shape, or that match `also_link`, stay."""
    copy = document.copy()
    taken = {mention.id for mention in copy.mentions()}
    names: dict[str, str] = {}
    for prefix, mentions in ((time, copy.times), (event, copy.events)):
        fresh = _fresh(prefix, taken)
        for mention in mentions:
            names[mention.id] = mention.id if re.fullmatch(f"{prefix}[0-9]+", mention.id) else next(fresh)
            mention.id = names[mention.id]
    _follow(names, copy)
    fresh = _fresh(link, {str(each.extra.get("id")) for each in copy.links})
    used = set()
    for each in copy.links:
        each.from_id, each.to_id = names.get(each.from_id, each.from_id), names.get(each.to_id, each.to_id)
        name = str(each.extra.get("id"))
        each.extra["id"] = name if name not in used and re.fullmatch(f"{link}[0-9]+|{also_link}", name) else next(fresh)
        used.add(name)
    return copy


def _follow(names: dict[str, str], document: Document) -> None:
    """Make the keys that name a mention use its new id."""

    def new(name: str | None) -> str | None:
        return names.get(name or "", name)

    for time in document.times:
        time.anchor_id = new(time.anchor_id)
    for event in document.events:
        event.objects = event.objects and [names.get(name, name) for name in event.objects]
    for mention in document.mentions():
        mention.offset = mention.offset and replace(mention.offset, id=new(mention.offset.id))
    document.origin = document.origin and replace(document.origin, id=new(document.origin.id))


def _fresh(prefix: str, taken: set[str]) -> Iterator[str]:
    for number in count(1):
        if (name := f"{prefix}{number}") not in taken:
            taken.add(name)
            yield name


def file_stem(document_id: str) -> str:
    """A document's id as a file name that stays inside its folder. Different ids give different names."""
    stem = _UNSAFE_IN_NAME.sub(lambda found: f"%{ord(found[0]):02X}", document_id) or "%"
    encoded = stem.encode(errors="replace")
    if len(encoded) <= _NAME_BYTES:
        return stem
    return f"{encoded[:_NAME_BYTES].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:16]}"
