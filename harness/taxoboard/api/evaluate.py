"""Scores predictions with no board, and writes nothing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from taxoboard.api.arguments import listed_labels, listed_trees
from taxoboard.api.in_memory import empty_evaluation, facts_of
from taxoboard.api.leaderboard import Leaderboard
from taxoboard.leaderboard.own_measures import OwnMeasure
from taxoboard.options import ClassOrder, Kind, LabelsAre, RankBy, ReadOptions, RowOrder
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.labels_and_answers import read_test_set


def evaluate(
    labels: Any,
    predictions: Any = None,
    *,
    splits: Any = None,
    truth_column: str | None = None,
    categories: Any = None,
    exclude: Any = (),
    taxonomies: Any = (),
    costs: Any = None,
    acceptable: Any = None,
    slices: Any = None,
    texts: Any = None,
    groups: Any = None,
    facts: Any = None,
    positive: Any = None,
    threshold: float | None = None,
    measures: Mapping[str, OwnMeasure] | None = None,
    rank_by: RankBy | str = "accuracy",
    title: str = "Results",
    kind: Kind | None = None,
    n_train: int | None = None,
    trial: int | None = None,
    index_base: int | None = None,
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
    """Score one method or several on one test set, or on the splits of cross-validation.

    The keywords from `kind` on settle what the answers leave open, as in `Board.submit`. Answers that would
    score far better if read another way, such as positions in another order, are refused.

    Args:
        labels: The truth: an array, list, series, frame of id and label, mapping of ids to labels, or path.
        predictions: A mapping of methods' names to their answers, or one method's answers. Answers are
            whatever `Board.submit` takes: labels, ranked labels, a score for each category, or a matrix.
            Those with no ids follow the order of `labels`. `Runs` holds those of several seeds.
            Leave it out where `labels` is one table that holds both the truth and the answers, or a folder
            with such a table for each fold, or a mapping of methods to such folders.
        splits: The splits that the answers were made on: a splitter of scikit-learn's, pairs of training and
            test positions, a fold for each item, a column of `labels`, or a path. A method's answers are then
            a list with a part for each split or, where each item is tested once, one array in the order of
            `labels`. By default, a column `fold` or `Resample` beside truth and answers; False ignores it.
        truth_column: The column of `labels` that holds the truth, by name or number from 1.
        categories: The categories in the order that scores and positions follow, as a list or a path. By
            default they are the sorted distinct labels, like scikit-learn's `classes_`.
        exclude: Labels whose items are left out, such as -1. None among them stands for no label.
        taxonomies: Trees of the categories, each nested mappings, a frame of parent and child, or a path.
            An answer may name a branch of the first, or something below a category.
        costs: What each answer costs, with the truth in rows: a frame, an array, nested mappings, or a path.
        acceptable: All the labels that are right for each item: a column of `labels`, or a list for each.
        slices: Columns of `labels` to rank within, or a mapping of names to a value for each label.
        texts: What to show of an item beside its id: a column of `labels`, or a text for each label.
        groups: Which items belong together, as one patient's do, so that intervals and tests allow for it:
            a column of `labels`, or a value for each label. By default a column headed patient, participant,
            speaker or subject_id, or else an index that repeats items. False takes all items as independent.
        facts: A mapping of methods to their facts, such as {"year": 2015}, or a table with a row for each.
        positive: Of two categories, the one that sensitivity is of and a lone probability is for. By default
            it is the second.
        threshold: The probability from which an item is answered positive. By default the likelier wins.
        measures: Your own, by key: each a `Measure`, or a function of the true labels and the answers.
        rank_by: The measure that ranks, tests and verdicts follow: "accuracy" (the mean over categories),
            "item_accuracy", "top5", "hierarchical_similarity", "hierarchical_recall", "hierarchical_f1",
            "mean_cost", "macro_f1", "mcc", "kappa",
            "weighted_kappa", "sensitivity", "specificity", "precision", "f1", "log_loss", "brier", "auroc",
            "average_precision", or a key of `measures`.
        title: What tables and the site call the result.
        kind: What the answers are, if that is not plain: "predictions", "scores", "one-vs-rest" or "matrix".
        n_train, trial: The split that the answers are for. A single test set has no N_train, and is trial 1.
        index_base: What positions count from, 0 or 1. By default they count as the labels do.
        labels_are: Whether whole numbers are the categories' "ids" or their "positions". Where the
            categories are numbers they are ids, unless this, `index_base` or `class_order` says otherwise.
        class_order: The order that positions follow: that of the categories ("board"), "natural" (2 before
            10), "text", "timm" (natural, in lower case), or a list of all the categories.
        row_order: The order of answers with no ids: that of `labels` ("board"), or sorted by "id".
        id_column, label_column: The answers' columns of ids and of predictions, by name or number from 1.
            `id_column` also names the labels' ids, if they have a column with that heading.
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
        positive=positive,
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
        exclude=listed_labels(exclude),
        id_column=id_column,
        label_column=truth_column,
        likely_base=index_base,
        slices=slices,
        texts=texts,
        groups=groups,
        acceptable=acceptable,
    )
    test_set = read_test_set(labels, predictions, splits, listed_trees(taxonomies), label_options, options)
    evaluation = empty_evaluation(
        test_set.benchmark,
        costs=costs,
        positive=positive,
        threshold=threshold,
        is_ordered=categories is not None,
        title=title,
    )
    evaluation = replace(evaluation, submissions=test_set.submissions, understood=test_set.understood)
    evaluation = evaluation.with_facts(
        facts_of(facts, [submission.name for submission in test_set.submissions])
    )
    return Leaderboard(evaluation.with_measures(measures or {}, rank_by))
