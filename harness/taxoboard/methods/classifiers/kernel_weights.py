"""Multiple kernel learning: the mix of kernels under which the SVMs' margins are widest."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import minimize

from taxoboard.core.arrays import Array, Floats, Ints
from taxoboard.methods.classifiers.svm import OneVsRestSvm

_TOLERANCE = 1e-4
_MAX_STEPS = 30
_LEAST_VARIANCE = 1e-6


def equal_weights(n_kernels: int) -> Floats:
    """Return the weights of the plain average."""
    return np.full(n_kernels, 1 / n_kernels)


def mix(weights: Floats, kernels: Iterable[Array]) -> Array:
    """Return the weighted sum of kernels. They are added one at a time, to spare memory."""
    terms = (float(weight) * kernel for weight, kernel in zip(weights, kernels, strict=True))
    total = next(terms)
    for term in terms:
        total += term
    return total


def kernel_variance(kernel: Array) -> float:
    """Return the variance of the images in the kernel's feature space, or 1 if they all coincide."""
    variance = float(kernel.diagonal().mean(dtype=np.float64) - kernel.mean(dtype=np.float64))
    return variance if variance > _LEAST_VARIANCE else 1.0


def svm_objective(weights: Floats, kernels: Sequence[Array], labels: Ints) -> tuple[float, Floats]:
    """Return the optimal objective of the one-vs-rest SVMs, summed, and its gradient in `weights`."""
    n_categories = int(labels.max()) + 1
    duals = OneVsRestSvm.fit(mix(weights, kernels), labels, n_categories).coefficients
    # At the SVMs' optimum the dual weights can be held still while differentiating (Danskin's theorem).
    gradient = np.array([-(duals * (kernel @ duals)).sum() / 2 for kernel in kernels])
    objective = float(np.abs(duals).sum() + weights @ gradient)
    return objective, gradient


def learn_weights(kernels: Sequence[Array], labels: Ints) -> Floats:
    """Return the non-negative weights, summing to 1, that minimise `svm_objective`, which is convex."""
    start = equal_weights(len(kernels))
    objective_at_start, _ = svm_objective(start, kernels, labels)

    # The optimiser's tolerance is absolute, and the objective grows with the training list.
    def relative_objective(weights: Floats) -> tuple[float, Floats]:
        objective, gradient = svm_objective(weights, kernels, labels)
        return objective / objective_at_start, gradient / objective_at_start

    solution = minimize(
        relative_objective,
        start,
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * len(kernels),
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        options={"ftol": _TOLERANCE, "maxiter": _MAX_STEPS},
    )
    # It may miss the bounds and the sum by a rounding error.
    weights: Floats = np.maximum(solution.x, 0)
    return weights / float(weights.sum())
