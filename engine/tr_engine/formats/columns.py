"""Which column of a table, or key of a record, holds the text, the id and the date."""

import re
from collections.abc import Sequence

_USUAL_NAMES = {"text": ("text", "note_text", "note"), "id": ("id", "note_id"), "date": ("date", "note_date")}


def column_of(names: Sequence[str], role: str, asked: str | None) -> int | None:
    """The place of the name that was asked for, or else of a usual one. Capitals, spaces and dashes do not count."""
    if (exact := asked or role) in names:
        return names.index(exact)
    folded = [_folded(name) for name in names]
    wanted = [_folded(asked)] if asked else _USUAL_NAMES[role]
    return next((folded.index(name) for name in wanted if name in folded), None)


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())
