"""Taxoboard beside an earlier commit, such as the last release's, which `--against` names."""

import compileall
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from processes import TAXOBOARD, accuracies, in_turns, measure
from support import ROOT, write_rows
from workloads import Workload, write_huge_scores

SCORE = [TAXOBOARD, "score", "--format", "json"]
BUILD = [TAXOBOARD, "build"]

EVALUATE = """
import json, sys, numpy, taxoboard
leaderboard = taxoboard.evaluate(numpy.load(sys.argv[1]), numpy.load(sys.argv[2]))
print(json.dumps(leaderboard.to_dict()))
"""


@pytest.fixture(scope="module")
def sources(request, tmp_path_factory):
    """The folders of the earlier package, and of this one."""
    folder = tmp_path_factory.mktemp("earlier")
    commit = request.config.getoption("--against")
    subprocess.run(
        ["git", "archive", "--output", folder / "code.zip", commit, "harness"], cwd=ROOT, check=True
    )
    shutil.unpack_archive(folder / "code.zip", folder)
    compileall.compile_dir(folder / "harness", quiet=1)
    return {"earlier": folder / "harness", "now": ROOT / "harness"}


@pytest.fixture
def contest(benchmark, report, rounds, sources, tmp_path):
    """The two take turns at some jobs, each in a folder of its own. The job `score` prints their results."""

    def hold(title, jobs, *, init=(), rounds=rounds):
        contenders = {}
        for name, source in sources.items():
            (tmp_path / name).mkdir()
            start = ["env", "-C", tmp_path / name, f"PYTHONPATH={source}"]
            if init:
                measure([*start, TAXOBOARD, "init", ".", *init])
            for job, command in jobs.items():
                contenders[f"{job} {name}"] = partial(measure, [*start, *command])
        costs = dict(zip(contenders, in_turns(benchmark, rounds, **contenders), strict=True))

        assert accuracies(costs["score now"].output) == approx(accuracies(costs["score earlier"].output))
        for job in jobs:
            now = costs[f"{job} now"]
            earlier = costs[f"{job} earlier"]
            report(f"{title}, {job}: {now}; {now.seconds / earlier.seconds:.2f} times the earlier {earlier}")

    return hold


def usual_jobs(files):
    return {"submit": [TAXOBOARD, "submit", *files, "--replace"], "score": SCORE, "build": BUILD}


def with_trees(workload):
    trees = [word for seed in (0, 1) for word in ("--taxonomy", workload.folder / f"tree{seed}.csv")]
    return ["--labels", workload.labels, *trees]


def test_the_standard_workload(contest, workload):
    contest("The standard workload", usual_jobs(workload.files), init=with_trees(workload))


def test_ten_times_the_methods(contest, full, tmp_path):
    workload = Workload(tmp_path, categories=256 if full else 12, methods=200 if full else 3)
    jobs = usual_jobs(workload.files) | {"score --pairs": [TAXOBOARD, "score", "--pairs"]}
    contest("Ten times the methods", jobs, init=with_trees(workload), rounds=1)
    shutil.rmtree(tmp_path)


def test_ten_times_the_rows(contest, full, tmp_path):
    size = {"categories": 256, "methods": 20} if full else {"categories": 4, "methods": 2}
    workload = Workload(tmp_path, **size, items=1160, n_test=250)
    init = [*with_trees(workload), "--n-test", 250]
    contest("Ten times the rows", usual_jobs(workload.files), init=init, rounds=1)
    shutil.rmtree(tmp_path)


def test_ten_thousand_categories(contest, full, tmp_path):
    size = {"categories": 10_000, "methods": 10} if full else {"categories": 20, "methods": 2}
    workload = Workload(tmp_path, **size, items=50, n_train=[20])
    jobs = usual_jobs(workload.files)
    jobs["classsim --export-tree"] = [TAXOBOARD, "classsim", "--export-tree", "tree.yaml"]
    contest("10,000 categories", jobs, init=[*with_trees(workload), "--n-train", 20], rounds=1)
    shutil.rmtree(tmp_path)


def test_imagenet(contest, shared, full):
    data = shared / "imagenet"
    init = ["--labels", data / "labels.csv", "--classes", data / "classes.csv"]
    init += ["--taxonomy", data / "wordnet-edges.txt", "--fixed"]
    jobs = usual_jobs(sorted((data / "top1").iterdir())[: None if full else 2])
    jobs["items --suspects"] = [TAXOBOARD, "items", "--suspects", "--format", "json"]
    contest("ImageNet", jobs, init=init)


def test_a_thousand_rows(contest, tmp_path):
    labels = write_rows(tmp_path / "labels.csv", [("id", "label"), *((n, f"c{n % 10}") for n in range(1000))])
    answers = write_rows(tmp_path / "m.csv", [("id", "predicted"), *((n, f"c{n % 5}") for n in range(1000))])
    jobs = usual_jobs([answers]) | {"withdraw": [TAXOBOARD, "withdraw", "m"], "--help": [TAXOBOARD, "--help"]}
    contest("1,000 rows", jobs, init=["--labels", labels, "--fixed"])


def test_a_huge_array_of_scores(contest, full, tmp_path):
    items, categories = (50_000, 21_000) if full else (500, 210)
    truth = write_huge_scores(tmp_path / "scores.npy", items, categories)
    labels = write_rows(tmp_path / "labels.csv", [("id", "label"), *enumerate(truth)])
    classes = write_rows(tmp_path / "classes.csv", [("id",), *zip(range(categories))])
    jobs = {"submit": [TAXOBOARD, "submit", tmp_path / "scores.npy", "--replace"], "score": SCORE}
    contest("A huge array", jobs, init=["--labels", labels, "--classes", classes, "--fixed"])
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("kind", ["labels", "probabilities"])
def test_evaluate_in_python(contest, full, tmp_path, kind):
    rng = np.random.default_rng(0)
    if kind == "labels":
        truth, answers = rng.integers(10, size=(2, 10_000))
    else:
        categories = 1000 if full else 20
        truth = np.arange(50 * categories) % categories
        answers = rng.dirichlet(np.ones(categories), len(truth)).astype(np.float32)
    files = [tmp_path / "truth.npy", tmp_path / "answers.npy"]
    for file, array in zip(files, (truth, answers), strict=True):
        np.save(file, array)
    contest(f"evaluate on {len(truth):,} {kind}", {"score": [sys.executable, "-c", EVALUATE, *files]})


def test_a_suite_in_python(contest, shared, full):
    distortions = sorted((shared / "distortions").iterdir())[: None if full else 2]
    script = [sys.executable, Path(__file__).with_name("suite_script.py"), ".", 1, *distortions]
    contest("A suite from nothing to its site", {"score": script})
