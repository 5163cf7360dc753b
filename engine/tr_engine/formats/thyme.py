"""THYME keeps each layer of a note in a file of its own, such as NOTE.UMLS-Entity.gold.completed.xml."""

import re
from pathlib import Path

CONCEPTS, COREFERENCE = "UMLS-Entity", "Coreference"

# The fullest first: the file of relations repeats the entities.
_LAYERS = ("Temporal-Relation", "Temporal", "Temporal-Entity", CONCEPTS, COREFERENCE)
_NAME = re.compile(rf"(.+)\.({'|'.join(_LAYERS)})(\..*xml)")


def layer_of(path: Path) -> str | None:
    """The layer that a file's name shows."""
    return found[2] if (found := _NAME.fullmatch(path.name)) else None


def layer_file(path: Path, layer: str) -> Path | None:
    """The file of this layer, for the same note and annotator."""
    found = _NAME.fullmatch(path.name)
    return other if found and (other := path.with_name(f"{found[1]}.{layer}{found[3]}")).is_file() else None


def main_file(path: Path) -> Path:
    """The one of a note's files that stands for it. Any file that is not THYME's stands for itself."""
    return next(filter(None, (layer_file(path, layer) for layer in _LAYERS)), path) if layer_of(path) else path
