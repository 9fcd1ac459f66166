"""The measures that every leaderboard has."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from taxoboard.benchmark import Benchmark
from taxoboard.core.arrays import TIE, TOP, Array, Floats
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.measures import Measure, Measures
from taxoboard.scoring import consistency, performance, probabilities
from taxoboard.scoring.design import Weighting
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.intervals import Interval
from taxoboard.scoring.truth import Truth

COUNTS = "answers for items, or a matrix for each trial with known test counts"
PROBABILITIES = "the probabilities of all categories"


def accuracy(entry: Entry) -> Measurement:
    return entry.measurement(entry.recalls.by_trial, lambda: np.asarray(entry.right), means=entry.recalls)


def item_accuracy(entry: Entry) -> Measurement | None:
    truth = entry.key.truth
    if truth is None or not entry.complete:
        return None
    scores = (entry.recalls.table * truth.counts).sum(axis=1) / truth.counts.sum(axis=1)
    if entry.kind == "averaged-matrix":
        scores = scores.mean(keepdims=True)
    return entry.measurement(scores, lambda: np.asarray(entry.right) * truth.item_scale, basis=entry.right)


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
    if entry.aurocs is None:
        return None
    areas, outcomes = entry.aurocs
    return entry.measurement(areas, lambda: outcomes)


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


def _cost_bounds(benchmark: Benchmark) -> Interval:
    return 0.0, benchmark.hierarchy.highest_cost if benchmark.hierarchy else 1.0


def _similarity_bounds(benchmark: Benchmark) -> Interval:
    lowest_cost, highest_cost = _cost_bounds(benchmark)
    return 1 - highest_cost, 1 - lowest_cost


MEASURES: Measures = {
    "accuracy": Measure(
        accuracy,
        title="Accuracy",
        meaning="The share of a category’s items that it gets right (its recall), averaged over categories.",
        column="Accuracy",
        lead_unit="points",
    ),
    "item_accuracy": Measure(
        item_accuracy,
        title="Item accuracy",
        meaning="Plain accuracy: the share of all items that it gets right, so large categories weigh more.",
        needs="a board that lists its items",
        weighting=Weighting("items", follows_sizes=True),
    ),
    "top5": Measure(
        top5,
        title="Top 5",
        meaning="Accuracy, where the truth may be any of its five best answers.",
        needs="five ranked labels or scores, and more than five categories",
        column="Top 5",
    ),
    "macro_precision": Measure(
        macro_precision,
        title="Macro precision",
        meaning="The share of the answers naming a category that are right, averaged over categories.",
        needs=COUNTS,
        weighting=Weighting(follows_sizes=True),
        can_rank=False,
    ),
    "macro_f1": Measure(
        macro_f1,
        title="Macro F1",
        meaning="The harmonic mean of a category’s precision and recall, averaged over categories.",
        needs=COUNTS,
        weighting=Weighting(follows_sizes=True),
        column="Macro F1",
    ),
    "mcc": Measure(
        mcc,
        title="MCC",
        meaning="Matthews’ correlation of the answers with the truth: 1 is perfect, and 0 is chance.",
        needs=COUNTS,
        weighting=Weighting("agreement", follows_sizes=True),
        bounds=(-1.0, 1.0),
        percent=False,
        places=4,
    ),
    "ece": Measure(
        ece,
        title="ECE",
        meaning="Expected calibration error: how far its confidence in its answers is from their accuracy.",
        needs="the probability of each answer",
        better="lower",
        can_rank=False,
        has_interval=False,
        column="ECE",
    ),
    "log_loss": Measure(
        log_loss,
        title="Log loss",
        meaning="The mean over items of minus the logarithm of the probability that it gives the truth.",
        needs=PROBABILITIES,
        weighting=Weighting("items", follows_sizes=True, of_probabilities=True),
        better="lower",
        bounds=(0.0, np.inf),
        percent=False,
        places=4,
    ),
    "brier": Measure(
        brier,
        title="Brier score",
        meaning="The mean over items of the squared distance of its probabilities from the truth.",
        needs=PROBABILITIES,
        weighting=Weighting("items", follows_sizes=True, of_probabilities=True),
        better="lower",
        bounds=(0.0, 2.0),
        percent=False,
        places=4,
    ),
    "auroc": Measure(
        auroc,
        title="AUROC",
        meaning="How often a category’s item gets more of its probability than another, averaged over "
        "categories.",
        needs=PROBABILITIES,
        weighting=Weighting(of_probabilities=True),
        percent=False,
        places=4,
    ),
    "ordinary_similarity": Measure(
        accuracy,
        title="Ordinary similarity",
        meaning="One minus the mean cost of an answer, where every mistake costs 1. It equals accuracy.",
        can_rank=False,
    ),
    "hierarchical_similarity": Measure(
        hierarchical_similarity,
        title="Hierarchical similarity",
        meaning="One minus the mean cost of an answer, where a mistake between distant categories costs "
        "more.",
        needs="a tree",
        bounds=_similarity_bounds,
        column="Hierarchical",
    ),
    "mistake_severity": Measure(
        mistake_severity,
        title="Mistake severity",
        meaning="The mean cost of a mistake: how badly it errs, apart from how often.",
        needs="a tree",
        better="lower",
        bounds=_cost_bounds,
        can_rank=False,
        percent=False,
        column="Severity",
    ),
    "originality": Measure(
        originality,
        title="Originality",
        meaning="Its lead on the best other method, or 0 where it has none, averaged over categories.",
        needs="two methods",
        can_rank=False,
        column="Originality",
    ),
    "credit": Measure(
        credit,
        title="Credit",
        meaning="Its part of each category’s best recall, which is shared among the methods that "
        "approach it.",
        needs="two methods",
        can_rank=False,
    ),
    "worst_tenth_error": Measure(
        worst_tenth_error,
        title="Error on worst tenth",
        meaning="Consistency: its mean error on the tenth of categories where it does worst.",
        better="lower",
        can_rank=False,
        column="Worst tenth",
    ),
    "error_sd": Measure(
        error_sd,
        title="Spread of errors",
        meaning="The standard deviation of its error over categories.",
        better=None,
        can_rank=False,
    ),
}


def for_uneven_categories(measures: Measures) -> Measures:
    """The measures as they are headed where categories differ in size, and so the two accuracies differ."""
    balanced = replace(
        measures["accuracy"],
        title="Balanced accuracy",
        column="Balanced accuracy",
        note="Categories differ in size: balanced accuracy weighs each the same.",
    )
    plain = replace(measures["item_accuracy"], column="Item accuracy")
    return {**measures, "accuracy": balanced, "item_accuracy": plain}
