"""What merging each of some groups of categories would do to the methods' accuracies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import TIE
from taxoboard.core.categories import Categories
from taxoboard.core.splits import NTrain
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.levels import with_first_answers
from taxoboard.scoring.performance import Means
from taxoboard.taxonomy import regrouping
from taxoboard.taxonomy.regrouping import Regrouping

MOST_NAMED = 3
FLATTERY = (
    "A merge that is chosen from a method's confusions flatters that method, and its intervals do not "
    "allow for the choice. Confirm it on other items."
)


@dataclass(frozen=True)
class Merge:
    """What would follow if one group of categories, and no other, were one category."""

    name: str
    categories: tuple[str, ...]
    gains: dict[str, float]
    """How much each ranked method's accuracy would rise."""
    leader: str | None
    """The method that would have the highest accuracy."""
    changes_leader: bool


def merge_of(board: Evaluation, groups: Mapping[str, Sequence[int]]) -> Regrouping:
    benchmark = board.benchmark
    return regrouping.merged(
        benchmark.categories, benchmark.trees, groups, keeps_order=benchmark.grades is not None
    )


def named_groups(groups: Sequence[Sequence[int]], categories: Categories) -> dict[str, Sequence[int]]:
    """The groups, each under a name such as "duck + goose"."""
    named = {}
    for group in groups:
        rest = f" + {len(group) - MOST_NAMED} more" if len(group) > MOST_NAMED else ""
        named[" + ".join(categories.labels[category] for category in group[:MOST_NAMED]) + rest] = group
    return named


def try_merges(board: Evaluation, n_train: NTrain, groups: Mapping[str, Sequence[int]]) -> list[Merge]:
    """The effect of each group by itself. None has any if it takes in all categories."""
    standings = board.scores.table_at(n_train)
    assert standings is not None
    ids = standings.categories.ids
    accuracies: Mapping[str, Mapping[str, float]] = {name: {} for name in groups}
    if groups and all(len(group) < len(ids) for group in groups.values()):
        accuracies = _accuracies(with_first_answers(board), standings, groups)

    before = {method: standings.entry_of[method].recalls.overall for method in standings.ranks}
    merges = []
    for name, group in groups.items():
        after = accuracies[name]
        leader = max(after, key=after.__getitem__, default=None)
        present = max(after, key=before.__getitem__, default=None)
        is_overtaken = leader is not None and present is not None and after[leader] > after[present] + TIE
        gains = {method: accuracy - before[method] for method, accuracy in after.items()}
        members = tuple(ids[category] for category in group)
        merges.append(Merge(name, members, gains, leader if is_overtaken else present, is_overtaken))
    return merges


def _accuracies(
    board: Evaluation, standings: BoardStandings, groups: Mapping[str, Sequence[int]]
) -> dict[str, dict[str, float]]:
    """For each group, each ranked method's accuracy with that one merged."""
    if board.benchmark.dataset.acceptable is not None or standings.key.is_pooled:
        return {
            name: {
                method: means.overall
                for method, means in _recalls(board, standings, {name: group})[0].items()
            }
            for name, group in groups.items()
        }
    # Otherwise a merge moves no other category's recall, so all can be made at once.
    recalls, new_categories = _recalls(board, standings, groups)
    return {
        name: {
            method: _with_one_merged(
                standings.entry_of[method].recalls, group, merged, new_categories.positions[name]
            )
            for method, merged in recalls.items()
        }
        for name, group in groups.items()
    }


def _recalls(
    board: Evaluation, standings: BoardStandings, groups: Mapping[str, Sequence[int]]
) -> tuple[dict[str, Means], Categories]:
    """The recalls of each ranked method that can follow a merge, and the new categories."""
    merged = board.regrouped(merge_of(board, groups))
    table = merged.scores.table_at(standings.n_train)
    entries = {} if table is None else table.entry_of
    recalls = {method: entries[method].recalls for method in standings.ranks if method in entries}
    return recalls, merged.benchmark.categories


def _with_one_merged(before: Means, group: Sequence[int], merged: Means, category: int) -> float:
    total = before.table.sum(axis=1) - before.table[:, group].sum(axis=1) + merged.table[:, category]
    tested = before.tested.sum(axis=1) - before.tested[:, group].sum(axis=1) + merged.tested[:, category]
    return float(np.mean(total / tested))
