"""Real processes, killed or out of disk at every step, and many at once."""

import resource
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from support import COMMAND, as_rows, invent, ok, results, snapshot, write, write_rows

pytestmark = pytest.mark.slow


def interrupted(fate, step, board, *arguments):
    script = [sys.executable, "-B", Path(__file__).with_name("interrupted.py"), fate, str(step), board]
    return subprocess.run([*script, *arguments, "--board", board], capture_output=True, text=True)


@pytest.fixture
def entry(tmp_path, board):
    board.submit(invent(board, seed=1), name="old")
    return write_rows(tmp_path / "new.csv", as_rows(invent(board, seed=2)))


@pytest.mark.parametrize("fate", ["kill", "full"])
@pytest.mark.parametrize("command", ["submit", "replace", "withdraw"])
def test_the_board_is_as_before_or_as_after(tmp_path, board, entry, command, fate):
    arguments = {
        "submit": ["submit", entry],
        "replace": ["submit", entry, "--name", "old", "--replace"],
        "withdraw": ["withdraw", "old"],
    }[command]
    before, seen = results(board.path), []
    for step in count(1):
        copy = shutil.copytree(board.path, tmp_path / f"copy{step}")
        done = interrupted(fate, step, copy, *arguments)
        ok("check", "--board", copy)
        seen.append(results(copy))
        if "Interrupted." not in done.stdout:
            break
        if done.returncode == 0:  # a step that was only a probe or a tidying up
            assert seen[-1] != before
        else:
            assert done.returncode == -signal.SIGKILL if fate == "kill" else "No space left" in done.stderr
        assert "Traceback" not in done.stderr
        ok("submit", entry, "--name", "next", "--board", copy)
        assert not list((copy / "submissions").glob(".*"))
    assert len(seen) > 3
    assert before in seen
    assert before != seen[-1]
    assert all(each in (before, seen[-1]) for each in seen)


def test_a_write_that_the_system_really_refuses(board, entry):
    before = snapshot(board.path)
    done = subprocess.run(
        [*COMMAND, "submit", entry, "--name", "old", "--replace", "--board", board.path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (2, "Error: File too large.\n")
    assert snapshot(board.path) == before


@pytest.mark.parametrize("step", [2, 9, 30, 61])
def test_a_killed_build_leaves_whole_files_and_a_rerun_repairs_it(tmp_path, board, entry, step):
    site = board.build().parent
    write(site / "mine.txt", "not the site's")
    old = snapshot(site)
    board.withdraw("old")
    ok("submit", entry, "--board", board.path)
    new = snapshot(board.build(tmp_path / "fresh").parent) | {"mine.txt": b"not the site's"}

    assert interrupted("kill", step, board.path, "build").returncode == -signal.SIGKILL
    visible = {name: data for name, data in snapshot(site).items() if not Path(name).name.startswith(".")}
    assert all(data in (old.get(name), new.get(name)) for name, data in visible.items())
    board.build()
    assert snapshot(site) == new


def test_sixteen_submits_at_once_all_land_and_one_name_goes_to_one(board, entry):
    names = [f"m{n}" for n in range(16)] + ["same"] * 4
    running = [
        subprocess.Popen([*COMMAND, "submit", entry, "--name", name, "--board", board.path]) for name in names
    ]
    statuses = [process.wait() for process in running]
    assert (statuses[:16], sorted(statuses[16:])) == ([0] * 16, [0, 2, 2, 2])
    assert {result["method"] for result in results(board.path)} == {"old", *names}
    ok("check", "--board", board.path)
