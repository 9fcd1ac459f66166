"""Small boards of images to run methods on."""

import itertools
import sys

import numpy as np
import pytest
from PIL import Image

from taxoboard import Board


def stripes(category, random):
    """A noisy grating whose direction and tint tell its category."""
    y, x = np.mgrid[:40, :48]
    angle = category * np.pi / 4 + random.normal(0, 0.1)
    wave = np.sin((x * np.cos(angle) + y * np.sin(angle)) / 2 + random.uniform(0, 2 * np.pi))
    tint = np.array([(160, 90, 90), (90, 160, 90), (90, 90, 160), (150, 150, 70)][category])
    pixels = tint + 60 * wave[..., None] + random.normal(0, 12, (*wave.shape, 3))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


@pytest.fixture
def images(tmp_path):
    """A folder of four categories, with ten images each."""
    folder = tmp_path / "images"
    random = np.random.default_rng(0)
    for category, name in enumerate(["east", "north-east", "north", "north-west"]):
        (folder / name).mkdir(parents=True)
        for number in range(10):
            stripes(category, random).save(folder / name / f"{number}.png")
    return folder


@pytest.fixture
def board_of(tmp_path):
    """A function that makes a board of images: by default one split, with N_train 5 and N_test 4."""
    numbers = itertools.count()

    def make(images, **plan):
        protocol = {"n_train": [5], "n_test": 4, "trials": 1} | plan
        return Board.init(tmp_path / f"board-{next(numbers)}", images=images, **protocol)

    return make


@pytest.fixture
def submitted(monkeypatch):
    """The raw predictions of each run, by split, before the board reduces them to ranks."""
    from taxoboard.methods.run import runner

    runs = []
    submit = runner.submit_as_keeper

    def recording(board, predictions, *rest, **options):
        runs.append(list(predictions.values()))
        return submit(board, predictions, *rest, **options)

    monkeypatch.setattr(runner, "submit_as_keeper", recording)
    return runs


@pytest.fixture
def working_folder(tmp_path, monkeypatch):
    """The current folder, for a user's modules, which are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)
