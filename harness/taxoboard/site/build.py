"""Gathers the site's files and writes them."""

import hashlib
import re
from importlib.util import find_spec
from pathlib import Path

from taxoboard import __version__
from taxoboard.export.data import result_header, result_records, to_csv, to_json
from taxoboard.generated_files import Content, publish
from taxoboard.publication import Publication
from taxoboard.site.category_scripts import category_scripts
from taxoboard.site.item_scripts import item_scripts
from taxoboard.site.pages import board_folder, render_pages
from taxoboard.site.score_scripts import board_script, history_scripts, level_scripts, result_scripts
from taxoboard.site.verdict_scripts import verdict_scripts

ASSETS = Path(__file__).with_name("assets")


def build_site(site: Publication, out: Path) -> Path:
    """Write the site, and return its first page. The same publication always gives the same bytes."""
    files: dict[str, Content] = {"assets/plotly.min.js": _plotly}
    for asset in sorted(ASSETS.rglob("*.*")):
        files[f"assets/{asset.relative_to(ASSETS).as_posix()}"] = asset.read_bytes
    for name, board in site.boards.items():
        for path, content in _own_files(board, suite=site.scores.title).items():
            files[f"{board_folder(name)}/{path}"] = content
    publish(out, files | _own_files(site, suite=None), kind="site")
    return out / "index.html"


def lost_items_pages(site: Publication, out: Path) -> bool:
    """Whether the folder has an Items page that the site would take away."""
    parts = {out: site} | {out / board_folder(name): board for name, board in site.boards.items()}
    return any((folder / "items.html").exists() and not part.galleries for folder, part in parts.items())


def _own_files(site: Publication, suite: str | None) -> dict[str, Content]:
    """The data and the pages of one board, or those of a suite without its boards'."""
    scores = site.scores
    telling = {
        "data/board.js": board_script(site),
        "results.json": to_json(scores.to_dict()).encode(),
        **history_scripts(site),
    }
    # Scripts are asked for with this mark, so that a browser never mixes two builds.
    build = hashlib.sha256(__version__.encode() + b"".join(telling.values())).hexdigest()[:10]
    return {
        **telling,
        "results.csv": to_csv(result_records(scores.results), result_header(scores)).encode(),
        **result_scripts(site),
        **level_scripts(site),
        **category_scripts(site.standings or ()),
        **verdict_scripts(site.judged),
        **item_scripts(site),
        **render_pages(site, build, suite),
    }


def _plotly() -> bytes:
    """Plotly's chart script, found without importing the package, which is slow."""
    package = find_spec("plotly")
    assert package is not None
    script = (Path(str(package.origin)).parent / "package_data" / "plotly.min.js").read_bytes()
    # Plotly 5 fetches a style sheet for its maps as it loads, and the site makes no network request.
    return re.sub(rb'https://unpkg\.com/maplibre-gl[^"]*\.css', b"data:text/css,", script)
