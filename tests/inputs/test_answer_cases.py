"""Answers that are faulty, ambiguous or suspicious."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from support import as_rows, fixed_board, invent, ok, refused, results, run, snapshot, write, write_rows
from taxoboard import Board

TRUTH = ["cat", "cat", "dog", "dog", "duck"]


@pytest.fixture
def small(tmp_path):
    """The folder of a board that tests the items i0 to i4."""
    return fixed_board(tmp_path, TRUTH).path


def answers_file(folder, *labels, header="id,predicted"):
    """A CSV file that gives the items i0, i1 … the labels."""
    rows = [f"i{n},{label}" for n, label in enumerate(labels)]
    return write(folder / "p.csv", "\n".join([header, *rows]))


def array_file(folder, values):
    np.save(folder / "p.npy", np.asarray(values))
    return folder / "p.npy"


def accuracy(board, *arguments):
    """The score that `submit` with those arguments leads to."""
    ok("submit", *arguments, "--replace", "--name", "m", "--board", board)
    return results(board)[0]["accuracy"]


def test_a_category_with_no_test_item_counts_in_no_mean(tmp_path):
    board = fixed_board(tmp_path, "aabb", classes="abc")
    assert accuracy(board.path, answers_file(tmp_path, *"acbb")) == 0.75
    assert board.compare("m", "m").categories[2].error_a is None


def test_all_of_a_files_problems_are_listed_at_once(tmp_path, small):
    path = write(tmp_path / "p.csv", "id,predicted\ni0,catt\n\ni1,\ni2,dog\ni9,dog\n")
    message = refused(small, "submit", path)
    assert "4 problems" in message
    assert "p.csv: line 2: 'catt' is not a category. Did you mean 'cat'?" in message
    assert "line 4: no prediction" in message
    assert "line 6: 1 id not on this board: 'i9'" in message
    assert "2 ids missing, starting in the test set: 'i3', 'i4'" in message


def test_none_needs_a_flag(tmp_path, small):
    path = answers_file(tmp_path, "cat", "", "none", "dog", "duck")
    assert refused(small, "submit", path).count("--allow-none") == 2
    assert accuracy(small, path, "--allow-none") == approx(2 / 3)


def test_names_that_parsers_spoil_are_names(tmp_path):
    names = ["NA", "None", "no", "null", "nan", "true", "007", "label"]
    board = fixed_board(
        tmp_path, names, classes=names, taxonomies=[write(tmp_path / "t.yaml", f"on: [{', '.join(names)}]")]
    )
    assert sorted(board.categories) == sorted(names)
    assert accuracy(board.path, answers_file(tmp_path, *names), "--allow-none") == approx(1)


def test_ids_are_text(tmp_path):
    labels = write(tmp_path / "l.csv", "id,label\n007,a\n7,b\n08,a")
    board = Board.init(tmp_path / "b", labels=labels, fixed=True)
    assert accuracy(board.path, write(tmp_path / "p.csv", "7,b\n08,a\n007,a")) == 1
    assert "'8'" in refused(board.path, "submit", write(tmp_path / "p.csv", "id,predicted\n7,b\n8,a\n007,a"))


def test_a_file_name_that_fits_two_items(tmp_path):
    labels = write(tmp_path / "l.csv", "id,label\na/1.jpg,a\nb/1.jpg,b")
    board = Board.init(tmp_path / "b", labels=labels, fixed=True)
    message = refused(board.path, "submit", write(tmp_path / "p.csv", "id,pred\n1.jpg,a\nb/1.jpg,b"))
    assert "matching several items" in message
    assert accuracy(board.path, write(tmp_path / "p.csv", "id,pred\nx/b/1.jpg,b\nx/a/1.jpg,a")) == 1


def test_display_names_match_where_only_one_fits(tmp_path):
    classes = write(tmp_path / "c.csv", "id,name\nn1,crane\nn2,crane\nn3,Tench")
    labels = write(tmp_path / "l.csv", "id,label\ni0,n1\ni1,n3")
    board = Board.init(tmp_path / "b", labels=labels, classes=classes, fixed=True)
    assert accuracy(board.path, answers_file(tmp_path, "n1", "tench")) == 1
    message = refused(board.path, "submit", answers_file(tmp_path, "crane", "n3"))
    assert "'crane' is the name of 'n1', 'n2'" in message


def test_an_exact_repeat_counts_once_and_a_contradiction_is_refused(tmp_path, small):
    clean = answers_file(tmp_path, "cat", "dog", "dog", "dog", "duck").read_text()
    output = ok("submit", write(tmp_path / "padded.csv", clean + "\ni0,cat"), "--board", small)
    assert "1 repeated row, counted once" in output.err
    assert results(small)[0]["accuracy"] == approx(2.5 / 3)
    message = refused(small, "submit", write(tmp_path / "p.csv", clean + "\ni0,dog"))
    assert "line 2 and line 7 give 'i0' different answers" in message
    twice = '{"i0": "cat", "i1": "cat", "i2": "dog", "i3": "dog", "i4": "duck", "i0": "dog"}'
    assert "different answers" in refused(small, "submit", write(tmp_path / "p.json", twice))


def test_ids_of_another_split_and_a_missing_trial(tmp_path, board):
    rows = as_rows(invent(board))
    moved = [*rows, [2, 1, board.splits()[0].train_ids[0], "cat"]]
    message = refused(board.path, "submit", write_rows(tmp_path / "p.csv", moved))
    assert "not in their split's test list, starting with N_train 2, trial 1" in message
    short = [row for row in rows if row[:2] != [5, 3]]
    message = refused(board.path, "submit", write_rows(tmp_path / "p.csv", short))
    assert "nothing for trial 3 of N_train 5" in message
    from_zero = [rows[0], *([n, trial - 1, *rest] for n, trial, *rest in rows[1:])]
    lacking_last = [row for row in from_zero if row[1] != 2]
    message = refused(board.path, "submit", write_rows(tmp_path / "p.csv", lacking_last))
    assert "trial 0, but trials run from 1 to 3" in message
    ok("submit", write_rows(tmp_path / "p.csv", [row for row in rows if row[0] != 5]), "--board", board.path)
    assert [result["n_train"] for result in results(board.path)] == [2]


def test_a_number_in_a_models_name_is_no_n_train(tmp_path, board):
    path = write_rows(tmp_path / "resnet5.csv", [row[1:] for row in as_rows(invent(board)) if row[0] != 5])
    assert "does not say its N_train" in refused(board.path, "submit", path)
    assert "N_train 2: 3 trials" in ok("submit", path, "--n-train", 2, "--board", board.path).out


def test_positions_from_one(tmp_path, small):
    path = array_file(tmp_path, [1, 1, 2, 2, 3])
    assert "--index-base 1" in refused(small, "submit", path)
    assert accuracy(small, path, "--index-base", 1) == 1


def test_numbers_that_could_be_ids_or_positions(tmp_path):
    board = fixed_board(tmp_path, [1, 2, 3, 10]).path
    path = array_file(tmp_path, [1, 2, 3, 3])
    assert "--labels-are" in refused(board, "submit", path)
    assert accuracy(board, path, "--labels-are", "ids") == 0.75
    assert accuracy(board, path, "--labels-are", "positions") == 0.25
    assert accuracy(board, array_file(tmp_path, [1, 2, 3, 10])) == 1
    assert accuracy(board, array_file(tmp_path, [0, 1, 2, 3])) == 1


def test_two_columns_that_fit_need_a_flag(tmp_path, small):
    cells = ["cat,cat", "cat,dog", "dog,dog", "dog,dog", "duck,cat"]
    for header in ("id,pred,prediction", "id,label,model_output", "id,first,second", ""):
        assert "--label-column" in refused(small, "submit", answers_file(tmp_path, *cells, header=header))
        assert accuracy(small, tmp_path / "p.csv", "--label-column", 3) == 0.5
        ok("withdraw", "m", "--board", small)


def test_a_label_beside_its_confidence_is_not_two_scores(tmp_path):
    board = fixed_board(tmp_path, "abab").path
    assert accuracy(board, answers_file(tmp_path, "0,0.9", "1,0.8", "0,0.7", "1,0.6", header="")) == 1


def test_a_cell_with_an_unquoted_separator(tmp_path, small):
    message = refused(small, "submit", answers_file(tmp_path, "cat", "cat,dog", "dog", "dog", "duck"))
    assert "line 3 has more cells" in message


def test_a_method_at_chance_draws_no_warning(tmp_path):
    rng = np.random.default_rng(0)
    board = fixed_board(tmp_path, rng.integers(12, size=300))
    assert not any(board.submit(rng.random((300, 12)), name="m", dry_run=True).warnings for _ in range(20))


def test_the_first_category_wins_a_tie(tmp_path):
    board = fixed_board(tmp_path, [*"abcd"] * 2).path
    assert "tied in 8 rows" in ok("submit", array_file(tmp_path, np.ones((8, 4))), "--board", board).out
    assert results(board)[0]["accuracy"] == 0.25


def test_nan_is_refused_and_minus_infinity_is_a_score(tmp_path, small):
    scores = np.where(np.eye(3)[[0, 0, 1, 1, 2]], 0, -np.inf)
    assert accuracy(small, array_file(tmp_path, scores)) == 1
    scores[3, 2] = np.nan
    assert "row 4 holds NaN" in refused(small, "submit", array_file(tmp_path, scores))


def test_scores_that_lack_a_category(tmp_path, small):
    message = refused(small, "submit", answers_file(tmp_path, *["0.1,0.2,0.7"] * 5, header="id,cat,dog,dukc"))
    assert "no column of scores for 'duck'" in message
    message = refused(small, "submit", array_file(tmp_path, np.full((5, 2), 0.5)))
    assert "2 scores for each item, but the board has 3" in message
    assert "4 rows, but the test set has 5 items" in refused(
        small, "submit", array_file(tmp_path, [0, 0, 1, 1])
    )


def test_a_square_array_needs_its_kind(tmp_path):
    board = fixed_board(tmp_path, "abc").path
    path = array_file(tmp_path, [[0.6, 0.4, 0], [0.3, 0.7, 0], [0.1, 0.1, 0.8]])
    assert "--kind" in refused(board, "submit", path)
    assert accuracy(board, path, "--kind", "scores") == approx(1)
    assert accuracy(board, path, "--kind", "matrix") == approx(0.7)


def test_a_matrix_that_is_given_twice_is_refused(tmp_path, small):
    path = array_file(tmp_path, np.diag([2, 2, 1]))
    assert "are both for the test set" in refused(small, "submit", path, path, "--name", "m")


def test_an_id_is_no_position_even_where_unknown_answers_count_as_wrong(tmp_path):
    board = fixed_board(tmp_path, [1, 2, 10, 10]).path
    path = array_file(tmp_path, [1, 2, 10, 0])
    message = refused(board, "submit", path, "--labels-are", "positions", "--unknown-as-none")
    assert "'10' is not a position: they run from 0 to 2" in message


class Trap:
    """An object that makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["p.pkl", "p.pt", "p.npy", "p.npz", "pickle.npy"])
def test_nothing_is_unpickled(tmp_path, small, name):
    trap = Trap(tmp_path / "sprung")
    path = tmp_path / name
    objects = np.array([trap] * 5)
    if name == "p.npy":
        np.save(path, objects)
    elif name == "p.npz":
        np.savez(path, objects)
    else:
        path.write_bytes(pickle.dumps(objects))
    assert "numpy.save('predictions.npy'" in refused(small, "submit", path)
    assert not trap.path.exists()


def test_a_dry_run_says_what_it_understood_and_stores_nothing(tmp_path, board):
    before = snapshot(board.path)
    path = write_rows(tmp_path / "p.csv", as_rows(invent(board, skill=1)))
    printed = ok("submit", path, "--dry-run", "--board", board.path).out
    assert "labels in 'predicted'; ids in 'id'" in printed
    assert "N_train 5: 3 trials, 84 answers" in printed
    assert "100.00% at N_train 2" in printed
    assert snapshot(board.path) == before


def test_without_a_name_each_file_stands_or_falls_alone(tmp_path, small):
    good = write(tmp_path / "good.v2.json", json.dumps(TRUTH))
    output = run("submit", write(tmp_path / "bad.csv", ""), tmp_path / "absent.csv", good, "--board", small)
    assert output.status == 2
    assert [result["method"] for result in results(small)] == ["good.v2"]
    assert "bad.csv: it is empty" in output.err
    assert "absent.csv: no such file" in output.err


BACKWARDS = list(enumerate(TRUTH))[::-1]


@pytest.mark.parametrize("header", ["uid,predicted\n", ",predicted\n", ""])
@pytest.mark.parametrize("spelling", ["test_{}", "1{}"])
def test_ids_that_match_nothing_are_not_replaced_by_the_order_of_rows(tmp_path, small, header, spelling):
    rows = [f"{spelling.format(n)},{label}" for n, label in BACKWARDS]
    path = write(tmp_path / "p.csv", header + "\n".join(rows))
    assert "not on this board" in refused(small, "submit", path)


def test_ids_and_classes_under_other_names(tmp_path, small):
    ids = [f"i{n}" for n, _ in BACKWARDS]
    labels = [label for _, label in BACKWARDS]
    pd.DataFrame({"predicted": labels}, ids).to_json(tmp_path / "p.json", orient="split")
    assert accuracy(small, tmp_path / "p.json") == 1
    scores = np.eye(3)[[0, 1, 1, 2, 2]]
    for names in ({"test_ids": ids, "classes": [2, 1, 0]}, {"clips": ids, "labels": ["duck", "dog", "cat"]}):
        np.savez(tmp_path / "p.npz", scores=scores, **names)
        assert accuracy(small, tmp_path / "p.npz") == 1


def test_numbers_for_ids(tmp_path):
    labels = write_rows(tmp_path / "l.csv", [("id", "label"), *((n, n // 4) for n in range(11, -1, -1))])
    board = Board.init(tmp_path / "b", labels=labels, fixed=True).path
    by_id = np.arange(12) // 4
    np.savetxt(tmp_path / "p.txt", np.c_[np.arange(12), by_id])
    assert accuracy(board, tmp_path / "p.txt") == 1
    assert accuracy(board, array_file(tmp_path, by_id), "--row-order", "id") == 1
    pd.DataFrame({"pred": by_id[::-1]}).to_csv(tmp_path / "p.csv")
    assert "just row numbers" in refused(board, "submit", tmp_path / "p.csv")
    for frame in (pd.Series(by_id[::-1]), pd.DataFrame(np.eye(3)[by_id[::-1]] / 2)):
        frame.to_csv(tmp_path / "p.csv", index=False)
        assert accuracy(board, tmp_path / "p.csv") == 1


@pytest.mark.parametrize("title", ["pred_{n}", "{name}_prob", "P({name})"])
def test_scores_beside_the_truth_under_framed_titles(tmp_path, small, title):
    titles = ",".join(title.format(n=n, name=name) for n, name in enumerate(["cat", "dog", "duck"]))
    path = answers_file(tmp_path, *(f"{label},0.1,0.7,0.2" for label in TRUTH), header=f"id,target,{titles}")
    assert accuracy(small, path) == approx(1 / 3)
