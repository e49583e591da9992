"""A site from a folder, and the same site made in memory, give what the commands write, bit for bit."""

import csv
import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pytest
from conftest import Workshop
from numpy.typing import NDArray

import moonsite

POSES: list[dict[str, Any]] = [
    {"x_m": 0.1, "y_m": 0, "height_m": 1.7, "heading_deg": 350, "pitch_deg": -12},
    {"x_m": 0.3, "y_m": 0.4, "height_m": 1.8, "heading_deg": 352, "pitch_deg": -13},
]


def assert_same(ours: NDArray[Any], theirs: NDArray[Any]) -> None:
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    assert ours.tobytes() == theirs.tobytes()


def write_poses(file: Path) -> None:
    file.write_text("\n".join(",".join(map(str, row)) for row in [POSES[0], *(pose.values() for pose in POSES)]))


def test_heights(site: moonsite.Site, workshop: Workshop) -> None:
    workshop.run("export-terrain --window -3.3,2,9,8 --resolution 0.1 --out usual.npy")
    workshop.run("export-terrain --window -3.3,2,9,8 --type float64 --out exact.npy")
    assert_same(site.heights((-3.3, 2, 9, 8), 0.1), np.load(workshop.folder / "usual.npy"))
    assert_same(site.heights((-3.3, 2, 9, 8), dtype=np.float64), np.load(workshop.folder / "exact.npy"))


@pytest.mark.parametrize("layer", ["craters", "rocks"])
def test_catalogues(site: moonsite.Site, workshop: Workshop, layer: str) -> None:
    workshop.run(f"export-terrain --layer {layer} --window -9,-9,9,9 --min-diameter 0.2 --out listed_{layer}.csv")
    theirs = {int(row["id"][1:], 16): row for row in csv.DictReader((workshop.folder / f"listed_{layer}.csv").open())}
    ours = getattr(site, layer)((-9, -9, 9, 9), 0.2)
    assert sorted(ours["id"]) == sorted(theirs)
    assert len(ours) > 3
    for name in ours.dtype.names[:-1]:
        assert ours[name] == pytest.approx([float(theirs[id][name]) for id in ours["id"]], abs=5.1e-5)


def test_sky(site: moonsite.Site, workshop: Workshop) -> None:
    month = "2026-10-01/2026-11-01/1h"
    theirs = list(csv.DictReader(workshop.run(f"render-view --sky {month}").splitlines()))
    ours = site.sky(month)
    assert_same(ours["utc"], np.array([row["utc"] for row in theirs], "datetime64[us]"))
    for name in list(theirs[0])[1:7]:
        assert [f"{value:.4f}" for value in ours[name]] == [row[name] for row in theirs]
    assert_same(site.sky(ours["utc"][:3]), ours[:3])


@pytest.mark.parametrize("sensor", [None, {"bits": 12}])
def test_frames(site: moonsite.Site, workshop: Workshop, sensor: dict[str, int] | None, tmp_path: Path) -> None:
    rig: dict[str, Any] = {"width_px": 64, "height_px": 48, "baseline_m": 0.3} | ({"sensor": sensor} if sensor else {})
    (tmp_path / "rig.yaml").write_text(json.dumps(rig))
    write_poses(tmp_path / "poses.csv")
    workshop.run(f"render-view --camera {tmp_path}/rig.yaml --poses {tmp_path}/poses.csv --layers all --out {tmp_path}")

    camera = moonsite.Camera(site, layers="all", **rig)
    frames = [camera.render(**POSES[0], next_pose=POSES[1]), camera.render(**POSES[1], previous_pose=POSES[0])]
    assert set(np.unique(frames[0]["class"])) == {0, 1, 2, 3}
    for number, both in enumerate(frames):
        assert list(both.cameras) == ["left", "right"]
        for name, frame in both.cameras.items():
            stem = f"{tmp_path}/frame_{number:05}_{name}"
            picture = cv2.imread(f"{stem}.png", cv2.IMREAD_UNCHANGED)
            assert_same(frame.image, picture[..., ::-1] if picture.ndim == 3 else picture)
            for layer in frame.layers.keys() - {"image"}:
                assert_same(frame[layer], np.load(f"{stem}_{layer}.npy"))
            assert frame.description == json.loads(Path(f"{stem}.json").read_text())
            assert frame.features == json.loads(Path(f"{stem}_features.json").read_text())


@pytest.mark.parametrize("kind", ["ply", "npy"])
def test_scans(site: moonsite.Site, workshop: Workshop, kind: str, tmp_path: Path) -> None:
    (tmp_path / "lidar.yaml").write_text(f"rows: 8\ncolumns: 90\ndivergence_mrad: 20\nformat: {kind}\n")
    write_poses(tmp_path / "poses.csv")
    workshop.run(f"render-view --lidar {tmp_path}/lidar.yaml --poses {tmp_path}/poses.csv --out {tmp_path}")
    scan = moonsite.Lidar(site, tmp_path / "lidar.yaml").scan(**POSES[1])
    scan.save(tmp_path / f"ours.{kind}")
    assert (tmp_path / f"ours.{kind}").read_bytes() == (tmp_path / f"frame_00001_lidar.{kind}").read_bytes()
    assert scan.description.items() <= json.loads((tmp_path / "frame_00001_lidar.json").read_text()).items()
    if kind == "npy":
        assert_same(scan.array, np.load(tmp_path / "ours.npy"))


def test_exports(site: moonsite.Site, workshop: Workshop, tmp_path: Path) -> None:
    workshop.run("export-terrain --window -6,2,4,12 --max-error 0.02 --rocks separate --out ground.glb")
    site.export(tmp_path / "ground.glb", window=(-6, 2, 4, 12), max_error=0.02, rocks="separate")
    assert (tmp_path / "ground.glb").read_bytes() == (workshop.folder / "ground.glb").read_bytes()


def test_saving(site: moonsite.Site, workshop: Workshop, tmp_path: Path) -> None:
    site.save(tmp_path / "site")
    theirs = json.loads((workshop.folder / "output/site/manifest.json").read_text())["files"]
    ours = json.loads((tmp_path / "site/manifest.json").read_text())["files"]
    assert {name for name in ours | theirs if ours.get(name) != theirs.get(name)} <= {"site.yaml"}
    assert_same(moonsite.Site(tmp_path / "site").heights((0, 0, 8, 8)), site.heights((0, 0, 8, 8)))
