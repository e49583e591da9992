"""Times the Python package in CPU seconds on one thread, with bench/tracer's site, Sun and poses."""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import moonsite

SUN = "2026-10-17T12:00:00"
FRAMES = 41
BIN = Path(__file__).resolve().parents[1] / "build/bin"


def pose(i: int) -> dict[str, Any]:
    return {"x_m": 30 - 0.25 * i, "y_m": -45 + 0.433 * i, "heading_deg": 330, "pitch_deg": -15, "time_s": 0.5 * i}


def drive(seed: int, frames: int) -> None:
    site = moonsite.Site.create(preset="mare", seed=seed)
    camera = moonsite.Camera(site, width_px=512, height_px=512, layers="image,depth", samples=1, bounces=0, time=SUN)
    for i in range(frames):
        camera.render(**pose(i))


def cpu_s(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def command_s(site: Path, frames: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        poses = Path(folder, "poses.csv")
        rows = [pose(0).keys(), *(pose(i).values() for i in range(frames))]
        poses.write_text("\n".join(",".join(map(str, row)) for row in rows))
        options = f"--size 512x512 --layers image,depth --samples 1 --bounces 0 --threads 1 --time {SUN}".split()
        return cpu_s(BIN / "render-view", site, "--poses", poses, "--out", folder, *options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=4711)
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of so many")
    parser.add_argument("--drive", type=int, metavar="FRAMES", help=argparse.SUPPRESS)
    options = parser.parse_args()
    moonsite.set_threads(1)
    if options.drive is not None:
        return drive(options.seed, options.drive)

    def python_s(frames: int) -> float:
        return cpu_s(sys.executable, __file__, f"--seed={options.seed}", f"--drive={frames}")

    def own_s(work: Any, *arguments: object) -> float:
        start = time.process_time()
        work(*arguments)
        return time.process_time() - start

    x, y = np.random.default_rng(0).uniform(0, 100, (2, 1_000_000))
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder, "site")
        moonsite.Site.create(preset="mare", seed=options.seed).save(stored)
        for _ in range(options.runs):
            first = python_s(1)
            runs.append(
                {
                    "A new site and its first frame": own_s(drive, options.seed, 1),
                    "the same as a whole process": first,
                    "A frame in a loop": (python_s(FRAMES) - first) / (FRAMES - 1),
                    "the same from render-view": (command_s(stored, FRAMES) - command_s(stored, 1)) / (FRAMES - 1),
                    "A million points of a new site": own_s(moonsite.Site(stored).at, x, y),
                }
            )
    for title in runs[0]:
        print(f"{title:36} {statistics.median(run[title] for run in runs):7.3f}")


if __name__ == "__main__":
    main()
