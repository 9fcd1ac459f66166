"""The kernels, SVMs and kernel weights, against their definitions."""

import numpy as np
import pytest

pytest.importorskip("sklearn", reason="the methods need scikit-learn")

from scipy.spatial.distance import cdist
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from taxoboard.methods.classifiers.kernel_weights import learn_weights, spread, svm_objective
from taxoboard.methods.classifiers.kernels import GaussianKernel, IntersectionKernel
from taxoboard.methods.classifiers.svm import PENALTY, OneVsRestSvm
from taxoboard.methods.features.pyramid import pyramid_histogram

LABELS = np.repeat(np.arange(4), 15)


def clusters(separation, seed):
    random = np.random.default_rng(seed)
    return separation * random.normal(size=(4, 6))[LABELS] + random.normal(size=(len(LABELS), 6))


def unit_kernel(features):
    kernel = GaussianKernel().fit(features)
    return kernel / spread(kernel)


def test_intersection_kernel_is_the_sum_of_minima():
    random = np.random.default_rng(0)
    histograms = (random.random((450, 30)) * (random.random((450, 30)) < 0.3)).astype(np.float32)
    histograms[3] = 0
    train, test = histograms[:420], histograms[420:]  # more than one block
    expected = np.minimum(histograms[:, None], train[None]).sum(axis=2)

    kernel = IntersectionKernel()

    np.testing.assert_allclose(np.vstack([kernel.fit(train), kernel.against(test)]), expected, atol=1e-5)


def test_gaussian_kernel_takes_its_width_from_training_images_alone():
    train, test = clusters(1, seed=0) + 1000, 5 * clusters(1, seed=1) + 1000
    width = cdist(train, train, "sqeuclidean").mean()
    expected = np.exp(-cdist(np.vstack([train, test]), train, "sqeuclidean") / width)

    kernel = GaussianKernel()
    found = np.vstack([kernel.fit(train.astype(np.float32)), kernel.against(test.astype(np.float32))])

    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_pyramid_kernel_weighs_new_matches_by_the_level_at_which_they_are_made():
    first, second = np.random.default_rng(0).integers(5, size=(2, 8, 12))

    def matches(level):
        side = 2**level
        cells = [
            [cell for band in np.vsplit(codes, side) for cell in np.hsplit(band, side)]
            for codes in (first, second)
        ]
        pairs = zip(*cells, strict=True)
        return sum(min((a == word).sum(), (b == word).sum()) for a, b in pairs for word in range(5))

    expected = matches(2) + (matches(1) - matches(2)) / 2 + (matches(0) - matches(1)) / 4
    pyramids = np.array([pyramid_histogram(codes, 5, (1 / 4, 1 / 4, 1 / 2)) for codes in (first, second)])

    assert IntersectionKernel().fit(pyramids)[0, 1] == pytest.approx(expected / first.size)


def test_svms_agree_with_scikit_learns_one_vs_rest():
    kernel = GaussianKernel()
    train, test = kernel.fit(clusters(1, seed=0)), kernel.against(clusters(1, seed=1))
    oracle = OneVsRestClassifier(SVC(C=PENALTY, kernel="precomputed")).fit(train, LABELS)

    scores = OneVsRestSvm.fit(train, LABELS, 4).scores(test)

    np.testing.assert_allclose(scores, oracle.decision_function(test), atol=1e-6)


def test_the_objectives_gradient_is_its_slope():
    kernels = [unit_kernel(clusters(separation, seed=1)) for separation in (0, 1, 2)]
    weights, step = np.array([0.3, 0.3, 0.4]), 0.01

    slopes = [
        (
            svm_objective(weights + nudge, kernels, LABELS)[0]
            - svm_objective(weights - nudge, kernels, LABELS)[0]
        )
        / (2 * step)
        for nudge in step * np.eye(3)
    ]

    np.testing.assert_allclose(svm_objective(weights, kernels, LABELS)[1], slopes, rtol=0.02)


def test_learned_weights_reach_the_least_objective_and_favour_the_telling_kernel():
    kernels = [unit_kernel(clusters(0, seed=1)), unit_kernel(clusters(2, seed=2))]
    least = min(svm_objective(np.array([w, 1 - w]), kernels, LABELS)[0] for w in np.linspace(0, 1, 21))

    weights = learn_weights(kernels, LABELS)

    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    assert weights[1] > 0.6
    assert svm_objective(weights, kernels, LABELS)[0] <= least * 1.001
