"""Finds the slot of each row of answers: its split, and its item within that split's test list."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import Problems, TaxoboardError, count, few, quote
from taxoboard.readers.formats.origins import Origins
from taxoboard.readers.interface import Interface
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
    origins: Origins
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
    follows_items: bool = False
    """Whether its rows were taken to follow the items, for want of ids and trials."""

    @property
    def understood(self) -> str:
        """How the part was understood, for its entrant."""
        has_probabilities = self.answers is not None and self.answers.confidence is not None
        return f"{self.layout}; with probabilities" if has_probabilities else self.layout


def splits_of_rows(height: int, place: Place, context: Context, ids: pl.Series | None) -> Ints:
    """The split of each row of a part with no column for its trial."""
    target = context.target
    experiment = target.experiment(place.n_train)
    first_split = target.first_split(experiment)
    if place.trial is not None:
        return np.broadcast_to(target.split(experiment, place.trial), height)
    if experiment.trials == 1:
        return np.broadcast_to(first_split, height)

    is_whole = height == len(experiment.items)
    if place.holds_splits and is_whole:
        return first_split + experiment.row_trials
    if ids is not None and experiment.tests_items_once:
        trial_of_item = np.zeros(len(target.item_ids), dtype=np.intp)
        trial_of_item[experiment.items] = experiment.row_trials
        return first_split + trial_of_item[np.maximum(target.ids.code(ids), 0)]
    could_follow_items = target.conventions.rows_follow_items and height == len(target.item_ids)
    if ids is None and is_whole and not could_follow_items:  # all trials, end to end
        return first_split + experiment.row_trials

    remedy = "Add a column trial, or send a file for each with the number in its name (trial1)."
    if context.interface is Interface.PYTHON:
        remedy = "Give a list with the answers of each, or add a column trial."
    if experiment.tests_items_once:
        remedy = f"One row for each tested item would be {len(experiment.items):,}. {remedy}"
    raise TaxoboardError(
        f"it does not say which of the {experiment.trials} trials its {count(height, 'row')} are for. "
        f"{remedy}"
    )


def follows_items(height: int, place: Place, target: Target) -> bool:
    """Whether rows with no ids and no column of trials answer each tested item once, in the items' order."""
    if not target.conventions.rows_follow_items or place.trial is not None or place.holds_splits:
        return False
    experiment = target.experiment(place.n_train)
    return experiment.tests_items_once and height == len(experiment.items)


def slots_by_item(place: Place, context: Context) -> Ints:
    """The slots of rows that follow the items."""
    target = context.target
    experiment = target.experiment(place.n_train)
    is_by_id = context.options.row_order == "id"
    order = target.in_id_order(experiment.items) if is_by_id else np.argsort(experiment.items)
    return np.asarray(target.starts[target.first_split(experiment)] + order)


def slots_by_id(
    ids: pl.Series,
    splits: Ints,
    target: Target,
    problems: Problems,
    *,
    origins: Origins,
    has_truth: bool = False,
) -> Ints:
    """The slot of each row with an id. The rows that have none get NO_SLOT, and add to `problems`."""
    items = target.ids.code(ids)
    is_item = items >= 0
    slots = np.where(is_item, target.slots[splits, np.maximum(items, 0)], NO_SLOT)

    def complain(rows: Ints, cause: str, remedy: str) -> None:
        examples = few([ids[int(row)] or "" for row in rows[:3]], total=len(rows))
        problems.add(f"{origins.where(rows[0])}: {count(len(rows), 'id')} {cause}: {examples}. {remedy}")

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
    slots = np.empty(len(splits), dtype=np.int32)
    for split, (experiment, trial) in enumerate(target.splits):
        items = experiment.test[trial]
        is_own = splits == split
        rows = int(np.count_nonzero(is_own))
        if not rows:
            continue
        if rows != len(items):
            problem = (
                f"it has no ids and {count(rows, 'row')}, but {target.name_of(split)} has "
                f"{count(len(items), 'item')}. Give one row for each, in order."
            )
            if width == len(items) and context.interface is Interface.PYTHON:
                problem += " If each row is a run, give them as Runs([...])."
            elif width > 1:
                size = len(target.categories)
                problem += f" As a confusion matrix it would be {size} × {size}, not {len(splits)} × {width}."
            raise TaxoboardError(problem)
        start = target.starts[split]
        if context.options.row_order == "id":
            slots[is_own] = start + target.in_id_order(items)
        else:
            slots[is_own] = np.arange(start, start + rows, dtype=np.int32)
    return slots
