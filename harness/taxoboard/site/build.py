"""Gathers the site's files and writes them."""

import hashlib
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from taxoboard import __version__
from taxoboard.export.data import result_columns, result_records, to_csv, to_json
from taxoboard.leaderboard.ranking import Ranking, document_of
from taxoboard.leaderboard.scope import Scope
from taxoboard.leaderboard.slices import slice_scores
from taxoboard.leaderboard.suite.ranking import SuiteRanking
from taxoboard.publishing import Content, publish
from taxoboard.site.items import SiteItems
from taxoboard.site.pages import PAGES, board_folder, render_board, render_suite
from taxoboard.site.payloads import (
    board_script,
    category_scripts,
    history_scripts,
    result_scripts,
    suite_script,
)

ASSETS = Path(__file__).with_name("assets")


def build_site(ranking: Ranking | SuiteRanking, out: Path, scopes: Mapping[str, Scope]) -> Path:
    """Returns the first page. The same input always gives the same bytes.

    `scopes` are by the name of a suite's board; that of a single board is under "".
    """
    files: dict[str, Content] = {"assets/plotly.min.js": _plotly}
    files |= {f"assets/{x.relative_to(ASSETS).as_posix()}": x.read_bytes for x in sorted(ASSETS.rglob("*.*"))}
    if isinstance(ranking, Ranking):
        files |= _board_files(ranking, scopes[""], None)
    else:
        for name, board in ranking.boards.items():
            own = _board_files(board, scopes[name], ranking.title)
            files |= {f"{board_folder(name)}/{path}": content for path, content in own.items()}
        shared, build = _results(ranking, suite_script(ranking))
        audience = next(iter(scopes.values())).audience
        files |= shared | result_scripts(ranking) | render_suite(ranking, audience, build)
    publish(out, files, kind="site")
    return out / "index.html"


def _board_files(ranking: Ranking, scope: Scope, suite: str | None) -> dict[str, Content]:
    is_whole, contest = ranking.shown is None, ranking.contest
    slices, items = slice_scores(ranking) if is_whole else {}, SiteItems(ranking, scope)
    attempts = history_scripts(ranking)
    files, build = _results(ranking, board_script(ranking, items.summary(), slices), *attempts.values())
    has = dict.fromkeys(("compare", "categories", "classsim"), is_whole)
    has |= {"slices": any(slices.values()), "items": bool(items.galleries), "history": bool(attempts)}
    has["enter"] = contest is not None
    pages = {page: title for page, title in PAGES.items() if has.get(page, True)}
    files |= attempts | items.files() | result_scripts(ranking)
    files |= category_scripts(ranking) if is_whole else {}
    return files | render_board(ranking, scope, pages, slices, build, suite)


def _results(
    ranking: Ranking | SuiteRanking, description: bytes, *more: bytes
) -> tuple[dict[str, Content], str]:
    """Also a mark of this build. Scripts are asked for with it, so that a browser never mixes two builds."""
    results = to_json(document_of(ranking)).encode()
    table = to_csv(result_records(ranking.results), result_columns()).encode()
    build = hashlib.sha256(__version__.encode() + results + description + b"".join(more)).hexdigest()[:10]
    return {"data/board.js": description, "results.json": results, "results.csv": table}, build


def _plotly() -> bytes:
    """Found without importing plotly, which is slow."""
    package = find_spec("plotly")
    assert package is not None
    script = (Path(str(package.origin)).parent / "package_data" / "plotly.min.js").read_bytes()
    # Plotly 5 fetches a style sheet for its maps as it loads, and the site makes no network request.
    return re.sub(rb'https://unpkg\.com/maplibre-gl[^"]*\.css', b"data:text/css,", script)
