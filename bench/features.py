"""Times each feature as a whole process, small and about ten times larger, on a fresh seed."""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

BUILD = Path(__file__).resolve().parents[1] / "build"


class Job(NamedTuple):
    title: str
    unit: str
    command: str  # For the shell, with {n} for the size.
    sizes: dict[int, float]  # The units of work at each size.


def frames(title: str, site: str, options: str = "", poses: str = "eye.csv") -> Job:
    command = f"render-view {site} --poses {poses} --size {{n}}x{{n}} {options} --out out"
    return Job(title, "pixel", command, {n: n * n for n in (256, 810)})


def exports(title: str, options: str, sides_m: tuple[int, int] = (128, 400)) -> Job:
    command = f"export-terrain mare --window 7000,0,$((7000 + {{n}})),{{n}} {options}"
    return Job(title, "texel", command, {n: (8 * n) ** 2 for n in sides_m})


def python(title: str, unit: str, statement: str, sizes: dict[int, float]) -> Job:
    start = "import moonsite, numpy as np; site = moonsite.Site('mare')"
    return Job(f"Python, {title}", unit, f'{sys.executable} -c "{start}; {statement}"', sizes)


def jobs(has_dems: bool) -> list[Job]:
    pose = "x_m=30, y_m=-45, heading_deg=330, pitch_deg=-15"
    pixels: dict[int, float] = {n: n * n for n in (256, 810)}
    return [
        frames("a frame", "mare"),
        frames("a frame, every layer", "mare", "--layers all"),
        frames("a frame by lamplight", "mare", "--view T06"),
        frames("a frame under a polar Sun", "pole"),
        frames("a frame from 2 km up", "mare", poses="aloft.csv"),
        frames("a frame of a million triangles", "prop", poses="at_prop.csv"),
        *([frames("a frame on the DEMs", "dems")] if has_dems else []),
        Job("a long lens", "pixel", "render-view mare --poses level.csv --camera long{n}.yaml --out out", pixels),
        Job(
            "lidar, 64 beams",
            "ray",
            "render-view mare --poses eye.csv --lidar lidar{n}.yaml --out out",
            {n: 64 * n for n in (400, 4000)},
        ),
        Job(
            "the descent, 160 x 90",
            "frame",
            "render-view mare --flight descent --every $((1750 / {n})) --size 160x90 --layers image --out out",
            {5: 5, 50: 50},
        ),
        Job(
            "gen-terrain, a prop",
            "triangle",
            "gen-terrain --set 'props=[{{model: ball{n}.stl}}]' --set levels.quality=0.25 --out out",
            {n: 4 * n * n for n in (157, 499)},
        ),
        *(exports(f"{layer}.tif", f"--layer {layer} --out out/a.tif") for layer in ("albedo", "slope", "rock-mask")),
        exports("height.png", "--engine none --out out/a.png"),
        exports("rocks.csv", "--layer rocks --out out/a.csv"),
        exports("craters.gpkg", "--layer craters --min-diameter 0.5 --out out/a.gpkg"),
        exports("illumination, one instant", "--layer illumination --time morning --out out/a.tif"),
        exports(
            "illumination, a month", "--layer illumination --time 2026-10-01/2026-11-01/24h --out out/a.tif", (20, 64)
        ),
        exports("a mesh", "--out out/a.glb"),
        exports("a mesh with rocks and grain", "--rocks separate --normal-map 0.03 --out out/a.glb", (20, 64)),
        exports("a Gazebo world", "--format gazebo --rocks separate --out out", (40, 128)),
        exports("a MuJoCo world", "--format mujoco --rocks separate --out out", (40, 128)),
        python("a frame", "pixel", f"moonsite.Camera(site, width_px={{n}}, height_px={{n}}).render({pose})", pixels),
        python("heights", "texel", "site.heights((0, 0, {n}, {n}), 0.125)", {n: (8 * n) ** 2 for n in (128, 400)}),
        python(
            "points over 10 km",
            "point",
            "site.at(*np.random.default_rng(0).uniform(-5e3, 5e3, (2, {n})))",
            {n: n for n in (100, 1000)},
        ),
    ]


def write_ball(path: Path, rings: int) -> None:
    """A rippled ball 2 m wide, of 4 x rings^2 triangles, as binary STL."""
    polar, azimuth = np.meshgrid(np.linspace(0.01, np.pi - 0.01, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1))
    radius = 1 + 0.03 * np.sin(20 * polar) * np.sin(20 * azimuth)
    outward = np.dstack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)])
    points = radius[..., None] * outward + (0, 0, 1)
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    corners = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    records = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = corners
    path.write_bytes(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def prepare(seed: int, dems: list[Path]) -> None:
    poses = {"eye": "30,-45,1.5,330,-15", "level": "30,-45,1.5,330,-1", "aloft": "30,-45,2000,330,-35"}
    for name, pose in (poses | {"at_prop": "0,6,1.5,0,-8"}).items():
        Path(f"{name}.csv").write_text(f"x_m,y_m,height_m,heading_deg,pitch_deg\n{pose}\n")
    for side in (256, 810):
        Path(f"long{side}.yaml").write_text(f"width_px: {side}\nheight_px: {side}\nfx_px: {12 * side}\n")
    for columns in (400, 4000):
        Path(f"lidar{columns}.yaml").write_text(f"rows: 64\ncolumns: {columns}\n")
    for rings in (157, 499):
        write_ball(Path(f"ball{rings}.stl"), rings)
    sites: dict[str, list[str]] = {
        "mare": [],
        "pole": ["--preset", "south_pole"],
        "prop": ["--set", "props=[{model: ball499.stl, position_m: [0, 10]}]"],
    }
    if dems:
        sites["dems"] = [f"--dem={dem}" for dem in dems]
    for name, options in sites.items():
        subprocess.run(
            ["gen-terrain", f"--seed={seed}", f"--out={name}", *options], check=True, stdout=subprocess.DEVNULL
        )


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def cost_of(command: str) -> Cost:
    shutil.rmtree("out", ignore_errors=True)
    timed = ["/usr/bin/time", "--format=%e %U %S %M", "--output=usage", "sh", "-c", command]
    subprocess.run(timed, check=True, stdout=subprocess.DEVNULL)
    wall_s, user_s, system_s, peak_kb = map(float, Path("usage").read_text().split())
    return Cost(wall_s, user_s + system_s, peak_kb / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(1000, 30000))
    parser.add_argument("--dem", type=Path, action="append", default=[], help="adds a site on these DEMs")
    parser.add_argument("--only", default="", metavar="TEXT", help="the features whose titles hold this")
    options = parser.parse_args()
    dems = [dem.resolve() for dem in options.dem]
    os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"
    os.environ["PYTHONPATH"] = str(BUILD / "python")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare(options.seed, dems)
        print(f"Seed {options.seed}. The last figure is what each further unit costs.")
        print(f"{'':32}{'small, CPU s':>13}{'large, CPU s':>13}{'wall s':>8}{'peak MB':>9}{'CPU µs':>11}")
        for job in jobs(bool(dems)):
            if options.only not in job.title:
                continue
            small, large = (cost_of(job.command.format(n=size)) for size in job.sizes)
            few, many = job.sizes.values()
            each_us = 1e6 * (large.cpu_s - small.cpu_s) / (many - few)
            figures = f"{small.cpu_s:13.2f}{large.cpu_s:13.2f}{large.wall_s:8.2f}{large.peak_mb:9.0f}{each_us:11.2f}"
            print(f"{job.title:32}{figures} a {job.unit}", flush=True)


if __name__ == "__main__":
    main()
