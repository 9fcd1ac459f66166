"""Fits scikit-learn's estimators on the same splits, and scores them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec
from numbers import Integral
from operator import itemgetter
from statistics import fmean
from typing import Any

import numpy as np

from taxoboard.api.arguments import listed_labels, listed_trees
from taxoboard.api.in_memory import empty_evaluation, facts_of
from taxoboard.api.leaderboard import Leaderboard
from taxoboard.benchmark import Benchmark
from taxoboard.core.arrays import NONE, Array
from taxoboard.core.dataset import Dataset
from taxoboard.core.predictions import Answers, Invalid, Submission
from taxoboard.core.splits import Experiment, split_name
from taxoboard.errors import TaxoboardError, count, quote, warn
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.own_measures import MeasureError, OwnMeasure
from taxoboard.methods.progress import ProgressReporter
from taxoboard.options import RankBy
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.benchmark.feature_frames import (
    check_no_copies,
    check_no_groups,
    check_same_order,
    slices_named,
    values_named,
    without_named,
)
from taxoboard.readers.benchmark.given_splits import (
    column_named,
    groups_as_given,
    prepared_splits,
    read_given_splits,
)
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.formats.objects import is_pandas
from taxoboard.readers.named_methods import with_tidy_names
from taxoboard.readers.trees.placing import read_hierarchy

FOLDS = 10
FEWEST_FOLDS = 3
"""Unasked, there are never fewer, since each model would learn from too few of the items."""


def cross_validate(
    models: Any,
    X: Any,  # noqa: N803 - as scikit-learn has it
    y: Any,
    *,
    cv: Any = None,
    groups: Any = None,
    n_jobs: int | None = -1,
    quiet: bool = False,
    categories: Any = None,
    exclude: Any = (),
    taxonomies: Any = (),
    costs: Any = None,
    acceptable: Any = None,
    slices: Any = None,
    texts: Any = None,
    facts: Any = None,
    positive: Any = None,
    threshold: float | None = None,
    measures: Mapping[str, OwnMeasure] | None = None,
    rank_by: RankBy | str = "accuracy",
    title: str = "Results",
) -> Leaderboard:
    """Fit some classifiers on the same splits, and say which is best and whether its lead is real.

    Each method gets the fact `fit_time`, the mean seconds of a fit. A model that fails is named in a warning
    and in `invalid`, and the others are still scored.

    Args:
        models: A mapping of names to scikit-learn estimators. A list of them, or one, is named by class.
        X: The features, a row for each item, in any form that the estimators take.
        y: A label for each item.
        cv: A number of folds, which are shuffled with a fixed seed, are stratified and keep groups together.
            By default it is ten, or fewer if a category could not be in so many. Or else a splitter, pairs
            of training and test positions, or a fold for each item, which may be a column of X.
        groups: Which items belong together, as one patient's do: a value for each, or a column of X.
            A column of X that is named here or as `cv` is no feature. A search whose own `cv` splits by group
            gets the groups of its training items.
        n_jobs: How many processes fit at once; by default, one a core. joblib's backend is used.
        quiet: Show no progress.
        categories, exclude, taxonomies, costs, acceptable, slices, texts, facts, positive, threshold,
            measures, rank_by, title: As in `evaluate`. Excluded items are neither trained nor tested on.

    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> result = cross_validate({"Bayes": GaussianNB()}, *load_iris(return_X_y=True), n_jobs=1, quiet=True)
    >>> round(result.results[0].accuracy, 2)
    0.96
    """
    if find_spec("sklearn") is None:
        raise TaxoboardError("cross_validate needs scikit-learn. Install the extra: taxoboard[scikit-learn].")
    models = _named(models)
    labels = _labels(y, X)
    check_same_order(X, y)
    options = LabelOptions(
        command="evaluate",
        classes=_distinct_labels(labels) if categories is None else read_classes(categories),
        exclude=listed_labels(exclude),
        slices=slices_named(X, slices),
        texts=values_named(X, texts),
        groups=values_named(X, groups),
        acceptable=acceptable,
    )
    items = read_labels(y if is_pandas(y) and y.ndim == 1 else labels, options)  # an index gives the ids
    if groups is None and items.dataset.groups is None:
        check_no_groups(X)
        check_no_copies(X)
    experiment = _experiment(prepared_splits(values_named(X, cv), y), items)

    # Fitting takes long, so all else is checked first.
    evaluation = empty_evaluation(
        Benchmark(
            items.dataset, [experiment], read_hierarchy(listed_trees(taxonomies), items.dataset.categories)
        ),
        costs=costs,
        positive=positive,
        threshold=threshold,
        is_ordered=categories is not None,
        title=title,
    )
    evaluation.with_measures(measures or {}, rank_by)
    known_facts = facts_of(facts, list(models))

    found_column = None if items.dataset.groups is None else items.dataset.groups.column
    features = without_named(X, groups, found_column, cv)
    if features is not X:
        _check_columns_may_move(models)
    submissions, invalid = _fit(models, features, labels, items, experiment, n_jobs, quiet=quiet)
    evaluation = replace(evaluation, submissions=submissions, invalid=invalid).with_facts(known_facts)
    return Leaderboard(_with_working_measures(evaluation, measures or {}, rank_by))


def _named(models: Any) -> dict[str, Any]:
    if not isinstance(models, Mapping):
        listed = models if isinstance(models, list | tuple) else [models]
        models = dict(model if isinstance(model, tuple) else (_class_name(model), model) for model in listed)
        if len(models) < len(listed):
            raise TaxoboardError("two models have one name. Name them: {'small': one, 'large': other}.")
    return with_tidy_names(models, "model")


def _check_columns_may_move(models: Mapping[str, Any]) -> None:
    from taxoboard.methods.estimators import picks_columns_by_place

    for name, model in models.items():
        if picks_columns_by_place(model):
            raise TaxoboardError(
                f"{name} picks columns by position, and those move when the groups or folds are taken out of "
                "X. Pick them by name, or give the groups or folds as values."
            )


def _class_name(model: Any) -> str:
    """The name of a model's class, or of a pipeline's last step's."""
    return type(model.steps[-1][1] if hasattr(model, "steps") else model).__name__


def _labels(y: Any, features: Any) -> Array:
    """The labels as the estimators are to have them."""
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise TaxoboardError(f"y has the shape {labels.shape}. Give one label for each item.")
    rows = features.shape[0] if hasattr(features, "shape") else len(features)
    if rows != len(labels):
        raise TaxoboardError(f"X has {count(rows, 'row')}, but y has {count(len(labels), 'label')}.")
    return labels


def _distinct_labels(labels: Array) -> Any:
    """A list of the categories if they are text, since estimators tell even "hid" from "hId"."""
    are_text = all(isinstance(label, str) for label in labels.tolist())
    return read_classes(sorted(set(labels.tolist()))) if are_text else ()


def _experiment(cv: Any, items: Items) -> Experiment:
    from taxoboard.methods.estimators import shuffled_folds

    dataset = items.dataset
    if len(np.unique(dataset.labels)) < 2:
        raise TaxoboardError("y needs two categories or more.")
    if (column := column_named(cv)) is not None:
        raise TaxoboardError(f"cv is {quote(column)}, but X has no such column.")
    if cv is None:
        cv = _usual_folds(dataset)
    if isinstance(cv, Integral):
        if int(cv) < 2:
            raise TaxoboardError(f"cv is {cv}. Give 2 folds or more.")
        folds = int(cv) if dataset.groups is None else min(int(cv), dataset.groups.count)
        largest = int(np.bincount(dataset.labels).max())
        cv = shuffled_folds(folds, has_groups=dataset.groups is not None, largest_category=largest)
    experiment, *others = read_given_splits(cv, items).experiments
    if others or experiment.n_train is not None:
        raise TaxoboardError("cv has an N_train, which only a board's splits have.")
    return experiment


def _usual_folds(dataset: Dataset) -> int:
    """Ten, or as many as can each have every category. Folds that lack one bias a weak model's scores."""
    items = np.arange(len(dataset.labels))
    units = items if dataset.groups is None else dataset.groups.numbers(items)
    categories, _ = np.unique([dataset.labels, units], axis=1)
    rarest, fewest = min(Counter(categories.tolist()).items(), key=itemgetter(1))
    if not FEWEST_FOLDS <= fewest < FOLDS:
        return FOLDS
    unit = "item" if dataset.groups is None else "group"
    name = quote(dataset.categories.ids[rarest])
    warn(f"{name} has only {count(fewest, unit)}, so there are {fewest} folds, and not {FOLDS}.")
    return fewest


def _fit(
    models: Mapping[str, Any],
    features: Any,
    labels: Array,
    items: Items,
    experiment: Experiment,
    n_jobs: int | None,
    *,
    quiet: bool,
) -> tuple[list[Submission], tuple[Invalid, ...]]:
    """The submissions of the models that work, in order of name, and the errors of the others."""
    from taxoboard.methods.estimators import Codes, Fit, Fold, fit_all

    dataset = items.dataset
    rows = np.flatnonzero(items.item_of_row != NONE)
    codes = Codes(
        dict(zip(labels[rows].tolist(), dataset.labels.tolist(), strict=True)), len(dataset.categories)
    )
    groups = None if dataset.groups is None else groups_as_given(dataset.groups)
    folds = [
        Fold(rows[train], rows[test], None if groups is None else groups[train])
        for train, test in zip(experiment.train, experiment.test, strict=True)
    ]

    fits: dict[str, list[Fit]] = {name: [] for name in sorted(models)}
    errors: dict[str, str] = {}
    with ProgressReporter(quiet=quiet).counting("Fitting", done=0, total=len(models) * len(folds)) as advance:
        for name, outcome in fit_all(models, features, labels, folds, codes, n_jobs):
            advance(1)
            if isinstance(outcome, Fit):
                fits[name].append(outcome)
            elif name not in errors:
                where = split_name(None, len(fits[name]) + 1, experiment.trials)
                errors[name] = f"{name} failed on {where}: {outcome}"

    if len(errors) == len(models):
        raise TaxoboardError(*errors.values())
    for error in errors.values():
        warn(error)
    submissions = [
        Submission(
            name,
            {None: Answers.joined([fit.answers for fit in own])},
            facts={"fit_time": f"{fmean(fit.seconds for fit in own):.4f}"},
        )
        for name, own in fits.items()
        if name not in errors
    ]
    return submissions, tuple(Invalid(name, error) for name, error in errors.items())


def _with_working_measures(
    evaluation: Evaluation, measures: Mapping[str, OwnMeasure], rank_by: str
) -> Evaluation:
    """The evaluation with a user's measures. One that fails is only a warning, so that no fit is lost."""
    for key, measure in measures.items():
        try:
            evaluation = evaluation.with_measures({key: measure})
        except MeasureError as error:
            warn(f"{error} It is left out: mend it, and add it with .with_measures().")
    return replace(evaluation, rank_by=rank_by if rank_by in evaluation.measures else "accuracy")
