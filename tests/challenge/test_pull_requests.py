"""A challenge held in git: an organiser, entrants with their clones, and the workflow's own commands."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

from challenges import set_in
from support import close_challenge, git, ok, refused, results, write, zoo
from taxoboard import Board
from taxoboard.board.challenge.workflow import WORKFLOW_FILE
from taxoboard.core.attempts import now, stamp

pytestmark = pytest.mark.slow


class GitHub(ThreadingHTTPServer):
    """ "List pull requests associated with a commit", as GitHub's REST documentation describes it."""

    REPOSITORY = "owner/birds"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), PullsOfCommit)
        self.merge_times = {}
        self.is_down = False


class PullsOfCommit(BaseHTTPRequestHandler):
    def do_GET(self):
        match = re.fullmatch(rf"/repos/{GitHub.REPOSITORY}/commits/([0-9a-f]{{40}})/pulls", self.path)
        if self.server.is_down or not match:
            return self.send_error(503 if match else 404)
        pulls = [self.pull("entrant/birds", "2001-01-01T00:00:00Z"), self.pull(GitHub.REPOSITORY, None)]
        if match[1] in self.server.merge_times:
            pulls.append(self.pull(GitHub.REPOSITORY, self.server.merge_times[match[1]]))
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(json.dumps(pulls).encode())

    @staticmethod
    def pull(repository, merged_at):
        base = {"ref": "main", "repo": {"full_name": repository, "default_branch": "main"}}
        return {"merged_at": merged_at, "base": base}

    def log_message(self, *_):
        pass


class Challenge:
    def __init__(self, folder, github):
        self.github = github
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

    def merge(self, number, at=None, publish=True):
        git(
            self.organiser,
            "pull",
            "--no-rebase",
            "--no-ff",
            "--no-edit",
            "origin",
            f"refs/pull/{number}/head",
        )
        commit = git(self.organiser, "rev-parse", "HEAD").strip()
        self.github.merge_times[commit] = at or stamp(now())
        if publish:
            self.publish()

    def protect_main(self):
        """As a rule of the branch does, it refuses the workflow's push."""
        hook = write(self.origin / "hooks" / "pre-receive", '#!/bin/sh\n[ -z "$GITHUB_ACTIONS" ]\n')
        hook.chmod(0o755)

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
        assert step.get("env", {}).keys() - {"GITHUB_TOKEN"} == variables.keys()
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | variables | {"PATH": path, "GITHUB_ACTIONS": "true"}
        return subprocess.run(
            ["bash", "-ec", step["run"]], cwd=runner, env=environment, capture_output=True, text=True
        )


@pytest.fixture
def challenge(tmp_path, monkeypatch):
    with GitHub() as github:
        threading.Thread(target=github.serve_forever, daemon=True).start()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{github.server_port}")
        monkeypatch.setenv("GITHUB_REPOSITORY", GitHub.REPOSITORY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield Challenge(tmp_path, github)
        github.shutdown()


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


def change_answers(challenge, number):
    """Make the kit's sample another entry, with so many rows changed."""
    sample = challenge.folder / "kit" / "sample-submission.csv"
    return write(challenge.folder / "changed.csv", sample.read_text().replace(",cat\n", ",dog\n", number))


def test_merges_count_from_when_github_made_them_though_no_record_can_be_pushed(challenge):
    rules = {"deadline": "2020-01-03T00:00:00Z", "entries_per_day": 1}
    board = Board(challenge.organiser)
    token = board.add_team("Owls")
    challenge.publish()
    clone = challenge.clone("entrant")
    challenge.enter(clone, "m", "--token", token)
    set_in(board, rules=rules)
    challenge.publish()
    challenge.protect_main()

    # No run of the workflow sees the first two: each is still in its queue when the next merge comes.
    times = ["2020-01-01T10:00:00Z", "2020-01-02T23:59:00Z", "2020-01-03T00:01:00Z"]
    for number, time in enumerate(times, 1):
        if number > 1:
            name = "m" if number == 2 else "tardy"
            changed = change_answers(challenge, number)
            ok("submit", changed, "--name", name, "--replace", "--token", token, "--board", clone)
        challenge.request(clone)
        challenge.merge(number, at=time, publish=number == 3)
    expected = list(zip(times, ["replaced", "entered", "late"], strict=True))
    shutil.copytree(board.path / "private", challenge.folder / "runner" / "private")
    assert Board(challenge.folder / "runner").history()["time", "status"].rows() == expected

    # The organiser's own clone has no record, and must not guess.
    assert not (board.path / "attempts").exists()
    assert "Run `taxoboard accept`" in refused(board.path, "team", "list")
    challenge.github.is_down = True
    assert "nothing was recorded" in refused(board.path, "accept")
    challenge.github.is_down = False
    board.accept()
    assert board.accept() == {}
    assert board.history()["time", "status"].rows() == expected
    assert board.teams()["method", "rank", "attempts"].row(0) == ("m", 1, 2)

    ok("accept", "--time", "2020-01-02T23:59:30Z", "--board", board.path)
    assert board.history()["status"][-1] == "over the daily limit"


def test_a_withdrawn_entry_that_is_merged_again_stays_withdrawn(challenge):
    board = Board(challenge.organiser)
    token = board.add_team("Owls")
    challenge.publish()
    challenge.enter(challenge.clone("first"), "m", "--token", token)
    challenge.request(challenge.folder / "first")
    challenge.merge(1)
    (entry,) = (challenge.folder / "first" / "submissions").iterdir()
    board.withdraw("m")
    challenge.publish()

    clone = challenge.clone("second")
    shutil.copytree(entry, clone / "submissions" / entry.name)
    assert "has withdrawn" in challenge.request(clone).stderr
    challenge.merge(2)
    assert results(board.path) == []


def test_an_entry_that_github_would_block_is_refused_before_it_is_committed(challenge, monkeypatch):
    clone = challenge.clone("entrant")
    sample = Board(clone).kit(challenge.folder / "kit") / "sample-submission.csv"
    monkeypatch.setattr("taxoboard.board.challenge.git.LARGEST_FILE", 100)
    assert "GitHub blocks a file" in refused(clone, "submit", sample)
    assert "pip install tool/taxoboard-*.whl" in sample.with_name("README.md").read_text()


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
