"""A measure: a value that holds everything about itself, from its function to how it is shown."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

from taxoboard.benchmark import AnswerKey, Benchmark
from taxoboard.core.formatting import ABSENT, fixed, points
from taxoboard.errors import TaxoboardError, quote
from taxoboard.leaderboard.chance import score_by_chance
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring.design import Design, Weighting
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.intervals import Interval
from taxoboard.scoring.resampling import ResampledDesign

Needs = Literal["answers", "probabilities", "entry"]


@dataclass(frozen=True)
class Measure:
    """One way to score a method. Every table, file and page shows it from what it says here.

    Args:
        function: Scores one test set. It takes the true labels, as you spelled them, and what it `needs`.
        needs: "answers": a label for each item. "probabilities": items × categories in sorted order or, of
            two categories, the positive one's.
        better: Whether a "higher" or a "lower" score is the better.
        title: What tables call it. By default, its key.
        meaning: A sentence for a reader of the site.
        bounds: The lowest and highest possible score. By default 0 and 1 if no score lies outside them.
        percent: Show it in percent.
        places: The decimals to show.

    >>> from sklearn.metrics import log_loss
    >>> measure = Measure(log_loss, needs="probabilities", better="lower", title="Cross-entropy")
    """

    function: Callable[..., Any]
    _: KW_ONLY
    needs: Needs = "answers"
    """The standard measures take the whole `entry`, and return a `Measurement`, a number or None."""
    better: Literal["higher", "lower"] | None = "higher"
    title: str = ""
    meaning: str = ""
    bounds: Interval | Callable[[Benchmark], Interval] | None = None
    percent: bool = False
    places: int = 4

    name: str = ""
    """Its title within a sentence."""
    requires: str = ""
    """What an entry must have, in words that follow "it needs"."""
    weighting: Weighting = Weighting()
    """How it weighs the items, which its intervals and tests allow for."""
    is_resampled: bool = False
    """Whether its luck is found by resampling the items, for want of a formula."""
    can_rank: bool = True
    has_interval: bool = True
    """False where noise biases the score, so that an interval around it would miss the truth."""
    column: str | None = None
    """Its short heading, if tables show it unasked."""
    note: str = ""
    """What a table that shows it says below."""
    lead_unit: str | None = None
    """What follows the number of a lead, if not its name."""

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TaxoboardError(f"a measure takes a function, and {self.function!r} is none.")
        if self.needs not in get_args(Needs):
            raise TaxoboardError(f"needs is {self.needs!r}; choose from answers, probabilities.")
        if self.better not in ("higher", "lower", None):
            raise TaxoboardError(f"better is {self.better!r}; choose from higher, lower.")

    def of(self, entry: Entry) -> Measurement | None:
        """What the function finds of an entry. A plain number has no spread, and so gets no interval."""
        score = self.function(entry)
        if score is None:
            return None
        if not isinstance(score, Measurement):
            return Measurement(np.array([score], dtype=float))
        score = replace(score, sign=self.sign)
        if score.chance is None and self.can_rank and self.better is not None:
            return replace(score, chance=partial(score_by_chance, self.function, entry, score))
        return score

    def design_on(self, key: AnswerKey) -> Design:
        """What was sampled, as this measure weighs it."""
        design = key.design(self.weighting)
        return ResampledDesign.of(design) if self.is_resampled else design

    @property
    def sign(self) -> int:
        """The factor that makes a better score the higher."""
        return -1 if self.better == "lower" else 1

    @property
    def scale(self) -> int:
        """The factor between a score and the number that is shown."""
        return 100 if self.percent else 1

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

    def figure(self, value: float | None, bar: float | None) -> str:
        """A score with any error bar, as in "71.50 ± 0.42"."""
        return self.number(value) if bar is None else f"{self.number(value)} ± {self.number(bar)}"

    def text(self, value: float | None, bar: float | None = None) -> str:
        """The same with any percent sign."""
        text = self.figure(value, bar)
        return f"{text}%" if self.percent and value is not None else text

    def span(self, interval: Interval | None) -> str:
        """An interval, as in "70.10 to 72.90"."""
        return ABSENT if interval is None else f"{self.number(interval[0])} to {self.number(interval[1])}"


Measures = Mapping[str, Measure]
"""Measures by their keys, which are those of the JSON."""


def measure_named(key: str, measures: Measures) -> Measure:
    if key not in measures:
        advice = " Balanced accuracy has the key accuracy." if "balanced" in str(key).lower() else ""
        raise TaxoboardError(f"{quote(key)} is not one of the measures {', '.join(measures)}.{advice}")
    return measures[key]


def ranking_first(measures: Measures, rank_by: str) -> Measures:
    """The measures in the order that tables and pages show them."""
    return {rank_by: measures[rank_by], **measures}
