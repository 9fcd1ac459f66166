"""Holds a new board's lists against its groups, and finds what the organiser should hear."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from taxoboard.board.settings import Protocol
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.splits import Experiment
from taxoboard.errors import count, few, quote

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
