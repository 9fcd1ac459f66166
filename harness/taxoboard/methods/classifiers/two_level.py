"""The two-level model: Algorithm 1 of the ClassSim paper."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from taxoboard.core.arrays import Array, Ints
from taxoboard.core.categories import Categories
from taxoboard.methods.classifiers.base import shuffled_ranks
from taxoboard.methods.classifiers.transfer import BinaryLayers, TransferMethod
from taxoboard.options import SIMILAR_ABOVE
from taxoboard.scoring.classsim import classsim, similar_sets

FOLDS = 5


class TwoLevel(TransferMethod):
    """One-vs-rest, where a category must also be confirmed against the categories that resemble it."""

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        features = self.fit_features(images)
        self._first_level = BinaryLayers.one_vs_rest(features, labels, self.n_categories)

        similar = cross_validated_similar_sets(features, labels, self.n_categories, self.setup.seed)
        # A category that resembles no other needs no confirming.
        self._second_level = BinaryLayers(features.shape[1], self.n_categories, accept_unfitted=True)
        for category, lookalikes in enumerate(similar):
            if lookalikes:
                is_relevant = np.isin(labels, [category, *lookalikes])
                self._second_level.fit(category, features[is_relevant], labels[is_relevant] == category)
        self.learned["categories with a similar set"] = sum(1 for lookalikes in similar if lookalikes)

    def predict(self, images: Sequence[Path]) -> Array:
        features = self.features(images)
        claimed = self._first_level.claims(features)
        confirmed = self._second_level.claims(features)
        return Categories.of(self.setup.categories).first_claimed(claimed & confirmed)


def cross_validated_similar_sets(
    features: Array, labels: Ints, n_categories: int, seed: int
) -> list[list[int]]:
    """Return each category's similar set, by the one-vs-rest ClassSim of layers on images they never saw."""
    folds = shuffled_ranks(labels, seed) % FOLDS
    claims = np.zeros((len(labels), n_categories), bool)
    for fold in np.unique(folds):
        held_out = folds == fold
        layers = BinaryLayers.one_vs_rest(features[~held_out], labels[~held_out], n_categories)
        claims[held_out] = layers.claims(features[held_out])

    items, claimed = np.nonzero(claims)
    true = labels[items]
    # A claim counts as its item's share of the true category.
    rates = 1 / np.bincount(labels)[true]
    return similar_sets(classsim(n_categories, true, claimed, rates), SIMILAR_ABOVE)
