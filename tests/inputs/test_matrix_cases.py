"""Confusion matrices that are faulty, ambiguous or incomplete."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from support import count_matrix, fixed_board, invent, ok, refused, results, write
from taxoboard import Board

COUNTS = np.array([[8, 1, 1], [4, 6, 0], [1, 2, 7]])


@pytest.fixture(params=["labels", "classes"])
def small(request, tmp_path):
    """A board of three categories with ten test items each, made with labels and without."""
    if request.param == "labels":
        return fixed_board(tmp_path, "abc" * 10).path
    return Board.init(
        tmp_path / "board", classes=write(tmp_path / "c.txt", "a\nb\nc"), fixed=True, n_test=10
    ).path


@pytest.fixture
def saved(tmp_path):
    """A function that saves a matrix as text, and returns its path."""

    def save(matrix, name="m.txt"):
        np.savetxt(tmp_path / name, matrix, "%.6g")
        return tmp_path / name

    return save


@pytest.mark.parametrize("scale", [1, 0.1, 10])
def test_a_transposed_matrix(small, saved, scale):
    assert "--transpose" in refused(small, "submit", saved(COUNTS.T * scale))
    ok("submit", saved(COUNTS.T * scale), "--transpose", "--board", small)
    assert results(small)[0]["accuracy"] == approx(0.7)


@pytest.mark.parametrize("scale", [1, 0.1, 10])
def test_rows_that_fall_short(small, saved, scale):
    path = saved((COUNTS - 2 * np.eye(3)) * scale)
    assert "--allow-none" in refused(small, "submit", path)
    ok("submit", path, "--allow-none", "--board", small)
    assert results(small)[0]["accuracy"] == approx(0.5)


def test_rounding_is_no_shortfall(small, saved):
    assert ok("submit", saved(np.full((3, 3), 0.33)), "--board", small).err == ""
    assert results(small)[0]["accuracy"] == approx(1 / 3)


def test_a_negative_cell_and_a_wrong_size(small, saved):
    assert "row 2 ('b'), column 3 ('c') is -1" in refused(
        small, "submit", saved([[8, 1, 1], [5, 6, -1], [1, 2, 7]])
    )
    for size in (2, 4, 6):
        message = refused(small, "submit", saved(np.eye(size) * 10))
        assert f"{size} × {size}" in message
        assert "3 × 3" in message


def test_an_empty_cell_is_named_with_its_categories(tmp_path):
    board = fixed_board(tmp_path, ["banana", "mango"] * 4).path
    matrix = write(tmp_path / "m.csv", ",banana,mango\nbanana,0.5,\nmango,0.5,0.5")
    assert "row 1 ('banana'), column 2 ('mango') is empty" in refused(board, "submit", matrix)


def test_an_empty_row_is_scored_on_the_rest_and_not_ranked(small, saved):
    ok("submit", saved(COUNTS, "whole.txt"), "--board", small)
    assert "row of 'b'" in ok("submit", saved(COUNTS * [[1], [0], [1]]), "--board", small).err
    assert [(result["rank"], result["complete"], result["accuracy"]) for result in results(small)] == [
        (1, True, approx(0.7)),
        (None, False, approx(0.75)),
    ]
    assert "m (self-scored, incomplete)" in ok("score", "--board", small).out


def test_a_crosstab_with_margins_and_a_category_never_predicted(tmp_path, small):
    pd.crosstab(pd.Series([*"abc" * 10]), pd.Series([*"aba" * 10]), margins=True).to_csv(tmp_path / "m.csv")
    assert "no column for 'c'" in ok("submit", tmp_path / "m.csv", "--board", small).err
    assert results(small)[0]["accuracy"] == approx(2 / 3)


def test_matlab_v73_is_refused_with_the_remedy(tmp_path, small):
    assert "-v7" in refused(
        small, "submit", write(tmp_path / "m.mat", "MATLAB 7.3 MAT-file, Platform: GLNXA64")
    )


def test_nine_of_ten_trials(tmp_path, saved):
    board = Board.init(tmp_path / "b", classes=write(tmp_path / "c.txt", "a\nb\nc")).path
    paths = [saved(COUNTS, f"n20_trial{trial}.txt") for trial in range(1, 10)]
    assert "nothing for trial 10 of N_train 20" in refused(board, "submit", *paths, "--name", "m")


def test_the_entry_format_of_2007(tmp_path, saved):
    board = Board.init(tmp_path / "b", classes=write(tmp_path / "c.txt", "a\nb\nc")).path
    paths = [saved((COUNTS + n * np.eye(3)) / (10 + n), f"conf{n}.dat") for n in (5, 10, 20, 50)]
    assert "Give the folder" in refused(board, "submit", *paths)
    ok("submit", *paths, "--name", "spm", "--board", board)
    assert [(result["n_train"], result["accuracy"], result["sem"]) for result in results(board)] == [
        (n, approx((7 + n) / (10 + n), abs=1e-5), None) for n in (5, 10, 20, 50)
    ]
    assert "only confusion matrices" in refused(
        board, "submit", write(tmp_path / "p.csv", "id,predicted\ni0,a\ni1,b")
    )


def test_an_average_beside_a_trial_is_refused(board, saved):
    split, positions = next(iter(invent(board).items()))
    paths = [saved(count_matrix(split, positions), name) for name in ("n2.txt", "n2_trial1.txt")]
    assert "are both for N_train 2" in refused(board.path, "submit", *paths, "--name", "m", "--as-given")


@pytest.mark.parametrize("scale", [1, 0.01])
def test_a_tenth_short_is_not_rounding_however_many_cells(tmp_path, saved, scale):
    board = fixed_board(tmp_path, [*range(12)] * 100).path
    path = saved((2 + 66 * np.eye(12)) * scale)
    assert "fall short" in refused(board, "submit", path)
    ok("submit", path, "--allow-none", "--board", board)
    assert results(board)[0]["accuracy"] == approx(0.68)


def test_columns_that_fit_exactly_outweigh_rows_that_fit_roughly(tmp_path, saved):
    matrix = 2 + 76 * np.eye(12)
    matrix[:2, 2] += (2, -2)
    assert "--transpose" in refused(fixed_board(tmp_path, [*range(12)] * 100).path, "submit", saved(matrix))


def test_matrices_where_the_test_counts_are_unknown(tmp_path, saved):
    board = Board.init(tmp_path / "b", classes=write(tmp_path / "c.txt", "a\nb\nc"))
    averaged = saved([[20.33, 2.33, 2.33], [1, 22, 2], [0, 0, 25]], "conf5.dat")
    assert board.submit(averaged, name="a").accuracy[5] == approx(0.898, abs=1e-3)
    assert "look like one trial's" in refused(board.path, "submit", saved(COUNTS, "n5_run3.txt"))
    flipped = write(tmp_path / "conf5.csv", "predicted,a,b,c\na,9,3,0\nb,1,2,0\nc,0,0,4")
    assert "--transpose" in refused(board.path, "submit", flipped, "--name", "c")
