"""A run that is killed, and run again."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.store import entry_names, load_all

pytest.importorskip("joblib", reason="running a method needs joblib")

MORTAL = """
import os, signal
from pathlib import Path
import numpy as np

class Mortal:
    def __init__(self, setup):
        self.seed = setup.seed

    def fit(self, images, labels):
        with open("fits.log", "a") as log:
            print(self.seed, file=log)
        if len(Path("fits.log").read_text().split()) == int(os.environ["DIE_AT"]):
            os.kill(os.getpid(), signal.SIGKILL)

    def predict(self, images):
        return np.random.rand(len(images), 4)
"""


@pytest.fixture
def board(images, board_of):
    return board_of(images, n_train=[2, 5], trials=2)


@pytest.fixture
def command(board, images, tmp_path):
    """A function that runs the command in a process of its own, which dies at its `die_at`-th fit.

    It returns the seed of each fit that began, and what was written to standard error.
    """
    (tmp_path / "mortal.py").write_text(MORTAL)

    def run(*flags, die_at=0):
        (tmp_path / "fits.log").write_text("")
        program = Path(sys.executable).with_name("taxoboard")
        usual_flags = ["--images", images, "--board", board.path, "--device", "cpu"]
        process = subprocess.run(
            [program, "run", "mortal:Mortal", *usual_flags, *flags],
            cwd=tmp_path,
            env=os.environ | {"DIE_AT": str(die_at)},
            capture_output=True,
            text=True,
        )
        assert process.returncode == (-signal.SIGKILL if die_at else 0), process.stderr
        return (tmp_path / "fits.log").read_text().split(), process.stderr

    return run


def stored(board):
    """The bytes of every file of the board's submissions, by path."""
    return {path: path.read_bytes() for path in board.path.glob("submissions/**/*") if path.is_file()}


def test_a_killed_run_changes_nothing_and_resumes_to_the_same_entry(board, command):
    first, _ = command(die_at=3)
    assert stored(board) == {}

    rest, messages = command()
    resumed = stored(board)
    whole, _ = command("--replace")

    assert first[:2] + rest == whole
    assert "Resuming with 2 of 4 splits done" in messages
    assert "Splits: 4 of 4" in messages
    assert stored(board) == resumed
    entries, _ = load_all(BoardFolder(board.path), entry_names(board.path))
    assert [entry.submission.name for entry in entries] == ["Mortal"]


def test_a_killed_replacement_leaves_the_old_entry(board, command):
    command()
    before = stored(board)

    command("--replace", "--seed", "1", die_at=4)

    assert stored(board) == before


@pytest.mark.parametrize(
    ("change", "flags"),
    [("restart", ["--restart"]), ("seed", ["--seed", "1"]), ("code", []), ("images", []), ("damage", [])],
)
def test_splits_that_are_stale_are_done_again(board, command, images, tmp_path, change, flags):
    command(die_at=3)
    if change == "code":
        (tmp_path / "mortal.py").write_text(
            MORTAL.replace("rand(len(images), 4)", "random((len(images), 4))")
        )
    if change == "images":
        for path in images.glob("*/*"):
            path.write_bytes(path.read_bytes() + b"\0")
    if change == "damage":
        for path in BoardFolder(board.path).scratch.glob("runs/*"):
            path.write_bytes(path.read_bytes()[:100])

    fits, _ = command(*flags)

    assert len(fits) == 4
