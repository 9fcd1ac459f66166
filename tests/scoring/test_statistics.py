"""Intervals and tests: against statsmodels, on boards that mix kinds of entry, and on degenerate ones."""

from collections import Counter

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

import naive
from support import CATEGORIES, as_json, count_matrix, design_of, fixed_board, invent, ok, results, write, zoo
from taxoboard import Board
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.originality import shapley_values
from taxoboard.scoring.pairs import compare_all
from taxoboard.scoring.significance import benjamini_hochberg, holm
from taxoboard.scoring.truth import Truth


@pytest.mark.parametrize(("correct", "method"), [(holm, "holm"), (benjamini_hochberg, "fdr_bh")])
def test_corrections_match_statsmodels(correct, method):
    p_values = np.random.default_rng(0).random(200).round(2) ** 4
    assert correct(p_values) == approx(multipletests(p_values, method=method)[1])


def test_the_item_term_is_the_cluster_robust_variance_of_statsmodels():
    rng, trials, categories = np.random.default_rng(1), 6, 4
    tests = [
        category * 20 + rng.choice(20, 8, replace=False)
        for _ in range(trials)
        for category in range(categories)
    ]
    item = np.concatenate(tests)
    right = rng.random(len(item)) < rng.random(80)[item]
    truth = Truth(trials, categories, np.repeat(np.arange(trials), 8 * categories), item, item // 20)

    variance = 0
    for category in range(categories):
        rows = truth.category == category
        fit = sm.OLS(right[rows] * 1.0, np.ones(rows.sum())).fit(
            cov_type="cluster", cov_kwds={"groups": item[rows]}
        )
        variance += (fit.bse[0] / categories) ** 2
    assert np.square(design_of(truth).residuals(right)).sum() == approx(variance)


@pytest.mark.parametrize("first", [3, 2000])
def test_the_sign_test_counts_items_that_differ_in_any_trial(first):
    """Up to 1,074 items, where its p falls below the least positive number."""
    item = np.tile(np.arange(3000), 2)
    truth = Truth(2, 2, np.repeat([0, 1], 3000), item, item % 2)
    rights = np.ones(6000, dtype=bool), item >= np.repeat([first, 40], 3000)
    methods = [Measurement(x.reshape(2, -1).mean(axis=1), outcomes=x.view) for x in rights]
    assert 2.0 ** (1 - compare_all(methods, design_of(truth)).differing[0, 1]) == 2.0 ** (1 - max(first, 40))


def test_credit_of_the_manuals_example():
    assert shapley_values(np.array([[0.5], [0.9], [0.2]])).ravel() == approx(
        [0.2167, 0.6167, 0.0667], abs=1e-4
    )


@pytest.fixture
def mixed(tmp_path):
    board = zoo(tmp_path, items=60, n_train=[5], trials=6, n_test=20)
    board.submit(invent(board, 0.95, seed=1), name="strong")
    board.submit(invent(board, 0.3, seed=2), name="weak")
    matrices = {split: count_matrix(split, answers) for split, answers in invent(board, 0.6, seed=3).items()}
    board.submit(matrices, name="per trial")
    board.submit(np.mean(list(matrices.values()), axis=0), name="averaged")
    return board


def largest_weight(board):
    """The share of the mean score that rests on the item that the zoo's trials test most often."""
    tests = Counter(item for split in board.splits() for item in split.test_ids)
    return max(tests.values()) / tests.total()


def test_each_kind_of_entry_gets_its_own_interval(mixed):
    found = {result.method: result for result in mixed.score().results}
    per_trial, averaged = found["per trial"], found["averaged"]
    assert found["strong"].interval_method == "trials-and-items"
    assert per_trial.interval_method == per_trial.hierarchical_interval_method == "nadeau-bengio"
    assert per_trial.standard_error**2 == approx(
        (1 / 6 + 20 / 5) * np.var(per_trial.trial_accuracies, ddof=1)
    )
    reach = stats.t(5).ppf(0.975) / stats.norm.ppf(0.975)
    weight = largest_weight(mixed)
    assert per_trial.interval == approx(
        naive.beta_interval(per_trial.accuracy, reach * per_trial.standard_error, weight)
    )
    assert (averaged.accuracy, averaged.rank) == (approx(per_trial.accuracy), per_trial.rank)
    assert (averaged.sem, averaged.standard_error, averaged.interval, averaged.rank_range) == (None,) * 4
    # Nothing is significantly different from the average, so it may be above the first or below the last.
    assert (found["strong"].rank_range, found["weak"].rank_range) == ((1, 2), (3, 4))


def test_a_pair_with_matrices_is_tested_by_trial_or_not_at_all(mixed):
    leaderboard = mixed.score()
    trials = {result.method: np.array(result.trial_accuracies) for result in leaderboard.results}
    leads, comparison = trials["strong"] - trials["per trial"], leaderboard.compare("strong", "per trial")
    error = np.sqrt((1 / 6 + 4) * leads.var(ddof=1))
    assert (comparison.test, comparison.kappa) == ("nadeau-bengio", None)
    weight = largest_weight(mixed)
    assert (comparison.standard_error, comparison.p_value) == approx(
        (error, 2 * stats.t(5).sf(leads.mean() / np.sqrt(error**2 + weight**2 / 2)))
    )

    untested = leaderboard.compare("weak", "averaged")
    assert (untested.p_value, untested.interval, untested.categories[0].p_value) == (None, None, None)
    assert untested.verdict.startswith("averaged is")
    assert untested.b_better == len(CATEGORIES)

    tested = [pair for pair in as_json("score", "--pairs", "--board", mixed.path)["pairs"] if pair["test"]]
    assert len(tested) == 3
    assert [pair["p_holm"] for pair in tested] == approx(
        multipletests([pair["p_value"] for pair in tested], method="holm")[1], rel=1e-6, abs=0
    )


@pytest.mark.parametrize(("n_test", "method"), [(None, None), (25, "nadeau-bengio")])
def test_matrices_get_an_interval_only_where_test_counts_are_known(tmp_path, n_test, method):
    board = Board.init(
        tmp_path / "b", classes=write(tmp_path / "c.txt", "a\nb\n"), n_train=[5], trials=2, n_test=n_test
    )
    board.submit(np.array([[[20, 5], [5, 20]], [[19, 6], [8, 17]]]), name="m")
    (result,) = board.score().results
    assert (result.accuracy, result.sem, result.interval_method) == (approx(0.76), approx(0.04), method)


def test_a_lone_perfect_method(tmp_path):
    board = zoo(tmp_path, fixed=True)
    board.submit(invent(board, skill=1), name="perfect")
    (result,) = results(board.path)
    assert (result["accuracy"], result["interval_method"], result["rank_range"]) == (
        approx(1),
        "items",
        [1, 1],
    )
    assert result["interval"] == approx([proportion_confint(84, 84, method="jeffreys")[0], 1], abs=0.001)
    assert [result[key] for key in ("sem", "originality", "credit", "mistake_severity")] == [None] * 4
    assert as_json("classsim", "--board", board.path)["pairs"] == []


def test_identical_methods(board):
    for name in "ab":
        board.submit(invent(board), name=name)
    assert [(each["rank"], each["rank_range"], each["originality"]) for each in results(board.path)] == [
        (1, [1, 2], 0)
    ] * 4
    comparison = as_json("compare", "a", "b", "--board", board.path)
    assert [comparison[key] for key in ("difference", "standard_error", "p_value", "tied", "kappa")] == [
        0,
        0,
        1,
        7,
        1,
    ]
    assert comparison["verdict"] == "a and b have the same accuracy."


def test_one_test_item_in_each_category(tmp_path):
    board = fixed_board(tmp_path, "abcd")
    board.submit(list("abcd"), name="all")
    board.submit(list("abaa"), name="half")
    board.submit(list("baaa"), name="none")
    assert [each["standard_error"] for each in results(board.path)] == [0, approx(0.25), 0]
    # Its error is 0, but four items can show no more than four heads in a row.
    assert as_json("compare", "all", "none", "--board", board.path)["p_value"] == 2**-3
    assert "could be chance" in ok("compare", "all", "none", "--board", board.path).out


def test_differences_by_category_are_corrected_for_false_discoveries(tmp_path):
    truth, rng = np.repeat(np.arange(40), 60), np.random.default_rng(0)
    board = fixed_board(tmp_path, truth)
    for name, skill in (("a", np.where(truth == 7, 0.95, 0.5)), ("b", np.where(truth == 7, 0.1, 0.5))):
        board.submit(np.where(rng.random(len(truth)) < skill, truth, (truth + 1) % 40), name=name)
    comparison = board.compare("a", "b")
    survive = multipletests([each.p_value for each in comparison.categories], method="fdr_bh")[0]
    assert [each.significant for each in comparison.categories] == survive.tolist()
    assert survive[7]
    assert survive.sum() < sum(each.p_value < 0.05 for each in comparison.categories)
    assert board.score().results[0].originality_categories[0].category == "7"
