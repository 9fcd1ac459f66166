"""Suites of real networks' answers on distorted images: their intervals' coverage, and their cost."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from processes import TAXOBOARD, in_turns, measure
from support import read_rows
from taxoboard import evaluate
from taxoboard.leaderboard.combination import Combination

K, BOARDS = 16, 5
SCRIPT = Path(__file__).with_name("suite_script.py")


def population(folder):
    """(networks, K, items of a category): their answers."""
    labels = np.array([row["label"] for row in read_rows(folder / "labels.csv")])
    answers = np.array([np.load(path) for path in sorted((folder / "predictions").iterdir())])
    return answers[:, np.argsort(labels, kind="stable")].reshape(len(answers), K, -1)


def covered(boards, picks, related):
    """Whether the intervals of two methods, and that of their difference, hold the truth."""
    evaluations = {}
    for index, (board, pick) in enumerate(zip(boards, picks, strict=True)):
        drawn = np.take_along_axis(board, pick[None], axis=2).reshape(2, -1)
        scored = evaluate(np.repeat(np.arange(K), pick.shape[1]), dict(zip("ab", drawn, strict=True)))
        evaluations[str(index)] = scored._evaluation
    means = np.mean([(board == np.arange(K)[:, None]).mean(axis=(1, 2)) for board in boards], axis=0)
    true, found = dict(zip("ab", means, strict=True)), []
    for flag in (False, related):
        (suite,) = Combination(evaluations, "", related=flag).scores.tables
        intervals = [suite.estimate(name, "accuracy").interval for name in "ab"]
        intervals.append(suite.verdict("a", "b").interval)
        truths = true["a"], true["b"], true["a"] - true["b"]
        found.append([low <= x <= high for x, (low, high) in zip(truths, intervals, strict=True)])
    return found


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("related", [False, True])
def test_coverage(benchmark, report, shared, full, related):
    """Independent boards are five distortions. Related ones are the same items under five pairs of nets."""
    data, rng = shared / "distortions", np.random.default_rng(0)
    if related:
        boards = np.split(population(data / "contrast")[: 2 * BOARDS], BOARDS)
    else:
        boards = [population(folder)[7:9] for folder in sorted(data.iterdir())[1 : BOARDS + 1]]

    def draw(size):
        picks = [rng.integers(board.shape[2], size=(K, size)) for board in boards]
        return covered(boards, picks[:1] * BOARDS if related else picks, related)

    def simulate():
        return {size: np.mean([draw(size) for _ in range(1000 if full else 10)], axis=0) for size in (10, 50)}

    coverage = benchmark.pedantic(simulate, rounds=1)
    for size, shares in coverage.items():
        naive, ours = (f"{100 * each.min():.1f} to {100 * each.max():.1f}%" for each in shares[[0, -1]])
        kind = f"related (taken for independent, {naive})" if related else "independent"
        report(f"A suite's intervals, {K * size} items a board, {kind}: {ours}")
    assert min(shares[-1].min() for shares in coverage.values()) >= (0.93 if full else 0.6)


def test_from_nothing_to_the_site(benchmark, report, shared, full, rounds, tmp_path_factory):
    sources = sorted((shared / "distortions").iterdir())[: None if full else 2]

    def from_the_shell():
        folder, commands = tmp_path_factory.mktemp("suite"), []
        for source in sources:
            board, labels = folder / source.name, source / "labels.csv"
            commands.append([TAXOBOARD, "init", board, "--labels", labels, "--fixed", "--slice", "level"])
            commands.append([TAXOBOARD, "submit", *(source / "predictions").iterdir(), "--board", board])
        commands.append(
            [TAXOBOARD, "suite", folder / "all", *(folder / x.name for x in sources), "--related"]
        )
        cost = measure(*commands, [TAXOBOARD, "build", "--board", folder / "all"])
        return replace(cost, output=(folder / "all" / "reports" / "site" / "results.json").read_text())

    def from_python(copies):
        return lambda: measure([sys.executable, SCRIPT, tmp_path_factory.mktemp("suite"), copies, *sources])

    copies = 10 if full else 2
    costs = in_turns(benchmark, rounds, shell=from_the_shell, once=from_python(1), many=from_python(copies))
    shell, once, many = costs
    scores = [[each["accuracy"] for each in json.loads(cost.output)["results"]] for cost in costs]
    assert scores[1] == approx(scores[0]) == scores[2]
    report(
        f"A suite of {len(sources)} sliced boards, from nothing to its site: by commands, {shell}; "
        f"in Python, {once}; {copies} times the boards, {many}, {many.seconds / once.seconds:.1f} times that"
    )
