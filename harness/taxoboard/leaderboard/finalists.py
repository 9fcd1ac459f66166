"""Which of a team's entries count: its picks or its best in public, and of those its best."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from taxoboard.benchmark import Benchmark
from taxoboard.core.predictions import Barred, Submission
from taxoboard.leaderboard.ranks import ranks_of

Merits = Mapping[str, float]
"""The scores of the methods that can be ranked in one experiment, with the sign that makes higher better."""


@dataclass(frozen=True, eq=False)
class Finals:
    """What a closed challenge's standings follow from, besides the final share."""

    public_benchmark: Benchmark
    chosen_by: str
    """The board's own measure, which chooses the finalists whichever ranks them now."""
    entries_per_team: int | None
    """None lets all count."""


def passed_over(
    submissions: Sequence[Submission], public: Sequence[Merits], entries_per_team: int
) -> dict[str, Barred]:
    """The entries that do not count once a challenge is closed, and why.

    Each team counts with its picks, filled up with its best in `public`: in the last experiment first.
    """
    places: dict[str, int] = {}
    for merits in reversed(public):
        for method in ranks_of(merits):
            places.setdefault(method, len(places))

    def preference(submission: Submission) -> tuple[bool, int]:
        return not submission.picked, places.get(submission.name, len(places))

    reasons: dict[str, Barred] = {}
    for own in _by_team(sorted(submissions, key=preference)):
        is_full_of_picks = all(submission.picked for submission in own[:entries_per_team])
        for submission in own[entries_per_team:]:
            reasons[submission.name] = "not picked" if is_full_of_picks else "worse in public"
    return reasons


def outdone(submissions: Sequence[Submission], merits: Merits) -> dict[str, Barred]:
    """The entries that could be ranked, but whose teams have a better one. Of equals, the first stays."""
    by_name = {submission.name: submission for submission in submissions}
    best_first = [by_name[method] for method in ranks_of(merits) if method in by_name]
    return {submission.name: "worse" for own in _by_team(best_first) for submission in own[1:]}


def best_of_teams(submissions: Sequence[Submission], merits: Merits) -> Merits:
    """The merits, with its team's best in place of each entry's own."""
    best = dict(merits)
    for own in _by_team(submissions):
        known = [merits[submission.name] for submission in own if submission.name in merits]
        if known:
            best.update(dict.fromkeys((submission.name for submission in own), max(known)))
    return best


def _by_team(submissions: Iterable[Submission]) -> Iterable[list[Submission]]:
    """Each team's entries that are not barred, in the order given."""
    by_team = defaultdict(list)
    for submission in submissions:
        if submission.team and not submission.barred:
            by_team[submission.team].append(submission)
    return by_team.values()
