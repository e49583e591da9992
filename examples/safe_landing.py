"""A lander comes down over a boulder field. At each step it maps the hazards in a depth frame, and steers for the
safest spot that it can still reach. Its landing is then scored against the true ground."""

import argparse

import numpy as np
from numpy.typing import NDArray

import moonsite

Floats = NDArray[np.float64]

LEGS_M = 1.5  # The radius of the lander's footprint.
MARGIN = 1.3  # It plans for a footprint this much wider, since it sees rocks a pixel or two out of place.
MOST_TILT_DEG = 10
MOST_BUMP_M = 0.25

_side = np.linspace(-LEGS_M, LEGS_M, 21)
FOOTPRINT = np.array([(x, y) for x in _side for y in _side if np.hypot(x, y) <= LEGS_M])


def hazard(heights: Floats) -> Floats:
    """Of each row of heights under the footprint: its tilt or its tallest bump, as a part of what the lander bears."""
    terms = np.column_stack([FOOTPRINT, np.ones(len(FOOTPRINT))])
    planes = heights @ np.linalg.pinv(terms).T
    tilt_deg = np.degrees(np.arctan(np.hypot(planes[:, 0], planes[:, 1])))
    bump_m = (heights - planes @ terms.T).max(axis=1)
    return np.asarray(np.maximum(tilt_deg / MOST_TILT_DEG, bump_m / MOST_BUMP_M))


def heights_seen(frame: moonsite.Frame, offsets: Floats) -> Floats:
    """The ground's height below a camera that looks straight down, at offsets east and north of it."""
    (fx, _, cx), (_, fy, cy), _ = frame.K
    depth = np.full(offsets.shape[:-1], np.median(frame.depth))
    for _ in range(3):  # Which pixel shows a place depends on that place's depth.
        u = np.rint(cx + fx * offsets[..., 0] / depth).astype(int)
        v = np.rint(cy - fy * offsets[..., 1] / depth).astype(int)
        depth = frame.depth[v.clip(0, frame.depth.shape[0] - 1), u.clip(0, frame.depth.shape[1] - 1)]
    return -depth.astype(np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=512, help="in pixels")
    options = parser.parse_args()

    site = moonsite.Site.create(preset="highland", seed=options.seed, settings={"rocks.cover": 0.08})
    camera = moonsite.Camera(site, width_px=options.size, height_px=options.size, layers="depth", samples=1, bounces=0)
    boulder = np.sort(site.rocks((-50, -50, 50, 50), min_diameter=0.5), order="height_m")[-1]
    start = place = np.array([boulder["x_m"], boulder["y_m"]])
    steps = np.linspace(-1, 1, 41)
    for height_m in (300, 150, 80, 50, 30, 18, 10):
        frame = camera.render(
            x_m=place[0], y_m=place[1], height_m=height_m, heading_deg=0, pitch_deg=-90, utc="2026-10-20"
        )
        moves = 0.3 * height_m * np.array([(x, y) for x in steps for y in steps])
        hazards = hazard(heights_seen(frame, moves[:, None] + MARGIN * FOOTPRINT))
        best = np.argmin(hazards + 0.005 * np.hypot(*moves.T))  # Moving costs fuel.
        place = place + moves[best]
        print(f"At {height_m} m, steering for ({place[0]:.1f}, {place[1]:.1f}), whose hazard looks {hazards[best]:.2f}")

    feet = np.array([start, place])[:, None] + FOOTPRINT
    blind, landed = hazard(site.at(feet[..., 0], feet[..., 1], resolution=0.03125).height)
    print(f"True hazard: {landed:.2f} where it landed, and {blind:.2f} straight down; under 1 is safe")
    raise SystemExit(int(landed >= 1))


if __name__ == "__main__":
    main()
