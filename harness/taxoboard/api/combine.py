"""Makes a suite of leaderboards, with no folder."""

from collections.abc import Mapping
from dataclasses import replace

from taxoboard.api.leaderboard import Leaderboard
from taxoboard.core.relatedness import relatedness
from taxoboard.errors import TaxoboardError, quote
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.readers.named_methods import with_tidy_names


def combine(
    leaderboards: Mapping[str, Leaderboard], *, related: bool | None = None, title: str = "Results"
) -> Leaderboard:
    """Rank methods by their mean over several data sets, as a suite does.

    Args:
        leaderboards: One for each data set, by its name. Methods are matched by theirs.
        related: Whether the data sets share items, and so their luck. By default, if they plainly share ids.
        title: What tables and the site call the result.

    >>> suite = combine({"day": leaderboard.where({"light": "day"}), "all": leaderboard}, related=True)
    >>> list(suite.boards)
    ['day', 'all']
    """
    if not isinstance(leaderboards, Mapping) or len(leaderboards) < 2:
        raise TaxoboardError("combine takes two leaderboards or more, by name: {'iris': one, 'wine': other}.")
    boards = {
        name: _evaluation_of(name, leaderboard)
        for name, leaderboard in with_tidy_names(leaderboards, "board").items()
    }
    if not set.intersection(*(set(board.benchmark.keys) for board in boards.values())):
        raise TaxoboardError("the leaderboards have no N_train in common, so no mean can be taken.")
    datasets = {name: board.benchmark.dataset for name, board in boards.items()}
    secret = [name for name, board in boards.items() if board.benchmark.hidden]
    found = relatedness(datasets, related, secret)
    return Leaderboard(Combination(boards, title, related=found.related, relatedness_note=found.note))


def _evaluation_of(name: str, leaderboard: Leaderboard) -> Evaluation:
    if not isinstance(leaderboard, Leaderboard):
        raise TaxoboardError(f"{quote(name)} is no leaderboard. Give what evaluate or Board.score returns.")
    if leaderboard.boards:
        raise TaxoboardError(f"{quote(name)} is a suite already. Combine its .boards with the others.")
    # A suite ranks methods, and a team's best need not be the same on every board.
    return replace(leaderboard._evaluation, ranks_teams=False)
