"""Finds the slot of each row of answers: its split, and its item within that split's test list."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import Problems, TaxoboardError, count, few, quote
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.id_matcher import AMBIGUOUS
from taxoboard.readers.matching.label_matcher import Coding
from taxoboard.readers.matching.positions import UNKNOWN
from taxoboard.readers.matching.target import NO_SLOT, Context, Target


@dataclass(frozen=True, eq=False, kw_only=True)
class PartAnswers:
    """The answers of one part in its own order, with the slot of each."""

    name: str
    slots: Ints
    """The slot of each row, or NO_SLOT for a row already complained of."""
    answers: Answers | None
    """None if they could not be read; the slots still tell what else is missing."""
    lines: Ints
    """Where each row stands in its file, from 1."""
    unit: str
    """What messages call a row, such as "line"."""
    has_ids: bool
    layout: str
    """Where the answers were found, in words."""
    coding: Coding
    is_ranking: bool
    """Whether the order of its ranked labels is the entrant's own, with no scores to vouch for it."""
    may_be_truth: bool
    """Whether what was taken for the answers may be the true labels."""
    own_truth: Ints | None = None
    """The true label that each row itself gives, if it has such a column."""

    @property
    def understood(self) -> str:
        """How the part was understood, for its entrant."""
        has_probabilities = self.answers is not None and self.answers.confidence is not None
        return f"{self.layout}; with probabilities" if has_probabilities else self.layout

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"


def splits_of_rows(height: int, place: Place, target: Target, *, has_ids: bool) -> Ints:
    """The split of each row of a part with no column for its trial."""
    experiment = target.experiment(place.n_train)
    if place.trial is not None:
        return np.full(height, target.split(experiment, place.trial))
    if experiment.trials == 1:
        return np.full(height, target.first_split(experiment))
    if not has_ids and height == len(experiment.items):  # all trials, end to end
        return target.first_split(experiment) + experiment.row_trials
    raise TaxoboardError(
        f"it does not say which of the {experiment.trials} trials its {count(height, 'row')} are for. "
        "Add a column trial, or send a file for each with the number in its name (trial1)."
    )


def slots_by_id(
    ids: pl.Series,
    splits: Ints,
    target: Target,
    problems: Problems,
    *,
    lines: Ints,
    unit: str,
    has_truth: bool = False,
) -> Ints:
    """The slot of each row with an id. The rows that have none get NO_SLOT, and add to `problems`."""
    items = target.ids.code(ids)
    is_item = items >= 0
    slots = np.where(is_item, target.slots[splits, np.maximum(items, 0)], NO_SLOT)

    def complain(rows: Ints, cause: str, remedy: str) -> None:
        examples = few([ids[int(row)] or "" for row in rows[:3]], total=len(rows))
        problems.add(f"{unit} {lines[rows[0]]}: {count(len(rows), 'id')} {cause}: {examples}. {remedy}")

    unknown = np.flatnonzero(items == UNKNOWN)
    if len(unknown):
        remedy = f"Its ids are like {quote(target.id_of_slot(0))}; leave out a column that is no id."
        if has_truth:
            remedy = "It has a truth of its own, which is for other items than the labels: evaluate it alone."
        complain(unknown, "not on this board", remedy)
    ambiguous = np.flatnonzero(items == AMBIGUOUS)
    if len(ambiguous):
        complain(ambiguous, "matching several items", "Give each id whole, with its folder.")
    untested = np.flatnonzero(is_item & (slots == NO_SLOT))
    if len(untested):
        cause = f"not in their split's test list, starting with {target.name_of(splits[untested[0]])}"
        complain(untested, cause, "The kit has the lists.")
    return slots


def slots_by_order(splits: Ints, width: int, context: Context) -> Ints:
    """The slots of rows with no ids, which follow each split's test list. `width` is for a message."""
    target = context.target
    slots = np.empty(len(splits), dtype=np.intp)
    for split in np.unique(splits).tolist():
        experiment, trial = target.splits[split]
        items = experiment.test[trial]
        rows = np.flatnonzero(splits == split)
        if len(rows) != len(items):
            problem = (
                f"it has no ids and {count(len(rows), 'row')}, but {target.name_of(split)} has "
                f"{count(len(items), 'item')}. Give one row for each, in order."
            )
            if width > 1:
                size = len(target.categories)
                problem += f" As a confusion matrix it would be {size} × {size}, not {len(splits)} × {width}."
            raise TaxoboardError(problem)
        order = target.in_id_order(items) if context.options.row_order == "id" else np.arange(len(items))
        slots[rows] = target.starts[split] + order
    return slots
