"""Commands that show results."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import taxoboard
from taxoboard.cli.options import (
    HERE,
    BoardOption,
    FormatOption,
    NTrainOption,
    OpenOption,
    flags_of,
    named_after_themselves,
)
from taxoboard.cli.printing import show, show_leaderboard, warn
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.errors import TaxoboardError, count
from taxoboard.files import write_atomically
from taxoboard.options import ReadOptions

TopOption = Annotated[int, Option(metavar="N", min=0, help="Categories in a table; 0 for all, as in JSON.")]
OutOption = Annotated[Path | None, Option(metavar="DIR", help="By default, a folder in reports/.")]


@flags_of(ReadOptions)
def evaluate(
    labels: Annotated[Path, Argument(metavar="LABELS", help="The truth: columns id,label, or an array.")],
    paths: Annotated[list[Path], Argument(metavar="FILE...", help="Each is a method, named after it.")],
    classes: Annotated[Path | None, Option(metavar="FILE", help="The categories in order.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="LABEL", help="Leave its items out.")] = None,
    taxonomy: Annotated[list[Path] | None, Option(metavar="FILE", help="A tree. Repeatable.")] = None,
    style: FormatOption = "table",
    **options: Any,
) -> None:
    """Score files with no board, and write nothing."""
    methods = named_after_themselves(paths)
    options |= {"categories": classes, "exclude": exclude, "taxonomies": taxonomy}
    show_leaderboard(taxoboard.evaluate(labels, methods, **options), style)


def score(
    pairs: Annotated[bool, Option("--pairs", help="Show the paired test of every two methods.")] = False,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Show the leaderboard."""
    from taxoboard.export.reports import pair_tables

    leaderboard = _scored(board)
    if pairs:
        records = [*map(vars, verdicts := leaderboard.pairs())]
        show(style, lambda: {"format": JSON_FORMAT, "pairs": records}, records, lambda: pair_tables(verdicts))
    else:
        show_leaderboard(leaderboard, style)


def compare(
    a: Annotated[str, Argument(metavar="A", help="A method's name.")],
    b: Annotated[str, Argument(metavar="B", help="The method to subtract from it.")],
    n_train: NTrainOption = None,
    depth: Annotated[int, Option(metavar="N", help="How far down each tree the branches are cut.")] = 1,
    top: TopOption = 10,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Say whether one method's lead over another is real, and where they differ."""
    from taxoboard.export.reports import comparison_summary, comparison_tables

    result = _scored(board).compare(a, b, n_train=n_train, depth=depth)
    records = ({"category": each.category, "name": each.name} | vars(each) for each in result.categories)
    tables = partial(comparison_tables, result, top or None)
    show(style, result.to_dict, records, tables, comparison_summary(result))


def classsim(
    method: Annotated[str | None, Argument(metavar="[METHOD]", help="By default, the mean of all.")] = None,
    n_train: NTrainOption = None,
    kind: Annotated[Literal["multi-class", "one-vs-rest"] | None, Option(help="Else as submitted.")] = None,
    threshold: Annotated[float, Option(metavar="X", help="Categories above it are similar.")] = 0.1,
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Add parametric distance.")] = None,
    export_tree: Annotated[
        Path | None, Option(metavar="FILE", help="Write a clustered tree, as YAML.")
    ] = None,
    top: TopOption = 20,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Show which categories are taken for each other."""
    from taxoboard.export.reports import classsim_tables

    result = _scored(board).classsim(method, n_train=n_train, kind=kind, threshold=threshold, images=images)
    if export_tree is not None:
        if export_tree.exists():
            raise TaxoboardError(f"{export_tree} would be overwritten. Remove it, or name another file.")
        write_atomically(export_tree, result.tree().to_yaml().encode())
    records = (vars(pair) for pair in (result.pairs if style == "csv" else ()))
    show(style, result.to_dict, records, partial(classsim_tables, result, top or None))


def build(
    out: OutOption = None,
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Add thumbnails of the items.")] = None,
    open_site: OpenOption = False,
    board: BoardOption = HERE,
) -> None:
    """Write the static site."""
    page = _scored(board).build(out, images=images).resolve()
    print(f"Built the site: {page.as_uri()}")
    if open_site:
        import webbrowser

        webbrowser.open(page.as_uri())


def figures(
    methods: Annotated[list[str] | None, Argument(metavar="[METHOD]...", help="Else the leaders.")] = None,
    n_train: NTrainOption = None,
    out: OutOption = None,
    board: BoardOption = HERE,
) -> None:
    """Write figures for a paper, as SVG, PDF and PNG: heat maps of the first method, a scatter of two."""
    files = _scored(board).figures(out, methods=methods or (), n_train=n_train)
    names = ", ".join(dict.fromkeys(file.stem for file in files))
    print(f"Wrote {count(len(files), 'file')} in {files[0].parent}: {names}.")


def _scored(board: Path) -> "taxoboard.Leaderboard":
    leaderboard = taxoboard.Board(board).score()
    for invalid in leaderboard.invalid:
        warn(f"invalid and not ranked: {invalid.problem}")
    return leaderboard
