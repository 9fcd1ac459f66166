"""Reads answers from a table: labels, ranked labels or scores, with or without ids."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, TOP, Ints
from taxoboard.core.predictions import Answers
from taxoboard.core.splits import Experiment
from taxoboard.errors import Problems, TaxoboardError, count, naming
from taxoboard.readers.benchmark.fold_columns import trials_of_rows
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.numbers import whole_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.headers import with_header
from taxoboard.readers.matching.label_matcher import Coding
from taxoboard.readers.matching.positions import factorize
from taxoboard.readers.matching.target import Context, no_such_trial
from taxoboard.readers.predictions.confidences import read_confidences, with_confidences, with_scores_beside
from taxoboard.readers.predictions.label_columns import name_the_labels
from taxoboard.readers.predictions.lone_column import category_in_heading, read_lone_column
from taxoboard.readers.predictions.node_answers import NamedNodes, nodes_among
from taxoboard.readers.predictions.other_columns import (
    check_no_placeholder,
    read_own_truth,
    rival_columns,
    tell_of_unused_columns,
)
from taxoboard.readers.predictions.ranked_labels import (
    holds_lists,
    is_no_ranking,
    split_lists,
    warn_of_unknown_answers,
)
from taxoboard.readers.predictions.roles import ColumnRoles, assign_roles, is_frame_index
from taxoboard.readers.predictions.score_columns import holds_lists_of_scores, is_lone_score, scores_in_lists
from taxoboard.readers.predictions.score_rows import answers_from_scores
from taxoboard.readers.predictions.slots import (
    PartAnswers,
    follows_items,
    slots_by_id,
    slots_by_item,
    slots_by_order,
    splits_of_rows,
)


def read_table_answers(
    part: Part, table: Table, place: Place, context: Context, problems: Problems
) -> PartAnswers:
    """A table's answers and their slots. A fault that leaves the slots known only adds to `problems`."""
    table = _with_numbered_header(with_header(table, context.knows, context.chosen_headings), context)
    roles = assign_roles(table, context)
    ids = _ids(part, table, roles)
    scored_rows = context.target.scored_rows(table.height, ids)
    if scored_rows is not None and len(scored_rows):
        table = table.in_order(scored_rows)
        ids = None if ids is None else ids.gather(scored_rows)

    answers = None
    coding = Coding.NAMES
    own_truth = None
    with problems.collecting():
        answers, coding = _answers(table, roles, part.name, context)
        check_no_placeholder(answers, table, roles, context)
        own_truth = read_own_truth(answers, table, roles, context)
        tell_of_unused_columns(answers, table, roles, context)

    is_by_item = ids is None and roles.trial is None and roles.n_train is None
    is_by_item = is_by_item and follows_items(table.height, place, context.target)
    if is_by_item:
        slots = slots_by_item(place, context)
    elif ids is None:
        slots = slots_by_order(_splits(table, roles, place, context, ids), table.width, context)
    else:
        slots = slots_by_id(
            ids,
            _splits(table, roles, place, context, ids),
            context.target,
            problems,
            origins=table.origins,
            has_truth=own_truth is not None,
        )
        # Row numbers and ids come to the same where the rows are in the board's order.
        if _ids_may_be_row_numbers(table, roles, context) and (np.diff(slots) < 0).any():
            problems.add(
                "its unnamed first column could be ids, or just row numbers. "
                "Head it `id`, or save with index=False."
            )
    return PartAnswers(
        name=part.name,
        slots=slots,
        answers=answers,
        origins=table.origins,
        has_ids=ids is not None,
        layout=roles.describe(table),
        coding=coding,
        is_ranking=answers is not None
        and roles.scores is None
        and not roles.confidences
        and coding is not Coding.COLUMNS,
        may_be_truth=roles.is_guess
        and answers is not None
        and bool(rival_columns(answers, table, roles, context)),
        own_truth=own_truth,
        follows_items=is_by_item,
    )


def _with_numbered_header(table: Table, context: Context) -> Table:
    """The table, headed by a first row of all categories, or of 0, 1, 2 as pandas heads unnamed columns.

    Only the number of rows tells such a header from a row of answers.
    """
    row_counts = context.target.row_counts
    has_spare_row = table.height not in row_counts and table.height - 1 in row_counts
    if table.header is not None or not has_spare_row:
        return table
    first_row = [cell or "" for cell in table.top(1)[0]]
    has_cell_per_category = len(set(first_row)) == len(context.target.categories)
    names_categories = has_cell_per_category and all(context.labels.knows(cell) for cell in first_row)
    counts_columns = first_row == [str(number) for number in range(table.width)]
    if names_categories or counts_columns:
        return replace(table.from_row(1), header=tuple(first_row))
    return table


def _ids(part: Part, table: Table, roles: ColumnRoles) -> pl.Series | None:
    """The id of each row: from a list that came beside the table, or else from its column."""
    if part.ids is not None and len(part.ids) == table.height:
        return pl.Series(part.ids, dtype=pl.String)
    return None if roles.ids is None else table.column(roles.ids)


def _ids_may_be_row_numbers(table: Table, roles: ColumnRoles, context: Context) -> bool:
    is_guess = context.options.id_column is None
    return is_guess and roles.ids == 0 and is_frame_index(table, 0) and table.counts_from(0, 0)


def _answers(table: Table, roles: ColumnRoles, name: str, context: Context) -> tuple[Answers, Coding]:
    if roles.scores is not None:
        scores = table.numbers(roles.answers)
        answers = answers_from_scores(scores, table.origins, roles.scores.categories, name, context)
        return answers, roles.scores.coding

    index, *others = roles.answers
    if not others and holds_lists_of_scores(table, index):
        scores = scores_in_lists(table, index, context)
        answers = answers_from_scores(scores, table.origins, context.labels.order, name, context)
        return answers, Coding.COLUMNS
    if not others and is_lone_score(table, index, context):
        category = category_in_heading(table.name(index), context)
        column = table.numbers([index])[:, 0]
        return read_lone_column(column, table.origins, name, context, category=category)
    return _answers_from_labels(table, roles, name, context)


def _answers_from_labels(
    table: Table, roles: ColumnRoles, name: str, context: Context
) -> tuple[Answers, Coding]:
    """The labels, with whatever probabilities stand beside them."""
    ranks = [table.column(index) for index in roles.answers]
    sample = [cell for cell in table.sample(roles.answers[0]) if not context.target.nodes.knows(cell)]
    if len(ranks) == 1 and holds_lists(sample, context.labels):
        ranks = split_lists(ranks[0], is_one_value=context.is_answer)
    confidences = read_confidences(table, roles.confidences, rank_count=len(ranks))
    if confidences is None:  # otherwise the best may stand anywhere, so all are needed
        ranks = ranks[:TOP]

    ranked, nodes, coding = _code_ranks(ranks, table, context)
    if nodes is not None:
        warn_of_unknown_answers(ranked[nodes.places[:, 0] == NONE, 0], name, context)
        return nodes.answers(ranked, confidences, context), Coding.NAMES
    if roles.is_guess and len(roles.answers) > 1 and is_no_ranking(ranked):
        remedy = f"{name_the_labels(context)} If they are scores, give {context.option('kind', 'scores')}."
        raise columns.ambiguous(table, roles.answers, "the predictions", remedy)
    warn_of_unknown_answers(ranked[:, 0], name, context)

    if roles.scores_beside is not None and ranked.shape[1] == 1:
        with suppress(TaxoboardError):  # text among the scores does not spoil the labels
            return with_scores_beside(ranked, table, roles.scores_beside, context), coding
    if confidences is None:
        return Answers(ranked), coding
    return with_confidences(ranked, confidences, table, roles.confidences[0], name, context), coding


class _CodedRanks(NamedTuple):
    categories: Ints
    """(rows, ranks): NONE where a cell is empty, or names a node."""
    nodes: NamedNodes | None
    coding: Coding


def _code_ranks(ranks: Sequence[pl.Series], table: Table, context: Context) -> _CodedRanks:
    """What the labels of each rank name."""

    def where(label: str) -> str:
        first_rank = next(rank for rank in ranks if (rank == label).any())
        return table.first(first_rank == label)

    problems = Problems()
    best = ranks[0]
    if best.has_nulls() and not (context.options.allow_none or context.options.unknown_as_none):
        problems.add(
            f"{table.first(best.is_null())}: no prediction in {count(best.null_count(), 'row')}. "
            f"If an empty cell means none of the categories, add {context.option('allow_none', True)}."
        )
    distinct, places = factorize(pl.concat(ranks))
    labels = distinct.drop_nulls().to_list()
    with problems.collecting():
        nodes = nodes_among(labels, where, context)
        categories = context.labels.code(distinct.replace(list(nodes), None) if nodes else distinct, where)
    problems.raise_any()

    label_of_cell = places.reshape(len(ranks), -1).T
    named = NamedNodes.of(nodes, distinct.to_list(), label_of_cell) if nodes else None
    return _CodedRanks(categories[label_of_cell], named, context.labels.coding_of(labels))


def _splits(table: Table, roles: ColumnRoles, place: Place, context: Context, ids: pl.Series | None) -> Ints:
    """The split of each row: from the columns of N_train and trial, and else from the part's place."""
    target = context.target
    n_trains = _split_numbers(table, roles.n_train, "N_train", flag=context.options.n_train)
    trials = None if roles.trial is None else _trial_numbers(table, roles.trial, place, context)

    rows_by_n_train: dict[int | None, Ints]
    if n_trains is None:
        rows_by_n_train = {place.n_train: np.arange(table.height)}
    else:
        distinct = pl.Series(n_trains).unique().sort()
        rows_by_n_train = {n_train: np.flatnonzero(n_trains == n_train) for n_train in distinct}

    splits = np.empty(table.height, dtype=np.intp)
    for n_train, rows in rows_by_n_train.items():
        if trials is None:
            own_ids = None if ids is None else ids.gather(rows)
            splits[rows] = splits_of_rows(len(rows), replace(place, n_train=n_train), context, own_ids)
        else:
            experiment = target.experiment(n_train)
            _check_trials(trials[rows], rows, experiment, table)
            splits[rows] = target.first_split(experiment) + trials[rows] - 1
    return splits


def _trial_numbers(table: Table, index: int, place: Place, context: Context) -> Ints | None:
    """Each row's trial from 1. A column that has all the trials may count them from 0, or name them."""
    values = table.column(index).drop_nulls().unique()
    numbers = {whole_number(value) for value in values}
    has_all = any(len(values) == experiment.trials > 1 for experiment in context.target.experiments)
    if has_all and (None in numbers or numbers == set(range(len(values)))):
        return trials_of_rows(table, [index]) + 1
    trials = _split_numbers(table, index, "trial", flag=context.options.trial)
    return None if trials is None else trials + 1 - place.first_trial


def _split_numbers(table: Table, index: int | None, what: str, *, flag: int | None) -> Ints | None:
    """The numbers in a column of N_train or trial, if there is one. They must agree with the flag."""
    if index is None:
        return None
    numbers = table.whole_numbers(index, what)
    if flag is not None and (numbers != flag).any():
        row = int((numbers != flag).argmax())
        raise TaxoboardError(f"{table.where(row)} is for {what} {numbers[row]}, but the flag says {flag}.")
    return numbers


def _check_trials(trials: Ints, rows: Ints, experiment: Experiment, table: Table) -> None:
    """Refuse the first of some rows whose trial the experiment does not have."""
    is_outside = (trials < 1) | (trials > experiment.trials)
    if is_outside.any():
        first = is_outside.argmax()
        with naming(table.where(rows[first])):
            raise no_such_trial(experiment, int(trials[first]))
