"""Scores predictions with no board, and writes nothing."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.api.arguments import listed, listed_trees
from taxoboard.api.leaderboard import Leaderboard
from taxoboard.benchmark import Benchmark
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.names import tidy_name
from taxoboard.core.predictions import Runs, Submission
from taxoboard.core.splits import Experiment
from taxoboard.errors import CategoryMismatch, Problems, TaxoboardError, few, warn
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.options import COSTS_OF_2007, ClassOrder, Kind, LabelsAre, RankBy, ReadOptions, RowOrder
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.benchmark.pandas_index import answers_for_repeats
from taxoboard.readers.fact_tables import read_facts, warn_of_strays
from taxoboard.readers.formats.loaders import is_path
from taxoboard.readers.formats.numbers import is_padded, whole_number
from taxoboard.readers.formats.objects import is_pandas, with_explicit_index
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.joint_tables import split_joint_table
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
    predictions: Any = None,
    *,
    truth_column: str | None = None,
    categories: Any = None,
    exclude: Any = (),
    taxonomies: Any = (),
    slices: Any = None,
    texts: Any = None,
    groups: Any = None,
    facts: Any = None,
    positive: Any = None,
    rank_by: RankBy = "accuracy",
    title: str = "Results",
    kind: Kind | None = None,
    n_train: int | None = None,
    trial: int | None = None,
    index_base: int = 0,
    labels_are: LabelsAre | None = None,
    class_order: ClassOrder = "board",
    row_order: RowOrder = "board",
    id_column: str | None = None,
    label_column: str | None = None,
    transpose: bool = False,
    allow_none: bool = False,
    unknown_as_none: bool = False,
    logits: bool = False,
    runs: bool = False,
    as_given: bool = False,
) -> Leaderboard:
    """Score one method or several on one test set.

    The keywords from `kind` on settle what the answers leave open, as in `Board.submit`. Answers that would
    score far better if read another way, such as positions in another order, are refused.

    Args:
        labels: The truth: an array, list, series, frame of id and label, mapping of ids to labels, or path.
        predictions: A mapping of methods' names to their answers, or one method's answers. Answers are
            whatever `Board.submit` takes: labels, ranked labels, a score for each category, or a matrix.
            Those with no ids follow the order of `labels`. `Runs` holds those of several seeds.
            Leave it out where `labels` is one table that holds both the truth and the answers.
        truth_column: The column of `labels` that holds the truth, by name or number from 1.
        categories: The categories in the order that scores and positions follow, as a list or a path. By
            default they are the sorted distinct labels, like scikit-learn's `classes_`.
        exclude: Labels whose items are left out, such as -1 for no label.
        taxonomies: Trees of the categories, each nested mappings, a frame of parent and child, or a path.
        slices: Columns of `labels` to rank within, or a mapping of names to a value for each label.
        texts: What to show of an item beside its id: a column of `labels`, or a text for each label.
        groups: Which items belong together, as one patient's do, so that intervals and tests allow for it:
            a column of `labels`, or a value for each label. By default a column headed patient, participant,
            speaker or subject_id, or else an index that repeats items. False takes all items as independent.
        facts: A mapping of methods to their facts, such as {"year": 2015}, or a table with a row for each.
        positive: Of two categories, the one that a lone probability is for. By default it is the second.
        rank_by: The measure that ranks, tests and verdicts follow: "accuracy" (the mean over categories),
            "item_accuracy", "top5", "hierarchical_similarity", "macro_f1", "mcc", "log_loss", "brier" or
            "auroc".
        title: What tables and the site call the result.
        kind: What the answers are, if that is not plain: "predictions", "scores", "one-vs-rest" or "matrix".
        n_train, trial: The split that the answers are for. The one test set has no N_train, and is trial 1.
        index_base: What positions count from, 0 or 1.
        labels_are: Whether whole numbers are the categories' "ids" or their "positions". Where the
            categories are numbers they are ids, unless this, `index_base` or `class_order` says otherwise.
        class_order: The order that positions follow: that of the categories ("board"), "natural" (2 before
            10), "text", or "timm" (natural, in lower case).
        row_order: The order of answers with no ids: that of `labels` ("board"), or sorted by "id".
        id_column, label_column: The answers' columns of ids and of predictions, by name or number from 1.
        transpose: A matrix has true categories in columns.
        allow_none: An empty cell, -1, or what a matrix's row lacks, means none of the categories.
        unknown_as_none: An answer that is on no list counts as wrong, and is no error.
        logits: The scores are logits. Otherwise they are probabilities if each row sums to 1, or only rank.
        runs: Each of a method's list, or each file of its folder, is a run. `Runs` says the same.
        as_given: Score the answers even if another reading fits far better.

    >>> result = evaluate(["cat", "cat", "dog", "dog"], {"forest": ["cat", "dog", "dog", "dog"]})
    >>> result.results[0].accuracy
    0.75
    """
    options = ReadOptions(
        kind=kind,
        n_train=n_train,
        trial=trial,
        index_base=index_base,
        labels_are=labels_are,
        class_order=class_order,
        row_order=row_order,
        id_column=id_column,
        label_column=label_column,
        transpose=transpose,
        allow_none=allow_none,
        unknown_as_none=unknown_as_none,
        logits=logits,
        runs=runs,
        as_given=as_given,
    )
    label_options = LabelOptions(
        command="evaluate",
        classes=() if categories is None else read_classes(categories),
        exclude=[str(label) for label in listed(exclude)],
        label_column=truth_column,
        slices=slices,
        texts=texts,
        groups=groups,
        test_only=True,
    )
    if predictions is None:
        labels, label_options, predictions, options = split_joint_table(labels, label_options, options)

    items = _read_items(labels, label_options)
    dataset = items.dataset
    target = Target(_benchmark(dataset, taxonomies))
    options = _with_numbers_as_labels(options, dataset.categories)

    problems = Problems()
    submissions = []
    for name, answers in _answers_by_method(predictions, target).items():
        with problems.collecting():
            aligned = _aligned(name, answers, labels, items)
            submissions.append(_submission(name, aligned, target, options))
    if categories is None and any(isinstance(problem, CategoryMismatch) for problem in problems.found):
        problems.add(NOT_LISTED)
    problems.raise_any()

    known = {} if facts is None else read_facts(facts)
    warn_of_strays(known, [submission.name for submission in submissions])
    evaluation = Evaluation(target.benchmark, sorted(submissions, key=lambda each: each.name), title, rank_by)
    return Leaderboard(evaluation.with_facts(known))


def _read_items(labels: Any, options: LabelOptions) -> Items:
    items = read_labels(labels, options)
    dataset = items.dataset
    if len(dataset.categories) < 2:
        raise TaxoboardError(f"the labels are all {few(dataset.categories.ids) or 'excluded'}.", NOT_LISTED)
    return items


def _benchmark(dataset: Dataset, taxonomies: Any) -> Benchmark:
    """The benchmark whose one test set is all the items."""
    trees = read_trees(listed_trees(taxonomies), dataset.categories)
    warn_if_flat(trees)
    hierarchy = Hierarchy(trees, COSTS_OF_2007) if trees else None
    return Benchmark(dataset, [Experiment.fixed(len(dataset.ids))], hierarchy)


def _with_numbers_as_labels(options: ReadOptions, categories: Categories) -> ReadOptions:
    """The options, set to take numbers for labels where the categories are numbers, as scikit-learn does.

    Otherwise one label that no item has could turn them all into positions.
    """
    if options.labels_are is not None or options.index_base != 0 or options.class_order != "board":
        return options
    are_numbers = all(whole_number(label) is not None and not is_padded(label) for label in categories.ids)
    return replace(options, labels_are="ids") if are_numbers else options


def _answers_by_method(predictions: Any, target: Target) -> dict[str, Any]:
    """Each method's answers, by its name. A lone method is named after its file, or else "method"."""
    if is_path(predictions):
        return {Path(predictions).stem: predictions}
    if not isinstance(predictions, Mapping) or _is_one_method(predictions, target):
        return {"method": predictions}
    try:
        by_name = {tidy_name(str(name)): answers for name, answers in predictions.items()}
    except ValueError as error:
        raise TaxoboardError(f"the method's name {error}.") from None
    if not by_name or len(by_name) < len(predictions):
        raise TaxoboardError("give one method or more, each with a name of its own.")
    return by_name


def _is_one_method(predictions: Mapping[Any, Any], target: Target) -> bool:
    """Whether a mapping holds one method's answers, by column or by id, and not several methods."""
    if not predictions:
        return False
    keys = [str(key) for key in islice(predictions, SAMPLE_ROWS)]
    surest_names_of_ids = column_names.ITEM[:1]
    if len(keys) > 1 and column_names.matching(keys, surest_names_of_ids):
        return True
    could_cover_items = 2 * len(predictions) > len(target.item_ids)
    if could_cover_items and all(target.ids.knows(key) for key in keys):
        return True
    return _is_one_label(next(iter(predictions.values())))


def _is_one_label(value: Any) -> bool:
    """Whether a value is a single label, and not a method's answers or the path to them."""
    if not np.isscalar(value):
        return False
    if isinstance(value, str) and (Path(value).suffix or "/" in value):
        return False
    return not Path(str(value)).is_dir()


def _aligned(name: str, answers: Any, labels: Any, items: Items) -> Any:
    """The answers, with an unnamed index from pandas made their ids, or else dropped.

    Where the labels have no ids, rows go by their order, unless an index names items that are repeated.
    """
    if isinstance(answers, Runs):
        return Runs(_aligned(name, run, labels, items) for run in answers.answers)
    if not is_pandas(answers):
        return answers
    if items.are_repeated:
        answers = answers_for_repeats(answers, labels.index)
    if items.dataset.numbered and _has_index_of(answers, labels):
        return answers.reset_index(drop=True)
    if answers.index.names != [None]:
        return answers
    if not items.dataset.numbered:
        return with_explicit_index(answers)
    if is_pandas(labels) and _is_reordered(answers.index, labels.index):
        warn(
            f"{name}: its index is that of the labels in another order, but its rows are taken as they "
            "stand. To match them, use .reindex(labels.index)."
        )
    return answers.reset_index(drop=True)


def _has_index_of(answers: Any, labels: Any) -> bool:
    return is_pandas(labels) and bool(answers.index.equals(labels.index))


def _is_reordered(index: Any, other: Any) -> bool:
    """Whether two indexes from pandas have the same values in different orders."""
    return not index.equals(other) and set(index) == set(other)


def _submission(name: str, answers: Any, target: Target, options: ReadOptions) -> Submission:
    reading = read_submission(answers, target, options, name)
    for warning in reading.warnings:
        warn(warning)
    return Submission(name, reading.predictions)
