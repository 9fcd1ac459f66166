"""What each standard measure finds of an entry. It is None where the entry lacks what the measure needs."""

from collections.abc import Callable

import numpy as np

from taxoboard.core.arrays import TIE, TOP, Array, Bools, Floats
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring import consistency, performance, probabilities
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.kappa import Disagreement, Kappa
from taxoboard.scoring.performance import Means
from taxoboard.scoring.rankings import PRECISION_COARSENESS
from taxoboard.scoring.truth import Truth


def accuracy(entry: Entry) -> Measurement:
    return entry.measurement(
        entry.recalls.by_trial,
        lambda: np.asarray(entry.right),
        means=entry.recalls,
        chance=lambda: 1 / np.count_nonzero(entry.key.ever_tested),
    )


def item_accuracy(entry: Entry) -> Measurement | None:
    truth = entry.key.truth
    if truth is None or not entry.complete:
        return None
    scores = (entry.recalls.table * truth.counts).sum(axis=1) / truth.counts.sum(axis=1)
    if entry.kind == "averaged-matrix":
        scores = scores.mean(keepdims=True)
    counts = entry.counts
    chance = None if counts is None else lambda: counts.by_chance.right.sum() / counts.true.sum()
    return entry.measurement(
        scores, lambda: np.asarray(entry.right) * truth.item_scale, basis=entry.right, chance=chance
    )


def top5(entry: Entry) -> Measurement | None:
    if entry.answers is None or entry.answers.ranked.shape[1] < TOP or entry.truth.categories <= TOP:
        return None
    hit = (entry.answers.ranked == entry.truth.category[:, None]).any(axis=1)
    means = performance.outcome_means(entry.confusions, hit, entry.tested)
    return entry.measurement(means.by_trial, lambda: hit)


def macro_precision(entry: Entry) -> Measurement | None:
    counts = entry.counts
    if counts is None:
        return None
    answers = entry.confusions.predicted
    scores = counts.precision.by_trial
    return entry.measurement(
        scores,
        lambda: counts.precision_outcomes(entry.truth, answers),
        basis=answers,
        coarseness=counts.precision_coarseness,
        pooled=counts.pooled.precision.overall,
        chance=lambda: counts.by_chance.precision.overall,
    )


def macro_f1(entry: Entry) -> Measurement | None:
    counts = entry.counts
    if counts is None:
        return None
    answers = entry.confusions.predicted
    scores = counts.f1.by_trial
    return entry.measurement(
        scores,
        lambda: counts.f1_outcomes(entry.truth, answers),
        basis=answers,
        pooled=counts.pooled.f1.overall,
        chance=lambda: counts.by_chance.f1.overall,
    )


def mcc(entry: Entry) -> Measurement | None:
    counts = entry.counts
    if counts is None:
        return None
    answers = entry.confusions.predicted
    return entry.measurement(
        counts.mcc,
        lambda: counts.mcc_outcomes(entry.truth, answers),
        basis=answers,
        coarseness=counts.mcc_coarseness,
        pooled=counts.pooled.mcc.item(),
        chance=lambda: 0.0,
    )


def kappa(entry: Entry) -> Measurement | None:
    return _kappa(entry, Disagreement())


def weighted_kappa(entry: Entry) -> Measurement | None:
    grades = entry.key.benchmark.grades
    return None if grades is None else _kappa(entry, Disagreement(grades))


def _kappa(entry: Entry, disagreement: Disagreement) -> Measurement | None:
    if entry.counts is None:
        return None
    agreement = Kappa.of(entry.cells, entry.counts, disagreement)
    if not agreement.is_defined:
        return None
    answers = entry.confusions.predicted
    return entry.measurement(
        agreement.by_trial,
        lambda: agreement.outcomes(entry.truth, answers),
        basis=answers,
        coarseness=agreement.coarseness,
        pooled=agreement.pooled.by_trial.item(),
        chance=lambda: 0.0,
    )


def sensitivity(entry: Entry) -> Measurement | None:
    positive = entry.key.benchmark.positive
    return None if positive is None else _recall(entry, positive)


def specificity(entry: Entry) -> Measurement | None:
    positive = entry.key.benchmark.positive
    return None if positive is None else _recall(entry, 1 - positive)


def _recall(entry: Entry, category: int) -> Measurement | None:
    if not entry.complete:
        return None

    def is_hit() -> Bools:
        return np.asarray(entry.right & (entry.truth.category == category))

    def outcomes() -> Floats:
        truth = entry.truth
        expected = entry.recalls.by_category[category] * (truth.category == category)
        return truth.outcomes_of((is_hit() - expected) * truth.rate)

    basis = None if entry.answers is None else is_hit()
    counts = entry.counts
    chance = None if counts is None else lambda: counts.predicted[:, category].sum() / counts.true.sum()
    return _of_category(entry, entry.recalls, category, outcomes, basis=basis, chance=chance)


def precision(entry: Entry) -> Measurement | None:
    counts = entry.counts
    positive = entry.key.benchmark.positive
    if counts is None or positive is None:
        return None
    answers = entry.confusions.predicted
    return _of_category(
        entry,
        counts.precision,
        positive,
        lambda: counts.precision_outcomes_of(positive, entry.truth, answers),
        basis=answers == positive,
        coarseness=counts.items_per_answer(positive),
        pooled=counts.pooled.precision.table.item(positive),
        chance=lambda: counts.by_chance.precision.by_category.item(positive),
    )


def f1(entry: Entry) -> Measurement | None:
    counts = entry.counts
    positive = entry.key.benchmark.positive
    if counts is None or positive is None:
        return None
    answers = entry.confusions.predicted
    return _of_category(
        entry,
        counts.f1,
        positive,
        lambda: counts.f1_outcomes_of(positive, entry.truth, answers),
        basis=answers == positive,
        coarseness=counts.f1_coarseness_of(positive),
        pooled=counts.pooled.f1.table.item(positive),
        chance=lambda: counts.by_chance.f1.by_category.item(positive),
    )


def _of_category(
    entry: Entry,
    figures: Means,
    category: int,
    outcomes: Callable[[], Floats],
    *,
    basis: Array | None,
    coarseness: float = 1.0,
    pooled: float | None = None,
    chance: Callable[[], float] | None = None,
) -> Measurement | None:
    """One category's figure, as a mean over the trials that test it."""
    is_tested = figures.tested[:, category]
    if not is_tested.any():
        return None
    return entry.measurement(
        figures.table[is_tested, category],
        lambda: outcomes() / is_tested.mean(),
        basis=basis,
        coarseness=coarseness,
        pooled=pooled,
        chance=chance,
    )


def ece(entry: Entry) -> Measurement | None:
    if entry.confidence is None or entry.right is None:
        return None
    return entry.measurement(probabilities.calibration_errors(entry.confidence, entry.right, entry.truth))


def log_loss(entry: Entry) -> Measurement | None:
    return _mean_loss(entry, probabilities.log_losses)


def brier(entry: Entry) -> Measurement | None:
    return _mean_loss(entry, probabilities.squared_errors)


def _mean_loss(entry: Entry, loss: Callable[[Array, Truth], Floats]) -> Measurement | None:
    distributions = entry.probabilities
    if distributions is None:
        return None
    truth = entry.truth
    losses = loss(distributions, truth)
    return entry.measurement(truth.item_means(losses), lambda: losses * truth.item_scale, basis=losses)


def auroc(entry: Entry) -> Measurement | None:
    areas = entry.areas
    if areas is None:
        return None
    return entry.measurement(areas.auroc, lambda: areas.auroc_outcomes, chance=lambda: 0.5)


def average_precision(entry: Entry) -> Measurement | None:
    areas = entry.areas
    if areas is None:
        return None
    sizes = entry.truth.counts.sum(axis=0)
    positive = entry.key.benchmark.positive
    return entry.measurement(
        areas.average_precision,
        lambda: areas.precision_outcomes,
        coarseness=PRECISION_COARSENESS,
        bias=areas.precision_bias,
        pooled=entry.pooled_areas.average_precision.item() if entry.pooled_areas else None,
        chance=lambda: 1 / np.count_nonzero(sizes) if positive is None else sizes[positive] / sizes.sum(),
    )


def hierarchical_similarity(entry: Entry) -> Measurement | None:
    if entry.similarities is None:
        return None
    return entry.measurement(entry.similarities.by_trial, lambda: 1 - entry.costs(), means=entry.similarities)


def mistake_severity(entry: Entry) -> Measurement | None:
    """The ratio of the mean cost to the error rate, each over all trials."""
    error_rate = 1 - entry.recalls.overall
    if entry.similarities is None or error_rate < TIE:
        return None
    severity = (1 - entry.similarities.overall) / error_rate

    def effect(cost: Floats, error: Array) -> Floats:
        return (cost - severity * error) / error_rate

    # A trial may have no mistake, and so no ratio of its own. Its first-order effect stands in.
    scores = severity + effect(1 - entry.similarities.by_trial, 1 - entry.recalls.by_trial)
    return entry.measurement(
        scores, lambda: effect(entry.costs(), ~np.asarray(entry.right)), coarseness=1 / error_rate
    )


def originality(entry: Entry) -> float | None:
    return None if entry.contribution is None else float(entry.contribution.originality.mean())


def credit(entry: Entry) -> float | None:
    return None if entry.contribution is None else float(entry.contribution.credit.mean())


def worst_tenth_error(entry: Entry) -> float:
    return consistency.worst_tenth_error(entry.recalls.by_category)


def error_sd(entry: Entry) -> float:
    return consistency.error_sd(entry.recalls.by_category)
