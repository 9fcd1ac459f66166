"""Turns items × K scores into answers, a block at a time, so that a huge array needs little memory."""

import mmap
from collections.abc import Iterator

import numpy as np

from taxoboard.core.arrays import TOP, VOTE_THRESHOLD, Array, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError, count
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.matching.target import Context

BLOCK_CELLS = 2**20


def answers_from_scores(
    scores: Array, columns: Ints, lines: Ints | None, name: str, context: Context
) -> Answers:
    """`columns` gives the category of each column of `scores`."""
    one_vs_rest = context.options.kind == "one-vs-rest"
    ranked, votes, ties = [], [], 0
    for start, block in _blocks(scores, columns):
        broken = np.isnan(block.max(axis=1))
        fault = "holds NaN or an empty score. Give every item a score for every category."
        if one_vs_rest and not broken.any():
            broken = ((block < 0) | (block > 1)).any(axis=1)
            fault = "has a score outside 0 to 1. One-vs-rest scores are probabilities: apply a sigmoid."
        if broken.any():
            row = start + int(broken.argmax())
            raise TaxoboardError(f"{f'row {row + 1}' if lines is None else f'line {lines[row]}'} {fault}")
        if one_vs_rest:
            claimed = block > VOTE_THRESHOLD
            ranked.append(context.target.categories.first_claimed(claimed)[:, None])
            votes.append(np.argwhere(claimed) + np.array([start, 0]))
        else:
            best, tied = _best(block)
            ranked.append(best)
            ties += tied
    if ties:
        context.warnings.append(
            f"{name}: the highest score is tied in {count(ties, 'row')}. The first category wins a tie."
        )
    return Answers(np.concatenate(ranked), np.concatenate(votes) if one_vs_rest else None)


def _blocks(scores: Array, columns: Ints) -> Iterator[tuple[int, Array]]:
    """Writable copies of some rows, with their columns in the board's order."""
    step = max(1, BLOCK_CELLS // scores.shape[1])
    in_order = np.array_equal(columns, np.arange(len(columns)))
    for start in range(0, len(scores), step):
        block = np.array(
            scores[start : start + step], dtype=np.result_type(scores.dtype, np.float32), order="C"
        )
        _release_pages(scores)
        yield start, block if in_order else block[:, np.argsort(columns)]


def _release_pages(array: Array) -> None:
    """What has been read of a mapped file would otherwise count as this process's memory."""
    base: object = array
    while isinstance(base, np.ndarray):
        base = base.base
    # A copy-on-write map would lose its changes.
    if isinstance(base, mmap.mmap) and not array.flags.writeable and hasattr(mmap, "MADV_DONTNEED"):
        base.madvise(mmap.MADV_DONTNEED)


def _best(block: Array) -> tuple[Ints, int]:
    """The five best columns of each row, the first winning a tie, and how many rows tie for first."""
    np.maximum(block, np.finfo(block.dtype).min, out=block)  # frees −inf to mean "taken"
    rows = np.arange(len(block))
    best, heights = [], []
    for _ in range(min(TOP, block.shape[1])):
        best.append(block.argmax(axis=1))
        heights.append(block[rows, best[-1]])
        block[rows, best[-1]] = -np.inf
    return np.column_stack(best), int((heights[0] == heights[1]).sum())


def look_like_ranks(values: Array) -> bool:
    """Whether K whole-numbered columns are ranked labels, not scores. Refuses what could be either."""
    if not np.array_equal(values, np.round(values)):
        return False
    ordered = np.sort(values, axis=1)
    distinct = bool((ordered[:, 1:] != ordered[:, :-1]).all() and (ordered == ordered[0]).all())
    if distinct and values.shape[1] == 2 and ordered[0].tolist() == [0, 1]:
        raise TaxoboardError(
            "its two columns could be ranked labels or scores. Give --kind predictions or --kind scores."
        )
    return distinct


def are_probabilities(column: Array, context: Context) -> bool:
    """Whether one column of numbers holds scores, not labels."""
    fractions = column[np.isfinite(column) & (column != np.round(column))]
    return len(fractions) > 0 and not any(context.labels.knows(str(each)) for each in fractions[:SAMPLE_ROWS])


def with_complement(column: Array, context: Context) -> Array:
    """Of two categories, one column is the second's probability."""
    if (size := len(context.target.categories)) != 2:
        raise TaxoboardError(
            f"it has one number for each item, like a probability, but there are {size:,} categories. "
            "Save the predicted label too; timm's inference.py does so with --include-index."
        )
    if (outside := (column < 0) | (column > 1)).any():
        raise TaxoboardError(
            f"its one column holds {column[outside][0]:g}, which is neither a label nor a probability."
        )
    return np.column_stack([1 - column.astype(np.float64), column])
