"""A course with 200 teams and 20 attempts each, against the same course with none."""

import hashlib
import shutil
import time
from dataclasses import replace
from datetime import timedelta
from statistics import median

import numpy as np

from challenges import as_csv, served
from processes import TAXOBOARD, measure, sampling_memory
from support import close_challenge, fixed_board
from taxoboard import Board
from taxoboard.board.challenge.attempt_record import ATTEMPTS_FILE, archive_file, attempts_csv
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions import store
from taxoboard.board.submissions.manifest import MANIFEST_FILE, About
from taxoboard.core.attempts import Attempt, now
from taxoboard.core.predictions import Answers

CATEGORIES = 10
ITEMS = 10_000


def fill(board, attempts_each):
    """Store invented attempts for every team as uploads would, but without waiting for the disk each time."""
    folder = BoardFolder(board.path)
    labels = folder.labelling.labels
    rng = np.random.default_rng(0)
    attempts = []
    (board.path / "attempts").mkdir()
    for number in range(attempts_each):
        for team in board.team_names:
            is_right = rng.random(len(labels)) < rng.uniform(0.3, 0.8)
            guesses = np.where(is_right, labels, rng.integers(CATEGORIES, size=len(labels))).astype(np.int8)
            about = About.of(name=f"try {number}", team=team)
            sources = {"p.csv": hashlib.sha256(guesses).hexdigest()}
            manifest, data = store.pack(folder, about, {None: Answers(guesses[:, None])}, sources)
            entry = board.path / "submissions" / store.owned_folder(team, about.name)
            entry.mkdir(parents=True)
            (entry / manifest.data_file).write_bytes(data)
            (entry / MANIFEST_FILE).write_bytes(manifest.to_yaml())
            attempts.append(Attempt(now(), team, about.name, entry.name, manifest.predictions_sha256))
            (board.path / archive_file(attempts[-1])).write_bytes(data)
    dated = [replace(each, time=each.time - timedelta(days=1)) for each in attempts]
    (board.path / ATTEMPTS_FILE).write_bytes(attempts_csv(dated))


def time_uploads(board, token, rounds):
    """The seconds that each upload took, and those until the site showed it, and the server's peak memory."""
    labels = dict(board.reveal()["id", "label"].rows())
    uploads = []
    delays = []
    with served(board) as server, sampling_memory(server.process.pid) as megabytes:
        for number in range(-2, rounds):  # each worker's first reads the board
            wrong = dict.fromkeys(list(labels)[: 20 * (rounds - number)], "kind 0")
            file = as_csv(labels | wrong)
            start = time.perf_counter()
            status, reply = server.upload(token, file, name=f"round {number}")
            answered = time.perf_counter()
            assert status == 200
            server.wait_for(reply["name"])
            uploads.append(answered - start)
            delays.append(time.perf_counter() - answered)
    return uploads[2:], delays[2:], max(megabytes)


def test_a_large_class(benchmark, report, tmp_path, full):
    teams, attempts_each, rounds = (200, 20, 15) if full else (5, 2, 1)
    labels = [f"kind {number % CATEGORIES}" for number in range(ITEMS if full else 500)]
    board = fixed_board(tmp_path, labels, hidden=True)
    token = board.add_team("team 0")
    empty = Board(shutil.copytree(board.path, tmp_path / "empty"))
    for number in range(1, teams):
        board.add_team(f"team {number}")
    fill(board, attempts_each)

    on_empty, _, _ = time_uploads(empty, token, rounds)
    uploads, delays, megabytes = benchmark.pedantic(time_uploads, (board, token, rounds), rounds=1)
    commands = {}
    for state in ("open", "closed"):
        for command in ("team list", "build"):
            commands[command, state] = measure([TAXOBOARD, *command.split(), "--board", board.path])
        close_challenge(board)

    ratio = median(uploads) / median(on_empty)
    report(
        f"{teams} teams, {teams * attempts_each:,} attempts: an upload takes {median(uploads):.3f} s, "
        f"{ratio:.2f} times that on an empty board; the site follows in {median(delays):.1f} s, at worst "
        f"{max(delays):.1f} s; the server and its workers hold up to {megabytes:.0f} MB"
    )
    for (command, state), run in commands.items():
        report(f"{command}, {state}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")
    assert f"team {teams - 1}" in commands["team list", "closed"].output
    if full:
        assert max(megabytes, *(run.megabytes for run in commands.values())) < 600
