"""The command line, with all of its checks, beside a script of pandas and scikit-learn."""

import json
import sys

import numpy as np
import pytest
from pytest import approx

from oversized import SUBMISSIONS, TREES
from processes import TAXOBOARD, accuracies, in_turns, measure, peer_script, submit_and
from support import fixed_board, results, write
from taxoboard import Board
from workloads import Workload, invented_answers, write_huge_scores

SCORE = ("score", "--format", "json")


def test_the_standard_workload(benchmark, report, rounds, workload):
    splits = ["--splits", workload.folder / "empty" / "protocol" / "splits.parquet"]
    evaluate = [TAXOBOARD, "evaluate", workload.labels, *workload.files, *splits, "--format", "json"]
    script, bare, evaluated, scored, built = in_turns(
        benchmark,
        rounds,
        script=lambda: peer_script(workload),
        bare=lambda: peer_script(workload, "bare_script.py"),
        evaluated=lambda: measure(evaluate),
        scored=lambda: submit_and(workload, *SCORE),
        built=lambda: submit_and(workload, "build"),
    )
    site = (workload.folder / "board" / "reports" / "site" / "results.json").read_text()
    assert accuracies(scored.output) == accuracies(site) == approx(json.loads(script.output))
    assert accuracies(evaluated.output) == approx(json.loads(script.output))
    assert json.loads(bare.output) == approx(json.loads(script.output))
    report(f"The standard workload, the script: {script}; a bare polars loop: {bare}")
    report(f"  evaluate: {evaluated}; {script.seconds / evaluated.seconds:.1f} times faster")
    report(f"  submit and score: {scored}; {script.seconds / scored.seconds:.1f} times faster")
    report(f"  submit and build: {built}; {script.seconds / built.seconds:.1f} times faster")


@pytest.mark.parametrize("more", ["methods", "rows"])
def test_ten_times_the_work(benchmark, report, tmp_path, full, workload, more):
    size = {"categories": 256 if full else 12, "methods": len(workload.files)}
    larger = Workload(
        tmp_path,
        **size | ({"methods": 10 * size["methods"]} if more == "methods" else {"items": 1160, "n_test": 250}),
    )
    costs = in_turns(
        benchmark,
        1,
        scored=lambda: submit_and(workload, *SCORE),
        more_scored=lambda: submit_and(larger, *SCORE),
        built=lambda: submit_and(workload, "build"),
        more_built=lambda: submit_and(larger, "build"),
    )
    files, larger.files = larger.files, larger.files[:1]
    expected = json.loads(peer_script(larger).output)
    assert {key: accuracies(costs[1].output)[key] for key in expected} == approx(expected)
    for job, base, grown in (("score", *costs[:2]), ("build", *costs[2:])):
        report(
            f"Ten times the {more}, submit and {job}: {grown}; "
            f"{grown.seconds / base.seconds:.1f} times the time"
        )
    for file in files:
        file.unlink()


def test_all_pairs_of_many_methods(benchmark, report, tmp_path, full, rounds):
    methods = 200 if full else 4
    workload = Workload(tmp_path, categories=256 if full else 12, methods=methods)
    board = ["--board", workload.fresh_board()]
    measure([TAXOBOARD, "submit", *workload.files, *board])
    table, document, scored = in_turns(
        benchmark,
        rounds,
        table=lambda: measure([TAXOBOARD, "score", "--pairs", *board]),
        document=lambda: measure([TAXOBOARD, *SCORE, "--pairs", *board]),
        scored=lambda: measure([TAXOBOARD, *SCORE, *board]),
    )
    pairs = len(json.loads(document.output)["pairs"])
    assert pairs == table.output.count("trials-and-items") == 4 * methods * (methods - 1) / 2
    report(f"score --pairs of {methods} methods, {pairs:,} pairs: {table}; as JSON {document}")
    report(f"  score alone: {scored}")
    for file in workload.files:
        file.unlink()


LINKAGE = """
import numpy, polars, sys
from scipy.cluster.hierarchy import cut_tree, linkage
pairs, size = polars.read_csv(sys.argv[1]), int(sys.argv[2])
a, b, value = (column.to_numpy() for column in pairs)
distances = numpy.ones(size * (size - 1) // 2)
distances[a * (2 * size - a - 3) // 2 + b - 1] -= value
print(cut_tree(linkage(distances, "average"), n_clusters=round(size ** (2 / 3))).max() + 1)
"""


@pytest.mark.parametrize("trials", [1, 10])
def test_a_clustered_tree(benchmark, report, tmp_path, full, trials):
    categories, rng = 10_000 if full else 100, np.random.default_rng(0)
    truth, tree = np.repeat(np.arange(categories), 50), tmp_path / "tree.yaml"
    board = Board.init(tmp_path / "board", labels=truth, n_train=[20], trials=trials)
    tested = {split: truth[np.array(split.test_ids, dtype=int)] for split in board.splits()}
    for name in "abcdefghij":
        board.submit({x: invented_answers(y, categories, 0.6, rng) for x, y in tested.items()}, name=name)
    classsim = [TAXOBOARD, "classsim", "--board", board.path]
    pairs = write(tmp_path / "pairs.csv", measure([*classsim, "--format", "csv"]).output)
    ours, peer = in_turns(
        benchmark,
        1,
        ours=lambda: measure([*classsim, "--export-tree", tree]),
        peer=lambda: measure([sys.executable, "-c", LINKAGE, pairs, categories]),
    )
    assert tree.read_text().count("subgroup") == int(peer.output)
    report(f"classsim --export-tree of {categories:,} categories, {trials} trials: {ours}")
    report(f"  SciPy, given the pairs: {peer}")


def test_a_huge_array_of_scores(benchmark, report, tmp_path, full):
    items, categories = (50_000, 21_000) if full else (500, 210)
    path = tmp_path / "scores.npy"
    truth = write_huge_scores(path, items, categories)
    board = fixed_board(tmp_path, truth, classes=range(categories))

    argmax = "import numpy, sys; a, b = map(numpy.load, sys.argv[1:]); print((a.argmax(1) == b).mean())"
    np.save(tmp_path / "truth.npy", truth)
    ours, peer = in_turns(
        benchmark,
        1,
        ours=lambda: measure([TAXOBOARD, "submit", path, "--board", board.path]),
        peer=lambda: measure([sys.executable, "-c", argmax, path, tmp_path / "truth.npy"]),
    )
    assert results(board.path)[0]["item_accuracy"] == approx(float(peer.output))
    report(f"{items:,} × {categories:,} float16 scores: {ours}; NumPy's load and argmax: {peer}")
    path.unlink()


def test_refusals_past_a_limit(benchmark, report, tmp_path):
    board, commands = fixed_board(tmp_path, "ab").path, {}
    for name, make in SUBMISSIONS.items():
        make(tmp_path / name)
        commands[name] = [TAXOBOARD, "submit", tmp_path / name, "--board", board]
    for name, text in TREES.items():
        tree = write(tmp_path / "trees" / name, text)
        commands[f"tree {name}"] = [
            TAXOBOARD,
            "init",
            tmp_path / "b",
            "--labels",
            tmp_path / "labels.csv",
            "--fixed",
            "--taxonomy",
            tree,
        ]
    costs = in_turns(
        benchmark,
        1,
        **{name: lambda command=command: measure(command, status=2) for name, command in commands.items()},
    )
    assert all("over the limit" in cost.output for cost in costs)
    slowest, largest = max(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)
    report(f"{len(costs)} files past a limit: refused within {slowest:.2f} s and {largest:.0f} MB")
