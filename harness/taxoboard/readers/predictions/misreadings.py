"""Warns of answers that are valid, but would score far better if read another way."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import NONE, Ints
from taxoboard.core.predictions import Answers
from taxoboard.core.splits import Experiment
from taxoboard.errors import quote
from taxoboard.readers.matching.target import Target
from taxoboard.readers.predictions.rows import Rows


def misreadings(answers: Answers, key: AnswerKey, target: Target, parts: Sequence[Rows]) -> list[str]:
    """Only the rows that are scored are looked at, so that no other label leaks."""
    if key.truth is None:
        return []
    known = slice(None) if key.rows.all() else np.flatnonzero(key.rows)
    truth, chance = key.truth.category, 1 / len(target.categories)
    sizes = np.bincount(truth)
    # Each category counts the same, as in the score.
    weights = 1 / (np.maximum(sizes, 1) * np.count_nonzero(sizes))
    items = 1 / (sizes * weights**2).sum()

    def share_right(predicted: Ints) -> float:
        return float(weights.take(truth.compress(predicted[known] == truth)).sum())

    def beats(other: float, given: float) -> bool:
        # Beyond noise; or, on a handful of items, by a mile.
        return other - given > min(3 * math.sqrt((other + given) / items), 0.45)

    found, given = [], share_right(answers.first)
    later = [share_right(answers.ranked[:, rank]) for rank in range(1, answers.ranked.shape[1])]
    # A method that finds the truth among five of many categories mostly has it first.
    diffuse = given + sum(later) > max(0.7, 10 * chance * (len(later) + 1)) and beats(0.8 * sum(later), given)
    if (
        later
        and answers.confidence is None
        and len(target.categories) > 2
        and (beats(max(later), max(given, chance)) or diffuse)
    ):
        found.append(
            f"its ranked labels look unsorted: the first is right for {given:.1%} of items, and a later one "
            f"for {sum(later):.1%}. It is scored as given; put the best first."
        )
    if any(part.may_be_truth for part in parts) and given > 1 - 1e-9:
        found.append("every answer is right. If that column is the truth, name another with --label-column.")
    if given < 0.5:
        readings = _other_readings(answers.first, key.experiment, target, all(part.has_ids for part in parts))
        best, cause = max(
            ((share_right(other), cause) for other, cause in readings), key=lambda each: each[0]
        )
        if best > 2 * given and beats(best, max(given, chance)):
            found.append(
                f"its accuracy is {given:.1%}, but would be {best:.1%} {cause}. It is scored as given."
            )
    return found


def _other_readings(
    given: Ints, experiment: Experiment, target: Target, has_ids: bool
) -> Iterator[tuple[Ints, str]]:
    categories = target.categories
    positions = np.arange(len(categories))
    orders: list[tuple[list[int] | Ints, str]] = [
        (
            categories.natural_order,
            "if its positions follow natural order, 2 before 10: add --class-order natural",
        ),
        (categories.text_order, "if its positions follow text order, 10 before 2: add --class-order text"),
        (categories.timm_order, "if its positions follow timm's order: add --class-order timm"),
        (positions - 1, "if its positions are shifted by one: add --index-base 1"),
        (
            positions + 1,
            "if its positions are shifted by one the other way: is a category missing from your list?",
        ),
    ]
    if len(categories) == 2:
        orders.append(([1, 0], f"if its categories are swapped: the second is {quote(categories.ids[1])}"))
    for order, cause in orders:
        if not np.array_equal(order, positions):
            yield np.append(order, NONE).take(given), cause
    if not has_ids:
        moved = np.empty_like(given)
        for start, items in zip(experiment.starts, experiment.test, strict=False):
            moved[start + target.in_id_order(items)] = given[start : start + len(items)]
        yield moved, "if its rows are in order of id: add --row-order id"
