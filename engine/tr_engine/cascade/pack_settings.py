"""pack.yaml: the gate, profiles and labels of a rule pack."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from tr_engine.errors import did_you_mean, too_new, with_mend
from tr_engine.language.settings_file import Keys, SettingsFile
from tr_engine.language.source import RuleError
from tr_engine.locations import SHIPPED, SHIPPED_CORPUS, SHIPPED_RULES

#: docs/compatibility.md says which changes raise it.
FORMAT_VERSION = 2
POINT_CONSTRAINT = r"^\s*([AB])\.(start|end)\s*(<=|<|=)\s*([AB])\.(start|end)\s*$"

#: A pack adds to these, since the rules below it rely on what they hold. Any other setting replaces the one below.
ADDING_UP = ("gate", "profiles", "event_types", "relations")
_WANTED = {
    "gate": "indented lines such as `accuracy: 0.75` and `cases: 5`, with a space after the colon",
    "accuracy": "a share from 0 to 1, as in 0.75, or a percentage, as in 75%",
    "cases": "a whole number, 1 or more",
    "profiles": "indented lines such as `clinical: Hospital notes.`",
    "event_types": "a list, as in [PROBLEM, TEST]",
    "accents": "`ignore` or `keep`",
    "means": "a list of comparisons, as in [A.end < B.start]",
}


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
    histories: list[str] = []
    #: The paths of the corpora that it is ranked on.
    corpus: list[str] = []
    accents: Literal["keep", "ignore"] = "keep"
    #: That of the lowest pack, which decides what the stack must define.
    format: int = FORMAT_VERSION

    @property
    def ignores_accents(self) -> bool:
        """Whether "é" is read as "e"."""
        return self.accents == "ignore"


def read_settings(path: Path) -> PackSettings:
    """The settings in one file. A key that it leaves out gives the shipped setting."""
    return merged_settings([SettingsFile(path)])


def merged_settings(files: Sequence[SettingsFile | None]) -> PackSettings:
    """The settings of a stack of packs, lowest first. None stands for a pack with no pack.yaml."""
    lowest = files[0]
    shipped = lowest if lowest and lowest.path == SHIPPED_RULES / "pack.yaml" else None
    file = shipped or SettingsFile(SHIPPED_RULES / "pack.yaml")
    values = file.values | {"format": format_of(lowest) if lowest else 1}
    settings = None
    for level, own in enumerate(files):
        if own:
            for key, value in own.values.items():
                if key not in ("format", "extends"):
                    values[key] = _added(values.get(key), value) if level and key in ADDING_UP else value
            if "corpus" in own.values:
                values["corpus"] = [str(path.absolute()) for path in named_paths(own, "corpus", SHIPPED_CORPUS)]
            settings = _checked(own, values)
    return settings or _checked(file, values)


def named_paths(file: SettingsFile, key: str, shipped: Path) -> list[Path]:
    """The one path or several that a setting names, counted from the file's folder."""
    names = file.values.get(key, [])
    names = names if isinstance(names, list) else [names]
    if not all(name and isinstance(name, str) for name in names):
        raise file.error((key,), f"{key} takes `{SHIPPED}`, a path, or a list of them, as in [{SHIPPED}, ../ours]")
    return [shipped if name == SHIPPED else file.path.parent / os.path.expanduser(name) for name in names]  # noqa: PTH111


def _added(below: Any, own: Any) -> Any:
    if isinstance(below, dict) and isinstance(own, dict):
        return below | own
    if isinstance(below, list) and isinstance(own, list):
        return below + [item for item in own if item not in below]
    return own


def _checked(file: SettingsFile, values: dict[str, Any]) -> PackSettings:
    if isinstance(gate := values["gate"], dict) and isinstance(written := gate.get("accuracy"), str):
        values["gate"] = gate | {"accuracy": _fraction(written)}
    try:
        settings = msgspec.convert(values, PackSettings, strict=False)
    except msgspec.ValidationError as error:
        raise _explained(file, values, str(error)) from None
    _check_names(file, settings)
    return settings


def _check_names(file: SettingsFile, settings: PackSettings) -> None:
    """Refuse a name that another setting should declare, since a mistyped one would change answers in silence."""

    def check(keys: Keys, name: str, known: Collection[str], what: str) -> None:
        if name not in known:
            raise file.error(keys, with_mend(f"{keys[-1]} names {name}, which is no {what}", name, known))

    for name in file.values.get("one_day_types", ()):
        check(("one_day_types",), name, settings.event_types, "event type")
    for name in file.values.get("histories", ()):
        check(("histories",), name, settings.profiles, "profile")
    for name, relation in settings.relations.items():
        check(("relations", name, "merge"), relation.merge, settings.relations, "relation")
        check(keys := ("relations", name, "inverse"), relation.inverse, settings.relations, "relation")
        if settings.relations[relation.inverse].inverse != name:
            raise file.error(keys, f"{name} and {relation.inverse} must each name the other as inverse")


def format_of(file: SettingsFile) -> int:
    """The format that a pack states. One that states none has format 1, unless it says `extends`."""
    written = str(file.values.get("format", 2 if "extends" in file.values else 1))
    if not re.fullmatch(r"[1-9]\d{0,5}", written):
        raise file.error(("format",), f"format takes a whole number; write `format: {FORMAT_VERSION}`")
    if int(written) > FORMAT_VERSION:
        raise file.error(("format",), too_new("pack", int(written), FORMAT_VERSION))
    return int(written)


def _fraction(written: str) -> float | str:
    """0.75, .75, 0,75 and 75% are one number."""
    if not (found := re.fullmatch(r"(\d*[.,]?\d+)\s*(%?)", written)):
        return written
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1)


def _explained(file: SettingsFile, values: dict[str, Any], complaint: str) -> RuleError:
    """The validator's complaint, in a linguist's terms and at its place."""
    problem, _, where = complaint.partition(" - at ")
    keys = re.findall(r"\.(\w+)", where)
    if "[...]" in where and keys[0] == "relations":
        keys.insert(1, next(name for name, value in values["relations"].items() if not _is_relation(value)))
    if unknown := re.search("unknown field `(.*)`", problem):
        holder = {"gate": GateSettings, "relations": Relation}.get(keys[0], PackSettings) if keys else PackSettings
        mend = did_you_mean(unknown[1], [*holder.__struct_fields__, *([] if keys else ["extends"])])
        return file.error((*keys, unknown[1]), f"unknown setting {unknown[1]}; {mend}")
    wanted = _WANTED.get(keys[-1])
    return file.error(tuple(keys), f"{keys[-1]} takes {wanted}" if wanted else f"{keys[-1]}: {problem.lower()}")


def _is_relation(value: object) -> bool:
    try:
        msgspec.convert(value, Relation)
    except msgspec.ValidationError:
        return False
    return True
