"""Two methods side by side: overall, by category and by branch."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import Floats, Ints
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.verdicts import Verdict, judge, lead_interval
from taxoboard.scoring import differences
from taxoboard.scoring.corrections import SIGNIFICANCE
from taxoboard.scoring.performance import Means
from taxoboard.scoring.uncertainty import RunTerm


@dataclass(frozen=True)
class Difference:
    """Error rates, and A's recall minus B's. None where untested."""

    error_a: float | None
    error_b: float | None
    difference: float | None
    interval: tuple[float, float] | None
    p_value: float | None
    q_value: float | None
    """After the Benjamini–Hochberg correction over all categories, or all branches of the tree."""
    significant: bool


@dataclass(frozen=True, kw_only=True)
class CategoryDifference(Difference):
    """Two methods on one category."""

    category: str
    name: str


@dataclass(frozen=True, kw_only=True)
class BranchDifference(Difference):
    """Two methods on one group of a tree."""

    tree: str
    branch: str
    size: int


@dataclass(frozen=True, kw_only=True)
class Comparison(Verdict):
    """What `compare --format json` prints."""

    a_better: int
    b_better: int
    tied: int
    kappa: float | None
    """Cohen's, on right and wrong: 1 where their mistakes fall on the same items, 0 where by chance."""
    categories: tuple[CategoryDifference, ...] = field(repr=False)
    branches: tuple[BranchDifference, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of the command."""
        return {"format": JSON_FORMAT, "verdict": self.verdict, **asdict(self)}


def compare(standings: Standings, a: int, b: int, depth: int) -> Comparison:
    first, second, categories = standings.entries[a], standings.entries[b], standings.categories
    a_better, b_better, tied = differences.tally(standings.recalls[a], standings.recalls[b])
    by_category = _differences(standings.key, first, second, np.arange(len(categories)))

    branches = []
    for tree in standings.key.benchmark.trees:
        members, group = tree.branches(depth), np.empty(len(categories), dtype=np.intp)
        for index, each in enumerate(members.values()):
            group[each] = index
        for (path, each), figures in zip(
            members.items(), _differences(standings.key, first, second, group), strict=True
        ):
            branches.append(
                BranchDifference(tree=tree.title, branch=" / ".join(path), size=len(each), **figures)
            )

    kappa = None
    if first.right is not None and second.right is not None:
        kappa = differences.cohens_kappa(_share_right(first), _share_right(second))
    rows = zip(categories.ids, categories.labels, by_category, strict=True)
    each_category = tuple(CategoryDifference(category=id_, name=name, **row) for id_, name, row in rows)
    overall: dict[str, Any] = dict(
        asdict(judge(standings, a, b)), a_better=a_better, b_better=b_better, tied=tied
    )
    return Comparison(**overall, kappa=kappa, categories=each_category, branches=tuple(branches))


def _share_right(entry: Entry) -> Floats:
    """For each row, over its runs."""
    return np.asarray(np.asarray(entry.right).reshape(entry.runs, -1).mean(axis=0))


def _over_runs(entry: Entry) -> Means:
    recalls = entry.recalls
    if entry.runs == 1:
        return recalls
    return Means(np.nan_to_num(recalls.by_category)[None], recalls.tested[:1])


def _run_term(entry: Entry, group: Ints) -> RunTerm:
    if entry.runs == 1 or entry.right is None:
        return RunTerm()
    return differences.run_term_by_group(entry.recalls, entry.truth, entry.right, group)


def _differences(key: AnswerKey, a: Entry, b: Entry, group: Ints) -> list[dict[str, Any]]:
    items = (key.truth, _share_right(a) - _share_right(b)) if key.truth and a.answers and b.answers else None
    runs = (_run_term(a, group), _run_term(b, group)) if max(a.runs, b.runs) > 1 else None
    ratio = key.test_to_train if len(a.tested) == len(b.tested) else None
    recalls, means = (a.recalls, b.recalls), (_over_runs(a), _over_runs(b))
    if not (a.complete and b.complete):
        recalls = means = differences.paired_on_common(*means)
    tests = differences.compare_groups(*means, group, items=items, test_to_train=ratio, runs=runs)
    columns = [1 - differences.group_recalls(each, group) for each in recalls]
    columns += [tests.difference, tests.half_width, tests.p_value, tests.q_value]

    figures = []
    for row in np.column_stack(columns).tolist():
        error_a, error_b, difference, half, p_value, q_value = (None if math.isnan(x) else x for x in row)
        interval = None if difference is None or half is None else lead_interval(difference, half)
        significant = q_value is not None and q_value <= SIGNIFICANCE
        tested = Difference(error_a, error_b, difference, interval, p_value, q_value, significant)
        figures.append(vars(tested))
    return figures
