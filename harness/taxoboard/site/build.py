"""Gathers the site's files and writes them."""

import hashlib
import io
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from taxoboard import __version__
from taxoboard.export.data import result_records, to_csv, to_json
from taxoboard.leaderboard.examples import Example
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.publishing import Content, publish
from taxoboard.site.pages import render_pages
from taxoboard.site.payloads import board_script, experiment_scripts

ASSETS = Path(__file__).with_name("assets")
THUMBNAIL_PIXELS = 160


def build_site(ranking: Ranking, out: Path, examples: Sequence[Example]) -> Path:
    """Returns the first page. The same board always gives the same bytes."""
    results, description = to_json(ranking.to_dict()).encode(), board_script(ranking, examples)
    files: dict[str, Content] = {"assets/plotly.min.js": _plotly().read_bytes}
    files |= {
        f"assets/{path.relative_to(ASSETS).as_posix()}": path.read_bytes
        for path in sorted(ASSETS.rglob("*.*"))
    }
    files |= {
        f"thumbnails/{index}.jpg": partial(_thumbnail, each.image) for index, each in enumerate(examples)
    }
    files |= {"data/board.js": description, **experiment_scripts(ranking)}
    files |= {"results.json": results, "results.csv": to_csv(result_records(ranking.results)).encode()}
    # Scripts are asked for with this, so that a browser never mixes two builds.
    build = hashlib.sha256(__version__.encode() + results + description).hexdigest()[:10]
    publish(out, files | render_pages(ranking, build), kind="site")
    return out / "index.html"


def _plotly() -> Path:
    """Found without importing plotly, which is slow."""
    package = find_spec("plotly")
    assert package is not None
    return Path(str(package.origin)).parent / "package_data" / "plotly.min.js"


def _thumbnail(path: Path) -> bytes:
    from taxoboard.images import open_image

    image, buffer = open_image(path), io.BytesIO()
    image.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
    image.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
