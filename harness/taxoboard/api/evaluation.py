"""Scores predictions with no board, and writes nothing."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.api.arguments import listed, listed_trees
from taxoboard.api.leaderboard import Leaderboard
from taxoboard.benchmark import Benchmark
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.defaults import COSTS_OF_2007
from taxoboard.core.names import tidy_name
from taxoboard.core.predictions import Runs, Submission
from taxoboard.core.splits import Experiment
from taxoboard.errors import Problems, TaxoboardError, few, warn
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.options import RankBy, ReadOptions
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.facts import read_facts, warn_of_strays
from taxoboard.readers.formats.loaders import is_path
from taxoboard.readers.formats.numbers import is_padded, whole_number
from taxoboard.readers.formats.objects import is_pandas, with_explicit_index
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.matching.target import Target
from taxoboard.readers.submission import read_submission
from taxoboard.readers.trees.placing import read_trees, warn_if_flat
from taxoboard.taxonomy.costs import Hierarchy

NOT_LISTED = (
    "The categories are the distinct labels. If there are more, list them all with categories= (--classes). "
    "If whole numbers count them from 0, add labels_are='positions' (--labels-are positions)."
)


def evaluate(
    labels: Any,
    predictions: Any,
    *,
    categories: Any = None,
    exclude: Any = (),
    taxonomies: Any = (),
    slices: Any = None,
    texts: Any = None,
    facts: Any = None,
    rank_by: RankBy = "accuracy",
    logits: bool = False,
    title: str = "Results",
    **options: Any,
) -> Leaderboard:
    """Score one method or several on one test set.

    Answers that are valid but look misread, such as positions in another order, draw a `TaxoboardWarning`.

    Args:
        labels: The truth: an array, list, series, frame of id and label, mapping of ids to labels, or path.
        predictions: A mapping of methods' names to their answers, or one method's answers. Answers are
            whatever `Board.submit` takes: labels, ranked labels, a score for each category, or a matrix.
            Those with no ids follow the order of `labels`. `Runs` holds those of several seeds.
        categories: The categories in the order that scores and positions follow, as a list or a path. By
            default they are the sorted distinct labels, like scikit-learn's `classes_`.
        exclude: Labels whose items are left out, such as -1 for no label.
        taxonomies: Trees of the categories, each nested mappings, a frame of parent and child, or a path.
        slices: Columns of `labels` to rank within, or a mapping of names to a value for each label.
        texts: What to show of an item beside its id: a column of `labels`, or a text for each label.
        facts: A mapping of methods to their facts, such as {"year": 2015}, or a table with a row for each.
        rank_by: The measure that ranks, tests and verdicts follow: "accuracy" (the mean over categories),
            "item_accuracy", "top5", "hierarchical_similarity", "macro_f1", "mcc", "log_loss", "brier" or
            "auroc".
        logits: The scores are logits. Otherwise they are probabilities if each row sums to 1, or only rank.
        title: What tables and the site call the result.
        options: How to read the answers: the keywords of `Board.submit` from `kind` on. Where the
            categories are numbers, a number is taken for a label, unless these say otherwise.

    >>> result = evaluate(["cat", "cat", "dog", "dog"], {"forest": ["cat", "dog", "dog", "dog"]})
    >>> result.results[0].accuracy
    0.75
    """
    if unknown := options.keys() - {each.name for each in fields(ReadOptions)}:
        advice = " Give the classes as `categories`." * ("classes" in unknown)
        raise TypeError(f"evaluate() has no keyword {few(sorted(unknown))}.{advice}")
    classes = () if categories is None else read_classes(categories)
    excluded = [str(each) for each in listed(exclude)]
    given = LabelOptions(
        command="evaluate", classes=classes, exclude=excluded, slices=slices, texts=texts, test_only=True
    )
    dataset = read_labels(labels, given).dataset
    if len(dataset.categories) < 2:
        raise TaxoboardError(f"the labels are all {few(dataset.categories.ids) or 'excluded'}.", NOT_LISTED)
    warn_if_flat(trees := read_trees(listed_trees(taxonomies), dataset.categories))
    hierarchy = Hierarchy(trees, COSTS_OF_2007) if trees else None
    target = Target(Benchmark(dataset, [Experiment.fixed(len(dataset.ids))], hierarchy))

    read_options = _with_numbers_as_labels(ReadOptions(logits=logits, **options), dataset.categories)
    problems, submissions = Problems(), []
    for name, answers in _methods(predictions, target).items():
        with problems.collecting():
            aligned = _aligned(name, answers, labels, dataset)
            submissions.append(_submission(name, aligned, target, read_options))
    if categories is None and re.search(
        "not a category|scores for (each item|[\\d,]+ categories)", "".join(problems.found)
    ):
        problems.add(NOT_LISTED)
    problems.raise_any()
    warn_of_strays(known := {} if facts is None else read_facts(facts), [each.name for each in submissions])
    evaluation = Evaluation(target.benchmark, sorted(submissions, key=lambda each: each.name), title, rank_by)
    return Leaderboard(evaluation.with_facts(known))


def _methods(predictions: Any, target: Target) -> dict[str, Any]:
    if not isinstance(predictions, Mapping) or _is_by_item(predictions, target):
        return {Path(predictions).stem if is_path(predictions) else "method": predictions}
    try:
        named = {tidy_name(str(name)): given for name, given in predictions.items()}
    except ValueError as error:
        raise TaxoboardError(f"the method's name {error}.") from None
    if not named or len(named) < len(predictions):
        raise TaxoboardError("give one method or more, each with a name of its own.")
    return named


def _is_by_item(predictions: Mapping[Any, Any], target: Target) -> bool:
    """Whether a mapping holds one method's answers, by id or by column, and not several methods."""
    keys = [str(key) for key in islice(predictions, SAMPLE_ROWS)]
    if len(keys) > 1 and column_names.matching(keys, column_names.ITEM[:1]):
        return True
    value = next(iter(predictions.values()), ())
    is_label = np.isscalar(value) and not (isinstance(value, str) and (Path(value).suffix or "/" in value))
    are_ids = 2 * len(predictions) > len(target.item_ids) and all(map(target.ids.knows, keys))
    return are_ids or (is_label and not Path(str(value)).is_dir())


def _aligned(name: str, given: Any, labels: Any, dataset: Dataset) -> Any:
    """Where the labels have no ids, an index from pandas cannot name them, and rows go by their order."""
    if isinstance(given, Runs):
        return Runs(_aligned(name, run, labels, dataset) for run in given.answers)
    if not is_pandas(given) or given.index.names != [None]:
        return given
    if not dataset.numbered:
        return with_explicit_index(given)
    if is_pandas(labels) and not given.index.equals(labels.index) and set(given.index) == set(labels.index):
        warn(
            f"{name}: its index is that of the labels in another order, but its rows are taken as they "
            "stand. To match them, use .reindex(labels.index)."
        )
    return given.reset_index(drop=True)


def _with_numbers_as_labels(options: ReadOptions, categories: Categories) -> ReadOptions:
    """As in scikit-learn. Otherwise a label that no item has could turn them all into positions."""
    says = options.labels_are or options.index_base or options.class_order != "board"
    are_numbers = all(whole_number(each) is not None and not is_padded(each) for each in categories.ids)
    return replace(options, labels_are="ids") if are_numbers and not says else options


def _submission(name: str, given: Any, target: Target, options: ReadOptions) -> Submission:
    read = read_submission(given, target, options, name)
    for warning in read.warnings:
        warn(warning)
    return Submission(name, read.predictions)
