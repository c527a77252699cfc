"""Tables of TOML or JSON as dataclasses, checked key by key."""

from dataclasses import MISSING, field, fields, is_dataclass
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from ptnlp.files.errors import UserError

T = TypeVar("T")
TYPE_NAMES = {int: "a whole number", float: "a number", str: "a string", bool: "true or false"}


def bounded(default: T, low: float, high: float = float("inf")) -> T:
    """A dataclass field for a number from `low` to `high`."""
    return field(default=default, metadata={"bounds": (low, high)})


def parse_settings(kind: type[T], table: dict[str, Any]) -> T:
    settings: T = _parse(kind, table, "")
    return settings


def _parse(kind: Any, value: Any, key: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        # TOML has no null, so `false` turns an optional part off.
        if value is None or value is False:
            return None
        return _parse(next(a for a in arguments if a is not NoneType), value, key)
    if origin is Literal:
        _require(value in arguments, key, f"one of {', '.join(arguments)}")
        return value
    if origin is list:
        items = value if isinstance(value, list) else [value]
        return [_parse(arguments[0], item, f"{key}.{i}") for i, item in enumerate(items)]
    if origin is dict or is_dataclass(kind):
        _require(isinstance(value, dict), key, "a table")
        if origin is dict:
            return {k: _parse(arguments[1], item, f"{key}.{k}") for k, item in value.items()}
        return _parse_dataclass(kind, value, f"{key}." if key else "")
    _require(type(value) is kind or (kind, type(value)) == (float, int), key, TYPE_NAMES[kind])
    return kind(value)


def _parse_dataclass(kind: Any, table: dict[str, Any], prefix: str) -> Any:
    hints = get_type_hints(kind)
    for name in table:
        if name not in hints:
            nearest = get_close_matches(prefix + name, _all_keys(kind, prefix), 1, 0)[0]
            raise UserError(f"unknown setting {prefix}{name}; the nearest is {nearest}")
    values = {name: _parse(hints[name], value, prefix + name) for name, value in table.items()}
    for known in fields(kind):
        key = prefix + known.name
        if known.name not in values:
            _require((known.default, known.default_factory) != (MISSING, MISSING), key, "given")
        elif "bounds" in known.metadata:
            low, high = known.metadata["bounds"]
            expected = f"at least {low}" if high == float("inf") else f"from {low} to {high}"
            _require(low <= values[known.name] <= high, key, expected)
    return kind(**values)


def _all_keys(kind: Any, prefix: str) -> list[str]:
    keys = []
    for name, hint in get_type_hints(kind).items():
        keys.append(prefix + name)
        inner = get_args(hint)[0] if get_origin(hint) is UnionType else hint
        if is_dataclass(inner):
            keys += _all_keys(inner, f"{prefix}{name}.")
    return keys


def _require(condition: bool, key: str, expected: str) -> None:
    if not condition:
        raise UserError(f"the setting {key} must be {expected}")
