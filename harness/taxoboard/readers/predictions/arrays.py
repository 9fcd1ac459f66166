"""Answers from a numeric array: positions, ranked positions or scores."""

import numpy as np
import polars as pl

from taxoboard.core.arrays import TOP, Array
from taxoboard.core.categories import Categories
from taxoboard.core.predictions import Answers
from taxoboard.errors import Problems, TaxoboardError
from taxoboard.options import ReadOptions
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.probabilities import describe_scores, holds_scores, with_complement
from taxoboard.readers.predictions.ranks import is_no_ranking, note_unknown, repeats_first
from taxoboard.readers.predictions.rows import Rows, slots_by_id, slots_by_order, splits_of_rows
from taxoboard.readers.predictions.scores import answers_from_scores, look_like_ranks


def read_array_answers(part: Part, array: Array, place: Place, context: Context, problems: Problems) -> Rows:
    target = context.target
    array = _one_row_per_item(array, place, context)
    ids = None if part.ids is None else pl.Series(part.ids, dtype=pl.String)
    lines = np.arange(1, len(array) + 1)
    if ids is not None and len(ids) != len(array):
        raise TaxoboardError(f"it has {len(ids):,} ids for {len(array):,} rows.")
    if (kept := target.scored_rows(len(array), ids)) is not None:
        array, lines, ids = array[kept], lines[kept], None if ids is None else ids.gather(kept)
    splits = splits_of_rows(len(array), place, target, has_ids=ids is not None)
    if ids is None:
        slots = slots_by_order(splits, array.shape[1], context)
    else:
        slots, complaints = slots_by_id(ids, splits, lines, "row", target)
        problems.found += complaints

    answers, understood = None, ""
    with problems.collecting():
        answers, understood = _answers(part, array, context)
    may_be_truth = answers is not None and repeats_first(answers.ranked)
    return Rows(
        part.name,
        slots,
        answers,
        lines,
        "row",
        ids is not None,
        understood + describe_scores(answers),
        may_be_truth,
    )


def _one_row_per_item(array: Array, place: Place, context: Context) -> Array:
    """(rows, columns), with a leading axis of trials laid end to end."""
    experiment = context.target.experiment(place.n_train)
    stacked = place.trial is None and array.shape[:2] == (experiment.trials, len(experiment.test[0]))
    if array.ndim > 1 and (stacked or (len(array) == 1 and len(experiment.test[0]) > 1)):
        array = array.reshape(-1, *array.shape[2:])
    if array.ndim > 2:
        raise TaxoboardError(
            f"its shape is {array.shape}. Send one label, or one row of scores, for each test item."
        )
    return array[:, None] if array.ndim == 1 else array


def _answers(part: Part, array: Array, context: Context) -> tuple[Answers, str]:
    size, width, kind = len(context.target.categories), array.shape[1], context.options.kind
    logits = context.options.logits
    own = None if part.classes is None else np.array(context.labels.resolve_axis(part.classes, "its classes"))
    sample = np.asarray(array[:SAMPLE_ROWS], dtype=np.float64)
    if width == 1 and kind != "predictions" and (kind or logits or holds_scores(sample, context)):
        array, width, kind = with_complement(array, context), 2, kind or "scores"
    if kind is None and not logits:
        fractional = not np.array_equal(sample, sample.round(), equal_nan=True)
        are_scores = not look_like_ranks(sample) if width == size else width > 1 and fractional
    else:
        are_scores = kind != "predictions"

    if are_scores:
        if width != size or (own is not None and len(own) != size):
            raise TaxoboardError(
                f"it has {width:,} scores for each item, but the board has {size:,} categories."
            )
        columns = context.labels.order if own is None else own
        return answers_from_scores(
            array, columns, None, part.name, context
        ), f"{kind or 'scores'} in an array"

    positions = np.asarray(array[:, :TOP])
    if is_no_ranking(positions):
        raise TaxoboardError(
            f"its rows repeat labels, so its {width} columns are no ranking; "
            f"nor are they scores for {size:,} "
            "categories. Save the predictions alone."
        )
    if own is None:
        ranked = context.labels.code_numbers(positions)
    else:
        listed = LabelMatcher(Categories.of(part.classes or ()), ReadOptions(labels_are="positions"))
        ranked = own[listed.code_numbers(positions)]
    note_unknown(ranked[:, 0], part.name, context)
    return Answers(ranked), "ranked labels in an array" if width > 1 else "labels in an array"
