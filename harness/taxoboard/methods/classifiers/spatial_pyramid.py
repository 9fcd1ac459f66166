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
from taxoboard.methods.features.pyramid import THREE_LEVELS, pyramid_histogram
from taxoboard.methods.features.sift import DenseSift

SIFT = DenseSift()
VOCABULARY_WORDS = 200

VOCABULARY_PATCHES = 50_000
"""About how many training patches the words are learned from."""


class SpatialPyramid(ReferenceMethod):
    """One-vs-rest SVMs on the pyramid match kernel."""

    descriptors = (SIFT,)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        self._kernel = PyramidKernel(self.cache, self.setup.seed)
        self._svm = OneVsRestSvm.fit(self._kernel.fit(images), labels, self.n_categories)

    def predict(self, images: Sequence[Path]) -> Array:
        return self._svm.scores(self._kernel.against(images))


class PyramidKernel:
    """The pyramid match kernel, over a vocabulary learned from the training images alone."""

    def __init__(self, cache: FeatureCache, seed: int) -> None:
        self._cache = cache
        self._seed = seed
        self._intersection = IntersectionKernel()

    def fit(self, images: Sequence[Path]) -> Array:
        """Learn the vocabulary, and return the kernel among `images`."""
        grids = self._cache.load(SIFT, images)
        self._words = _learn_words(grids, self._seed)
        return self._intersection.fit(_word_pyramids(grids, self._words))

    def against(self, images: Sequence[Path]) -> Array:
        """Return the kernel from each of `images` to each training image."""
        return self._intersection.against(_word_pyramids(self._cache.load(SIFT, images), self._words))


def _learn_words(grids: Sequence[Array], seed: int) -> Array:
    """Return a row for each word: the k-means centres of patches drawn equally from each image's grid."""
    generator = np.random.default_rng(seed)
    patches_per_image = math.ceil(VOCABULARY_PATCHES / len(grids))
    sample = np.concatenate([generator.permutation(_patches(grid))[:patches_per_image] for grid in grids])
    n_words = min(VOCABULARY_WORDS, len(sample))
    k_means = MiniBatchKMeans(n_words, batch_size=2048, n_init=1, random_state=seed)
    words: Array = k_means.fit(sample.astype(np.float32)).cluster_centers_
    return words


def _word_pyramids(grids: Sequence[Array], words: Array) -> Array:
    """Return a row for each image's grid: the pyramid of the words that are nearest to its patches."""
    # The nearest word maximises x·w - |w|²/2. Calling k-means to predict costs more per image than this.
    half_squared_lengths = (words**2).sum(axis=1) / 2
    pyramids = []
    for grid in grids:
        closeness = _patches(grid).astype(np.float32) @ words.T - half_squared_lengths
        nearest_words = closeness.argmax(axis=1).reshape(grid.shape[:2])
        pyramids.append(pyramid_histogram(nearest_words, len(words), THREE_LEVELS))
    return np.array(pyramids)


def _patches(grid: Array) -> Array:
    """Return a rows × columns grid of SIFT descriptors as a table, with a row for each patch."""
    return grid.reshape(-1, grid.shape[-1])
