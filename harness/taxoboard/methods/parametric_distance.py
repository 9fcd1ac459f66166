"""Parametric distance, the rival against which the ClassSim paper sets its own measure.

Each category's image patches get a Gaussian mixture, and two categories are as far apart as the
parameters of their mixtures.
"""

import functools
import itertools
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL.Image import Resampling
from scipy.optimize import linear_sum_assignment

from taxoboard.core.arrays import Floats
from taxoboard.core.dataset import Dataset
from taxoboard.errors import TaxoboardError
from taxoboard.images import open_image
from taxoboard.methods.environment import require
from taxoboard.scoring.classsim import NEAREST

PATCHES_PER_SIDE = 5
PATCH_PIXELS = 16
COMPONENTS = 4
_VARIANCE_FLOOR = 1e-3


def parametric_neighbours(
    dataset: Dataset, find: Callable[[list[str]], list[Path]]
) -> dict[str, list[tuple[str, float]]]:
    """Return each category's nearest categories with their distances, the nearest first.

    Only items with a label in `dataset` are used. `find` returns the paths of items' images, given their ids.
    """
    categories = dataset.categories.ids
    ids_by_category = [
        dataset.ids.filter(dataset.labels == category).to_list() for category in range(len(categories))
    ]
    if not any(ids_by_category):
        raise TaxoboardError(
            "this board has no items with public labels, so parametric distance has no images."
        )
    distances = parametric_distances([find(ids) for ids in ids_by_category])
    np.fill_diagonal(distances, np.nan)

    neighbours = {}
    for category, row in zip(categories, distances, strict=True):
        nearest = [other for other in np.argsort(row)[:NEAREST] if not np.isnan(row[other])]
        neighbours[category] = [(categories[other], float(row[other])) for other in nearest]
    return neighbours


def parametric_distances(paths_by_category: Sequence[Sequence[Path]], seed: int = 0) -> Floats:
    """Return the K × K distances between Gaussian mixtures fitted to each category's image patches.

    Lower is more alike. The row and column of a category with no image are NaN.
    """
    require("parametric distance", "sklearn")
    n_categories = len(paths_by_category)
    distances = np.full((n_categories, n_categories), np.nan)

    patches = {}
    for category, paths in enumerate(paths_by_category):
        if len(paths) > 0:
            patches[category] = np.concatenate([patch_features(path) for path in paths])
    if not patches:
        return distances

    mixtures = _fit_mixtures(patches, seed)
    for first, second in itertools.combinations_with_replacement(mixtures, 2):
        distance = mixture_distance(mixtures[second], mixtures[first])
        distances[first, second] = distance
        distances[second, first] = distance
    return distances


def patch_features(path: Path) -> Floats:
    """Return a row for each of an image's 5 × 5 patches: three moments of R, G and B, and two edge strengths.

    The shape is (25, 11).
    """
    patches = _cut_into_patches(path)
    pixel_axes = (1, 2)

    mean = patches.mean(axis=pixel_axes)
    centred = patches - mean[:, None, None]
    squares = centred * centred
    deviation = np.sqrt(squares.mean(axis=pixel_axes))
    skew = np.cbrt((squares * centred).mean(axis=pixel_axes))

    grey = patches.mean(axis=3)
    change_down = np.abs(np.diff(grey, axis=1)).mean(axis=pixel_axes)
    change_across = np.abs(np.diff(grey, axis=2)).mean(axis=pixel_axes)
    return np.column_stack([mean, deviation, skew, change_down, change_across])


def mixture_distance(first: Floats, second: Floats) -> float:
    """Return the summed squared differences of two mixtures, each with a row of parameters per component.

    Components have no order of their own, so they are paired to make the sum least.
    """
    costs = ((first[:, None] - second[None]) ** 2).sum(axis=2)
    pairing = linear_sum_assignment(costs)
    return float(costs[pairing].sum())


def _cut_into_patches(path: Path) -> Floats:
    """Return an image's pixels by patch, row, column and channel."""
    side = PATCHES_PER_SIDE * PATCH_PIXELS
    image = open_image(path).resize((side, side), Resampling.BICUBIC)
    pixels = np.asarray(image, np.float64)
    grid = pixels.reshape(PATCHES_PER_SIDE, PATCH_PIXELS, PATCHES_PER_SIDE, PATCH_PIXELS, 3).swapaxes(1, 2)
    return grid.reshape(PATCHES_PER_SIDE**2, PATCH_PIXELS, PATCH_PIXELS, 3)


def _fit_mixtures(patches_by_category: Mapping[int, Floats], seed: int) -> dict[int, Floats]:
    """Return each category's mixture, as a row of means and variances for each component."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture
    from sklearn.preprocessing import StandardScaler

    new_mixture = functools.partial(
        GaussianMixture, COMPONENTS, covariance_type="diag", reg_covar=_VARIANCE_FLOOR, random_state=seed
    )
    all_patches = np.concatenate(list(patches_by_category.values()))
    scaler = StandardScaler().fit(all_patches)

    mixtures = {}
    with warnings.catch_warnings():
        # Plain images have fewer distinct patches than there are components, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        # From one starting point, mixtures differ by their images and not by the luck of their first guess.
        start = new_mixture().fit(scaler.transform(all_patches))
        for category, patches in patches_by_category.items():
            mixture = new_mixture(
                weights_init=start.weights_, means_init=start.means_, precisions_init=start.precisions_
            )
            mixture.fit(scaler.transform(patches))
            mixtures[category] = np.hstack([mixture.means_, mixture.covariances_])
    return mixtures
