"""The pack.yaml of a format-1 pack in today's terms."""

from typing import Any

from tr_engine.language.settings_file import SettingsFile
from tr_engine.language.source import Mistake
from tr_engine.language.upgrading.record import record
from tr_engine.language.upgrading.retired import advice, retired


def upgrade_settings(file: SettingsFile, adding_up: tuple[str, ...], *, copied: bool) -> list[Mistake]:
    """Rewrite the file's values in memory, and return what was lost. A copy keeps only what its owner changed."""
    warnings = []
    values: dict[str, Any] = {}
    for key, value in file.values.items():
        old, row = record().settings.get(key), retired("setting", key)
        if row and not row.new:
            if value != old:
                warnings.append(file.warning((key,), f"the setting {key} is gone; {advice(row)}"))
            continue
        if copied and key in adding_up and isinstance(value, dict | list) and isinstance(old, type(value)):
            if key != "gate" and (lost := [name for name in old if name not in value]):
                message = f"a pack can only add to the shipped {key}, so these are back: {', '.join(lost)}"
                warnings.append(file.warning((key,), message))
            value = _additions(value, old) or old
        if not copied or value != old:
            values[row.new if row else key] = value
    file.values = values
    return warnings


def _additions(own: Any, old: Any) -> Any:
    if isinstance(own, dict):
        return {name: value for name, value in own.items() if value != old.get(name)}
    return [item for item in own if item not in old]
