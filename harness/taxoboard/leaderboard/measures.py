"""The one table of measures. JSON, CSV, every table, the site's columns and its About page follow from it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from typing import Any, Literal

import numpy as np

from taxoboard.core.formatting import ABSENT, fixed, points
from taxoboard.errors import TaxoboardError, quote
from taxoboard.leaderboard import estimates
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring import consistency
from taxoboard.scoring.estimate import Estimate

COUNTS = "answers for items, or a matrix for each trial with known test counts"
PROBABILITIES = "the probabilities of all categories"


@dataclass(frozen=True)
class Measure:
    title: str
    function: Callable[[Entry], Estimate | float | None]
    """An `Estimate` also gives error bars. None where the entry lacks what the measure needs."""
    meaning: str
    needs: str = ""
    better: Literal["higher", "lower"] | None = "higher"
    percent: bool = True
    places: int = 2
    column: str | None = None
    """Its short heading, if the standings show it unasked."""

    @property
    def name(self) -> str:
        """Its title within a sentence."""
        is_proper = self.title.split()[0].isupper() or self.title.startswith("Brier")
        return self.title if is_proper else self.title[0].lower() + self.title[1:]

    @property
    def sign(self) -> int:
        """A score times this is higher where it is better."""
        return -1 if self.better == "lower" else 1

    def number(self, value: float | None) -> str:
        return points(value, self.places) if self.percent else fixed(value, self.places)

    def text(self, value: float | None, bar: float | None = None) -> str:
        shown = self.number(value) if bar is None else f"{self.number(value)} ± {self.number(bar)}"
        return shown + "%" * (self.percent and value is not None)

    def span(self, interval: tuple[float, float] | None) -> str:
        return ABSENT if interval is None else f"{self.number(interval[0])} to {self.number(interval[1])}"

    def estimate(self, entry: Entry) -> Estimate | None:
        found = self.function(entry)
        return found if found is None or isinstance(found, Estimate) else Estimate(np.array([found]))


def _row(*required: Any, **optional: Any) -> Any:
    return field(metadata={"measure": Measure(*required, **optional)})


@dataclass(frozen=True, kw_only=True)
class Measures:
    """Each field is a key of the JSON, an attribute of `Result`, and a row of `MEASURES`."""

    accuracy: float = _row(
        "Accuracy",
        estimates.accuracy,
        "The share of a category’s items that it gets right (its recall), averaged over categories.",
        column="Accuracy",
    )
    item_accuracy: float | None = _row(
        "Item accuracy",
        estimates.item_accuracy,
        "Plain accuracy: the share of all items that it gets right, so large categories weigh more.",
        needs="a board that lists its items",
    )
    top5: float | None = _row(
        "Top 5",
        estimates.top5,
        "Accuracy, where the truth may be any of its five best answers.",
        needs="five ranked labels or scores, and more than five categories",
        column="Top 5",
    )
    macro_precision: float | None = _row(
        "Macro precision",
        estimates.macro_precision,
        "The share of the answers naming a category that are right, averaged over categories.",
        needs=COUNTS,
    )
    macro_f1: float | None = _row(
        "Macro F1",
        estimates.macro_f1,
        "The harmonic mean of a category’s precision and recall, averaged over categories.",
        needs=COUNTS,
        column="Macro F1",
    )
    mcc: float | None = _row(
        "MCC",
        estimates.mcc,
        "Matthews’ correlation of the answers with the truth: 1 is perfect, and 0 is chance.",
        needs=COUNTS,
        percent=False,
        places=4,
    )
    ece: float | None = _row(
        "ECE",
        estimates.ece,
        "Expected calibration error: how far its confidence in its answers is from their accuracy.",
        needs="the probability of each answer",
        better="lower",
        column="ECE",
    )
    log_loss: float | None = _row(
        "Log loss",
        estimates.log_loss,
        "The mean over items of minus the logarithm of the probability that it gives the truth.",
        needs=PROBABILITIES,
        better="lower",
        percent=False,
        places=4,
    )
    brier: float | None = _row(
        "Brier score",
        estimates.brier,
        "The mean over items of the squared distance of its probabilities from the truth.",
        needs=PROBABILITIES,
        better="lower",
        percent=False,
        places=4,
    )
    auroc: float | None = _row(
        "AUROC",
        estimates.auroc,
        "How often a category’s item gets more of its probability than another, averaged over categories.",
        needs=PROBABILITIES,
        percent=False,
        places=4,
    )
    ordinary_similarity: float = _row(
        "Ordinary similarity",
        estimates.accuracy,
        "One minus the mean cost of an answer, where every mistake costs 1. It equals accuracy.",
    )
    hierarchical_similarity: float | None = _row(
        "Hierarchical similarity",
        estimates.hierarchical_similarity,
        "One minus the mean cost of an answer, where a mistake between distant categories costs more.",
        needs="a tree",
        column="Hierarchical",
    )
    mistake_severity: float | None = _row(
        "Mistake severity",
        estimates.mistake_severity,
        "The mean cost of a mistake: how badly it errs, apart from how often.",
        needs="a tree",
        better="lower",
        percent=False,
        column="Severity",
    )
    originality: float | None = _row(
        "Originality",
        lambda entry: entry.contribution and float(entry.contribution.originality.mean()),
        "Its lead on the best other method, or 0 where it has none, averaged over categories.",
        needs="two methods",
        column="Originality",
    )
    credit: float | None = _row(
        "Credit",
        lambda entry: entry.contribution and float(entry.contribution.credit.mean()),
        "Its part of each category’s best recall, which is shared among the methods that approach it.",
        needs="two methods",
    )
    worst_tenth_error: float = _row(
        "Error on worst tenth",
        lambda entry: consistency.worst_tenth_error(entry.recalls.by_category),
        "Consistency: its mean error on the tenth of categories where it does worst.",
        better="lower",
        column="Worst tenth",
    )
    error_sd: float = _row(
        "Spread of errors",
        lambda entry: consistency.error_sd(entry.recalls.by_category),
        "The standard deviation of its error over categories.",
        better=None,
    )


MEASURES: dict[str, Measure] = {each.name: each.metadata["measure"] for each in fields(Measures)}


def measure_named(key: str, among: Collection[str] = MEASURES) -> Measure:
    if key not in among:
        raise TaxoboardError(f"{quote(key)} is not one of the measures {', '.join(among)}.")
    return MEASURES[key]
