"""Renders the pages. The result tables are in them, so that they read without JavaScript."""

from functools import cache, partial
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from taxoboard import __version__
from taxoboard.core import formatting
from taxoboard.core.names import folder_name
from taxoboard.errors import count
from taxoboard.export.tables.score_tables import StandingsLayout
from taxoboard.generated_files import Content
from taxoboard.leaderboard.measures import Measures, ranking_first
from taxoboard.leaderboard.results import SuiteResult
from taxoboard.leaderboard.scores import Scores, ScoreTable
from taxoboard.options import FORM_SETTINGS
from taxoboard.publication import Publication


def pages_of(site: Publication) -> dict[str, str]:
    """The title of each page that the publication has something for, in the order of the menu."""
    is_board = not site.boards
    by_category = site.standings is not None
    menu = [
        ("index", "Leaderboard", True),
        ("boards", "Boards", not is_board),
        ("compare", "Compare", by_category),
        ("method", "Methods", is_board),
        ("slices", "Slices", any(site.slices.values())),
        ("categories", "Categories", by_category),
        ("items", "Items", bool(site.galleries)),
        ("classsim", "ClassSim", by_category),
        ("taxonomies", "Taxonomies", is_board),
        ("history", "History", bool(site.history)),
        ("enter", "Enter", site.invitation is not None),
        ("about", "About", True),
    ]
    return {page: title for page, title, has_content in menu if has_content}


def render_pages(site: Publication, build: str, suite: str | None) -> dict[str, Content]:
    """Every page. `build` marks this build, and `suite` is the title of the suite whose site it lies in."""
    scores = site.scores
    pages = pages_of(site)
    context = {
        "site": site,
        "scores": scores,
        "title": scores.full_title,
        "measures": ranking_first(_measures_in_use(scores), scores.rank_by),
        "hierarchy": site.hierarchy,
        "is_suite": bool(site.boards),
        # In the order of the largest experiment that they entered.
        "names": list(dict.fromkeys(name for table in reversed(scores.tables) for name in table.names)),
        "results": {(result.method, result.n_train): result for result in scores.results},
        "layout_of": partial(StandingsLayout, scores),
        "pages": pages,
        "has_n_trains": len(site.protocol) > 1 or len(scores.tables) > 1,
        "build": build,
        "suite": suite,
        "root": "" if suite is None else "../../",
    }
    # The first page is written last, when all that it links to is there.
    return {
        f"{page}.html": templates().get_template(f"{page}.html").render(context, page=page).encode()
        for page in reversed(pages)
    }


def board_folder(name: str) -> str:
    """Where a board's pages lie in its suite's site."""
    return f"boards/{folder_name(name)}"


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        scores_on=_scores_on,
        form_settings=FORM_SETTINGS,
        version=__version__,
        link=_link,
        board_folder=board_folder,
        count=count,
        show=formatting,
    )
    return environment


def _link(page: str, **view: str | int | None) -> str:
    return f"{page}.html#{urlencode({key: value for key, value in view.items() if value is not None})}"


def _scores_on(board: str, table: ScoreTable) -> list[float | None]:
    """Every method's score on one board of a suite."""
    return [result.boards[board] for result in table.results if isinstance(result, SuiteResult)]


def _measures_in_use(scores: Scores[ScoreTable]) -> Measures:
    """The ranking measure, and the others on which some method has a score."""
    results = scores.results
    return {
        key: measure
        for key, measure in scores.measures.items()
        if key == scores.rank_by or any(result.scores[key] is not None for result in results)
    }
