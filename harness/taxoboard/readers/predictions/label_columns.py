"""Finds the column of predicted labels, or the columns of ranked ones.

The `candidates` of each function are the columns that have no other role. A *series* is columns whose names
share a stem and end in a rank, such as top1, top2.
"""

from collections.abc import Collection, Sequence

import numpy as np

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.other_data import check_not_results
from taxoboard.readers.formats.lists import tokens_of
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.confidences import CONFIDENCE_STEMS, is_confidence
from taxoboard.readers.predictions.score_columns import are_scores


def name_the_labels(context: Context) -> str:
    return f"Name the predictions' column with {context.option('label_column')}."


def named_label_columns(
    table: Table,
    candidates: Sequence[int],
    names: Collection[str],
    context: Context,
    *,
    may_name_truth: bool = False,
) -> list[int]:
    """The series with one of the names for its stem, or else the column with one of them.

    A name such as `label` `may_name_truth`, beside answers under another name. Then every other column
    of labels must agree with it.
    """
    single = []
    ranked = []
    for index in candidates:
        stem, rank = column_names.split_rank(table.name(index))
        if stem not in names or context.labels.knows(table.name(index)):
            continue
        if rank is None:
            single.append(index)
        else:
            ranked.append(index)
    # Weka's `prediction` is a confidence.
    single = [index for index in single if not _has_fractions(table, index)] or single
    ranked.sort(key=lambda index: column_names.split_rank(table.name(index)))
    if _series_holds_scores(table, ranked, context):
        ranked = []
    all_series = _by_stem(table, ranked)

    rivals = single + [series[0] for series in reversed(all_series)]
    if may_name_truth and rivals:
        others = [index for index in candidates if index not in single and index not in ranked]
        rivals += [index for index in others if holds_labels(table, index, context)]
    if len(rivals) > 1 and not _agree(table, rivals, context):
        raise columns.ambiguous(table, rivals, "the predictions", name_the_labels(context))
    return all_series[0] if all_series else single[:1]


def unnamed_label_columns(table: Table, candidates: Sequence[int], context: Context) -> list[int]:
    """The column or the series of labels, to judge by the cells. None or several are refused."""
    candidates = [index for index in candidates if not _is_named_as_truth(table, index)]
    if len(candidates) == 1:
        return candidates

    def is_label_or_list(cell: str) -> bool:
        if context.could_be_answer(cell):
            return True
        tokens = tokens_of(cell) if cell.startswith(("[", "(")) else []
        return bool(tokens) and context.could_be_answer(tokens[0])

    fitting = [index for index in candidates if table.mostly(index, is_label_or_list)]
    fitting = [index for index in fitting if not is_confidence(table, index)] or fitting
    # A confidence of 1 is no label among names.
    fitting = [index for index in fitting if not table.mostly(index, is_number)] or fitting
    if not fitting:
        check_not_results(table)
        raise TaxoboardError(f"no column holds predictions. Head one `predicted`. {name_the_labels(context)}")
    stems = {column_names.simplify(table.name(index)).rstrip("0123456789") for index in fitting}
    if len(stems) > 1:
        raise columns.ambiguous(table, fitting, "the predictions", name_the_labels(context))
    return fitting


def labels_beside_scores(table: Table, candidates: Sequence[int], context: Context) -> list[int]:
    """A series such as label_0, label_1, where there is a score_0, score_1 to match."""
    series_by_stem: dict[str, dict[int, int]] = {}
    for index in candidates:
        stem, rank = column_names.split_rank(table.name(index))
        if rank is not None and not context.labels.knows(table.name(index)):
            series_by_stem.setdefault(stem, {})[rank] = index

    scored_ranks = [set(series) for stem, series in series_by_stem.items() if stem in CONFIDENCE_STEMS]
    for stem, series in series_by_stem.items():
        if stem in CONFIDENCE_STEMS or set(series) not in scored_ranks:
            continue
        best_first = [series[rank] for rank in sorted(series)]
        if not table.mostly(best_first[0], is_fraction):
            return best_first
    return []


def _by_stem(table: Table, indices: Sequence[int]) -> list[list[int]]:
    """Columns, grouped by the stems of their names."""
    groups: dict[str, list[int]] = {}
    for index in indices:
        stem, _ = column_names.split_rank(table.name(index))
        groups.setdefault(stem, []).append(index)
    return list(groups.values())


def _series_holds_scores(table: Table, indices: Sequence[int], context: Context) -> bool:
    """Whether columns such as pred_0, pred_1 hold scores, not ranked labels."""
    if any(table.mostly(index, is_fraction) for index in indices):
        return True
    return len(indices) == len(context.target.categories) and are_scores(table, indices, context)


def _has_fractions(table: Table, index: int) -> bool:
    return any(is_fraction(cell) for cell in table.sample(index))


def _is_named_as_truth(table: Table, index: int) -> bool:
    return bool(column_names.matching([table.name(index)], column_names.TRUE))


def holds_labels(table: Table, index: int, context: Context) -> bool:
    """Whether a column could hold the answers, to judge by its cells."""
    sample = table.sample(index)
    if not sample or _is_named_as_truth(table, index):
        return False
    # A number that never changes is a confidence or a setting.
    is_constant = table.mostly(index, is_number) and table.column(index).n_unique() == 1
    return not is_constant and all(context.could_be_answer(cell) for cell in sample)


def _agree(table: Table, indices: Sequence[int], context: Context) -> bool:
    """Whether columns give the same answers, as a name beside its position does."""
    try:
        coded = [context.labels.code(table.column(index), where=lambda _: "") for index in indices]
    except TaxoboardError:
        return False
    return all(np.array_equal(coded[0], categories) for categories in coded)


def own_truth_column(table: Table, candidates: Sequence[int], context: Context) -> int | None:
    """The column that is named as the truth and holds labels, unless it holds one mark in every row."""
    for tier in column_names.OWN_TRUTH:
        for index in column_names.matching(table.header, (tier,)):
            if index not in candidates or table.column(index).n_unique() == 1:
                continue
            if table.mostly(index, context.could_be_answer):
                return index
    return None
