"""The figures of one method in one experiment."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, get_origin

from taxoboard.core.facts import Fact
from taxoboard.core.formatting import rounded
from taxoboard.leaderboard.entries import SELF_SCORED, EntryKind, marks_of
from taxoboard.leaderboard.measures import Measures
from taxoboard.scoring.estimate import Uncertainty
from taxoboard.scoring.probabilities import ReliabilityBin
from taxoboard.scoring.similarity import MistakeShares
from taxoboard.scoring.uncertainty import IntervalMethod

Interval = tuple[float, float]


@dataclass(frozen=True)
class CategoryShare:
    """A `category`, and its `value` in a method's originality or credit before the mean is taken."""

    category: str
    value: float


@dataclass(frozen=True, kw_only=True)
class _Heading:
    method: str
    n_train: int | None
    trials: int
    rank: int | None


@dataclass(frozen=True, kw_only=True)
class Result(Measures, _Heading):
    """One row of `score --format json`. Scores are fractions, and None where they cannot be known."""

    runs: int
    sd: float | None
    """Of accuracy, over its runs or trials; so are `sem`, `standard_error` and `interval`."""
    sem: float | None
    standard_error: float | None
    interval: Interval | None
    interval_method: IntervalMethod | None
    rank_range: tuple[int, int] | None
    rank_by: str
    ranking_standard_error: float | None
    ranking_interval: Interval | None
    ranking_interval_method: IntervalMethod | None = field(repr=False)
    unranked_reason: str | None = field(repr=False)

    hierarchical_sem: float | None = field(repr=False)
    hierarchical_standard_error: float | None = field(repr=False)
    hierarchical_interval: Interval | None = field(repr=False)
    hierarchical_interval_method: IntervalMethod | None = field(repr=False)
    mistake_shares: MistakeShares | None = field(repr=False)
    kind: EntryKind = field(repr=False)
    complete: bool = field(repr=False)
    team: str = field(repr=False)
    facts: dict[str, Fact] = field(repr=False, hash=False)
    extra_data: bool = field(repr=False)
    late: bool = field(default=False, repr=False)
    public_rank: int | None = field(default=None, repr=False)
    """On a closed challenge, the rank that it had on the public share."""
    trial_accuracies: tuple[float, ...] = field(repr=False)
    run_accuracies: tuple[float, ...] = field(repr=False)
    """Ascending, and empty for a single run."""
    reliability: tuple[ReliabilityBin, ...] = field(repr=False)
    error_histogram: tuple[int, ...] = field(repr=False)
    originality_categories: tuple[CategoryShare, ...] = field(repr=False)
    credit_categories: tuple[CategoryShare, ...] = field(repr=False)

    @property
    def self_scored(self) -> bool:
        """Whether it is confusion matrices, which have no answers by item."""
        return self.kind in SELF_SCORED

    @property
    def marks(self) -> list[str]:
        """What a reader should know before trusting the score."""
        return marks_of(self.kind, complete=self.complete, extra_data=self.extra_data, late=self.late)


def interval_figures(rank_by: str, uncertainty_of: Callable[[str], Uncertainty | None]) -> dict[str, Any]:
    """The fields of a result that come from the intervals of its measures."""
    keys = {"": "accuracy", "hierarchical_": "hierarchical_similarity", "ranking_": rank_by}
    found, figures = {key: uncertainty_of(key) for key in set(keys.values())}, dict[str, Any]()
    for prefix, sure in ((prefix, found[key]) for prefix, key in keys.items()):
        figures[f"{prefix}standard_error"] = sure.standard_error if sure else None
        figures[f"{prefix}interval"] = sure.interval if sure else None
        figures[f"{prefix}interval_method"] = sure.method if sure else None
    return figures


Row = TypeVar("Row", bound=Result)
_SAID = ("method", "team", "facts", "extra_data", "late")
_FREE_OF_LABELS = (*_SAID, "n_train", "trials", "runs", "rank_by", "kind", "complete", "unranked_reason")


def only(result: Row, measures: Collection[str] | None) -> Row:
    """With its rank and some measures, and nothing else that depends on the labels.

    Every further digit tells something of them, so figures are rounded as tables show them.
    """
    if measures is None:
        return result
    changes: dict[str, Any] = {}
    for key, value in vars(result).items():
        if key in (*measures, "sd", "sem", "mean_rank"):
            changes[key] = rounded(value)
        elif key == "boards":
            changes[key] = {board: rounded(score) for board, score in value.items()}
        elif key not in (*_FREE_OF_LABELS, "missing_boards", "rank"):
            changes[key] = () if get_origin(result.__dataclass_fields__[key].type) is tuple else None
    return replace(result, **changes)
