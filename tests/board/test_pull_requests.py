"""A challenge held in git: an organiser, entrants with their clones, and the workflow's own commands."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support import git, ok, results, write, zoo
from taxoboard.board.create.presets import WORKFLOW_FILE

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
        git(clone, "commit", "--message", "Change")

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
        git(self.organiser, "push", "origin", "main")

    def run_step(self, job, name, **variables):
        shutil.rmtree(self.folder / "runner", ignore_errors=True)
        runner = self.clone("runner")
        steps = yaml.safe_load((runner / WORKFLOW_FILE).read_text())["jobs"][job]["steps"]
        (step,) = (each for each in steps if each.get("name") == name)
        assert step["env"].keys() == variables.keys()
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
}


@pytest.mark.parametrize("fault", CHANGES)
def test_a_pull_request_that_is_more_or_less_than_one_entry_fails(challenge, fault):
    clone = challenge.clone("entrant")
    challenge.enter(clone, "m")
    CHANGES[fault](challenge, clone)
    checked = challenge.request(clone)
    assert checked.returncode == 2
    assert fault in checked.stderr


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint(challenge):
    linted = subprocess.run(["actionlint"], cwd=challenge.organiser, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")
