"""What a table's other columns say of its answers: that the real ones stand elsewhere, or what is true."""

import numpy as np

from taxoboard.core.arrays import Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError
from taxoboard.readers.formats.numbers import is_fraction
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.label_columns import holds_labels, name_the_labels
from taxoboard.readers.predictions.ranked_labels import holds_lists
from taxoboard.readers.predictions.roles import ColumnRoles


def tell_of_unused_columns(answers: Answers, table: Table, roles: ColumnRoles, context: Context) -> None:
    unused = _unused(answers, roles)
    if unused:
        context.assumptions.append(columns.not_used(table, unused))


def rival_columns(answers: Answers, table: Table, roles: ColumnRoles, context: Context) -> list[int]:
    """The unused columns that could be the answers: labels, lists of them, or one of two's probability."""
    are_two = len(context.target.categories) == 2
    return [
        index
        for index in _unused(answers, roles)
        if holds_labels(table, index, context)
        or holds_lists(table.sample(index), context.labels)
        or (are_two and table.mostly(index, _is_probability))
    ]


def check_no_placeholder(answers: Answers, table: Table, roles: ColumnRoles, context: Context) -> None:
    """Refuse answers that are all the first category, as in the kit's sample, beside some that are not."""
    is_chosen = context.options.label_column is not None or roles.scores is not None
    if is_chosen or answers.first.any() or table.column(roles.answers[0]).n_unique() > 1:
        return
    rivals = [
        index for index in rival_columns(answers, table, roles, context) if table.column(index).n_unique() > 1
    ]
    if roles.own_truth is not None and table.name(roles.own_truth).lower() in ("label", "class", "category"):
        rivals.append(roles.own_truth)
    remedy = name_the_labels(context)
    if roles.scores_beside is not None:
        scores = table.numbers(roles.scores_beside.indices)
        if roles.scores_beside.categories[scores.argmax(axis=1)].any():
            rivals = list(roles.scores_beside.indices)
            remedy += f" If they are scores, give {context.option('kind', 'scores')}."
    if rivals:
        remedy = f"The first gives every item one category, as a sample does. {remedy}"
        raise columns.ambiguous(table, [roles.answers[0], *rivals], "the predictions", remedy)


def read_own_truth(answers: Answers, table: Table, roles: ColumnRoles, context: Context) -> Ints | None:
    """The true labels that the table itself gives. Strange labels, or the answers again, are none."""
    if roles.own_truth is None:
        return None
    try:
        truth = context.labels.code(table.column(roles.own_truth), where=lambda _: "")
    except TaxoboardError:
        return None
    return None if np.array_equal(truth, answers.first) else truth


def _unused(answers: Answers, roles: ColumnRoles) -> list[int]:
    """The columns with no role, and those whose scores turned out to be no probabilities."""
    if answers.confidence is not None or answers.ranked.shape[1] > 1:
        return list(roles.spare)
    beside = roles.scores_beside.indices if roles.scores_beside else ()
    return sorted({*roles.spare, *roles.confidences, *beside})


def _is_probability(cell: str) -> bool:
    return is_fraction(cell) and cell.startswith(("0", "."))
