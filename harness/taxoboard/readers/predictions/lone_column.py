"""Reads one probability, logit or margin for each item, which is that of one of two categories."""

import re
from dataclasses import replace

import numpy as np

from taxoboard.core.arrays import Array
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError, quote
from taxoboard.readers.formats.origins import Origins
from taxoboard.readers.matching.label_matcher import Coding
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.distributions import are_probabilities
from taxoboard.readers.predictions.score_rows import answers_from_scores

_CATEGORY_IN_HEADING = re.compile(
    r"""
      \W* (?:p|prob[a-z]*|score|pred|logit) [ _(.]+ (.+?) \)?    # P(cat), prob_cat, .pred_cat
    | (.+?) [ _] (?:prob[a-z]*|score)                           # cat_probability
    | (.*\D.*)                                                  # cat, but not 0, as pandas calls any column
    """,
    re.IGNORECASE | re.VERBOSE,
)


def category_in_heading(heading: str, context: Context) -> int | None:
    """The category that a column of scores is headed by, if any."""
    match = _CATEGORY_IN_HEADING.fullmatch(heading)
    return context.labels.only(match[1] or match[2] or match[3]) if match else None


def read_lone_column(
    column: Array, origins: Origins, name: str, context: Context, *, category: int | None = None
) -> tuple[Answers, Coding]:
    """The answers that one column of scores gives. It is for the positive, unless its `category` is known."""
    categories = context.target.categories
    if len(categories) != 2:
        raise TaxoboardError(
            f"it has one number for each item, like a probability, but there are {len(categories):,} "
            "categories. Save the predicted label too; timm's inference.py does so with --include-index."
        )
    is_headed = category is not None
    if category is None:
        category = context.positive
    are_margins = not context.options.logits and _are_margins(column, context)
    if are_margins:
        context.assumptions.append(
            f"the one column is a margin: above 0 means {quote(categories.ids[category])}"
        )
    elif not is_headed and context.options.positive is None:
        context.assumptions.append(f"the one column is the probability of {quote(categories.ids[category])}")

    order = np.array([1 - category, category])
    if context.options.logits or are_margins:
        scores = np.column_stack([np.zeros(len(column)), column])
        answers = answers_from_scores(scores, origins, order, name, context)
    else:
        outside = column[~are_probabilities(column) & ~np.isnan(column)]
        if len(outside):
            raise TaxoboardError(
                f"its one column holds {outside[0]:g}, which is neither a label nor a probability. "
                f"If they are logits, add {context.option('logits', True)}. If they are margins, which "
                f"mean the positive category above 0, add {context.option('kind', 'scores')}."
            )
        probability = column.astype(np.float64).clip(0, 1)
        scores = np.column_stack([1 - probability, probability])
        answers = answers_from_scores(scores, origins, order, name, context)
        if answers.probabilities is not None:
            answers = replace(answers, probabilities=None, log_odds=log_odds_of_two(probability, category))
    return answers, Coding.NAMES if is_headed else Coding.LONE_COLUMN


def _are_margins(column: Array, context: Context) -> bool:
    """Whether scores are like an SVM's, and not probabilities with a few faults or in percent."""
    is_outside = ~are_probabilities(column) & ~np.isnan(column)
    if context.options.kind == "scores":
        return bool(is_outside.any())
    return bool(is_outside.mean() >= 0.5 and (column < 0).any() and (column > 0).any())


def log_odds_of_two(probability: Array, category: int) -> Array:
    """(rows, 2): both categories' log-odds, from one's probability. 1 − p would tie the smallest."""
    with np.errstate(divide="ignore"):
        log_odds = np.log(probability) - np.log1p(-probability)
    return np.outer(log_odds, [-1, 1] if category == 1 else [1, -1])
