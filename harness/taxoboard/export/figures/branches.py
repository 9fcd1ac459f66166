"""A tree's branches in the order that plots show them, and the plot of methods' accuracy on each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from anytree import Node, PreOrderIter
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, ScaledTranslation, blended_transform_factory

from taxoboard.core.names import one_line
from taxoboard.export.figures.canvas import GREY, Canvas, dodge, plain, series_style
from taxoboard.export.figures.subject import Subject, name_of
from taxoboard.leaderboard.results import Result
from taxoboard.taxonomy.tree import Tree

MOST_ROWS = 32
NEARLY_ALL = 0.85
INDENT = 0.8


@dataclass(frozen=True, eq=False)
class Branch:
    """A fork of a tree, or a category."""

    name: str
    category: int | None
    members: Sequence[int]
    """Its categories, which lie together in the order of the whole."""
    start: int
    parent: "Branch | None"

    @property
    def middle(self) -> float:
        return self.start + (len(self.members) - 1) / 2

    @property
    def depth(self) -> int:
        return 0 if self.parent is None else self.parent.depth + 1


def branches_of(tree: Tree) -> list[Branch]:
    """The whole tree, and then each fork before its parts.

    A chain of only children counts as its last. In a large tree, a part that holds nearly all of its
    parent gives way to its own parts.
    """
    branches: list[Branch] = []

    def add(node: Node, start: int, parent: Branch | None) -> int:
        members = [each.category for each in PreOrderIter(node) if each.category is not None]
        is_link = len(node.children) == 1 and node.category is None
        dominates = parent is not None and len(members) > max(NEARLY_ALL * len(parent.members), 50)
        if not (is_link or dominates):
            parent = Branch(node.name, node.category if node.is_leaf else None, members, start, parent)
            branches.append(parent)
        below = start + (node.category is not None)
        for child in node.children:
            below = add(child, below, parent)
        return below

    add(tree.root, 0, None)
    return branches


def _largest(branches: Sequence[Branch]) -> list[Branch]:
    """As many of the largest as fit, with all or none of those of one size unless that leaves too few."""
    sizes = sorted((len(branch.members) for branch in branches), reverse=True)
    if len(sizes) <= MOST_ROWS:
        return list(branches)
    larger = [branch for branch in branches if len(branch.members) > sizes[MOST_ROWS]]
    if len(larger) > 2:
        return larger
    kept = sorted(branches, key=lambda branch: -len(branch.members))[:MOST_ROWS]
    return [branch for branch in branches if branch in kept]


def draw_tree(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """An outline of the tree, with each method's mean recall over the categories of each branch."""
    every = branches_of(subject.tree)
    shown = _largest(every)
    axes = canvas.open_rows([""] * len(shown), margin=6)
    lines = []
    for index, (style, result) in enumerate(subject.styled(results)):
        recalls = np.ma.masked_invalid(subject.board.entry_of[result.method].recalls.by_category)
        means = np.ma.hstack([recalls[list(branch.members)].mean() for branch in shown]).filled(np.nan)
        rows = np.arange(len(shown)) + dodge(index, len(results))
        lines += axes.plot(100 * means, rows, markersize=3.5, linestyle="none", **series_style(style))
    axes.grid()
    axes.locator_params("x", nbins=4)
    _draw_outline(canvas, shown, subject.board.categories.labels)
    which = "" if len(shown) == len(every) else f"The {len(shown)} largest branches"
    canvas.label(x="Mean recall (%)", title=which)
    canvas.legend(lines, [name_of(result, 24) for result in results], subject.series_key(results))


def _draw_outline(canvas: Canvas, branches: Sequence[Branch], labels: Sequence[str]) -> None:
    """The names left of the axes, each indented below its parent and joined to it."""
    axes = canvas.axes
    names = [
        one_line(labels[branch.category], 22)
        if branch.category is not None
        else f"{one_line(branch.name if branch.parent else 'All', 20)} ({len(branch.members):,})"
        for branch in branches
    ]
    width = 0.5 + max(
        INDENT * branch.depth + canvas.width_of(name) for branch, name in zip(branches, names, strict=True)
    )
    # Across, a unit is an em from the axes' left edge; down, it is a row.
    left_edge = ScaledTranslation(0, 0, cast(Affine2D, axes.transAxes))
    in_ems = Affine2D().scale(canvas.em / 72) + canvas.figure.dpi_scale_trans + left_edge
    margin = blended_transform_factory(in_ems, axes.transData)
    for row, (branch, name) in enumerate(zip(branches, names, strict=True)):
        left = INDENT * branch.depth - width
        axes.text(left, row, plain(name), transform=margin, va="center", fontsize="small")
        if branch.parent is not None:
            stem = left - 0.7 * INDENT
            path = ([stem, stem, left - 0.15], [branches.index(branch.parent) + 0.4, row, row])
            axes.add_artist(Line2D(*path, transform=margin, color=GREY, linewidth=0.6, clip_on=False))
    canvas.margin = width
