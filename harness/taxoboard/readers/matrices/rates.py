"""Turns a confusion matrix of counts, fractions or percentages into rates, if its sums make sense."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from taxoboard.core.arrays import Floats
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.matching.target import Context

MOST_LOST_TO_ROUNDING = 0.02
"""The share of all rows' totals together that rounding can explain."""
FLOAT_TOLERANCE = 1e-6
"""How far a sum may be off its total, as a share of it, and still be exact."""
LARGEST_CELL = 1e15
MOST_DECIMALS = 7


class Scale(Enum):
    """What a matrix's cells are."""

    COUNTS = auto()
    FRACTIONS = auto()
    PERCENTAGES = auto()
    SHARES_OF_ALL = auto()
    """Fractions or percentages of all test items, as from scikit-learn's normalize="all"."""


@dataclass(frozen=True, eq=False)
class RowTotal:
    """Something that each row may sum to."""

    scale: Scale
    name: str
    """What messages call it."""
    values: Floats
    """The total of each category's row."""
    exact: bool = False
    """Whether the cells cannot have been rounded, if this is their total."""


def to_rates(matrix: Floats, counts: Floats | None, trials: int, name: str, context: Context) -> Floats:
    """A K × (K + 1) matrix in which each row sums to 1 or is empty, and the last column is *none*.

    `counts` are the test items per category and trial, if known; the matrix stands for `trials` trials.
    """
    ids = context.target.categories.ids
    matrix = _with_blanks_as_zeros(matrix, counts, trials)
    _check_cells(matrix, ids)
    total = _find_row_total(matrix, counts, trials, context)

    sums = matrix.sum(axis=1)
    is_tested = np.ones(len(ids), dtype=bool) if counts is None else counts > 0
    untested = [ids[row] for row in np.flatnonzero(~is_tested & (sums > 0))]
    if untested:
        raise TaxoboardError(
            f"it has a filled row for {few(untested)}, which this board does not test. "
            "Is it in another order?"
        )
    answered_none = np.zeros(len(ids))
    if total is not None and context.options.allow_none:
        falls_short = is_tested & (sums < total.values * (1 - FLOAT_TOLERANCE))
        answered_none = np.where(falls_short, total.values - sums, 0.0)

    rates = np.column_stack([matrix, answered_none])
    sums = rates.sum(axis=1)
    unanswered = [ids[row] for row in np.flatnonzero(is_tested & (sums == 0))]
    if unanswered:
        context.warnings.append(
            f"{name}: no answers in the row of {few(unanswered)}. "
            "It is scored on the other categories, shown as incomplete, and not ranked."
        )
    rates /= np.where(sums > 0, sums, 1.0)[:, None]
    return rates


def is_whole(matrix: Floats) -> bool:
    """Whether every cell is a whole number."""
    return np.array_equal(matrix, matrix.round())


def _with_blanks_as_zeros(matrix: Floats, counts: Floats | None, trials: int) -> Floats:
    """The matrix with 0 for each NaN that can only mean it."""
    matrix = np.where(np.isnan(matrix).all(axis=1, keepdims=True), 0.0, matrix)  # 0 / 0, for an empty row
    if counts is not None and np.array_equal(np.nansum(matrix, axis=1), counts * trials):
        return np.nan_to_num(matrix)  # a pivot table leaves its zeros blank
    return matrix


def _check_cells(matrix: Floats, ids: Sequence[str]) -> None:
    broken = np.argwhere(~np.isfinite(matrix) | (matrix < 0) | (matrix > LARGEST_CELL))
    if len(broken):
        row, column = broken[0]
        value = matrix[row, column]
        shown = "empty" if np.isnan(value) else f"{value:g}"
        raise TaxoboardError(
            f"the cell in row {row + 1} ({quote(ids[row])}), column {column + 1} ({quote(ids[column])}) is "
            f"{shown}. Each must be a count, a fraction or a percentage."
        )
    if not matrix.any():
        raise TaxoboardError("the matrix holds only zeros.")


def _find_row_total(matrix: Floats, counts: Floats | None, trials: int, context: Context) -> RowTotal | None:
    """What the rows are meant to sum to, or None for counts of a size that nobody knows."""
    allow_none = context.options.allow_none
    totals = _possible_totals(matrix, counts, trials)
    total = _total_that_fits(matrix, totals, context)
    if total is not None:
        return total
    if counts is None and not allow_none and _is_shared_out(matrix):
        return None

    total = _lowest_ceiling(matrix, totals, counts, trials)
    if total is None:
        if allow_none:
            raise TaxoboardError(
                f"{context.option('allow_none')} needs rows that fall short of known test counts, "
                "of 1 or of 100."
            )
        _check_odd_sums(matrix, counts, context)
    elif not allow_none:
        raise _shortfall(matrix, total, context)
    return total


def _possible_totals(matrix: Floats, counts: Floats | None, trials: int) -> list[RowTotal]:
    """All that the rows could sum to, the likeliest first."""
    whole = is_whole(matrix)
    ones = np.ones(len(matrix))
    could_be_counts = counts is not None and whole and bool((matrix.sum(axis=1) <= counts).all())
    fractions = RowTotal(Scale.FRACTIONS, "1", ones, exact=whole)
    percentages = RowTotal(Scale.PERCENTAGES, "100", 100 * ones, exact=could_be_counts)
    if counts is None:
        return [fractions, percentages]
    totals = [
        RowTotal(Scale.COUNTS, "the test counts", counts, exact=whole and trials == 1),
        fractions,
        percentages,
        RowTotal(Scale.COUNTS, "the test counts of all trials", counts * trials, exact=whole),
    ]
    if not whole:
        for grand_total in (1, 100):
            shares = grand_total * counts / counts.sum()
            totals.append(RowTotal(Scale.SHARES_OF_ALL, "each category's share of the test items", shares))
    return totals


def _total_that_fits(matrix: Floats, totals: Sequence[RowTotal], context: Context) -> RowTotal | None:
    """The first total that the rows sum to. A matrix whose columns do so instead is refused."""
    # An exact fit of the columns says more than a rounded fit of the rows.
    for rounded in (False, True):
        for total in totals:
            if _rows_fit(matrix, total, rounded=rounded):
                return total
        for total in totals:
            if _rows_fit(matrix.T, total, rounded=rounded, least_rows=2):
                verb = "leave out" if context.options.transpose else "add"
                raise TaxoboardError(
                    f"its columns, not its rows, sum to {total.name}. True categories belong in rows: "
                    f"{verb} {context.option('transpose', True)}. A matrix that was divided by its column "
                    "sums must be made again."
                )
    return None


def _is_shared_out(matrix: Floats) -> bool:
    """Whether all the cells together sum to 1, or to 100, and are not counts."""
    cell_sum = matrix.sum()
    return not is_whole(matrix) and any(math.isclose(cell_sum, total, rel_tol=0.005) for total in (1, 100))


def _lowest_ceiling(
    matrix: Floats, totals: Sequence[RowTotal], counts: Floats | None, trials: int
) -> RowTotal | None:
    """The lowest total that no row exceeds, which the rows may then be taken to fall short of."""
    sums = matrix.sum(axis=1)
    whole = is_whole(matrix)
    # Rows this far below 100, or whole numbers of unknown size, are counts rather than short percentages.
    may_be_mean_counts = counts is None and trials > 1
    are_low_counts = np.median(sums[sums > 0]) <= 50 and (whole or may_be_mean_counts)
    ruled_out = {Scale.SHARES_OF_ALL}
    if are_low_counts or (whole and counts is None):
        ruled_out.add(Scale.PERCENTAGES)

    ceilings = []
    for total in totals:
        if total.scale not in ruled_out and (sums <= total.values + _rounding_slack(matrix, total)).all():
            ceilings.append(total)
    return min(ceilings, key=lambda total: total.values.sum(), default=None)


def _shortfall(matrix: Floats, total: RowTotal, context: Context) -> TaxoboardError:
    """The error for rows that fall short of their total, which names the shortest."""
    ids = context.target.categories.ids
    sums = matrix.sum(axis=1)
    row = int(np.argmax(np.where(sums > 0, total.values - sums, 0)))
    return TaxoboardError(
        f"its rows fall short of {total.name}: row {row + 1} ({quote(ids[row])}) "
        f"sums to {sums[row]:.4g}, not {total.values[row]:.4g}. If the rest was answered with none, add "
        f"{context.option('allow_none', True)}; otherwise count every test item, and keep more decimals."
    )


def _check_odd_sums(matrix: Floats, counts: Floats | None, context: Context) -> None:
    """Refuse rows that fit no total, unless they could be counts: of an unknown test set, or of many runs."""
    if context.options.as_given:
        return
    sums = matrix.sum(axis=1)
    as_given = context.option("as_given", True)
    if counts is not None:
        is_filled = sums > 0
        in_proportion = counts[is_filled] * sums.sum() / max(counts[is_filled].sum(), 1)
        if not np.allclose(sums[is_filled], in_proportion, rtol=MOST_LOST_TO_ROUNDING):
            raise TaxoboardError(
                "its rows sum to neither the test counts, 1 nor 100, so it may be of another test set, or "
                f"in another order. To divide each row by its sum all the same, add {as_given}."
            )
    elif np.ptp(matrix.sum(axis=0)) == 0 and np.ptp(sums) > 0 and not context.options.transpose:
        raise TaxoboardError(
            "its columns have equal sums and its rows do not. If the true categories are in its columns, "
            f"add {context.option('transpose', True)}; if they are in its rows, {as_given}."
        )


def _rows_fit(matrix: Floats, total: RowTotal, *, rounded: bool, least_rows: int = 1) -> bool:
    """Whether the rows that are not empty sum to the total, and there are enough of them to tell."""
    sums = matrix.sum(axis=1)
    is_filled = sums > 0
    slack = _rounding_slack(matrix, total) if rounded else FLOAT_TOLERANCE * total.values
    gaps = (total.values - sums)[is_filled]
    is_each_close = (np.abs(gaps) <= slack[is_filled] + 1e-9).all()
    # Rounding errs both ways, so that it takes little from the rows as a whole.
    is_balanced = gaps.sum() <= MOST_LOST_TO_ROUNDING * total.values[is_filled].sum()
    return bool(is_filled.sum() >= least_rows and is_each_close and is_balanced)


def _rounding_slack(matrix: Floats, total: RowTotal) -> Floats:
    """How far each row's sum may be off through rounding or cutting its cells."""
    if total.exact:
        return np.zeros(len(matrix))
    # Cells such as 0.5 may be exact, so that rounding is never taken to be coarser than 1%.
    step = np.minimum(10.0 ** -_decimals(matrix), 0.01 * total.values)
    filled_cells = np.count_nonzero(matrix, axis=1)
    zero_cells = matrix.shape[1] - filled_cells
    lost_in_zeros = np.minimum(step * zero_cells / 2, 0.02 * total.values)
    return np.asarray(np.clip(step * filled_cells + lost_in_zeros, 1e-3 * total.values, 0.1 * total.values))


def _decimals(matrix: Floats) -> int:
    """How many decimals the cells were written with."""
    for decimals in range(MOST_DECIMALS):
        if np.allclose(matrix, matrix.round(decimals), rtol=1e-7, atol=0):
            return decimals
    return MOST_DECIMALS
