"""Labels that are ranked, best first: in several columns, or as a list in one cell."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Array, Ints
from taxoboard.errors import count
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.readers.matching.target import Context

MOST_ROWS_WITH_REPEATS = 1 / 3


def repeats_first(ranked: Array) -> bool:
    """Whether some row's first label is also its second."""
    return ranked.shape[1] > 1 and bool(((ranked[:, 0] == ranked[:, 1]) & (ranked[:, 0] >= 0)).any())


def is_no_ranking(ranked: Array) -> bool:
    """A long ranking may repeat a label now and then. Votes, or the truth beside answers, do so often."""
    if not repeats_first(ranked):
        return False
    ordered = np.sort(ranked, axis=1)
    repeating = ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any(axis=1)
    return ranked.shape[1] == 2 or bool(repeating.mean() > MOST_ROWS_WITH_REPEATS)


def note_unknown(first: Ints, name: str, context: Context) -> None:
    if context.options.unknown_as_none and (unknown := int((first == NONE).sum())):
        answers = f"{unknown:,} of {count(len(first), 'answer')}"
        context.warnings.append(f"{name}: {answers} named no category, and count as wrong.")


def holds_lists(sample: Sequence[str], labels: LabelMatcher) -> bool:
    def is_list(cell: str) -> bool:
        if labels.could_be(cell):
            return False
        tokens = tokens_of(cell)
        # 0,93 is a number with a decimal comma.
        return cell[0] in "[(" or (len(tokens) > 1 + is_number(cell) and labels.could_be(tokens[0]))

    return 2 * sum(map(is_list, sample)) > len(sample)


def tokens_of(cell: str) -> list[str]:
    """`3 10 7`, `[ 3 10  7]` and `['sea lion', 'seal']` as their labels."""
    inner = re.sub(r"^(?:tensor\(|array\()?[\[(]|[\])]\)?$", "", cell)
    if quoted := re.findall(r"'([^']*)'|\"([^\"]*)\"", inner) if inner.lstrip()[:1] in ("'", '"') else []:
        return [single or double for single, double in quoted]
    tokens = re.split(r"[,;|]" if re.search(r"[,;|]", inner) else r"\s", inner)
    return list(filter(None, map(str.strip, tokens)))


def spread(column: pl.Series, labels: LabelMatcher) -> list[pl.Series]:
    lists = [[] if cell is None else [cell] if labels.knows(cell) else tokens_of(cell) for cell in column]
    ranks = range(max(1, *map(len, lists)))
    return [
        pl.Series([each[rank] if rank < len(each) else None for each in lists], dtype=pl.String)
        for rank in ranks
    ]
