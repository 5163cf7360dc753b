"""pack.yaml: the gate, profiles and labels of a rule pack."""

import re
from pathlib import Path
from typing import Annotated, Any

import msgspec
import yaml
from msgspec import Meta, Struct

from tr_engine.errors import TrEngineError, did_you_mean
from tr_engine.files import read_text
from tr_engine.locations import SHIPPED_RULES
from tr_engine.tokens import plain

POINT_CONSTRAINT = r"^\s*([AB])\.(start|end)\s*(<=|<|=)\s*([AB])\.(start|end)\s*$"


class GateSettings(Struct, frozen=True, forbid_unknown_fields=True):
    accuracy: Annotated[float, Meta(ge=0, le=1)] = 0.75
    cases: Annotated[int, Meta(ge=1)] = 5


class Relation(Struct, frozen=True, forbid_unknown_fields=True):
    """A label for "A RELATION B"."""

    inverse: str
    merge: str
    means: list[Annotated[str, Meta(pattern=POINT_CONSTRAINT)]] = []


class PackSettings(Struct, frozen=True, forbid_unknown_fields=True):
    gate: GateSettings
    profiles: dict[str, str]
    event_types: list[str]
    one_day_types: list[str]
    relations: dict[str, Relation]
    corpus: str | None = None


def read_settings(path: Path) -> PackSettings:
    """The settings in `path`. A key that it leaves out, or a missing file, gives the shipped setting."""
    values = _read_yaml(SHIPPED_RULES / "pack.yaml")
    if path.exists() and path != SHIPPED_RULES / "pack.yaml":
        values |= _read_yaml(path)
    try:
        settings = msgspec.convert(values, PackSettings, strict=False)
    except msgspec.ValidationError as error:
        keys = re.findall(r"(?:\.|unknown field `)(\w+)", str(error))
        raise _located(path, keys, str(error).replace("`$.", "`")) from None
    for name, relation in settings.relations.items():
        if (inverse := settings.relations.get(relation.inverse)) is None:
            mend = did_you_mean(relation.inverse, settings.relations)
            raise _located(path, [name], f"the inverse of {name}, {relation.inverse}, is no relation; {mend}")
        if inverse.inverse != name:
            raise _located(path, [name], f"{name} and {relation.inverse} must each name the other as inverse")
    return settings


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.load(plain(read_text(path)), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f":{mark.line + 1}:{mark.column + 1}" if mark else ""
        mend = "; indent with spaces, not tabs" if "cannot start any token" in str(error) else ""
        raise TrEngineError(f"{path}{place}: {error.problem}{mend}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise TrEngineError(f"{path}: {str(error).splitlines()[0]}") from None
    if not isinstance(values, dict | None):
        raise TrEngineError(f"{path}:1: expected settings such as `gate:`, one on a line")
    return {str(key).lower(): value for key, value in (values or {}).items()}


def _located(path: Path, keys: list[str], message: str) -> TrEngineError:
    """An error on the line of the last of `keys` that the file holds."""
    lines = read_text(path).splitlines()
    found = [at for key in keys for at, line in enumerate(lines, 1) if re.match(rf"[^#]*\b{key}\s*:", line)][-1:]
    return TrEngineError(f"{path}:{found[0] if found else 1}: {message}")
