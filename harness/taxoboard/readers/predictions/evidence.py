"""Weighs whether another reading of some answers fits the labels far better than chance could make it."""

import math
from functools import cached_property

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import NONE, Array, Bools, Floats, Ints, recoded, sum_by

FAR_BETTER = 0.15
"""A gain in accuracy or AUROC below this is never taken for a misreading, unless it doubles the accuracy."""
BY_CHANCE = 1e-4
"""How often, at most, one other reading of a method that only guesses should seem to fit."""

_STANDARD_ERRORS = 3.72
"""The lead that chance gives so often."""
_FOLDS = 20
_MOST_PAIRS_COUNTED_EXACTLY = 5000


class Judge:
    """Compares readings of one experiment's answers. It sees the scored rows alone, so no other label leaks.

    The rows of one item, or of one category within one group, are one piece of evidence.
    """

    def __init__(self, key: AnswerKey) -> None:
        truth = key.as_scored.truth
        assert truth is not None
        self._is_scored = key.rows
        self._items = truth.item
        self._truth = truth.category.astype(np.intp, copy=False)
        self._groups = key.benchmark.dataset.groups
        self._category_count = len(key.benchmark.categories)
        self._sizes = truth.counts.sum(axis=0)
        self._row_weights = truth.weight  # each category counts the same, as in the score

    @cached_property
    def _rows(self) -> Ints:
        return np.flatnonzero(self._is_scored)

    def _scored(self, values: Array) -> Array:
        """The values of the scored rows."""
        return values if len(values) == len(self._truth) else values[self._rows]

    @cached_property
    def _units(self) -> Ints:
        """The piece of evidence that each scored row belongs to, numbered from 0."""
        owners = self._items if self._groups is None else self._groups.numbers(self._items)
        _, units = np.unique(owners * np.int64(self._category_count) + self._truth, return_inverse=True)
        return units

    @property
    def first_seen_order(self) -> Ints:
        """The categories in the order in which the labels first have them, and then any others."""
        by_item = self._truth[np.argsort(self._items, kind="stable")]
        mentions = np.concatenate([by_item, np.arange(self._category_count)])
        _, first_mentions = np.unique(mentions, return_index=True)
        return np.argsort(first_mentions)

    def accuracy(self, answers: Ints) -> float:
        return self._weight_of(self._is_right(answers))

    def with_any_right_one(self, ranked: Ints) -> Ints:
        """The first of each row's ranked answers, or a later one if that is right."""
        answers = ranked[:, 0].copy()
        is_found = (self._scored(ranked) == self._truth[:, None]).any(axis=1)
        answers[self._rows[is_found]] = self._truth[is_found]
        return answers

    def disagreement(self, labels: Ints) -> tuple[int, float]:
        """How many rows have other labels than these, and their share: of all rows, or of a mean category."""
        differs = ~self._is_right(labels) & (self._scored(labels) != NONE)
        return int(differs.sum()), max(float(differs.mean()), self._weight_of(differs))

    def prefers(self, rival: Ints, given: Ints) -> bool:
        """Whether the rival answers are far better than those given, and than guessing, beyond doubt."""
        if not self._is_far_better(rival, given):
            return False
        skill = self._beyond_chance(rival)
        return self._is_positive(skill) and self._is_positive(skill - self._beyond_chance(given))

    def better_order(self, given: Ints) -> Ints | None:
        """What each answer would have to mean, if some other order of the categories is to be preferred.

        The best of so many orders always fits well. So each fold of the rows is judged by the order that
        fits the folds before it.
        """
        answers = self._scored(given)
        if not self._leaves_room(answers):
            return None
        meanings = self._best_meanings(answers, self._truth)
        if not self._is_far_better(recoded(given, meanings), given):
            return None

        order_of_units = np.random.default_rng(0).permutation(self._units.max() + 1)
        folds = order_of_units[self._units] % _FOLDS
        rival = given.copy()
        for fold in range(1, _FOLDS):
            earlier = folds < fold
            meanings_so_far = self._best_meanings(answers[earlier], self._truth[earlier])
            rows = self._rows[folds == fold]
            rival[rows] = recoded(given[rows], meanings_so_far)
        return meanings if self.prefers(rival, given) else None

    def reversed_auroc(self, scores: Array, by_chance: float = BY_CHANCE) -> float | None:
        """The AUROC of the second of two categories' scores, if it is so low that they are the first's."""
        ranks = _ranks(self._scored(scores))
        unit_sizes = np.bincount(self._units)
        unit_ranks = _ranks(sum_by(self._units, ranks) / unit_sizes)
        is_second = sum_by(self._units, self._truth) > 0
        if is_second.all() or not is_second.any():
            return None
        area = _auroc(ranks, self._truth > 0)
        if area > 0.5 - FAR_BETTER or _chance_of_so_low(unit_ranks, is_second) > by_chance:
            return None
        return area

    def share_of(self, category: int) -> float:
        """The share of the scored rows that have this label."""
        return float(self._sizes[category] / len(self._truth))

    def _is_positive(self, gains: Floats) -> bool:
        """Whether the rows' gains sum to more than chance could give."""
        unit_gains = sum_by(self._units, gains)
        return bool(unit_gains.sum() > _STANDARD_ERRORS * np.linalg.norm(unit_gains))

    def _is_right(self, answers: Ints) -> Bools:
        return np.equal(self._scored(answers), self._truth)

    def _weight_of(self, rows: Bools) -> float:
        # Unlike `@`, this makes no copy of the marks as floats.
        return float(np.einsum("r,r", self._row_weights, rows))

    def _is_far_better(self, rival: Ints, given: Ints) -> bool:
        """Whether the rival gains much, and is right twice as often in the rows where the two differ."""
        rival_is_right = self._is_right(rival)
        given_is_right = self._is_right(given)
        won = self._weight_of(rival_is_right & ~given_is_right)
        lost = self._weight_of(given_is_right & ~rival_is_right)
        return won > 2 * lost and won - lost > min(FAR_BETTER, self._weight_of(given_is_right))

    def _beyond_chance(self, answers: Ints) -> Floats:
        """Each row's part in the agreement of answers and labels, beyond what their frequencies give.

        So nothing is gained by answering a commoner category.
        """
        answers = self._scored(answers).astype(np.intp)
        slots = self._category_count + 1  # NONE, as an index, finds the last
        label_shares = np.bincount(self._truth, minlength=slots) / len(answers)
        answer_shares = np.bincount(answers % slots, minlength=slots) / len(answers)
        expected = answer_shares[self._truth] + label_shares[answers] - label_shares @ answer_shares
        return np.asarray((answers == self._truth) - expected)

    def _leaves_room(self, answers: Ints) -> bool:
        """Whether any order could be far better: even one in which each category got its commonest answer."""
        true, _, sizes = self._cells(answers, self._truth)
        most_right = np.zeros(self._category_count)
        np.maximum.at(most_right, true, sizes)
        best_accuracy = np.mean(most_right / np.maximum(self._sizes, 1), where=self._sizes > 0)
        accuracy = self._weight_of(answers == self._truth)
        return bool(best_accuracy - accuracy > min(FAR_BETTER, accuracy))

    def _best_meanings(self, answers: Ints, truth: Ints) -> Ints:
        """A category for each answer, each once, that makes the most right. In a tie, one stays itself."""
        from scipy.sparse import csr_array, eye_array
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        size = self._category_count
        true, answered, sizes = self._cells(answers, truth)
        cells = (answered.astype(np.int32), true.astype(np.int32))
        fit = csr_array((2.0 * sizes, cells), shape=(size, size)) + eye_array(size)
        _, meanings = min_weight_full_bipartite_matching(fit, maximize=True)
        return np.asarray(meanings)

    def _cells(self, answers: Ints, truth: Ints) -> tuple[Ints, Ints, Ints]:
        """The label, the answer and the size of each filled cell of the confusion matrix."""
        is_answered = answers != NONE
        codes = truth[is_answered] * self._category_count + answers[is_answered]
        cells, sizes = np.unique(codes, return_counts=True)
        true, answered = np.divmod(cells, self._category_count)
        return true, answered, sizes


def _ranks(values: Array) -> Floats:
    """Ranks from 1, the same for equal values. SciPy's would take a second to import, for every entry."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2


def _auroc(ranks: Floats, is_positive: Bools) -> float:
    positives = int(is_positive.sum())
    return float((ranks[is_positive].mean() - (positives + 1) / 2) / (len(ranks) - positives))


def _chance_of_so_low(ranks: Floats, is_positive: Bools) -> float:
    """The p-value of Mann and Whitney's test. It makes no allowance for ties, which only raises it."""
    from scipy.stats import mannwhitneyu, norm

    positives = ranks[is_positive]
    negatives = ranks[~is_positive]
    pairs = len(positives) * len(negatives)
    if pairs <= _MOST_PAIRS_COUNTED_EXACTLY:
        return float(mannwhitneyu(positives, negatives, alternative="less", method="exact").pvalue)
    spread = math.sqrt((len(ranks) + 1) / (12 * pairs))
    return float(norm.cdf(_auroc(ranks, is_positive), loc=0.5, scale=spread))
