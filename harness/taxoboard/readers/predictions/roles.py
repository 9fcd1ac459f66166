"""Tells which column of a table of predictions holds what: by a flag, else by name, else by content."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from taxoboard.errors import TaxoboardError, count
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_fraction, is_number, whole_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.confidences import confidence_columns, is_confidence
from taxoboard.readers.predictions.label_columns import (
    holds_labels,
    labels_beside_scores,
    named_label_columns,
    own_truth_column,
    unnamed_label_columns,
)
from taxoboard.readers.predictions.ranked_labels import holds_lists
from taxoboard.readers.predictions.score_columns import (
    ScoreColumns,
    find_score_columns,
)

_IDS_WITHIN = 8
"""Ids with no familiar name are looked for in so many of the first columns, and in the last."""


@dataclass(frozen=True, eq=False)
class ColumnRoles:
    """The column that holds each thing, or None where the table has none."""

    ids: int | None
    n_train: int | None
    trial: int | None
    answers: Sequence[int] = ()
    """Columns of labels, best first, or of scores."""
    scores: ScoreColumns | None = None
    """The answers' columns again, if they hold a score for each category."""
    confidences: Sequence[int] = ()
    """For labels, the columns of the method's score for each."""
    scores_beside: ScoreColumns | None = None
    """For labels, columns with a score for every category too."""
    is_guess: bool = False
    """Whether the labels were picked among several columns, with no name that surely means predictions."""
    own_truth: int | None = None
    spare: Sequence[int] = ()
    """The columns with no role."""

    def describe(self, table: Table) -> str:
        """The roles in words, for the entrant to check."""
        if self.scores is not None:
            phrases = [f"scores in {count(len(self.answers), 'column')}"]
        else:
            kind = "ranked labels" if len(self.answers) > 1 else "labels"
            titles = ", ".join(table.title(index) for index in self.answers)
            phrases = [f"{kind} in {titles}"]
        for what, index in (("ids", self.ids), ("N_train", self.n_train), ("trial", self.trial)):
            if index is not None:
                phrases.append(f"{what} in {table.title(index)}")
        if self.ids is None:
            phrases.append("rows taken in order")
        return "; ".join(phrases)


def assign_roles(table: Table, context: Context) -> ColumnRoles:
    """The roles of a table's columns. A table that leaves them in doubt is refused."""
    chosen = []
    if context.options.label_column is not None:
        chosen = columns.chosen_series(table, context.options.label_column)
    ids = _id_column(table, context, besides=chosen)
    n_train, trial = _split_columns(table, ids, context)
    candidates = [
        index
        for index in range(table.width)
        if index not in (ids, n_train, trial) and not is_frame_index(table, index)
    ]
    roles = _without_idle_split_columns(ColumnRoles(ids, n_train, trial), table, context)

    if len(chosen) == 1:
        roles = replace(roles, answers=chosen)
    else:
        roles = _with_answers(roles, table, chosen or _without_truth(table, candidates), context)
    if roles.scores is None:
        roles = replace(
            roles,
            confidences=confidence_columns(table, roles.answers, candidates, context),
            scores_beside=_scores_beside(table, roles.answers, candidates, context),
        )
    if ids is None:
        # Ids that match no item must be complained of, or the rows would be scored by their order.
        roles = replace(roles, ids=_column_of_unknown_ids(table, roles, context))

    used = {roles.ids, roles.n_train, roles.trial, *roles.answers, *roles.confidences}
    used.update(roles.scores_beside.indices if roles.scores_beside else ())
    spare = [index for index in range(table.width) if index not in used and not is_frame_index(table, index)]
    own_truth = own_truth_column(table, spare, context)
    return replace(roles, own_truth=own_truth, spare=[index for index in spare if index != own_truth])


def _without_truth(table: Table, candidates: Sequence[int]) -> list[int]:
    """The candidates, less any whose name can only mean the truth."""
    truth = column_names.matching(table.header, column_names.OWN_TRUTH[:1])
    return [index for index in candidates if index not in truth]


def is_frame_index(table: Table, index: int) -> bool:
    """Whether a column is numbers under no name, which is how pandas writes its index."""
    return table.width > 1 and bool(table.header) and not table.name(index) and table.mostly(index, is_number)


def _with_answers(
    roles: ColumnRoles, table: Table, candidates: Sequence[int], context: Context
) -> ColumnRoles:
    """The roles with the answers: labels with a sure name, else scores, else labels with any name."""
    options = context.options
    sure_names, unsure_names = column_names.PREDICTED
    says_scores = options.kind in ("scores", "one-vs-rest") or options.logits
    of_scores = [
        index for index in candidates if is_confidence(table, index) or _is_named_as_scores(table, index)
    ]
    if says_scores and 1 in (len(candidates), len(of_scores)):
        return replace(roles, answers=of_scores or candidates)

    if not says_scores:
        labels = labels_beside_scores(table, candidates, context)
        labels = labels or named_label_columns(table, candidates, sure_names, context)
        if labels:
            return replace(roles, answers=labels)
    if options.kind != "predictions":
        scores = find_score_columns(table, candidates, context, required=says_scores)
        if scores is not None:
            return replace(roles, answers=scores.indices, scores=scores)
    labels = named_label_columns(table, candidates, unsure_names, context, may_name_truth=True)
    has_labels = any(
        holds_labels(table, index, context) or holds_lists(table.sample(index), context.labels)
        for index in candidates
        if index not in of_scores
    )
    if len(of_scores) == 1 and not labels and not has_labels:
        return replace(roles, answers=of_scores)
    labels = labels or unnamed_label_columns(table, candidates, context)
    return replace(roles, answers=labels, is_guess=len(candidates) > 1)


def _is_named_as_scores(table: Table, index: int) -> bool:
    return bool(column_names.matching([table.name(index)], column_names.SCORES))


def _scores_beside(
    table: Table, labels: Sequence[int], candidates: Sequence[int], context: Context
) -> ScoreColumns | None:
    """The columns with a score for every category, if such stand beside one column of labels."""
    others = [index for index in candidates if index not in labels]
    has_room = bool(table.header) and len(others) >= len(context.target.categories)
    if not has_room or len(labels) != 1 or context.options.kind is not None:
        return None
    try:
        return find_score_columns(table, others, context, required=False)
    except TaxoboardError:
        return None


def _id_column(table: Table, context: Context, besides: Sequence[int]) -> int | None:
    """The column of ids: the one that the flag names, or that holds the board's ids, or is named so."""
    if context.options.id_column is not None:
        return columns.chosen(table, context.options.id_column)
    named = []
    for tier in column_names.ITEM:
        named += column_names.matching(table.header, (tier,))
    if len(named) == 1 and not table.mostly(named[0], is_number):
        return named[0]

    matcher = context.target.ids
    fitting = [index for index in named if table.mostly(index, matcher.knows)]
    if not fitting:
        outer = [index for index in range(table.width) if index < _IDS_WITHIN or index == table.width - 1]
        fitting = [index for index in outer if index not in besides and _holds_ids(table, index, context)]
    if not fitting:
        return named[0] if named else None
    first_items = [matcher.code(table.column(index).head(SAMPLE_ROWS)) for index in fitting]
    if not all(np.array_equal(first_items[0], items) for items in first_items):
        raise columns.ambiguous(table, fitting, "the ids", f"Name one with {context.option('id_column')}.")
    return fitting[0]


def _holds_ids(table: Table, index: int, context: Context) -> bool:
    """Whether a column holds the board's ids, to judge by its cells."""
    matcher = context.target.ids
    if table.width == 1 or is_confidence(table, index) or not table.mostly(index, matcher.knows):
        return False
    if not table.mostly(index, is_number):
        return True
    if is_frame_index(table, index) and _counts_rows(table, index):
        return bool((matcher.code(table.column(index)) >= 0).all())
    # Small numbers may be labels or trials too.
    return not column_names.is_column_name(table.name(index)) and _hardly_repeats(table, index, context)


def _column_of_unknown_ids(table: Table, roles: ColumnRoles, context: Context) -> int | None:
    """The first column with no role that looks like ids, though not like the board's."""
    used = {roles.n_train, roles.trial, *roles.answers, *roles.confidences}
    ids_are_words = _is_word(context.target.item_ids[0])
    for index in range(table.width):
        if index in used or table.mostly(index, is_fraction) or table.mostly(index, context.is_answer):
            continue
        if ids_are_words and not table.mostly(index, _is_word):
            continue
        if _hardly_repeats(table, index, context) and not _counts_rows(table, index):
            return index
    return None


def _is_word(cell: str) -> bool:
    """Whether a cell is like an id, and not like a sentence, a date or a duration."""
    is_sentence = " " in cell and not PurePath(cell).suffix[1:].isalnum()
    return not is_sentence and (cell.isdecimal() or any(map(str.isalpha, cell)))


def _hardly_repeats(table: Table, index: int, context: Context) -> bool:
    """Whether a column has about as many distinct values as it, or the shortest test list, is long."""
    length = min(table.height, *context.target.test_sizes)
    return table.column(index).n_unique() >= max(2, 0.9 * length)


def _counts_rows(table: Table, index: int) -> bool:
    """Whether a column merely numbers the rows, from 0 or from 1."""
    sample = table.sample(index)
    start = whole_number(sample[0]) if sample else None
    return start is not None and start in (0, 1) and table.counts_from(index, start)


def _split_columns(table: Table, ids: int | None, context: Context) -> tuple[int | None, int | None]:
    """The columns of N_train and of the trial."""
    if table.header is None and ids is not None:
        return _unnamed_split_columns(table, ids, context)
    n_train = columns.find(table, column_names.N_TRAIN, "N_train")
    trial = columns.find(table, column_names.TRIAL, "the trial")
    return n_train, trial


def _unnamed_split_columns(table: Table, ids: int, context: Context) -> tuple[int | None, int | None]:
    """The columns of numbers before the ids, as in `n_train,trial,id,predicted` with no header."""
    target = context.target
    if ids == table.width - 1:  # so the answers stand before the ids
        return None, None
    numeric = [index for index in range(ids) if table.mostly(index, is_number)]
    if len(numeric) >= 2:
        return numeric[-2], numeric[-1]
    if not numeric or len(target.splits) == 1:
        return None, None
    values = {whole_number(cell) for cell in table.column(numeric[0]).drop_nulls().unique()}
    if values <= {experiment.n_train for experiment in target.experiments}:
        return numeric[0], None
    return None, numeric[0]


def _without_idle_split_columns(roles: ColumnRoles, table: Table, context: Context) -> ColumnRoles:
    """The roles without a column of N_train or trial that is blank, or says something else."""
    if roles.n_train is not None and not table.sample(roles.n_train):
        roles = replace(roles, n_train=None)
    if roles.trial is not None and not _holds_trials(table, roles.trial, roles, context):
        roles = replace(roles, trial=None)
    return roles


def _holds_trials(table: Table, index: int, roles: ColumnRoles, context: Context) -> bool:
    """Whether a column called `trial`, `fold` or `split` holds the board's trials.

    It may instead count a log's rows, say "test", or give the folds in which each item was tested once.
    """
    target = context.target
    if target.has_trials:
        most_trials = max(experiment.trials for experiment in target.experiments)
        return not (_counts_rows(table, index) and table.height > most_trials)
    if not table.mostly(index, is_number):
        return False
    if roles.ids is None:
        has_each_item_once = table.height in target.row_counts
    else:
        keys = [roles.ids] if roles.n_train is None else [roles.n_train, roles.ids]
        has_each_item_once = table.cells[:, keys].is_unique().all()
    return not has_each_item_once or table.column(index).n_unique() == 1
