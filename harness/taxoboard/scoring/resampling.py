"""The luck of a measure that has no formula for its outcomes, found by resampling the units."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints, members_of
from taxoboard.scoring.design import Design

FEWEST_RESAMPLES = 200
"""They find a standard error to within 5%, as a rule."""
CALLS = 500
"""A measure is called for each trial of each resample. With few trials, there is time for more resamples."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ResampledDesign(Design):
    """A design whose outcomes are a score on each resample. Their deviations serve as the residuals."""

    @classmethod
    def of(cls, design: Design) -> Self:
        return cls(**{field.name: getattr(design, field.name) for field in fields(design)})

    def resamples(self) -> Iterator[list[Ints]]:
        """The rows of each trial, in each resample. They are the same every time."""
        truth = self._rows
        rng = np.random.default_rng(0)
        if self.group is None and self._is_stratified:
            strata = members_of(truth.distinct_category, truth.categories)
        else:
            strata = [np.arange(self.units)]
        rows_of_cells = members_of(truth.matrix_row, truth.counts.size)
        starts = np.cumsum(truth.counts.sum(axis=1))[:-1]

        for _ in range(self.residual_count):
            drawn = np.concatenate([rng.choice(units, len(units)) for units in strata if len(units)])
            copies = np.bincount(drawn, minlength=self.units)[self.unit]
            # Many measures are undefined without some category, so none may vanish from a trial.
            kept = np.bincount(truth.matrix_row, copies, truth.counts.size)
            for cell in np.flatnonzero((kept == 0) & (truth.counts.ravel() > 0)):
                copies[rng.choice(rows_of_cells[cell])] = 1
            rows = np.repeat(np.arange(len(copies)), copies)
            yield np.split(rows, np.searchsorted(rows, starts))

    @property
    def residual_count(self) -> int:
        return max(FEWEST_RESAMPLES, CALLS // self.trials)

    def residuals(self, outcomes: Array) -> Floats:
        return np.asarray((outcomes - outcomes.mean()) / np.sqrt(len(outcomes) - 1))

    def item_variance(self, residuals: Floats) -> Floats:
        return np.array([residuals @ residuals])

    def residual_freedom(self, residuals: Floats) -> Floats:
        """That of the design, since resamples do not show how unequal the units are."""
        return self.freedom
