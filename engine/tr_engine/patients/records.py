"""A patient's timeline as a line of JSON."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats import jsonl
from tr_engine.patients.history import PatientTimeline


def to_record(timeline: PatientTimeline) -> dict[str, Any]:
    """The timeline as a JSON object. Keys with no value are left out."""
    notes = [{"id": it.id, "date": it.date} for it in timeline.notes]
    keys = {"patient": timeline.patient, "origin": timeline.origin, "notes": notes, "stays": timeline.stays}
    record: dict[str, Any] = _pruned(msgspec.to_builtins(keys | {"entries": timeline.entries}))
    return record


def _pruned(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_pruned, value))
    return (
        {key: _pruned(it) if isinstance(it, list | dict) else it for key, it in value.items() if it is not None}
        if isinstance(value, dict)
        else value
    )


def render(timeline: PatientTimeline) -> str:
    """The timeline as one line, with its line feed."""
    return jsonl.line_of(to_record(timeline))


class _Note(msgspec.Struct):
    id: str
    date: datetime.date | None = None


def read(path: str | Path) -> Iterator[PatientTimeline]:
    """The timelines in a file that `tr-engine timeline` wrote. Their notes have no text."""
    with Path(path).open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                record = msgspec.json.decode(line, type=dict[str, Any])
                jsonl.take_version(record, f"{path}:{number}")
                notes = msgspec.convert(record.pop("notes", []), list[_Note])
                timeline = msgspec.convert(record, PatientTimeline)
            except msgspec.DecodeError as error:
                raise InputError(f"{path}:{number}: not a patient's timeline ({error})") from None
            timeline.notes = [Document(it.id, "", it.date, patient=timeline.patient) for it in notes]
            yield timeline
