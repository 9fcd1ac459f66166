"""`combine`, which makes a suite in memory; and Friedman's test, held to SciPy's."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx
from scipy import stats
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from fitting import run
from taxoboard import TaxoboardError, combine, evaluate


def test_leaderboards_combine_into_a_suite_with_friedmans_test(tmp_path):
    models = [GaussianNB(), KNeighborsClassifier(), RidgeClassifier(), DummyClassifier()]
    with warnings.catch_warnings(action="ignore"):
        boards = {
            load.__name__: run(models, *load(return_X_y=True))
            for load in (load_iris, load_wine, load_breast_cancer)
        }
    suite = combine(boards)
    table = np.array(
        [[board.estimate(result.method).value for board in boards.values()] for result in suite.results]
    )
    assert [result.accuracy for result in suite.results] == approx(table.mean(axis=1))
    assert suite.p_friedman == approx(stats.friedmanchisquare(*table).pvalue)
    assert suite.to_dict()["p_friedman"] == suite.p_friedman
    assert "By Friedman's test" in " ".join(suite.notes)
    assert suite.compare("GaussianNB", "DummyClassifier").outcome == "real"
    assert (suite.build(tmp_path).parent / "results.json").exists()


@given(st.lists(st.lists(st.integers(0, 2), min_size=3, max_size=3), min_size=2, max_size=4))
@settings(max_examples=25)
def test_friedmans_test_allows_for_ties(mistakes):
    truth = np.array([0, 1] * 5)
    boards = {
        str(place): evaluate(
            truth, {name: truth ^ (np.arange(10) < wrong) for name, wrong in zip("abc", row, strict=True)}
        )
        for place, row in enumerate(mistakes)
    }
    all_tied = all(len(set(row)) == 1 for row in mistakes)
    expected = 1 if all_tied else stats.friedmanchisquare(*np.transpose(mistakes)).pvalue
    assert combine(boards).p_friedman == approx(expected)


def test_what_cannot_be_combined_is_refused():
    one = evaluate([0, 1], [0, 1])
    suite = combine({"a": one, "b": one})
    for boards, message in (
        ([one, one], "two leaderboards or more, by name"),
        ({"a": one, "b": [0, 1]}, "'b' is no leaderboard"),
        ({"a": one, "b": suite}, "'b' is a suite already"),
        ({"a": one, "b": evaluate([0, 1], [0, 1], rank_by="mcc")}, "ranked differently"),
    ):
        with pytest.raises(TaxoboardError, match=message):
            combine(boards)
