"""Accuracy with mistakes weighed by their cost. `costs` holds one for each cell of the confusions."""

from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import TIE, Bools, Floats
from taxoboard.core.predictions import Confusions
from taxoboard.scoring.performance import Means, outcome_means


@dataclass(frozen=True)
class MistakeShares:
    """Mistakes by cost: `reasonable` below 1, `bad` at the highest, and `plain` between."""

    reasonable: float
    plain: float
    bad: float


def similarities(confusions: Confusions, costs: Floats, tested: Bools) -> Means:
    """Their overall mean is S = 1 − mean_i Σ_j P_ij C_ij."""
    return outcome_means(confusions, 1 - costs, tested)


def mistake_severity(ordinary: float, hierarchical: float) -> float | None:
    """The mean cost of a mistake, if there is one."""
    return None if ordinary > 1 - TIE else (1 - hierarchical) / (1 - ordinary)


def mistake_shares(
    confusions: Confusions, costs: Floats, tested: Bools, highest: float
) -> MistakeShares | None:
    wrong = confusions.true != confusions.predicted
    if not wrong.any():
        return None
    mass = confusions.rate * (1 / tested.sum(axis=1)).take(confusions.trial)
    bad = wrong & (costs >= highest)
    plain = wrong & ~bad & (costs >= 1)
    sums = np.array([np.einsum("i,i", mass, grade) for grade in (wrong & ~bad & ~plain, plain, bad)])
    return MistakeShares(*(sums / sums.sum()).tolist())
