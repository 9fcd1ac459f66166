"""A board may be ranked by any of several measures."""

import re
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import softmax

from support import as_json, fixed_board, ok, write
from taxoboard import TaxoboardError, TaxoboardWarning, evaluate
from taxoboard.leaderboard.standard_measures import MEASURES
from taxoboard.options import NEED_TWO_CATEGORIES, RankBy

TRUTH = np.repeat(np.arange(6), [200, 20, 20, 20, 20, 20])
TREE = {"low": [0, 1, 2], "high": [3, 4, 5]}


def logits(skill, favour=0.0, seed=0):
    noise = np.random.default_rng(seed).normal(size=(len(TRUTH), 6))
    return noise + skill * np.eye(6)[TRUTH] + favour * np.eye(6)[0]


@pytest.mark.parametrize("rank_by", [key for key in get_args(RankBy) if key not in NEED_TWO_CATEGORIES])
def test_ranks_tests_and_verdicts_follow_the_measure(rank_by):
    methods = {"weak": logits(0.5), "strong": logits(3, seed=1), "twin": logits(3, seed=1)}
    leaderboard = evaluate(TRUTH, methods, taxonomies=TREE, costs=1 - np.eye(6), rank_by=rank_by, logits=True)
    strong, _, weak = leaderboard.results
    assert [(each.rank, each.rank_range) for each in leaderboard.results] == [
        (1, (1, 2)),
        (1, (1, 2)),
        (3, (3, 3)),
    ]
    assert weak.ranking_interval[0] < getattr(weak, rank_by) < weak.ranking_interval[1]
    assert weak.interval[0] < weak.accuracy < weak.interval[1]
    comparison = leaderboard.compare("weak", "strong")
    assert comparison.difference == approx(getattr(weak, rank_by) - getattr(strong, rank_by))
    assert comparison.verdict.startswith("strong beats weak")
    assert MEASURES[rank_by].name in leaderboard.compare("strong", "twin").verdict


def test_the_board_and_the_flag_choose_the_measure(tmp_path):
    board = fixed_board(tmp_path, TRUTH, rank_by="item_accuracy")
    board.submit(logits(1.7), name="fair", logits=True)
    board.submit(logits(1.5, favour=2).argmax(axis=1), name="partial")

    def order(*flags):
        return [
            (each["method"], each["rank"])
            for each in as_json("score", *flags, "--board", board.path)["results"]
        ]

    assert order() == [("partial", 1), ("fair", 2)]
    assert order("--rank-by", "accuracy") == [("fair", 1), ("partial", 2)]
    assert order("--rank-by", "brier") == [("fair", 1), ("partial", None)]
    table = ok("score", "--rank-by", "brier", "--board", board.path).out
    assert "'partial': not ranked, as Brier score needs the probabilities of all categories" in table
    assert re.search("Brier score .* Balanced accuracy +Item accuracy", table)
    assert (
        "cannot be compared by"
        in ok("compare", "fair", "partial", "--rank-by", "brier", "--board", board.path).out
    )
    with pytest.raises(TaxoboardError, match="'ece' is not one of the measures accuracy"):
        board.score(rank_by="ece")


def test_chosen_columns_and_the_table_by_category(tmp_path):
    board = fixed_board(tmp_path, "aabb")
    board.submit([*"abbb"], name="m")
    chosen = ["--columns", "mcc,macro_f1", "--board", board.path]
    assert "| m | 0.5774 | 73.33% |" in ok("score", *chosen, "--format", "markdown").out
    assert ok("score", *chosen, "--format", "csv").out.startswith("method,n_train,rank,mcc,macro_f1\n")
    assert "Balanced" not in ok("score", "--board", board.path).out
    figures = as_json("categories", "m", "--board", board.path)["categories"][1]
    assert figures.pop("recall_interval")[1] == 1
    assert figures == approx(
        {"category": "b", "name": "b", "precision": 2 / 3, "recall": 1, "f1": 0.8, "support": 2}
    )
    assert re.search(
        r"a +100.00% +50.00% +0.04 to 99.96 +66.67% +2", ok("categories", "m", "--board", board.path).out
    )


def test_a_large_board_keeps_all_probabilities_only_if_asked(tmp_path):
    truth = np.arange(124) % 31
    probabilities = softmax(np.random.default_rng(0).normal(size=(124, 31)) + 3 * np.eye(31)[truth], axis=1)
    (direct,), board = evaluate(truth, probabilities).results, fixed_board(tmp_path, truth)
    board.submit(probabilities, name="m")
    (stored,) = board.score(rank_by="log_loss").results
    assert (stored.ece, stored.log_loss) == (approx(direct.ece, abs=1e-4), None)
    assert "probabilities: all" in stored.unranked_reason
    write(board.path / "board.yaml", (board.path / "board.yaml").read_text() + "probabilities: all\n")
    board.submit(probabilities, name="m", replace=True)
    assert board.score().results[0].log_loss == approx(direct.log_loss)


SURE = [0.9, 0.8, 0.6, 0.7]
SECOND = [0.1, 0.8, 0.6, 0.7]
BOTH = np.column_stack([1 - np.array(SECOND), SECOND])


@pytest.mark.parametrize(
    ("answers", "options"),
    [
        (BOTH, {}),
        (BOTH.astype(np.float16), {}),
        (np.array(SECOND), {}),
        (np.log(BOTH) + 5, {"logits": True}),
        (np.log(BOTH[:, 1] / BOTH[:, 0]), {"logits": True}),
        (pd.DataFrame({"b": SECOND, "a": BOTH[:, 0]}), {}),
        (pd.DataFrame({"predicted": [*"abbb"], "confidence": SURE}), {}),
        (pd.DataFrame({"predicted": [*"abbb"], "confidence": [f"{100 * each:g}%" for each in SURE]}), {}),
        (pd.DataFrame({"predicted": [*"abbb"], "prob": SECOND}), {}),
        (pd.DataFrame({"predicted": [*"abbb"], "p_a": BOTH[:, 0], "p_b": SECOND}), {}),
        ([[{"label": "a", "score": a}, {"label": "b", "score": b}] for a, b in BOTH], {}),
    ],
)
def test_each_form_of_probabilities(answers, options):
    (result,) = evaluate([*"aabb"], answers, **options).results
    assert result.log_loss == approx(-np.log([0.9, 0.2, 0.6, 0.7]).mean(), abs=1e-3)
    assert result.ece == approx((0.1 + 0.8 + 0.4 + 0.3) / 4, abs=1e-3)


def test_other_scores_only_rank():
    assert evaluate([*"aabb"], 2 * BOTH).results[0].ece is None
    with pytest.raises(TaxoboardError, match="row 2: 'confidence' is not a probability"):
        evaluate([*"aabb"], pd.DataFrame({"predicted": [*"abbb"], "confidence": [0.9, 1.7, 0.6, 0.7]}))
    with pytest.warns(TaxoboardWarning, match="The column is not used"):
        evaluate([*"aabb"], pd.DataFrame({"predicted": [*"abbb"], "confidence": [90, 80, 60, 70]}))
    with pytest.warns(TaxoboardWarning, match="most rows are probabilities, but row 3"):
        assert evaluate([*"aabb"], BOTH * [[1], [1], [3], [1]]).results[0].brier is None
