import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _text
from ._site import Site, core_of
from ._text import Path


class Scan:
    """A lidar's returns, by row and column of its pattern. A ray that met nothing has class 0, and NaN elsewhere.

    The lidar's axes are x forward, y left and z up.
    """

    def __init__(self, raw: _core.Scan) -> None:
        self._core = raw
        self.array: NDArray[np.float32] = np.asarray(raw.returns())
        """The scan's .npy file, whose channels are x, y, z, range, intensity, class, rock and prop."""
        self.description: dict[str, Any] = json.loads(raw.description)
        """The contents of the scan's .json."""

    @property
    def points(self) -> NDArray[np.float32]:
        """Metres in the lidar's axes, with a last axis of x, y and z."""
        return self.array[..., :3]

    @property
    def range(self) -> NDArray[np.float32]:
        """Metres along each ray."""
        return self.array[..., 3]

    @property
    def intensity(self) -> NDArray[np.float32]:
        """The reflectance back along the ray, where 1 is white Lambert paint that faces it."""
        return self.array[..., 4]

    @property
    def class_(self) -> NDArray[np.uint8]:
        """0 for no return, 1 for soil, 2 for rock and 3 for a prop."""
        return self.array[..., 5].astype(np.uint8)

    @property
    def rock(self) -> NDArray[np.float32]:
        """The rock's number, as in a camera's layer; 0 elsewhere."""
        return self.array[..., 6]

    @property
    def prop(self) -> NDArray[np.float32]:
        """The prop's number, from 1; 0 elsewhere."""
        return self.array[..., 7]

    @property
    def position_m(self) -> NDArray[np.float64]:
        """The lidar's true position, in site axes."""
        return np.array(self.description["position_m"])

    @property
    def lidar_to_site(self) -> NDArray[np.float64]:
        """The rotation from the lidar's axes to the site's."""
        return np.array(self.description["lidar_to_site"])

    def save(self, file: Path, *, force: bool = False) -> None:
        """Write a .ply or .npy file. Only with `force` is one replaced that Moonsite did not write."""
        self._core.save(_text.path(file), force)


class Lidar:
    """A spinning or flash lidar. It keeps the ground that it has seen, so use one for a whole sequence."""

    def __init__(self, site: Site, file: Path | None = None, **keys: object) -> None:
        """Take the settings in `file`, as `--lidar` does, and then `keys`, such as `pattern="flash"`."""
        self._core = _core.Lidar(core_of(site), _text.settings(keys), _text.optional_path(file))

    def scan(self, **pose: object) -> Scan:
        """The returns at a pose, given by the columns of a table of poses."""
        return Scan(self._core.scan(_text.pose(pose)))
