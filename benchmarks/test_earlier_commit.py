"""The command line beside that of an earlier commit, such as the last release's, which `--against` names."""

import compileall
import shutil
import subprocess
from functools import partial

import pytest
from pytest import approx

from processes import TAXOBOARD, accuracies, in_turns, measure
from support import ROOT, write_rows

COMMANDS = {"score": ["score", "--format", "json"], "build": ["build"]}


@pytest.fixture(scope="module")
def programs(request, tmp_path_factory):
    """What starts the earlier Taxoboard, and what starts this one."""
    folder = tmp_path_factory.mktemp("earlier")
    commit = request.config.getoption("--against")
    subprocess.run(
        ["git", "archive", "--output", folder / "code.zip", commit, "harness"], cwd=ROOT, check=True
    )
    shutil.unpack_archive(folder / "code.zip", folder)
    compileall.compile_dir(folder / "harness", quiet=1)
    return {"earlier": ["env", f"PYTHONPATH={folder / 'harness'}", TAXOBOARD], "now": [TAXOBOARD]}


@pytest.fixture
def contest(benchmark, report, rounds, programs, tmp_path):
    """Each program makes its own board, and then they take turns to submit to it, score it and build it."""

    def hold(title, sources, files):
        contenders = {}
        for name, program in programs.items():
            board = ["--board", tmp_path / name]
            measure([*program, "init", tmp_path / name, *sources])
            for job, words in {"submit": ["submit", *files, "--replace"], **COMMANDS}.items():
                contenders[f"{job} {name}"] = partial(measure, [*program, *words, *board])
        costs = dict(zip(contenders, in_turns(benchmark, rounds, **contenders), strict=True))

        assert accuracies(costs["score now"].output) == approx(accuracies(costs["score earlier"].output))
        for job in ("submit", *COMMANDS):
            now = costs[f"{job} now"]
            earlier = costs[f"{job} earlier"]
            report(f"{title}, {job}: {now}; {now.seconds / earlier.seconds:.2f} times the earlier {earlier}")

    return hold


def test_the_standard_workload(contest, workload):
    trees = [word for seed in (0, 1) for word in ("--taxonomy", workload.folder / f"tree{seed}.csv")]
    contest("The standard workload", ["--labels", workload.labels, *trees], workload.files)


def test_imagenet(contest, shared, full):
    data = shared / "imagenet"
    sources = ["--labels", data / "labels.csv", "--classes", data / "classes.csv"]
    sources += ["--taxonomy", data / "wordnet-edges.txt", "--fixed"]
    contest("ImageNet", sources, sorted((data / "top1").iterdir())[: None if full else 2])


def test_a_thousand_rows(contest, tmp_path):
    labels = write_rows(tmp_path / "labels.csv", [("id", "label"), *((n, f"c{n % 10}") for n in range(1000))])
    answers = write_rows(tmp_path / "m.csv", [("id", "predicted"), *((n, f"c{n % 5}") for n in range(1000))])
    contest("1,000 rows", ["--labels", labels, "--fixed"], [answers])
