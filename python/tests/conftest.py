import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

import moonsite

SMALL: dict[str, object] = {"levels.quality": 0.25, "levels.reach_m": 1000, "globe.divisions": 16}


class Workshop:
    """A folder in which gen-terrain has made output/site, with a DEM, a listed rock and a prop."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        east, north = np.meshgrid(np.arange(200), np.arange(200))
        np.save(folder / "hills.npy", 3 * np.sin(east / 17) * np.cos(north / 23) - 40)
        (folder / "rocks.csv").write_text("x_m,y_m,diameter_m\n1,5,0.9\n")
        self.dem = f"{folder}/hills.npy,pixel_m=2"
        self.settings = SMALL | {"features.rocks": folder / "rocks.csv", "props": [{"position_m": [-3, 7]}]}
        small = " ".join(f"--set {key}={value}" for key, value in SMALL.items())
        self.run(
            f"gen-terrain --seed 5 --site 10,20 --dem {shlex.quote(self.dem)} {small} --set features.rocks=rocks.csv"
            " --set 'props=[{position_m: [-3, 7]}]'"
        )

    def run(self, command: str) -> str:
        done = subprocess.run(shlex.split(command), cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def create(self) -> moonsite.Site:
        """The same site, in memory."""
        return moonsite.Site.create(seed=5, site=(10, 20), dems=self.dem, settings=self.settings)


@pytest.fixture(scope="session")
def workshop(tmp_path_factory: pytest.TempPathFactory) -> Workshop:
    return Workshop(tmp_path_factory.mktemp("workshop"))


@pytest.fixture(scope="session", params=["stored", "in memory"])
def site(request: pytest.FixtureRequest, workshop: Workshop) -> moonsite.Site:
    return moonsite.Site(workshop.folder / "output/site") if request.param == "stored" else workshop.create()


@pytest.fixture(scope="session")
def plain() -> moonsite.Site:
    return moonsite.Site.create(seed=3, settings=SMALL)
