"""Precision, F1, MCC and the measures of probabilities, held to scikit-learn and torchmetrics."""

import tempfile
from statistics import fmean

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx
from scipy.special import softmax
from sklearn import metrics

import naive
from support import count_matrix, invent, truth_of
from taxoboard import Board, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
OF_PROBABILITIES = ("ece", "log_loss", "brier", "auroc")


@st.composite
def predictions(draw, most=8):
    """The truth and probabilities: smooth, as votes of ten trees with many ties, or nearly certain."""
    size = draw(st.integers(2, most))
    truth = np.array([0, 1, *draw(st.lists(st.integers(0, size - 1), min_size=size, max_size=40))])
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    logits = rng.normal(size=(len(truth), size)) + draw(st.floats(0, 3)) * np.eye(size)[truth]
    smooth = softmax(logits, axis=1)
    return truth, draw(
        st.sampled_from([smooth, rng.multinomial(10, smooth) / 10, softmax(12 * logits, axis=1)])
    )


def scored(truth, answers, size, **options):
    (result,) = evaluate(truth, answers, categories=range(size), **options).results
    return result


@given(predictions(), st.lists(st.integers(0, 41), max_size=5))
@pytest.mark.slow
def test_measures_of_answers(case, unanswered):
    truth, probabilities = case
    answers, tested = probabilities.argmax(axis=1), np.unique(truth)
    answers[[row for row in unanswered if row < len(truth)]] = -1
    leaderboard = evaluate(truth, answers, categories=range(probabilities.shape[1]), allow_none=True)
    expected = metrics.precision_recall_fscore_support(truth, answers, labels=tested, zero_division=0)
    (result,) = leaderboard.results
    assert (result.macro_precision, result.macro_f1) == approx((expected[0].mean(), expected[2].mean()))
    assert result.mcc == approx(metrics.matthews_corrcoef(truth, answers), abs=1e-9)
    table = leaderboard.by_category("method").filter(pl.col("support") > 0)
    assert approx(np.array(expected)) == table.select("precision", "recall", "f1", "support").to_numpy().T


@given(predictions())
@pytest.mark.slow
def test_measures_of_probabilities(case):
    truth, probabilities = case
    size, tested = probabilities.shape[1], np.unique(truth)
    result = scored(truth, probabilities, size, kind="scores")
    own = probabilities[np.arange(len(truth)), truth]
    assert result.log_loss == approx(-np.log(own.clip(1e-15)).mean())
    if own.min() > 1e-15:
        assert result.log_loss == approx(metrics.log_loss(truth, probabilities, labels=range(size)), abs=1e-9)
    brier = metrics.brier_score_loss(truth, probabilities, labels=range(size), scale_by_half=False)
    assert result.brier == approx(brier, abs=1e-9)
    assert result.auroc == approx(
        np.mean([metrics.roc_auc_score(truth == c, probabilities[:, c]) for c in tested])
    )
    right = probabilities.argmax(axis=1) == truth
    assert result.ece == approx(naive.calibration_error(probabilities.max(axis=1), right), abs=1e-9)
    assert sum(each.share * abs(each.accuracy - each.confidence) for each in result.reliability) == approx(
        result.ece
    )


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.integers(2, 8))
@pytest.mark.slow
def test_torchmetrics_agrees_on_calibration(seed, size):
    functional = pytest.importorskip("torchmetrics.functional.classification")
    import torch

    rng = np.random.default_rng(seed)
    truth, logits = rng.integers(size, size=200), 2 * rng.normal(size=(200, size))
    expected = functional.multiclass_calibration_error(
        torch.tensor(logits), torch.tensor(truth), size, n_bins=15
    )
    assert scored(truth, logits, size, logits=True).ece == approx(float(expected), abs=1e-5)


@settings(max_examples=40)
@given(predictions())
@pytest.mark.slow
def test_stored_probabilities_keep_every_figure(case):
    truth, probabilities = case
    with tempfile.TemporaryDirectory() as folder:
        board = Board.init(folder, labels=truth, classes=range(probabilities.shape[1]), fixed=True)
        board.submit(probabilities, name="method", kind="scores")
        (stored,) = board.score().results
    direct = scored(truth, probabilities, probabilities.shape[1], kind="scores")
    for key in OF_PROBABILITIES:
        assert getattr(stored, key) == approx(getattr(direct, key), abs=1e-4)


def test_each_trial_is_measured_and_then_averaged(board):
    rng = np.random.default_rng(0)
    answers = {
        s: softmax(rng.normal(size=(len(p), 7)) + 2 * np.eye(7)[p], axis=1) for s, p in invent(board).items()
    }
    board.submit(answers, name="scores")
    board.submit({s: count_matrix(s, p.argmax(axis=1)) for s, p in answers.items()}, name="matrices")
    board.submit(np.eye(7), name="average", n_train=5)
    trials = [(truth_of(split.test_ids), each) for split, each in answers.items() if split.n_train == 5]
    found = {result.method: result for result in board.score().results if result.n_train == 5}
    f1 = fmean(metrics.f1_score(truth, each.argmax(axis=1), average="macro") for truth, each in trials)
    assert [found[name].macro_f1 for name in ("scores", "matrices", "average")] == [
        approx(f1),
        approx(f1),
        None,
    ]
    auroc = fmean(metrics.roc_auc_score(*trial, multi_class="ovr") for trial in trials)
    assert (found["scores"].auroc, found["matrices"].auroc) == (approx(auroc), None)


@pytest.mark.parametrize("items", [7, 49, 103])
def test_a_perfect_score_is_exactly_one(items):
    truth = np.arange(6 * items + 1) % 6
    result = scored(truth, np.eye(6)[truth], 6)
    keys = ("accuracy", "item_accuracy", "top5", "macro_precision", "macro_f1", "mcc", "auroc")
    assert {getattr(result, key) for key in keys} == {1.0}
    assert str((result.ece, result.log_loss, result.brier)) == "(0.0, 0.0, 0.0)"


def test_there_is_no_top_five_of_five():
    truth = np.arange(20) % 5
    assert scored(truth, np.eye(5)[truth] + 0.5, 5).top5 is None
