"""Measures of the positive category, thresholds, margins, and kappa."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from pytest import approx
from scipy.special import expit, softmax
from sklearn import metrics

from support import fixed_board, ok, write_rows
from taxoboard import Board, TaxoboardError, evaluate
from taxoboard.options import NEED_TWO_CATEGORIES

RNG = np.random.default_rng(0)
IS_ILL = RNG.random(1500) < 0.2
TRUTH = np.where(IS_ILL, "ill", "well")
MARGIN = RNG.normal(size=len(TRUTH)) + 2 * IS_ILL - 1.5
RISK = expit(MARGIN)
GUESSWORK = expit(MARGIN + RNG.normal(size=len(TRUTH)) * 2)


@st.composite
def scored_items(draw, categories):
    """Labels that have every category, and probabilities with many ties."""
    truth = np.array([*range(categories), *draw(st.lists(st.integers(0, categories - 1), max_size=30))])
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    return truth, softmax(
        rng.integers(4, size=(len(truth), categories)) + np.arange(categories) / 100, axis=1
    )


@given(scored_items(2), st.sampled_from([0, 1]), st.sampled_from([None, 0.1, 0.7]))
def test_measures_of_the_positive_category_are_scikit_learns(items, positive, threshold):
    truth, probabilities = items
    options = {"positive": positive, "threshold": threshold, "kind": "scores", "as_given": True}
    (result,) = evaluate(truth, probabilities, **options).results
    is_positive = truth == positive
    is_named = probabilities[:, positive] >= (threshold or 0.5)
    assert result.sensitivity == approx(metrics.recall_score(is_positive, is_named))
    assert result.specificity == approx(metrics.recall_score(~is_positive, ~is_named))
    assert result.precision == approx(metrics.precision_score(is_positive, is_named, zero_division=0))
    assert result.f1 == approx(metrics.f1_score(is_positive, is_named))
    assert result.average_precision == approx(
        metrics.average_precision_score(is_positive, probabilities[:, positive])
    )
    assert (result.positive, result.threshold) == (str(positive), threshold)


@given(st.integers(3, 6).flatmap(scored_items))
def test_kappa_and_average_precision_of_several_categories_are_scikit_learns(items):
    truth, probabilities = items
    (result,) = evaluate(truth, probabilities, kind="scores", as_given=True).results
    answers = probabilities.argmax(axis=1)
    assert result.kappa == approx(metrics.cohen_kappa_score(truth, answers))
    assert result.weighted_kappa == approx(metrics.cohen_kappa_score(truth, answers, weights="quadratic"))
    assert result.average_precision == approx(metrics.average_precision_score(truth, probabilities))
    assert result.sensitivity is None


def test_weighted_kappa_needs_an_order_that_was_not_made_by_sorting_words(tmp_path):
    order = ["mild", "moderate", "bad"]
    truth = order * 4
    answers = ["mild", "bad", "bad", "moderate", "moderate", "mild"] * 2
    (unordered,) = evaluate(truth, answers, rank_by="weighted_kappa").results
    assert unordered.weighted_kappa is None
    assert "listed in their order" in unordered.unranked_reason
    with pytest.raises(TaxoboardError, match="weighted kappa needs the categories' order"):
        Board.init(tmp_path / "unordered", labels=truth, fixed=True, rank_by="weighted_kappa")

    expected = metrics.cohen_kappa_score(truth, answers, labels=order, weights="quadratic")
    assert evaluate(truth, answers, categories=order).results[0].weighted_kappa == approx(expected)
    board = Board.init(
        tmp_path / "ordered", labels=truth, classes=order, fixed=True, rank_by="weighted_kappa"
    )
    board.submit(answers, name="grader")
    assert board.score().results[0].weighted_kappa == approx(expected)


@pytest.mark.parametrize("key", [*NEED_TWO_CATEGORIES, "average_precision", "kappa"])
def test_each_ranks_with_a_standard_error_near_a_bootstraps(key):
    def scored(rows):
        methods = {"good": RISK[rows], "poor": GUESSWORK[rows]}
        return evaluate(TRUTH[rows], methods, positive="ill", threshold=0.4, rank_by=key)

    def lead(rows):
        is_ill = IS_ILL[rows]
        measure = {
            "sensitivity": lambda risk: (risk[is_ill] >= 0.4).mean(),
            "specificity": lambda risk: (risk[~is_ill] < 0.4).mean(),
            "precision": lambda risk: is_ill[risk >= 0.4].mean(),
            "f1": lambda risk: metrics.f1_score(is_ill, risk >= 0.4),
            "kappa": lambda risk: metrics.cohen_kappa_score(is_ill, risk >= 0.4),
            "average_precision": lambda risk: metrics.average_precision_score(is_ill, risk),
        }[key]
        return measure(RISK[rows]), measure(RISK[rows]) - measure(GUESSWORK[rows])

    rng = np.random.default_rng(1)
    of_score, of_lead = np.std([lead(rng.integers(len(TRUTH), size=len(TRUTH))) for _ in range(400)], axis=0)
    leaderboard = scored(slice(None))
    assert leaderboard.estimate("good").standard_error == approx(of_score, rel=0.12)
    assert leaderboard.compare("good", "poor").standard_error == approx(of_lead, rel=0.12)
    assert leaderboard.compare("good", "poor").p_value < 0.05


@pytest.mark.parametrize(
    "answers",
    [
        MARGIN,
        np.column_stack([MARGIN + 100 * GUESSWORK, 100 * GUESSWORK]),
        pd.DataFrame({"predicted": np.where(MARGIN > 0, "ill", "well"), "score": MARGIN}),
    ],
    ids=["one column", "two columns", "beside labels"],
)
def test_margins_rank_but_are_no_probabilities(tmp_path, answers):
    board = Board.init(tmp_path, labels=TRUTH, fixed=True, positive="ill", rank_by="auroc")
    board.submit(answers, name="svm")
    for leaderboard in (evaluate(TRUTH, {"svm": answers}, positive="ill"), board.score()):
        (result,) = leaderboard.results
        assert result.auroc == approx(metrics.roc_auc_score(IS_ILL, MARGIN))
        assert result.sensitivity == approx((MARGIN[IS_ILL] > 0).mean())
        assert result.log_loss is None


def test_every_output_names_the_positive_category_and_the_threshold(tmp_path):
    methods = {"risk": RISK, "rule": np.where(RISK > 0.5, "ill", "well")}
    leaderboard = evaluate(TRUTH, methods, positive="ill", threshold=0.1, rank_by="f1")
    sentence = "The positive category is 'ill', and is answered from a probability of 0.1."
    assert sentence in " ".join(repr(leaderboard).split())
    assert "rule: scored as answered" in " ".join(leaderboard.notes).replace("'", "")
    assert "F1 for 'ill'" in leaderboard.compare("risk", "rule").verdict
    site = leaderboard.build(tmp_path).parent
    assert "is answered from a probability of 0.1" in (site / "index.html").read_text(encoding="utf-8")
    document = json.loads((site / "results.json").read_text())
    assert (document["positive"], document["threshold"]) == ("ill", 0.1)
    assert leaderboard.to_frame()["positive"].to_list() == ["ill", "ill"]


def test_a_challenge_ranks_at_its_threshold(tmp_path):
    labels = write_rows(tmp_path / "labels.csv", [("id", "label"), *enumerate(TRUTH)])
    path = tmp_path / "board"
    flags = ["--positive", "ill", "--threshold", "0.1", "--rank-by", "sensitivity"]
    ok("init", path, "--labels", labels, "--fixed", "--hidden", *flags)
    board = Board(path)
    receipt = board.submit(np.full(len(TRUTH), 0.2), name="wary")
    assert "'ill' is answered from a probability of 0.1" in receipt.understood
    (result,) = board.score().results
    assert (result.sensitivity, result.specificity, result.rank) == (1, 0, 1)
    assert "probability of 0.1" in (board.build().parent / "enter.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([0, 1, 2], {"threshold": 0.2}, "between two categories, but there are 3"),
        ([0, 1], {"threshold": 10}, "Give a probability between 0 and 1"),
        ([0, 1], {"threshold": "high"}, "Give a probability between 0 and 1"),
        ([0, 1, 2], {"rank_by": "f1"}, "f1 needs two categories, and there are 3"),
    ],
)
def test_what_two_categories_alone_can_have_is_refused(tmp_path, labels, options, message):
    with pytest.raises(TaxoboardError, match=message):
        fixed_board(tmp_path, labels, **options)


@pytest.mark.parametrize(
    ("categories", "has_tree", "shown", "hidden"),
    [
        (2, False, ["AUROC", "Sensitivity", "Specificity"], ["Originality", "Worst tenth", "Macro F1"]),
        (8, False, ["Macro F1"], ["Top 5", "Originality", "Worst tenth", "Sensitivity"]),
        (8, True, ["Originality", "Worst tenth", "Hierarchical"], ["Top 5"]),
        (20, False, ["Top 5", "Originality", "Worst tenth"], ["AUROC"]),
    ],
)
def test_the_columns_fit_the_task(categories, has_tree, shown, hidden):
    truth = np.tile(np.arange(categories), 10)
    rng = np.random.default_rng(0)
    methods = {
        name: softmax(rng.random((len(truth), categories)) + np.eye(categories)[truth] / 2, 1)
        for name in "ab"
    }
    trees = [{"low": [0, 1, 2, 3], "high": [4, 5, 6, 7]}] if has_tree else []
    table = evaluate(truth, methods, taxonomies=trees).to_markdown()
    assert [heading for heading in shown + hidden if heading in table] == shown
