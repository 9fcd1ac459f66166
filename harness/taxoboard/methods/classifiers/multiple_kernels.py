"""An SVM on a mix of appearance, shape, texture and colour kernels, after Varma and Ray (2007)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints
from taxoboard.methods.classifiers.base import ReferenceMethod
from taxoboard.methods.classifiers.kernel_weights import learn_weights, mix, spread
from taxoboard.methods.classifiers.kernels import GaussianKernel
from taxoboard.methods.classifiers.sampling import shuffled_ranks
from taxoboard.methods.classifiers.spatial_pyramid import SIFT, PyramidKernel
from taxoboard.methods.classifiers.svm import OneVsRestSvm
from taxoboard.methods.features.histograms import Histograms

HISTOGRAMS = Histograms()
WEIGHTING_IMAGES = 2000
"""Enough to settle five weights. Every step towards them fits all the SVMs, so more would be slow."""


class AverageKernels(ReferenceMethod):
    """All kernels weigh the same: the control that shows what learning the weights is worth."""

    descriptors = (SIFT, HISTOGRAMS)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        histograms = self.cache.table(HISTOGRAMS, images)
        self._pyramid = PyramidKernel(self.cache, self.setup.seed)
        self._gaussians = {name: GaussianKernel() for name in histograms.dtype.names or ()}
        kernels = [self._pyramid.fit(images)]
        kernels += [gaussian.fit(histograms[name]) for name, gaussian in self._gaussians.items()]
        # On one scale, a kernel's weight says how much it is used.
        spreads = [spread(kernel) for kernel in kernels]
        for kernel, scale in zip(kernels, spreads, strict=True):
            kernel /= scale
        weights = self.weigh(kernels, labels)
        names = ("pyramid", *self._gaussians)
        self.learned = {f"{name} weight": float(weight) for name, weight in zip(names, weights, strict=True)}
        self._factors = weights / spreads
        self._svm = OneVsRestSvm.fit(mix(weights, kernels), labels, self.n_categories)

    def predict(self, images: Sequence[Path]) -> Array:
        return self._svm.scores(mix(self._factors, self._kernels_against(images)))

    def weigh(self, kernels: Sequence[Array], labels: Ints) -> Floats:
        return np.full(len(kernels), 1 / len(kernels))

    def _kernels_against(self, images: Sequence[Path]) -> Iterator[Array]:
        yield self._pyramid.against(images)
        histograms = self.cache.table(HISTOGRAMS, images)
        for name, gaussian in self._gaussians.items():
            yield gaussian.against(histograms[name])


class MultipleKernels(AverageKernels):
    """The weights are learned from the training list, and shared by all categories."""

    def weigh(self, kernels: Sequence[Array], labels: Ints) -> Floats:
        if len(labels) <= WEIGHTING_IMAGES:
            return learn_weights(kernels, labels)
        per_category = max(WEIGHTING_IMAGES // len(np.unique(labels)), 2)
        sample = np.flatnonzero(shuffled_ranks(labels, self.setup.seed) < per_category)
        return learn_weights([kernel[np.ix_(sample, sample)] for kernel in kernels], labels[sample])
