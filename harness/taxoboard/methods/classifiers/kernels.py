"""Kernels among n training images, and from m other images to them."""

import numpy as np

from taxoboard.core.arrays import Array

_BLOCK_SIZE = 384
"""How many training images are intersected at a time: few enough to stay in the processor's cache."""


class GaussianKernel:
    """The kernel exp(-d² / w), where the width w is the mean squared distance between training images."""

    def fit(self, features: Array) -> Array:
        """Return the kernel among the rows of `features`, (n, n)."""
        # Centring keeps |a|² + |b|² - 2a·b accurate in single precision, which is twice as quick as double.
        self._centre = features.mean(axis=0, dtype=np.float64).astype(np.float32)
        self._train = features - self._centre
        self._train_squared_lengths = (self._train**2).sum(axis=1)
        mean_squared_distance = 2 * float(self._train_squared_lengths.mean())
        self._width = mean_squared_distance or 1.0
        return self._against_centred(self._train)

    def against(self, features: Array) -> Array:
        """Return the kernel from each row of `features` to each training image, (m, n)."""
        return self._against_centred(features - self._centre)

    def _against_centred(self, centred: Array) -> Array:
        # -d² is 2a·b - |a|² - |b|². The steps work in place, to spare memory.
        kernel: Array = centred @ self._train.T
        kernel *= 2
        kernel -= (centred**2).sum(axis=1)[:, None]
        kernel -= self._train_squared_lengths
        kernel /= self._width
        np.exp(kernel, out=kernel)
        return kernel


class IntersectionKernel:
    """The sum over bins of the smaller of two non-negative histograms."""

    def fit(self, histograms: Array) -> Array:
        """Return the kernel among the rows of `histograms`, (n, n)."""
        self._train = histograms
        # It is symmetric, so one triangle is computed and mirrored.
        upper = np.triu(self._intersect(histograms, upper_only=True))
        kernel: Array = upper + np.triu(upper, 1).T
        return kernel

    def against(self, histograms: Array) -> Array:
        """Return the kernel from each row of `histograms` to each training image, (m, n)."""
        return self._intersect(histograms, upper_only=False)

    def _intersect(self, histograms: Array, *, upper_only: bool) -> Array:
        """Return the kernel to the training images. With `upper_only`, blocks below the diagonal stay 0."""
        # Most bins of a pyramid are empty and add nothing, so each row visits only those that it fills.
        filled_bins = [np.flatnonzero(histogram) for histogram in histograms]
        kernel = np.zeros((len(histograms), len(self._train)), np.float32)
        for start in range(0, len(self._train), _BLOCK_SIZE):
            stop = start + _BLOCK_SIZE
            block_by_bin = np.ascontiguousarray(self._train[start:stop].T)
            n_rows = stop if upper_only else len(histograms)
            for row, bins in enumerate(filled_bins[:n_rows]):
                overlap = block_by_bin.take(bins, axis=0)
                np.minimum(overlap, histograms[row, bins, None], out=overlap)
                kernel[row, start:stop] = overlap.sum(axis=0)
        return kernel
