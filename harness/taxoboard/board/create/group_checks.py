"""Holds a new board's lists against its groups, and finds what the organiser should hear."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from taxoboard.board.settings import Protocol
from taxoboard.core.arrays import Ints
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.splits import Experiment, split_name
from taxoboard.errors import TaxoboardError, count, few, quote
from taxoboard.readers.matching.positions import positions_in

GROUPS_FOR_A_LIST = 2
"""With fewer groups of a category in a list, nothing shows how its groups differ."""


def describe_groups(groups: Groups) -> str:
    """A line that says how the groups were read."""
    if groups.is_repeated_index:
        source = "by the index, whose values repeat"
    elif groups.column is None:
        source = "as given"
    else:
        source = f"by {quote(groups.column)}"
    line = f"{count(groups.count, 'group')} {source}"
    if groups.values.has_nulls():
        line += f", where each of {count(groups.values.null_count(), 'blank')} is one"
    if not groups.is_declared:
        line += "; if the items are independent, give groups=False (--groups none)"
    return line


def check_splits(groups: Groups, experiments: Sequence[Experiment], *, hidden: bool) -> list[str]:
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


def too_few_groups(dataset: Dataset, groups: Groups, protocol: Protocol, *, hidden: bool) -> list[str]:
    """A warning of the categories with too few groups for the lists that they are spread over, if any."""
    lists = ["the public share", "the final share"] if hidden else ["testing"]
    if protocol.splits == "drawn":
        lists.insert(0, "training")
    needed = GROUPS_FOR_A_LIST * len(lists)

    items = pl.DataFrame({"label": dataset.labels, "group": groups.numbers(np.arange(len(dataset.ids)))})
    categories = items.group_by("label").agg(groups=pl.col("group").n_unique(), items=pl.len())
    scarce = categories.filter(pl.col("groups") < needed, pl.col("groups") < pl.col("items"))
    if scarce.is_empty():
        return []
    scarce = scarce.sort("groups", "label")
    names = [dataset.categories.ids[label] for label in scarce["label"]]
    return [
        f"{count(len(names), 'category has', 'categories have')} too few groups: {few(names)}, the first "
        f"with {scarce['groups'][0]}. It takes {needed} to have {GROUPS_FOR_A_LIST} for "
        f"{' and for '.join(lists)}; a category with fewer may go untested, or have no interval."
    ]


def describe_short_lists(dataset: Dataset, experiments: Sequence[Experiment], n_test: int) -> list[str]:
    """A line on each kind of drawn list that whole groups leave with fewer items than were asked for."""
    sizes = np.bincount(dataset.labels)
    lines = {}
    for experiment in experiments:  # the largest N_train comes last, and has the last word
        n_train = experiment.n_train or 0
        for role, lists, wanted in (
            ("training", experiment.train, n_train),
            ("test", experiment.test, n_test),
        ):
            fewest = np.min([np.bincount(dataset.labels[items], minlength=len(sizes)) for items in lists], 0)
            short = np.flatnonzero(fewest < wanted)
            if len(short):
                names = [dataset.categories.ids[category] for category in short[np.argsort(fewest[short])]]
                lines[role] = (
                    f"with groups kept together, a {role} list at N_train {n_train} has fewer than {wanted} "
                    f"items of {few(names)}, the first as few as {fewest.min()}"
                )
    return list(lines.values())
