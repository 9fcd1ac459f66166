"""Finds the column of predicted labels, or the columns of ranked ones."""

from collections.abc import Collection, Sequence

import numpy as np

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.ranks import tokens_of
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
    # Weka's `prediction` is a confidence.
    plain = [i for i in plain if not any(map(is_fraction, table.sample(i)))] or plain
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

    def is_label(cell: str) -> bool:
        return any(map(context.labels.could_be, [cell, *tokens_of(cell)[: cell[0] in "[("]]))

    found = [index for index in rest if table.mostly(index, is_label)]
    found = [index for index in found if not is_confidence(table, index)] or found
    # A confidence of 1 is no label among names.
    found = [index for index in found if not table.mostly(index, is_number)] or found
    if not found:
        raise TaxoboardError(f"no column holds predictions. Head one `predicted`. {NAME_THE_LABELS}")
    if len({column_names.simplify(table.name(index)).rstrip("0123456789") for index in found}) > 1:
        raise columns.ambiguous(table, found, "the predictions", NAME_THE_LABELS)
    return found


def labels_beside_scores(table: Table, rest: Sequence[int], context: Context) -> list[int]:
    """Columns such as label_0, label_1 where there is a score_0, score_1 to match."""
    series: dict[str, dict[int, int]] = {}
    for index in rest:
        stem, rank = column_names.split_rank(table.name(index))
        if rank is not None and not context.labels.knows(table.name(index)):
            series.setdefault(stem, {})[rank] = index
    scored = [ranks.keys() for stem, ranks in series.items() if stem in column_names.CONFIDENCE[0]]
    for stem, ranks in series.items():
        first = ranks[min(ranks)]
        is_paired = ranks.keys() in scored and stem not in column_names.CONFIDENCE[0]
        if is_paired and not table.mostly(first, is_fraction):
            return [ranks[rank] for rank in sorted(ranks)]
    return []


def confidence_columns(table: Table, labels: Sequence[int], rest: Sequence[int]) -> list[int]:
    """The score of each column of labels, by the header or else by their place."""
    if table.header is None:
        after = [index for index in rest if index > max(labels)]
        return after if len(after) == len(labels) and all(table.mostly(i, is_fraction) for i in after) else []
    found = {column_names.split_rank(table.name(i))[1]: i for i in rest if is_confidence(table, i)}
    ranks = [column_names.split_rank(table.name(index))[1] for index in labels]
    is_paired = all(rank in found for rank in ranks) and not set(found.values()) & set(labels)
    return [found[rank] for rank in ranks] if is_paired and len(set(ranks)) == len(ranks) else []


def is_confidence(table: Table, index: int) -> bool:
    is_named = column_names.split_rank(table.name(index))[0] in column_names.CONFIDENCE[0]
    return is_named and table.mostly(index, lambda cell: all(map(is_number, tokens_of(cell))))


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
