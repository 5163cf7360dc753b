"""Where the shipped rules, corpus, model and parser are, and where caches go."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# In a checkout the live folders win over the copy that an editable install makes.
_DATA = _PACKAGE.parents[1] if _PACKAGE.parent.name == "engine" else _PACKAGE / "data"

SHIPPED_RULES = _DATA / "rules"
SHIPPED_CORPUS = _DATA / "corpus"
SHIPPED_MODEL = _DATA / "models"
SHIPPED_PARSER = _DATA / "parser" / "en_core_web_sm"
#: The word that names them in settings and on the command line.
SHIPPED = "shipped"


def shipped_or(name: str | Path, shipped: Path) -> Path:
    """The path that a user named. `shipped` is the shipped one, unless something of that name is at hand."""
    return shipped if str(name) == SHIPPED and not Path(name).exists() else Path(name)


def cache_folder() -> Path:
    """The folder for results that can be made again. `TR_ENGINE_CACHE` moves it."""
    if chosen := os.environ.get("TR_ENGINE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("tr-engine")
