"""SVMs on a mix of appearance, shape, texture and colour kernels, after Varma and Ray (2007)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints
from taxoboard.methods.classifiers.base import ReferenceMethod, shuffled_ranks
from taxoboard.methods.classifiers.kernel_weights import equal_weights, kernel_variance, learn_weights, mix
from taxoboard.methods.classifiers.kernels import GaussianKernel
from taxoboard.methods.classifiers.spatial_pyramid import SIFT, PyramidKernel
from taxoboard.methods.classifiers.svm import OneVsRestSvm
from taxoboard.methods.features.histograms import HISTOGRAM_NAMES, Histograms

HISTOGRAMS = Histograms()
KERNEL_NAMES = ("pyramid", *HISTOGRAM_NAMES)

WEIGHTING_IMAGES = 2000
"""How many images settle the five weights. Every step towards them fits all the SVMs, so more are slow."""


class AverageKernels(ReferenceMethod):
    """SVMs on the plain average of the kernels: the control that shows what learning the weights is worth."""

    descriptors = (SIFT, HISTOGRAMS)

    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        kernels = self._fit_kernels(images)
        # On one scale, a kernel's weight says how much it is used.
        variances = [kernel_variance(kernel) for kernel in kernels]
        for kernel, variance in zip(kernels, variances, strict=True):
            kernel /= variance

        weights = self.weigh(kernels, labels)
        self._svm = OneVsRestSvm.fit(mix(weights, kernels), labels, self.n_categories)
        self._weights_of_unscaled_kernels = weights / variances
        for name, weight in zip(KERNEL_NAMES, weights, strict=True):
            self.learned[f"{name} weight"] = float(weight)

    def predict(self, images: Sequence[Path]) -> Array:
        kernel = mix(self._weights_of_unscaled_kernels, self._kernels_against(images))
        return self._svm.scores(kernel)

    def weigh(self, kernels: Sequence[Array], labels: Ints) -> Floats:
        """Return a weight for each of the kernels among the training images. The weights sum to 1."""
        return equal_weights(len(kernels))

    def _fit_kernels(self, images: Sequence[Path]) -> list[Array]:
        """Return the kernels among the training images, in the order of `KERNEL_NAMES`."""
        self._pyramid = PyramidKernel(self.cache, self.setup.seed)
        self._gaussians = {name: GaussianKernel() for name in HISTOGRAM_NAMES}
        kernels = [self._pyramid.fit(images)]
        histograms = self.cache.table(HISTOGRAMS, images)
        for name, gaussian in self._gaussians.items():
            kernels.append(gaussian.fit(histograms[name]))
        return kernels

    def _kernels_against(self, images: Sequence[Path]) -> Iterator[Array]:
        """Yield the kernels from `images` to the training images, in the same order."""
        yield self._pyramid.against(images)
        histograms = self.cache.table(HISTOGRAMS, images)
        for name, gaussian in self._gaussians.items():
            yield gaussian.against(histograms[name])


class MultipleKernels(AverageKernels):
    """SVMs on a mix whose weights are learned from the training list, and shared by all categories."""

    def weigh(self, kernels: Sequence[Array], labels: Ints) -> Floats:
        if len(labels) <= WEIGHTING_IMAGES:
            return learn_weights(kernels, labels)
        per_category = max(WEIGHTING_IMAGES // len(np.unique(labels)), 2)
        sample = np.flatnonzero(shuffled_ranks(labels, self.setup.seed) < per_category)
        sample_kernels = [kernel[np.ix_(sample, sample)] for kernel in kernels]
        return learn_weights(sample_kernels, labels[sample])
