"""What `cross_validate` makes of the columns and the index of a frame of features."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from fitting import X, Y, run
from taxoboard import TaxoboardError


@pytest.mark.parametrize("frame_of", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("argument", ["groups", "cv"])
def test_a_column_that_gives_the_groups_or_the_folds_is_no_feature(frame_of, argument):
    sites = np.arange(150) % 10
    features = frame_of({**dict(zip("abcd", X.T, strict=True)), "site": 1000 * sites + 50 * Y[::-1]})
    values = np.asarray(features["site"])
    expected = run(KNeighborsClassifier(), **{argument: values}).results[0]
    found = run(KNeighborsClassifier(), features, **{argument: "site"}).results[0]
    assert (found.accuracy, found.interval) == (expected.accuracy, expected.interval)


def test_a_column_of_the_features_may_slice_them():
    features = pd.DataFrame(X, columns=[*"abcd"]).assign(night=np.arange(150) % 2)
    assert list(run(GaussianNB(), features, slices="night").by("night")) == ["0", "1"]
    with pytest.raises(TaxoboardError, match="cv is 'fold', but X has no such column"):
        run(GaussianNB(), features, cv="fold")


@pytest.mark.parametrize("is_index", [False, True])
def test_people_among_the_features_are_not_divided_unasked(is_index):
    features = pd.DataFrame(X, columns=[*"abcd"]).assign(patient=np.arange(150) % 15)
    if is_index:
        features = features.set_index("patient")
    with pytest.raises(TaxoboardError, match="give groups='patient'"):
        run(GaussianNB(), features)
    assert run(GaussianNB(), features, groups="patient").results[0].groups == 15
    assert run(GaussianNB(), features, groups=False).results[0].groups is None


def test_groups_that_are_found_in_a_slice_are_no_feature_either():
    features = pd.DataFrame(X, columns=[*"abcd"]).assign(patient=100 * (np.arange(150) % 15))
    found = run(KNeighborsClassifier(), features, slices="patient").results[0]
    assert found.accuracy == run(KNeighborsClassifier(), features, groups="patient").results[0].accuracy


@pytest.mark.parametrize("pick", [[1, 2], slice(1, 3)])
def test_a_model_that_picks_columns_by_position_is_not_given_others(pick):
    features = pd.DataFrame({"site": np.arange(150) % 15, "a": X[:, 2], "b": X[:, 3], "c": X[:, 1]})

    def model_of(columns):
        return make_pipeline(make_column_transformer(("passthrough", columns)), GaussianNB())

    with pytest.raises(TaxoboardError, match="picks columns by position"):
        run(model_of(pick), features, groups="site")
    by_name = run(model_of(["a", "b"]), features, groups="site").results[0]
    assert by_name.accuracy == run(model_of(pick), features, groups=features["site"]).results[0].accuracy


def test_groups_that_alone_are_shuffled_are_refused():
    groups = pd.Series(np.arange(150) % 15).sample(frac=1, random_state=0)
    with pytest.raises(TaxoboardError, match="the other's index is still 0, 1, 2"):
        run(GaussianNB(), labels=pd.Series(Y), groups=groups)


def test_slices_in_a_list_must_be_names():
    with pytest.raises(TaxoboardError, match="slices are names of columns"):
        run(GaussianNB(), pd.DataFrame(X), slices=[Y, Y])


def test_features_and_labels_in_different_orders_are_refused():
    features = pd.DataFrame(X).sample(frac=1, random_state=0)
    labels = pd.Series(Y)
    with pytest.raises(TaxoboardError, match="the same index in different orders"):
        run(GaussianNB(), features, labels)
    assert run(GaussianNB(), features, labels.loc[features.index]).results[0].accuracy > 0.9


def test_copies_of_rows_are_not_tested_on_what_a_model_has_seen():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100, 2))).assign(label=np.arange(100) % 2)
    copies = frame.sample(400, replace=True, random_state=0)
    labels = copies.pop("label").to_numpy()
    model = KNeighborsClassifier(1)
    with pytest.raises(TaxoboardError, match=r"X repeats 30\d rows under the same index.*groups=X.index"):
        run(model, copies, labels)
    assert run(model, copies, labels, groups=copies.index.factorize()[0]).results[0].accuracy < 0.65
    assert run(model, copies, labels, groups=False).results[0].accuracy > 0.9


@pytest.mark.parametrize(
    "index",
    [
        np.arange(150) % 75,
        pd.MultiIndex.from_arrays([np.arange(150) % 5, np.arange(150) % 15]),
        pd.period_range("2020-01", periods=75, freq="M").repeat(2),
        pd.IntervalIndex.from_arrays(np.arange(150) // 2, np.arange(150) // 2 + 5),
        [*range(148), None, None],
    ],
    ids=["joined", "levels", "periods", "intervals", "missing"],
)
def test_copies_are_told_from_rows_that_only_share_an_index(index):
    frame = pd.DataFrame(X + np.arange(150)[:, None] / 1e4, index=index)
    assert run(GaussianNB(), frame).results[0].groups is None
    assert run(GaussianNB(), pd.DataFrame(np.arange(150) % 7, index=index)).results[0].groups is None

    rows = [*range(150), *range(20)]
    copies = frame.iloc[rows]
    with pytest.raises(TaxoboardError, match="X repeats 20 rows"):
        run(GaussianNB(), copies, Y[rows])
    assert run(GaussianNB(), copies, Y[rows], groups=copies.index.factorize()[0]).results[0].groups <= 150
