"""Roles and discourse relations that come with the input, from a tool of the user's choice."""

import re
from typing import TypeVar

import msgspec

from tr_engine.document import Document
from tr_engine.errors import InputError

Offsets = tuple[int, int]

_ROLE = re.compile(r"A(?:RG)?([0-5]|M-[A-Z]{3})")


class SuppliedRole(msgspec.Struct):
    """An entry of a record's `roles`."""

    predicate: Offsets
    role: str
    argument: Offsets

    def __post_init__(self) -> None:
        if (known := _ROLE.fullmatch(self.role.upper())) is None:
            raise ValueError("`role` must be A0 to A5, or a modifier such as AM-TMP")
        self.role = f"A{known[1]}"


class SuppliedRelation(msgspec.Struct):
    """An entry of a record's `discourse`."""

    arg1: Offsets
    sense: str
    arg2: Offsets
    explicit: bool = True

    def __post_init__(self) -> None:
        # "Temporal.Asynchronous.Precedence" is known by its last part.
        self.sense = self.sense.lower().rpartition(".")[2].replace("reason", "cause")
        if not self.sense:
            raise ValueError("`sense` is empty")


Entry = TypeVar("Entry", SuppliedRole, SuppliedRelation)


def supplied(document: Document, key: str, shape: type[Entry]) -> list[Entry] | None:
    """The checked entries under a key of the input record, or None if it has no such list."""
    given = document.extra.get(key)
    # A text under the key, such as a CSV column of staff roles, is the user's own and is only carried through.
    if given is None or isinstance(given, str):
        return None
    where = document.where or document.id
    if not isinstance(given, list | tuple):
        raise InputError(f"{where}: `{key}` must be a list; docs/analysis.md shows its shape")
    entries = []
    for number, each in enumerate(given):
        try:
            entry = msgspec.convert(each, shape)
        except msgspec.ValidationError as error:
            raise InputError(f"{where}: {key}[{number}]: {error}; docs/analysis.md shows its shape") from None
        for name, span in msgspec.structs.asdict(entry).items():
            if isinstance(span, tuple) and not _holds_words(document.text, *span):
                raise InputError(f"{where}: {key}[{number}]: `{name}` is {list(span)}, which is no span of the text")
        entries.append(entry)
    return entries


def _holds_words(text: str, start: int, end: int) -> bool:
    return 0 <= start < end <= len(text) and not text[start:end].isspace()
