"""The examples and the manual's code, at small sizes."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def python(folder: Path, *arguments: str | Path) -> str:
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def figure(pattern: str, text: str) -> float:
    return float(re.findall(pattern, text)[0])


def test_the_training_set_has_different_labelled_scenes(tmp_path: Path) -> None:
    python(tmp_path, ROOT / "examples/training_set.py", "--scenes=2", "--frames=1", "--size=64")
    first, second = (np.load(file) for file in sorted(tmp_path.glob("training_set/*.npz")))
    assert not np.array_equal(first["image"], second["image"])
    for scene in first, second:
        assert scene["image"].shape == (64, 64, 3)
        assert scene["image"][scene["label"] == 1].mean() > 30
        assert np.array_equal(np.isnan(scene["depth"]), scene["label"] == 0)


def test_the_lander_avoids_a_hazard(tmp_path: Path) -> None:
    printed = python(tmp_path, ROOT / "examples/safe_landing.py", "--size=128")
    assert figure(r"([\d.]+) where it landed", printed) < 1 < figure(r"([\d.]+) straight down", printed)


def test_the_odometry_drifts_little(tmp_path: Path) -> None:
    printed = python(tmp_path, ROOT / "examples/stereo_odometry.py", "--frames=5", "--size=256")
    assert figure(r"drift of ([\d.]+)%", printed) < 3


@pytest.mark.parametrize("page", ["python.md", "lidar.md"])
def test_the_manual_runs(page: str, tmp_path: Path) -> None:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert blocks
    python(tmp_path, "-c", "\n".join(blocks))
