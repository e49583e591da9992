"""Python's values as the text that the library reads, so that it checks them as it checks a file's."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import islice
from typing import Any

import numpy as np

Path = str | os.PathLike[str]
Time = str | date | np.datetime64


# Of times, files or layers in one argument. It also ends an iterator that never would.
_MOST_VALUES = 1_000_000


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _given(keys: Mapping[str, object] | None) -> dict[str, object]:
    """Without those that are None."""
    if keys is None:
        return {}
    if not hasattr(keys, "items"):
        raise TypeError(f"settings and poses are given as a dict, not as {type(keys).__name__}")
    return {str(name): value for name, value in keys.items() if value is not None}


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
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, np.floating):
        return str(float(value))
    if _is_several(value):
        return ",".join(map(word, listed(value)))
    return str(value)


def words(keys: Mapping[str, object] | None) -> list[tuple[str, str]]:
    """A command's options."""
    return [(name, word(value)) for name, value in _given(keys).items()]


def pose(columns: Mapping[str, object] | None) -> list[tuple[str, str]]:
    """A row of a table. A list in a cell would be read as one number: [1, 5] as 1,5."""
    cells = {name: listed(value) for name, value in _given(columns).items()}
    for name, values in cells.items():
        if np.size(values) != 1:
            raise TypeError(f"{name} must be one value, since a call takes one pose")
    return words(cells)


def path(value: Path) -> str:
    """An empty one is usually a variable that was never set."""
    name = os.fsdecode(value)
    if not name or "\0" in name:
        raise ValueError(f"{name!r} is not the name of a file or a folder")
    return name


def optional_path(value: Path | None) -> str | None:
    return None if value is None else path(value)


def paths(values: Path | Iterable[Path] | None) -> list[str]:
    return [path(value) for value in listed(values)]


def place(site: object) -> str:
    """A name, or a latitude and a longitude."""
    parts = listed(site)
    if _is_several(site) and len(parts) != 2:
        raise ValueError(f"site must be a name, or a latitude and a longitude, not {site!r}")
    return word(parts)


def settings(keys: Mapping[str, object] | None) -> list[tuple[str, str]]:
    """The keys of a YAML file, whose values may be JSON."""
    return [(name, json.dumps(value, ensure_ascii=False, default=_plain)) for name, value in _given(keys).items()]


def listed(values: Any) -> list[Any]:
    """None, one value or several, as a list."""
    if values is None:
        return []
    if not _is_several(values):
        return [values]
    found = list(islice(values, _MOST_VALUES + 1))
    if len(found) > _MOST_VALUES:
        raise ValueError(f"an argument is over the limit of {_MOST_VALUES} values")
    return found
