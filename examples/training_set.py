"""A training set of random scenes: each has its own ground, Sun and viewpoints, and is never stored as a site."""

import argparse
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

import moonsite

SUNRISE = datetime(2026, 10, 17)  # The Sun is then 6 degrees up at the Apollo 11 site, and sets 14 days later.
LAYERS = ["image", "depth", "class"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=8)
    parser.add_argument("--frames", type=int, default=4, help="of each scene")
    parser.add_argument("--size", type=int, default=256, help="in pixels")
    parser.add_argument("--out", type=Path, default=Path("training_set"), help="a new folder")
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists; name a new folder with --out")
    options.out.mkdir(parents=True)

    for scene in range(options.scenes):
        random = np.random.default_rng(scene)
        site = moonsite.Site.create(preset="mare", seed=scene, settings={"rocks.cover": random.uniform(0.005, 0.08)})
        camera = moonsite.Camera(site, width_px=options.size, height_px=options.size, layers=LAYERS, samples=4)
        for number in range(options.frames):
            frame = camera.render(
                x_m=random.uniform(-50, 50),
                y_m=random.uniform(-50, 50),
                height_m=random.uniform(1.5, 3),
                heading_deg=random.uniform(0, 360),
                pitch_deg=random.uniform(-40, -10),
                utc=SUNRISE + timedelta(days=random.uniform(0.5, 13)),
            )
            file = options.out / f"scene_{scene:04}_{number}.npz"
            np.savez_compressed(file, image=frame.image, depth=frame.depth, label=frame["class"], K=frame.K)
            print(f"{file}: {np.mean(frame['class'] == 2):.1%} rock")


if __name__ == "__main__":
    main()
