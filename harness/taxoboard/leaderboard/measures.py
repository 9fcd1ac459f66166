"""The one table of measures. JSON, CSV, every table, the site's columns and its About page follow from it."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from taxoboard.core.formatting import fixed, percent
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring import consistency


@dataclass(frozen=True)
class Measure:
    title: str
    function: Callable[[Entry], float | None]
    """None where the entry lacks what the measure needs."""
    meaning: str
    needs: str = ""
    better: Literal["higher", "lower"] | None = "higher"
    percent: bool = True
    column: str | None = None
    """Its short heading, if the standings show it unasked."""

    def text(self, value: float | None) -> str:
        return percent(value) if self.percent else fixed(value)


def _row(*required: Any, **optional: Any) -> Any:
    return field(metadata={"measure": Measure(*required, **optional)})


@dataclass(frozen=True, kw_only=True)
class Measures:
    """Each field is a key of the JSON, an attribute of `Result`, and a row of `MEASURES`."""

    accuracy: float = _row(
        "Accuracy",
        lambda entry: entry.recalls.overall,
        "The share of a category’s items that it gets right (its recall), averaged over categories.",
        column="Accuracy",
    )
    top5: float | None = _row(
        "Top 5",
        Entry.top5,
        "Accuracy, where the truth may be any of its five best answers.",
        needs="five ranked labels, or scores",
        column="Top 5",
    )
    item_accuracy: float | None = _row(
        "Item accuracy",
        Entry.item_accuracy,
        "The share of all items that it gets right, so that large categories weigh more.",
        needs="a board that lists its items",
    )
    ordinary_similarity: float = _row(
        "Ordinary similarity",
        lambda entry: entry.recalls.overall,
        "One minus the mean cost of an answer, where every mistake costs 1. It equals accuracy.",
    )
    hierarchical_similarity: float | None = _row(
        "Hierarchical similarity",
        lambda entry: entry.hierarchical and entry.hierarchical.similarity,
        "One minus the mean cost of an answer, where a mistake between distant categories costs more.",
        needs="a tree",
        column="Hierarchical",
    )
    mistake_severity: float | None = _row(
        "Mistake severity",
        Entry.mistake_severity,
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
        needs="two ranked methods",
        column="Originality",
    )
    credit: float | None = _row(
        "Credit",
        lambda entry: entry.contribution and float(entry.contribution.credit.mean()),
        "Its part of each category’s best recall, which is shared among the methods that approach it.",
        needs="two ranked methods",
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
