"""The two simplest baselines, which compare 8 × 8 thumbnails by their correlation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from taxoboard.core.arrays import Array, Ints
from taxoboard.methods.classifiers.base import UNTRAINED, ReferenceMethod
from taxoboard.methods.classifiers.kernels import GaussianKernel
from taxoboard.methods.classifiers.svm import OneVsRestSvm
from taxoboard.methods.features.thumbnail import Thumbnail

THUMBNAIL = Thumbnail()


class Correlation(ReferenceMethod):
    """One-vs-rest SVMs. Thumbnails have unit length, so their kernel rises with their correlation."""

    descriptors = (THUMBNAIL,)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        thumbnails = self.cache.table(THUMBNAIL, images)
        self._kernel = GaussianKernel()
        self._svm = OneVsRestSvm.fit(self._kernel.fit(thumbnails), labels, self.n_categories)

    def predict(self, images: Sequence[Path]) -> Array:
        thumbnails = self.cache.table(THUMBNAIL, images)
        return self._svm.scores(self._kernel.against(thumbnails))


class NearestNeighbour(ReferenceMethod):
    """A method that scores each category by the best correlation with any of its training images."""

    descriptors = (THUMBNAIL,)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._train_thumbnails = self.cache.table(THUMBNAIL, images).astype(np.float64)
        self._train_labels = labels

    def predict(self, images: Sequence[Path]) -> Array:
        thumbnails = self.cache.table(THUMBNAIL, images).astype(np.float64)
        scores = np.full((len(images), self.n_categories), UNTRAINED)
        for category in np.unique(self._train_labels):
            examples = self._train_thumbnails[self._train_labels == category]
            correlations = thumbnails @ examples.T
            scores[:, category] = correlations.max(axis=1)
        return scores
