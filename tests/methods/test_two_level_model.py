"""Algorithm 1 of the ClassSim paper, on features whose similar categories are known."""

from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("sklearn", reason="the methods need scikit-learn")

from taxoboard.core.categories import Categories
from taxoboard.methods import Setup
from taxoboard.methods.classifiers.base import FeatureSources
from taxoboard.methods.classifiers.transfer import OneVsRest
from taxoboard.methods.classifiers.two_level import TwoLevel, cross_validated_similar_sets

CATEGORIES = ("sunset", "sunrise", *(f"thing-{number}" for number in range(18)))


def sample(per_category, seed):
    """Features and labels. The first two categories lie close together, and the rest far apart."""
    centres = np.eye(len(CATEGORIES))
    centres[1] = centres[0] + 0.25 * centres[1]
    labels = np.repeat(np.arange(len(CATEGORIES)), per_category)
    return centres[labels] + np.random.default_rng(seed).normal(0, 0.03, centres[labels].shape), labels


def fitted(method, features, labels):
    """A fitted method that takes rows of features in place of images."""
    features_as_given = SimpleNamespace(table=lambda _, rows: rows)
    model = method(Setup(CATEGORIES), FeatureSources(features_as_given, backbone=None))
    model.fit(features, labels)
    return model


def test_the_first_accepted_id_in_alphabetical_order_answers():
    accepted = np.array([[1, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 0]], bool)

    assert Categories.of(["owl", "ant", "bee"]).first_claimed(accepted).tolist() == [1, 2, 0, -1]


def test_only_the_lookalikes_have_similar_sets():
    features, labels = sample(5, seed=0)

    similar = cross_validated_similar_sets(features, labels, len(CATEGORIES), seed=0)

    assert similar == [[1], [0]] + [[]] * 18


def test_similar_sets_come_from_held_out_images():
    # A layer can learn these by heart, so only images that it has not seen reveal the twins.
    labels = np.repeat(np.arange(4), 10)
    shared = np.eye(3)[[0, 0, 1, 2]][labels]
    features = np.hstack([5 * shared, 5 * np.eye(len(labels))])

    assert cross_validated_similar_sets(features, labels, 4, seed=0) == [[1], [0], [], []]


def test_the_second_level_tells_lookalikes_apart_and_leaves_the_rest_alone():
    train, labels = sample(20, seed=0)
    test, truth = sample(50, seed=1)
    one_level_scores = fitted(OneVsRest, train, labels).predict(test)
    baseline = Categories.of(CATEGORIES).first_claimed(one_level_scores > 0.5)

    model = fitted(TwoLevel, train, labels)
    answers = model.predict(test)

    sunsets = truth == 0
    assert (baseline[sunsets] == 0).mean() < 0.5
    assert (answers[sunsets] == 0).mean() > 0.9
    assert (answers == baseline)[truth > 1].all()
    assert model.learned == {"categories with a similar set": 2}


def test_one_image_per_category_leaves_nothing_to_cross_validate():
    features, labels = sample(1, seed=0)

    assert cross_validated_similar_sets(features, labels, len(CATEGORIES), seed=0) == [[]] * len(CATEGORIES)
