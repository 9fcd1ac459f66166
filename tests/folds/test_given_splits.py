"""`evaluate` and `Board.init` on splits that the user made."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import model_selection
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, KFold, RepeatedStratifiedKFold, ShuffleSplit, StratifiedKFold
from sklearn.naive_bayes import GaussianNB

from support import accuracy, as_json, ok, write_rows
from taxoboard import Board, TaxoboardError, evaluate

X, CODES = load_wine(return_X_y=True)
X = X[:, :3]
Y = np.array(["barolo", "grignolino", "barbera"])[CODES]
GROUPS = np.arange(len(Y)) % 13
FOLDS = StratifiedKFold(5, shuffle=True, random_state=1)
PAIRS = list(FOLDS.split(X, Y))
FOLD_OF_ITEM = np.zeros(len(Y), dtype=int)
for fold, (_, tested) in enumerate(PAIRS):
    FOLD_OF_ITEM[tested] = fold


def parts_on(pairs, method="predict"):
    return [getattr(GaussianNB().fit(X[train], Y[train]), method)(X[test]) for train, test in pairs]


def mean_over(pairs):
    parts = parts_on(pairs)
    return np.mean(
        [balanced_accuracy_score(Y[test], part) for (_, test), part in zip(pairs, parts, strict=True)]
    )


PARTS = parts_on(PAIRS)
BY_ITEM = model_selection.cross_val_predict(GaussianNB(), X, Y, cv=FOLDS)
EXPECTED = mean_over(PAIRS)

SPLITS = {
    "splitter": FOLDS,
    "pairs": PAIRS,
    "pairs from 1": [(train + 1, test + 1) for train, test in PAIRS],
    "lists": [[train.tolist(), test.tolist()] for train, test in PAIRS],
    "masks": [(fold != FOLD_OF_ITEM, fold == FOLD_OF_ITEM) for fold in range(5)],
    "folds from 0": FOLD_OF_ITEM,
    "folds from 1": (FOLD_OF_ITEM + 1).tolist(),
    "named folds": pd.Series([f"Fold{fold + 8}" for fold in FOLD_OF_ITEM]),
    "ids and folds": pd.DataFrame({"id": range(len(Y)), "fold": FOLD_OF_ITEM})
    .iloc[::-1]
    .reset_index(drop=True),
}
ANSWERS = {
    "parts": PARTS,
    "parts as lists": [part.tolist() for part in PARTS],
    "parts as series": [pd.Series(part, test) for part, (_, test) in zip(PARTS, PAIRS, strict=True)],
    "parts of probabilities": parts_on(PAIRS, "predict_proba"),
    "by item": BY_ITEM,
    "probabilities by item": model_selection.cross_val_predict(
        GaussianNB(), X, Y, cv=FOLDS, method="predict_proba"
    ),
    "by id": dict(reversed(list(enumerate(BY_ITEM)))),
    "with folds from 0": pd.DataFrame({"fold": FOLD_OF_ITEM, "predicted": BY_ITEM}),
    "with named folds": pd.DataFrame({"Resample": SPLITS["named folds"], "predicted": BY_ITEM}),
}


@pytest.mark.parametrize(
    ("splits", "answers"),
    sorted({(splits, "parts") for splits in SPLITS} | {("splitter", answers) for answers in ANSWERS}),
)
def test_every_form_of_splits_and_answers_gives_the_mean_over_folds(tmp_path, splits, answers):
    board = Board.init(tmp_path, labels=Y, splits=SPLITS[splits])
    board.submit(ANSWERS[answers], name="Bayes")
    in_memory = evaluate(Y, {"Bayes": ANSWERS[answers]}, splits=SPLITS[splits])
    low, high = evaluate(Y, PARTS, splits=PAIRS).results[0].interval
    for leaderboard in (in_memory, board.score()):
        (result,) = leaderboard.results
        assert (result.accuracy, result.trials, result.n_train) == (approx(EXPECTED), 5, None)
        assert result.interval == approx((low, high))


def test_splits_and_parts_may_be_generators():
    assert accuracy(Y, iter(PARTS), splits=FOLDS.split(X, Y)) == approx(EXPECTED)


@pytest.mark.parametrize(
    "splitter",
    [
        RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0),
        ShuffleSplit(4, test_size=0.3, random_state=0),
        ShuffleSplit(1, test_size=0.3, random_state=0),
        GroupKFold(4),
    ],
)
def test_other_splitters_are_taken_as_they_are(splitter):
    groups = GROUPS if isinstance(splitter, GroupKFold) else None
    pairs = list(splitter.split(X, Y, groups))
    answers = parts_on(pairs) if len(pairs) > 1 else parts_on(pairs)[0]
    (result,) = evaluate(Y, answers, splits=splitter, groups=groups).results
    assert (result.accuracy, result.trials) == (approx(mean_over(pairs)), len(pairs))


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_leave_one_out_is_pooled(method):
    splitter = model_selection.LeaveOneOut()
    parts = parts_on(splitter.split(X), method)
    expected = balanced_accuracy_score(Y, np.concatenate(parts_on(splitter.split(X))))
    for answers in (parts, np.concatenate(parts), list(np.concatenate(parts))):
        assert accuracy(Y, answers, splits=splitter) == approx(expected)


def test_items_that_are_left_out_keep_their_places():
    labels = np.where(np.arange(len(Y)) % 20 == 0, "unknown", Y)
    known = labels != "unknown"
    folds = [known & (fold == FOLD_OF_ITEM) for fold in range(5)]
    expected = np.mean([balanced_accuracy_score(Y[fold], BY_ITEM[fold]) for fold in folds])
    for splits in (PAIRS, FOLD_OF_ITEM):
        assert accuracy(labels, BY_ITEM, splits=splits, exclude="unknown") == approx(expected)
    with pytest.raises(TaxoboardError, match="some items are left out"):
        evaluate(labels, BY_ITEM, splits=FOLDS, exclude="unknown")


def with_split(trial, train, test):
    return [(train, test) if place == trial - 1 else pair for place, pair in enumerate(PAIRS)]


@pytest.mark.parametrize(
    ("splits", "answers", "message"),
    [
        (with_split(3, [0, 1, 2], [2, 3]), PARTS, "trial 3 both trains and tests on '2'"),
        (with_split(2, [0, 1], [178]), PARTS, "trial 2 has the position 178, but there are 178 labels"),
        (with_split(2, [0, 1], [-1]), PARTS, "trial 2 has the position -1"),
        (with_split(4, [0, 1], []), PARTS, "trial 4 has no test items"),
        (with_split(4, [0, 1], [5, 5]), PARTS, "trial 4 tests '5' more than once"),
        (with_split(1, ["a"], ["b"]), PARTS, "trial 1 needs lists of positions"),
        (PAIRS, PARTS[:4], "it has 4 parts, but there are 5 splits"),
        (PAIRS, [*PARTS[:2], PARTS[2][1:], *PARTS[3:]], "trial 3: it has 35 answers, but the split tests 36"),
        (PAIRS, BY_ITEM[1:], "One row for each tested item would be 178"),
        (PAIRS, np.concatenate(PARTS), "if its rows are the splits' answers end to end"),
        (KFold(5, shuffle=True), PARTS, "KFold splits anew each time"),
        (GroupKFold(5), PARTS, "GroupKFold cannot split the items"),
        (ShuffleSplit(2, test_size=0.5, random_state=0), BY_ITEM, "which of the 2 trials"),
        (5, PARTS, "does not say which items each split tests"),
        (FOLD_OF_ITEM[1:], BY_ITEM, "177 fold numbers for 178 labels"),
        (["n/a", *FOLD_OF_ITEM[1:]], BY_ITEM, "row 1: the fold 'n/a' is not a whole number"),
        ([1] * len(Y), BY_ITEM, "all items are in one fold"),
    ],
)
def test_what_does_not_fit_is_refused(splits, answers, message):
    with pytest.raises(TaxoboardError, match=message):
        evaluate(Y, answers, splits=splits)


def test_a_split_may_not_divide_a_declared_group():
    with pytest.raises(TaxoboardError, match="trial 1 trains and tests on items of the same groups"):
        evaluate(Y, PARTS, splits=FOLDS, groups=GROUPS)


def test_the_command_line_takes_a_column_or_a_file(tmp_path):
    rows = [("id", "label", "kfold"), *zip(range(1000, 2000), Y, FOLD_OF_ITEM, strict=False)]
    labels = write_rows(tmp_path / "labels.csv", rows)
    answers = write_rows(tmp_path / "bayes.csv", [("id", "predicted"), *enumerate(BY_ITEM, 1000)])
    roles = [
        (trial, role, item + 1000)
        for trial, pair in enumerate(PAIRS)
        for role, items in zip(("train", "test"), pair, strict=True)
        for item in items
    ]
    sources = [
        "kfold",
        write_rows(tmp_path / "folds.csv", [row[::2] for row in rows]),
        write_rows(tmp_path / "column.csv", [row[2:] for row in rows]),
        write_rows(tmp_path / "bare.txt", [row[2:] for row in rows[1:]]),
        write_rows(tmp_path / "roles.csv", [("trial", "role", "id"), *roles]),
    ]
    for place, splits in enumerate(sources):
        board = tmp_path / str(place)
        ok("init", board, "--labels", labels, "--splits", splits)
        ok("submit", answers, "--board", board)
        for command in (["evaluate", labels, answers, "--splits", splits], ["score", "--board", board]):
            assert as_json(*command)["results"][0]["accuracy"] == approx(EXPECTED)


def test_files_of_answers_may_count_their_folds_from_0(tmp_path):
    for fold, part in enumerate(PARTS):
        write_rows(
            tmp_path / f"fold{fold}.csv", [("fold", "predicted"), *((fold, answer) for answer in part)]
        )
    assert accuracy(Y, tmp_path, splits=FOLDS) == approx(EXPECTED)


def test_a_boards_order_of_items_outlasts_the_sorting_of_its_labels(tmp_path):
    labels = Board.init(tmp_path, labels=Y, splits=FOLDS).path / "protocol" / "labels.csv"
    header, *rows = labels.read_text().splitlines()
    labels.write_text("\n".join([header, *sorted(rows)]))
    assert Board(tmp_path).submit(BY_ITEM, name="Bayes").accuracy == approx({None: EXPECTED})
