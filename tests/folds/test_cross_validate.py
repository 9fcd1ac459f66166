"""`cross_validate`, held to scikit-learn's own."""

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx
from scipy import sparse
from sklearn import config_context, metrics, model_selection as selection
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from fitting import X, Y, run
from taxoboard import TaxoboardError, TaxoboardWarning

FOLDS = selection.StratifiedKFold(10, shuffle=True, random_state=0)
SCORERS = {
    "accuracy": "balanced_accuracy",
    "item_accuracy": "accuracy",
    "macro_f1": "f1_macro",
    "mcc": "matthews_corrcoef",
    "auroc": "roc_auc_ovr",
    "log_loss": "neg_log_loss",
}
SPLITTERS = {
    "k-fold": lambda seed: selection.KFold(3, shuffle=True, random_state=seed),
    "stratified": lambda seed: selection.StratifiedKFold(4),
    "repeated": lambda seed: selection.RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=seed),
    "shuffled": lambda seed: selection.ShuffleSplit(3, test_size=0.4, random_state=seed),
    "stratified and shuffled": lambda seed: selection.StratifiedShuffleSplit(
        3, test_size=0.3, random_state=seed
    ),
    "in time": lambda seed: selection.TimeSeriesSplit(2),
    "grouped": lambda seed: selection.GroupKFold(3),
    "grouped and stratified": lambda seed: selection.StratifiedGroupKFold(3, shuffle=True, random_state=seed),
    "grouped and shuffled": lambda seed: selection.GroupShuffleSplit(3, test_size=0.4, random_state=seed),
}


@pytest.mark.parametrize("kind", SPLITTERS)
@settings(max_examples=8)
@given(
    seed=st.integers(0, 1000),
    names=st.sampled_from([[0, 1, 2], [10, -1, 2], ["b", "a", "B"], ["10", "2", "1"]]),
)
def test_the_means_are_scikit_learns(kind, seed, names):
    features, codes = make_classification(150, n_informative=4, n_classes=3, random_state=seed)
    labels = np.array(names)[codes]
    groups = np.random.default_rng(seed).integers(12, size=150) if "grouped" in kind else None
    splitter = SPLITTERS[kind](seed)
    expected = selection.cross_validate(
        GaussianNB(), features, labels, groups=groups, cv=splitter, scoring=SCORERS
    )
    (result,) = run(GaussianNB(), features, labels, groups=groups, cv=splitter).results
    for key in SCORERS:
        sign = -1 if key == "log_loss" else 1
        assert getattr(result, key) == approx(sign * expected[f"test_{key}"].mean(), abs=1e-6), key


@settings(max_examples=5)
@given(seed=st.integers(0, 1000))
def test_the_mean_of_leave_one_out_is_scikit_learns(seed):
    features, labels = make_classification(30, random_state=seed)
    expected = selection.cross_val_score(GaussianNB(), features, labels, cv=selection.LeaveOneOut()).mean()
    (result,) = run(GaussianNB(), features, labels, cv=selection.LeaveOneOut()).results
    assert result.item_accuracy == approx(expected)


def test_a_number_is_shuffled_stratified_folds_that_keep_groups_together():
    (result,) = run(GaussianNB()).results
    assert result.accuracy == approx(selection.cross_val_score(GaussianNB(), X, Y, cv=FOLDS).mean())
    assert (result.method, result.trials) == ("GaussianNB", 10)
    assert 0 < result.facts["fit_time"] < 5

    # Each item is there twice, with a label that only its twin can tell.
    labels = np.tile(np.random.default_rng(0).integers(2, size=100), 2)
    features = np.tile(np.random.default_rng(1).random((100, 5)), (2, 1))
    twins = np.tile(np.arange(100), 2)
    assert run(KNeighborsClassifier(1), features, labels).results[0].accuracy > 0.85
    assert run(KNeighborsClassifier(1), features, labels, groups=twins).results[0].accuracy < 0.65


@pytest.mark.parametrize("is_routed", [False, True])
@pytest.mark.parametrize("is_in_pipeline", [False, True])
def test_a_search_by_group_gets_the_groups_of_its_training_items(is_routed, is_in_pipeline):
    features, labels = make_classification(150, flip_y=0.3, random_state=0)
    groups = np.random.default_rng(0).integers(15, size=150)
    splitter = selection.GroupKFold(3)
    search = selection.GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3, 5, 9]}, cv=splitter)
    expected = selection.cross_val_score(
        search, features, labels, groups=groups, cv=splitter, params={"groups": groups}
    )
    model = make_pipeline(FunctionTransformer(), search) if is_in_pipeline else search
    with config_context(enable_metadata_routing=is_routed):
        (result,) = run(model, features, labels, groups=groups, cv=splitter).results
    assert result.item_accuracy == approx(expected.mean())


def test_a_calibration_by_group_gets_them_too():
    model = CalibratedClassifierCV(GaussianNB(), cv=selection.GroupKFold(2))
    assert run(model, groups=np.arange(150) % 15).results[0].accuracy > 0.9


def test_columns_follow_each_models_classes():
    labels = np.array(["small", "medium", "large"])[Y]
    expected = run(GaussianNB()).results[0]
    (result,) = run(GaussianNB(), labels=labels, categories=["small", "huge", "medium", "large"]).results
    assert (result.log_loss, result.auroc) == approx((expected.log_loss, expected.auroc))

    # No fold has seen the category that it tests.
    (unseen,) = run(GaussianNB(), cv=selection.KFold(3)).results
    assert unseen.accuracy == 0
    assert unseen.brier > 1


def test_margins_rank_and_a_model_keeps_its_own_threshold():
    features, labels = load_breast_cancer(return_X_y=True)
    wary = selection.FixedThresholdClassifier(GaussianNB(), threshold=0.999)
    results = {
        each.method: each
        for each in run({"ridge": RidgeClassifier(), "wary": wary}, features, labels).results
    }

    def mean(model, scoring):
        return selection.cross_val_score(model, features, labels, cv=FOLDS, scoring=scoring).mean()

    assert results["ridge"].auroc == approx(mean(RidgeClassifier(), "roc_auc"))
    assert results["ridge"].average_precision == approx(mean(RidgeClassifier(), "average_precision"))
    assert results["ridge"].log_loss is None
    assert results["wary"].sensitivity == approx(mean(wary, "recall"))
    assert run(SVC(decision_function_shape="ovo")).results[0].auroc is None


@pytest.mark.parametrize(
    ("model", "features", "labels"),
    [
        (GaussianNB(), pd.DataFrame(X, index=range(150, 0, -1)), pd.Series(Y, index=range(150, 0, -1))),
        (GaussianNB(), X.tolist(), pd.Series(Y).astype("category")),
        (GaussianNB(), X, Y.astype(float)),
        (GaussianNB(), X, Y == 1),
        (MultinomialNB(), sparse.coo_matrix(X), Y.tolist()),
        (SVC(kernel="precomputed"), X @ X.T, Y),
        (make_pipeline(CountVectorizer(), MultinomialNB()), [f"w{round(row[2])}" for row in X], Y),
    ],
)
def test_data_in_the_forms_that_estimators_take(model, features, labels):
    expected = selection.cross_val_score(model, features, labels, cv=FOLDS).mean()
    assert run(model, features, labels).results[0].item_accuracy == approx(expected)


def test_excluded_items_are_neither_trained_nor_tested_on():
    (result,) = run(GaussianNB(), exclude=0).results
    assert result.accuracy == approx(selection.cross_val_score(GaussianNB(), X[50:], Y[50:], cv=FOLDS).mean())


def test_a_model_that_fails_is_named_and_the_others_are_scored():
    models = {"good": GaussianNB(), "broken": LogisticRegression(C=-1), "regressor": LinearRegression()}
    with pytest.warns(TaxoboardWarning) as caught:
        leaderboard = run(models)
    assert [result.method for result in leaderboard.results] == ["good"]
    broken, regressor = (invalid.problem for invalid in leaderboard.invalid)
    assert broken.startswith("broken failed on trial 1: InvalidParameterError: The 'C' parameter")
    assert regressor.endswith("which is no label. Is it a classifier?")
    assert [str(warning.message) for warning in caught] == [broken, regressor]
    with pytest.raises(TaxoboardError, match="broken failed on trial 1"):
        run({"broken": models["broken"]})


def test_a_measure_that_fails_loses_no_fit():
    with pytest.warns(TaxoboardWarning, match="the measure 'f2', on 'GaussianNB', raised"):
        leaderboard = run(GaussianNB(), measures={"f2": metrics.f1_score}, rank_by="f2")
    assert leaderboard.results[0].rank == 1


class NeverFitted(GaussianNB):
    def fit(self, *arguments):
        pytest.fail("it was fitted")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rank_by": "acuracy"}, "'acuracy' is not one of the measures"),
        ({"threshold": 0.1}, "between two categories"),
        ({"cv": 1}, "Give 2 folds or more"),
        ({"cv": FOLDS, "groups": np.arange(150) % 7}, "trial 1 trains and tests on items of the same groups"),
        ({"labels": Y[1:]}, "X has 150 rows, but y has 149 labels"),
        ({"labels": np.eye(3)[Y]}, "Give one label for each item"),
    ],
)
def test_a_mistake_is_told_before_anything_is_fitted(options, message):
    with pytest.raises(TaxoboardError, match=message):
        run(NeverFitted(), **options)


def test_progress_is_shown(capsys):
    run([GaussianNB(), DummyClassifier()], quiet=False)
    assert "Fitting: 20 of 20" in capsys.readouterr().err


@pytest.mark.slow
def test_processes_and_a_dask_cluster_give_the_same_result():
    distributed = pytest.importorskip("distributed")
    models = [GaussianNB(), KNeighborsClassifier()]

    def scores(**options):
        return [result.scores for result in run(models, **options).results]

    assert scores(n_jobs=2) == scores()
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with (
        cluster,
        distributed.Client(cluster),
        distributed.get_task_stream() as stream,
        joblib.parallel_config(backend="dask"),
    ):
        on_cluster = scores(n_jobs=-1)
    assert on_cluster == scores()
    assert stream.data


def test_arguments_as_scikit_learn_takes_them():
    features = pd.DataFrame(X, columns=[*"abcd"]).assign(site=np.arange(150) % 15)
    (result,) = run([("Bayes", GaussianNB())], features, cv=None, groups="site").results
    assert (result.method, result.trials, result.groups) == ("Bayes", 10, 15)
