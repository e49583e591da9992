from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Workshop

import moonsite

ROVER: dict[str, Any] = {"x_m": 0, "y_m": 0, "height_m": 1.7, "heading_deg": 350, "pitch_deg": -15, "roll_deg": 4}
LANDER: dict[str, Any] = {"x_m": 900, "y_m": -400, "height_m": 300, "heading_deg": 100, "pitch_deg": -70}
TRUTH: dict[str, Any] = {"layers": "depth,class,rock,prop", "samples": 1, "bounces": 0, "time": "2026-10-18"}


@pytest.fixture(scope="module")
def stored(workshop: Workshop) -> moonsite.Site:
    return moonsite.Site(workshop.folder / "output/site")


@pytest.mark.parametrize("pose", [ROVER, LANDER])
def test_a_flash_agrees_with_a_cameras_depth_and_labels(stored: moonsite.Site, pose: dict[str, Any]) -> None:
    scan = moonsite.Lidar(stored, pattern="flash", columns=160, rows=120, max_range_m=1000).scan(**pose)
    frame = moonsite.Camera(stored, width_px=160, height_px=120, **TRUTH).render(**pose)
    v, u = np.indices(frame.depth.shape)
    seen = np.dstack([u, v, np.ones_like(u)]) @ np.linalg.inv(frame.K).T * frame.depth[..., None]
    near = np.linalg.norm(seen, axis=2) < 1000
    assert np.array_equal(scan.class_ > 0, near)
    error_m = np.linalg.norm(scan.points @ scan.lidar_to_site.T - seen @ frame.camera_to_site.T, axis=2)[near]
    print(f"{near.sum()} returns, at most {1000 * error_m.max():.3f} mm from the depth")
    assert error_m.max() < 1e-3
    assert np.allclose(np.linalg.norm(scan.points[near], axis=1), scan.range[near], rtol=1e-6)
    assert np.array_equal(scan.class_[near], frame["class"][near])
    assert np.array_equal(scan.prop[near], frame.prop[near])
    assert np.array_equal(scan.rock[near], frame.rock[near])


def test_a_spinning_beam_agrees_with_a_pixel_that_is_as_wide(stored: moonsite.Site) -> None:
    elevations = [-2, -9, -30]
    lidar = moonsite.Lidar(stored, elevations_deg=elevations, columns=36, divergence_mrad=5, y_m=-0.5)
    scan = lidar.scan(x_m=0, y_m=0, z_m=1.5, heading_deg=20)
    assert scan.position_m == pytest.approx([0, 0, 2])
    pixel = moonsite.Camera(stored, width_px=1, height_px=1, fx_px=200, **TRUTH)
    depths = np.array(
        [
            [pixel.render(x_m=0, y_m=0, z_m=2, heading_deg=h, pitch_deg=e).depth[0, 0] for h in range(-155, 200, 10)]
            for e in elevations
        ]
    )
    depths[depths > 120] = np.nan
    assert np.isfinite(depths).sum() > 60
    assert np.array_equal(np.isnan(scan.range), np.isnan(depths))
    error_m = np.nanmax(np.abs(scan.range - depths))
    print(f"at most {1000 * error_m:.2f} mm from the depth")
    assert error_m < 1e-3


def test_intensity_is_what_a_lamp_at_the_camera_would_show() -> None:
    site = moonsite.Site.create(site=(0, 180), settings={"light.colour": False})  # No Earth shines there.
    pose: dict[str, Any] = {"x_m": 0, "y_m": 0, "height_m": 2, "heading_deg": 0, "pitch_deg": -60}
    lamp = {"y_m": 0, "intensity_cd": 133800, "beam_deg": 180}  # As bright at 1 m as the Sun.
    camera = moonsite.Camera(site, width_px=48, height_px=48, lamps=[lamp], layers="radiance", samples=1, bounces=0)
    radiance = camera.render(**pose, utc="2026-10-26").radiance[..., 1]
    scan = moonsite.Lidar(site, pattern="flash", rows=48, columns=48).scan(**pose)
    beam = 2 ** -((np.arccos(scan.points[..., 0] / scan.range) / (np.pi / 2)) ** 2)
    assert np.median(np.abs(radiance * scan.range**2 / beam / scan.intensity - 1)) < 0.01


def test_a_ply_holds_the_returns_within_range(stored: moonsite.Site, tmp_path: Path) -> None:
    scan = moonsite.Lidar(stored, columns=120, divergence_mrad=20, min_range_m=4, max_range_m=9).scan(**ROVER)
    met = scan.class_ > 0
    assert 4 <= scan.range[met].min() < 4.1
    assert 8.9 < scan.range[met].max() <= 9
    scan.save(tmp_path / "scan.ply")
    header, body = (tmp_path / "scan.ply").read_bytes().split(b"end_header\n")
    types = {"float": "<f4", "uchar": "u1", "ushort": "<u2", "uint": "<u4"}
    lines = [line.split() for line in header.decode().splitlines()]
    cloud = np.frombuffer(body, [(words[2], types[words[1]]) for words in lines if words[0] == "property"])
    assert ["element", "vertex", str(met.sum())] in lines
    for channel, name in enumerate(["x", "y", "z", "range", "intensity", "class", "rock", "prop"]):
        assert np.array_equal(cloud[name], scan.array[met][:, channel])
    assert np.array_equal((cloud["ring"], cloud["column"]), np.nonzero(met))
