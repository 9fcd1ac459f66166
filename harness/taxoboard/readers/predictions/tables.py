"""Answers from a table: labels, ranked labels or scores, with or without ids."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.arrays import TOP, Floats, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import Problems, TaxoboardError, count, naming
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.label_columns import NAME_THE_LABELS
from taxoboard.readers.predictions.probabilities import describe_scores, with_confidences
from taxoboard.readers.predictions.ranks import holds_lists, is_no_ranking, note_unknown, spread
from taxoboard.readers.predictions.roles import Roles, assign_roles, is_frame_index
from taxoboard.readers.predictions.rows import Rows, slots_by_id, slots_by_order, splits_of_rows
from taxoboard.readers.predictions.scores import answers_from_scores
from taxoboard.readers.predictions.table_scores import (
    one_column_of_scores,
    read_confidences,
    with_scores_beside,
)


def with_numbered_header(table: Table, context: Context) -> Table:
    """pandas heads unnamed columns 0, 1, 2. Only the number of rows tells that from a row of answers."""
    lengths = context.target.row_counts
    if table.header is not None or table.height in lengths or table.height - 1 not in lengths:
        return table
    top = [cell or "" for cell in table.top(1)[0]]
    names_all = len(set(top)) == len(context.target.categories) and all(map(context.labels.knows, top))
    is_header = names_all or top == [str(number) for number in range(table.width)]
    return replace(table.from_row(1), header=tuple(top)) if is_header else table


def read_table_answers(part: Part, table: Table, place: Place, context: Context, problems: Problems) -> Rows:
    roles = assign_roles(table, context)
    ids = None if roles.ids is None else table.column(roles.ids)
    if part.ids is not None and len(part.ids) == table.height:
        ids = pl.Series(part.ids, dtype=pl.String)
    if (kept := context.target.scored_rows(table.height, ids)) is not None and len(kept):
        table, ids = table.in_order(kept), None if ids is None else ids.gather(kept)
    answers = None
    with problems.collecting():
        answers = _answers(table, roles, part.name, context)

    splits = _splits(table, roles, place, context, has_ids=ids is not None)
    if ids is None:
        slots = slots_by_order(splits, table.width, context)
    else:
        slots, complaints = slots_by_id(ids, splits, table.lines, table.unit, context.target)
        problems.found += complaints
        if _may_be_row_numbers(table, roles, context) and (np.diff(slots) < 0).any():
            problems.add(
                "its unnamed first column could be ids, or just row numbers. "
                "Head it `id`, or save with index=False."
            )
    told = ids is not None, roles.describe(table) + describe_scores(answers), roles.may_be_truth
    return Rows(part.name, slots, answers, table.lines, table.unit, *told)


def _answers(table: Table, roles: Roles, name: str, context: Context) -> Answers:
    if roles.score_categories is not None:
        scores = table.numbers(roles.answers)
        return answers_from_scores(scores, roles.score_categories, table.lines, name, context)
    pair = one_column_of_scores(table, roles.answers[0], context) if len(roles.answers) == 1 else None
    if pair is not None:
        return answers_from_scores(pair, np.arange(2), table.lines, name, context)
    ranked, confidences = _ranked_labels(table, roles, context)
    note_unknown(ranked[:, 0], name, context)
    if roles.scores_beside is not None and ranked.shape[1] == 1:
        with suppress(TaxoboardError):
            return with_scores_beside(ranked, table, *roles.scores_beside, context)
    if confidences is None:
        return Answers(ranked)
    return with_confidences(ranked, confidences, table, roles.confidences[0], name, context)


def _may_be_row_numbers(table: Table, roles: Roles, context: Context) -> bool:
    guessed = context.options.id_column is None and roles.ids == 0
    return guessed and is_frame_index(table, 0) and table.counts_from(0, 0)


def _splits(table: Table, roles: Roles, place: Place, context: Context, *, has_ids: bool) -> Ints:
    """The split of each row."""
    target, options = context.target, context.options
    if roles.n_train is None and roles.trial is None:
        return splits_of_rows(table.height, place, target, has_ids=has_ids)

    def given(index: int | None, flag: int | None, what: str) -> Ints | None:
        numbers = None if index is None else table.whole_numbers(index, what)
        if numbers is not None and flag is not None and (numbers != flag).any():
            row = int((numbers != flag).argmax())
            raise TaxoboardError(
                f"{table.where(row)} is for {what} {numbers[row]}, but the flag says {flag}."
            )
        return numbers

    n_trains = given(roles.n_train, options.n_train, "N_train")
    trials = given(roles.trial, options.trial, "trial")
    splits = np.zeros(table.height, dtype=np.int32)
    for n_train in [place.n_train] if n_trains is None else pl.Series(n_trains).unique().sort().to_list():
        own = np.full(table.height, True) if n_trains is None else n_trains == n_train
        if trials is None:
            splits[own] = splits_of_rows(int(own.sum()), Place(n_train, place.trial), target, has_ids=has_ids)
            continue
        experiment = target.experiment(n_train)
        for row in np.flatnonzero(own & ((trials < 1) | (trials > experiment.trials)))[:1]:
            with naming(table.where(row)):
                target.split(experiment, int(trials[row]))  # refuses
        splits += own * (trials + (target.first_split(experiment) - 1))
    return splits


def _ranked_labels(table: Table, roles: Roles, context: Context) -> tuple[Ints, Floats | None]:
    ranks, confidences = [table.column(index) for index in roles.answers], None
    if len(ranks) == 1 and holds_lists(table.sample(roles.answers[0]), context.labels):
        ranks = spread(ranks[0], context.labels)
    if roles.confidences:
        with suppress(TaxoboardError):  # text in that column does not spoil the labels
            confidences = read_confidences(table, roles.confidences, len(ranks))
    ranks = ranks[:TOP] if confidences is None else ranks

    def where(label: str) -> str:
        return table.first(next(rank == label for rank in ranks if (rank == label).any()))

    problems = Problems()
    if ranks[0].has_nulls() and not (context.options.allow_none or context.options.unknown_as_none):
        problems.add(
            f"{table.first(ranks[0].is_null())}: no prediction in {count(ranks[0].null_count(), 'row')}. "
            "If an empty cell means none of the categories, add --allow-none."
        )
    with problems.collecting():
        ranked = context.labels.code(pl.concat(ranks), where).reshape(len(ranks), -1).T
    problems.raise_any()
    if roles.may_be_truth and len(roles.answers) > 1 and is_no_ranking(ranked):
        remedy = f"{NAME_THE_LABELS} If they are scores, give --kind scores."
        raise columns.ambiguous(table, roles.answers, "the predictions", remedy)
    return ranked, confidences
