"""What `--details` adds to the timeline in a terminal: reasons, times, links and the rules behind them."""

import re
from collections.abc import Iterator
from itertools import groupby

from tr_engine.document import Document
from tr_engine.views import wording
from tr_engine.views.chronology import Chronology
from tr_engine.views.text_sheet import Line, TextSheet

_RULE = re.compile(r"rule (\w+) \(([^()]+:\d+)\)")


class _Rules(set[tuple[str, str]]):
    """The rules that have been cited, each with its file and line."""

    def cite(self, source: str | None) -> str:
        """A source in short."""
        self.update(_RULE.findall(source or ""))
        return _RULE.sub(r"\1", source or "")


def add_details(sheet: TextSheet, chronology: Chronology) -> None:
    """Add why each entry is where it is. A note's events, times and links follow, and a patient's mentions."""
    rules = _Rules()
    sheet.section("Reasons", _reasons(chronology, rules))
    if not chronology.patient:
        (note,) = chronology.notes
        events = ((it.id, it.text, (it.type or "").lower(), it.status, rules.cite(it.source)) for it in note.events)
        sheet.section("Events", events)
        sheet.section("Times", _times(note, rules))
        sheet.section("Links", _links(note, rules))
    sheet.section("Rules used", sorted(rules))


def add_times(sheet: TextSheet, note: Document) -> None:
    """Add each time, and what it means."""
    sheet.section("Times", ((it.text, wording.meaning(it)) for it in note.times))


def _reasons(chronology: Chronology, rules: _Rules) -> Iterator[Line]:
    for row in chronology.rows:
        entry = row.entry
        lines = [("↳", reason, rules.cite(source)) for reason, source in wording.reasons(entry.reasons).items()]
        lines += [("↳", f"{it.note}: {it.sentence}", "") for it in entry.mentions if chronology.patient]
        facts = [wording.when(entry), *wording.qualities(entry)]
        if lines or entry.codes:
            yield f"{row.name}: {', '.join(filter(None, facts))}"
            yield from lines


def _times(note: Document, rules: _Rules) -> Iterator[Line]:
    ids = {it.id for it in note.mentions()}
    for time in note.times:
        meaning = wording.meaning(time)
        value = meaning if time.value in (None, meaning) else f"{meaning} ({time.value})"
        yield time.id, time.text, value, rules.cite(time.source)
        if time.anchor:
            fixed_by = f" ({time.anchor_id})" if time.anchor_id in ids else ""
            yield "", f"↳ anchor: {time.anchor}{fixed_by}", "", rules.cite(time.anchor_source)
        if time.direction and time.direction_source:
            yield "", f"↳ direction: {time.direction}", "", rules.cite(time.direction_source)


def _links(note: Document, rules: _Rules) -> Iterator[Line]:
    names = {it.id: it.text for it in note.mentions()}
    places = {name: place for place, name in enumerate(names)}
    ordered = sorted(note.links, key=lambda link: (places.get(link.from_id, -1), link.from_id))
    for first, group in groupby(ordered, key=lambda link: link.from_id):
        yield f"{first} {names.get(first, '')}"
        for link in group:
            yield "↳", link.type or "?", f"{link.to_id} {names.get(link.to_id, '')}", rules.cite(link.source)
