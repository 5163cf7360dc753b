"""A thesaurus in the MyThes format of LibreOffice."""

import re
from functools import lru_cache
from pathlib import Path

from tr_engine.errors import SetupError

_HEADWORD = re.compile(rb"\n([a-z-]+)\|(\d+)\r?(?=\n)")
_KINDS = {"": "synonym", "antonym)": "antonym"}
_REMEMBERED = 20_000


class Thesaurus:
    """Looks up single words, given as lower-case lemmas."""

    def __init__(self, path: Path) -> None:
        self._data = path.read_bytes()
        self._offsets = {found[1].decode(): found.end() + 1 for found in _HEADWORD.finditer(self._data)}
        if not self._offsets:
            raise SetupError(f"{path}: not a MyThes thesaurus; name the .dat file or its folder")
        self._listed = lru_cache(_REMEMBERED)(self._read)
        self.neighbours = lru_cache(_REMEMBERED)(self._neighbours)

    def relation(self, word: str, other: str) -> str | None:
        """What `other` is to `word`: synonym, antonym, near-antonym (an antonym of a synonym) or related."""
        return self.neighbours(word).get(other)

    def _read(self, word: str) -> dict[str, str]:
        listed: dict[str, str] = {}
        offset = self._offsets.get(word, len(self._data))
        while self._data.startswith(b"(", offset):
            end = self._data.find(b"\n", offset) + 1 or len(self._data)
            for entry in self._data[offset:end].decode(errors="replace").strip().lower().split("|")[1:]:
                term, _, note = entry.partition(" (")
                kind = _KINDS.get(note, "related")
                if term != word and " " not in term and listed.get(term, "related") == "related":
                    listed[term] = kind
            offset = end
        return listed

    def _neighbours(self, word: str) -> dict[str, str]:
        listed = self._listed(word)
        synonyms = [term for term, kind in listed.items() if kind == "synonym"]
        opposed = [term for each in synonyms for term, kind in self._listed(each).items() if kind == "antonym"]
        return {term: "near-antonym" for term in opposed if term != word} | listed
