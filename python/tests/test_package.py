"""What a Python programmer expects of any package: shapes, exceptions, threads, Ctrl-C and worker processes."""

import itertools
import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, cast

import numpy as np
import pytest
from conftest import SMALL, Workshop

import moonsite

POSE: dict[str, Any] = {"x_m": 1, "y_m": 2, "heading_deg": 30, "pitch_deg": -20, "utc": "2026-10-18"}


def pose(**changes: Any) -> dict[str, Any]:
    return POSE | changes


def small_camera(site: moonsite.Site, **more: Any) -> moonsite.Camera:
    return moonsite.Camera(site, width_px=32, height_px=24, **more)


def test_points_at_texel_centres_are_the_heights(plain: moonsite.Site) -> None:
    heights = plain.heights((-20, -4, 20, 4), 0.125, np.float64)
    x, y = -20 + 0.125 * (np.arange(320) + 0.5), 4 - 0.125 * (np.arange(64) + 0.5)
    height, normal = plain.at(x, y[:, None])
    assert np.array_equal(height, heights)
    south, east = np.gradient(heights, 0.125)
    assert np.allclose((normal[..., :2] / normal[..., 2:])[1:-1, 1:-1], np.dstack([-east, south])[1:-1, 1:-1])


def test_a_point_does_not_depend_on_the_others(plain: moonsite.Site) -> None:
    x, y = np.random.default_rng(0).uniform(-30, 30, (2, 3000))
    together = plain.at(x, y, 0.3)
    assert [plain.at(x[i], y[i], 0.3).height for i in range(30)] == list(together.height[:30])
    assert plain.at([], []).normal.shape == (0, 3)
    assert len(plain.rocks((0, 0, 1, 1), 50)) == 0


def test_times_and_numbers_may_be_of_any_usual_type(plain: moonsite.Site) -> None:
    camera = small_camera(plain, layers=["radiance"], fx_px=np.float32(20), lamps=[{"x_m": np.int64(1)}])
    wanted = camera.render(**POSE).radiance
    for utc in datetime(2026, 10, 18, 2, tzinfo=timezone(timedelta(hours=2))), np.datetime64("2026-10-18T00:00:00.000"):
        assert np.array_equal(camera.render(**pose(utc=utc, x_m=np.array(1.0))).radiance, wanted)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda site: moonsite.Site("no/such/site"), "not a site folder"),
        (lambda site: moonsite.Site.create(settings={"rock.cover": 0.1}), "rocks.cover"),
        (lambda site: site.heights((0, 0, 1e5, 1e5), 0.01), "limit"),
        (lambda site: site.at([0, np.nan], [0, 0]), "point 1"),
        (lambda site: site.sky("teatime"), "teatime"),
        (lambda site: site.export("x.tif", resolutoin=1), "nearest is 'resolution'"),
        (lambda site: site.export("x.tif", layer="hieght"), "one of height"),
        (lambda site: moonsite.Camera(site, widht_px=5), "width_px"),
        (lambda site: moonsite.Camera(site, samples=0), "samples"),
        (lambda site: moonsite.Camera(site, time="teatime"), "teatime"),
        (lambda site: small_camera(site).render(**POSE, picth_deg=1), "picth_deg"),
        (lambda site: small_camera(site).render(**POSE, z_m=-5), "inside the ground"),
        (lambda site: moonsite.Lidar(site).scan(**POSE, z_m=-5), "inside the ground"),
        (lambda site: moonsite.Lidar(site, pattern="flash", lowest_deg=3), "only to a spinning"),
        (lambda site: moonsite.Lidar(site, rows=4096, columns=65536), "limit"),
        (lambda site: small_camera(site).render(**POSE, height_m=np.nan), "height_m is NaN"),
        (lambda site: small_camera(site).render(**POSE, number=-1), "number is -1"),
        (lambda site: moonsite.Camera(site, width_px=16384, height_px=16384, baseline_m=1), "limit in memory"),
        (lambda site: moonsite.Site.create(site=cast(Any, (10.5, 20, 30))), "a latitude and a longitude"),
        (lambda site: site.heights((0, 0, 1)), "west, south, east, north"),
        (lambda site: site.at(np.zeros(100_000), np.zeros((100_000, 1))), "limit"),
        (lambda site: site.at(np.ma.masked, 0), "masked"),
        (lambda site: site.sky(itertools.repeat("noon")), "limit"),
        (lambda site: site.save(""), "not the name"),
    ],
)
def test_bad_input_names_its_cause(plain: moonsite.Site, call: Callable[[moonsite.Site], None], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        call(plain)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda site: small_camera(site).render(**pose(x_m=[1, 5])), "x_m must be one value"),
        (lambda site: small_camera(site).render(**pose(x_m=np.array([[1, 250]]))), "x_m must be one value"),
        (lambda site: small_camera(site).render(**POSE, height_m=[]), "height_m must be one value"),
        (lambda site: small_camera(site, samples=1.5), "samples must be a whole number"),
        (lambda site: small_camera(site.origin_height), "moonsite.Site"),
        (lambda site: site.heights((0, 0, 1, 1), dtype=int), "floating-point"),
        (lambda site: site.heights((0, 0, 1, 1), None), "resolution"),
        (lambda site: site.at(np.array([1j]), 0), "real numbers"),
    ],
)
def test_a_wrong_type_is_named(plain: moonsite.Site, call: Callable[[moonsite.Site], None], words: str) -> None:
    with pytest.raises(TypeError, match=words):
        call(plain)


def test_a_users_file_is_replaced_only_by_force(plain: moonsite.Site, tmp_path: Path) -> None:
    scan = moonsite.Lidar(plain, rows=1, columns=4, divergence_mrad=50).scan(**POSE)
    writers: list[Callable[..., object]] = [scan.save, lambda *a, **k: plain.export(*a, window=(0, 0, 1, 1), **k)]
    for number, write in enumerate(writers):
        file = tmp_path / f"{number}.npy"
        file.write_text("mine")
        with pytest.raises(ValueError, match="force"):
            write(file)
        assert file.read_text() == "mine"
        write(file, force=True)
        assert np.load(file).size > 0


def test_a_frame_outlives_its_camera_and_can_be_pickled(plain: moonsite.Site) -> None:
    frame = small_camera(plain, layers="depth", baseline_m=0.2).render(**POSE)
    again = pickle.loads(pickle.dumps(frame))
    assert np.array_equal(again.cameras["right"].depth, frame.cameras["right"].depth, equal_nan=True)
    with pytest.raises(AttributeError, match="chose depth"):
        _ = frame.image


def test_threads_share_a_camera(plain: moonsite.Site) -> None:
    def render(camera: moonsite.Camera, heading: int) -> bytes:
        return camera.render(**pose(heading_deg=heading)).radiance.tobytes()

    shared, alone = small_camera(plain), small_camera(plain)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(render, [shared] * 4, range(4))) == [render(alone, heading) for heading in range(4)]


@pytest.mark.parametrize("job", ["render", "export"])
def test_ctrl_c_stops_a_long_call(job: str, tmp_path: Path) -> None:
    """Each job would take many minutes. The timer's thread can run only if the call has released the GIL."""
    site = moonsite.Site.create(seed=3, settings=SMALL)
    camera = moonsite.Camera(site, width_px=2000, height_px=2000, samples=256, bounces=8)
    jobs: dict[str, Callable[[], object]] = {
        "render": lambda: camera.render(**POSE),
        "export": lambda: site.export(tmp_path / "lit.tif", layer="illumination", window=(0, 0, 900, 900)),
    }
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        jobs[job]()
    assert list(tmp_path.iterdir()) == []
    fresh = moonsite.Site.create(seed=3, settings=SMALL)
    assert np.array_equal(site.heights((0, 0, 40, 40)), fresh.heights((0, 0, 40, 40)))


def test_a_forked_worker_uses_its_parents_site(workshop: Workshop) -> None:
    site = workshop.create()
    camera = small_camera(site, layers="depth")
    camera.render(**POSE)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    turned = pose(heading_deg=200)
    context.Process(target=lambda: results.put(camera.render(**turned).depth), daemon=True).start()
    assert np.array_equal(results.get(timeout=120), camera.render(**turned).depth, equal_nan=True)


def test_a_site_in_memory_leaves_no_files(workshop: Workshop, monkeypatch: pytest.MonkeyPatch) -> None:
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        sites = [moonsite.Site.create(settings=SMALL)]
        assert os.listdir(folder) == []
        sites.append(workshop.create())
        assert len(os.listdir(folder)) == 1
        sites.clear()
        assert os.listdir(folder) == []
