"""What `compare` and `score --pairs` show."""

from collections.abc import Sequence
from itertools import groupby

from taxoboard.core.formatting import (
    ABSENT,
    at_n_train,
    fixed,
    marked,
    p_text,
    percent,
    points,
)
from taxoboard.errors import count
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.comparison import BranchDifference, CategoryDifference, Comparison, Difference
from taxoboard.leaderboard.measures import MEASURES, Measure
from taxoboard.leaderboard.suite.verdicts import SuiteComparison, SuiteVerdict
from taxoboard.leaderboard.verdicts import INTERVAL_METHODS, Verdict, unit_of


def pair_tables(pairs: Sequence[Verdict]) -> list[TextTable]:
    measure = MEASURES[pairs[0].rank_by if pairs else "accuracy"]
    columns: list[Column[Verdict]] = [
        Column("A", lambda row: marked(row.a, row.marks_a), "left"),
        Column("B", lambda row: marked(row.b, row.marks_b), "left"),
        *_test_columns(measure),
        Column("Boards won", lambda x: f"{x.wins_a} to {x.wins_b}" if isinstance(x, SuiteVerdict) else ""),
        Column("p across boards", lambda row: _p(getattr(row, "p_across_boards", None))),
    ]
    note = f"Differences are in {'points of ' * measure.percent}{measure.name}. The correction is Holm's."
    if any(pair.common_categories is not None for pair in pairs):
        note += " An incomplete entry is compared on the categories that both answered."
    groups = groupby(pairs, lambda pair: pair.n_train)
    return [
        TextTable.of(f"Paired tests{at_n_train(n_train)}", columns, [*rows], note) for n_train, rows in groups
    ]


def _test_columns(measure: Measure) -> list[Column[Verdict]]:
    return [
        Column("A − B", lambda row: measure.number(row.difference)),
        Column("95% interval", lambda row: measure.span(row.interval)),
        Column("p", lambda row: _p(row.p_value)),
        Column("Corrected p", lambda row: _p(row.p_holm)),
        Column("Test", lambda row: row.test or ABSENT, "left"),
    ]


def _board_table(comparison: SuiteComparison) -> TextTable:
    names = {id(verdict): name for name, verdict in comparison.boards.items()}
    board: Column[Verdict] = Column("Board", lambda row: names[id(row)], "left")
    columns = [board, *_test_columns(MEASURES[comparison.rank_by])]
    caption = f"By board{at_n_train(comparison.n_train)}"
    return TextTable.of(caption, columns, list(comparison.boards.values()), _sides(comparison))


def _sides(c: Comparison) -> str:
    return f"A is {marked(c.a, c.marks_a)}, and B is {marked(c.b, c.marks_b)}."


def comparison_summary(comparison: Comparison) -> list[str]:
    c, measure = comparison, MEASURES[comparison.rank_by]
    lines = [c.verdict]
    if c.test:
        lines.append(
            f"A − B is {measure.number(c.difference)}{unit_of(c.rank_by)}; its 95% interval, from "
            f"{INTERVAL_METHODS[c.test]}, is {measure.span(c.interval)}."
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
    if isinstance(comparison, SuiteComparison):
        return [_board_table(comparison)]
    figures: list[Column[Difference]] = [
        Column("Error of A", lambda row: percent(row.error_a, 1)),
        Column("Error of B", lambda row: percent(row.error_b, 1)),
        Column("A's lead", lambda row: points(row.difference)),
        Column("95% interval", lambda row: MEASURES["accuracy"].span(row.interval)),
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
    note = f"{_sides(comparison)} q is the p-value after the Benjamini–Hochberg correction."
    if len(shown) < len(ordered):
        note += f" These are the extremes of {len(ordered):,} categories; --top shows more."
    category: Column[CategoryDifference] = Column("Category", lambda row: row.name, "left")
    tables = [TextTable.of(f"By category{at_n_train(comparison.n_train)}", [category, *figures], shown, note)]
    branch: list[Column[BranchDifference]] = [
        Column("Branch", lambda row: row.branch, "left"),
        Column("Size", lambda row: str(row.size)),
    ]
    for tree in dict.fromkeys(each.tree for each in comparison.branches):
        rows = [each for each in comparison.branches if each.tree == tree]
        tables.append(TextTable.of(f"By branch of {tree}", [*branch, *figures], rows, _sides(comparison)))
    return tables


def _p(p_value: float | None) -> str:
    return p_text(p_value).removeprefix("= ")
