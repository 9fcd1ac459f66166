"""What `compare` and `score --pairs` show."""

from collections.abc import Sequence
from itertools import groupby

from taxoboard.core.formatting import (
    ABSENT,
    ADVICE_ON_TOP,
    at_n_train,
    fixed,
    marked,
    p_text,
    percent,
    points,
)
from taxoboard.errors import count
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.comparison import (
    BranchDifference,
    CategoryDifference,
    Comparison,
    Difference,
    SuiteComparison,
)
from taxoboard.leaderboard.standard_measures import MEASURES
from taxoboard.leaderboard.verdicts import INTERVAL_METHODS, SuiteVerdict, Verdict

LEADS = {
    "real": "real",
    "uncorrected": "could be chance",
    "chance": "could be chance",
    "tie": "none",
    "untested": "not tested",
    "apart": ABSENT,
    "unmeasured": ABSENT,
}


def _p(p_value: float | None) -> str:
    return p_text(p_value).removeprefix("= ")


def _boards_won(pair: Verdict) -> str:
    return f"{pair.wins_a} to {pair.wins_b}" if isinstance(pair, SuiteVerdict) else ABSENT


def _p_across_boards(pair: Verdict) -> str:
    return _p(pair.p_across_boards) if isinstance(pair, SuiteVerdict) else ABSENT


TEST_COLUMNS: list[Column[Verdict]] = [
    Column("A − B", lambda pair: pair.measure.number(pair.difference)),
    Column("95% interval", lambda pair: pair.measure.span(pair.interval)),
    Column("p", lambda pair: _p(pair.p_value)),
    Column("Corrected p", lambda pair: _p(pair.p_holm)),
    Column("Test", lambda pair: pair.test or ABSENT, "left"),
]
PAIR_COLUMNS: list[Column[Verdict]] = [
    Column("A", lambda pair: marked(pair.a, pair.marks_a), "left"),
    Column("B", lambda pair: marked(pair.b, pair.marks_b), "left"),
    *TEST_COLUMNS,
    Column("Lead", lambda pair: LEADS[pair.outcome], "left"),
    Column("Boards won", _boards_won),
    Column("p across boards", _p_across_boards),
]
DIFFERENCE_COLUMNS: list[Column[Difference]] = [
    Column("Error of A", lambda row: percent(row.error_a, 1)),
    Column("Error of B", lambda row: percent(row.error_b, 1)),
    Column("A's lead", lambda row: points(row.difference)),
    Column("95% interval", lambda row: MEASURES["accuracy"].span(row.interval)),
    Column("q", lambda row: _p(row.q_value)),
    Column("Real", lambda row: "yes" if row.significant else "", "left"),
]


def pair_tables(pairs: Sequence[Verdict]) -> list[TextTable]:
    """A table of paired tests for each experiment."""
    if not pairs:
        return []
    measure = pairs[0].measure
    unit = f"points of {measure.name}" if measure.percent else measure.name
    note = f"Differences are in {unit}. The correction is Holm's."
    tables = []
    for n_train, group in groupby(pairs, lambda pair: pair.n_train):
        rows = list(group)
        notes = [note]
        if any(_p_across_boards(pair) != ABSENT for pair in rows):
            notes.append("The p across boards is Wilcoxon's, and is not corrected.")
        if rows[0].groups is not None:
            notes.append(f"The tests rest on {count(rows[0].groups, 'group')}.")
        reasons = dict.fromkeys(pair.untested_reason for pair in rows if pair.untested_reason)
        notes += [f"Some leads cannot be tested: {reason}." for reason in reasons]
        tables.append(TextTable.of(f"Paired tests{at_n_train(n_train)}", PAIR_COLUMNS, rows, " ".join(notes)))
    return tables


def comparison_summary(comparison: Comparison) -> list[str]:
    """The sentences that come before a comparison's tables."""
    measure = comparison.measure
    lines = [comparison.verdict]
    if comparison.test:
        groups = "" if comparison.groups is None else f" in {count(comparison.groups, 'group')}"
        source = INTERVAL_METHODS[comparison.test] + groups
        lines.append(
            f"A − B is {measure.number(comparison.difference)} {measure.lead_suffix}; its 95% interval, from "
            f"{source}, is {measure.span(comparison.interval)}."
        )
    lines.append(_tally(comparison))
    if comparison.kappa is not None:
        lines.append(
            f"Their mistakes coincide with a kappa of {fixed(comparison.kappa)}: "
            "0 is chance, and 1 the very same items."
        )
    return lines


def _tally(comparison: Comparison) -> str:
    """Who is better on how many categories."""
    tested = comparison.a_better + comparison.b_better + comparison.tied
    if not tested:
        return "They have answered no category in common."
    share_a = percent(comparison.a_better / tested, 0)
    share_b = percent(comparison.b_better / tested, 0)
    tally = (
        f"{comparison.a} is better on {comparison.a_better:,} of {count(tested, 'category', 'categories')} "
        f"({share_a}), {comparison.b} on {comparison.b_better:,} ({share_b}), "
        f"and they tie on {comparison.tied:,}."
    )
    if all(category.p_value is None for category in comparison.categories):
        return tally
    significant = sum(category.significant for category in comparison.categories)
    survivors = count(significant, "difference survives", "differences survive")
    return f"{tally} {survivors} a false-discovery correction."


def comparison_tables(comparison: Comparison, top: int | None, more: str = ADVICE_ON_TOP) -> list[TextTable]:
    """Where two methods differ: by board on a suite, and otherwise by category and by branch.

    `more` says how to see the categories that `top` leaves out.
    """
    if isinstance(comparison, SuiteComparison):
        return [_by_board(comparison)]
    trees = dict.fromkeys(branch.tree for branch in comparison.branches)
    return [_by_category(comparison, top, more), *(_by_branch(comparison, tree) for tree in trees)]


def _by_board(comparison: SuiteComparison) -> TextTable:
    def by_name(column: Column[Verdict]) -> Column[str]:
        return Column(column.title, lambda board: column.text(comparison.boards[board]), column.align)

    columns: list[Column[str]] = [Column("Board", str, "left"), *map(by_name, TEST_COLUMNS)]
    caption = f"By board{at_n_train(comparison.n_train)}"
    return TextTable.of(caption, columns, list(comparison.boards), _sides(comparison))


def _by_category(comparison: Comparison, top: int | None, more: str) -> TextTable:
    """With `top`, only that many of the largest differences each way."""
    rows = [category for category in comparison.categories if category.difference is not None]
    rows.sort(key=lambda category: -(category.difference or 0))
    note = f"{_sides(comparison)} q is the p-value after the Benjamini–Hochberg correction."
    if top is not None and len(rows) > 2 * top:
        note += f" These are the extremes of {len(rows):,} categories{more}."
        rows = rows[:top] + rows[-top:]
    name: Column[CategoryDifference] = Column("Category", lambda row: row.name, "left")
    return TextTable.of(
        f"By category{at_n_train(comparison.n_train)}", [name, *DIFFERENCE_COLUMNS], rows, note
    )


def _by_branch(comparison: Comparison, tree: str) -> TextTable:
    columns: list[Column[BranchDifference]] = [
        Column("Branch", lambda row: row.branch, "left"),
        Column("Size", lambda row: str(row.size)),
        *DIFFERENCE_COLUMNS,
    ]
    rows = [branch for branch in comparison.branches if branch.tree == tree]
    return TextTable.of(f"By branch of {tree}", columns, rows, _sides(comparison))


def _sides(pair: Verdict) -> str:
    return f"A is {marked(pair.a, pair.marks_a)}, and B is {marked(pair.b, pair.marks_b)}."
