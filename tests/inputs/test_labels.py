"""Labels in every container and spelling, missing ones, and data that are no labels."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx
from sklearn import metrics

from support import accuracy, as_json, ok, refusal, run, write, write_rows
from taxoboard import Board, TaxoboardError, evaluate

ANSWERS = ["a", "a", "b", "a"]
CONTAINERS = {
    "list": list,
    "objects": lambda values: np.array(values, dtype=object),
    "series": pd.Series,
    "categorical": pd.Categorical,
    "frame": lambda values: pd.DataFrame({"label": values}),
    "column": lambda values: np.array(values, dtype=object)[:, None],
    "mapping": lambda values: dict(enumerate(values)),
    "records": lambda values: [{"id": number, "label": value} for number, value in enumerate(values)],
    "generator": iter,
}


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, ""], ids=repr)
@pytest.mark.parametrize("container", CONTAINERS)
def test_a_missing_label_is_refused_or_left_out(container, missing):
    labels = ["a", missing, "b", "b"]
    message = refusal(CONTAINERS[container](labels), ANSWERS)
    assert "row 2 has no label" in message
    assert "exclude=[None]" in message
    assert accuracy(CONTAINERS[container](labels), ANSWERS, exclude=[None]) == 0.75


@pytest.mark.parametrize(
    "labels",
    [
        [0, np.nan, 1, 1],
        [0, pd.NA, 1, 1],
        pd.array([0, None, 1, 1], dtype="Int64"),
        pl.Series([0, None, 1, 1]),
        pl.DataFrame({"label": [0, None, 1, 1]}),
    ],
    ids=lambda labels: type(labels).__name__,
)
def test_a_missing_number(labels):
    assert "row 2 has no label" in refusal(labels, [0, 0, 1, 0])
    assert accuracy(labels, [0, 0, 1, 0], exclude=np.nan) == 0.75


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("l.csv", "id,label\n0,a\n1,\n2,b\n3,b"),
        ("l.csv", 'label\na\n""\nb\nb'),
        ("l.csv", "id,label\n0,a\n1,NA\n2,b\n3,b"),
        ("l.json", json.dumps(["a", None, "b", "b"])),
    ],
)
def test_a_missing_label_in_a_file(tmp_path, name, text):
    files = write(tmp_path / name, text), write(tmp_path / "m.txt", "\n".join(ANSWERS))
    assert "--exclude NA" in run("evaluate", *files).err
    assert as_json("evaluate", *files, "--exclude", "NA")["results"][0]["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("first", "second", "mark"),
    [
        (0, 2, -1),
        ("a", "b", "#DIV/0!"),
        (0, 1, -100),
        (0.0, 1.0, -100.0),
        ("a", "b", "NA"),
        ("a", "b", "-1"),
        ("a", "b", "nan"),
        ("0", "1", "Total"),
        ("0", "1", "inf"),
    ],
)
def test_a_mark_for_no_label(tmp_path, first, second, mark):
    labels = [first, mark, second, second]
    answers = [first, first, second, first]
    for given_answers in (answers, np.eye(2)[[0, 0, 1, 0]]):
        message = refusal(labels, given_answers)
        assert "row 2: " in message
        assert "exclude=" in message
        assert "categories=" in message
        assert accuracy(labels, given_answers, exclude=mark) == 0.75
    with pytest.raises(TaxoboardError, match="classes="):
        Board.init(tmp_path, labels=labels, fixed=True)

    # A class list, or a method that answers it, makes it a category.
    assert accuracy(labels, answers, categories=[first, second, mark]) == 0.5
    assert accuracy(labels, labels) == 1


@pytest.mark.parametrize(
    "labels",
    [[-1, 1, 1], [-1, 0, 1], [-2, -1, 0, 1], ["none", "mild", "bad"], ["1", "2", "3+", "3+"], ["inf", "vbz"]],
    ids=str,
)
def test_what_only_looks_like_a_mark(tmp_path, labels):
    assert len(Board.init(tmp_path, labels=labels, fixed=True).categories) == len(set(labels))


def test_the_zero_that_heads_a_series(tmp_path):
    labels = tmp_path / "labels.csv"
    answers = tmp_path / "m.csv"
    pd.Series([1, 1, 2, 2, 2, 2]).to_csv(labels, index=False)
    pd.Series([1, 2, 2, 2, 2, 2]).to_csv(answers, index=False)
    assert "line 1 could be a header or an item" in refusal(labels, answers)
    assert accuracy(labels, answers, categories=[1, 2]) == 0.75
    assert accuracy(labels, [1, 2, 2, 2, 2, 2]) == 0.75
    assert accuracy(labels, [0, 1, 2, 2, 2, 2, 2]) == approx(2.5 / 3)


@pytest.mark.parametrize("names", [[" b", "a", "c"], ["1", "10", "2"], ["b", "B2", "a"]], ids=str)
@pytest.mark.parametrize("container", CONTAINERS)
def test_columns_of_scores_follow_numpy_unique(container, names):
    labels = [*names, names[0]]
    _, codes = np.unique(labels, return_inverse=True)
    assert accuracy(CONTAINERS[container](labels), np.eye(3)[codes]) == 1


@pytest.mark.parametrize("container", CONTAINERS)
def test_numbers_are_sorted_as_numbers(container):
    assert accuracy(CONTAINERS[container]([1, 10, 2, 1]), np.eye(3)[[0, 2, 1, 0]]) == 1


def test_glue(tmp_path):
    rows = [("idx", "sentence", "label"), *((10 + n, f"a film, number {n}", n % 2) for n in range(6))]
    labels = write_rows(tmp_path / "dev.csv", rows)
    answers = write_rows(
        tmp_path / "m.csv", [("idx", "prediction"), *((10 + n, n % 2) for n in (5, 0, 1, 2, 3, 4))]
    )
    for flags in ([], ["--id-column", "idx"]):
        assert as_json("evaluate", labels, answers, *flags)["results"][0]["accuracy"] == 1
    assert "ids in 'idx'" in ok("init", tmp_path / "b", "--labels", labels, "--fixed").out


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["1", "2", "1 2", "3", "2 3"], "lists of labels, such as '1 2', '2 3'"),
        (["['a']", "['a', 'b']", "['b']"], "lists of labels"),
        ([[1], [1, 2], [2]], "several labels"),
        (pl.DataFrame({"label": [[1], [1, 2], [2]]}), "several labels at once"),
        (np.array([[1, 1, 0], [0, 1, 0], [0, 0, 1]]), "several labels at once"),
        (np.array([[0.6, 0.4], [0.5, 0.5], [0.2, 0.8]]), "soft labels"),
        (np.linspace(0, 1, 30), "regression"),
        (
            pd.DataFrame({"data": [*"abc"], "forest": [0.7, 0.8, 0.9], "svm": [0.6, 0.9, 0.9]}),
            "table of scores",
        ),
    ],
)
def test_data_that_are_no_labels_are_told_so(labels, message):
    assert message in refusal(labels, [0] * len(labels))


def test_names_with_spaces_are_no_lists():
    labels = ["Boeing 737", "Boeing 747", "Airbus", "sea", "lion", "sea lion"]
    assert accuracy(labels, labels) == 1


def test_imagenets_reassessed_labels_are_lists(tmp_path, shared):
    output = run("init", tmp_path / "b", "--labels", shared / "imagenet" / "reassessed-even.csv", "--fixed")
    assert "lists of labels" in output.err


def test_a_numbered_class_list(tmp_path):
    classes = write(tmp_path / "classes.txt", "0 Birds\n1 Cats\n2 Birds\n3 Sea lions")
    board = Board.init(tmp_path / "b", classes=classes)
    assert board.categories == ("0", "1", "2", "3")


def test_splits_with_a_seed_have_a_trial_for_each(tmp_path):
    rows = [("shots", "seed", "role", "id")]
    for seed, trained in ((42, (0, 3)), (0, (1, 4))):
        rows += [(1, seed, "train", item) for item in trained] + [(1, seed, "test", item) for item in (2, 5)]
    board = Board.init(tmp_path / "b", labels=[*"aaabbb"], splits=write_rows(tmp_path / "s.csv", rows))
    assert [(split.trial, split.train_ids) for split in board.splits()] == [(1, ("1", "4")), (2, ("0", "3"))]

    rows[0] = ("shots", "draw", "role", "id")
    with pytest.raises(TaxoboardError, match="'draw' tells apart lists"):
        Board.init(tmp_path / "c", labels=[*"aaabbb"], splits=write_rows(tmp_path / "s.csv", rows))


def test_splits_with_a_repeat_and_a_fold(tmp_path):
    rows = [(repeat, fold, "test", fold + 2 * repeat) for repeat in (0, 1) for fold in (0, 1)]
    splits = pd.DataFrame(rows, columns=["repeat", "fold", "role", "id"])
    board = Board.init(tmp_path, labels=[*"abab"], splits=splits)
    assert [split.test_ids for split in board.splits()] == [("0",), ("1",), ("2",), ("3",)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("method,size\na,2.5E+00\nb,3", [2.5, 3]),
        ("method;size\na;2,5\nb;1.200", [2.5, 1200]),
        ("method;size\na;2,5\nb;1.200,5", [2.5, 1200.5]),
        ("method;size\na;2,5\nb;1\u00a0200,5", [2.5, 1200.5]),
        ('method,size\na,"1,200"\nb,1.200', [1200, 1.2]),
        ("method,size\na,n/a\nb,3", [None, 3]),
        ("method,size\na,n/a\nb,large", ["n/a", "large"]),
    ],
)
def test_facts_as_spreadsheets_save_them(tmp_path, text, expected):
    leaderboard = evaluate([0, 1], {"a": [0, 1], "b": [0, 0]}, facts=write(tmp_path / "facts.csv", text))
    assert [result.facts.get("size") for result in leaderboard.results] == expected


SPELLINGS = st.one_of(
    st.lists(st.integers(0, 10**6), min_size=2, max_size=6, unique=True),
    st.lists(st.integers(0, 30).map(str), min_size=2, max_size=6, unique=True),
    st.lists(st.integers(0, 30).map(float), min_size=2, max_size=6, unique=True),
    st.lists(
        st.from_regex(r"[a-zé猫][a-zé猫0-9,;'\"=-]{0,5}", fullmatch=True), min_size=2, max_size=6, unique=True
    ),
    st.sampled_from(
        [[False, True], [-1, 1], [-1, 0, 1], [0.5, 1.0, 1.5], ["007", "7a"], ["NA", "EU"], ["yes", "no"]]
    ),
)


@pytest.mark.slow
@settings(max_examples=150)
@given(SPELLINGS, st.integers(0, 2**32))
def test_every_container_gives_scikit_learns_figures(names, seed):
    rng = np.random.default_rng(seed)
    codes = [*range(len(names)), *range(len(names)), *rng.integers(len(names), size=12)]
    answered = [*range(len(names)), *rng.integers(len(names), size=len(codes) - len(names))]
    labels = [names[code] for code in codes]
    answers = [names[code] for code in answered]
    measures = {
        "accuracy": metrics.balanced_accuracy_score(codes, answered),
        "item_accuracy": metrics.accuracy_score(codes, answered),
        "macro_f1": metrics.f1_score(codes, answered, average="macro"),
        "mcc": metrics.matthews_corrcoef(codes, answered),
    }
    with tempfile.TemporaryDirectory() as scratch:

        def saved(values):
            path = Path(scratch, f"{id(values)}.csv")
            pd.DataFrame({"label": values}).to_csv(path, index=False)
            return path

        containers = [list, np.array, pd.Series, pd.Categorical, pl.Series, saved]
        methods = {str(number): container(answers) for number, container in enumerate(containers)}
        for container in containers:
            for result in evaluate(container(labels), methods).results:
                assert {key: result.scores[key] for key in measures} == approx(measures)
