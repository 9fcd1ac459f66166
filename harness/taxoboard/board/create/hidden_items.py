"""Sets test items aside under opaque ids, for a challenge with hidden labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.board.create.random_splits import draw
from taxoboard.board.protocol import label_column
from taxoboard.core.arrays import NONE, Bools, Ints
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, count, few
from taxoboard.readers.benchmark.slices import slice_columns
from taxoboard.readers.matching.ids import IMAGE_ENDINGS


def _secret_stream() -> np.random.Generator:
    # Not the board's seed: that is public, and anyone could repeat the draw from it.
    return np.random.default_rng()


def draw_with_one_test_list(
    categories: Sequence[Ints], n_trains: Sequence[int], n_test: int, trials: int, seed: int
) -> list[Experiment]:
    """Every trial tests on the same items, which no trial trains on."""
    stream = _secret_stream()
    shuffled = [stream.permutation(members) for members in categories]
    cuts = [min(n_test, len(members) - max(n_trains)) for members in shuffled]
    test = np.concatenate([members[:cut] for members, cut in zip(shuffled, cuts, strict=True)])
    pools = [np.sort(members[cut:]) for members, cut in zip(shuffled, cuts, strict=True)]
    return [
        replace(experiment, test=(test,) * trials) for experiment in draw(pools, n_trains, 0, trials, seed)
    ]


def hide(
    dataset: Dataset, experiments: Sequence[Experiment], public_share: float, is_public: Bools | None
) -> tuple[Dataset, list[Experiment], pl.DataFrame]:
    """The dataset and splits that anyone may see, and the secrets: columns id, original, label and public.

    The public items are those marked in `is_public` if it is given, and otherwise a random share.
    """
    if not 0 < public_share < 1:
        raise TaxoboardError(
            f"the public share is {public_share}. Give a fraction between 0 and 1, such as 0.4."
        )
    trained = np.unique(
        np.concatenate([each.seen(trial) for each in experiments for trial in range(each.trials)])
    )
    tested = np.unique(np.concatenate([each.items for each in experiments]))
    if len(leaked := np.intersect1d(trained, tested)):
        raise TaxoboardError(
            f"the splits leak: {count(len(leaked), 'test item')} also in a training list, whose labels are "
            f"public: {few(dataset.ids.gather(leaked).to_list())}. "
            "Hidden test items must be in no training list."
        )
    tested = _secret_stream().permutation(tested)
    public = _public(dataset.labels[tested], public_share) if is_public is None else is_public[tested]

    renumbered = np.empty(len(dataset.ids), dtype=np.intp)
    renumbered[np.concatenate([trained, tested])] = np.arange(len(trained) + len(tested))
    shown = []
    for each in experiments:
        train, test, val = (tuple(map(renumbered.take, lists)) for lists in (each.train, each.test, each.val))
        shown.append(Experiment(each.n_train, train, tuple(map(np.sort, test)), val))
    if any(len(set(public[items - len(trained)])) < 2 for each in shown for items in each.test):
        raise TaxoboardError(
            "there are too few test items for a public and a final share. Test on 2 or more per category."
        )

    originals = dataset.ids.gather(tested)
    ending = ".png" if all(name.rpartition(".")[2].lower() in IMAGE_ENDINGS for name in originals) else ""
    opaque = pl.Series(
        [f"hidden-{number:0{len(str(len(tested)))}}{ending}" for number in range(1, len(tested) + 1)]
    )
    ids = pl.concat([dataset.ids.gather(trained), opaque])
    if ids.is_duplicated().any():
        raise TaxoboardError(f"ids such as {opaque[0]!r} are kept for hidden items. Rename yours.")
    labels = np.concatenate([dataset.labels[trained], np.full(len(tested), NONE)])
    secrets = pl.DataFrame(
        {"id": opaque, "original": originals, "label": label_column(dataset).gather(tested), "public": public}
    )
    # A slice may tell something of the label, so it is a secret too.
    secrets = secrets.with_columns(each.gather(tested) for each in slice_columns(dataset.slices))
    if dataset.texts is not None:
        secrets = secrets.with_columns(text=dataset.texts.gather(tested))
    return Dataset(dataset.categories, ids, labels), shown, secrets


def _public(labels: Ints, share: float) -> Bools:
    """A share of each category, leaving it in both standings if it has two items."""
    sizes = np.bincount(labels)
    wanted = np.minimum(np.maximum(np.floor(sizes * share + 0.5), 1), sizes - 1)
    # A fresh shuffle, or the low ids would be the public ones.
    order = np.lexsort((_secret_stream().random(len(labels)), labels))
    place = np.empty(len(labels), dtype=np.intp)
    place[order] = np.arange(len(labels)) - (np.cumsum(sizes) - sizes)[labels[order]]
    chosen: Bools = place < wanted[labels]
    return chosen
