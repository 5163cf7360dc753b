"""A YAML file of settings, read as plain texts, lists and maps that remember their place."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from tr_engine.language.source import WARNING, Mistake, RuleError
from tr_engine.language.tokens import plain
from tr_engine.support import limits
from tr_engine.support.files import read_text

Keys = tuple[str, ...]

# The keys under these are the user's own names. All others are settings, whose case does not count.
_NAMED = (("profiles",), ("relations",))


class SettingsFile:
    """Built from the parser's events, since loading YAML would keep the last of two equal keys in silence."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = plain(read_text(path))
        self._lines = text.expandtabs(4).splitlines()
        self._places: dict[Keys, Any] = {}
        events = yaml.parse("\n".join(self._lines), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        try:
            values = [self._value(it, events, ()) for it in events if isinstance(it, yaml.NodeEvent)]
        except yaml.MarkedYAMLError as error:
            mend = "indent with spaces alone, and no tabs" if "\n\t" in text else "check the indents and colons"
            raise self._error_at(error.problem_mark, f"{error.problem}; {mend}") from None
        except yaml.YAMLError as error:
            raise self._error_at(None, str(error).splitlines()[0]) from None
        values = [value for value in values if value != ""]
        if len(values) > 1 or not all(isinstance(value, dict) for value in values):
            raise self._error_at(None, "expected one run of settings such as `gate:`, with a space after each colon")
        self.values: dict[str, Any] = values[0] if values else {}

    def error(self, keys: Keys, message: str) -> RuleError:
        """An error at a key, or at the nearest one above it that the file holds."""
        held = (keys[:count] for count in range(len(keys), 0, -1) if keys[:count] in self._places)
        return self._error_at(self._places.get(next(held, ())), message)

    def warning(self, keys: Keys, message: str) -> Mistake:
        """A warning at a key."""
        return replace(self.error(keys, message).mistakes[0], severity=WARNING)

    def _error_at(self, mark: Any, message: str) -> RuleError:
        line, column = (mark.line, mark.column) if mark else (0, 0)
        shown = self._lines[line] if line < len(self._lines) else ""
        return RuleError([Mistake(self.path, line + 1, column + 1, message.rstrip("; "), shown)])

    def _value(self, event: yaml.Event, events: Iterator[yaml.Event], keys: Keys) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            return "" if event.value in ("~", "null") else event.value
        if isinstance(event, yaml.AliasEvent) or len(keys) > limits.SETTINGS_NESTING:
            raise self._error_at(
                event.start_mark,
                f"write the setting out, with no alias and at most {limits.SETTINGS_NESTING} levels of nesting",
            )
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._value(item, events, (*keys, "")) for item in _items(events)]
        values = {}
        for item in _items(events):
            if not isinstance(item, yaml.ScalarEvent):
                raise self._error_at(item.start_mark, "expected the name of a setting")
            key = item.value if keys in _NAMED else item.value.lower().replace(" ", "_").replace("-", "_")
            if key in values:
                first = self._places[*keys, key].line + 1
                raise self._error_at(item.start_mark, f"{key} is already set on line {first}; keep one of the two")
            self._places[*keys, key] = item.start_mark
            values[key] = self._value(next(events), events, (*keys, key))
        # A setting left blank is one left out.
        return {key: value for key, value in values.items() if value != "" or keys in _NAMED}


def _items(events: Iterator[yaml.Event]) -> Iterator[yaml.Event]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield event
