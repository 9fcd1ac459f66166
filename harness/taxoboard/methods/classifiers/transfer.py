"""Transfer learning: new linear layers on a frozen pretrained network, as in the ClassSim paper."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from taxoboard.core.arrays import Array, Bools, Floats, Ints
from taxoboard.methods.classifiers.base import ReferenceMethod

MULTI_CLASS_PENALTY = 10.0
BINARY_PENALTY = 10.0
"""C, the inverse of the weight decay, on features of unit length."""
_MAX_ITERATIONS = 1000


class TransferMethod(ReferenceMethod):
    """Puts any backbone's features on one scale: centred on the training images, and of unit length."""

    def training_features(self, images: Sequence[Path]) -> Array:
        features = self.cache.table(self.backbone, images)
        self._centre = features.mean(axis=0)
        return _unit_length(features - self._centre)

    def features(self, images: Sequence[Path]) -> Array:
        return _unit_length(self.cache.table(self.backbone, images) - self._centre)


class MultiClass(TransferMethod):
    """One softmax layer."""

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        layer = LogisticRegression(C=MULTI_CLASS_PENALTY, class_weight="balanced", max_iter=_MAX_ITERATIONS)
        self._layer = layer.fit(self.training_features(images), labels)

    def predict(self, images: Sequence[Path]) -> Array:
        scores = np.zeros((len(images), self.n_categories))
        scores[:, self._layer.classes_] = self._layer.predict_proba(self.features(images))
        return scores


class OneVsRest(TransferMethod):
    """A binary layer for each category. The board turns their scores into an answer, by the paper's rule."""

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._layers = BinaryLayers.one_vs_rest(self.training_features(images), labels, self.n_categories)

    def predict(self, images: Sequence[Path]) -> Array:
        return self._layers.scores(self.features(images))


class BinaryLayers:
    """A logistic classifier for each category. Until it is fitted, it gives every image the same score."""

    def __init__(self, n_features: int, n_categories: int, *, accept_unfitted: bool) -> None:
        self._weights = np.zeros((n_features, n_categories))
        self._biases = np.full(n_categories, np.inf if accept_unfitted else -np.inf)

    @classmethod
    def one_vs_rest(cls, features: Array, labels: Ints, n_categories: int) -> "BinaryLayers":
        layers = cls(features.shape[1], n_categories, accept_unfitted=False)
        for category in np.unique(labels).tolist():
            layers.fit(category, features, labels == category)
        return layers

    def fit(self, category: int, features: Array, positive: Bools) -> None:
        if positive.all() or not positive.any():
            return
        # Both sides weigh the same. Otherwise a classifier with 1 positive in 100 seldom passes 0.5.
        layer = LogisticRegression(C=BINARY_PENALTY, class_weight="balanced", max_iter=_MAX_ITERATIONS)
        layer.fit(features, positive)
        self._weights[:, category], self._biases[category] = layer.coef_[0], layer.intercept_[0]

    def scores(self, features: Array) -> Floats:
        """Return (m, K) scores in [0, 1]."""
        scores: Floats = expit(features @ self._weights + self._biases)
        return scores


def _unit_length(features: Array) -> Array:
    lengths = np.linalg.norm(features, axis=1, keepdims=True)
    scaled: Array = features / np.where(lengths > 0, lengths, 1)
    return scaled
