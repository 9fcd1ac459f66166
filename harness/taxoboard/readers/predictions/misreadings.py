"""Refuses answers that are valid, but that the labels show to be misread. It says which reading fits.

Nothing that a name or an option settles is doubted, and `as_given` settles everything. `positive` settles
nothing, since it is often given for the sake of sensitivity alone.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, NoReturn

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import NONE, Array, Ints, is_ascending, recoded
from taxoboard.core.predictions import Answers
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, count, few, quote
from taxoboard.readers.formats.numbers import whole_number
from taxoboard.readers.interface import Interface
from taxoboard.readers.matching.label_matcher import Coding
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.evidence import BY_CHANCE, FAR_BETTER, Judge
from taxoboard.readers.predictions.slots import PartAnswers

_ORDERS = {
    "natural": "natural order, 2 before 10",
    "text": "text order, 10 before 2",
    "timm": "timm's order",
}
_LONGEST_ORDER_SHOWN = 100
_MOST_CORRECTED_WITH_IDS = 1 / 3
_MOST_CORRECTED_WITHOUT_IDS = 0.05
"""The share of a file's own labels that may differ from ours, as after corrections, and not its order."""


class OtherReading(NamedTuple):
    """Another reading of some answers."""

    condition: str
    """What would have to be so, as in "its rows are in order of id"."""
    remedy: str
    answers: Ints


def check_reading(
    answers: Answers,
    own_truth: Ints | None,
    key: AnswerKey,
    parts: Sequence[PartAnswers],
    name: str,
    context: Context,
) -> None:
    """Raise if one experiment's answers were misread. `own_truth` is the labels that stood beside them."""
    if key.truth is None or context.options.as_given:
        return
    judge = Judge(key)
    category_count = len(context.target.categories)
    has_ids = all(part.has_ids for part in parts)
    codings = {part.coding for part in parts}
    coding = codings.pop() if len(codings) == 1 else Coding.NAMES

    if own_truth is not None:
        _check_own_truth(own_truth, judge, name, context, has_ids=has_ids)
    if any(part.may_be_truth for part in parts) and judge.disagreement(answers.first)[0] == 0:
        raise TaxoboardError(
            "every label in it is right, so those may be the truth, with the answers in another column. "
            f"Name the answers' column with {context.option('label_column')}."
        )
    if category_count == 2:
        _check_not_swapped(answers, coding, judge, context)
    if judge.accuracy(answers.first) > 1 - FAR_BETTER:
        return

    readings = list(_other_countings(answers.first, coding, context))
    if answers.ranked.shape[1] > 1 and all(part.is_ranking for part in parts):
        readings += _other_ranks(answers.ranked, judge, category_count)
    is_in_order_of_id = key.benchmark.dataset.numbered and all(map(is_ascending, key.experiment.test))
    if not has_ids and context.options.row_order == "board" and not is_in_order_of_id:
        readings.append(_rows_in_order_of_id(answers.first, key.experiment, context))
    if not has_ids and len(parts) == 1 and key.experiment.tests_items_once:
        readings.append(_rows_in_other_order(answers.first, key.experiment, parts[0]))
    if _is_order_open(coding, context) and category_count > 2:
        readings += _other_orders(answers.first, judge, context)
    refuse_if_better(readings, answers.first, judge, context.interface)


def _rows_in_other_order(given: Ints, experiment: Experiment, part: PartAnswers) -> OtherReading:
    """The answers if rows that were taken to follow the items follow the splits, or the other way round."""
    by_item = np.argsort(experiment.items)
    if part.follows_items:
        remedy = "give each split's answers apart, or add a column trial"
        return OtherReading("its rows are the splits' answers end to end", remedy, given[by_item])
    return OtherReading(
        "its rows follow the items, and not the splits", "give each row its id", given[np.argsort(by_item)]
    )


def refuse_if_better(
    readings: Sequence[OtherReading], given: Ints, judge: Judge, interface: Interface
) -> None:
    """Raise if any of them is to be preferred. It names the first that fits about as well as the best."""
    preferred = [reading for reading in readings if judge.prefers(reading.answers, given)]
    if not preferred:
        return
    accuracies = [judge.accuracy(reading.answers) for reading in preferred]
    best = next(place for place, accuracy in enumerate(accuracies) if accuracy >= 0.9 * max(accuracies))
    figures = f"its accuracy is {judge.accuracy(given):.1%}, but would be {accuracies[best]:.1%}"
    _refuse(figures, preferred[best].condition, preferred[best].remedy, interface)


def _refuse(figures: str, condition: str, remedy: str, interface: Interface) -> NoReturn:
    raise TaxoboardError(
        f"{figures} if {condition}. If so, {remedy}. "
        f"If the method really is that wrong, add {interface.option('as_given', True)}."
    )


def _check_own_truth(own_truth: Ints, judge: Judge, name: str, context: Context, *, has_ids: bool) -> None:
    differing, share = judge.disagreement(own_truth)
    if not differing:
        return
    fault = f"its own truth is not that of the labels in {count(differing, 'row')}"
    most_corrected = _MOST_CORRECTED_WITH_IDS if has_ids else _MOST_CORRECTED_WITHOUT_IDS
    if differing > 1 and share > most_corrected:
        cause = "are for other items" if has_ids else "are in another order, or for other items"
        raise TaxoboardError(
            f"{fault}, so its answers {cause}. Give each row the labels' id, or evaluate it alone, against "
            f"its own truth. If that column is wrong, add {context.option('as_given', True)}."
        )
    context.warnings.append(f"{name}: {fault}. It is scored against the labels.")


def _is_order_open(coding: Coding, context: Context) -> bool:
    """Whether the answers rest on an order of the categories that nobody has stated."""
    is_declared = context.options.class_order != "board" or context.target.conventions.order_is_declared
    return coding in (Coding.POSITIONS, Coding.COLUMNS) and not is_declared


def _check_not_swapped(answers: Answers, coding: Coding, judge: Judge, context: Context) -> None:
    """Raise if two categories are swapped. Accuracy may not show it, where all answers are the common one."""
    if coding is not Coding.LONE_COLUMN and not _is_order_open(coding, context):
        return
    scores = _scores_of_second(answers)
    other = 1 - context.positive
    by_chance = BY_CHANCE
    if coding is Coding.LONE_COLUMN and answers.confidence is not None:
        # A probability is on average about as large as its category is common.
        of_positive = answers.confidence[answers.ranked == context.positive].mean()
        misfit = abs(of_positive - judge.share_of(context.positive))
        if misfit > abs(of_positive - judge.share_of(other)) + FAR_BETTER:
            by_chance *= 10
    area = judge.reversed_auroc(scores, by_chance)
    if area is None:
        return

    ids = context.target.categories.ids
    figures = f"its AUROC is {area:.3f}, but would be {1 - area:.3f}"
    if coding is Coding.LONE_COLUMN:
        condition = f"its one column is for {quote(ids[other])}, and not {quote(ids[context.positive])}"
        remedy = f"add {context.option('positive', ids[other])}"
        if context.options.positive is not None:
            remedy = f"give the column for {quote(ids[context.positive])}, or one for each"
        _refuse(figures, condition, remedy, context.interface)
    swapped = _in_order(np.array([1, 0]), answers.first, context)
    _refuse(figures, swapped.condition, swapped.remedy, context.interface)


def _scores_of_second(answers: Answers) -> Array:
    """What ranks the rows by how likely they are of the second of two categories."""
    if answers.ranking_scores is None:
        return np.where(answers.first == NONE, 0.5, answers.first)
    return answers.ranking_scores[:, 1]


def _other_countings(given: Ints, coding: Coding, context: Context) -> Iterator[OtherReading]:
    """The answers in each order and from each base that an option can name, unless one has."""
    options = context.options
    categories = context.target.categories
    if coding in (Coding.NAMES, Coding.LONE_COLUMN) or (coding is Coding.NUMBERS and options.labels_are):
        return
    base = context.labels.base
    if coding is Coding.NUMBERS:
        numbers = [whole_number(category) for category in categories.ids]
        written = np.array([NONE if number is None else number for number in numbers])
    else:
        written = np.argsort(context.labels.order) + base
    named = np.flatnonzero(np.bincount(given + np.intp(1))[1:])
    answered = written[named]

    bases = [base] if coding is Coding.COLUMNS or options.index_base is not None else [base, 1 - base]
    orders = [None, *_ORDERS] if options.class_order == "board" else [None]
    for order, first in product(orders, bases):
        if ((answered < first) | (answered >= len(categories) + first)).any():
            continue
        conditions = []
        flags = []
        if order is not None:
            conditions.append(f"it follows {_ORDERS[order]}")
            flags.append(context.option("class_order", order))
        if first != base:
            conditions.append(f"its positions count from {first}")
            flags.append(context.option("index_base", first))
        counted = context.labels.order if order is None else context.labels.named_order(order)
        meanings = counted.take(written - first, mode="clip")
        if np.array_equal(meanings[named], named):
            continue
        condition = " and ".join(conditions) or "its numbers are positions"
        remedy = " and ".join(flags) or context.option("labels_are", "positions")
        yield OtherReading(condition, f"add {remedy}", recoded(given, meanings))


def _other_orders(given: Ints, judge: Judge, context: Context) -> Iterator[OtherReading]:
    """The answers in the order in which the labels first name the categories, and in that which fits best."""
    yield _in_order(judge.first_seen_order, given, context)
    fitted = judge.better_order(given)
    if fitted is not None:
        yield _in_order(fitted, given, context)


def _in_order(order: Ints, given: Ints, context: Context) -> OtherReading:
    ids = [context.target.categories.ids[category] for category in order]
    if len(ids) <= _LONGEST_ORDER_SHOWN:
        remedy = f"add {context.option('class_order', ids)}"
    else:
        remedy = f"list the method's categories in {context.option('class_order')}"
    return OtherReading(f"it follows the order {few(ids, shown=5)}", remedy, recoded(given, order))


def _other_ranks(ranked: Ints, judge: Judge, category_count: int) -> Iterator[OtherReading]:
    """The later ones of some ranked labels, in case the best does not come first."""
    remedy = "put the best first"
    for rank in range(1, ranked.shape[1]):
        yield OtherReading(f"its best label stands in place {rank + 1}", remedy, ranked[:, rank])

    # A method that mostly finds the truth among its best k of many categories has it first far more often
    # than 1 in √k. Lists shorter than five are judged as five, since near twins can halve an honest share.
    any_right = judge.with_any_right_one(ranked)
    by_luck = ranked.shape[1] / category_count
    most_if_sorted = math.sqrt(max(ranked.shape[1], 5)) * judge.accuracy(ranked[:, 0])
    if judge.accuracy(any_right) > max(0.7, 10 * by_luck, most_if_sorted):
        yield OtherReading("any of its ranked labels counted, so they look unsorted", remedy, any_right)


def _rows_in_order_of_id(given: Ints, experiment: Experiment, context: Context) -> OtherReading:
    moved = np.empty_like(given)
    for start, items in zip(experiment.starts[:-1], experiment.test, strict=True):
        moved[start + context.target.in_id_order(items)] = given[start : start + len(items)]
    return OtherReading("its rows are in order of id", f"add {context.option('row_order', 'id')}", moved)
