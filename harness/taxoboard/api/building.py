"""From a leaderboard to its site, as that was last built unless more is said."""

from pathlib import Path
from typing import Literal

from taxoboard.board.build_choices import BuildChoices, LastBuild
from taxoboard.errors import TaxoboardError, warn
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.publication import Audience, publication_of
from taxoboard.site.build import build_site, lost_items_pages


def build(
    source: Evaluation | Combination,
    folder: Path | None,
    out: Path,
    audience: Audience,
    images: str | Path | Literal[False] | None,
    items: bool | None,
) -> Path:
    """Write the site, and return its first page. `folder` is the board's or the suite's, if it has one."""
    if out.suffix.lower() in (".html", ".htm") and not out.is_dir():
        raise TaxoboardError(
            f"the site is a folder, and {out} names a file. For one file, use to_html (--format html)."
        )
    choices = BuildChoices(images=Path(images) if images else None, items=items)
    last_build = None if folder is None else LastBuild(folder, out, audience)
    if last_build is not None:
        choices = last_build.completed(images, items)

    site = publication_of(source, audience, choices.images, choices.items)
    if choices.items is None and lost_items_pages(site, out):
        warn("the site had an Items page, which this build does not ask for. To keep it, give --items.")
    first_page = build_site(site, out)

    if last_build is not None:
        # What an open challenge refused must not appear unasked once it is closed.
        was_refused = choices.items and audience != "organiser" and site.scores.share == "public"
        last_build.keep(BuildChoices(images=choices.images) if was_refused else choices)
    return first_page
