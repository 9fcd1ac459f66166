"""`evaluate` scores objects in memory, with no board."""

import json
import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings, strategies as st
from polars.testing import assert_frame_equal
from pytest import approx
from sklearn.metrics import balanced_accuracy_score

from support import accuracy, as_json, fixed_board, run, snapshot, write, write_rows
from taxoboard import Board, TaxoboardError, TaxoboardWarning, evaluate

TRUTH = ["cat", "cat", "cat", "dog", "dog", "duck"]
GUESS = ["cat", "dog", "cat", "dog", "dog", "cat"]
IDS = [f"i{n}" for n in range(6)]
POSITIONS = [0, 1, 0, 1, 1, 0]
SCORES = 0.1 + 0.7 * np.eye(3)[POSITIONS]
ACCURACY = (2 / 3 + 1 + 0) / 3
SHUFFLED = [4, 2, 5, 0, 3, 1]
SPLIT_OFF = [14, 2, 9, 0, 3, 21]

LABELS = {
    "list": TRUTH,
    "tuple": tuple(TRUTH),
    "array": np.array(TRUTH),
    "objects": np.array(TRUTH, dtype=object),
    "column": np.array(TRUTH)[:, None],
    "generator": lambda: iter(TRUTH),
    "series": pd.Series(TRUTH, name="species"),
    "series split off": pd.Series(TRUTH, SPLIT_OFF),
    "joined folds": pd.Series(TRUTH, [0, 1, 2] * 2),
    "categorical": pd.Series(TRUTH, dtype="category"),
    "one-column frame": pd.DataFrame({"species": TRUTH}),
    "frame": pd.DataFrame({"id": IDS, "label": TRUTH}),
    "frame split off": pd.DataFrame({"species": TRUTH}, SPLIT_OFF),
    "two levels": pd.Series(TRUTH, [IDS, SHUFFLED]),
    "dummies": pd.get_dummies(TRUTH),
    "beside folds": pd.DataFrame({"label": TRUTH, "fold": [1, 2] * 3}),
    "polars series": pl.Series(TRUTH),
    "polars frame": pl.DataFrame({"id": IDS, "label": TRUTH}),
    "mapping": dict(zip(IDS, TRUTH, strict=True)),
}
ANSWERS = {
    "list": GUESS,
    "positions": np.array(POSITIONS),
    "scores": SCORES,
    "nested lists": SCORES.tolist(),
    "series": pd.Series(GUESS),
    "nullable numbers": pd.Series(POSITIONS, dtype="Int64"),
    "frame of scores": pd.DataFrame(SCORES[:, ::-1], columns=["duck", "dog", "cat"]),
    "bare frame": pd.DataFrame(SCORES),
    "polars series": pl.Series(GUESS),
    "records": [{"label": label, "score": 0.8} for label in GUESS],
    "matrix": np.array([[2, 1, 0], [0, 2, 0], [1, 0, 0]]),
}


@pytest.mark.parametrize("form", LABELS)
def test_every_form_of_labels_with_every_form_of_answers(form):
    labels = LABELS[form]() if callable(LABELS[form]) else LABELS[form]
    scores = {result.method: result.accuracy for result in evaluate(labels, ANSWERS).results}
    assert scores == approx(dict.fromkeys(ANSWERS, ACCURACY))


def test_numbered_answers_follow_shuffled_labels_only_if_they_plainly_fit_so():
    rng = np.random.default_rng(0)
    in_order = pd.Series(rng.integers(2, size=400))
    labels = in_order.sample(frac=1, random_state=0)
    weak = in_order.where(rng.random(400) < 0.6, 1 - in_order)
    with pytest.raises(TaxoboardError, match=r"the labels are shuffled, but its index is still 0, 1, 2"):
        evaluate(labels, weak)
    assert accuracy(labels, weak.loc[labels.index]) == approx(balanced_accuracy_score(in_order, weak))
    assert accuracy(labels, labels.reset_index(drop=True)) == 1
    assert accuracy(labels, pd.Series([1] * 400)) == 0.5


@pytest.mark.parametrize(
    "answers",
    [
        dict(zip(IDS[::-1], GUESS[::-1], strict=True)),
        dict(zip(IDS[::-1], SCORES[::-1], strict=True)),
        pd.Series(GUESS, IDS).iloc[::-1],
        pd.DataFrame({"id": IDS, "predicted": GUESS}).iloc[SHUFFLED],
        {"id": IDS[::-1], "predicted": GUESS[::-1]},
    ],
)
def test_one_method_is_matched_by_id(answers):
    assert accuracy(LABELS["mapping"], answers) == approx(ACCURACY)


def test_an_index_is_matched_only_with_another_index():
    frame = pd.DataFrame({"truth": TRUTH, "guess": GUESS}, SHUFFLED)
    assert accuracy(frame.truth.to_numpy(), frame.guess) == approx(ACCURACY)
    assert accuracy(frame.truth, frame.guess.sort_index()) == approx(ACCURACY)
    tail = pd.Series(TRUTH * 2)[6:]
    assert accuracy(tail, tail.iloc[SHUFFLED]) == accuracy(tail, tail[::-1]) == 1


def test_digits_in_strings_sort_as_in_scikit_learn():
    truth = np.array(["1", "10", "2", "2"])
    assert accuracy(truth, np.eye(3)[np.unique(truth, return_inverse=True)[1]]) == 1


@pytest.mark.parametrize("spelled", [[0, 1, 2], [1, 2, 3], [10, 2, 33], [0.0, 1.0, 2.0], [-1, 0, 1]])
def test_numbers_are_labels_as_in_scikit_learn(spelled):
    truth = np.array(spelled)[[0, 0, 0, 1, 1, 2]]
    guess = np.array(spelled)[POSITIONS]
    scores = SCORES[:, np.argsort(spelled)]
    assert [accuracy(truth, guess), accuracy(truth, scores)] == approx([ACCURACY] * 2)
    assert balanced_accuracy_score(truth, guess) == approx(ACCURACY)


def test_booleans_and_one_hot_labels():
    truth = np.array([True, True, False])
    guess = np.array([True, False, False])
    for labels in (truth, pd.Series(truth), truth.astype(int), np.eye(2)[truth.astype(int)]):
        assert accuracy(labels, guess) == accuracy(labels, pd.Series(guess)) == 0.75


def test_a_label_that_no_item_has_is_never_taken_for_a_position():
    truth = [0, 1, 2, 4]
    guess = [0, 1, 2, 3]
    with pytest.raises(TaxoboardError, match=r"(?s)row 4: '3' is not a category.*categories="):
        evaluate(truth, guess)
    assert accuracy(truth, guess, categories=range(5)) == 0.75
    assert accuracy(truth, guess, labels_are="positions") == 1


def problems_of(*arguments, **options):
    with pytest.raises(TaxoboardError) as caught:
        evaluate(*arguments, **options)
    return caught.value.problems


@pytest.mark.parametrize(
    "answers",
    [
        [*GUESS[:5], "goose"],
        [*GUESS[:5], "none"],
        np.full((6, 4), 0.25),
        np.eye(4, dtype=int)[[0, 0, 1, 1, 2, 3]],
    ],
    ids=["a label", "none", "a score too many", "one-hot"],
)
def test_answers_that_need_more_categories_get_that_advice_once(answers):
    problems = problems_of(TRUTH, {"first": answers, "second": answers})
    assert ["categories=" in problem for problem in problems] == [False, False, True]
    problems = problems_of(TRUTH, answers, categories=["cat", "dog", "duck"])
    assert not any("categories=" in problem for problem in problems)


def test_a_users_own_words_draw_no_advice():
    (problem,) = problems_of(TRUTH, {"not a category": GUESS[:5]})
    assert "5 rows" in problem


def test_tensors():
    torch = pytest.importorskip("torch")
    logits = torch.tensor(SCORES, requires_grad=True).log()
    assert accuracy(torch.tensor([0, 0, 0, 1, 1, 2]), logits) == approx(ACCURACY)


def test_a_frames_numbers_are_never_rounded_through_text():
    close = pd.DataFrame({"cat": [0.3, 0.3], "dog": [0.3 + 1e-16, 0.3 - 1e-16]})
    assert accuracy(["dog", "cat"], close, kind="scores") == 1


@pytest.mark.parametrize(
    ("labels", "answers", "message"),
    [
        (TRUTH, GUESS[:5], "method: it has no ids and 5 rows, but the test set has 6 items"),
        (TRUTH, {"m": [*GUESS[:5], "catt"]}, "m: row 6: 'catt' is not a category. Did you mean 'cat'?"),
        (TRUTH, [*GUESS[:5], None], "row 6: no prediction in 1 row"),
        (TRUTH, pd.Series([*GUESS[:5], np.nan]), "row 6: no prediction in 1 row"),
        (TRUTH, SCORES * [1, np.nan, 1], "row 1 holds NaN"),
        (TRUTH, SCORES[:, :2], "2 scores for each item"),
        (TRUTH, {}, "one method or more"),
        (TRUTH, {" ": GUESS}, "will not do"),
        (TRUTH, {"m": "absent.csv"}, "absent.csv: no such file"),
        (TRUTH, [SCORES[:4], SCORES[5:]], "as batches"),
        (np.ma.masked_equal([0, 9, 1], 9), [0, 0, 1], "the labels: row 2 has no label"),
        (TRUTH, None, "labels, but no predictions"),
        ([*TRUTH[:5], None], GUESS, "the labels: row 6 has no label"),
        ([0.0, np.nan, 1.0], [0, 0, 1], "the labels: row 2 has no label"),
        ([], GUESS, "the labels: it is empty"),
        (["cat"] * 6, GUESS, "the labels are all 'cat'"),
    ],
)
def test_bad_input_is_named(labels, answers, message):
    with pytest.raises(TaxoboardError, match=re.escape(message)):
        evaluate(labels, answers)


def test_a_warning_shows_the_callers_line():
    with pytest.warns(TaxoboardWarning, match="m: 1 of 6 answers named no category") as caught:
        evaluate(TRUTH, {"m": [*GUESS[:5], "goose"]}, unknown_as_none=True)
    assert caught[0].filename == __file__


@pytest.mark.slow
def test_it_writes_nothing_until_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tree = {"pets": ["cat", "dog"], "birds": ["duck"]}
    result = evaluate(TRUTH, {"<b>$x$</b>": GUESS, "truth": TRUTH}, taxonomies=tree)
    assert re.search(r"2 .* <b>\$x\$</b> +55.56%", repr(result))
    assert "&lt;b&gt;$x$&lt;/b&gt;" in result._repr_html_()
    assert result.to_frame()["hierarchical_similarity"].to_list() == approx([1, 1 - (0.5 / 3 + 1) / 3])
    assert "| Method | Item accuracy |" in result.to_markdown(columns=["item_accuracy"])
    with pytest.raises(TaxoboardError, match="'f2' is not one of the measures"):
        result.to_latex(columns=["f2"])
    assert list(tmp_path.iterdir()) == []
    assert "55.56%" in result.build("site").read_text(encoding="utf-8")
    assert "How to submit" not in Path("site/about.html").read_text(encoding="utf-8")
    assert {path.exists() for path in result.figures("figures")} == {True}


def test_the_command(tmp_path):
    labels = write_rows(tmp_path / "labels.csv", [("id", "label"), *zip(IDS, TRUTH, strict=True)])
    np.save(tmp_path / "network.npy", SCORES)
    files = labels, tmp_path / "network.npy", write(tmp_path / "forest.txt", "1\n1\n1\n2\n2\n3")
    before = snapshot(tmp_path)
    assert "--index-base 1" in run("evaluate", *files).err
    results = as_json("evaluate", *files, "--index-base", 1)["results"]
    scores = {result["method"]: result["accuracy"] for result in results}
    assert scores == approx({"forest": 1, "network": ACCURACY})
    assert snapshot(tmp_path) == before


def test_a_board_from_objects(tmp_path):
    splits = pd.DataFrame({"role": ["train", "test", "test", "train", "test", "test"], "id": IDS})
    edges = pl.DataFrame({"parent": ["pets", "pets", "birds"], "child": ["cat", "dog", "duck"]})
    board = Board.init(
        tmp_path, labels=LABELS["mapping"], classes=["duck", "dog", "cat"], splits=splits, taxonomies=edges
    )
    assert board.categories == ("duck", "dog", "cat")
    assert board.splits()[0].train_ids == ("i0", "i3")
    board.submit(["dog", "cat", "dog", "cat"], name="m")
    assert board.score().results[0].hierarchical_similarity == approx(1 - (0.25 + 1) / 3)


@st.composite
def experiments(draw):
    """Labels, the answers of two methods, and a tree."""
    names = draw(st.lists(st.text("abcxyz", min_size=1, max_size=4), min_size=2, max_size=7, unique=True))
    truth = names + draw(st.lists(st.sampled_from(names), min_size=2, max_size=20))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    methods = {
        "labels": rng.choice(names, len(truth)),
        "scores": rng.dirichlet(np.ones(len(names)), len(truth)),
    }
    return truth, methods, {"first": names[::2], "rest": {"others": names[1::2]}}


@pytest.mark.filterwarnings("ignore::taxoboard.TaxoboardWarning")
@settings(max_examples=40)
@given(experiments())
@pytest.mark.slow
def test_it_equals_a_board_made_from_files_of_the_same_data(experiment):
    truth, methods, tree = experiment
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        board = fixed_board(folder, truth, taxonomies=[write(folder / "tree-1.json", json.dumps(tree))])
        for name, answers in methods.items():
            np.save(folder / f"{name}.npy", answers)
            board.submit(folder / f"{name}.npy", name=name)
        stored = board.score()
        direct = evaluate(truth, methods, taxonomies=[tree], title="board")
    # A board keeps probabilities in fewer bits.
    assert_frame_equal(direct.to_frame(), stored.to_frame(), abs_tol=1e-4)
    assert direct.compare("labels", "scores") == stored.compare("labels", "scores")
    assert direct.classsim().to_dict() == stored.classsim().to_dict()
