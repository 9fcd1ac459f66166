"""Warns of answers that are valid, but would score far better if read another way."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import NONE, Bools, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.predictions import Answers
from taxoboard.core.splits import Experiment
from taxoboard.errors import quote
from taxoboard.readers.matching.target import Target
from taxoboard.readers.predictions.slots import PartAnswers


def misreadings(answers: Answers, key: AnswerKey, target: Target, parts: Sequence[PartAnswers]) -> list[str]:
    """A warning for each sign that one experiment's answers were misread."""
    if key.truth is None:
        return []
    judge = _Judge(key.truth.category, key.rows, len(target.categories))
    accuracy = judge.accuracy(answers.first)
    warnings = []

    if answers.confidence is None and len(target.categories) > 2:
        later = [judge.accuracy(answers.ranked[:, rank]) for rank in range(1, answers.ranked.shape[1])]
        if _look_unsorted(accuracy, later, judge):
            warnings.append(
                f"its ranked labels look unsorted: the first is right for {accuracy:.1%} of items, and a "
                f"later one for {sum(later):.1%}. It is scored as given; put the best first."
            )

    if accuracy > 1 - 1e-9 and any(part.may_be_truth for part in parts):
        warnings.append(
            "every answer is right. If that column is the truth, name another with --label-column."
        )

    if accuracy < 0.5:
        has_ids = all(part.has_ids for part in parts)
        readings = _other_readings(answers.first, key.experiment, target, has_ids=has_ids)
        accuracy_by_cause = {cause: judge.accuracy(predicted) for cause, predicted in readings}
        cause = max(accuracy_by_cause, key=lambda cause: accuracy_by_cause[cause])
        best = accuracy_by_cause[cause]
        if best > 2 * accuracy and judge.beats(best, max(accuracy, judge.chance)):
            warnings.append(
                f"its accuracy is {accuracy:.1%}, but would be {best:.1%} {cause}. It is scored as given."
            )
    return warnings


class _Judge:
    """Scores readings of some answers. It sees only the rows that are scored, so no other label leaks."""

    def __init__(self, truth: Ints, is_scored: Bools, category_count: int) -> None:
        self.chance = 1 / category_count
        self._truth = truth
        self._scored_rows = np.flatnonzero(is_scored)
        # Each category counts the same, as in the score.
        sizes = np.bincount(truth)
        self._weights = 1 / (np.maximum(sizes, 1) * np.count_nonzero(sizes))
        self._effective_size = 1 / (sizes * self._weights**2).sum()

    def accuracy(self, predicted: Ints) -> float:
        is_right = predicted[self._scored_rows] == self._truth
        return float(self._weights[self._truth[is_right]].sum())

    def beats(self, higher: float, lower: float) -> bool:
        """Whether one accuracy exceeds another beyond noise; or, on a handful of items, by a mile."""
        noise = math.sqrt((higher + lower) / self._effective_size)
        return higher - lower > min(3 * noise, 0.45)


def _look_unsorted(first: float, later: Sequence[float], judge: _Judge) -> bool:
    """Whether the accuracies of the first rank and of the later ones say that the best is not first."""
    if not later:
        return False
    if judge.beats(max(later), max(first, judge.chance)):
        return True
    # A method that finds the truth among five of many categories mostly has it first.
    chance_of_any = judge.chance * (len(later) + 1)
    finds_the_truth = first + sum(later) > max(0.7, 10 * chance_of_any)
    return finds_the_truth and judge.beats(0.8 * sum(later), first)


def _other_readings(
    predicted: Ints, experiment: Experiment, target: Target, *, has_ids: bool
) -> Iterator[tuple[str, Ints]]:
    """Each thing that the entrant may have meant, and the answers as they would then be."""
    board_order = np.arange(len(target.categories))
    for cause, order in _other_orders(target.categories).items():
        if not np.array_equal(order, board_order):
            yield cause, np.append(order, NONE)[predicted]  # NONE, as an index, finds itself at the end
    if not has_ids:
        moved = np.empty_like(predicted)
        for start, items in zip(experiment.starts[:-1], experiment.test, strict=True):
            moved[start + target.in_id_order(items)] = predicted[start : start + len(items)]
        yield "if its rows are in order of id: add --row-order id", moved


def _other_orders(categories: Categories) -> dict[str, list[int] | Ints]:
    """The category at each position, for each way in which the entrant may have counted."""
    positions = np.arange(len(categories))
    orders: dict[str, list[int] | Ints] = {
        "if its positions follow natural order, 2 before 10: add --class-order natural": (
            categories.natural_order
        ),
        "if its positions follow text order, 10 before 2: add --class-order text": categories.text_order,
        "if its positions follow timm's order: add --class-order timm": categories.timm_order,
        "if its positions are shifted by one: add --index-base 1": positions - 1,
        "if its positions are shifted by one the other way: is a category missing from your list?": (
            positions + 1
        ),
    }
    if len(categories) == 2:
        orders[f"if its categories are swapped: the second is {quote(categories.ids[1])}"] = [1, 0]
    return orders
