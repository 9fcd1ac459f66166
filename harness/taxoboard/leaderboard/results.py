"""A result: one method's row of a leaderboard, as programs read it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from taxoboard.core.facts import Fact
from taxoboard.leaderboard.entries import SELF_SCORED, EntryKind, marks_of
from taxoboard.scoring.estimate import IntervalMethod
from taxoboard.scoring.intervals import Interval
from taxoboard.scoring.probabilities import ReliabilityBin
from taxoboard.scoring.similarity import MistakeShares


@dataclass(frozen=True)
class CategoryShare:
    """A `category`, and its `value` in a method's originality or credit before the mean is taken."""

    category: str
    value: float


@dataclass(frozen=True, kw_only=True)
class Result:
    """One row of `score --format json`. Scores are fractions, and None where they cannot be known."""

    method: str
    n_train: int | None
    trials: int
    rank: int | None
    scores: dict[str, float | None] = field(hash=False)
    """Its score on each measure. Each is an attribute too, as in `result.accuracy`."""
    runs: int
    sd: float | None = None
    """The standard deviation of accuracy over its runs or trials. The next four are of accuracy too."""
    sem: float | None = None
    standard_error: float | None = None
    interval: Interval | None = None
    interval_method: IntervalMethod | None = None
    rank_range: tuple[int, int] | None = None
    rank_by: str
    ranking_standard_error: float | None = None
    ranking_interval: Interval | None = None
    ranking_interval_method: IntervalMethod | None = field(default=None, repr=False)
    unranked_reason: str | None = field(repr=False)

    hierarchical_sem: float | None = field(default=None, repr=False)
    hierarchical_standard_error: float | None = field(default=None, repr=False)
    hierarchical_interval: Interval | None = field(default=None, repr=False)
    hierarchical_interval_method: IntervalMethod | None = field(default=None, repr=False)
    mistake_shares: MistakeShares | None = field(default=None, repr=False)
    kind: EntryKind = field(repr=False)
    complete: bool = field(repr=False)
    team: str = field(repr=False)
    facts: dict[str, Fact] = field(repr=False, hash=False)
    extra_data: bool = field(repr=False)
    late: bool = field(repr=False)
    public_rank: int | None = field(default=None, repr=False)
    """On a closed challenge, its rank on the public share, or its team's, among those that are ranked."""
    trial_accuracies: tuple[float, ...] = field(default=(), repr=False)
    run_accuracies: tuple[float, ...] = field(default=(), repr=False)
    """In ascending order, and empty for a single run."""
    reliability: tuple[ReliabilityBin, ...] = field(default=(), repr=False)
    error_histogram: tuple[int, ...] = field(default=(), repr=False)
    originality_categories: tuple[CategoryShare, ...] = field(default=(), repr=False)
    credit_categories: tuple[CategoryShare, ...] = field(default=(), repr=False)
    groups: int | None = field(default=None, repr=False)
    """How many groups its intervals rest on, where items belong together."""
    positive: str | None = field(default=None, repr=False)
    """Of two categories, the positive one."""
    threshold: float | None = field(default=None, repr=False)
    """The least probability at which an item is answered positive, if one was set."""

    def __getattr__(self, key: str) -> float | None:
        # While it is being unpickled, it has no `scores` yet.
        scores: dict[str, float | None] = vars(self).get("scores", {})
        if key not in scores:
            raise AttributeError(f"a result has no figure {key!r}", name=key, obj=self)
        return scores[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.scores]

    @property
    def self_scored(self) -> bool:
        """Whether it is confusion matrices, which have no answers by item."""
        return self.kind in SELF_SCORED

    @property
    def marks(self) -> list[str]:
        """What a reader should know before trusting the score."""
        return marks_of(self.kind, complete=self.complete, extra_data=self.extra_data, late=self.late)

    def to_dict(self) -> dict[str, Any]:
        """Its row of the JSON, where each measure is a key."""
        row = {}
        for key, value in asdict(self).items():
            if key == "scores":
                row.update(value)
            else:
                row[key] = value
        return row


@dataclass(frozen=True, kw_only=True)
class SuiteResult(Result):
    """A method's plain means over the boards of a suite. They are all None if it lacks a board."""

    boards: dict[str, float | None] = field(repr=False, hash=False)
    """Its score on the ranking measure on each board."""
    missing_boards: tuple[str, ...] = field(repr=False)
    mean_rank: float | None

    @property
    def marks(self) -> list[str]:
        """What a reader should know before trusting the score. A missing board is told apart."""
        return [mark for mark in super().marks if mark != "incomplete" or not self.missing_boards]


def has_runs(results: Iterable[Result]) -> bool:
    """Whether any of the methods was trained several times."""
    return any(result.runs > 1 for result in results)
