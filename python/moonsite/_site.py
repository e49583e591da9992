import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _numbers, _text
from ._text import Path, Time

# A call of `at` takes about 130 bytes a point.
_MOST_POINTS = 50_000_000


class Surface(NamedTuple):
    """The ground at some points."""

    height: NDArray[np.float64]
    """Above the sphere, with rocks, in the shape of the points."""
    normal: NDArray[np.float64]
    """Unit vectors, with a last axis of east, north and up."""


def _table(columns: Iterable[tuple[str, object]]) -> NDArray[np.void]:
    arrays = {name: np.asarray(values) for name, values in columns}
    table = np.empty(len(next(iter(arrays.values()))), [(name, a.dtype) for name, a in arrays.items()])
    for name, values in arrays.items():
        table[name] = values
    return table


class Site:
    """A place on the Moon. A window is (west, south, east, north), within 500 km of it."""

    def __init__(self, folder: Path) -> None:
        """Open a folder that `gen-terrain` or `save` made."""
        self._core = _core.Site(_text.path(folder))

    @classmethod
    def create(
        cls,
        *,
        preset: str | None = None,
        seed: int | None = None,
        site: str | tuple[float, float] | None = None,
        dems: Path | Iterable[Path] | None = None,
        albedo: Path | Iterable[Path] | None = None,
        config: Path | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> "Site":
        """Make a site in memory, from `gen-terrain`'s options.

        `site` is a name, or latitude and longitude. `settings` are those of `--set`, as in {"rocks.cover": 0.04}.
        """
        made = cls.__new__(cls)
        made._core = _core.Site.create(
            _text.word(preset),
            _text.word(seed),
            _text.place(site),
            _text.optional_path(config),
            [os.fsencode(file) for file in _text.paths(dems)],
            [os.fsencode(file) for file in _text.paths(albedo)],
            _text.settings(settings),
        )
        return made

    def __repr__(self) -> str:
        return f"<moonsite.Site at {self.latitude_deg}, {self.longitude_deg}>"

    @property
    def latitude_deg(self) -> float:
        """Degrees north."""
        return self._core.latitude_deg()

    @property
    def longitude_deg(self) -> float:
        """Degrees east."""
        return self._core.longitude_deg()

    @property
    def origin_height(self) -> float:
        """The height of the ground at the site itself, where site axes have their origin."""
        return self._core.origin_height()

    def heights(
        self, window: Sequence[float], resolution: float = 0.125, dtype: DTypeLike | None = None
    ) -> NDArray[np.floating[Any]]:
        """The pixels that `export-terrain` writes, north row first.

        By default they are float32, unless that is too coarse for the site's altitude.
        """
        if dtype is not None and np.dtype(dtype).kind != "f":
            raise TypeError(f"dtype must be a floating-point type, not {np.dtype(dtype)}")
        resolution = _numbers.length("resolution", resolution)
        values = np.asarray(self._core.heights(_numbers.window(window), resolution))
        usual = np.float64 if self._core.needs_float64(resolution) else np.float32
        return values.astype(usual if dtype is None else dtype, copy=False)

    def at(self, x: ArrayLike, y: ArrayLike, resolution: float = 0.125) -> Surface:
        """The height and normal at up to 50 million points, bilinear between the texels of that resolution."""
        east, north = np.broadcast_arrays(_numbers.reals("x", x), _numbers.reals("y", y))
        if east.size > _MOST_POINTS:
            raise ValueError(f"x and y make {east.shape} points, and the limit is {_MOST_POINTS}")
        xs, ys = (axis.astype(np.float64, order="C").ravel() for axis in (east, north))
        height, normal = self._core.at(xs, ys, _numbers.length("resolution", resolution))
        return Surface(np.asarray(height).reshape(east.shape)[()], np.asarray(normal).reshape(*east.shape, 3))

    def craters(self, window: Sequence[float], min_diameter: float = 0) -> NDArray[np.void]:
        """Those centred in the window, with fields x_m, y_m, diameter_m, fresh_depth_m, wear, age_myr and id."""
        return _table(self._core.craters(_numbers.window(window), _numbers.length("min_diameter", min_diameter)))

    def rocks(self, window: Sequence[float], min_diameter: float = 0) -> NDArray[np.void]:
        """Those centred in the window, with fields x_m, y_m, diameter_m, height_m and id."""
        return _table(self._core.rocks(_numbers.window(window), _numbers.length("min_diameter", min_diameter)))

    def sky(self, times: Time | Iterable[Time]) -> NDArray[np.void]:
        """A row for each time, which is UTC, "morning", "noon", "evening", "night" or "START/END/STEP".

        The fields are utc, and after sun_ and earth_ each: azimuth_deg, elevation_deg, distance_km and visible, the
        part of the disk that is above the rover's skyline and is not eclipsed.
        """
        utc, columns = self._core.sky([_text.word(time) for time in _text.listed(times)])
        return _table([("utc", np.array(utc, "datetime64[us]")), *columns])

    def save(self, folder: Path, *, force: bool = False) -> str:
        """Write the site folder, as `gen-terrain` does, and return its summary.

        Only with `force` is a file replaced that Moonsite did not write.
        """
        return self._core.save(_text.path(folder), force)

    def export(self, out: Path, *, force: bool = False, **options: object) -> str:
        """Write what `export-terrain` writes, and return its summary.

        The options are that command's, as in export("rocks.csv", layer="rocks", min_diameter=0.3).
        """
        return self._core.export(_text.path(out), _text.words(options), force)


def core_of(site: Site) -> _core.Site:
    if not isinstance(site, Site):
        raise TypeError(f"site must be a moonsite.Site, not a {type(site).__name__}")
    return site._core
