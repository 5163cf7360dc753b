"""Arrow types and rows for the data model, drawn from its dataclasses. It needs pyarrow."""

from dataclasses import asdict, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import pyarrow

_SCALARS = {str: pyarrow.string(), int: pyarrow.int32(), float: pyarrow.float64(), bool: pyarrow.bool_()}


def struct_of(kind: type, names: tuple[str, ...] | None = None) -> Any:
    """The Arrow struct of these fields and properties of a dataclass. By default, all fields but `extra`."""
    hints = get_type_hints(kind)
    names = names or tuple(field.name for field in fields(kind) if field.name != "extra")
    return pyarrow.struct(
        [(name, _type_of(hints.get(name) or get_type_hints(getattr(kind, name).fget)["return"])) for name in names]
    )


def row_of(item: object, struct: Any) -> dict[str, Any]:
    """An instance as a value of the struct."""
    return {field.name: _plain(getattr(item, field.name)) for field in struct}


def _type_of(hint: Any) -> Any:
    container, parts = get_origin(hint), [part for part in get_args(hint) if part is not NoneType]
    if container is UnionType:
        (only,) = parts
        return _type_of(only)
    if container in (list, dict):
        return (pyarrow.list_ if container is list else pyarrow.map_)(*map(_type_of, parts))
    return _SCALARS[hint] if hint in _SCALARS else struct_of(hint)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return list(value.items())
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
