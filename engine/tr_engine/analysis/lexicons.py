"""WordNet and a thesaurus: optional layers, on wherever their files are found."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tr_engine.errors import SetupError

if TYPE_CHECKING:
    from tr_engine.analysis.thesaurus import Thesaurus
    from tr_engine.analysis.wordnet import WordNet

WORDNET_RELATIONS = ("synonym", "antonym", "hypernym", "hyponym", "troponym", "similar")
THESAURUS_RELATIONS = ("synonym", "antonym", "near-antonym", "related")

_THESAURUS_FILE = "th_en_US_v2.dat"


def _wordnet_path() -> Path | None:
    if chosen := os.environ.get("TR_ENGINE_WORDNET"):
        places = [Path(chosen)]
    else:
        nltk_data = [*filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))]
        nltk_data += [os.path.expanduser("~/nltk_data"), f"{sys.prefix}/nltk_data", "/usr/share/nltk_data"]  # noqa: PTH111
        places = [Path("/usr/share/wordnet")]
        places += [Path(folder, "corpora", name) for folder in nltk_data for name in ("wordnet", "wordnet.zip")]
    return next(
        (place for place in places if (place if place.suffix == ".zip" else place / "data.noun").is_file()), None
    )


def _thesaurus_path() -> Path | None:
    place = Path(os.environ.get("TR_ENGINE_THESAURUS") or "/usr/share/mythes")
    place = place / _THESAURUS_FILE if place.is_dir() else place
    return place if place.is_file() else None


@cache
def is_available(layer: str) -> bool:
    """Whether the wordnet or the thesaurus layer can be loaded."""
    if layer == "wordnet":
        return _wordnet_path() is not None and find_spec("nltk") is not None
    return _thesaurus_path() is not None


@cache
def wordnet() -> "WordNet":
    """WordNet, loaded once."""
    if not is_available("wordnet") or (path := _wordnet_path()) is None:
        raise SetupError("WordNet is not installed; docs/analysis.md says how to add it")
    from tr_engine.analysis.wordnet import WordNet

    return WordNet(path)


@cache
def thesaurus() -> "Thesaurus":
    """The thesaurus, loaded once."""
    if (path := _thesaurus_path()) is None:
        raise SetupError("the thesaurus is not installed; docs/analysis.md says how to add it")
    from tr_engine.analysis.thesaurus import Thesaurus

    return Thesaurus(path)
