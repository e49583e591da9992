"""Stereo odometry with OpenCV along a curve, from the images alone, scored against the true poses."""

import argparse

import cv2
import numpy as np
from numpy.typing import NDArray

import moonsite

BASELINE_M = 0.3
STEP_M = 0.25


def grey(frame: moonsite.Frame) -> NDArray[np.uint8]:
    return np.asarray(cv2.cvtColor(frame.image, cv2.COLOR_RGB2GRAY))


def track(
    source: moonsite.Frame, target: moonsite.Frame, pixels: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Where the pixels are in the other frame, and which of them lead back to where they were."""
    there, _, _ = cv2.calcOpticalFlowPyrLK(grey(source), grey(target), pixels, None, winSize=(11, 11))
    back, found, _ = cv2.calcOpticalFlowPyrLK(grey(target), grey(source), there, None, winSize=(11, 11))
    return there, (found[:, 0] == 1) & (np.linalg.norm(back - pixels, axis=1) < 0.5)


def motion(before: moonsite.Frame, after: moonsite.Frame) -> NDArray[np.float64]:
    """The later pose in the earlier camera's axes, as a 4 x 4 matrix."""
    corners = cv2.goodFeaturesToTrack(grey(before), 1000, 0.005, 4)[:, 0]
    right, is_matched = track(before, before.cameras["right"], corners)
    later, is_tracked = track(before, after, corners)
    disparity = corners[:, 0] - right[:, 0]
    good = is_matched & is_tracked & (disparity > 1)

    rays = np.column_stack([corners[good], np.ones(good.sum())]) @ np.linalg.inv(before.K).T
    points = rays * (before.K[0, 0] * BASELINE_M / disparity[good])[:, None]
    _, turn, shift, _ = cv2.solvePnPRansac(points, later[good], before.K, None, reprojectionError=1)
    return np.linalg.inv(np.block([[cv2.Rodrigues(turn)[0], shift], [0, 0, 0, 1]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--frames", type=int, default=40)
    parser.add_argument("--size", type=int, default=512, help="in pixels")
    options = parser.parse_args()

    site = moonsite.Site.create(preset="mare", seed=options.seed)
    camera = moonsite.Camera(
        site, width_px=options.size, height_px=options.size, baseline_m=BASELINE_M, layers="image", samples=4, bounces=0
    )
    headings = np.radians(2.0 * np.arange(options.frames))
    path = np.cumsum(STEP_M * np.column_stack([np.sin(headings), np.cos(headings)]), axis=0)
    frames = (
        camera.render(x_m=x, y_m=y, height_m=1.8, heading_deg=np.degrees(heading), pitch_deg=-25, utc="2026-10-18")
        for (x, y), heading in zip(path, headings, strict=True)
    )

    before = next(frames)
    pose = np.block([[before.camera_to_site, before.position_m[:, None]], [0, 0, 0, 1]])
    driven_m = 0.0
    for frame in frames:
        pose = pose @ motion(before, frame)
        driven_m += float(np.linalg.norm(frame.position_m - before.position_m))
        before = frame
    error_m = np.linalg.norm(pose[:3, 3] - before.position_m)
    print(f"After {driven_m:.2f} m the estimate is {error_m:.3f} m out: a drift of {error_m / driven_m:.2%}")


if __name__ == "__main__":
    main()
