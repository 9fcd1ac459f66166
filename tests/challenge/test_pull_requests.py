"""A challenge held in git: an organiser, entrants with their clones, and the workflow's own commands."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from challenges import set_in
from support import close_challenge, git, ok, results, write, zoo
from taxoboard import Board
from taxoboard.board.challenge.workflow import WORKFLOW_FILE

pytestmark = pytest.mark.slow


class Challenge:
    def __init__(self, folder):
        self.folder, self.origin, self.requests = folder, folder / "origin.git", 0
        self.organiser = zoo(folder, hidden=True, workflow=True).path
        git(folder, "init", "--bare", self.origin)
        git(self.organiser, "init")
        git(self.organiser, "remote", "add", "origin", self.origin)
        self.commit(self.organiser)
        git(self.organiser, "push", "origin", "main")

    def commit(self, clone):
        git(clone, "add", "--all")
        git(clone, "commit", "--quiet", "--date", "2001-01-01T00:00:00Z", "--message", "Change")

    def clone(self, name):
        git(self.folder, "clone", "--config", "core.autocrlf=true", self.origin, name)
        return self.folder / name

    def enter(self, clone, name, *flags):
        ok("kit", self.folder / "kit", "--board", clone)
        ok("submit", self.folder / "kit" / "sample-submission.csv", "--name", name, *flags, "--board", clone)

    def request(self, clone):
        """Open a pull request, and return how the workflow's check of it ends."""
        self.commit(clone)
        self.requests += 1
        git(clone, "push", "origin", f"HEAD:refs/pull/{self.requests}/head")
        return self.run_step("check", "Check the entry", NUMBER=str(self.requests))

    def merge(self, number):
        git(self.organiser, "pull", "--no-rebase", "--no-edit", "origin", f"refs/pull/{number}/head")
        self.publish()

    def publish(self):
        """Push what the organiser has, and take what the workflow records."""
        if git(self.organiser, "status", "--porcelain"):
            self.commit(self.organiser)
        git(self.organiser, "push", "origin", "main")
        recorded = self.run_step("publish", "Record the new entries")
        assert recorded.returncode == 0, recorded.stderr
        git(self.organiser, "pull", "--ff-only", "origin", "main")

    def run_step(self, job, name, **variables):
        shutil.rmtree(self.folder / "runner", ignore_errors=True)
        runner = self.clone("runner")
        steps = yaml.safe_load((runner / WORKFLOW_FILE).read_text())["jobs"][job]["steps"]
        (step,) = (each for each in steps if each.get("name") == name)
        assert step.get("env", {}).keys() == variables.keys()
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | variables | {"PATH": path, "GITHUB_ACTIONS": "true"}
        return subprocess.run(
            ["bash", "-ec", step["run"]], cwd=runner, env=environment, capture_output=True, text=True
        )


@pytest.fixture
def challenge(tmp_path):
    return Challenge(tmp_path)


def test_a_whole_round(challenge):
    clones = {"First method": challenge.clone("one"), "second": challenge.clone("two")}
    for number, (name, clone) in enumerate(clones.items(), 1):
        assert not (clone / "private").exists()
        challenge.enter(clone, name)
        assert challenge.request(clone).stdout == f"The entry {name!r} is valid.\n"
        challenge.merge(number)
    assert {result["method"] for result in results(challenge.organiser)} == set(clones)

    key = (challenge.organiser / "private" / "key").read_text()
    assert challenge.run_step("publish", "Build the site", TAXOBOARD_KEY=key).returncode == 0
    assert "First method" in (challenge.folder / "runner" / "reports" / "site" / "index.html").read_text(
        encoding="utf-8"
    )

    rival = challenge.clone("three")
    challenge.enter(rival, "second", "--replace", "--team", "Someone else")
    replacing = challenge.request(rival)
    assert replacing.returncode == 0
    assert "::warning::It replaces the entry 'second'" in replacing.stdout


def relink(clone):
    data = next(clone.glob("submissions/m/*.npz"))
    data.unlink()
    data.symlink_to("../../board.yaml")


CHANGES = {
    "changes 'board.yaml'": lambda challenge, clone: write(clone / "board.yaml", "format: 1"),
    f"changes '{WORKFLOW_FILE}'": lambda challenge, clone: write(clone / WORKFLOW_FILE, ""),
    "exactly one folder": lambda challenge, clone: challenge.enter(clone, "another"),
    "also holds 'run.py'": lambda challenge, clone: write(clone / "submissions" / "m" / "run.py", "print()"),
    "does not match its hash": lambda challenge, clone: write(
        next(clone.glob("submissions/m/*.npz")), "damaged"
    ),
    "is a link": lambda challenge, clone: relink(clone),
    "no entry has such a name": lambda challenge, clone: (clone / "submissions" / "m").rename(
        clone / "submissions" / os.fsdecode(b"caf\xe9")
    ),
    "submission.yaml": lambda challenge, clone: write(
        manifest := clone / "submissions" / "m" / "submission.yaml",
        f"{manifest.read_text()}team: {'x' * 15_000_000}\n",
    ),
}


@pytest.mark.parametrize("fault", CHANGES)
def test_a_pull_request_that_is_more_or_less_than_one_entry_fails(challenge, fault):
    clone = challenge.clone("entrant")
    challenge.enter(clone, "m")
    CHANGES[fault](challenge, clone)
    checked = challenge.request(clone)
    assert checked.returncode == 2
    assert fault in checked.stderr


@pytest.mark.parametrize("end", ["deadline", "closing"])
def test_a_late_request_fails_and_is_unranked_if_merged_all_the_same(challenge, end):
    clone, board = challenge.clone("entrant"), Board(challenge.organiser)
    challenge.enter(clone, "m")
    if end == "closing":
        close_challenge(board)
    else:
        set_in(board, rules={"deadline": "2020-01-01T00:00:00Z"})  # after the date that the commit claims
    challenge.publish()
    assert "it is late" in challenge.request(clone).stderr
    challenge.merge(1)
    assert {(each["late"], each["rank"]) for each in results(board.path)} == {(True, None)}


def test_requests_are_held_to_the_teams_limits(challenge):
    board = set_in(Board(challenge.organiser), rules={"entries_per_team": 1})
    token = board.add_team("Owls")
    challenge.publish()
    for name in ("first", "second"):
        challenge.enter(challenge.clone(name), name, "--token", token)
    assert challenge.request(challenge.folder / "first").returncode == 0
    challenge.merge(1)
    assert "limit of 1 entry" in challenge.request(challenge.folder / "second").stderr
    challenge.merge(2)
    assert {each["method"] for each in results(board.path)} == {"first"}
    assert board.history()["status"].to_list() == ["entered", "over the limit"]


def test_the_check_needs_nothing_that_a_fork_lacks(challenge, tmp_path):
    workflow = yaml.safe_load((challenge.organiser / WORKFLOW_FILE).read_text())
    assert "pull_request_target" not in workflow[True]  # YAML reads `on` as true
    assert not any(word in str(workflow["jobs"]["check"]) for word in ("secrets.", "vars."))
    (wheel,) = challenge.clone("fork").glob("tool/*.whl")
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        tmp_path / "lib",
    ]
    subprocess.run([*install, wheel], check=True, capture_output=True)
    script = "import taxoboard; print(taxoboard.__file__, taxoboard.Board('board').build())"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "lib")}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert said.startswith(str(tmp_path / "lib"))


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint(challenge):
    linted = subprocess.run(["actionlint"], cwd=challenge.organiser, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")
