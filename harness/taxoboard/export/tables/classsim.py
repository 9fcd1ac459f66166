"""What `classsim` shows."""

from collections.abc import Sequence
from functools import partial

from taxoboard.core.formatting import at_n_train, fixed
from taxoboard.errors import count
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.classsim import ClassSim, Disagreement, Neighbours

MOST_MEMBERS = 12


def classsim_tables(result: ClassSim, top: int | None) -> list[TextTable]:
    """With `top`, the categories that have the most similar neighbours."""
    label = dict(zip(result.categories.ids, result.categories.labels, strict=True))

    def nearest(title: str, neighbours: Neighbours, places: int) -> list[Column[str]]:
        def text(category: str, rank: int) -> str:
            return "".join(
                f"{label[other]} {fixed(value, places)}"
                for other, value in neighbours[category][rank : rank + 1]
            )

        ranks = range(max(map(len, neighbours.values())))
        return [Column(f"{title} {rank + 1}", partial(text, rank=rank), "left") for rank in ranks]

    similar = result.most_similar
    ordered = sorted(similar, key=lambda category: -max((value for _, value in similar[category]), default=0))
    whose = "the mean over all methods" if result.method is None else result.method
    columns = [Column("Category", label.__getitem__, "left"), *nearest("ClassSim", similar, 3)]
    columns += nearest("Parametric distance", result.parametric, 2) if result.parametric else []
    note = f"The first {top} of {len(ordered):,} categories; --top shows more."
    caption = f"{result.kind.capitalize()} ClassSim of {whose}{at_n_train(result.n_train)}"
    tables = [TextTable.of(caption, columns, ordered[:top], note if top and top < len(ordered) else "")]

    def listed(group: Sequence[str]) -> str:
        rest = f" and {len(group) - MOST_MEMBERS} more" if len(group) > MOST_MEMBERS else ""
        return ", ".join(label[each] for each in group[:MOST_MEMBERS]) + rest

    members = Column("Categories", listed, "left")
    having = count(len(result.similar_sets), "category has", "categories have")
    sets = f"{having} a similar set above {result.threshold:g}."
    tables.append(TextTable.of("Candidates for merging", [members], result.merge_groups[:top], sets))
    pair: list[Column[Disagreement]] = [
        Column("Pair", lambda row: f"{label[row.a]}, {label[row.b]}", "left"),
        Column("ClassSim", lambda row: fixed(row.classsim, 3)),
        Column("Distance", lambda row: f"{row.distance:g}"),
    ]
    for caption, rows in (
        ("Confused, though far apart in the trees", result.confused_but_far),
        ("Siblings in a tree, yet seldom confused", result.close_but_distinct),
    ):
        tables += [TextTable.of(caption, pair, rows)] if rows else []
    return tables
