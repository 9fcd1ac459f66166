"""Reads the labels and splits together with some methods' answers, since each can explain the other."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from taxoboard.benchmark import Benchmark
from taxoboard.core.predictions import Answers, Submission
from taxoboard.core.splits import Experiment
from taxoboard.errors import CategoryMismatch, Problems, TaxoboardError, few, naming, warn
from taxoboard.options import ReadOptions
from taxoboard.readers.benchmark.given_splits import (
    column_named,
    is_splitter,
    prepared_splits,
    read_given_splits,
)
from taxoboard.readers.benchmark.label_layout import HeaderInDoubt
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.fold_files import fold_files_in, read_fold_files
from taxoboard.readers.formats.loaders import is_path, name_of
from taxoboard.readers.formats.numbers import is_padded, whole_number
from taxoboard.readers.formats.objects import lasting
from taxoboard.readers.interface import Interface
from taxoboard.readers.joint_tables import read_joint_table
from taxoboard.readers.matching.label_matcher import Coding
from taxoboard.readers.matching.target import Conventions, Target
from taxoboard.readers.matching.tasks import positive_category
from taxoboard.readers.named_methods import answers_by_method, with_tidy_names
from taxoboard.readers.pandas_answers import aligned, check_rows_are_matched
from taxoboard.readers.predictions.sources import is_on_disk
from taxoboard.readers.submission import ReadSubmission, read_submission
from taxoboard.readers.trees.placing import read_hierarchy
from taxoboard.threads import reading_pool


@dataclass(frozen=True, eq=False)
class TestSet:
    """Labelled items, and the methods that answer them, in order of name."""

    benchmark: Benchmark
    submissions: Sequence[Submission]
    understood: Sequence[str]
    """What was passed over or assumed."""


def read_test_set(
    labels: Any,
    predictions: Any,
    splits: Any,
    trees: Sequence[Any],
    label_options: LabelOptions,
    options: ReadOptions,
) -> TestSet:
    """Read labels, answers, and any splits and trees. With no `predictions`, the labels hold those too."""
    are_declined = splits is False or (isinstance(splits, str) and splits.casefold() == "none")
    splits = None if are_declined else prepared_splits(splits, labels)
    label_options = replace(
        label_options,
        interface=Interface.COMMAND if is_path(labels) else Interface.PYTHON,
        fold_column=column_named(splits),
        test_only=splits is None,
    )
    if predictions is None and hasattr(labels, "label_ids"):  # what Trainer.predict returns
        labels, predictions = labels.label_ids, labels.predictions
    if predictions is None:
        finds_folds = not are_declined and (splits is None or label_options.fold_column is not None)
        return _read_together(lasting(labels), splits, trees, label_options, options, finds_folds=finds_folds)

    try:
        return _read_apart(labels, predictions, splits, trees, label_options, options)
    except TaxoboardError as error:
        if not any(isinstance(problem, HeaderInDoubt) for problem in error.problems):
            raise
        fitting = []
        for has_header in (True, False):
            with suppress(TaxoboardError):
                fitting.append(
                    _read_apart(
                        labels,
                        predictions,
                        splits,
                        trees,
                        replace(label_options, has_header=has_header),
                        options,
                    )
                )
        if len(fitting) != 1:
            raise
        return fitting[0]


def _read_together(
    source: Any,
    splits: Any,
    trees: Sequence[Any],
    label_options: LabelOptions,
    options: ReadOptions,
    *,
    finds_folds: bool,
) -> TestSet:
    if fold_files := fold_files_in(source):
        label_options = replace(label_options, interface=Interface.COMMAND)
        if splits is not None or not finds_folds:
            raise TaxoboardError(f"each file is a split, so {label_options.option('splits')} does not apply.")
        joint = read_fold_files(fold_files, label_options, options)
    else:
        joint = read_joint_table(source, label_options, options, finds_folds=finds_folds)
    experiments = [joint.folds] if joint.folds else _experiments(splits, joint.items)
    target = _target(joint.items, experiments, trees, label_options, options)
    methods = with_tidy_names(joint.answers)
    readings = _read_methods(
        methods, source, joint.items, target, joint.options, label_options, label_options.interface
    )
    return _test_set(target, readings, joint.understood)


def _read_apart(
    labels: Any,
    predictions: Any,
    splits: Any,
    trees: Sequence[Any],
    label_options: LabelOptions,
    options: ReadOptions,
) -> TestSet:
    items = read_labels(labels, label_options)
    target = _target(items, _experiments(splits, items), trees, label_options, options)
    methods = answers_by_method(predictions, target)
    return _test_set(target, _read_methods(methods, labels, items, target, options, label_options))


def _experiments(splits: Any, items: Items) -> list[Experiment]:
    """The splits that the answers were made on."""
    if splits is None:
        return [Experiment.fixed(len(items.dataset.ids))]
    experiments = read_given_splits(splits, items).experiments
    if not is_splitter(splits):
        return experiments
    remedy = "Give the splits that the answers were made on, as list(cv.split(X, y))."
    if items.dataset.unlabelled:
        raise TaxoboardError(f"some items are left out, which may change what a splitter makes. {remedy}")
    (again,) = read_given_splits(splits, items).experiments
    if not np.array_equal(again.items, experiments[0].items):
        raise TaxoboardError(
            f"{type(splits).__name__} splits anew each time, as its random_state is no number. {remedy}"
        )
    return experiments


def _target(
    items: Items,
    experiments: Sequence[Experiment],
    trees: Sequence[Any],
    label_options: LabelOptions,
    options: ReadOptions,
) -> Target:
    dataset = items.dataset
    categories = dataset.categories
    if len(categories) < 2:
        raise TaxoboardError(
            f"the labels are all {few(categories.ids) or 'excluded'}.", _not_listed(label_options)
        )
    if options.positive is not None:
        positive_category(categories, options.positive)  # refuses it once, and not for each method
    conventions = Conventions(
        index_base=items.index_base or 0,
        order_is_declared=bool(label_options.classes),
        # Otherwise one label that no item has could turn them all into positions.
        numbers_are_ids=all(
            whole_number(label) is not None and not is_padded(label) for label in categories.ids
        ),
        rows_follow_items=len(experiments) == 1 and experiments[0].trials > 1,
    )
    return Target(Benchmark(dataset, experiments, read_hierarchy(trees, categories)), conventions)


def _not_listed(options: LabelOptions) -> str:
    return (
        "The categories are the distinct labels. If there are more, list them all with "
        f"{options.option('classes')}. If whole numbers count them from 0, add "
        f"{options.option('labels_are', 'positions')}."
    )


def _read_methods(
    methods: Mapping[str, Any],
    labels: Any,
    items: Items,
    target: Target,
    options: ReadOptions,
    label_options: LabelOptions,
    interface: Interface | None = None,
) -> dict[str, ReadSubmission]:
    """Each method's answers. All faults are raised at once, after any that the answers show in the labels."""

    def read(name: str) -> ReadSubmission:
        return read_submission(aligned(methods[name], labels, items), target, options, name, interface)

    problems = Problems()
    readings = {}
    with reading_pool() as pool:
        # Only files are read ahead, since a user's objects may not be safe to touch from another thread.
        files = {name: pool.submit(read, name) for name in methods if is_on_disk(methods[name])}
        for name, answers in methods.items():
            with problems.collecting():
                readings[name] = files[name].result() if name in files else read(name)
                check_rows_are_matched(readings[name], answers, labels, target, options, name)

    marks = [mark for mark in items.doubts if not _is_answered(target.categories.positions[mark], readings)]
    if marks:
        with naming(name_of(labels, "the labels")):
            raise TaxoboardError(*(items.doubts[mark] for mark in marks))
    if not label_options.classes and any(isinstance(problem, CategoryMismatch) for problem in problems.found):
        problems.add(_not_listed(label_options))
    problems.raise_any()
    return readings


def _is_answered(category: int, readings: Mapping[str, ReadSubmission]) -> bool:
    """Whether some method has the category too: it names it, or has a score or a row for it."""
    for reading in readings.values():
        *_, entered = reading.predictions.values()
        if not isinstance(entered, Answers) or Coding.COLUMNS in reading.codings:
            return True
        if reading.codings <= {Coding.NAMES, Coding.NUMBERS} and (entered.ranked == category).any():
            return True
    return False


def _test_set(
    target: Target, readings: Mapping[str, ReadSubmission], understood: Sequence[str] = ()
) -> TestSet:
    lines = list(understood)
    for name, reading in readings.items():
        lines += [f"{name}: {assumption}" for assumption in reading.assumptions]
        for warning in reading.warnings:
            warn(warning)
    submissions = [Submission(name, readings[name].predictions) for name in sorted(readings)]
    return TestSet(target.benchmark, submissions, lines)
