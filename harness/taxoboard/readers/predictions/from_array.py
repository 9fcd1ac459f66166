"""Reads answers from a numeric array: positions, ranked positions or scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.arrays import TOP, Array, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.predictions import Answers
from taxoboard.errors import CategoryMismatch, Problems, TaxoboardError
from taxoboard.options import ReadOptions
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.origins import Origins
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.label_matcher import Coding, LabelMatcher
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.lone_column import read_lone_column
from taxoboard.readers.predictions.ranked_labels import (
    is_no_ranking,
    looks_like_ranks,
    repeats_first,
    warn_of_unknown_answers,
)
from taxoboard.readers.predictions.score_rows import answers_from_scores, wrong_number_of_scores
from taxoboard.readers.predictions.slots import (
    PartAnswers,
    follows_items,
    slots_by_id,
    slots_by_item,
    slots_by_order,
    splits_of_rows,
)


def read_array_answers(
    part: Part, array: Array, place: Place, context: Context, problems: Problems
) -> PartAnswers:
    """An array's answers and their slots. A fault that leaves the slots known only adds to `problems`."""
    target = context.target
    if _has_axis_of_trials(array, place, context):
        array = array.reshape(-1, *array.shape[2:])
        place = replace(place, holds_splits=True)
    array = _one_row_per_item(array, place, context)
    origins = Origins.counting(len(array))
    ids = None if part.ids is None else pl.Series(part.ids, dtype=pl.String)
    if ids is not None and len(ids) != len(array):
        raise TaxoboardError(f"it has {len(ids):,} ids for {len(array):,} rows.")
    scored_rows = target.scored_rows(len(array), ids)
    if scored_rows is not None:
        array = array[scored_rows]
        origins = origins[scored_rows]
        ids = None if ids is None else ids.gather(scored_rows)

    is_by_item = ids is None and follows_items(len(array), place, target)
    if is_by_item:
        slots = slots_by_item(place, context)
    elif ids is None:
        slots = slots_by_order(splits_of_rows(len(array), place, context, ids), array.shape[1], context)
    else:
        splits = splits_of_rows(len(array), place, context, ids)
        slots = slots_by_id(ids, splits, target, problems, origins=origins)

    answers = None
    coding = Coding.NAMES
    holds_scores = False
    with problems.collecting():
        holds_scores = _holds_scores(array, context)
        if holds_scores:
            answers, coding = _from_scores(part, array, origins, context)
        else:
            answers, coding = _from_labels(part, array, context)
    kind = "ranked labels" if array.shape[1] > 1 else "labels"
    if holds_scores:
        kind = context.options.kind or "scores"
    return PartAnswers(
        name=part.name,
        slots=slots,
        answers=answers,
        origins=origins,
        has_ids=ids is not None,
        layout=f"{kind} in an array",
        coding=coding,
        is_ranking=not holds_scores,
        may_be_truth=answers is not None and repeats_first(answers.ranked),
        follows_items=is_by_item,
    )


def _has_axis_of_trials(array: Array, place: Place, context: Context) -> bool:
    experiment = context.target.experiment(place.n_train)
    if place.trial is not None or place.holds_splits:
        return False
    test_size = len(experiment.test[0])
    is_column = array.ndim == 2 and test_size == 1  # a column of answers, where each trial tests one item
    return array.shape[:2] == (experiment.trials, test_size) and not is_column


def _one_row_per_item(array: Array, place: Place, context: Context) -> Array:
    """The array as (rows, columns)."""
    experiment = context.target.experiment(place.n_train)
    if array.ndim == 1:
        return array[:, None]
    test_size = len(experiment.test[0])
    if len(array) == 1 and test_size > 1:  # it lies in one row
        array = array.reshape(-1, *array.shape[2:])
    if array.ndim > 2:
        raise TaxoboardError(
            f"its shape is {array.shape}. Send one label, or one row of scores, for each test item."
        )
    return array[:, None] if array.ndim == 1 else array


def _from_labels(part: Part, array: Array, context: Context) -> tuple[Answers, Coding]:
    ranked, coding = _ranked_labels(array, part, context)
    warn_of_unknown_answers(ranked[:, 0], part.name, context)
    return Answers(ranked), coding


def _from_scores(part: Part, array: Array, origins: Origins, context: Context) -> tuple[Answers, Coding]:
    categories = context.labels.order if part.classes is None else _listed_categories(part.classes, context)
    if array.shape[1] == 1:
        category = None if part.classes is None else int(categories[-1])
        return read_lone_column(array[:, 0], origins, part.name, context, category=category)
    category_count = len(context.target.categories)
    if array.shape[1] != category_count or len(categories) != category_count:
        raise wrong_number_of_scores(array.shape[1], category_count)
    answers = answers_from_scores(array, origins, categories, part.name, context)
    return answers, Coding.COLUMNS if part.classes is None else Coding.NAMES


def _holds_scores(array: Array, context: Context) -> bool:
    """Whether an array holds scores, not labels: as the options say, or else by its first rows."""
    if context.options.kind is not None or context.options.logits:
        return context.options.kind != "predictions"
    sample = np.asarray(array[:SAMPLE_ROWS], dtype=np.float64)
    if array.shape[1] == 1:
        # A category may be called 0.5.
        fractions = sample[np.isfinite(sample) & (sample != sample.round())]
        if len(fractions) and not any(context.labels.knows(str(fraction)) for fraction in fractions):
            return True
    if array.shape[1] == len(context.target.categories):
        return not looks_like_ranks(sample, context, has_decimals=array.dtype.kind == "f")
    return array.shape[1] > 1 and not np.array_equal(sample, sample.round(), equal_nan=True)


def _ranked_labels(array: Array, part: Part, context: Context) -> tuple[Ints, Coding]:
    """The categories of the best labels. Where the part lists its classes, labels are positions in that."""
    labels = np.asarray(array[:, :TOP])
    if is_no_ranking(labels):
        problem = (
            f"its rows repeat labels, so its {array.shape[1]} columns are no ranking; nor are they scores "
            f"for {len(context.target.categories):,} categories. Save the predictions alone."
        )
        raise TaxoboardError(CategoryMismatch(problem))
    if part.classes is None:
        return context.labels.code_numbers(labels)
    classes = LabelMatcher(Categories.of(part.classes), ReadOptions(labels_are="positions"))
    positions, _ = classes.code_numbers(labels)
    return _listed_categories(part.classes, context)[positions], Coding.NAMES


def _listed_categories(classes: Sequence[str], context: Context) -> Ints:
    return np.array(context.labels.resolve_axis(classes, "its classes"))
