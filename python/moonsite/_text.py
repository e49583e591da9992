"""Python's values as the text that the library reads, so that it checks them as it checks a file's."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

import numpy as np

Path = str | os.PathLike[str]
Time = str | date | np.datetime64


def _plain(value: object) -> object:
    if isinstance(value, date | np.datetime64 | os.PathLike):
        return word(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be a setting's value")


def word(value: object) -> str:
    """As on a command line or in a table's cell, where a list has commas. None is empty."""
    if value is None:
        return ""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, np.floating):
        return str(float(value))
    if isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0:
        return ",".join(map(word, value))
    return str(value)


def words(keys: Mapping[str, object] | None) -> list[tuple[str, str]]:
    """Options, or the columns of a pose. Those that are None are left out."""
    return [(name, word(value)) for name, value in (keys or {}).items() if value is not None]


def settings(keys: Mapping[str, object] | None) -> list[tuple[str, str]]:
    """The keys of a YAML file, whose values may be JSON. Those that are None are left out."""
    return [
        (name, json.dumps(value, ensure_ascii=False, default=_plain))
        for name, value in (keys or {}).items()
        if value is not None
    ]


def listed(values: Any) -> list[Any]:
    """None, one value or several, as a list."""
    if values is None:
        return []
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
