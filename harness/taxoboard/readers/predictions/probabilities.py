"""Tells probabilities from other scores, and ties them to the labels that they came with."""

import numpy as np

from taxoboard.core.arrays import EDGE, NONE, TOP, Array, Bools, Floats, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.matching.target import Context


def rounding_slack(scores: Array) -> float:
    """How far from 1 a row of probabilities may sum, given the decimals that they were written with."""
    sample = np.nan_to_num(np.asarray(scores[:SAMPLE_ROWS], dtype=np.float64).clip(0, 1))
    places = next((places for places in range(7) if np.allclose(sample, sample.round(places), 1e-7, 0)), 7)
    return float(np.clip(scores.shape[1] * 10.0**-places / 2, 0.01, 0.1)) + 1e-9


def are_distributions(block: Array, slack: float) -> Bools:
    within = (block.min(axis=1) >= 0) & (block.max(axis=1) <= 1 + EDGE)
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(within & (np.abs(block.sum(axis=1) - 1) <= slack))


def softmax(logits: Array) -> Array:
    limit = np.finfo(logits.dtype).max / 4  # so that infinities can be subtracted
    powers = logits.clip(-limit, limit)
    np.exp(powers - powers.max(axis=1, keepdims=True), out=powers)
    shares: Array = powers / powers.sum(axis=1, keepdims=True)
    return shares


def with_confidences(
    ranked: Ints, scores: Floats, table: Table, column: int, name: str, context: Context
) -> Answers:
    """Labels with the score of each, kept if those are probabilities. `column` is that of the first."""
    order = np.argsort(-scores, axis=1, kind="stable")  # the labels need not come best first
    ranked, scores = np.take_along_axis(ranked, order, axis=1), np.take_along_axis(scores, order, axis=1)
    labels_alone, size = Answers(ranked[:, :TOP]), len(context.target.categories)
    says_probability = table.name(column).lower().startswith(("conf", "p"))
    scores = scores / 100 if "%" in table.sample(column)[0] else scores
    scores = np.where(ranked == NONE, np.nan_to_num(scores), scores)
    outside = ~((scores >= 0) & (scores <= 1 + EDGE)).all(axis=1)
    if outside.any():
        row = int(outside.argmax())
        fault = f"{table.where(row)}: {table.title(column)} is not a probability, from 0 to 1."
        if says_probability and outside.mean() <= 0.5 and not np.isnan(scores).any():
            raise TaxoboardError(f"{fault} Correct it, or remove the column.")
        context.warnings += [f"{name}: {fault} The column is not used."] * says_probability
        return labels_alone
    if (scores.sum(axis=1) > 1 + rounding_slack(scores)).any():
        return labels_alone

    if size == 2 and ranked.shape[1] == 1 and (ranked != NONE).all():
        if (scores < 0.5).any():  # so it may be the second category's probability, whatever the answer
            scores = np.where(ranked == context.labels.order[1], scores, 1 - scores)
            if (scores < 0.5).any():
                return labels_alone
        ranked, scores = np.column_stack([ranked, 1 - ranked]), np.column_stack([scores, 1 - scores])
    everything = None
    if context.target.keeps_probabilities and ranked.shape[1] == size and (ranked != NONE).all():
        everything = np.zeros(ranked.shape)
        np.put_along_axis(everything, ranked, scores, axis=1)
        everything = everything if are_distributions(everything, rounding_slack(scores)).all() else None
    return Answers(labels_alone.ranked, None, scores[:, : labels_alone.ranked.shape[1]], everything)


def describe_scores(answers: Answers | None) -> str:
    return "" if answers is None or answers.confidence is None else "; with probabilities"


def holds_scores(column: Array, context: Context) -> bool:
    """Whether one column of numbers holds scores, not labels."""
    fractions = column[np.isfinite(column) & (column != np.round(column))]
    return len(fractions) > 0 and not any(context.labels.knows(str(each)) for each in fractions[:SAMPLE_ROWS])


def with_complement(column: Array, context: Context) -> Array:
    """Of two categories, one column is the second's probability."""
    if (size := len(context.target.categories)) != 2:
        raise TaxoboardError(
            f"it has one number for each item, like a probability, but there are {size:,} categories. "
            "Save the predicted label too; timm's inference.py does so with --include-index."
        )
    if context.options.logits:
        return np.column_stack([np.zeros(len(column)), column])
    if (outside := (column < 0) | (column > 1)).any():
        raise TaxoboardError(
            f"its one column holds {column[outside][0]:g}, which is neither a label nor a probability. "
            "If they are logits, add --logits."
        )
    return np.column_stack([1 - column.astype(np.float64), column])
