"""The measures that every leaderboard has, and which of them its tables show unasked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from taxoboard.benchmark import Benchmark
from taxoboard.errors import quote
from taxoboard.leaderboard import measurements, tree_measurements
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.measures import Measure, Measures
from taxoboard.options import NEED_TWO_CATEGORIES
from taxoboard.scoring.design import Weighting
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.intervals import Interval

COUNTS = "answers for items, or a matrix for each trial with known test counts"
PROBABILITIES = "the probabilities of all categories"
SCORES = "the probabilities or scores of all categories"
MANY_CATEGORIES = 20


def _cost_bounds(benchmark: Benchmark) -> Interval:
    return 0.0, benchmark.hierarchy.highest_cost if benchmark.hierarchy else 1.0


def _similarity_bounds(benchmark: Benchmark) -> Interval:
    lowest_cost, highest_cost = _cost_bounds(benchmark)
    return 1 - highest_cost, 1 - lowest_cost


def _height_bounds(benchmark: Benchmark) -> Interval:
    return 0.0, benchmark.trees[0].levels if benchmark.trees else 1.0


def _table_bounds(benchmark: Benchmark) -> Interval:
    table = benchmark.cost_table
    return (0.0, 1.0) if table is None else (float(table.min()), float(table.max()))


def _standard(
    function: Callable[[Entry], Measurement | float | None], *, title: str, **fields: Any
) -> Measure:
    """A measure of the whole entry. Unless it says otherwise, it is a share and is shown in percent."""
    usual = Measure(function, needs="entry", bounds=(0.0, 1.0), percent=True, places=2)
    return _titled(replace(usual, **fields), title)


def _titled(measure: Measure, title: str) -> Measure:
    is_proper = title.split()[0].isupper() or title.startswith("Brier")
    return replace(measure, title=title, name=title if is_proper else title[0].lower() + title[1:])


MEASURES: Measures = {
    "accuracy": _standard(
        measurements.accuracy,
        title="Accuracy",
        meaning="The share of a category’s items that it gets right (its recall), averaged over categories.",
        column="Accuracy",
        lead_unit="points",
    ),
    "item_accuracy": _standard(
        measurements.item_accuracy,
        title="Item accuracy",
        meaning="Plain accuracy: the share of all items that it gets right, so large categories weigh more.",
        requires="a board that lists its items",
        weighting=Weighting("items", follows_sizes=True),
    ),
    "top5": _standard(
        measurements.top5,
        title="Top 5",
        meaning="Accuracy, where the truth may be any of its five best answers.",
        requires="five ranked labels or scores, and more than five categories",
    ),
    "macro_precision": _standard(
        measurements.macro_precision,
        title="Macro precision",
        meaning="The share of the answers naming a category that are right, averaged over categories.",
        requires=COUNTS,
        weighting=Weighting(follows_sizes=True),
        can_rank=False,
    ),
    "macro_f1": _standard(
        measurements.macro_f1,
        title="Macro F1",
        meaning="The harmonic mean of a category’s precision and recall, averaged over categories.",
        requires=COUNTS,
        weighting=Weighting(follows_sizes=True),
    ),
    "mcc": _standard(
        measurements.mcc,
        title="MCC",
        meaning="Matthews’ correlation of the answers with the truth: 1 is perfect, and 0 is chance.",
        requires=COUNTS,
        weighting=Weighting("agreement", follows_sizes=True),
        bounds=(-1.0, 1.0),
        percent=False,
        places=4,
    ),
    "kappa": _standard(
        measurements.kappa,
        title="Kappa",
        meaning="Cohen’s agreement of the answers with the truth: 1 is perfect, and 0 is chance.",
        requires=COUNTS,
        weighting=Weighting("agreement", follows_sizes=True),
        bounds=(-1.0, 1.0),
        percent=False,
        places=4,
    ),
    "weighted_kappa": _standard(
        measurements.weighted_kappa,
        title="Weighted kappa",
        meaning="Kappa for ordered categories, where a mistake weighs the square of its distance.",
        requires="categories that are numbers or are listed in their order, and answers for items",
        weighting=Weighting("agreement", follows_sizes=True, outcome="distance"),
        bounds=(-1.0, 1.0),
        percent=False,
        places=4,
    ),
    "sensitivity": _standard(
        measurements.sensitivity,
        title="Sensitivity",
        meaning="The share of the positive items that it finds.",
        requires="two categories",
        weighting=Weighting("positive"),
    ),
    "specificity": _standard(
        measurements.specificity,
        title="Specificity",
        meaning="The share of the other items that it does not take for positive.",
        requires="two categories",
        weighting=Weighting("negative"),
    ),
    "precision": _standard(
        measurements.precision,
        title="Precision",
        meaning="The share of its positive answers that are right.",
        requires=f"two categories, and {COUNTS}",
        weighting=Weighting("positive", follows_sizes=True),
    ),
    "f1": _standard(
        measurements.f1,
        title="F1",
        meaning="The harmonic mean of its precision and its sensitivity.",
        requires=f"two categories, and {COUNTS}",
        weighting=Weighting("positive", follows_sizes=True),
    ),
    "ece": _standard(
        measurements.ece,
        title="ECE",
        meaning="Expected calibration error: how far its confidence in its answers is from their accuracy.",
        requires="the probability of each answer",
        better="lower",
        can_rank=False,
        has_interval=False,
        column="ECE",
    ),
    "log_loss": _standard(
        measurements.log_loss,
        title="Log loss",
        meaning="The mean over items of minus the logarithm of the probability that it gives the truth.",
        requires=PROBABILITIES,
        weighting=Weighting("items", follows_sizes=True, outcome="loss"),
        better="lower",
        bounds=(0.0, np.inf),
        percent=False,
        places=4,
    ),
    "brier": _standard(
        measurements.brier,
        title="Brier score",
        meaning="The mean over items of the squared distance of its probabilities from the truth.",
        requires=PROBABILITIES,
        weighting=Weighting("items", follows_sizes=True, outcome="loss"),
        better="lower",
        bounds=(0.0, 2.0),
        percent=False,
        places=4,
    ),
    "auroc": _standard(
        measurements.auroc,
        title="AUROC",
        meaning="How often a category’s item gets a higher score for it than another, averaged over "
        "categories.",
        requires=SCORES,
        weighting=Weighting(outcome="place"),
        percent=False,
        places=4,
    ),
    "average_precision": _standard(
        measurements.average_precision,
        title="Average precision",
        meaning="The area under the precision–recall curve: of the positive category if there are two, and "
        "otherwise averaged over categories.",
        requires=SCORES,
        weighting=Weighting("positive", follows_sizes=True, outcome="place"),
        percent=False,
        places=4,
    ),
    "ordinary_similarity": _standard(
        measurements.accuracy,
        title="Ordinary similarity",
        meaning="One minus the mean cost of an answer, where every mistake costs 1. It equals accuracy.",
        can_rank=False,
    ),
    "hierarchical_similarity": _standard(
        measurements.hierarchical_similarity,
        title="Hierarchical similarity",
        meaning="One minus the mean cost of an answer, where a mistake between distant categories costs "
        "more.",
        requires="a tree",
        bounds=_similarity_bounds,
        column="Hierarchical",
    ),
    "mistake_severity": _standard(
        measurements.mistake_severity,
        title="Mistake severity",
        meaning="The mean cost of a mistake: how badly it errs, apart from how often.",
        requires="a tree",
        better="lower",
        bounds=_cost_bounds,
        can_rank=False,
        percent=False,
        column="Severity",
    ),
    "hierarchical_precision": _standard(
        tree_measurements.hierarchical_precision,
        title="Hierarchical precision",
        meaning="The share of the way down the tree to an answer that also leads to the truth.",
        requires="a tree",
        can_rank=False,
    ),
    "hierarchical_recall": _standard(
        tree_measurements.hierarchical_recall,
        title="Hierarchical recall",
        meaning="The share of the way down the tree to the truth that an answer follows.",
        requires="a tree",
    ),
    "hierarchical_f1": _standard(
        tree_measurements.hierarchical_f1,
        title="Hierarchical F1",
        meaning="The harmonic mean of an answer’s hierarchical precision and recall.",
        requires="a tree",
    ),
    "mistake_height": _standard(
        tree_measurements.mistake_height,
        title="Mistake height",
        meaning="How high up the tree a wrong answer and the truth meet, averaged over all mistakes.",
        requires=f"a tree, and {COUNTS}",
        weighting=Weighting("items", follows_sizes=True),
        better="lower",
        bounds=_height_bounds,
        can_rank=False,
        percent=False,
    ),
    "mean_cost": _standard(
        tree_measurements.mean_cost,
        title="Mean cost",
        meaning="What an answer costs by the benchmark’s own table, averaged over items.",
        requires=f"a table of costs, and {COUNTS}",
        weighting=Weighting("items", follows_sizes=True, outcome="distance"),
        better="lower",
        bounds=_table_bounds,
        percent=False,
        places=4,
        column="Mean cost",
    ),
    "coarse_share": _standard(
        tree_measurements.coarse_share,
        title="Coarse answers",
        meaning="The share of its answers that name a branch of the tree, and no one category.",
        requires="a tree, and answers for items",
        better=None,
        can_rank=False,
    ),
    "originality": _standard(
        measurements.originality,
        title="Originality",
        meaning="Its lead on the best other method, or 0 where it has none, averaged over categories.",
        requires="two methods",
        can_rank=False,
    ),
    "credit": _standard(
        measurements.credit,
        title="Credit",
        meaning="Its part of each category’s best recall, which is shared among the methods that "
        "approach it.",
        requires="two methods",
        can_rank=False,
    ),
    "worst_tenth_error": _standard(
        measurements.worst_tenth_error,
        title="Error on worst tenth",
        meaning="Consistency: its mean error on the tenth of categories where it does worst.",
        better="lower",
        can_rank=False,
    ),
    "error_sd": _standard(
        measurements.error_sd,
        title="Spread of errors",
        meaning="The standard deviation of its error over categories.",
        better=None,
        can_rank=False,
    ),
}


def for_task(measures: Measures, benchmarks: Sequence[Benchmark]) -> Measures:
    """The measures with the titles and columns that suit some benchmarks, whatever their labels are."""
    fitted = dict(measures)
    for key, heading in _columns_for(benchmarks).items():
        fitted[key] = replace(fitted[key], column=heading)

    positives = {benchmark.positive_name for benchmark in benchmarks}
    if len(positives) == 1 and (positive := positives.pop()) is not None:
        for key in (*NEED_TWO_CATEGORIES, "average_precision"):
            fitted[key] = _titled(fitted[key], f"{fitted[key].title} for {quote(positive)}")
    return fitted


def _columns_for(benchmarks: Sequence[Benchmark]) -> dict[str, str]:
    """The headings of the measures that only some tasks' tables show unasked."""
    sizes = {len(benchmark.categories) for benchmark in benchmarks}
    if sizes == {2}:
        return {"auroc": "AUROC", "sensitivity": "Sensitivity", "specificity": "Specificity"}
    columns = {"macro_f1": "Macro F1"}
    has_many = min(sizes) >= MANY_CATEGORIES
    if has_many:
        columns["top5"] = "Top 5"
    if has_many or all(benchmark.trees for benchmark in benchmarks):
        columns |= {"originality": "Originality", "worst_tenth_error": "Worst tenth"}
    return columns


def for_coarse_answers(measures: Measures) -> Measures:
    """The measures as they are shown where some answers name a branch."""
    share = replace(
        measures["coarse_share"],
        column="Coarse",
        note="A coarse answer names a branch: it is wrong for accuracy, and partly right in the tree.",
    )
    f1 = replace(measures["hierarchical_f1"], column="Hierarchical F1")
    return {**measures, "coarse_share": share, "hierarchical_f1": f1}


def for_uneven_categories(measures: Measures) -> Measures:
    """The measures as they are headed where categories differ in size, and so the two accuracies differ."""
    balanced = replace(
        _titled(measures["accuracy"], "Balanced accuracy"),
        column="Balanced accuracy",
        note="Categories differ in size: balanced accuracy weighs each the same.",
    )
    plain = replace(measures["item_accuracy"], column="Item accuracy")
    return {**measures, "accuracy": balanced, "item_accuracy": plain}
