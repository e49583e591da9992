"""Arguments that reach the library as numbers. The bindings would refuse a bad one without saying which it is."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_LARGEST_INT = 2**31 - 1


def count(name: str, value: int) -> int:
    """A whole number that is not negative, and that C++ can hold."""
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not 0 <= int(value) <= _LARGEST_INT:
        raise ValueError(f"{name} is {value}, which is {'negative' if int(value) < 0 else 'too large'}")
    return int(value)


def optional_count(name: str, value: int | None) -> int | None:
    return None if value is None else count(name, value)


def reals(name: str, values: ArrayLike) -> NDArray[Any]:
    """NumPy would turn dates, truth values and complex numbers into floats too, and drop a mask."""
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise ValueError(f"{name} has masked values; leave them out")
    array = np.asarray(values)
    if array.dtype.kind not in "iufO":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def length(name: str, value: float) -> float:
    array = reals(name, value)
    if array.ndim != 0 or value is None:
        raise TypeError(f"{name} must be one number of metres, not {value!r}")
    return float(array)


def window(edges: ArrayLike) -> list[float]:
    array = reals("window", edges)
    if array.shape != (4,):
        raise ValueError(f"window must be (west, south, east, north), not {edges!r}")
    return [length("each edge of window", edge) for edge in array]
