"""What `classsim` shows."""

from collections.abc import Mapping, Sequence
from functools import partial

from taxoboard.core.formatting import ABSENT, ADVICE_ON_TOP, at_n_train, fixed, points
from taxoboard.errors import count
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.lookalikes import ClassSim, Disagreement, Neighbours, Pair
from taxoboard.leaderboard.merges import FLATTERY, Merge

MOST_MEMBERS = 12

Labels = Mapping[str, str]
"""Each category's name, by its id."""


def classsim_tables(similar: ClassSim, top: int | None) -> list[TextTable]:
    """The nearest categories, the merge groups, and any disagreements with the trees."""
    labels = dict(zip(similar.categories.ids, similar.categories.labels, strict=True))
    tables = [_nearest(similar, labels, top), _merge_groups(similar, labels, top)]
    if similar.confused_but_far:
        tables.append(
            _disagreements("Confused, though far apart in the trees", similar.confused_but_far, labels)
        )
    if similar.close_but_distinct:
        tables.append(
            _disagreements("Siblings in a tree, yet seldom confused", similar.close_but_distinct, labels)
        )
    return tables


def _nearest(similar: ClassSim, labels: Labels, top: int | None) -> TextTable:
    """With `top`, only the categories that have the most similar neighbours."""

    def highest(category: str) -> float:
        return max((value for _, value in similar.most_similar[category]), default=0)

    columns: list[Column[str]] = [Column("Category", labels.__getitem__, "left")]
    columns += _neighbour_columns("ClassSim", similar.most_similar, labels, places=3)
    if similar.parametric:
        columns += _neighbour_columns("Parametric distance", similar.parametric, labels, places=2)

    categories = sorted(similar.most_similar, key=highest, reverse=True)
    note = ""
    if top and top < len(categories):
        note = f"The first {top} of {len(categories):,} categories{ADVICE_ON_TOP}."
    return TextTable.of(_caption(similar), columns, categories[:top], note)


def _caption(similar: ClassSim) -> str:
    whose = "the mean over all methods" if similar.method is None else similar.method
    return f"{similar.kind.capitalize()} ClassSim of {whose}{at_n_train(similar.n_train)}"


def closest_pairs_table(similar: ClassSim, most: int) -> TextTable:
    """The most similar pairs, each once."""
    labels = dict(zip(similar.categories.ids, similar.categories.labels, strict=True))
    columns: list[Column[Pair]] = [
        Column("Category", lambda pair: labels[pair.a], "left"),
        Column("Confused with", lambda pair: labels[pair.b], "left"),
        Column("ClassSim", lambda pair: fixed(pair.classsim, 3)),
    ]
    note = f"The first {most} of {len(similar.pairs):,} pairs." if len(similar.pairs) > most else ""
    return TextTable.of(_caption(similar), columns, similar.pairs[:most], note)


def _neighbour_columns(title: str, neighbours: Neighbours, labels: Labels, places: int) -> list[Column[str]]:
    def text(rank: int, category: str) -> str:
        if rank >= len(neighbours[category]):
            return ""
        other, value = neighbours[category][rank]
        return f"{labels[other]} {fixed(value, places)}"

    ranks = range(max(map(len, neighbours.values())))
    return [Column(f"{title} {rank + 1}", partial(text, rank), "left") for rank in ranks]


def _merge_groups(similar: ClassSim, labels: Labels, top: int | None) -> TextTable:
    def members(merge: Merge) -> str:
        group = merge.categories
        rest = f" and {len(group) - MOST_MEMBERS} more" if len(group) > MOST_MEMBERS else ""
        return ", ".join(labels[category] for category in group[:MOST_MEMBERS]) + rest

    having = count(len(similar.similar_sets), "category has", "categories have")
    note = f"{having} a similar set above {similar.threshold:g}."
    if similar.merges:
        note += (
            f" The gain is in points of accuracy, over all methods, if that group alone is merged. {FLATTERY}"
        )
    columns = [
        Column("Categories", members, "left"),
        Column("Gain", _gains),
        Column("Leader", _leader, "left"),
    ]
    return TextTable.of("Candidates for merging", columns, similar.merges[:top], note)


def _gains(merge: Merge) -> str:
    if not merge.gains:
        return ABSENT
    ends = dict.fromkeys(points(end(merge.gains.values())) for end in (min, max))
    return " to ".join(ends)


def _leader(merge: Merge) -> str:
    if merge.leader is None:
        return ABSENT
    return f"becomes {merge.leader}" if merge.changes_leader else f"stays {merge.leader}"


def _disagreements(caption: str, pairs: Sequence[Disagreement], labels: Labels) -> TextTable:
    columns: list[Column[Disagreement]] = [
        Column("Pair", lambda pair: f"{labels[pair.a]}, {labels[pair.b]}", "left"),
        Column("ClassSim", lambda pair: fixed(pair.classsim, 3)),
        Column("Distance", lambda pair: f"{pair.distance:g}"),
    ]
    return TextTable.of(caption, columns, pairs)
