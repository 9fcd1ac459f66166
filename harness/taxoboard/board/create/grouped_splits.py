"""Draws lists that share no group: the groups are divided first, and each list's items come from its side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from taxoboard.board.create.random_splits import draw, random_places, secret_stream
from taxoboard.core.arrays import TIE, Array, Bools, Floats, Ints, sum_by
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.splits import Experiment

# What it costs that a side has no item of a category, where lacking all that it wants costs 1.
# The first side's is higher, so that it gets a category whose items are all in one group.
_EMPTY_FIRST_SIDE = 3
_EMPTY_SECOND_SIDE = 2


class GroupedItems:
    """Items that are to be divided into two sides, with each group whole on one."""

    def __init__(self, dataset: Dataset, groups: Groups, items: Ints) -> None:
        self.items = items
        self.labels = dataset.labels[items]
        self.sizes = np.bincount(self.labels, minlength=len(dataset.categories))
        """The number of items in each category."""
        self._item_group = groups.numbers(items)

        # A cell is the items of one group in one category.
        category_count = len(self.sizes)
        cells, self._cell_size = np.unique(
            self._item_group * category_count + self.labels, return_counts=True
        )
        self._cell_group, self._cell_category = np.divmod(cells, category_count)
        by_rarity = np.lexsort((self.sizes[self._cell_category], self._cell_group))
        _, first_of_group = np.unique(self._cell_group[by_rarity], return_index=True)
        self._rarest_cell = by_rarity[first_of_group]
        """Each group's cell of the smallest category that it has."""

    def divide(self, first_wants: Array, second_wants: Array, stream: np.random.Generator) -> Bools:
        """Which items fall on the first side, where each side wants so many items of each category.

        Groups are dealt at random, and then moved one at a time for as long as that lessens the shortfall.
        """
        is_first = self._deal(first_wants / np.maximum(first_wants + second_wants, 1), stream)
        while True:
            helpful = np.flatnonzero(self._gains(is_first, first_wants, second_wants) > TIE)
            if len(helpful) == 0:
                return is_first[self._item_group]
            group = stream.choice(helpful)
            is_first[group] = not is_first[group]

    def _deal(self, shares: Floats, stream: np.random.Generator) -> Bools:
        """Random groups that hold about its share of each category. A group counts towards its rarest."""
        categories = self._cell_category[self._rarest_cell]
        sizes = self._cell_size[self._rarest_cell]
        totals = sum_by(categories, sizes, len(self.sizes))
        shuffled = np.lexsort((stream.random(len(sizes)), categories))  # within each category
        ends = np.empty(len(sizes))
        ends[shuffled] = np.cumsum(sizes[shuffled])
        middles = ends - sizes / 2 - (np.cumsum(totals) - totals)[categories]
        is_first: Bools = middles < (shares * totals)[categories]
        return is_first

    def _gains(self, is_first: Bools, first_wants: Array, second_wants: Array) -> Floats:
        """How much the shortfall would lessen if each group alone changed sides."""
        categories = self._cell_category
        is_cell_first = is_first[self._cell_group]

        def shortfall(on_first_side: Floats) -> Floats:
            on_second_side = self.sizes[categories] - on_first_side
            first = _shortfall(on_first_side, first_wants[categories], _EMPTY_FIRST_SIDE)
            second = _shortfall(on_second_side, second_wants[categories], _EMPTY_SECOND_SIDE)
            return first + second

        now = sum_by(categories[is_cell_first], self._cell_size[is_cell_first], len(self.sizes))[categories]
        after_move = now + np.where(is_cell_first, -self._cell_size, self._cell_size)
        return sum_by(self._cell_group, shortfall(now) - shortfall(after_move))

    def divide_for_training(self, n_train: int, n_test: int, stream: np.random.Generator) -> Bools:
        """Which items may be trained on; the others may be tested. A small category trains in full first."""
        test_wants = np.minimum(n_test, self.sizes - n_train)
        return self.divide(np.full(len(self.sizes), n_train), test_wants, stream)

    def sample(self, side: Bools, size: int, stream: np.random.Generator) -> Ints:
        """`size` random items of each category from one side, or all that it has."""
        is_drawn = random_places(self.labels[side], stream) < size
        return np.sort(self.items[side][is_drawn])


def _shortfall(counts: Floats, wanted: Array, cost_if_empty: int) -> Floats:
    """The squared share of the wanted items that are lacking, or a higher cost where there is none."""
    lacking = np.maximum(wanted - counts, 0) / np.maximum(wanted, 1)
    return np.where(counts == 0, cost_if_empty, lacking**2)


def draw_by_group(
    grouped: GroupedItems, n_trains: Sequence[int], n_test: int, trials: int, seed: int
) -> list[Experiment]:
    """Splits that each divide the groups afresh, with a stream of their own."""
    experiments = []
    for n_train in n_trains:
        train = []
        test = []
        for trial in range(trials):
            stream = np.random.default_rng([seed, n_train, trial])
            may_train = grouped.divide_for_training(n_train, n_test, stream)
            train.append(grouped.sample(may_train, n_train, stream))
            test.append(grouped.sample(~may_train, n_test, stream))
        experiments.append(Experiment(n_train, tuple(train), tuple(test)))
    return experiments


def draw_by_group_with_one_test_list(
    grouped: GroupedItems, n_trains: Sequence[int], n_test: int, trials: int, seed: int
) -> list[Experiment]:
    """Splits that all test on the same secretly drawn items, on whose groups none trains."""
    stream = secret_stream()
    may_train = grouped.divide_for_training(max(n_trains), n_test, stream)
    test = grouped.sample(~may_train, n_test, stream)
    categories = range(len(grouped.sizes))
    training_pools = [grouped.items[may_train & (grouped.labels == category)] for category in categories]
    experiments = draw(training_pools, n_trains, n_test=0, trials=trials, seed=seed)
    return [replace(experiment, test=(test,) * trials) for experiment in experiments]
