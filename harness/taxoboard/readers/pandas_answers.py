"""Matches answers from pandas with the labels, by their index or by their order."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from taxoboard.core.arrays import Ints
from taxoboard.core.predictions import Answers, Runs
from taxoboard.errors import TaxoboardError, naming
from taxoboard.options import ReadOptions
from taxoboard.readers.benchmark.labelled_items import Items
from taxoboard.readers.benchmark.pandas_index import answers_for_repeats
from taxoboard.readers.formats.objects import has_default_index, is_pandas, with_explicit_index
from taxoboard.readers.interface import Interface
from taxoboard.readers.matching.target import Target
from taxoboard.readers.predictions.evidence import Judge
from taxoboard.readers.predictions.misreadings import OtherReading, refuse_if_better
from taxoboard.readers.submission import ReadSubmission, read_submission


def aligned(answers: Any, labels: Any, items: Items) -> Any:
    """The answers. An unnamed index from pandas places the rows if it names the labels', or else goes."""
    if isinstance(answers, Runs):
        return Runs(aligned(run, labels, items) for run in answers.answers)
    if isinstance(answers, list | tuple) and answers and all(map(is_pandas, answers)):  # one for each split
        is_indexed = not items.dataset.numbered and not all(map(has_default_index, answers))
        return [
            part.set_axis(part.index.to_numpy()) if is_indexed else part.reset_index(drop=True)
            for part in answers
        ]
    if not is_pandas(answers):
        return answers
    if items.are_repeated:
        answers = answers_for_repeats(answers, labels.index)
    if items.dataset.numbered and is_pandas(labels) and answers.index.equals(labels.index):
        return answers.reset_index(drop=True)
    if answers.index.names != [None]:
        return answers
    if not items.dataset.numbered:
        return with_explicit_index(answers)
    if is_pandas(labels) and has_default_index(labels) and _is_shuffled(answers):
        answers = answers.sort_index()
    return answers.reset_index(drop=True)


def _is_shuffled(answers: Any) -> bool:
    """Whether a pandas object's index is 0, 1, 2 … in another order."""
    return not has_default_index(answers) and set(answers.index) == set(range(len(answers)))


def check_rows_are_matched(
    reading: ReadSubmission, answers: Any, labels: Any, target: Target, options: ReadOptions, name: str
) -> None:
    """Refuse answers from pandas whose index and order disagree, unless the labels bear out the one used."""
    has_plain_index = is_pandas(answers) and answers.index.names == [None]
    if options.as_given or not has_plain_index or list(target.benchmark.keys) != [None]:
        return
    (given,) = reading.predictions.values()
    if not isinstance(given, Answers) or len(given.ranked) != len(target.item_ids):  # a matrix, or runs
        return
    with naming(name):
        if not has_default_index(answers):
            _check_index_fits(given.first, answers, target, options)
        elif is_pandas(labels) and len(labels) == len(answers) and _is_shuffled(labels):
            _check_order_fits(given.first, answers.loc[labels.index], target, options)


def _check_index_fits(given: Ints, answers: Any, target: Target, options: ReadOptions) -> None:
    """Refuse answers that fit far better by their order than by their index, or the other way."""
    other_ways = {"in the order of the labels": ("reset_index(drop=True)", answers)}
    if _is_shuffled(answers):
        other_ways["numbered by its index"] = ("sort_index().reset_index(drop=True)", answers.sort_index())
    readings = [
        OtherReading(f"its rows are {way}", f"give its .{call}", other)
        for way, (call, rows) in other_ways.items()
        if (other := _read_in_order(rows, target, options)) is not None
    ]
    refuse_if_better(readings, given, Judge(target.benchmark.keys[None]), Interface.PYTHON)


def _check_order_fits(given: Ints, by_index: Any, target: Target, options: ReadOptions) -> None:
    """Refuse answers numbered 0, 1, 2 … beside shuffled labels, unless their order is plainly the labels'."""
    other = _read_in_order(by_index, target, options)
    if other is None or np.array_equal(other, given):
        return
    if not Judge(target.benchmark.keys[None]).prefers(given, other):
        raise TaxoboardError(
            "the labels are shuffled, but its index is still 0, 1, 2 … To match its rows by that, give its "
            ".loc[labels.index]; to keep their order, .to_numpy()."
        )


def _read_in_order(answers: Any, target: Target, options: ReadOptions) -> Ints | None:
    """The first answers, if the rows can be read as they stand, whatever their index."""
    with suppress(TaxoboardError):
        reading = read_submission(answers.reset_index(drop=True), target, replace(options, as_given=True))
        (entered,) = reading.predictions.values()
        if isinstance(entered, Answers):
            return entered.first
    return None
