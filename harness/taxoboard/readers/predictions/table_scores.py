"""Scores in a table that stand alone in one column, or beside the labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Array, Floats, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError, quote
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.probabilities import are_distributions, rounding_slack, with_complement
from taxoboard.readers.predictions.ranks import spread, tokens_of

_OF_CATEGORY = re.compile(r"(?i)(?:p|prob[a-z]*|score)[ _(.]+(.+?)\)?|(.+?)[ _]prob[a-z]*|(.*\D.*)")


def one_column_of_scores(table: Table, index: int, context: Context) -> Array | None:
    """Two categories' scores, in the board's order."""
    sample, labels = table.sample(index), context.labels
    if context.options.kind == "predictions" or any(map(labels.knows, filter(is_fraction, sample))):
        return None
    is_listed = all(cell[0] == "[" and any(map(is_fraction, tokens_of(cell))) for cell in sample)
    is_said = context.options.logits or context.options.kind is not None
    are_scores = is_said or (all(map(is_number, sample)) and any(map(is_fraction, sample)))
    if not sample or not (is_listed or are_scores):
        return None
    is_of_best = table.header == ("filename", "prob") or table.name(index).lower().startswith("conf")
    if is_listed or (is_of_best and table.numbers([index]).min() >= 0.5):
        raise TaxoboardError(
            "it has probabilities, but not their labels. Save those too; timm's inference.py does so "
            "with --include-index."
        )
    scores = with_complement(table.numbers([index]), context)
    # A bare 0 is what pandas calls any column.
    framed = _OF_CATEGORY.fullmatch(table.name(index))
    named = labels.only(next(filter(None, framed.groups()))) if framed else None
    second = labels.order[1] if named is None else named
    context.notes.append(f"the one column is the probability of {quote(labels.categories.ids[second])}")
    return scores if second == 1 else scores[:, ::-1]


def with_scores_beside(
    ranked: Ints, table: Table, columns: Sequence[int], categories: Ints, context: Context
) -> Answers:
    """The labels are the answers, even where a threshold or a rule has overridden the best score."""
    scores = table.numbers(columns)[:, np.argsort(categories)]
    if (ranked == NONE).any() or not are_distributions(scores, rounding_slack(scores)).all():
        return Answers(ranked)
    kept = scores if context.target.keeps_probabilities else None
    return Answers(ranked, None, np.take_along_axis(scores, ranked, axis=1), kept)


def read_confidences(table: Table, columns: Sequence[int], ranks: int) -> Floats | None:
    if len(columns) < ranks or not table.mostly(columns[0], is_number):
        lists = spread(table.column(columns[0]), LabelMatcher(Categories.of(())))
        table = replace(table, cells=pl.DataFrame({f"c{i}": each for i, each in enumerate(lists)}))
        columns = range(len(lists))
    return table.numbers(columns) if len(columns) == ranks else None
