"""Label mappings between other formats and ours, from mappings.yaml and a user's own file."""

from collections.abc import Collection
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml

from tr_engine.errors import InputError, did_you_mean
from tr_engine.formats.labels import MODALITIES, POLARITIES, TIME_TYPES
from tr_engine.formats.options import ReadOptions
from tr_engine.locations import SHIPPED_RULES
from tr_engine.support.files import read_text

_SHIPPED = Path(__file__).with_name("mappings.yaml")
_TABLES = ("times", "events", "relations", "polarity", "modality", "mods")
_SHAPES: dict[str, type] = {
    **dict.fromkeys((*_TABLES, "write", "attributes", "event_defaults"), dict),
    **dict.fromkeys(("ignored", "optional", "same_event"), list),
    **dict.fromkeys(("coarse", "links_complete", "trust_values", "merge_labels"), bool),
}
_SHAPE_NAMES = {dict: "a table of `label: label`", list: "a list", bool: "true or false"}


class Mapping:
    """One format's mapping. Labels are looked up without regard to capitals."""

    def __init__(self, format_name: str, options: ReadOptions) -> None:
        self.settings = _load(_SHIPPED)[format_name]
        pack = _shipped_pack()
        self._own: dict[str, Collection[str]] = {
            "times": TIME_TYPES,
            "events": pack["event_types"] if options.event_types is None else options.event_types,
            "relations": pack["relations"] if options.relations is None else options.relations,
            "polarity": POLARITIES,
            "modality": MODALITIES,
            "mods": (),
        }
        self._tables: dict[str, dict[str, str | None]] = {
            table: {label.upper(): label for label in own} for table, own in self._own.items()
        }
        self._ignored: set[str] = set()
        self.date_order = options.date_order
        self._add(self.settings)
        if options.mapping:
            replacements = _load(Path(options.mapping)).get(format_name, {})
            self._add(replacements)
            self.settings = _merged(self.settings, replacements)

    def _add(self, settings: dict[str, Any]) -> None:
        ignored = {str(label).upper() for label in settings.get("ignored", ())}
        entries = {table: {str(k).upper(): v for k, v in settings.get(table, {}).items()} for table in _TABLES}
        spans = entries["times"].keys() | entries["events"].keys()
        self._ignored = (self._ignored - spans - entries["relations"].keys()) | ignored
        for table, known in self._tables.items():
            for label in ignored | (spans if table in ("times", "events") else set()):
                known.pop(label, None)
            known.update(entries[table])

    def knows(self, table: str, label: str) -> bool:
        """Whether the label is in the table, or is one of ours."""
        return label.upper() in self._tables[table]

    def ours(self, table: str, label: str) -> str | None:
        """Our label for one of the other format's, if there is one."""
        return self._tables[table].get(label.upper())

    def theirs(self, table: str, label: str | None, default: str = "") -> str:
        """The label to write for one of ours."""
        written = self.settings.get("write", {}).get(table, {})
        if table == "relations" and label not in written and self.settings.get("merge_labels"):
            label = _shipped_pack()["relations"].get(label, {}).get("merge", label)
        return str(written.get(label, label) or default)

    def written(self, table: str) -> list[str]:
        """Each label that may be written for ours."""
        return list(dict.fromkeys(self.theirs(table, label) for label in self._own[table]))

    def ignores(self, label: str) -> bool:
        """Whether the type is left out on purpose."""
        return label.upper() in self._ignored

    def lists(self, setting: str, label: str) -> bool:
        """Whether the label is in a list such as `optional`."""
        return any(str(listed).upper() == label.upper() for listed in self.settings.get(setting, ()))


def check_mapping(path: Path) -> None:
    """Raise InputError unless the file is a usable mapping."""
    _load(Path(path))


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    nested = {key: _merged(base.get(key, {}), value) for key, value in changes.items() if isinstance(value, dict)}
    return base | changes | nested


@cache
def _shipped_pack() -> Any:
    return yaml.safe_load(read_text(SHIPPED_RULES / "pack.yaml"))


def _load(path: Path) -> dict[str, dict[str, Any]]:
    return _parse(read_text(path), path)


@lru_cache(maxsize=8)
def _parse(source: str, path: Path) -> dict[str, dict[str, Any]]:
    try:
        content = yaml.safe_load(source) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", "it cannot be parsed")
        raise InputError(f"{path}:{mark.line + 1 if mark else 1}: not valid YAML ({cause})") from None
    if path != _SHIPPED:
        _check_keys(content, dict.fromkeys(_load(_SHIPPED), dict), f"{path}")
        for name, settings in content.items():
            _check_settings(settings, f"{path}: {name}")
    return content


def _check_settings(settings: dict[str, Any], where: str) -> None:
    _check_keys(settings, _SHAPES, where)
    _check_keys(settings.get("write", {}), dict.fromkeys(_TABLES, dict), f"{where}: write")
    for name, values in (
        ("event_defaults", settings.get("event_defaults", {})),
        *settings.get("attributes", {}).items(),
    ):
        _check_keys(values, {"polarity": str, "modality": str}, f"{where}: {name}")
    for table in _TABLES:
        for label, ours in settings.get(table, {}).items():
            if not (isinstance(ours, str) or (ours is None and table == "events")):
                raise InputError(f"{where}: {table}: {label} needs one of our labels; to drop it, list it in `ignored`")


def _check_keys(table: Any, shapes: dict[str, type], where: str) -> None:
    if not isinstance(table, dict):
        raise InputError(f"{where}: expected a table with keys among {', '.join(shapes)}")
    for key, value in table.items():
        if key not in shapes:
            raise InputError(f"{where}: unknown key {key}; {did_you_mean(str(key), shapes)}")
        if not isinstance(value, shapes[key]):
            raise InputError(f"{where}: {key} must be {_SHAPE_NAMES.get(shapes[key], 'a label')}")
