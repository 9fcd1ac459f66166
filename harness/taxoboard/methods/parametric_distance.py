"""Parametric distance, the rival against which the ClassSim paper sets its own measure."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL.Image import Resampling

from taxoboard.core.arrays import Floats
from taxoboard.core.dataset import Dataset
from taxoboard.errors import TaxoboardError
from taxoboard.images import open_image
from taxoboard.methods.dependencies import require
from taxoboard.scoring.classsim import NEAREST

GRID = 5
PATCH = 16
COMPONENTS = 4
_VARIANCE_FLOOR = 1e-3


def parametric_distances(paths_by_category: Sequence[Sequence[Path]], seed: int = 0) -> Floats:
    """Return the K × K distances between Gaussian mixtures fitted to each category's image patches.

    Lower is more alike. The row and column of a category with no image are NaN.
    """
    require("parametric distance", "sklearn")
    present = [category for category, paths in enumerate(paths_by_category) if len(paths)]
    distances = np.full((len(paths_by_category),) * 2, np.nan)
    if not present:
        return distances
    patches = [np.concatenate([patch_features(path) for path in paths_by_category[i]]) for i in present]
    mixtures = _fit_mixtures(patches, seed)
    for i, first in enumerate(present):
        for j, second in enumerate(present[: i + 1]):
            distances[first, second] = distances[second, first] = mixture_distance(mixtures[i], mixtures[j])
    return distances


def patch_features(path: Path) -> Floats:
    """Describe 5 × 5 patches, (25, 11): three moments of each of R, G and B, and two of edge strength."""
    pixels = np.asarray(open_image(path).resize((GRID * PATCH,) * 2, Resampling.BICUBIC), np.float64)
    patches = pixels.reshape(GRID, PATCH, GRID, PATCH, 3).swapaxes(1, 2).reshape(GRID**2, PATCH, PATCH, 3)
    within = (1, 2)
    mean = patches.mean(axis=within)
    centred = patches - mean[:, None, None]
    squares = centred * centred
    deviation, skew = np.sqrt(squares.mean(axis=within)), np.cbrt((squares * centred).mean(axis=within))
    edges = [np.abs(np.diff(patches.mean(axis=3), axis=axis)).mean(axis=within) for axis in within]
    return np.column_stack([mean, deviation, skew, *edges])


def mixture_distance(first: Floats, second: Floats) -> float:
    """Sum the squared differences of two mixtures, each with a row of means and variances per component.

    Components have no order of their own, so they are paired to make the sum least.
    """
    from scipy.optimize import linear_sum_assignment

    costs = ((first[:, None] - second[None]) ** 2).sum(axis=2)
    return float(costs[linear_sum_assignment(costs)].sum())


def _fit_mixtures(patches: Sequence[Floats], seed: int) -> list[Floats]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture
    from sklearn.preprocessing import StandardScaler

    def fit(features: Floats, **start: Any) -> Any:
        mixture = GaussianMixture(
            COMPONENTS, covariance_type="diag", reg_covar=_VARIANCE_FLOOR, random_state=seed, **start
        )
        return mixture.fit(scaler.transform(features))

    everything = np.concatenate(patches)
    scaler = StandardScaler().fit(everything)
    with warnings.catch_warnings():
        # Plain images have fewer distinct patches than there are components, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        # From one starting point, mixtures differ by their images and not by the luck of their first guess.
        common = fit(everything)
        start = {
            "weights_init": common.weights_,
            "means_init": common.means_,
            "precisions_init": common.precisions_,
        }
        mixtures = [fit(features, **start) for features in patches]
    return [np.hstack([mixture.means_, mixture.covariances_]) for mixture in mixtures]


def parametric_neighbours(
    dataset: Dataset, find: Callable[[list[str]], list[Path]]
) -> dict[str, list[tuple[str, float]]]:
    """Each category's nearest, from the labelled items, whose images `find` gives."""
    ids = dataset.categories.ids
    members = [dataset.ids.filter(dataset.labels == category).to_list() for category in range(len(ids))]
    if not any(members):
        raise TaxoboardError(
            "this board has no items with public labels, so parametric distance has no images."
        )
    distances = parametric_distances(list(map(find, members)))
    np.fill_diagonal(distances, np.nan)
    nearest = [[i for i in np.argsort(row)[:NEAREST] if not np.isnan(row[i])] for row in distances]
    return {ids[own]: [(ids[i], float(distances[own, i])) for i in each] for own, each in enumerate(nearest)}
