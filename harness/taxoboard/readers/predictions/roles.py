"""Tells which column of a table of predictions holds what: by a flag, else by name, else by content."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from taxoboard.core.arrays import Ints
from taxoboard.errors import TaxoboardError, count
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_fraction, is_number, whole_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.label_columns import (
    confidence_columns,
    is_confidence,
    labels_beside_scores,
    named_label_columns,
    unnamed_label_columns,
)
from taxoboard.readers.predictions.score_columns import score_columns


@dataclass(frozen=True, eq=False)
class Roles:
    ids: int | None
    n_train: int | None
    trial: int | None
    answers: Sequence[int] = ()
    """Columns of labels, best first, or of scores."""
    score_categories: Ints | None = None
    """For scores, the category of each column."""
    confidences: Sequence[int] = ()
    """For labels, the columns of the method's score for each."""
    scores_beside: tuple[Sequence[int], Ints] | None = None
    """For labels, columns with a score for every category too, and the category of each."""
    may_be_truth: bool = False
    """Whether the labels were picked among several columns, with no name that surely means predictions."""

    def describe(self, table: Table) -> str:
        if self.score_categories is not None:
            answers = f"scores in {count(len(self.answers), 'column')}"
        else:
            kind = "ranked labels" if len(self.answers) > 1 else "labels"
            answers = f"{kind} in {', '.join(map(table.title, self.answers))}"
        others = {"ids": self.ids, "N_train": self.n_train, "trial": self.trial}
        found = [f"{what} in {table.title(index)}" for what, index in others.items() if index is not None]
        return "; ".join([answers, *found, *(["rows taken in order"] if self.ids is None else [])])


def assign_roles(table: Table, context: Context) -> Roles:
    options = context.options
    chosen = None if options.label_column is None else columns.chosen(table, options.label_column)
    ids = _id_column(table, context, besides=chosen)
    n_train = columns.find(table, column_names.N_TRAIN, "N_train")
    trial = columns.find(table, column_names.TRIAL, "the trial")
    if table.header is None and ids is not None:
        n_train, trial = _unnamed_split_columns(table, ids, context)
    rest = [i for i in range(table.width) if i not in (ids, n_train, trial) and not is_frame_index(table, i)]

    # Such columns may be blank, or say "test", where a board has no use for them.
    if n_train is not None and not table.sample(n_train):
        n_train = None
    if trial is not None and _names_no_trial(table, trial, ids, n_train, context):
        trial = None
    roles = Roles(ids, n_train, trial)
    roles = _with_answers(roles, table, rest, context) if chosen is None else replace(roles, answers=[chosen])
    if roles.score_categories is None:
        roles = replace(roles, confidences=confidence_columns(table, roles.answers, rest))
        others = [index for index in rest if index not in roles.answers]
        is_wide = table.header and len(others) >= len(context.target.categories)
        if is_wide and len(roles.answers) == 1 and options.kind is None:
            with suppress(TaxoboardError):
                roles = replace(roles, scores_beside=score_columns(table, others, context, insist=False))

    if ids is None:
        # Ids that match no item must be complained of, or the rows would be scored by their order.
        used = (n_train, trial, *roles.answers, *roles.confidences)
        unused = (index for index in range(table.width) if index not in used)
        strays = (i for i in unused if _are_distinct(table, i, context) and not _counts_rows(table, i))
        return replace(roles, ids=next((i for i in strays if not table.mostly(i, is_fraction)), None))
    return roles


def _names_no_trial(table: Table, trial: int, ids: int | None, n_train: int | None, context: Context) -> bool:
    """Whether a column called `trial` or `fold` is something else, such as a log's count of its rows."""
    target = context.target
    if len(target.splits) > len(target.experiments):
        return _counts_rows(table, trial) and table.height > max(each.trials for each in target.experiments)
    if not table.mostly(trial, is_number):
        return True
    keys = [index for index in (n_train, ids) if index is not None]
    once = table.height in target.row_counts if ids is None else table.cells[:, keys].is_unique().all()
    return once and table.column(trial).n_unique() > 1


def is_frame_index(table: Table, index: int) -> bool:
    """pandas writes its index under no name."""
    return table.width > 1 and bool(table.header) and not table.name(index) and table.mostly(index, is_number)


def _with_answers(roles: Roles, table: Table, rest: Sequence[int], context: Context) -> Roles:
    kind = context.options.kind
    wants_scores = kind in ("scores", "one-vs-rest") or context.options.logits
    sure, unsure = column_names.PREDICTED
    if not wants_scores and (named := labels_beside_scores(table, rest, context)):
        return replace(roles, answers=named)
    if not wants_scores and (named := named_label_columns(table, rest, sure, context)):
        return replace(roles, answers=named)
    if wants_scores and len(rest) == 1:
        return replace(roles, answers=rest)
    if kind != "predictions" and (scores := score_columns(table, rest, context, insist=wants_scores)):
        return replace(roles, answers=scores[0], score_categories=scores[1])
    named = named_label_columns(table, rest, unsure, context, wary=True)
    return replace(
        roles, answers=named or unnamed_label_columns(table, rest, context), may_be_truth=len(rest) > 1
    )


def _id_column(table: Table, context: Context, besides: int | None) -> int | None:
    if context.options.id_column is not None:
        return columns.chosen(table, context.options.id_column)
    ids = context.target.ids
    named = [index for tier in column_names.ITEM for index in column_names.matching(table.header, (tier,))]
    if len(named) == 1 and not table.mostly(named[0], is_number):
        return named[0]
    fitting = [index for index in named if table.mostly(index, ids.knows)]
    if not fitting:
        ends = dict.fromkeys([*range(min(table.width, 8)), table.width - 1])
        fitting = [index for index in ends if index != besides and _holds_ids(table, index, context)]
    first = [ids.code(table.column(index).head(SAMPLE_ROWS)) for index in fitting]
    if any(not np.array_equal(first[0], other) for other in first):
        raise columns.ambiguous(table, fitting, "the ids", "Name one with --id-column.")
    return next(iter(fitting or named), None)


def _holds_ids(table: Table, index: int, context: Context) -> bool:
    ids = context.target.ids
    if table.width == 1 or is_confidence(table, index) or not table.mostly(index, ids.knows):
        return False
    if not table.mostly(index, is_number):
        return True
    if is_frame_index(table, index) and _counts_rows(table, index):
        return bool((ids.code(table.column(index)) >= 0).all())
    # Small numbers may be labels or trials too.
    return not column_names.is_column_name(table.name(index)) and _are_distinct(table, index, context)


def _are_distinct(table: Table, index: int, context: Context) -> bool:
    """Whether a column's values hardly repeat within the length of a test list."""
    shortest = int(np.diff(context.target.starts).min())
    return table.column(index).n_unique() >= max(2, 0.9 * min(table.height, shortest))


def _counts_rows(table: Table, index: int) -> bool:
    numbers = [whole_number(cell) for cell in table.sample(index)[:2]]
    return numbers[:1] in ([0], [1]) and table.counts_from(index, numbers[0] or 0)


def _unnamed_split_columns(table: Table, ids: int, context: Context) -> tuple[int | None, int | None]:
    """In `n_train,trial,id,predicted` with no header, the numbers before the ids."""
    target = context.target
    before = [index for index in range(ids) if table.mostly(index, is_number) and ids < table.width - 1]
    if len(before) >= 2:
        return before[-2], before[-1]
    if before and len(target.splits) > 1:
        values = {whole_number(cell) for cell in table.column(before[0]).drop_nulls().unique()}
        is_n_train = values <= {experiment.n_train for experiment in target.experiments}
        return (before[0], None) if is_n_train else (None, before[0])
    return None, None
