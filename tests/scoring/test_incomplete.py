"""An entry that answered only some categories is compared on those, and is marked."""

import numpy as np
import pytest
from pytest import approx

from support import ok, zoo
from taxoboard import Suite

RIGHT = np.array([12, 9, 6, 3, 3, 0, 0])


def matrix(right, rows=range(7)):
    """Of twelve items a category; the wrong ones go to the next."""
    counts = np.diag(right) + np.roll(np.diag(12 - right), 1, axis=1)
    return counts * np.isin(range(7), rows)[:, None]


def entered(folder):
    board = zoo(folder, fixed=True)
    board.submit(matrix(RIGHT), name="whole", extra_data=True)
    board.submit(matrix(np.maximum(RIGHT - 3, 0), rows=[0, 1, 2]), name="easy half")
    board.submit(matrix(RIGHT, rows=[5, 6]), name="hard half")
    return board


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return entered(tmp_path_factory.mktemp("incomplete"))


def test_leaving_out_the_hard_categories_wins_nothing(board):
    compared = board.compare("easy half", "whole")
    assert (compared.difference, compared.common_categories) == (approx(-0.25), 3)
    assert compared.verdict.startswith("On the 3 categories that both answered, whole is 25.00 points ahead")
    animal, thing = compared.branches
    assert (animal.error_a, animal.error_b, animal.difference) == approx((0.5, 0.25, -0.25))
    assert (thing.error_a, thing.error_b, thing.difference) == (None, None, None)


def test_with_no_category_in_common_there_is_no_lead(board):
    compared = board.compare("easy half", "hard half")
    assert (compared.difference, compared.outcome) == (None, "apart")


def test_compare_shows_marks(board):
    told = ok("compare", "easy half", "whole", "--board", board.path, "--format", "markdown").out
    assert "A is easy half (self-scored, incomplete), and B is whole (self-scored, extra data)" in told


def test_a_suite_compares_each_board_on_its_common_categories(tmp_path):
    suite = Suite.create(
        tmp_path / "suite", [entered(tmp_path / x).path.rename(tmp_path / f"board {x}") for x in "ab"]
    )
    compared = suite.score().compare("easy half", "whole")
    assert (compared.difference, compared.wins_a, compared.wins_b) == (approx(-0.25), 0, 2)


@pytest.mark.parametrize("flags", [[], ["--pairs"], ["--columns", "top5"]])
def test_an_empty_boards_csv_has_the_header_of_a_full_one(tmp_path, flags):
    full, empty = zoo(tmp_path / "a", fixed=True), zoo(tmp_path / "b", fixed=True)
    for name in "xy":
        full.submit(matrix(RIGHT), name=name)
    header = ok("score", *flags, "--format", "csv", "--board", full.path).out.splitlines()[0]
    assert ok("score", *flags, "--format", "csv", "--board", empty.path).out == header + "\n"
    if not flags:
        assert (empty.build().parent / "results.csv").read_text() == header + "\n"
