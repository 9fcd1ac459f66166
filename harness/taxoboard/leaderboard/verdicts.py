"""One plain sentence on whether a lead is real."""

from dataclasses import dataclass
from typing import Literal

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import p_text, points
from taxoboard.leaderboard.standings import Standings
from taxoboard.scoring.corrections import SIGNIFICANCE
from taxoboard.scoring.uncertainty import IntervalMethod

Outcome = Literal["real", "uncorrected", "chance", "tie", "untested"]

SENTENCES: dict[Outcome, str] = {
    "real": "{leader} beats {other} by {lead} points, and the lead is real "
    "(p {p_holm}, corrected for all pairs).",
    "uncorrected": "{leader} is {lead} points ahead of {other} (p {p}), "
    "but among so many pairs that could be chance (corrected p {p_holm}).",
    "chance": "{leader} is {lead} points ahead of {other}, which could be chance (p {p}).",
    "tie": "{leader} and {other} have the same accuracy.",
    "untested": "{leader} is {lead} points ahead of {other}, "
    "but a self-scored matrix says too little to test the lead.",
}


RULES = {"sentences": SENTENCES, "significance": SIGNIFICANCE, "tie": TIE}
"""All that the site needs to word any pair's verdict in the same way."""


@dataclass(frozen=True)
class Verdict:
    """The paired test of A minus B. Its figures are None where the entries allow no test."""

    a: str
    b: str
    n_train: int | None
    difference: float
    standard_error: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    p_holm: float | None = None
    """After Holm's correction over all pairs of the experiment."""
    test: IntervalMethod | None = None

    @property
    def outcome(self) -> Outcome:
        if abs(self.difference) <= TIE:
            return "tie"
        if self.p_value is None or self.p_holm is None:
            return "untested"
        if self.p_holm <= SIGNIFICANCE:
            return "real"
        return "uncorrected" if self.p_value <= SIGNIFICANCE else "chance"

    @property
    def verdict(self) -> str:
        leader, other = (self.a, self.b) if self.difference >= -TIE else (self.b, self.a)
        lead = points(abs(self.difference))
        return SENTENCES[self.outcome].format(
            leader=leader, other=other, lead=lead, p=p_text(self.p_value), p_holm=p_text(self.p_holm)
        )


def lead_interval(difference: float, half_width: float) -> tuple[float, float]:
    return max(difference - half_width, -1.0), min(difference + half_width, 1.0)


def judge(standings: Standings, a: int, b: int) -> Verdict:
    first, second = standings.entries[a], standings.entries[b]
    names, difference = (first.name, second.name), first.recalls.overall - second.recalls.overall
    if max(a, b) >= len(standings.ranks) or not standings.tests.is_tested(a, b):
        return Verdict(*names, standings.n_train, difference)
    tests, half = standings.tests, float(standings.tests.half_width[a, b])
    by_item: IntervalMethod = "trials-and-items" if standings.key.experiment.trials > 1 else "items"
    return Verdict(
        *names,
        standings.n_train,
        difference,
        standard_error=float(tests.standard_error[a, b]),
        interval=lead_interval(difference, half),
        p_value=float(tests.p_value[a, b]),
        p_holm=float(tests.p_holm[a, b]),
        test=by_item if first.answers and second.answers else "nadeau-bengio",
    )
