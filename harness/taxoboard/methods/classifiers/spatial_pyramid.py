"""Spatial pyramid matching (Lazebnik, Schmid and Ponce, 2006)."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from taxoboard.core.arrays import Array, Ints
from taxoboard.methods.classifiers.base import ReferenceMethod
from taxoboard.methods.classifiers.kernels import IntersectionKernel
from taxoboard.methods.classifiers.svm import OneVsRestSvm
from taxoboard.methods.features.cache import FeatureCache
from taxoboard.methods.features.pyramid import pyramid_histogram
from taxoboard.methods.features.sift import DenseSift

SIFT = DenseSift()
WORDS = 200
LEVEL_WEIGHTS = (1 / 4, 1 / 4, 1 / 2)
"""Levels 0 to 2: a match counts for more, the finer the cell in which it is first made."""
VOCABULARY_PATCHES = 50_000


class PyramidKernel:
    """The pyramid match kernel, over a vocabulary learned from the training images alone."""

    def __init__(self, cache: FeatureCache, seed: int) -> None:
        self._cache = cache
        self._seed = seed
        self._intersection = IntersectionKernel()

    def fit(self, images: Sequence[Path]) -> Array:
        """Learn the vocabulary, and return the kernel among `images`."""
        grids = self._cache.load(SIFT, images)
        self._words = self._learn_words(grids)
        return self._intersection.fit(self._pyramids(grids))

    def against(self, images: Sequence[Path]) -> Array:
        """Return the kernel from each of `images` to each training image."""
        return self._intersection.against(self._pyramids(self._cache.load(SIFT, images)))

    def _learn_words(self, grids: Sequence[Array]) -> Array:
        random = np.random.default_rng(self._seed)
        share = math.ceil(VOCABULARY_PATCHES / len(grids))
        sample = np.concatenate(
            [random.permutation(grid.reshape(-1, grid.shape[-1]))[:share] for grid in grids]
        )
        k_means = MiniBatchKMeans(min(WORDS, len(sample)), batch_size=2048, n_init=1, random_state=self._seed)
        words: Array = k_means.fit(sample.astype(np.float32)).cluster_centers_
        return words

    def _pyramids(self, grids: Sequence[Array]) -> Array:
        # The nearest word maximises x·w - |w|²/2. Calling k-means to predict costs more per image than this.
        offsets = (self._words**2).sum(axis=1) / 2
        pyramids = []
        for grid in grids:
            closeness = grid.reshape(-1, grid.shape[-1]).astype(np.float32) @ self._words.T - offsets
            nearest = closeness.argmax(axis=1).reshape(grid.shape[:2])
            pyramids.append(pyramid_histogram(nearest, len(self._words), LEVEL_WEIGHTS))
        return np.array(pyramids)


class SpatialPyramid(ReferenceMethod):
    descriptors = (SIFT,)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._kernel = PyramidKernel(self.cache, self.setup.seed)
        self._svm = OneVsRestSvm.fit(self._kernel.fit(images), labels, self.n_categories)

    def predict(self, images: Sequence[Path]) -> Array:
        return self._svm.scores(self._kernel.against(images))
