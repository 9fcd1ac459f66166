"""Each measure of an entry, trial by trial or run by run. None where it lacks what the measure needs."""

from collections.abc import Callable

import numpy as np

from taxoboard.core.arrays import TOP, Array, Floats
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring import performance, probabilities, similarity
from taxoboard.scoring.estimate import Estimate
from taxoboard.scoring.truth import Truth


def accuracy(entry: Entry) -> Estimate:
    return entry.estimate(entry.recalls.by_trial, lambda: np.asarray(entry.right), entry.right)


def item_accuracy(entry: Entry) -> Estimate | None:
    if (truth := entry.key.truth) is None or not entry.complete:
        return None
    scores = (entry.recalls.table * truth.counts).sum(axis=1) / truth.counts.sum(axis=1)
    scores = scores.mean(keepdims=True) if entry.kind == "averaged-matrix" else scores
    return entry.estimate(scores, lambda: np.asarray(entry.right) * truth.item_weight, entry.right)


def top5(entry: Entry) -> Estimate | None:
    if entry.answers is None or entry.answers.ranked.shape[1] < TOP or entry.truth.categories <= TOP:
        return None
    hit = (entry.answers.ranked == entry.truth.category[:, None]).any(axis=1)
    means = performance.outcome_means(entry.confusions, hit, entry.tested)
    return entry.estimate(means.by_trial, lambda: hit, hit)


def macro_precision(entry: Entry) -> Estimate | None:
    return entry.estimate(entry.counts.precision.by_trial) if entry.counts else None


def macro_f1(entry: Entry) -> Estimate | None:
    if (counts := entry.counts) is None:
        return None
    answers = entry.confusions.predicted
    return entry.estimate(counts.f1.by_trial, lambda: counts.f1_outcomes(entry.truth, answers), answers)


def mcc(entry: Entry) -> Estimate | None:
    if (counts := entry.counts) is None:
        return None
    answers = entry.confusions.predicted
    return entry.estimate(counts.mcc, lambda: counts.mcc_outcomes(entry.truth, answers), answers, (-1.0, 1.0))


def ece(entry: Entry) -> Estimate | None:
    if entry.confidence is None or entry.right is None:
        return None
    return entry.estimate(probabilities.calibration_errors(entry.confidence, entry.right, entry.truth))


def log_loss(entry: Entry) -> Estimate | None:
    return _item_mean(entry, probabilities.log_losses, highest=np.inf)


def brier(entry: Entry) -> Estimate | None:
    return _item_mean(entry, probabilities.squared_errors, highest=2.0)


def auroc(entry: Entry) -> Estimate | None:
    if entry.aurocs is None:
        return None
    areas, outcomes = entry.aurocs
    return entry.estimate(areas, lambda: outcomes)


def hierarchical_similarity(entry: Entry) -> Estimate | None:
    if entry.hierarchical is None or (hierarchy := entry.key.benchmark.hierarchy) is None:
        return None
    return entry.estimate(
        entry.hierarchical.similarities.by_trial,
        lambda: 1 - hierarchy.costs(entry.confusions.true, entry.confusions.predicted),
        bounds=(1 - hierarchy.highest_cost, 1.0),
    )


def mistake_severity(entry: Entry) -> float | None:
    if entry.hierarchical is None:
        return None
    return similarity.mistake_severity(entry.recalls.overall, entry.hierarchical.similarities.overall)


def _item_mean(entry: Entry, loss: Callable[[Array, Truth], Floats], highest: float) -> Estimate | None:
    if entry.probabilities is None:
        return None
    losses, truth = loss(entry.probabilities, entry.truth), entry.truth
    return entry.estimate(
        truth.item_means(losses), lambda: losses * truth.item_weight, losses, (0.0, highest)
    )
