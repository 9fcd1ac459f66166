"""`cross_validate` against scikit-learn's own, on the digits."""

import time
from statistics import median

import pytest
from pytest import approx
from sklearn import model_selection
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from taxoboard import cross_validate


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_three_models_over_ten_folds(benchmark, report, full, rounds, n_jobs):
    features, labels = load_digits(return_X_y=True)
    folds = model_selection.StratifiedKFold(10, shuffle=True, random_state=0)
    models = {
        "forest": RandomForestClassifier(100 if full else 3, random_state=0),
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "SVM": SVC(),
    }

    def ours():
        leaderboard = cross_validate(models, features, labels, cv=folds, n_jobs=n_jobs, quiet=True)
        repr(leaderboard)
        return {result.method: result.item_accuracy for result in leaderboard.results}

    def peer():
        """It finds the accuracies alone, and so asks no model for its scores."""
        return {
            name: model_selection.cross_val_score(model, features, labels, cv=folds, n_jobs=n_jobs).mean()
            for name, model in models.items()
        }

    times = {ours: [], peer: []}

    def take_turns():
        for contender, own in times.items():
            start = time.perf_counter()
            contender()
            own.append(time.perf_counter() - start)

    assert ours() == approx(peer())  # which also starts the processes
    benchmark.pedantic(take_turns, rounds=rounds)
    ratio = median(times[ours]) / median(times[peer])
    report(
        f"cross_validate of three models over ten folds, with n_jobs={n_jobs}: {median(times[ours]):.1f} s, "
        f"{ratio:.2f} times scikit-learn's three calls"
    )
    assert ratio <= 1.2 or not full
