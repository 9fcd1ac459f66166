"""Other people's data, held to figures that were computed independently."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.neighbors import KNeighborsClassifier

from support import as_json, write
from taxoboard import cross_validate, evaluate

pytestmark = pytest.mark.slow


def test_vowels_are_easy_only_where_the_speaker_was_heard(shared):
    vowels = pd.read_csv(shared / "vowel" / "vowel.csv")
    models = {"1-NN": KNeighborsClassifier(1), "LDA": LinearDiscriminantAnalysis()}

    def accuracies(**options):
        leaderboard = cross_validate(models, vowels.filter(like="x"), vowels["label"], n_jobs=1, **options)
        return [leaderboard.estimate(name).value for name in models]

    assert accuracies() == approx([0.987879, 0.6], abs=1e-6)
    assert accuracies(cv=LeaveOneGroupOut(), groups=vowels["speaker"]) == approx(
        [0.639394, 0.495960], abs=1e-6
    )


def test_carets_ten_folds(tmp_path, shared):
    classes = write(tmp_path / "classes.txt", "VF\nF\nM\nL\n")
    (result,) = as_json("evaluate", shared / "wild" / "hpc-cv.csv", "--classes", classes)["results"]
    keys = ("trials", "accuracy", "auroc", "average_precision", "kappa", "weighted_kappa")
    assert [result[key] for key in keys] == approx(
        [10, 0.560315, 0.870781, 0.642573, 0.508214, 0.691790], abs=1e-6
    )


def test_cats_against_the_rest(shared):
    is_cat = np.load(shared / "wild" / "cifar10-labels.npy") == 3
    (result,) = evaluate(is_cat, np.load(shared / "wild" / "cifar10-pyx.npy")[:, 3], threshold=0.1).results
    figures = [result.average_precision, result.auroc, result.sensitivity, result.specificity, result.f1]
    assert figures == approx([0.933078, 0.989283, 0.926, 0.962667, 0.818744], abs=1e-6)


def test_kappa_of_sleep_stages(shared):
    folder = shared / "sleep"
    methods = {name: folder / "predictions" / f"{name}.npy" for name in ("SimpleNet", "DeepSleepNet")}
    leaderboard = evaluate(folder / "labels.csv", methods, categories=folder / "classes.txt", rank_by="kappa")
    assert [result.kappa for result in leaderboard.results] == approx([0.827555, 0.807628], abs=1e-6)
