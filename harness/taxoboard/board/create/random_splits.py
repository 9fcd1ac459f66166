"""Draws the splits of the 2007 protocol."""

from collections.abc import Sequence

import numpy as np

from taxoboard.core.arrays import Ints, members_of
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, count, few


def secret_stream() -> np.random.Generator:
    """A random stream that no one can repeat. The board's seed will not do, since it is public."""
    return np.random.default_rng()


def random_places(labels: Ints, stream: np.random.Generator) -> Ints:
    """Each item's place, from 0, in a random order of its category."""
    sizes = np.bincount(labels)
    by_category = np.lexsort((stream.random(len(labels)), labels))
    category_starts = np.cumsum(sizes) - sizes
    places = np.empty(len(labels), dtype=np.intp)
    places[by_category] = np.arange(len(labels)) - category_starts[labels[by_category]]
    return places


def members_by_category(dataset: Dataset) -> list[Ints]:
    """Each category's items in order of id, so that a draw does not depend on the order of a file's rows."""
    by_id = dataset.ids.arg_sort().to_numpy().astype(np.intp)
    return [by_id[places] for places in members_of(dataset.labels[by_id], len(dataset.categories))]


def check_enough(dataset: Dataset, n_train: int, n_test: int, *, allow_fewer: bool) -> None:
    """Raise unless every category has enough items to train and to test on."""
    sizes = np.bincount(dataset.labels, minlength=len(dataset.categories))
    needed = n_train + (1 if allow_fewer else n_test)
    too_small = np.flatnonzero(sizes < needed)
    if len(too_small) == 0:
        return
    smallest_first = too_small[np.argsort(sizes[too_small], kind="stable")]
    listed = few([dataset.categories.ids[category] for category in smallest_first])
    fewer_would_do = not allow_fewer and sizes.min() > n_train
    leniency = ", take the test items that are left with --allow-fewer" if fewer_would_do else ""
    raise TaxoboardError(
        f"{count(len(too_small), 'category has', 'categories have')} fewer than the {needed} items needed to "
        f"train on {n_train} and test: {listed}, the first with {sizes.min()}. "
        f"Lower --n-train or --n-test{leniency}, or --exclude them."
    )


def draw(
    members: Sequence[Ints], n_trains: Sequence[int], n_test: int, trials: int, seed: int
) -> list[Experiment]:
    """Splits that are each drawn afresh from every category's `members`, with a stream of their own."""
    items = np.concatenate(members)
    sizes = np.array([len(category_items) for category_items in members])
    categories = np.repeat(np.arange(len(members)), sizes)
    place_in_category = np.arange(len(items)) - np.repeat(np.cumsum(sizes) - sizes, sizes)

    experiments = []
    for n_train in n_trains:
        is_train = place_in_category < n_train
        is_test = ~is_train & (place_in_category < n_train + n_test)
        train = []
        test = []
        for trial in range(trials):
            chance = np.random.default_rng([seed, n_train, trial]).random(len(items))
            shuffled = items[np.lexsort((chance, categories))]  # within each category
            train.append(np.sort(shuffled[is_train]))
            test.append(np.sort(shuffled[is_test]))
        experiments.append(Experiment(n_train, tuple(train), tuple(test)))
    return experiments
