"""Answers on their way from a file to their slots."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError, count, few, quote
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.hashing import UNKNOWN
from taxoboard.readers.matching.ids import AMBIGUOUS
from taxoboard.readers.matching.target import Context, Target


@dataclass(frozen=True, eq=False)
class Rows:
    """The answers of one part, in its own order."""

    name: str
    slots: Ints
    """The slot of each row, or −1 for a row already complained of."""
    answers: Answers | None
    """None if they could not be read; the slots still tell what else is missing."""
    lines: Ints
    unit: str
    has_ids: bool
    understood: str
    may_be_truth: bool = False

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"


def splits_of_rows(height: int, place: Place, target: Target, *, has_ids: bool) -> Ints:
    """The split of each row of a part with no column for its trial."""
    experiment = target.experiment(place.n_train)
    if place.trial is not None or experiment.trials == 1:
        return np.full(height, target.split(experiment, 1 if place.trial is None else place.trial))
    if not has_ids and height == len(experiment.items):
        return target.first_split(experiment) + experiment.row_trials
    raise TaxoboardError(
        f"it does not say which of the {experiment.trials} trials its {count(height, 'row')} are for. "
        "Add a column trial, or send a file for each with the number in its name (trial1)."
    )


def slots_by_id(
    ids: pl.Series, splits: Ints, lines: Ints, unit: str, target: Target
) -> tuple[Ints, list[str]]:
    """Each row's slot, and complaints about the rows that have none."""
    items = target.ids.code(ids)
    slots = target.slots.take(splits * np.intp(len(target.item_ids)) + items)
    slots[items < 0] = -1
    if slots.min() >= 0:
        return slots, []

    def complaint(rows: Ints, cause: str, remedy: str) -> str:
        listed = few([ids[int(row)] or "" for row in rows[:3]], len(rows))
        return f"{unit} {lines[rows[0]]}: {count(len(rows), 'id')} {cause}: {listed}. {remedy}"

    problems = []
    if len(rows := np.flatnonzero(items == UNKNOWN)):
        remedy = f"Its ids are like {quote(target.item_ids[0])}; leave out a column that is no id."
        problems.append(complaint(rows, "not on this board", remedy))
    if len(rows := np.flatnonzero(items == AMBIGUOUS)):
        problems.append(complaint(rows, "matching several items", "Give each id whole, with its folder."))
    if len(rows := np.flatnonzero((items >= 0) & (slots < 0))):
        cause = f"not in their split's test list, starting with {target.name_of(splits[rows[0]])}"
        problems.append(complaint(rows, cause, "`taxoboard kit` writes the lists."))
    return slots, problems


def slots_by_order(splits: Ints, width: int, context: Context) -> Ints:
    """The slots of rows with no ids, which follow each split's test list."""
    target, slots = context.target, np.empty(len(splits), dtype=np.intp)
    for split in np.unique(splits).tolist():
        experiment, trial = target.splits[split]
        items, rows = experiment.test[trial], splits == split
        if rows.sum() != len(items):
            size = len(target.categories)
            as_matrix = f" As a confusion matrix it would be {size} × {size}, not {len(splits)} × {width}."
            raise TaxoboardError(
                f"it has no ids and {count(int(rows.sum()), 'row')}, but {target.name_of(split)} has "
                f"{count(len(items), 'item')}. Give one row for each, in "
                f"order.{as_matrix if width > 1 else ''}"
            )
        by_id = context.options.row_order == "id"
        slots[rows] = target.starts[split] + (target.in_id_order(items) if by_id else np.arange(len(items)))
    return slots
