"""Finds the column of predicted labels, or the columns of ranked ones."""

from collections.abc import Collection, Sequence

import numpy as np

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.score_columns import are_scores

NAME_THE_LABELS = "Name the predictions' column with --label-column."


def named_label_columns(
    table: Table, rest: Sequence[int], names: Collection[str], context: Context, *, wary: bool = False
) -> list[int]:
    """The column with one of the names, or a series such as top1, top2.

    Be `wary` of a name such as `label`, which may head the truth beside answers under another name.
    """
    titles = {
        i: column_names.split_rank(table.name(i)) for i in rest if not context.labels.knows(table.name(i))
    }
    plain = [i for i, (stem, rank) in titles.items() if stem in names and rank is None]
    series = [i for i, (stem, rank) in titles.items() if stem in names and rank is not None]
    series.sort(key=titles.__getitem__)
    has_fractions = any(table.mostly(index, is_fraction) for index in series)
    if has_fractions or (len(series) == len(context.target.categories) and are_scores(table, series)):
        series = []  # pred_0, pred_1 … may head scores

    firsts = [*plain, *{titles[index][0]: index for index in reversed(series)}.values()]
    if wary and firsts:
        firsts += [i for i in rest if i not in (*plain, *series) and _holds_labels(table, i, context)]
    if len(firsts) > 1 and not _agree(table, firsts, context):
        raise columns.ambiguous(table, firsts, "the predictions", NAME_THE_LABELS)
    return [index for index in series if titles[index][0] == titles[series[0]][0]] or plain[:1]


def unnamed_label_columns(table: Table, rest: Sequence[int], context: Context) -> list[int]:
    rest = [index for index in rest if not _is_truth(table, index)]
    if len(rest) == 1:
        return rest
    found = [index for index in rest if table.mostly(index, context.labels.could_be)]
    # A confidence of 1 is no label among names.
    found = [index for index in found if not table.mostly(index, is_number)] or found
    if not found:
        raise TaxoboardError(f"no column holds predictions. Head one `predicted`. {NAME_THE_LABELS}")
    if len({column_names.simplify(table.name(index)).rstrip("0123456789") for index in found}) > 1:
        raise columns.ambiguous(table, found, "the predictions", NAME_THE_LABELS)
    return found


def _is_truth(table: Table, index: int) -> bool:
    return bool(column_names.matching([table.name(index)], column_names.TRUE))


def _holds_labels(table: Table, index: int, context: Context) -> bool:
    """A number that never changes is a confidence or a setting."""
    constant = table.mostly(index, is_number) and table.column(index).n_unique() == 1
    fits = all(map(context.labels.could_be, table.sample(index) or [""]))
    return fits and not constant and not _is_truth(table, index)


def _agree(table: Table, indices: Sequence[int], context: Context) -> bool:
    """Whether columns give the same answers, as a name beside its position does."""
    try:
        coded = [context.labels.code(table.column(index), str) for index in indices]
    except TaxoboardError:
        return False
    return all(np.array_equal(coded[0], other) for other in coded)
