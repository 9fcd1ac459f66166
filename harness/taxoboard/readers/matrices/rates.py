"""Turns a confusion matrix of counts, fractions or percentages into rates, if its sums make sense."""

import math
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import Floats
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.matching.target import Context

MOST_LOST_TO_ROUNDING = 0.02
SHARES = "each category's share of the test items"


@dataclass(frozen=True, eq=False)
class Total:
    """Something that each row may sum to."""

    name: str
    value: Floats
    """(K,)."""
    exact: bool = False


def to_rates(matrix: Floats, counts: Floats | None, trials: int, name: str, context: Context) -> Floats:
    """(K, K + 1): each row sums to 1 or is empty, and the last column is *none*.

    `counts` are the test items per category and trial, if known; the matrix stands for `trials` trials.
    """
    ids = context.target.categories.ids
    matrix = np.where(np.isnan(matrix).all(axis=1, keepdims=True), 0.0, matrix)  # 0 / 0, for an empty row
    if counts is not None and np.array_equal(np.nansum(matrix, axis=1), counts * trials):
        matrix = np.nan_to_num(matrix)  # a pivot table leaves its zeros blank
    if len(broken := np.argwhere(~np.isfinite(matrix) | (matrix < 0) | (matrix > 1e15))):
        row, column = broken[0]
        raise TaxoboardError(
            f"the cell in row {row + 1} ({quote(ids[row])}), column {column + 1} ({quote(ids[column])}) is "
            f"{matrix[row, column]:g}".replace("nan", "empty")
            + ". Each must be a count, a fraction or a percentage."
        )
    sums = matrix.sum(axis=1)
    if not sums.any():
        raise TaxoboardError("the matrix holds only zeros.")
    tested = np.ones(len(ids), dtype=bool) if counts is None else counts > 0

    total = _total(matrix, counts, trials, name, context)
    if (sums[~tested] > 0).any():
        stray = few([ids[row] for row in np.flatnonzero(~tested & (sums > 0))])
        raise TaxoboardError(
            f"it has a filled row for {stray}, which this board does not test. Is it in another order?"
        )
    rest = np.zeros(len(ids))
    if total is not None and context.options.allow_none:
        rest = np.where(tested & (sums < total.value * (1 - 1e-6)), total.value - sums, 0.0)
    rates = np.column_stack([matrix, rest])
    sums = rates.sum(axis=1)
    if len(empty := np.flatnonzero(tested & (sums == 0))):
        context.warnings.append(
            f"{name}: no answers in the row of {few([ids[row] for row in empty])}. "
            "It is scored on the other categories, shown as incomplete, and not ranked."
        )
    rates /= np.where(sums > 0, sums, 1.0)[:, None]
    return rates


def _total(matrix: Floats, counts: Floats | None, trials: int, name: str, context: Context) -> Total | None:
    """What the rows are meant to sum to, or None for counts of a size that nobody knows."""
    sums, whole = matrix.sum(axis=1), np.array_equal(matrix, matrix.round())
    totals = _possible_totals(matrix, counts, trials)
    # An exact fit of the columns says more than a rounded fit of the rows.
    for rounded in (False, True):
        if total := next((each for each in totals if _fits(matrix, each, rounded=rounded)), None):
            return total
        if total := next((each for each in totals if _fits(matrix.T, each, rounded=rounded, least=2)), None):
            remedy = "leave out --transpose" if context.options.transpose else "add --transpose"
            raise TaxoboardError(
                f"its columns, not its rows, sum to {total.name}. True categories belong in rows: {remedy}. "
                "A matrix that was divided by its column sums must be made again."
            )

    is_shared_out = not whole and any(math.isclose(sums.sum(), each, rel_tol=0.005) for each in (1, 100))
    if is_shared_out and counts is None and not context.options.allow_none:
        return None  # all its cells together sum to 1, or to 100
    totals = [total for total in totals if total.name != SHARES]

    # Rows this far below 100, or whole numbers of unknown size, are counts rather than short percentages.
    low = np.median(sums[sums > 0]) <= 50 and (whole or (counts is None and trials > 1))
    if low or (whole and counts is None):
        totals = [total for total in totals if total.name != "100"]
    if ceilings := [total for total in totals if (sums <= total.value + _slack(matrix, total)).all()]:
        total = min(ceilings, key=lambda total: total.value.sum())
        if context.options.allow_none:
            return total
        row = int(np.argmax(np.where(sums > 0, total.value - sums, 0)))
        raise TaxoboardError(
            f"its rows fall short of {total.name}: row {row + 1} "
            f"({quote(context.target.categories.ids[row])}) "
            f"sums to {sums[row]:.4g}, not {total.value[row]:.4g}. If the rest was answered with none, add "
            "--allow-none; otherwise count every test item, and keep more decimals."
        )

    if context.options.allow_none:
        raise TaxoboardError("--allow-none needs rows that fall short of known test counts, of 1 or of 100.")
    if counts is not None or not whole:
        context.warnings.append(
            f"{name}: its rows sum to neither known test counts, 1 nor 100. Each is divided by its sum."
        )
    elif np.ptp(matrix.sum(axis=0)) == 0 < np.ptp(sums):
        context.warnings.append(
            f"{name}: its columns have equal sums and its rows do not. Does it need --transpose?"
        )
    return None


def _possible_totals(matrix: Floats, counts: Floats | None, trials: int) -> list[Total]:
    whole, ones = np.array_equal(matrix, matrix.round()), np.ones(len(matrix))
    if counts is None:
        return [Total("1", ones, exact=whole), Total("100", 100 * ones)]
    could_be_counts = whole and bool((matrix.sum(axis=1) <= counts).all())
    # As from scikit-learn's normalize="all".
    shares = [] if whole else [Total(SHARES, scale * counts / counts.sum()) for scale in (1, 100)]
    return [
        Total("the test counts", counts, exact=whole and trials == 1),
        Total("1", ones, exact=whole),
        Total("100", 100 * ones, exact=could_be_counts),
        Total("the test counts of all trials", counts * trials, exact=whole),
        *shares,
    ]


def _fits(matrix: Floats, total: Total, *, rounded: bool, least: int = 1) -> bool:
    """Whether the rows that are not empty, at `least` so many, sum to the total."""
    sums = matrix.sum(axis=1)
    filled = sums > 0
    gaps = (total.value - sums)[filled]
    slack = (_slack(matrix, total) if rounded else 1e-6 * total.value)[filled]
    # Rounding errs both ways, so that it takes little from the rows as a whole.
    balanced = gaps.sum() <= MOST_LOST_TO_ROUNDING * total.value[filled].sum()
    return bool(filled.sum() >= least and (np.abs(gaps) <= slack + 1e-9).all() and balanced)


def _slack(matrix: Floats, total: Total) -> Floats:
    """How far each row's sum may be off through rounding or cutting its cells."""
    scale = total.value
    if total.exact:
        return 0 * scale
    places = next((places for places in range(7) if np.allclose(matrix, matrix.round(places), 1e-7, 0)), 7)
    # Cells such as 0.5 may be exact, so that rounding is never taken to be coarser than 1%.
    step = np.minimum(10.0**-places, 0.01 * scale)
    filled = np.count_nonzero(matrix, axis=1)
    slack = step * filled + np.minimum(step * (matrix.shape[1] - filled) / 2, 0.02 * scale)
    return np.asarray(np.clip(slack, 1e-3 * scale, 0.1 * scale))
