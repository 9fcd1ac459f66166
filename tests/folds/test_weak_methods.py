"""Verdicts over folds on methods that have little or no skill."""

import numpy as np
import pytest
from sklearn import model_selection as selection
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from fitting import run
from taxoboard import Measure, TaxoboardWarning, combine, evaluate


def test_stratified_folds_do_not_excuse_a_method_that_is_always_wrong():
    labels = np.arange(200) % 2
    methods = {"wrong": 1 - labels, "constant": np.zeros(200, dtype=int)}
    leaderboard = evaluate(labels, methods, splits=np.arange(200) // 40, as_given=True)
    assert leaderboard.estimate("wrong", "accuracy").interval[1] < 0.15
    assert leaderboard.compare("constant", "wrong").p_value < 0.001


def test_by_default_every_fold_has_every_category():
    labels = np.arange(150) < 7
    with pytest.warns(TaxoboardWarning, match="'True' has only 7 items, so there are 7 folds"):
        (result,) = run(DummyClassifier(), labels=labels).results
    assert (result.trials, result.auroc) == (7, 0.5)

    patients = np.arange(150) % 8
    with pytest.warns(TaxoboardWarning, match="only 4 groups, so there are 4 folds"):
        assert run(GaussianNB(), labels=patients % 2, groups=patients).results[0].trials == 4


@pytest.mark.parametrize(
    "measure", ["accuracy", "item_accuracy", "macro_f1", "mcc", "auroc", "average_precision"]
)
def test_a_score_that_folds_put_below_chance_is_no_evidence(measure):
    patients = np.arange(200) // 10
    labels = patients % 2
    noise = np.random.default_rng(0).normal(size=(200, 1))
    oracle = make_pipeline(FunctionTransformer(lambda rows: rows[:, 1:]), LogisticRegression())
    neighbours = make_pipeline(FunctionTransformer(lambda rows: rows[:, :1]), KNeighborsClassifier())
    prior = make_pipeline(FunctionTransformer(lambda rows: rows[:, :1]), LogisticRegression(C=1e-6))
    models = {"prior": prior, "neighbours": neighbours, "oracle": oracle}
    options = {"groups": patients, "cv": selection.LeaveOneGroupOut(), "rank_by": measure}
    leaderboard = run(models, np.column_stack([noise, labels]), labels, **options)

    chance = 0 if measure == "mcc" else 0.5
    estimate = leaderboard.estimate("prior", measure)
    assert estimate.value < chance - 0.15
    assert estimate.interval[1] >= chance
    assert leaderboard.compare("neighbours", "prior").p_value > 0.3
    assert leaderboard.compare("oracle", "prior").p_value < 0.01


@pytest.fixture(scope="module")
def no_signal():
    """Eight categories of five patients each, who are left out one at a time."""
    patients = np.arange(320) // 8
    noise = np.random.default_rng(0).normal(size=(320, 1))
    models = {
        "prior": LogisticRegression(C=1e-6),
        "coin": DummyClassifier(strategy="uniform", random_state=0),
    }
    return run(
        models,
        noise,
        patients % 8,
        groups=patients,
        cv=selection.LeaveOneGroupOut(),
        taxonomies=[{"low": {"a": ["0", "1"], "b": ["2", "3"]}, "high": {"c": ["4", "5"], "d": ["6", "7"]}}],
        costs=1 - np.eye(8),
        measures={"right": lambda truth, answers: np.mean(truth == answers)},
    )


@pytest.mark.parametrize(
    "measure", ["top5", "hierarchical_similarity", "hierarchical_f1", "mean_cost", "right"]
)
def test_nor_is_it_on_a_measure_with_no_formula_for_chance(no_signal, measure):
    leaderboard = no_signal.with_measures({}, rank_by=measure)
    assert [result.method for result in leaderboard.results] == ["coin", "prior"]
    low, high = leaderboard.estimate("prior").interval
    assert low <= leaderboard.estimate("coin").value <= high
    assert leaderboard.compare("coin", "prior").p_value > 0.05


@pytest.mark.parametrize("measure", ["log_loss", "brier"])
def test_the_interval_of_a_loss_holds_what_new_patients_would_cost(no_signal, measure):
    shares = np.array([4, *[5] * 7]) / 39  # of the patients that a fold's model has seen
    on_new_patients = {"log_loss": -np.log(shares).mean(), "brier": shares @ shares - 2 / 8 + 1}[measure]
    estimate = no_signal.estimate("prior", measure)
    assert estimate.value > on_new_patients + 0.04
    assert estimate.interval[0] < on_new_patients + 0.002


def test_a_lead_stands_if_it_is_the_leader_who_is_below_chance():
    labels = np.arange(1000) % 2
    noise = np.random.default_rng(0).uniform(0.02, 0.98, 1000)
    methods = {"timid": 0.56 - 0.12 * labels, "wild": noise}
    leaderboard = evaluate(
        labels, methods, splits=labels + 2 * (np.arange(1000) // 500), rank_by="log_loss", as_given=True
    )
    assert leaderboard.estimate("timid").allowance[0] > 0.1
    comparison = leaderboard.compare("timid", "wild")
    assert comparison.outcome == "real"
    assert comparison.interval[0] < comparison.difference - 0.1 < comparison.interval[1] < 0


def test_the_allowance_is_the_same_in_any_unit():
    labels = np.arange(200) % 2
    answers = np.where(np.arange(200) % 5 < 2, labels, 1 - labels)
    measures = {
        "share": Measure(lambda truth, given: np.mean(truth != given), better="lower", bounds=(0, 1)),
        "percent": Measure(
            lambda truth, given: 100 * np.mean(truth != given), better="lower", bounds=(0, 100)
        ),
    }
    leaderboard = evaluate(labels, answers, splits=np.arange(200) // 40, measures=measures, as_given=True)
    share, percent = (leaderboard.estimate("method", key).allowance[0] for key in measures)
    assert percent == pytest.approx(100 * share)
    assert share == pytest.approx(200**-0.5)


def test_a_suite_keeps_its_boards_allowance(no_signal):
    estimate = combine(dict.fromkeys("abc", no_signal), related=False).estimate("prior", "accuracy")
    assert estimate.value == 0
    assert 1 / 8 < estimate.interval[1] < no_signal.estimate("prior", "accuracy").interval[1]


def test_a_measure_that_fails_on_shuffled_answers_has_no_allowance():
    labels = np.arange(200) % 2

    def odds(truth, answers):
        return 1 / int(np.mean(truth == answers) > 0.9)

    leaderboard = evaluate(labels, labels, splits=np.arange(200) // 40, measures={"odds": odds})
    assert leaderboard.estimate("method", "odds").allowance == (0, 0)


def test_a_fold_with_one_positive_does_not_make_it_certain():
    labels = np.arange(200) < 10
    scores = np.random.default_rng(0).random(200)
    whole = evaluate(labels, scores, as_given=True).estimate("method", "auroc")
    folds = evaluate(labels, scores, splits=np.arange(200) % 10, as_given=True).estimate("method", "auroc")
    # The folds' spread stands for the luck of training, and so must come on top of the items'.
    assert folds.standard_error**2 - folds.sem**2 > 0.8 * whole.standard_error**2
