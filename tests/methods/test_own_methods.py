"""A user's own method, and what the runner refuses before it starts work."""

import random
import subprocess
import sys

import numpy as np
import pytest

from support import ROOT
from taxoboard import Board
from taxoboard.board.submissions.store import entry_names
from taxoboard.errors import TaxoboardError
from taxoboard.methods import environment

pytest.importorskip("joblib", reason="running a method needs joblib")


def answering(answer, calls=None):
    """A factory of methods that answer with a function of the test images.

    Each method adds three things to `calls`: the arguments of its constructor, of `fit` and of `predict`.
    """
    calls = [] if calls is None else calls

    class Answering:
        def __init__(self, setup):
            calls.append(setup)

        def fit(self, images, labels):
            calls.append((images, labels))

        def predict(self, images):
            calls.append(images)
            return answer(images)

    return Answering


def always_first(images):
    return [0] * len(images)


def test_each_split_gets_a_new_method_which_is_fitted_before_it_sees_a_test_image(images, board_of):
    board = board_of(images, n_train=[2, 5], trials=2)
    calls = []

    receipt = board.run(answering(always_first, calls), images)

    setups = calls[0::3]
    fits = calls[1::3]
    tests = calls[2::3]
    for split, (train, labels), test in zip(board.splits(), fits, tests, strict=True):
        assert train == [images / item for item in split.train_ids]
        assert [split.categories[label] for label in labels] == [path.parent.name for path in train]
        assert test == [images / item for item in split.test_ids]
    assert len({setup.seed for setup in setups}) == 4
    assert receipt.name == "Answering"
    assert receipt.accuracy == {2: 0.25, 5: 0.25}


def test_positions_are_not_mistaken_for_numeric_ids_and_none_is_allowed(images, board_of):
    for number, folder in enumerate(sorted(images.iterdir()), 1):
        folder.rename(images / str(number))

    def answer(paths):
        position_of_id = {"1": 0, "2": 1, "3": 2, "4": -1}
        return [position_of_id[path.parent.name] for path in paths]

    assert board_of(images).run(answering(answer), images).accuracy == {5: 0.75}


def test_a_split_gives_the_same_result_whichever_others_are_run(images, board_of, submitted):
    board = board_of(images, n_train=[2, 5])
    guessing = answering(lambda paths: np.random.rand(len(paths), 4) + random.random())  # noqa: NPY002

    board.run(guessing, images, name="all")
    receipt = board.run(guessing, images, name="one", n_train=5)

    np.testing.assert_array_equal(submitted[1], submitted[0][1:])
    assert list(receipt.accuracy) == [5]


def test_the_example_learns_and_repeats_itself(images, board_of, submitted, monkeypatch):
    pytest.importorskip("torchvision", reason="the example needs torch and torchvision")
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(sys, "path", list(sys.path))
    board = board_of(images)

    receipts = [
        board.run("examples.small_network:SmallNetwork", images, device="cpu", replace=True) for _ in range(2)
    ]

    assert receipts[0].accuracy[5] > 0.9
    np.testing.assert_array_equal(*submitted)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda paths: [0], r"trial 1: predict returned int64 values of shape \(1,\)"),
        (lambda paths: None, r"shape \(16,\) or scores of shape \(16, 4\)"),
        (lambda paths: ["east"] * len(paths), "whole-number positions"),
        (lambda paths: [4] * len(paths), "outside 0 to 3"),
        (lambda paths: np.full((len(paths), 4), np.nan), "NaN"),
    ],
)
def test_a_wrong_answer_stops_the_run_at_its_first_split(images, board_of, answer, message):
    board = board_of(images, trials=3)
    calls = []

    with pytest.raises(TaxoboardError, match=message):
        board.run(answering(answer, calls), images)

    assert len(calls) == 3
    assert entry_names(board.path) == set()


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("corelation", {}, "Did you mean 'correlation'"),
        ("absent.module:make", {}, "cannot import absent.module"),
        ("mine.py/:make", {}, "not of the form package.module:factory"),
        ("json:lods", {}, "Did you mean 'loads'"),
        ("math:pi", {}, "pi is not a factory"),
        ("builtins:repr", {}, "returned str, which is not a method"),
        ("correlation", {"backbone": "resnet50"}, "not for correlation"),
        ("correlation", {"device": "cuda"}, "CPU alone"),
        ("correlation", {"n_train": [7]}, "no N_train 7; it has 5"),
        ("correlation", {"seed": -1}, "--seed is -1"),
        ("correlation", {"jobs": 0}, "--jobs is 0"),
        ("correlation", {"jobs": 2, "scheduler": "inproc://unused"}, "Give one"),
        ("correlation", {"name": " "}, "will not do"),
    ],
)
def test_a_wrong_request_is_explained(images, board_of, working_folder, method, options, message):
    with pytest.raises(TaxoboardError, match=message):
        board_of(images).run(method, images, **options)


def test_a_taken_name_is_refused_before_any_work(images, board_of):
    board = board_of(images)
    calls = []
    board.run(answering(always_first), images)

    with pytest.raises(TaxoboardError, match="--replace"):
        board.run(answering(always_first, calls), images)

    assert calls == []


def test_a_board_with_no_training_lists_is_refused(images, board_of):
    board = board_of(images, fixed=True, n_train=None, n_test=None, trials=None)

    with pytest.raises(TaxoboardError, match="needs training items"):
        board.run("correlation", images)


@pytest.mark.parametrize(
    ("method", "options", "absent", "extra"),
    [
        ("correlation", {}, "sklearn", "methods"),
        ("spatial-pyramid", {}, "cv2", "methods"),
        ("two-level", {}, "torch", "methods"),
        ("correlation", {"scheduler": "inproc://unused"}, "distributed", "cluster"),
    ],
)
def test_a_missing_library_gives_the_install_command(
    images, board_of, monkeypatch, method, options, absent, extra
):
    monkeypatch.setattr(environment, "find_spec", lambda module: None if module == absent else module)

    with pytest.raises(TaxoboardError, match=rf'pip install "\.\[{extra}\]"'):
        board_of(images).run(method, images, **options)


def test_the_simple_methods_import_neither_torch_nor_opencv(images, board_of):
    script = """
import sys
import taxoboard.methods.parametric_distance
from taxoboard import Board
assert not {"sklearn", "joblib"} & set(sys.modules)
for method in ("correlation", "nearest-neighbour"):
    Board(sys.argv[1]).run(method, sys.argv[2], jobs=1)
assert not {"torch", "cv2"} & set(sys.modules)
"""
    command = [sys.executable, "-c", script, board_of(images).path, images]

    process = subprocess.run(command, capture_output=True, text=True)

    assert process.returncode == 0, process.stderr


class Guessing:
    """A method that needs no training, and answers with random probabilities."""

    def __init__(self, setup):
        self.setup = setup

    def predict(self, images):
        return np.random.default_rng(self.setup.seed).dirichlet(np.ones(4), len(images))


def test_runs_of_a_method_that_needs_no_training(tmp_path, images):
    board = Board.init(tmp_path / "b", images=images, fixed=True)

    board.run(Guessing, images, runs=3)
    board.run(Guessing, images, name="once")

    results = {result.method: result for result in board.score().results}
    assert results["Guessing"].runs == 3
    assert results["Guessing"].sd > 0
    assert results["Guessing"].log_loss > 0
    assert results["once"].accuracy in results["Guessing"].run_accuracies


def test_runs_need_one_training_list(images, board_of):
    board = board_of(images)
    calls = []

    board.run(answering(always_first, calls), images, runs=2, name="m")

    setups = calls[0::3]
    assert len({setup.seed for setup in setups}) == 2
    assert board.score().results[0].runs == 2
    with pytest.raises(TaxoboardError, match="Leave out --runs"):
        board_of(images, trials=2).run(Guessing, images, runs=2)
