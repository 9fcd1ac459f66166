"""The tables that `score`, `compare` and `classsim` show."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from taxoboard.benchmark import Share
from taxoboard.core.formatting import ABSENT, fixed, p_text, percent, points, rank_span, span, with_bar
from taxoboard.errors import TaxoboardError, count, quote
from taxoboard.export.table import Column, TextTable
from taxoboard.leaderboard.classsim import ClassSim, Disagreement, Neighbours
from taxoboard.leaderboard.comparison import BranchDifference, CategoryDifference, Comparison, Difference
from taxoboard.leaderboard.measures import MEASURES, Measure
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.verdicts import Verdict

INTERVAL_METHODS = {
    "trials-and-items": "the spread of trials and of items",
    "items": "the spread of items",
    "nadeau-bengio": "Nadeau and Bengio's correction",
    "wilson": "Wilson's formula",
}
MOST_MEMBERS = 12
SHARES = {None: "", "public": " (public share)", "final": " (final standings)"}


def score_tables(
    results: Sequence[Result], title: str, share: Share | None, columns: Sequence[str] | None = None
) -> list[TextTable]:
    """A table for each experiment. `columns` are keys of `MEASURES`."""
    tables = []
    for n_train, group in groupby(results, lambda result: result.n_train):
        rows = list(group)
        caption = f"{title}{_at(n_train)}{SHARES[share]}"
        tables.append(TextTable.of(caption, _score_columns(rows, columns), rows, interval_note(rows)))
    return tables


def _score_columns(rows: Sequence[Result], keys: Sequence[str] | None) -> Iterator[Column[Result]]:
    yield Column("Rank", lambda row: str(row.rank or ABSENT))
    yield Column("Range", lambda row: rank_span(row.rank_range))
    yield Column("Public", lambda row: str(row.public_rank or ABSENT))
    yield Column("Method", lambda row: row.method + f" ({', '.join(row.marks)})" * bool(row.marks), "left")
    signs = interval_signs(rows)
    for key in shown_measures(rows) if keys is None else keys:
        if key not in MEASURES:
            raise TaxoboardError(f"there is no measure {quote(key)}. Choose from {', '.join(MEASURES)}.")
        measure = MEASURES[key]
        yield Column(measure.column or measure.title, partial(figure, key), merit=partial(_merit, key))
        if key == "accuracy":
            yield Column("95% interval", lambda row: span(row.interval) + signs.get(row.interval_method, ""))


def shown_measures(rows: Sequence[Result]) -> dict[str, Measure]:
    """The columns of the standings, here and on the site."""
    filled = {key for row in rows for key, value in vars(row).items() if value is not None}
    return {key: measure for key, measure in MEASURES.items() if measure.column and key in filled}


def figure(key: str, row: Result) -> str:
    return with_bar(row.accuracy, row.sem) if key == "accuracy" else MEASURES[key].text(getattr(row, key))


def _merit(key: str, row: Result) -> float | None:
    value, better = getattr(row, key), MEASURES[key].better
    return None if None in (row.rank, value, better) else value if better == "higher" else -value


def interval_signs(results: Sequence[Result]) -> dict[str | None, str]:
    """A letter for each way that an interval was made, where a table has more than one."""
    methods = sorted({result.interval_method for result in results if result.interval_method})
    return {
        method: f" ({letter})" if len(methods) > 1 else ""
        for method, letter in zip(methods, "abcd", strict=False)
    }


def interval_note(results: Sequence[Result]) -> str:
    sources = "; ".join(
        INTERVAL_METHODS[str(method)] + sign for method, sign in interval_signs(results).items()
    )
    notes = (
        ["± is the standard error of the mean over trials."]
        if any(each.sem is not None for each in results)
        else []
    )
    return " ".join([*notes, f"Intervals come from {sources}."] if sources else notes)


def pair_tables(pairs: Sequence[Verdict]) -> list[TextTable]:
    columns: list[Column[Verdict]] = [
        Column("A", lambda row: row.a, "left"),
        Column("B", lambda row: row.b, "left"),
        Column("Lead", lambda row: points(row.difference)),
        Column("95% interval", lambda row: span(row.interval)),
        Column("p", lambda row: _p(row.p_value)),
        Column("Corrected p", lambda row: _p(row.p_holm)),
        Column("Test", lambda row: row.test or ABSENT, "left"),
    ]
    note = "Leads are in points of accuracy. The correction is Holm's."
    groups = groupby(pairs, lambda pair: pair.n_train)
    return [TextTable.of(f"Paired tests{_at(n_train)}", columns, [*rows], note) for n_train, rows in groups]


def comparison_summary(comparison: Comparison) -> list[str]:
    c = comparison
    lines = [c.verdict]
    if c.test:
        lines.append(
            f"A − B is {points(c.difference)} points; its 95% interval, from {INTERVAL_METHODS[c.test]}, is "
            f"{span(c.interval)}."
        )
    tested = c.a_better + c.b_better + c.tied
    lines.append(
        f"{c.a} is better on {percent(c.a_better / max(tested, 1), 0)} of categories ({c.a_better}), "
        f"{c.b} on {percent(c.b_better / max(tested, 1), 0)} ({c.b_better}), and they tie on {c.tied}."
    )
    if any(each.p_value is not None for each in c.categories):
        survivors = count(
            sum(each.significant for each in c.categories), "difference survives", "differences survive"
        )
        lines[-1] += f" {survivors} a false-discovery correction."
    if c.kappa is not None:
        lines.append(
            f"Their mistakes coincide with a kappa of {fixed(c.kappa)}: "
            "0 is chance, and 1 the very same items."
        )
    return lines


def comparison_tables(comparison: Comparison, top: int | None) -> list[TextTable]:
    """With `top`, that many of the largest differences each way."""
    figures: list[Column[Difference]] = [
        Column("Error of A", lambda row: percent(row.error_a, 1)),
        Column("Error of B", lambda row: percent(row.error_b, 1)),
        Column("A's lead", lambda row: points(row.difference)),
        Column("95% interval", lambda row: span(row.interval)),
        Column("q", lambda row: _p(row.q_value)),
        Column("Real", lambda row: "yes" if row.significant else "", "left"),
    ]
    ordered = sorted(
        (each for each in comparison.categories if each.difference is not None),
        key=lambda each: -(each.difference or 0),
    )
    shown = (
        ordered if top is None or len(ordered) <= 2 * top else ordered[:top] + ordered[len(ordered) - top :]
    )
    note = f"A is {comparison.a}, and B is {comparison.b}."
    note += " q is the p-value after the Benjamini–Hochberg correction."
    if len(shown) < len(ordered):
        note += f" These are the extremes of {len(ordered):,} categories; --top shows more."
    category: Column[CategoryDifference] = Column("Category", lambda row: row.name, "left")
    tables = [TextTable.of(f"By category{_at(comparison.n_train)}", [category, *figures], shown, note)]
    branch: list[Column[BranchDifference]] = [
        Column("Branch", lambda row: row.branch, "left"),
        Column("Size", lambda row: str(row.size)),
    ]
    for tree in dict.fromkeys(each.tree for each in comparison.branches):
        rows = [each for each in comparison.branches if each.tree == tree]
        tables.append(TextTable.of(f"By branch of {tree}", [*branch, *figures], rows))
    return tables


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
    caption = f"{result.kind.capitalize()} ClassSim of {whose}{_at(result.n_train)}"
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


def _at(n_train: int | None) -> str:
    return "" if n_train is None else f", N_train {n_train}"


def _p(p_value: float | None) -> str:
    return p_text(p_value).removeprefix("= ")
