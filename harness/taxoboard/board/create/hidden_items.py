"""Sets test items aside under opaque ids, for a challenge with hidden labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.board.create.grouped_splits import GroupedItems
from taxoboard.board.create.random_splits import draw, random_places, secret_stream
from taxoboard.board.protocol_files import label_column
from taxoboard.board.stored_acceptable import acceptable_column
from taxoboard.board.stored_groups import group_column
from taxoboard.core.arrays import NONE, Bools, Ints
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, count, few
from taxoboard.readers.benchmark.slice_columns import slice_columns
from taxoboard.readers.matching.id_matcher import IMAGE_ENDINGS


def draw_with_one_test_list(
    members: Sequence[Ints], n_trains: Sequence[int], n_test: int, trials: int, seed: int
) -> list[Experiment]:
    """Splits of each category's `members` that all test on the same items, which none trains on."""
    stream = secret_stream()
    test_parts = []
    training_pools = []
    for items in members:
        shuffled = stream.permutation(items)
        test_count = min(n_test, len(items) - max(n_trains))
        test_parts.append(shuffled[:test_count])
        training_pools.append(np.sort(shuffled[test_count:]))
    test = np.concatenate(test_parts)
    experiments = draw(training_pools, n_trains, n_test=0, trials=trials, seed=seed)
    return [replace(experiment, test=(test,) * trials) for experiment in experiments]


def hide(
    dataset: Dataset, experiments: Sequence[Experiment], public_share: float, marked_public: Bools | None
) -> tuple[Dataset, list[Experiment], pl.DataFrame]:
    """The dataset and splits that anyone may see, and the secrets: columns id, original, label and public.

    The public items are those in `marked_public` if it is given, and otherwise a random share.
    """
    if not 0 < public_share < 1:
        raise TaxoboardError(
            f"the public share is {public_share}. Give a fraction between 0 and 1, such as 0.4."
        )
    trained, tested = _trained_and_tested(dataset, experiments)
    tested = secret_stream().permutation(tested)
    if marked_public is None:
        is_public = _draw_public(dataset, experiments, tested, public_share)
    else:
        is_public = marked_public[tested]

    # The visible dataset has the trained items first, and then the tested ones in their secret order.
    new_numbers = np.empty(len(dataset.ids), dtype=np.intp)
    new_numbers[np.concatenate([trained, tested])] = np.arange(len(trained) + len(tested))
    visible_experiments = [_renumbered(experiment, new_numbers) for experiment in experiments]
    for experiment in visible_experiments:
        for items in experiment.test:
            _check_both_shares(is_public[items - len(trained)])

    opaque_ids = _opaque_ids(dataset.ids.gather(tested))
    ids = pl.concat([dataset.ids.gather(trained), opaque_ids])
    if ids.is_duplicated().any():
        raise TaxoboardError(f"ids such as {opaque_ids[0]!r} are kept for hidden items. Rename yours.")
    labels = np.concatenate([dataset.labels[trained], np.full(len(tested), NONE)])
    secrets = _secrets(dataset, tested, opaque_ids, is_public)
    return Dataset(dataset.categories, ids, labels), visible_experiments, secrets


def _trained_and_tested(dataset: Dataset, experiments: Sequence[Experiment]) -> tuple[Ints, Ints]:
    """The items whose labels some split shows, and those that some split tests. None may be both."""
    seen_lists = [experiment.seen(trial) for experiment in experiments for trial in range(experiment.trials)]
    trained = np.unique(np.concatenate(seen_lists))
    tested = np.unique(np.concatenate([experiment.items for experiment in experiments]))
    leaked = np.intersect1d(trained, tested)
    if len(leaked):
        raise TaxoboardError(
            f"the splits leak: {count(len(leaked), 'test item')} also in a training list, whose labels are "
            f"public: {few(dataset.ids.gather(leaked).to_list())}. "
            "Hidden test items must be in no training list."
        )
    return trained, tested


def _draw_public(dataset: Dataset, experiments: Sequence[Experiment], tested: Ints, share: float) -> Bools:
    """Which of the `tested` items are public: a random share of each category's, in whole groups if any.

    A category with two items, or two groups, is left in both standings.
    """
    labels = dataset.labels[tested]
    sizes = np.bincount(labels, minlength=len(dataset.categories))
    rounded_share = np.floor(sizes * share + 0.5)
    public_counts = np.minimum(np.maximum(rounded_share, 1), sizes - 1)

    groups = dataset.groups
    if groups is not None and groups.join_some_items:
        grouped = GroupedItems(dataset, groups, tested)
        is_final = grouped.divide(sizes - public_counts, public_counts, secret_stream())
        test_lists = [items for experiment in experiments for items in experiment.test]
        if all(_has_both_shares(np.isin(items, tested[is_final])) for items in test_lists):
            return ~is_final
        if groups.is_declared:
            raise TaxoboardError(
                "there are too few groups of test items for a public and a final share. Give finer groups, "
                "or take the items as independent with groups=False (--groups none)."
            )

    # A fresh shuffle, or the low ids would be the public ones.
    is_public: Bools = random_places(labels, secret_stream()) < public_counts[labels]
    return is_public


def _renumbered(experiment: Experiment, new_numbers: Ints) -> Experiment:
    """The experiment with its items numbered anew. Test lists are sorted, since their order could tell."""
    return Experiment(
        experiment.n_train,
        train=tuple(new_numbers[items] for items in experiment.train),
        test=tuple(np.sort(new_numbers[items]) for items in experiment.test),
        val=tuple(new_numbers[items] for items in experiment.val),
    )


def _has_both_shares(is_in_one: Bools) -> bool:
    return bool(is_in_one.any() and not is_in_one.all())


def _check_both_shares(is_public: Bools) -> None:
    if not _has_both_shares(is_public):
        raise TaxoboardError(
            "there are too few test items for a public and a final share. Test on 2 or more per category."
        )


def _opaque_ids(originals: pl.Series) -> pl.Series:
    """An id that tells nothing for each item, such as hidden-007, with .png if all are images."""
    are_images = all(name.rpartition(".")[2].lower() in IMAGE_ENDINGS for name in originals)
    ending = ".png" if are_images else ""
    digits = len(str(len(originals)))
    return pl.Series([f"hidden-{number:0{digits}}{ending}" for number in range(1, len(originals) + 1)])


def _secrets(dataset: Dataset, tested: Ints, opaque_ids: pl.Series, is_public: Bools) -> pl.DataFrame:
    """A row for each hidden item. Its slices, group and text may hint at its label, so they go here too."""
    secrets = pl.DataFrame(
        {
            "id": opaque_ids,
            "original": dataset.ids.gather(tested),
            "label": label_column(dataset).gather(tested),
            "public": is_public,
        }
    )
    secrets = secrets.with_columns(column.gather(tested) for column in slice_columns(dataset.slices))
    if dataset.groups is not None:
        secrets = secrets.with_columns(group_column(dataset.groups).gather(tested))
    if dataset.acceptable is not None:
        secrets = secrets.with_columns(acceptable_column(dataset).gather(tested))
    if dataset.texts is not None:
        secrets = secrets.with_columns(text=dataset.texts.gather(tested))
    return secrets
