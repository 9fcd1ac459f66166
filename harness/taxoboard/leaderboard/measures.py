"""A measure: a value that holds everything about itself, from its function to how it is shown."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from taxoboard.benchmark import Benchmark
from taxoboard.core.formatting import ABSENT, fixed, points
from taxoboard.errors import TaxoboardError, quote
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring.design import Weighting
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.intervals import Interval


@dataclass(frozen=True)
class Measure:
    """One way to score a method. Every table, file and page shows it from what it says here."""

    function: Callable[[Entry], Measurement | float | None]
    """Scores one entry, or returns None where that lacks what the measure needs."""
    _: KW_ONLY
    title: str
    meaning: str = ""
    """A sentence for a reader of the site."""
    needs: str = ""
    """What an entry must have, in words that follow "it needs"."""
    better: Literal["higher", "lower"] | None = "higher"
    bounds: Interval | Callable[[Benchmark], Interval] = (0.0, 1.0)
    """The lowest and highest score, which may depend on the benchmark."""
    weighting: Weighting = Weighting()
    """How it weighs the items, which its intervals and tests allow for."""
    can_rank: bool = True
    has_interval: bool = True
    """False where noise biases the score, so that an interval around it would miss the truth."""
    percent: bool = True
    places: int = 2
    column: str | None = None
    """Its short heading, if tables show it unasked."""
    note: str = ""
    """What a table that shows it says below."""
    lead_unit: str | None = None
    """What follows the number of a lead, if not its name."""

    def of(self, entry: Entry) -> Measurement | None:
        """What the function finds of an entry. A plain number has no spread, and so gets no interval."""
        score = self.function(entry)
        if score is None or isinstance(score, Measurement):
            return score
        return Measurement(np.array([score], dtype=float))

    def bounds_on(self, benchmark: Benchmark) -> Interval:
        return self.bounds(benchmark) if callable(self.bounds) else self.bounds

    @property
    def sign(self) -> int:
        """The factor that makes a better score the higher."""
        return -1 if self.better == "lower" else 1

    @property
    def name(self) -> str:
        """Its title within a sentence."""
        is_proper = self.title.split()[0].isupper() or self.title.startswith("Brier")
        return self.title if is_proper else self.title[0].lower() + self.title[1:]

    @property
    def heading(self) -> str:
        return self.column or self.title

    @property
    def lead_suffix(self) -> str:
        """What follows the number of a lead, as in "3.20 points of macro F1"."""
        if self.lead_unit is not None:
            return self.lead_unit
        return f"points of {self.name}" if self.percent else f"in {self.name}"

    def with_unit(self, text: str) -> str:
        """A title or an axis's label, saying so if its numbers are percentages."""
        return f"{text} (%)" if self.percent else text

    def number(self, value: float | None) -> str:
        """A score as tables show it, without a percent sign."""
        return points(value, self.places) if self.percent else fixed(value, self.places)

    def text(self, value: float | None, bar: float | None = None) -> str:
        """A score with any error bar, as in "71.50 ± 0.42%"."""
        text = self.number(value)
        if bar is not None:
            text += f" ± {self.number(bar)}"
        return f"{text}%" if self.percent and value is not None else text

    def span(self, interval: Interval | None) -> str:
        """An interval, as in "70.10 to 72.90"."""
        return ABSENT if interval is None else f"{self.number(interval[0])} to {self.number(interval[1])}"


Measures = Mapping[str, Measure]
"""Measures by their keys, which are those of the JSON."""


def measure_named(key: str, measures: Measures) -> Measure:
    if key not in measures:
        raise TaxoboardError(f"{quote(key)} is not one of the measures {', '.join(measures)}.")
    return measures[key]


def ranking_first(measures: Measures, rank_by: str) -> Measures:
    """The measures in the order that tables and pages show them."""
    return {rank_by: measures[rank_by], **measures}
