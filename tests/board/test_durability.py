"""Real processes, killed or out of disk at every step, and many at once."""

import resource
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from challenges import answers, course
from support import COMMAND, as_rows, invent, ok, results, snapshot, write, write_rows
from taxoboard import Board

pytestmark = pytest.mark.slow


def interrupted(fate, step, board, *arguments):
    script = [sys.executable, "-B", Path(__file__).with_name("interrupted.py"), fate, str(step), board]
    place = [board] if arguments[0] == "init" else ["--board", board]
    return subprocess.run([*script, *arguments, *place], capture_output=True, text=True)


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


@pytest.mark.parametrize("command", ["relabel", "submit"])
def test_a_challenge_that_is_killed_is_as_before_or_as_after(tmp_path, command):
    board = course(tmp_path)
    board.submit(answers(board), name="m")
    rows = [("id", "label"), *answers(board, 5, 5).items()]
    arguments = [command, write_rows(tmp_path / "n.csv", rows)]

    def state(board):
        return board.reveal().rows(), board.corrections().height, board.history()["score"].to_list()

    seen = []
    for step in count(1):
        copy = Board(shutil.copytree(board.path, tmp_path / f"copy{step}"))
        done = interrupted("kill", step, copy.path, *arguments)
        copy.check()
        seen.append(state(copy))
        if done.returncode == 0:
            break
    assert seen[0] == state(board) != seen[-1]
    assert all(each in (seen[0], seen[-1]) for each in seen)


def test_four_relabels_at_once_all_land(tmp_path):
    board = course(tmp_path)
    ants = board.reveal().filter(label="ant")["id"][:4]
    files = [write(tmp_path / f"{item}.csv", f"id,label\n{item},bee\n") for item in ants]
    running = [subprocess.Popen([*COMMAND, "relabel", file, "--board", board.path]) for file in files]
    assert [process.wait() for process in running] == [0] * 4
    assert board.reveal().filter(label="bee").height == 24
    assert sorted(board.corrections()["correction"]) == [1, 2, 3, 4]


@pytest.mark.parametrize("exists", [False, True])
def test_a_killed_init_can_be_run_again(tmp_path, board, exists):
    arguments = ["init", "--labels", tmp_path / "labels.csv", "--fixed", "--hidden"]
    for step in count(1, 3):
        folder = tmp_path / f"new{step}"
        if exists:
            write(folder / "notes.txt", "mine")
        if interrupted("kill", step, folder, *arguments).returncode == 0:
            break
        if not (folder / "board.yaml").exists():
            ok(*arguments, folder)
        assert Board(folder).reveal().height == 84
        assert (folder / "notes.txt").exists() == exists
    assert step > 10
