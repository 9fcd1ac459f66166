"""What Windows does otherwise, as far as Linux can show it."""

import os
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from support import COMMAND, fixed_board, invent, ok, refused, write, zoo
from taxoboard.board.suite_folder import way_to
from taxoboard.readers.formats.archives import told_apart

NAMES = ["模型", "café ≠ cafe"]


@pytest.mark.slow
def test_output_is_utf8_under_a_code_page_and_no_file_is_read_in_one(tmp_path):
    board = fixed_board(tmp_path, NAMES * 10, hidden=True, public_share=0.5).path
    strict = {
        "PYTHONWARNDEFAULTENCODING": "1",
        "PYTHONWARNINGS": "error::EncodingWarning,ignore:::lazy_loader",
    }

    def output(*arguments):
        environment = os.environ | strict | {"PYTHONIOENCODING": "cp1252"}
        done = subprocess.run([*COMMAND, *arguments], cwd=board, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    output("kit", "kit")
    for name in NAMES:
        assert name in output("submit", "kit/sample-submission.csv", "--name", name)
    for command in (["reveal"], ["compare", *NAMES], ["score"], ["categories", NAMES[1], "--format", "csv"]):
        assert NAMES[0] in output(*command)
    assert "Built" in output("build")


@pytest.fixture
def refusals(monkeypatch):
    """What Windows would have refused: to remove or move what is open or mapped, or to replace a folder."""
    if not Path("/proc/self/maps").exists():
        pytest.skip("only Linux lists what is open")
    found = []

    def in_use():
        paths = [line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()]
        for descriptor in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                paths.append(str(descriptor.readlink()))
        return paths

    def watched(call):
        def checked(*paths, **options):
            folder = f"/proc/self/fd/{options['dir_fd']}" if options.get("dir_fd") else ""
            whole, used = [Path(folder, path).resolve() for path in paths], in_use()
            found.extend(x for x in whole if any(f"{path}/".startswith(f"{x}/") for path in used))
            found.extend(x for x in whole[1:] if x.is_dir())
            return call(*paths, **options)

        return checked

    for name in ("unlink", "rename", "replace"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    return found


@pytest.mark.parametrize("form", ["positions", "scores", "broken"])
def test_a_zip_of_arrays_is_let_go_before_it_is_cleared_away(tmp_path, refusals, form):
    board = zoo(tmp_path)
    with zipfile.ZipFile(tmp_path / "m.zip", "w") as archive:
        for split, answers in invent(board).items():
            with archive.open(f"n{split.n_train}_trial{split.trial}.npy", "w") as member:
                np.save(
                    member, {"positions": answers, "scores": np.eye(7)[answers], "broken": answers + 9}[form]
                )
    (refused if form == "broken" else ok)("submit", tmp_path / "m.zip", "--board", board.path)
    assert refusals == []


def test_a_board_moves_and_removes_nothing_that_is_open(tmp_path, refusals):
    board = zoo(tmp_path, fixed=True)
    for seed in range(2):
        np.save(tmp_path / "m.npy", *invent(board, seed=seed).values())
        board.submit(tmp_path / "m.npy", name="m", replace=True)
        board.build(items=True)
        board.kit(tmp_path / "kit")
    board.relabel(write(tmp_path / "fix.csv", "id,label\ncat/0_000.jpg,dog"))
    board.withdraw("m")
    assert refusals == []
    with (tmp_path / "m.npy").open():
        (tmp_path / "m.npy").unlink()
    assert refusals == [tmp_path / "m.npy"]


def test_paths_may_lie_on_two_drives():
    first, second, third = map(PureWindowsPath, ("C:/runs/5/a.csv", "C:/runs/10/a.csv", "D:/runs/5/a.csv"))
    assert [each.parts for each in told_apart([first, second])] == [("5", "a.csv"), ("10", "a.csv")]
    assert len(set(told_apart([first, third]))) == 2
    assert way_to(third.parent, first.parent) == "D:/runs/5"
