"""Multiple kernel learning: the mix of kernels under which the SVMs' margins are widest."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import minimize

from taxoboard.core.arrays import Array, Floats, Ints
from taxoboard.methods.classifiers.svm import OneVsRestSvm

_TOLERANCE = 1e-4
_MAX_STEPS = 30


def mix(weights: Floats, kernels: Iterable[Array]) -> Array:
    """Add up weighted kernels, one at a time to spare memory."""
    terms = (float(weight) * kernel for weight, kernel in zip(weights, kernels, strict=True))
    total = next(terms)
    for term in terms:
        total += term
    return total


def spread(kernel: Array) -> float:
    """The variance of the images in the kernel's feature space, or 1 if they all coincide."""
    variance = float(kernel.diagonal().mean(dtype=np.float64) - kernel.mean(dtype=np.float64))
    return variance if variance > 1e-6 else 1.0


def svm_objective(weights: Floats, kernels: Sequence[Array], labels: Ints) -> tuple[float, Floats]:
    """Return the optimal objective of the one-vs-rest SVMs, summed, and its gradient in `weights`."""
    duals = OneVsRestSvm.fit(mix(weights, kernels), labels, int(labels.max()) + 1).coefficients
    # At the SVMs' optimum the dual weights can be held still while differentiating (Danskin's theorem).
    gradient = np.array([-(duals * (kernel @ duals)).sum() / 2 for kernel in kernels])
    return float(np.abs(duals).sum() + weights @ gradient), gradient


def learn_weights(kernels: Sequence[Array], labels: Ints) -> Floats:
    """Minimise `svm_objective`, which is convex, over non-negative weights that sum to 1."""
    equal = np.full(len(kernels), 1 / len(kernels))
    scale, _ = svm_objective(equal, kernels, labels)

    def relative_objective(weights: Floats) -> tuple[float, Floats]:
        value, gradient = svm_objective(weights, kernels, labels)
        return value / scale, gradient / scale

    found = minimize(
        relative_objective,
        equal,
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * len(kernels),
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        options={"ftol": _TOLERANCE, "maxiter": _MAX_STEPS},
    )
    weights: Floats = np.maximum(found.x, 0)
    return weights / float(weights.sum())
