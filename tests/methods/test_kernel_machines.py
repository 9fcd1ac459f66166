"""The kernels, SVMs and kernel weights, against their definitions."""

import numpy as np
import pytest

pytest.importorskip("sklearn", reason="the methods need scikit-learn")

from scipy.spatial.distance import cdist
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from taxoboard.methods.classifiers.kernel_weights import kernel_variance, learn_weights, svm_objective
from taxoboard.methods.classifiers.kernels import GaussianKernel, IntersectionKernel
from taxoboard.methods.classifiers.svm import PENALTY, OneVsRestSvm
from taxoboard.methods.features.pyramid import THREE_LEVELS, pyramid_histogram

LABELS = np.repeat(np.arange(4), 15)


def clusters(separation, seed):
    """Six features for each item of LABELS, around centres whose spread is `separation`."""
    random = np.random.default_rng(seed)
    return separation * random.normal(size=(4, 6))[LABELS] + random.normal(size=(len(LABELS), 6))


def unit_kernel(features):
    """The Gaussian kernel among the features, scaled to unit variance."""
    kernel = GaussianKernel().fit(features)
    return kernel / kernel_variance(kernel)


def objective(weights, kernels):
    value, _ = svm_objective(weights, kernels, LABELS)
    return value


def test_intersection_kernel_is_the_sum_of_minima():
    random = np.random.default_rng(0)
    histograms = (random.random((450, 30)) * (random.random((450, 30)) < 0.3)).astype(np.float32)
    histograms[3] = 0
    train = histograms[:420]  # more than one block
    test = histograms[420:]
    expected = np.minimum(histograms[:, None], train[None]).sum(axis=2)

    kernel = IntersectionKernel()

    np.testing.assert_allclose(np.vstack([kernel.fit(train), kernel.against(test)]), expected, atol=1e-5)


def test_gaussian_kernel_takes_its_width_from_training_images_alone():
    train = clusters(1, seed=0) + 1000
    test = 5 * clusters(1, seed=1) + 1000
    width = cdist(train, train, "sqeuclidean").mean()
    expected = np.exp(-cdist(np.vstack([train, test]), train, "sqeuclidean") / width)

    kernel = GaussianKernel()
    among_training = kernel.fit(train.astype(np.float32))
    from_test = kernel.against(test.astype(np.float32))

    np.testing.assert_allclose(np.vstack([among_training, from_test]), expected, atol=1e-4)


def test_pyramid_kernel_weighs_new_matches_by_the_level_at_which_they_are_made():
    first, second = np.random.default_rng(0).integers(5, size=(2, 8, 12))

    def cells(codes, level):
        for band in np.vsplit(codes, 2**level):
            yield from np.hsplit(band, 2**level)

    def matches(level):
        total = 0
        for first_cell, second_cell in zip(cells(first, level), cells(second, level), strict=True):
            for word in range(5):
                total += min((first_cell == word).sum(), (second_cell == word).sum())
        return total

    expected = matches(2) + (matches(1) - matches(2)) / 2 + (matches(0) - matches(1)) / 4
    pyramids = np.array([pyramid_histogram(codes, 5, THREE_LEVELS) for codes in (first, second)])

    assert IntersectionKernel().fit(pyramids)[0, 1] == pytest.approx(expected / first.size)


def test_svms_agree_with_scikit_learns_one_vs_rest():
    kernel = GaussianKernel()
    train = kernel.fit(clusters(1, seed=0))
    test = kernel.against(clusters(1, seed=1))
    oracle = OneVsRestClassifier(SVC(C=PENALTY, kernel="precomputed")).fit(train, LABELS)

    scores = OneVsRestSvm.fit(train, LABELS, 4).scores(test)

    np.testing.assert_allclose(scores, oracle.decision_function(test), atol=1e-6)


def test_the_objectives_gradient_is_its_slope():
    kernels = [unit_kernel(clusters(separation, seed=1)) for separation in (0, 1, 2)]
    weights = np.array([0.3, 0.3, 0.4])
    step = 0.01
    slopes = []
    for nudge in step * np.eye(3):
        rise = objective(weights + nudge, kernels) - objective(weights - nudge, kernels)
        slopes.append(rise / (2 * step))

    _, gradient = svm_objective(weights, kernels, LABELS)

    np.testing.assert_allclose(gradient, slopes, rtol=0.02)


def test_learned_weights_reach_the_least_objective_and_favour_the_telling_kernel():
    kernels = [unit_kernel(clusters(0, seed=1)), unit_kernel(clusters(2, seed=2))]
    least = min(objective(np.array([weight, 1 - weight]), kernels) for weight in np.linspace(0, 1, 21))

    weights = learn_weights(kernels, LABELS)

    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    assert weights[1] > 0.6
    assert objective(weights, kernels) <= least * 1.001
