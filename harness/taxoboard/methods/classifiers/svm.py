"""One support vector machine per category, on a kernel that they share."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import sklearn
from sklearn.svm import SVC

from taxoboard.core.arrays import Array, Floats, Ints
from taxoboard.methods.classifiers.base import UNTRAINED

PENALTY = 10.0
"""The SVMs' C. It is high because each machine has few positives among many negatives."""


@dataclass(frozen=True, eq=False)
class OneVsRestSvm:
    """The fitted machines of K categories, on n training images."""

    coefficients: Floats
    """Each training image's signed dual weight in each category's machine, (n, K)."""
    intercepts: Floats
    """Each machine's bias, (K,)."""

    @classmethod
    def fit(cls, kernel: Array, labels: Ints, n_categories: int) -> Self:
        """Return the machines fitted to the (n, n) kernel among the training images."""
        # scikit-learn's own wrapper would copy and check the kernel again for each category.
        kernel = np.ascontiguousarray(kernel, np.float64)
        coefficients = np.zeros((len(labels), n_categories))
        intercepts = np.full(n_categories, UNTRAINED)
        with sklearn.config_context(assume_finite=True):
            for category in np.unique(labels):
                machine = SVC(C=PENALTY, kernel="precomputed").fit(kernel, labels == category)
                coefficients[machine.support_, category] = machine.dual_coef_[0]
                intercepts[category] = machine.intercept_[0]
        return cls(coefficients, intercepts)

    def scores(self, kernel: Array) -> Floats:
        """Return (m, K) decision values, given the (m, n) kernel to the training images."""
        scores: Floats = kernel @ self.coefficients + self.intercepts
        return scores
