"""Reading a TOML or JSON table into a Struct, with errors that name the faulty setting."""

from difflib import get_close_matches
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import fields

from ptnlp.files.errors import UserError

Settings = TypeVar("Settings", bound=Struct)
TYPE_NAMES = {int: "a whole number", float: "a number", str: "a string", bool: "true or false"}


def parse_settings(kind: type[Settings], table: dict[str, Any]) -> Settings:
    settings: Settings = _parse(kind, table, "")
    return settings


def _parse(kind: Any, value: Any, key: str) -> Any:
    """msgspec gets one value at a time, since its errors do not name a dictionary's keys."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        # TOML has no null, so `false` turns an optional part off.
        return None if value is None or value is False else _parse(arguments[0], value, key)
    if origin is list:
        items = value if isinstance(value, list) else [value]
        return [_parse(arguments[0], item, f"{key}.{i}") for i, item in enumerate(items)]
    if origin is dict and isinstance(value, dict):
        return {name: _parse(arguments[1], item, f"{key}.{name}") for name, item in value.items()}
    if _is_struct(kind) and isinstance(value, dict):
        return _parse_struct(kind, value, key and f"{key}.")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise UserError(f"the setting {key} must be {_expected(kind, value)}") from None


def _parse_struct(kind: Any, table: dict[str, Any], prefix: str) -> Any:
    types = {field.name: field.type for field in fields(kind)}
    if unknown := [prefix + name for name in table if name not in types]:
        nearest = get_close_matches(unknown[0], _dotted_keys(kind, prefix), 1, 0)[0]
        raise UserError(f"unknown setting {unknown[0]}; the nearest is {nearest}")
    if missing := [x.name for x in fields(kind) if x.required and x.name not in table]:
        raise UserError(f"the setting {prefix}{missing[0]} must be given")
    return kind(**{name: _parse(types[name], x, prefix + name) for name, x in table.items()})


def _expected(kind: Any, value: Any) -> str:
    if get_origin(kind) is Literal:
        return f"one of {', '.join(get_args(kind))}"
    base, *bounds = get_args(kind) if hasattr(kind, "__metadata__") else [kind]
    if not bounds or type(value) not in (base, int):
        return TYPE_NAMES.get(base, "a table")
    low, high = bounds[0].ge, bounds[0].le
    return f"at least {low}" if high is None else f"from {low} to {high}"


def _dotted_keys(kind: Any, prefix: str) -> list[str]:
    keys = []
    for field in fields(kind):
        keys.append(prefix + field.name)
        inner = get_args(field.type)[0] if get_origin(field.type) is UnionType else field.type
        if _is_struct(inner):
            keys += _dotted_keys(inner, f"{prefix}{field.name}.")
    return keys


def _is_struct(kind: Any) -> bool:
    return hasattr(kind, "__struct_fields__")
