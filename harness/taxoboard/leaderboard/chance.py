"""What an entry would score by chance, on a measure that has no formula for that."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

import numpy as np

from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring.estimate import Measurement

DEALS = 20
"""Their mean is off by less than a quarter of the score's standard error, as a rule."""
FEWEST_DEALS = 4
"""These are enough for a method that is far better than they are, since it has no use for the figure."""


def score_by_chance(function: Callable[[Entry], Measurement], entry: Entry, own: Measurement) -> float:
    """Its mean score when its answers are dealt to the items at random."""
    scores = []
    # A user's function may warn of such answers, or have no value for them.
    with warnings.catch_warnings(action="ignore"), suppress(TaxoboardError):
        for dealt in _deals(entry):
            scores.append(function(dealt).value)
            lead = own.sign * (own.value - fmean(scores))
            if len(scores) >= FEWEST_DEALS and lead > 2 * np.ptp(scores):
                break
    return fmean(scores) if scores else own.value


def _deals(entry: Entry) -> Iterator[Entry]:
    """The entry with the answers of each trial shuffled, in the same ways every time."""
    n_train = entry.key.experiment.n_train
    answers = entry.submission.predictions[n_train]
    if not isinstance(answers, Answers):
        return
    rng = np.random.default_rng(0)
    scored = np.flatnonzero(entry.key.rows)
    for _ in range(DEALS):
        order = np.arange(len(answers.ranked))
        for trial in entry.truth.rows_by_trial:
            order[scored[trial]] = rng.permutation(scored[trial])
        yield Entry(replace(entry.submission, predictions={n_train: answers.take(order)}), entry.single_key)
