"""The categories in which two methods really differ, for as many pairs as a site can afford."""

import math
from collections.abc import Iterator

from taxoboard.core.arrays import Bools
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.scoring.differences import BranchTests, Recalls

MOST_METHODS = 40
MOST_ROWS = 30_000_000
"""Over all the pairs of an experiment, since each pair's test goes through every row."""


def real_differences(standings: BoardStandings) -> Iterator[tuple[int, int, Bools]]:
    """Two places, and where those methods differ: for the leader with each other, and among the first few.

    A pair is left out if none of its categories can be tested.
    """
    design = standings.key.design_by_category()
    rows = len(standings.key.rows) or 1
    leaders = min(MOST_METHODS, math.isqrt(2 * MOST_ROWS // rows))
    above: list[Recalls] = []
    for place, entry in enumerate(standings.entries):
        recalls = entry.recalls_on(design)
        for higher, other in enumerate(above if place < leaders else above[:1]):
            tests = BranchTests(other, recalls)
            if tests.is_tested.any():
                yield higher, place, tests.is_real
        if place < max(leaders, 1):
            above.append(recalls)
