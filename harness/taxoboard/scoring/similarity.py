"""Accuracy with mistakes weighed by their cost. `costs` holds one for each cell of the confusions."""

from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import Bools, Floats
from taxoboard.core.predictions import Confusions
from taxoboard.scoring.performance import Means, outcome_means


@dataclass(frozen=True)
class MistakeShares:
    """Mistakes by cost: `reasonable` below 1, `bad` at the highest, and `plain` between."""

    reasonable: float
    plain: float
    bad: float


def similarities(confusions: Confusions, costs: Floats, tested: Bools) -> Means:
    """One minus the mean cost in each trial and category. Overall, S = 1 − mean_i Σ_j P_ij C_ij."""
    return outcome_means(confusions, 1 - costs, tested)


def mistake_shares(
    confusions: Confusions, costs: Floats, tested: Bools, highest: float
) -> MistakeShares | None:
    """How the mistakes divide by cost, if there are any. Each category weighs the same."""
    wrong = confusions.true != confusions.predicted
    if not wrong.any():
        return None
    mass = confusions.rate * (1 / tested.sum(axis=1)).take(confusions.trial)
    bad = wrong & (costs >= highest)
    plain = wrong & ~bad & (costs >= 1)
    reasonable = wrong & ~bad & ~plain
    sums = np.array([np.einsum("i,i", mass, grade) for grade in (reasonable, plain, bad)])
    return MistakeShares(*(sums / sums.sum()).tolist())
