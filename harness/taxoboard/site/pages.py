"""Renders the pages. The result tables are in them, so that they read without JavaScript."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from taxoboard import __version__
from taxoboard.core import formatting
from taxoboard.core.facts import fact_value
from taxoboard.core.names import folder_name
from taxoboard.errors import count
from taxoboard.export.findings import boards_finding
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
        ("compare", "Compare", not site.is_overall),
        ("method", "Methods", is_board),
        ("slices", "Slices", any(site.slices.values())),
        ("categories", "Categories", by_category),
        ("items", "Items", bool(site.galleries)),
        ("classsim", "ClassSim", by_category),
        ("taxonomies", "Taxonomies", site.hierarchy is not None),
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
        "lacking": {
            key for result in scores.results for key, score in result.scores.items() if score is None
        },
        "marks_in_use": {mark for result in scores.results for mark in result.marks},
        "has_no_answers": any(
            entry.has_no_answers for table in site.standings or () for entry in table.entries
        ),
        "layout_of": partial(StandingsLayout, scores),
        "pages": pages,
        "has_n_trains": len(site.protocol) > 1 or len(scores.tables) > 1,
        "build": build,
        "suite": suite,
        "root": "" if suite is None else "../../",
    }
    # The first page is written last, when all that it links to is there.
    files: dict[str, Content] = {}
    for page in reversed(pages):
        view = "suite_compare" if page == "compare" and site.boards else page
        files[f"{page}.html"] = (
            templates().get_template(f"{view}.html").render(context, page=page, view=view).encode()
        )
    return files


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
        boards_finding=boards_finding,
        fact_columns=_fact_columns,
        scores_on=_scores_on,
        form_settings=FORM_SETTINGS,
        version=__version__,
        link=_link,
        board_folder=board_folder,
        count=count,
        show=formatting,
    )
    environment.filters["breakable"] = _breakable
    return environment


def _breakable(name: str) -> Markup:
    """A name that may break after any of its separators, and so never needs to within a word."""
    return Markup("<wbr>").join(re.split(r"(?<=[_/+])(?=\w)", name))


@dataclass(frozen=True)
class _FactColumn:
    texts: dict[str, str]
    """As they were written, by method."""

    @cached_property
    def is_numeric(self) -> bool:
        return not any(isinstance(fact_value(text), str) for text in self.texts.values())


def _fact_columns(scores: Scores[ScoreTable], table: ScoreTable) -> dict[str, _FactColumn]:
    """Each fact that a method of the table has."""
    names = set(table.names)
    columns: dict[str, _FactColumn] = {}
    for submission in scores.submissions:
        for key, text in submission.facts.items() if submission.name in names else ():
            columns.setdefault(key, _FactColumn({})).texts[submission.name] = text
    return columns


def _link(page: str, **view: str | int | None) -> str:
    return f"{page}.html#{urlencode({key: value for key, value in view.items() if value is not None})}"


def _scores_on(board: str, table: ScoreTable) -> list[float | None]:
    """Every method's score on one board of a suite."""
    return [result.boards[board] for result in table.results if isinstance(result, SuiteResult)]


def _measures_in_use(scores: Scores[ScoreTable]) -> Measures:
    """The ranking measure, and the others on which some method has a score that tells something."""
    results = scores.results

    def tells_something(key: str) -> bool:
        known = [result.scores[key] for result in results if result.scores[key] is not None]
        return any(known) if key == "coarse_share" else bool(known)

    return {
        key: measure
        for key, measure in scores.measures.items()
        if key == scores.rank_by or tells_something(key)
    }
