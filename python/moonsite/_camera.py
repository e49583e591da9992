import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers, _text
from ._site import Site, core_of
from ._text import Path, Time


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """What one camera saw. Each layer is an attribute, as in `frame.depth`, and an item, as in `frame["class"]`."""

    camera: str
    """Its name in the rig, such as "left"."""
    layers: dict[str, NDArray[Any]]
    """The arrays that `render-view` writes, by their names in `--layers`."""
    description: dict[str, Any]
    """The contents of the frame's .json."""
    features: dict[str, Any] | None
    """The rocks and craters in view, if the layer `features` was asked for."""
    _rig: tuple["Frame", ...] = field(default=())

    def __repr__(self) -> str:
        return f"<moonsite.Frame of the camera {self.camera!r}, with {', '.join(self.layers)}>"

    def __getitem__(self, layer: str) -> NDArray[Any]:
        return self.layers[layer]

    def __getattr__(self, layer: str) -> NDArray[Any]:
        layers: dict[str, NDArray[Any]] = vars(self).get("layers", {})
        if layer not in layers:
            raise AttributeError(f"the frame has no layer {layer!r}; Camera(layers=...) chose {', '.join(layers)}")
        return layers[layer]

    @property
    def cameras(self) -> dict[str, "Frame"]:
        """The frames of all the rig's cameras at this pose, as in `frame.cameras["right"]`."""
        return {frame.camera: replace(frame, _rig=self._rig) for frame in self._rig}

    @property
    def K(self) -> NDArray[np.float64]:
        """The matrix of intrinsics."""
        return np.array(self.description["K"])

    @property
    def position_m(self) -> NDArray[np.float64]:
        """The camera's true position, in site axes."""
        return np.array(self.description["position_m"])

    @property
    def camera_to_site(self) -> NDArray[np.float64]:
        """The rotation from the camera's axes, which are OpenCV's, to the site's."""
        return np.array(self.description["camera_to_site"])


def _frame(raw: _core.Frame) -> Frame:
    layers = {name: np.asarray(values) for name, values in raw.layers()}
    return Frame(raw.camera, layers, json.loads(raw.description), json.loads(raw.features or "null"))


class Camera:
    """A rig of one or more cameras. It keeps the ground that it has seen, so use one for a whole sequence."""

    def __init__(
        self,
        site: Site,
        file: Path | Iterable[Path] | None = None,
        *,
        layers: str | Iterable[str] | None = None,
        samples: int | None = None,
        bounces: int | None = None,
        exposure: str | float | None = None,
        time: Time | None = None,
        **rig: object,
    ) -> None:
        """Take a rig or calibrations from `file`, as `--camera` does, and then a rig's keys, such as `fx_px=305`.

        The other arguments are `render-view`'s options. `time` is that of poses without `utc`.
        """
        self._core = _core.Camera(
            core_of(site),
            _text.settings(rig),
            _text.paths(file),
            _text.word(layers),
            _numbers.optional_count("samples", samples),
            _numbers.optional_count("bounces", bounces),
            _text.word(exposure),
            _text.word(time),
        )
        for notice in self._core.notices():
            warnings.warn(notice, stacklevel=2)

    def render(
        self,
        *,
        number: int | None = None,
        next_pose: Mapping[str, object] | None = None,
        previous_pose: Mapping[str, object] | None = None,
        **pose: Any,
    ) -> Frame:
        """The first camera's frame at a pose, given by the columns of a table of poses; `cameras` has the others.

        `number` seeds a sensor's noise, and by default counts this camera's frames from 0. Flow and motion blur lead
        to `next_pose`; without one, motion blur comes from `previous_pose`.
        """
        number = _numbers.optional_count("number", number)
        raw = self._core.render(_text.pose(pose), number, _text.pose(next_pose), _text.pose(previous_pose))
        frames = tuple(map(_frame, raw))
        return replace(frames[0], _rig=frames)
