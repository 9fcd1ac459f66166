"""Renders the pages. The result tables are in them, so that they read without JavaScript."""

from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from taxoboard import __version__
from taxoboard.core import formatting
from taxoboard.errors import count
from taxoboard.export.tables.scores import ScoreTable
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.verdicts import judge

PAGES = {
    "index": "Leaderboard",
    "compare": "Compare",
    "method": "Methods",
    "categories": "Categories",
    "classsim": "ClassSim",
    "taxonomies": "Taxonomies",
    "about": "About",
}


def render_pages(ranking: Ranking, build: str) -> dict[str, bytes]:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Methods in the order of the largest experiment that they entered.
    names = list(dict.fromkeys(name for standings in reversed(ranking.standings) for name in standings.names))
    results = {(result.method, result.n_train): result for result in ranking.results}
    shared = templates.globals
    shared.update(
        board=ranking, hierarchy=ranking.benchmark.hierarchy, measures=ranking.measures, pages=PAGES
    )
    shared.update(names=names, results=results, build=build, version=__version__)
    shared.update(
        judge=judge, link=_link, count=count, show=formatting, table_of=partial(ScoreTable, ranking)
    )
    return {
        f"{page}.html": templates.get_template(f"{page}.html").render(page=page).encode()
        for page in reversed(PAGES)
    }


def _link(page: str, **view: str | int | None) -> str:
    return f"{page}.html#{urlencode({key: value for key, value in view.items() if value is not None})}"
