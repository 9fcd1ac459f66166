"""One plain sentence on whether a lead is real."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import p_text
from taxoboard.errors import count
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.measures import MEASURES
from taxoboard.leaderboard.standings import Standings
from taxoboard.scoring import differences
from taxoboard.scoring.corrections import SIGNIFICANCE
from taxoboard.scoring.pairs import PairTests
from taxoboard.scoring.uncertainty import IntervalMethod

Outcome = Literal["real", "uncorrected", "chance", "tie", "untested", "apart", "unmeasured"]

SENTENCES: dict[Outcome, str] = {
    "real": "{leader} beats {other} by {lead}, and the lead is real (p {p_holm}, corrected for all pairs).",
    "uncorrected": "{leader} is {lead} ahead of {other} (p {p}), "
    "but among so many pairs that could be chance (corrected p {p_holm}).",
    "chance": "{leader} is {lead} ahead of {other}, which could be chance (p {p}).",
    "tie": "{leader} and {other} have the same {measure}.",
    "untested": "{leader} is {lead} ahead of {other}, "
    "but the lead cannot be tested: that needs two ranked entries, "
    "each with answers by item or a matrix for every trial.",
    "apart": "{leader} and {other} cannot be compared, since they answered no category in common.",
    "unmeasured": "{leader} and {other} cannot be compared by {measure}, which needs {needs}.",
}
INTERVAL_METHODS = {
    "trials-and-items": "the spread of trials and of items",
    "runs-and-items": "the spread of runs and of items",
    "items": "the spread of items",
    "nadeau-bengio": "Nadeau and Bengio's correction",
    "wilson": "Wilson's formula",
    "boards": "those of the boards, taken as independent",
    "related-boards": "those of the boards, allowing for any correlation",
}
ONE_RUN = " {method} has one run, so the luck of its seed is not measured."


ON_COMMON = "On the {common} that both answered, "
RULES = {
    "sentences": SENTENCES,
    "oneRun": ONE_RUN,
    "onCommon": ON_COMMON,
    "significance": SIGNIFICANCE,
    "tie": TIE,
}
"""All that the site needs to word any pair's verdict in the same way."""


@dataclass(frozen=True)
class Verdict:
    """The paired test of A minus B. Its figures are None where the entries allow no test."""

    a: str
    b: str
    n_train: int | None
    difference: float | None
    """On the measure `rank_by`; None if either method lacks it."""
    standard_error: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    p_holm: float | None = None
    """After Holm's correction over all pairs of the experiment."""
    test: IntervalMethod | None = None
    rank_by: str = "accuracy"
    runs_a: int = 1
    runs_b: int = 1
    marks_a: tuple[str, ...] = ()
    marks_b: tuple[str, ...] = ()
    common_categories: int | None = None
    """If either is incomplete, how many categories both answered. The difference is on those alone."""

    @property
    def outcome(self) -> Outcome:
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
        measure, difference = MEASURES[self.rank_by], self.difference or 0.0
        lead = measure.sign * difference
        leader, other = (self.a, self.b) if lead >= -TIE else (self.b, self.a)
        sentence = SENTENCES[self.outcome].format(
            leader=leader,
            other=other,
            lead=measure.number(abs(lead)) + unit_of(self.rank_by),
            p=p_text(self.p_value),
            p_holm=p_text(self.p_holm),
            measure=measure.name,
            needs=measure.needs,
        )
        if self.test == "runs-and-items" and 1 in (self.runs_a, self.runs_b):
            sentence += ONE_RUN.format(method=self.a if self.runs_a == 1 else self.b)
        if self.common_categories and self.difference is not None:
            return ON_COMMON.format(common=count(self.common_categories, "category", "categories")) + sentence
        return sentence


def unit_of(rank_by: str) -> str:
    """What follows the number of a lead."""
    measure = MEASURES[rank_by]
    return (
        " points" if rank_by == "accuracy" else f" {'points of' if measure.percent else 'in'} {measure.name}"
    )


def lead_interval(difference: float, half_width: float, largest: float = 1.0) -> tuple[float, float]:
    return max(difference - half_width, -largest), min(difference + half_width, largest)


def largest_lead(rank_by: str) -> float:
    """Only the measures that run from 0 to 1 have their intervals cut."""
    return 1.0 if rank_by in ("accuracy", "item_accuracy", "top5", "macro_f1", "auroc") else math.inf


def judge(standings: Standings, a: int, b: int) -> Verdict:
    first, second, figures = standings.entries[a], standings.entries[b], {}
    difference, common = difference_of(standings, a, b)
    if max(a, b) < len(standings.ranks):
        figures = tested_figures(standings.tests, a, b, standings.rank_by, _test_of(first, second))
    return Verdict(
        first.name,
        second.name,
        standings.n_train,
        difference,
        rank_by=standings.rank_by,
        runs_a=first.runs,
        runs_b=second.runs,
        marks_a=first.marks,
        marks_b=second.marks,
        common_categories=common,
        **figures,
    )


def _test_of(a: Entry, b: Entry) -> IntervalMethod:
    if not (a.answers and b.answers):
        return "nadeau-bengio"
    if a.runs > 1 or b.runs > 1:
        return "runs-and-items"
    return "trials-and-items" if a.key.experiment.trials > 1 else "items"


def difference_of(standings: Standings, a: int, b: int) -> tuple[float | None, int | None]:
    """A minus B. If either is incomplete, it is on the categories that both answered, and says how many."""
    first, second, scores = standings.entries[a], standings.entries[b], standings.scores
    if first.name not in scores or second.name not in scores:
        return None, None
    if first.complete and second.complete:
        return scores[first.name] - scores[second.name], None
    # An incomplete entry has only these two of the measures that can rank.
    by_tree = standings.rank_by == "hierarchical_similarity"
    means = (
        x.hierarchical.similarities if x.hierarchical and by_tree else x.recalls for x in (first, second)
    )
    return differences.lead_on_common(*means)


def tested_figures(tests: PairTests, a: int, b: int, rank_by: str, test: IntervalMethod) -> dict[str, Any]:
    """The fields of a verdict that come from a pair's test, if it has one."""
    if not tests.is_tested(a, b):
        return {}
    return {
        "standard_error": tests.standard_error.item(a, b),
        "interval": lead_interval(
            tests.difference.item(a, b), tests.half_width.item(a, b), largest_lead(rank_by)
        ),
        "p_value": tests.p_value.item(a, b),
        "p_holm": tests.p_holm.item(a, b),
        "test": test,
    }
