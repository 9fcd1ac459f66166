"""Renders the pages. The result tables are in them, so that they read without JavaScript."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from taxoboard import __version__
from taxoboard.core import formatting
from taxoboard.core.names import folder_name
from taxoboard.core.splits import NTrain
from taxoboard.errors import count
from taxoboard.export.tables.scores import ScoreTable
from taxoboard.leaderboard.history import team_standings
from taxoboard.leaderboard.ranking import Ranking, full_title
from taxoboard.leaderboard.scope import Audience, Scope
from taxoboard.leaderboard.slices import SliceScores
from taxoboard.leaderboard.suite.ranking import SuiteRanking
from taxoboard.leaderboard.suite.verdicts import judge_suite
from taxoboard.leaderboard.verdicts import judge
from taxoboard.publishing import Content

PAGES = {
    "index": "Leaderboard",
    "compare": "Compare",
    "method": "Methods",
    "slices": "Slices",
    "categories": "Categories",
    "items": "Items",
    "classsim": "ClassSim",
    "taxonomies": "Taxonomies",
    "history": "History",
    "enter": "Enter",
    "about": "About",
}


SUITE_PAGES = {"index": "Leaderboard", "boards": "Boards", "about": "About"}


def render_board(
    ranking: Ranking,
    scope: Scope,
    pages: Mapping[str, str],
    slices: Mapping[NTrain, Sequence[SliceScores]],
    build: str,
    suite: str | None,
) -> dict[str, Content]:
    """`suite` is the title of the suite whose site it lies in, if it does."""
    # Methods in the order of the largest experiment that they entered.
    names = list(dict.fromkeys(name for standings in reversed(ranking.standings) for name in standings.names))
    results = {(result.method, result.n_train): result for result in ranking.results}
    own: dict[str, Any] = {"hierarchy": ranking.benchmark.hierarchy, "names": names, "results": results}
    own |= {
        "slices": slices,
        "scope": scope,
        "audience": scope.audience,
        "teams_at": partial(team_standings, ranking),
    }
    return _render(ranking, pages, build, **own, judge=judge, is_suite=False, suite=suite)


def render_suite(ranking: SuiteRanking, audience: Audience, build: str) -> dict[str, Content]:
    return _render(
        ranking, SUITE_PAGES, build, audience=audience, judge=judge_suite, is_suite=True, suite=None
    )


def board_folder(name: str) -> str:
    """Where a board's pages lie in its suite's site."""
    return f"boards/{folder_name(name)}"


def _render(
    ranking: Ranking | SuiteRanking, pages: Mapping[str, str], build: str, **own: Any
) -> dict[str, Content]:
    given: dict[str, Any] = {
        "board": ranking,
        "title": full_title(ranking),
        "measures": ranking.measures,
        "pages": pages,
    }
    given |= {
        "build": build,
        "table_of": partial(ScoreTable, ranking),
        "root": "" if own["suite"] is None else "../../",
    }
    # The first page is written last, when all that it links to is there.
    templates = {page: _templates().get_template(f"{page}.html") for page in reversed(list(pages))}
    return {f"{page}.html": each.render(given | own, page=page).encode() for page, each in templates.items()}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        version=__version__, link=_link, board_folder=board_folder, count=count, show=formatting
    )
    return templates


def _link(page: str, **view: str | int | None) -> str:
    return f"{page}.html#{urlencode({key: value for key, value in view.items() if value is not None})}"
