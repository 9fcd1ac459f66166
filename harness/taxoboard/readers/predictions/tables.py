"""Answers from a table: labels, ranked labels or scores, with or without ids."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.arrays import TOP, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import Problems, TaxoboardError, count, naming
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.arrays import has_repeats
from taxoboard.readers.predictions.label_columns import NAME_THE_LABELS
from taxoboard.readers.predictions.roles import Roles, assign_roles, is_frame_index
from taxoboard.readers.predictions.rows import Rows, slots_by_id, slots_by_order, splits_of_rows
from taxoboard.readers.predictions.scores import answers_from_scores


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
    answers = None
    with problems.collecting():
        if roles.score_categories is None:
            answers = Answers(_ranked_labels(table, roles, context))
        else:
            scores = table.numbers(roles.answers)
            answers = answers_from_scores(scores, roles.score_categories, table.lines, part.name, context)

    ids = None if roles.ids is None else table.column(roles.ids)
    if part.ids is not None and len(part.ids) == table.height:
        ids = pl.Series(part.ids, dtype=pl.String)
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
    told = ids is not None, roles.describe(table), roles.may_be_truth
    return Rows(part.name, slots, answers, table.lines, table.unit, *told)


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
    splits = np.empty(table.height, dtype=np.intp)
    for n_train in [place.n_train] if n_trains is None else pl.Series(n_trains).unique().sort().to_list():
        rows = np.arange(table.height) if n_trains is None else np.flatnonzero(n_trains == n_train)
        if trials is None:
            splits[rows] = splits_of_rows(len(rows), Place(n_train, place.trial), target, has_ids=has_ids)
            continue
        experiment, own = target.experiment(n_train), trials[rows]
        for extreme in (own.argmin(), own.argmax()):
            with naming(table.where(rows[extreme])):
                target.split(experiment, int(own[extreme]))
        splits[rows] = target.first_split(experiment) + own - 1
    return splits


def _ranked_labels(table: Table, roles: Roles, context: Context) -> Ints:
    ranks = [table.column(index) for index in roles.answers[:TOP]]
    if len(ranks) == 1 and _holds_lists(table.sample(roles.answers[0]), context.labels):
        ranks = _spread(ranks[0], context.labels)

    def where(label: str) -> str:
        return table.first(next(rank == label for rank in ranks if (rank == label).any()))

    problems = Problems()
    if ranks[0].has_nulls() and not context.options.allow_none:
        problems.add(
            f"{table.first(ranks[0].is_null())}: no prediction in {count(ranks[0].null_count(), 'row')}. "
            "If an empty cell means none of the categories, add --allow-none."
        )
    with problems.collecting():
        ranked = context.labels.code(pl.concat(ranks), where).reshape(len(ranks), -1).T
    problems.raise_any()
    if roles.may_be_truth and len(roles.answers) > 1 and has_repeats(ranked):
        remedy = f"{NAME_THE_LABELS} If they are scores, give --kind scores."
        raise columns.ambiguous(table, roles.answers, "the predictions", remedy)
    return ranked


def _holds_lists(sample: Sequence[str], labels: LabelMatcher) -> bool:
    def is_list(cell: str) -> bool:
        if labels.could_be(cell):
            return False
        tokens = _tokens(cell)
        # 0,93 is a number with a decimal comma.
        return cell[0] in "[(" or (len(tokens) > 1 + is_number(cell) and labels.could_be(tokens[0]))

    return 2 * sum(map(is_list, sample)) > len(sample)


def _tokens(cell: str) -> list[str]:
    """`3 10 7`, `[ 3 10  7]` and `['sea lion', 'seal']` as their labels."""
    inner = re.sub(r"^(?:tensor\(|array\()?[\[(]|[\])]\)?$", "", cell)
    if quoted := re.findall(r"'([^']*)'|\"([^\"]*)\"", inner) if inner.lstrip()[:1] in ("'", '"') else []:
        return [single or double for single, double in quoted]
    tokens = re.split(r"[,;|]" if re.search(r"[,;|]", inner) else r"\s", inner)
    return list(filter(None, map(str.strip, tokens)))


def _spread(column: pl.Series, labels: LabelMatcher) -> list[pl.Series]:
    lists = [[] if cell is None else [cell] if labels.knows(cell) else _tokens(cell) for cell in column]
    ranks = range(min(TOP, max(1, *map(len, lists))))
    return [
        pl.Series([each[rank] if rank < len(each) else None for each in lists], dtype=pl.String)
        for rank in ranks
    ]
