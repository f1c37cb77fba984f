"""Checks tables from TOML against typed classes, with messages that name the file, the key and the nearest name."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

from hwr.errors import ProfileError, unknown

T = TypeVar("T", bound=msgspec.Struct)


def convert_value(value: Any, kind: Any, where: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ProfileError(f"{where}: {error}") from error


def convert_table(
    table: Mapping[str, Any], cls: type[T], where: str, convert: Callable[[Any, Any, str], Any] = convert_value
) -> T:
    """An instance of `cls`. `where` starts each message, and ends in the table's own key and a dot if it has one."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(cls)}
    for key in table:
        if key not in fields:
            raise ProfileError(f"{where}{key}: {unknown('option', key, fields)}")
    for key, field in fields.items():
        if field.required and key not in table:
            raise ProfileError(f"{where}{key}: this option must be given")
    values = {fields[key].name: convert(value, fields[key].type, where + key) for key, value in table.items()}
    try:
        return cls(**values)
    except ValueError as error:  # from `__post_init__`, for options that do not go together
        raise ProfileError(f"{where.rstrip('.: ')}: {error}") from error
