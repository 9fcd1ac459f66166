"""A comparison: two methods side by side, overall, by category and by branch."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import Floats
from taxoboard.core.displays import Display, Displayed
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.verdicts import SuiteVerdict, Verdict
from taxoboard.scoring import differences
from taxoboard.scoring.differences import BranchTests
from taxoboard.scoring.intervals import Interval, lead_interval
from taxoboard.scoring.significance import SIGNIFICANCE


@dataclass(frozen=True)
class Difference:
    """Two methods' error rates, and A's recall minus B's. They are None where untested."""

    error_a: float | None
    error_b: float | None
    difference: float | None
    interval: Interval | None
    p_value: float | None
    q_value: float | None
    """The p-value after the Benjamini–Hochberg correction over all categories, or a tree's branches."""
    significant: bool


@dataclass(frozen=True, kw_only=True)
class CategoryDifference(Difference):
    """Two methods on one category."""

    category: str
    name: str


@dataclass(frozen=True, kw_only=True)
class BranchDifference(Difference):
    """Two methods on one branch of a tree."""

    tree: str
    branch: str
    size: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(Displayed, Verdict):
    """What `compare --format json` prints."""

    a_better: int
    b_better: int
    tied: int
    kappa: float | None = None
    """Cohen's kappa on right and wrong: 1 where their mistakes fall on the same items, 0 where by chance."""
    categories: tuple[CategoryDifference, ...] = field(default=(), repr=False)
    branches: tuple[BranchDifference, ...] = field(default=(), repr=False)
    _display_of: Callable[["Comparison"], Display] | None = field(default=None, compare=False)

    def _display(self) -> Display:
        assert self._display_of is not None
        return self._display_of(self)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of the command."""
        return {
            "format": JSON_FORMAT,
            "verdict": self.verdict,
            **{key: value for key, value in super().to_dict().items() if key != "_display_of"},
            "categories": [asdict(category) for category in self.categories],
            "branches": [asdict(branch) for branch in self.branches],
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class SuiteComparison(Comparison, SuiteVerdict):
    """What `compare` prints for a suite. It counts all boards' categories, but lists only the `boards`."""

    boards: dict[str, Verdict] = field(repr=False, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of the command."""
        boards = {name: verdict.to_dict() for name, verdict in self.boards.items()}
        return super().to_dict() | {"boards": boards}


def compare_entries(a: Entry, b: Entry, verdict: Verdict, key: AnswerKey, depth: int) -> Comparison:
    """Their overall `verdict`, with a test on each category and on each branch `depth` levels down."""
    categories = key.benchmark.categories
    design = key.design_by_category()
    recalls_a = a.recalls_on(design)
    recalls_b = b.recalls_on(design)
    tests = BranchTests(recalls_a, recalls_b)
    by_category = [
        CategoryDifference(category=category, name=categories.labels[place], **_figures(tests, place))
        for place, category in enumerate(categories.ids)
    ]

    by_branch = []
    for tree in key.benchmark.trees:
        branches = tree.branches(depth)
        branch_of_category = np.empty(len(categories), dtype=np.intp)
        for place, members in enumerate(branches.values()):
            branch_of_category[members] = place
        design = key.design().by_branch(branch_of_category)
        tests = BranchTests(a.recalls_on(design), b.recalls_on(design))
        for place, (path, members) in enumerate(branches.items()):
            figures = _figures(tests, place)
            by_branch.append(
                BranchDifference(tree=tree.title, branch=" / ".join(path), size=len(members), **figures)
            )

    kappa = None
    if a.answers is not None and b.answers is not None:
        kappa = differences.cohens_kappa(recalls_a.share_right, recalls_b.share_right)
    a_better, b_better, tied = differences.tally(a.recalls.by_category, b.recalls.by_category).tolist()
    return Comparison(
        **vars(verdict),
        a_better=a_better,
        b_better=b_better,
        tied=tied,
        kappa=kappa,
        categories=tuple(by_category),
        branches=tuple(by_branch),
    )


def _figures(tests: BranchTests, place: int) -> dict[str, Any]:
    """The fields of one category's or branch's `Difference`."""

    def known(figures: Floats) -> float | None:
        figure = figures.item(place)
        return None if math.isnan(figure) else figure

    accuracy_a, accuracy_b = map(known, tests.accuracies)
    difference = known(tests.difference)
    half_width = known(tests.half_width)
    q_value = known(tests.q_value)
    interval = None
    if difference is not None and half_width is not None:
        interval = lead_interval(difference - half_width, difference + half_width, span=1.0)
    return {
        "error_a": None if accuracy_a is None else 1 - accuracy_a,
        "error_b": None if accuracy_b is None else 1 - accuracy_b,
        "difference": difference,
        "interval": interval,
        "p_value": known(tests.p_value),
        "q_value": q_value,
        "significant": q_value is not None and q_value <= SIGNIFICANCE,
    }
