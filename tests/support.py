"""What the tests share: the command line in this process, and a small board with known answers."""

import csv
import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from taxoboard import Board, TaxoboardError, evaluate
from taxoboard.cli.main import main
from taxoboard.scoring.design import Design

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"
COMMAND = [sys.executable, "-m", "taxoboard"]

CATEGORIES = ["cat", "dog", "duck", "goose", "jet", "sea lion", "café"]
TREE = """
animal:
  land: [cat, dog]
  air: [duck, goose]
  water: [sea lion]
thing:
  air: [jet]
  places: [café]
"""
AWKWARD_NAMES = ["<script>alert(1)</script>", "../x", "=1+1", "a_b & 50%", "模型", "$x^2$ | *y*", "_[a]{b}"]


@dataclass
class Output:
    status: int
    out: str
    err: str


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["taxoboard", *map(str, arguments)]),
        patch.dict(os.environ),  # which the command sets for its own process
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
            status = 0
        except SystemExit as stop:
            status = stop.code
    return Output(status, out.getvalue(), err.getvalue())


def ok(*arguments):
    output = run(*arguments)
    assert output.status == 0, output.err
    return output


def as_json(*arguments):
    def refuse(constant):
        raise AssertionError(f"{constant} in JSON")

    return json.loads(ok(*arguments, "--format", "json").out, parse_constant=refuse)


def results(board):
    return as_json("score", "--board", board)["results"]


def accuracy(*arguments, **options):
    """The score of the one method that `evaluate` is given."""
    (result,) = evaluate(*arguments, **options).results
    return result.accuracy


def refusal(*arguments, **options):
    """The error that `evaluate` raises."""
    with pytest.raises(TaxoboardError) as caught:
        evaluate(*arguments, **options)
    return str(caught.value)


def refused(board, *arguments):
    """The message of a command that must fail cleanly, and leave the board as it was."""
    before = snapshot(board)
    output = run(*arguments, "--board", board)
    assert output.status == 2, output.out
    assert snapshot(board) == before
    return output.err


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in files if ".taxoboard" not in path.parts
    }


def write_rows(path, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def fixed_board(folder, labels, classes=None, **options):
    """A board that tests the items i0, i1 … with the given labels."""
    write_rows(
        folder / "labels.csv", [("id", "label"), *((f"i{n}", label) for n, label in enumerate(labels))]
    )
    if classes:
        options["classes"] = write_rows(folder / "classes.txt", [[name] for name in classes])
    return Board.init(folder / "board", labels=folder / "labels.csv", fixed=True, **options)


def zoo(folder, items=12, tree=True, **options):
    """Seven categories; by default, N_train 2 and 5 with three trials of four test items."""
    rows = [
        (f"{name}/{index}_{n:03}.jpg", name) for index, name in enumerate(CATEGORIES) for n in range(items)
    ]
    write_rows(folder / "labels.csv", [("id", "label"), *rows])
    write_rows(folder / "classes.txt", [[name] for name in CATEGORIES])
    protocol = {} if options.get("fixed") else {"n_train": [2, 5], "trials": 3, "n_test": 4}
    trees = [write(folder / "tree.yaml", TREE)] * tree
    files = {"labels": folder / "labels.csv", "classes": folder / "classes.txt", "taxonomies": trees}
    return Board.init(folder / "board", **files, **protocol | options)


def truth_of(ids):
    return np.array([CATEGORIES.index(item.split("/")[0]) for item in ids])


def invent(board, skill=0.6, seed=0):
    """Positions for each split of the zoo, right about `skill` of the time."""
    rng, answers = np.random.default_rng(seed), {}
    for split in board.splits():
        truth = truth_of(split.test_ids)
        wrong = (truth + rng.integers(1, len(CATEGORIES), len(truth))) % len(CATEGORIES)
        answers[split] = np.where(rng.random(len(truth)) < skill, truth, wrong)
    return answers


def awkward_zoo(folder, names=AWKWARD_NAMES, **options):
    """The zoo with an entry under each name, from the most skilful to the least."""
    board = zoo(folder, **options)
    for seed, name in enumerate(names):
        board.submit(invent(board, 0.95 - seed / 8, seed), name=name)
    return board


def as_rows(answers):
    rows = [["n_train", "trial", "id", "predicted"]]
    for split, positions in answers.items():
        pairs = zip(split.test_ids, positions, strict=True)
        rows += [[split.n_train, split.trial, item, split.categories[position]] for item, position in pairs]
    return rows


def count_matrix(split, positions):
    matrix = np.zeros((len(CATEGORIES),) * 2, dtype=int)
    np.add.at(matrix, (truth_of(split.test_ids), positions), 1)
    return matrix


def design_of(truth):
    """The design of independent items, with no training lists."""
    branch = np.zeros(truth.categories, dtype=int)
    return Design(trials=truth.trials, counts=truth.counts, truth=truth, branch=branch)


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "init.defaultBranch=main"]
    done = subprocess.run(
        ["git", *identity, *map(str, arguments)], cwd=folder, capture_output=True, errors="replace"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def init_imagenet(folder, shared, *flags):
    data = shared / "imagenet"
    sources = [
        "--labels",
        data / "labels.csv",
        "--classes",
        data / "classes.csv",
        "--taxonomy",
        data / "wordnet-edges.txt",
    ]
    ok("init", folder, *sources, "--fixed", *flags)
    return folder


def close_challenge(board):
    write(
        board.path / "board.yaml",
        (board.path / "board.yaml").read_text().replace("challenge: open", "challenge: closed"),
    )


def share_rejected(items, shared):
    """Of those that ImageNet's reassessment lists, the share whose label its raters did not accept."""
    accepted = {
        x["id"]: x["acceptable"].split() for x in read_rows(shared / "imagenet" / "reassessed-even.csv")
    }
    return np.mean([each["label"] not in accepted[each["id"]] for each in items if each["id"] in accepted])
