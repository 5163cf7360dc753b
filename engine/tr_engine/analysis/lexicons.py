"""WordNet and a thesaurus: optional layers, on wherever their files are found."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def _first_holding(name: str, variable: str, usual: list[Path]) -> Path | None:
    chosen = os.environ.get(variable)
    return next((path for path in ([Path(chosen)] if chosen else usual) if (path / name).is_file()), None)


@cache
def is_available(layer: str) -> bool:
    """Whether the wordnet or the thesaurus layer can be loaded."""
    if layer == "wordnet":
        found = _first_holding("data.noun", "TR_ENGINE_WORDNET", [Path("/usr/share/wordnet")])
        return found is not None and find_spec("nltk") is not None
    return _first_holding("th_en_US_v2.dat", "TR_ENGINE_THESAURUS", [Path("/usr/share/mythes")]) is not None
