"""The items behind the scores, held to plain loops."""

import csv
import io
import warnings
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from pytest import approx

from support import CATEGORIES, as_json, count_matrix, invent, ok, refused, truth_of, write_rows, zoo
from taxoboard import Board, Runs, TaxoboardError, TaxoboardWarning, evaluate

TRUTH = [*"aabbcc"]
ANSWERS = {"x": [*"abbbac"], "y": [*"abbcac"], "z": [*"acbbaa"]}


def naive(label, answers):
    """`answers` has a list for each method."""
    shares = Counter()
    for own in answers:
        for answer in own:
            shares[answer] += Fraction(1, len(own) * len(answers))
    others = sorted((-share, answer) for answer, share in shares.items() if answer not in (label, -1))
    rival, rival_share = (others[0][1], -others[0][0]) if others else (None, 0)
    return float(shares[label]), rival, float(rival_share), float(rival_share - shares[label])


def figures(row):
    return row["share_right"], row["rival"], row["rival_share"], row["suspicion"]


@given(st.data())
def test_each_method_weighs_the_same_whatever_its_runs(data):
    labels = [0, 1, 2, *data.draw(st.lists(st.integers(0, 2), max_size=5))]
    run = st.lists(st.integers(0, 2), min_size=len(labels), max_size=len(labels))
    methods = data.draw(st.lists(st.lists(run, min_size=1, max_size=3), min_size=1, max_size=4))
    with warnings.catch_warnings(action="ignore", category=TaxoboardWarning):
        result = evaluate(labels, {f"m{n}": Runs(runs) for n, runs in enumerate(methods)})
    rows = result.items().to_dicts()
    assert sorted(int(row["id"]) for row in rows) == [*range(len(labels))]
    assert [row["share_right"] for row in rows] == sorted(row["share_right"] for row in rows)
    for row in rows:
        item = int(row["id"])
        right, rival, *rest = naive(labels[item], [[run[item] for run in runs] for runs in methods])
        assert figures(row) == approx((right, None if rival is None else str(rival), *rest))


def test_over_trials_and_with_the_answer_none(board):
    methods = {name: invent(board, 0.4, seed=n) for n, name in enumerate("abc")}
    methods["c"] = {split: np.where(answers == 0, -1, answers) for split, answers in methods["c"].items()}
    for name, answers in methods.items():
        board.submit(answers, name=name, allow_none=True)
    board.submit({split: count_matrix(split, x) for split, x in methods["a"].items()}, name="matrices")
    for n_train, flags in ((2, ["--n-train", 2]), (5, [])):
        listed = as_json("items", "--answers", *flags, "--board", board.path)
        splits = [split for split in methods["a"] if split.n_train == n_train]
        assert {row["id"] for row in listed["items"]} == {item for split in splits for item in split.test_ids}
        assert (listed["n_train"], sorted(listed["methods"])) == (n_train, [*"abc"])
        for row in listed["items"]:
            given = {
                name: [
                    x[s.test_ids.index(row["id"])]
                    for s, x in own.items()
                    if s.n_train == n_train and row["id"] in s.test_ids
                ]
                for name, own in methods.items()
            }
            right, rival, *rest = naive(truth_of([row["id"]])[0], list(given.values()))
            assert figures(row) == approx((right, None if rival is None else CATEGORIES[rival], *rest))
            for name, answer in row["answers"].items():
                times = Counter([*CATEGORIES, None][each] for each in given[name])
                assert times[answer] == max(times.values())
    assert "is a confusion matrix" in refused(board.path, "items", "--right", "matrices")


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ({}, "413502"),
        ({"suspects": True}, "41"),
        ({"limit": 1}, "4"),
        ({"category": "c"}, "45"),
        ({"category": ["a", "b"], "predicted": "c"}, "13"),
        ({"predicted": "c", "category": "a", "methods": "x"}, ""),
        ({"right": "x", "wrong": "y"}, "3"),
        ({"wrong": ["x", "y", "z"]}, "41"),
        ({"where": {"half": 2}}, "435"),
    ],
)
def test_filters(tmp_path, question, ids):
    board = Board.init(tmp_path, labels=TRUTH, slices={"half": [1, 1, 1, 2, 2, 2]}, fixed=True)
    for name, answers in ANSWERS.items():
        board.submit(answers, name=name)
    assert "".join(board.items(**question)["id"]) == ids
    flags = []
    for key, value in question.items():
        values = ["half=2"] if key == "where" else value if isinstance(value, list) else [value]
        flags += [
            f"--{key.replace('methods', 'method')}" + f"={each}" * (each is not True) for each in values
        ]
    assert "".join(row["id"] for row in as_json("items", *flags, "--board", tmp_path)["items"]) == ids


def test_a_category_goes_by_its_id_or_its_name():
    classes = pd.DataFrame({"id": [*"abc"], "name": ["crane", "crane", "cow"]})
    result = evaluate(TRUTH, ANSWERS, categories=classes)
    assert result.items(category="cow")["label"].to_list() == ["c", "c"]
    assert result.items(category="crane (b)")["label_name"].to_list() == ["crane (b)"] * 2
    with pytest.raises(TaxoboardError, match="several categories are called 'crane'"):
        result.items(category="crane")
    with pytest.raises(TaxoboardError, match="Did you mean 'cow'"):
        result.items(predicted="cows")


def test_probabilities_order_the_suspects_and_few_methods_draw_a_warning():
    with pytest.warns(TaxoboardWarning, match="only 1 method, a suspect is just a confident mistake"):
        suspects = evaluate([0, 0, 0, 1], np.array([0.6, 0.9, 0.2, 0.7])).items(suspects=True)
    assert suspects.select("id", "rival_share").rows() == [("1", 1), ("0", 1)]
    assert suspects["suspicion"].to_list() == approx([0.8, 0.2], abs=1e-6)
    with pytest.warns(TaxoboardWarning, match="only 2 methods, suspects mean little"):
        evaluate(TRUTH, ANSWERS).items(suspects=True, methods=["x", "y"])
    with warnings.catch_warnings(action="error"):
        assert evaluate(TRUTH, ANSWERS).items(suspects=True).height == 2


def test_every_format_keeps_text_as_text(tmp_path):
    texts = ["=1+1", "two\nlines | $x$ \x1b[2J", "<b>", "d", "e", None]
    labels = write_rows(tmp_path / "l.csv", [("sentence", "label"), *zip(texts, TRUTH, strict=True)])
    ok("init", board := tmp_path / "b", "--labels", labels, "--text-column", "sentence", "--fixed")
    Board(board).submit(ANSWERS["x"], name="id")

    def shown(style, *flags):
        return ok("items", "--answers", "--format", style, *flags, "--board", board).out

    assert {row["id"]: row["text"] for row in as_json("items", "--board", board)["items"]} == dict(
        zip("012345", texts, strict=True)
    )
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(shown("csv")))}
    assert (rows["0"]["text"], rows["1"]["answer_id"]) == ("'=1+1", "b")
    assert rows["1"]["text"] == "two\nlines | $x$  [2J"
    assert not any("\x1b" in shown(style) for style in ("table", "json", "csv", "markdown", "latex", "html"))
    assert "two lines | $x$ [2J" in shown("table")
    assert r"two lines \| \$x\$" in shown("markdown")
    assert r"two lines \textbar{} \$x\$" in shown("latex")
    assert shown("csv", "--category", "b", "--wrong", "id").startswith("id,label,share_right,rival,")
    assert evaluate(TRUTH, ANSWERS, texts=texts).items(limit=1)["text"].to_list() == ["e"]


def test_a_table_is_short_unless_told(tmp_path):
    board = zoo(tmp_path, fixed=True)
    board.submit(invent(board), name="m")
    assert "The first 25 of 84 items." in ok("items", "--board", board.path).out
    assert ok("items", "--limit", 0, "--board", board.path).out.count(".jpg") == 84
