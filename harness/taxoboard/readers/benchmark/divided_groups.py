"""Finds groups that lie on both sides of a split, or in both shares of a challenge."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.splits import Experiment, split_name
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.matching.positions import positions_in


def check_splits(groups: Groups, experiments: Sequence[Experiment], *, hidden: bool = False) -> list[str]:
    """Raise if a split trains and tests on a declared group. For a found one, return a warning."""
    for name, seen, tested in _sides_of_splits(experiments, hidden=hidden):
        divided = _groups_in_both(groups, seen, tested)
        if divided:
            fault = f"{name} trains and tests on items of the same {_named(groups, divided)}"
            return _refuse_or_warn(groups, fault, "Scores may be too high for new groups.")
    return []


def _sides_of_splits(experiments: Sequence[Experiment], *, hidden: bool) -> Iterator[tuple[str, Ints, Ints]]:
    """Each split's name, the items whose labels it shows, and those that it tests."""
    all_seen = []
    for experiment in experiments:
        for trial, tested in enumerate(experiment.test):
            has_name = experiment.n_train is not None or experiment.trials > 1
            name = split_name(experiment.n_train, trial + 1, experiment.trials) if has_name else "the split"
            all_seen.append(experiment.seen(trial))
            yield name, all_seen[-1], tested
    if hidden:  # entrants see every training list at once
        all_tested = np.concatenate([experiment.items for experiment in experiments])
        yield "the challenge, over all its splits,", np.concatenate(all_seen), all_tested


def check_shares(dataset: Dataset, groups: Groups, secrets: pl.DataFrame) -> list[str]:
    """Raise if the `secrets` put a declared group in both shares. For a found one, return a warning."""
    hidden_items = positions_in(dataset.ids, secrets["original"])
    is_public = secrets["public"].to_numpy()
    divided = _groups_in_both(groups, hidden_items[is_public], hidden_items[~is_public])
    if not divided:
        return []
    fault = f"the public and the final share hold items of the same {_named(groups, divided)}"
    return _refuse_or_warn(groups, fault, "Public scores may give something of the final ones away.")


def _groups_in_both(groups: Groups, items: Ints, other_items: Ints) -> list[str]:
    values = set(groups.values.gather(items).drop_nulls())
    return sorted(values.intersection(groups.values.gather(other_items)))


def _named(groups: Groups, values: Sequence[str]) -> str:
    """Some groups in words: "groups by 'patient': 'a', 'b'"."""
    noun = "group" if len(values) == 1 else "groups"
    source = f" by {quote(groups.column)}" if groups.column else ""
    return f"{noun}{source}: {few(values)}"


def _refuse_or_warn(groups: Groups, fault: str, consequence: str) -> list[str]:
    if groups.is_declared:
        raise TaxoboardError(
            f"{fault}. Keep each group on one side, or take the items as independent with groups=False "
            "(--groups none)."
        )
    return [f"{fault}. {consequence}"]
