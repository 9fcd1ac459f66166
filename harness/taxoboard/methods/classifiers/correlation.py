"""The two simplest baselines, which compare 8 x 8 thumbnails by their correlation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from taxoboard.core.arrays import Array, Ints
from taxoboard.methods.classifiers.base import ReferenceMethod
from taxoboard.methods.classifiers.kernels import GaussianKernel
from taxoboard.methods.classifiers.svm import UNTRAINED, OneVsRestSvm
from taxoboard.methods.features.thumbnail import Thumbnail

THUMBNAIL = Thumbnail()


class Correlation(ReferenceMethod):
    """One-vs-rest SVMs. Thumbnails have unit length, so their kernel rises with their correlation."""

    descriptors = (THUMBNAIL,)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._kernel = GaussianKernel()
        among_training = self._kernel.fit(self.cache.table(THUMBNAIL, images))
        self._svm = OneVsRestSvm.fit(among_training, labels, self.n_categories)

    def predict(self, images: Sequence[Path]) -> Array:
        return self._svm.scores(self._kernel.against(self.cache.table(THUMBNAIL, images)))


class NearestNeighbour(ReferenceMethod):
    """Scores each category by the best correlation with any of its training images."""

    descriptors = (THUMBNAIL,)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._train = self.cache.table(THUMBNAIL, images).astype(np.float64)
        self._labels = labels

    def predict(self, images: Sequence[Path]) -> Array:
        thumbnails = self.cache.table(THUMBNAIL, images).astype(np.float64)
        scores = np.full((len(images), self.n_categories), UNTRAINED)
        for category in np.unique(self._labels):
            scores[:, category] = (thumbnails @ self._train[self._labels == category].T).max(axis=1)
        return scores
