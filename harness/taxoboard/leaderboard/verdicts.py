"""A verdict: the paired test of two methods, and one plain sentence on whether the lead is real."""

from dataclasses import dataclass, field
from typing import Any, Literal

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import p_text
from taxoboard.errors import count
from taxoboard.leaderboard.measures import Measure
from taxoboard.scoring.estimate import IntervalMethod
from taxoboard.scoring.intervals import Interval
from taxoboard.scoring.significance import SIGNIFICANCE

Outcome = Literal["real", "uncorrected", "chance", "tie", "untested", "apart", "unmeasured"]

SENTENCES: dict[Outcome, str] = {
    "real": "{leader} beats {other} by {lead}, and the lead is real (p {p_holm}, corrected for all pairs).",
    "uncorrected": "{leader} is {lead} ahead of {other} (p {p}), "
    "but among so many pairs that could be chance (corrected p {p_holm}).",
    "chance": "{leader} is {lead} ahead of {other}, which could be chance (p {p}).",
    "tie": "{leader} and {other} have the same {measure}.",
    "untested": "{leader} is {lead} ahead of {other}, but the lead cannot be tested: {reason}.",
    "apart": "{leader} and {other} cannot be compared, since they answered no category in common.",
    "unmeasured": "{leader} and {other} cannot be compared by {measure}, which needs {needs}.",
}
INTERVAL_METHODS: dict[str, str] = {
    "trials-and-items": "the spread of trials and of items",
    "runs-and-items": "the spread of runs and of items",
    "items": "the spread of items",
    "nadeau-bengio": "Nadeau and Bengio's correction",
    "boards": "those of the boards, taken as independent",
    "related-boards": "those of the boards, allowing for any correlation",
}


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The paired test of A minus B. Its figures are None where the entries allow no test."""

    a: str
    b: str
    n_train: int | None
    difference: float | None
    """On the measure `rank_by`; None if either method lacks it."""
    standard_error: float | None = None
    interval: Interval | None = None
    p_value: float | None = None
    p_holm: float | None = None
    """The p-value after Holm's correction over all pairs of the experiment."""
    test: IntervalMethod | None = None
    rank_by: str
    runs_a: int
    runs_b: int
    marks_a: tuple[str, ...]
    marks_b: tuple[str, ...]
    common_categories: int | None = None
    """If either is incomplete, how many categories both answered. The difference is on those alone."""
    groups: int | None = None
    """How many groups the test rests on, where items belong together."""
    untested_reason: str | None = None
    """Why there is no test, if there is none."""
    measure: Measure = field(repr=False, compare=False)
    """The measure whose key is `rank_by`."""

    @property
    def outcome(self) -> Outcome:
        """The verdict in a word."""
        if self.difference is None:
            return "apart" if self.common_categories == 0 else "unmeasured"
        if abs(self.difference) <= TIE:
            return "tie"
        if self.p_value is None or self.p_holm is None:
            return "untested"
        if self.p_holm <= SIGNIFICANCE:
            return "real"
        return "uncorrected" if self.p_value <= SIGNIFICANCE else "chance"

    @property
    def verdict(self) -> str:
        """The verdict in words."""
        return self.headline

    @property
    def headline(self) -> str:
        """Whether the lead is real, in a sentence."""
        lead = self.measure.sign * (self.difference or 0.0)
        leader, other = (self.a, self.b) if lead > 0 else (self.b, self.a)
        if abs(lead) <= TIE:  # so that the sentence is the same whichever is A
            leader, other = sorted((self.a, self.b))
        sentence = SENTENCES[self.outcome].format(
            leader=leader,
            other=other,
            lead=f"{self.measure.number(abs(lead))} {self.measure.lead_suffix}",
            p=p_text(self.p_value),
            p_holm=p_text(self.p_holm),
            measure=self.measure.name,
            needs=self.measure.requires,
            reason=self.untested_reason,
        )
        if self.test == "runs-and-items" and 1 in (self.runs_a, self.runs_b):
            single = self.a if self.runs_a == 1 else self.b
            sentence += f" {single} has one run, so the luck of its seed is not measured."
        if self.common_categories and self.difference is not None:
            common = count(self.common_categories, "category", "categories")
            return f"On the {common} that both answered, {sentence}"
        return sentence

    def to_dict(self) -> dict[str, Any]:
        """Its row of `score --pairs --format json`."""
        return {key: value for key, value in vars(self).items() if key != "measure"}


@dataclass(frozen=True, kw_only=True)
class SuiteVerdict(Verdict):
    """The paired test on new items, the boards that each wins, and Wilcoxon's test across them."""

    wins_a: int
    wins_b: int
    shared_boards: int
    """How many boards both have a score on."""
    p_across_boards: float | None

    @property
    def headline(self) -> str:
        """Whether the lead would hold on new items of these boards."""
        if self.difference is None:
            return f"{self.a} and {self.b} do not both have a score on every board."
        return super().headline

    @property
    def across_boards(self) -> str:
        """Who wins how many boards, and whether that would hold on another."""
        boards = count(self.shared_boards, "board")
        wins = f"{self.a} wins {self.wins_a} of {boards}, and {self.b} wins {self.wins_b}"
        if self.difference is None:
            return f"Where they do, {wins}."
        if self.p_across_boards is None:
            return f"{wins}: too few to say what another board would show."
        if self.p_across_boards <= SIGNIFICANCE:
            return f"{wins}: that should hold on another board (p {p_text(self.p_across_boards)})."
        return f"{wins}: another board could go either way (p {p_text(self.p_across_boards)})."

    @property
    def verdict(self) -> str:
        """Both answers."""
        lead_in = "" if self.difference is None else "On new items of these boards: "
        return f"{lead_in}{self.headline} {self.across_boards}"
