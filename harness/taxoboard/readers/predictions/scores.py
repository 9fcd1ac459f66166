"""Turns items × K scores into answers, a block at a time, so that a huge array needs little memory."""

import mmap
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from taxoboard.core.arrays import TOP, VOTE_THRESHOLD, Array, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError, count
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.probabilities import are_distributions, rounding_slack, softmax

BLOCK_CELLS = 2**20


def answers_from_scores(
    scores: Array, columns: Ints, lines: Ints | None, name: str, context: Context
) -> Answers:
    """`columns` gives the category of each column of `scores`."""

    def where(row: int) -> str:
        return f"row {row + 1}" if lines is None else f"line {lines[row]}"

    if context.options.kind == "one-vs-rest":
        return _votes(_blocks(scores, columns, where), where, context)
    logits, slack = context.options.logits, rounding_slack(scores)
    kind = np.result_type(scores.dtype, np.float32 if logits else np.float16)
    kept = np.empty(scores.shape, kind) if context.target.keeps_probabilities else None
    ranked, heights, fit = [], [], []
    for start, block in _blocks(scores, columns, where):
        shares = softmax(block) if logits else block
        fit.append(are_distributions(shares, slack))
        kept = kept if fit[-1].all() else None
        if kept is not None:
            kept[start : start + len(block)] = shares
        best, height = _best(block)
        ranked.append(best)
        heights.append((np.take_along_axis(shares, best, axis=1) if logits else height, height))
    confidence, height = (np.concatenate(each) for each in zip(*heights, strict=True))
    if ties := int((height[:, 0] == height[:, 1]).sum()):
        context.warnings.append(
            f"{name}: the highest score is tied in {count(ties, 'row')}. The first category wins a tie."
        )
    unfit = np.flatnonzero(~np.concatenate(fit))
    if 0 < len(unfit) < len(scores) / 2 and not np.array_equal(height, height.round()):
        context.warnings.append(
            f"{name}: most rows are probabilities, but {where(unfit[0])} does not lie within 0 to 1 and sum "
            "to 1. So the scores only rank the categories."
        )
    return Answers(np.concatenate(ranked), None, None if len(unfit) else confidence, kept)


def _votes(blocks: Iterable[tuple[int, Array]], where: Callable[[int], str], context: Context) -> Answers:
    ranked, votes = [], []
    for start, given in blocks:
        block = (1 + np.tanh(given / 2)) / 2 if context.options.logits else given  # the sigmoid
        if (outside := ((block < 0) | (block > 1)).any(axis=1)).any():
            raise TaxoboardError(
                f"{where(start + int(outside.argmax()))} has a score outside 0 to 1. "
                "One-vs-rest scores are probabilities: apply a sigmoid."
            )
        claimed = block > VOTE_THRESHOLD
        ranked.append(context.target.categories.first_claimed(claimed)[:, None])
        votes.append(np.argwhere(claimed) + np.array([start, 0]))
    return Answers(np.concatenate(ranked), np.concatenate(votes).astype(np.int32))


def _blocks(scores: Array, columns: Ints, where: Callable[[int], str]) -> Iterator[tuple[int, Array]]:
    """Writable copies of some rows, with their columns in the board's order."""
    step = max(1, BLOCK_CELLS // scores.shape[1])
    in_order = np.array_equal(columns, np.arange(len(columns)))
    for start in range(0, len(scores), step):
        block = np.array(
            scores[start : start + step], dtype=np.result_type(scores.dtype, np.float32), order="C"
        )
        _release_pages(scores)
        if (broken := np.isnan(block.max(axis=1))).any():
            raise TaxoboardError(
                f"{where(start + int(broken.argmax()))} holds NaN or an empty score. "
                "Give every item a score for every category."
            )
        yield start, block if in_order else block[:, np.argsort(columns)]


def _release_pages(array: Array) -> None:
    """What has been read of a mapped file would otherwise count as this process's memory."""
    base: object = array
    while isinstance(base, np.ndarray):
        base = base.base
    # A copy-on-write map would lose its changes.
    if isinstance(base, mmap.mmap) and not array.flags.writeable and hasattr(mmap, "MADV_DONTNEED"):
        base.madvise(mmap.MADV_DONTNEED)


def _best(block: Array) -> tuple[Ints, Array]:
    """The five best columns of each row, the first winning a tie, and their scores."""
    if block.min() == -np.inf:  # which is to mean "taken"
        np.maximum(block, np.finfo(block.dtype).min, out=block)
    rows = np.arange(len(block))
    best, heights = [], []
    for _ in range(min(TOP, block.shape[1])):
        best.append(block.argmax(axis=1))
        heights.append(block[rows, best[-1]])
        block[rows, best[-1]] = -np.inf
    return np.column_stack(best), np.column_stack(heights)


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
