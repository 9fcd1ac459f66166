"""The two-level model: Algorithm 1 of the ClassSim paper."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from taxoboard.core.arrays import VOTE_THRESHOLD, Array, Ints
from taxoboard.core.categories import Categories
from taxoboard.methods.classifiers.sampling import shuffled_ranks
from taxoboard.methods.classifiers.transfer import BinaryLayers, TransferMethod
from taxoboard.scoring.classsim import classsim, similar_sets

FOLDS = 5


class TwoLevel(TransferMethod):
    """One-vs-rest, where a category must also be confirmed against the categories that resemble it."""

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        features = self.training_features(images)
        self._first = BinaryLayers.one_vs_rest(features, labels, self.n_categories)
        self._second = BinaryLayers(features.shape[1], self.n_categories, accept_unfitted=True)
        similar = cross_validated_similar_sets(features, labels, self.n_categories, self.setup.seed)
        for category, others in enumerate(similar):
            if others:
                among = np.isin(labels, [category, *others])
                self._second.fit(category, features[among], labels[among] == category)
        self.learned = {"categories with a similar set": sum(map(bool, similar))}

    def predict(self, images: Sequence[Path]) -> Array:
        features = self.features(images)
        claimed, confirmed = (
            level.scores(features) > VOTE_THRESHOLD for level in (self._first, self._second)
        )
        return Categories.of(self.setup.categories).first_claimed(claimed & confirmed)


def cross_validated_similar_sets(
    features: Array, labels: Ints, n_categories: int, seed: int
) -> list[list[int]]:
    """Find similar sets by one-vs-rest ClassSim, each image being scored by layers that never saw it."""
    folds = shuffled_ranks(labels, seed) % FOLDS
    claims = np.zeros((len(labels), n_categories), bool)
    for fold in np.unique(folds):
        held_out = folds == fold
        layers = BinaryLayers.one_vs_rest(features[~held_out], labels[~held_out], n_categories)
        claims[held_out] = layers.scores(features[held_out]) > VOTE_THRESHOLD
    items, claimed = np.nonzero(claims)
    true = labels[items]
    return similar_sets(classsim(n_categories, true, claimed, 1 / np.bincount(labels)[true]))
