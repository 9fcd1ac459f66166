"""One support vector machine per category, on a kernel that they share."""

from dataclasses import dataclass

import numpy as np
import sklearn
from sklearn.svm import SVC

from taxoboard.core.arrays import Array, Floats, Ints

PENALTY = 10.0
"""C. High, because each machine has few positives among many negatives."""

UNTRAINED = -1e9
"""The score of a category that had no training image: below that of any other."""


@dataclass(frozen=True, eq=False)
class OneVsRestSvm:
    coefficients: Floats
    """(n, K): each training image's signed dual weight in each category's machine."""
    intercepts: Floats

    @classmethod
    def fit(cls, kernel: Array, labels: Ints, n_categories: int) -> "OneVsRestSvm":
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
