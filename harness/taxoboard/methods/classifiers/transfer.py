"""Transfer learning: new linear layers on a frozen pretrained network, as in the ClassSim paper."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from taxoboard.core.arrays import VOTE_THRESHOLD, Array, Bools, Floats, Ints
from taxoboard.methods.classifiers.base import ReferenceMethod

PENALTY = 10.0
"""The layers' C, the inverse of the weight decay, on features of unit length."""

_MAX_ITERATIONS = 1000


class TransferMethod(ReferenceMethod):
    """A method that puts any backbone's features on one scale: centred, and of unit length."""

    def fit_features(self, images: Sequence[Path]) -> Array:
        """Learn the centre from the training images, and return their features."""
        features = self.cache.table(self.backbone, images)
        self._centre = features.mean(axis=0)
        return _unit_length(features - self._centre)

    def features(self, images: Sequence[Path]) -> Array:
        """Return the features of other images, about the training images' centre."""
        return _unit_length(self.cache.table(self.backbone, images) - self._centre)


class MultiClass(TransferMethod):
    """One softmax layer over all categories."""

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._layer = _new_layer().fit(self.fit_features(images), labels)

    def predict(self, images: Sequence[Path]) -> Array:
        probabilities = np.zeros((len(images), self.n_categories))
        probabilities[:, self._layer.classes_] = self._layer.predict_proba(self.features(images))
        return probabilities


class OneVsRest(TransferMethod):
    """A binary layer for each category. The board turns their scores into an answer, by the paper's rule."""

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._layers = BinaryLayers.one_vs_rest(self.fit_features(images), labels, self.n_categories)

    def predict(self, images: Sequence[Path]) -> Array:
        return self._layers.scores(self.features(images))


class BinaryLayers:
    """A logistic classifier for each category.

    One that is not fitted gives every image a score of 1 if `accept_unfitted`, and otherwise of 0.
    """

    def __init__(self, n_features: int, n_categories: int, *, accept_unfitted: bool) -> None:
        self._weights = np.zeros((n_features, n_categories))
        self._biases = np.full(n_categories, np.inf if accept_unfitted else -np.inf)

    @classmethod
    def one_vs_rest(cls, features: Array, labels: Ints, n_categories: int) -> Self:
        """Return layers that are each fitted to tell one category from all the others."""
        layers = cls(features.shape[1], n_categories, accept_unfitted=False)
        for category in np.unique(labels).tolist():
            layers.fit(category, features, labels == category)
        return layers

    def fit(self, category: int, features: Array, is_positive: Bools) -> None:
        """Fit one category's classifier, unless the images are all on one side."""
        if is_positive.all() or not is_positive.any():
            return
        layer = _new_layer().fit(features, is_positive)
        self._weights[:, category] = layer.coef_[0]
        self._biases[category] = layer.intercept_[0]

    def scores(self, features: Array) -> Floats:
        """Return a score from 0 to 1 for each image and category."""
        scores: Floats = expit(features @ self._weights + self._biases)
        return scores

    def claims(self, features: Array) -> Bools:
        """Return, for each image and category, whether the category's classifier accepts the image."""
        return self.scores(features) > VOTE_THRESHOLD


def _new_layer() -> LogisticRegression:
    # All sides weigh the same. Otherwise a binary classifier with 1 positive in 100 seldom passes 0.5.
    return LogisticRegression(C=PENALTY, class_weight="balanced", max_iter=_MAX_ITERATIONS)


def _unit_length(features: Array) -> Array:
    """Return each row divided by its length. A row of zeros stays as it is."""
    lengths = np.linalg.norm(features, axis=1, keepdims=True)
    scaled: Array = features / np.where(lengths > 0, lengths, 1)
    return scaled
