"""Lunar terrain, cameras and lidar, as NumPy arrays.

    site = moonsite.Site.create(preset="mare", seed=7)
    camera = moonsite.Camera(site, width_px=512, height_px=512)
    frame = camera.render(x_m=40, y_m=0, heading_deg=270, pitch_deg=-20, utc="2026-10-18")
    frame.image, frame.depth

Lengths are metres, x is east and y north of the site, and heights are above the 1737.4 km sphere. Bad input raises
ValueError, and a failure of the machine OSError. Calls release the GIL, and Ctrl-C stops them.
"""

from . import _core, _numbers
from ._camera import Camera, Frame
from ._lidar import Lidar, Scan
from ._site import Site, Surface

__all__ = ["Camera", "Frame", "Lidar", "Scan", "Site", "Surface", "set_threads"]
__version__: str = _core.version


def set_threads(count: int) -> None:
    """Let each later call use at most `count` threads; 0, the default, is one for each core."""
    _core.set_threads(_numbers.count("the count of threads", count))
