"""Reads answers from a numeric array: positions, ranked positions or scores."""

import numpy as np
import polars as pl

from taxoboard.core.arrays import TOP, Array, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.predictions import Answers
from taxoboard.errors import CategoryMismatch, Problems, TaxoboardError
from taxoboard.options import ReadOptions
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.distributions import with_complement
from taxoboard.readers.predictions.ranked_labels import (
    is_no_ranking,
    looks_like_ranks,
    repeats_first,
    warn_of_unknown_answers,
)
from taxoboard.readers.predictions.score_rows import answers_from_scores, wrong_number_of_scores
from taxoboard.readers.predictions.slots import PartAnswers, slots_by_id, slots_by_order, splits_of_rows


def read_array_answers(
    part: Part, array: Array, place: Place, context: Context, problems: Problems
) -> PartAnswers:
    """An array's answers and their slots. A fault that leaves the slots known only adds to `problems`."""
    target = context.target
    array = _one_row_per_item(array, place, context)
    lines = np.arange(1, len(array) + 1)
    ids = None if part.ids is None else pl.Series(part.ids, dtype=pl.String)
    if ids is not None and len(ids) != len(array):
        raise TaxoboardError(f"it has {len(ids):,} ids for {len(array):,} rows.")
    scored_rows = target.scored_rows(len(array), ids)
    if scored_rows is not None:
        array = array[scored_rows]
        lines = lines[scored_rows]
        ids = None if ids is None else ids.gather(scored_rows)

    splits = splits_of_rows(len(array), place, target, has_ids=ids is not None)
    if ids is None:
        slots = slots_by_order(splits, array.shape[1], context)
    else:
        slots = slots_by_id(ids, splits, target, problems, lines=lines, unit="row")

    answers = None
    layout = ""
    with problems.collecting():
        answers, layout = _answers(part, array, context)
    return PartAnswers(
        name=part.name,
        slots=slots,
        answers=answers,
        lines=lines,
        unit="row",
        has_ids=ids is not None,
        layout=layout,
        may_be_truth=answers is not None and repeats_first(answers.ranked),
    )


def _one_row_per_item(array: Array, place: Place, context: Context) -> Array:
    """(rows, columns), with a leading axis of trials laid end to end."""
    experiment = context.target.experiment(place.n_train)
    if array.ndim == 1:
        return array[:, None]
    test_size = len(experiment.test[0])
    has_axis_of_trials = place.trial is None and array.shape[:2] == (experiment.trials, test_size)
    lies_in_one_row = len(array) == 1 and test_size > 1
    if has_axis_of_trials or lies_in_one_row:
        array = array.reshape(-1, *array.shape[2:])
    if array.ndim > 2:
        raise TaxoboardError(
            f"its shape is {array.shape}. Send one label, or one row of scores, for each test item."
        )
    return array[:, None] if array.ndim == 1 else array


def _answers(part: Part, array: Array, context: Context) -> tuple[Answers, str]:
    """The answers, and what kind they were, in words."""
    listed_categories = None
    if part.classes is not None:
        listed_categories = np.array(context.labels.resolve_axis(part.classes, "its classes"))

    if not _holds_scores(array, context):
        ranked = _ranked_labels(array, part, listed_categories, context)
        warn_of_unknown_answers(ranked[:, 0], part.name, context)
        return Answers(ranked), "ranked labels in an array" if array.shape[1] > 1 else "labels in an array"

    if array.shape[1] == 1:
        array = with_complement(array, context)
    categories = context.labels.order if listed_categories is None else listed_categories
    category_count = len(context.target.categories)
    if array.shape[1] != category_count or len(categories) != category_count:
        raise wrong_number_of_scores(array.shape[1], category_count)
    answers = answers_from_scores(array, categories, part.name, context)
    return answers, f"{context.options.kind or 'scores'} in an array"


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
        return not looks_like_ranks(sample)
    return array.shape[1] > 1 and not np.array_equal(sample, sample.round(), equal_nan=True)


def _ranked_labels(array: Array, part: Part, listed_categories: Ints | None, context: Context) -> Ints:
    """The categories of the best labels. Where the part lists its classes, labels are positions in that."""
    labels = np.asarray(array[:, :TOP])
    if is_no_ranking(labels):
        problem = (
            f"its rows repeat labels, so its {array.shape[1]} columns are no ranking; nor are they scores "
            f"for {len(context.target.categories):,} categories. Save the predictions alone."
        )
        raise TaxoboardError(CategoryMismatch(problem))
    if listed_categories is None:
        return context.labels.code_numbers(labels)
    classes = LabelMatcher(Categories.of(part.classes or ()), ReadOptions(labels_are="positions"))
    return listed_categories[classes.code_numbers(labels)]
