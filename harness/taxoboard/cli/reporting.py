"""Commands that show results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

import taxoboard
from taxoboard.cli.options import (
    HERE,
    BoardOption,
    ColumnsOption,
    ErrorBarOption,
    Format,
    FormatOption,
    NTrainOption,
    OpenOption,
    RankByOption,
    WhereOption,
    flags_of,
    key_values,
    named_after_themselves,
)
from taxoboard.cli.printing import scored, show, show_leaderboard, warn
from taxoboard.core.defaults import SIMILAR_ABOVE
from taxoboard.core.formatting import JSON_FORMAT, at_n_train
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, count
from taxoboard.files import write_atomically
from taxoboard.options import ClassSimKind, ReadOptions

if TYPE_CHECKING:
    import polars as pl

    from taxoboard.export.tables.text_table import TextTable

TopOption = Annotated[int, Option(metavar="N", min=0, help="Categories in a table; 0 for all, as in JSON.")]
ByOption = Annotated[str | None, Option(metavar="COLUMN", help="Rank within each value of a slice.")]
OutOption = Annotated[Path | None, Option(metavar="DIR", help="By default, a folder in reports/.")]


@flags_of(ReadOptions)
def evaluate(
    labels: Annotated[Path, Argument(metavar="LABELS", help="The truth: columns id,label, or an array.")],
    paths: Annotated[list[Path], Argument(metavar="FILE...", help="Each is a method, named after it.")],
    classes: Annotated[Path | None, Option(metavar="FILE", help="The categories in order.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="LABEL", help="Leave its items out.")] = None,
    taxonomy: Annotated[list[Path] | None, Option(metavar="FILE", help="A tree. Repeatable.")] = None,
    rank_by: RankByOption = None,
    columns: ColumnsOption = None,
    error_bar: ErrorBarOption = None,
    where: WhereOption = None,
    by: ByOption = None,
    style: FormatOption = "table",
    **options: Any,
) -> None:
    """Score files with no board, and write nothing."""
    methods = named_after_themselves(paths)
    options |= {
        "categories": classes,
        "exclude": exclude,
        "taxonomies": taxonomy,
        "rank_by": rank_by or "accuracy",
    }
    slices = key_values(where, "--where")
    result = taxoboard.evaluate(labels, methods, slices=[*{*slices, *filter(None, [by])}], **options)
    show_leaderboard(result.where(slices), style, columns, error_bar, by)


def score(
    pairs: Annotated[bool, Option("--pairs", help="Show the paired test of every two methods.")] = False,
    rank_by: RankByOption = None,
    columns: ColumnsOption = None,
    error_bar: ErrorBarOption = None,
    where: WhereOption = None,
    by: ByOption = None,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Show the leaderboard."""
    from taxoboard.export.data import columns_of
    from taxoboard.export.tables.comparisons import pair_tables

    leaderboard = scored(board, rank_by).where(key_values(where, "--where"))
    if pairs and by:
        raise BadParameter("it does not go with --pairs; choose one slice with --where", param_hint="--by")
    if pairs:
        records = [*map(vars, verdicts := leaderboard.pairs())]
        document, header = {"format": JSON_FORMAT, "pairs": records}, columns_of(taxoboard.Verdict)
        show(style, lambda: document, records, partial(pair_tables, verdicts), header=header)
    else:
        show_leaderboard(leaderboard, style, columns, error_bar, by)


def compare(
    a: Annotated[str, Argument(metavar="A", help="A method's name.")],
    b: Annotated[str, Argument(metavar="B", help="The method to subtract from it.")],
    n_train: NTrainOption = None,
    depth: Annotated[int, Option(metavar="N", help="How far down each tree the branches are cut.")] = 1,
    rank_by: RankByOption = None,
    where: WhereOption = None,
    top: TopOption = 10,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Say whether one method's lead over another is real, and where they differ."""
    from taxoboard.export.tables.comparisons import comparison_summary, comparison_tables

    leaderboard = scored(board, rank_by).where(key_values(where, "--where"))
    result = leaderboard.compare(a, b, n_train=n_train, depth=depth)
    for note in leaderboard.notes:
        warn(note)
    records = [{"category": each.category, "name": each.name} | vars(each) for each in result.categories]
    if isinstance(result, taxoboard.SuiteComparison):
        records = [{"board": name} | vars(each) for name, each in result.boards.items()]
    tables = partial(comparison_tables, result, top or None)
    show(style, result.to_dict, records, tables, comparison_summary(result))


def categories(
    method: Annotated[str, Argument(metavar="METHOD", help="A method's name.")],
    n_train: NTrainOption = None,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Show a method's precision, recall, F1 and support for each category."""
    from taxoboard.export.tables.scores import category_table

    leaderboard = scored(board)
    figures = leaderboard.by_category(method, n_train=n_train)
    entered = [each.n_train for each in leaderboard.results if each.method == normal_form(method)]
    n_train = n_train or entered[-1]
    document = {"format": JSON_FORMAT, "method": method, "n_train": n_train, "categories": figures.to_dicts()}
    caption = f"{method} by category{at_n_train(n_train)}"
    show(style, lambda: document, figures, lambda: [category_table(figures, caption)])


def classsim(
    method: Annotated[str | None, Argument(metavar="[METHOD]", help="By default, the mean of all.")] = None,
    n_train: NTrainOption = None,
    kind: Annotated[ClassSimKind | None, Option(help="Else as submitted.")] = None,
    threshold: Annotated[float, Option(metavar="X", help="Categories above it are similar.")] = SIMILAR_ABOVE,
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Add parametric distance.")] = None,
    export_tree: Annotated[
        Path | None, Option(metavar="FILE", help="Write a clustered tree, as YAML.")
    ] = None,
    top: TopOption = 20,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Show which categories are taken for each other."""
    from taxoboard.export.tables.classsim import classsim_tables

    result = scored(board).classsim(method, n_train=n_train, kind=kind, threshold=threshold, images=images)
    if export_tree is not None:
        if export_tree.exists():
            raise TaxoboardError(f"{export_tree} would be overwritten. Remove it, or name another file.")
        write_atomically(export_tree, result.tree().to_yaml().encode())
    records = (vars(pair) for pair in (result.pairs if style == "csv" else ()))
    show(
        style,
        result.to_dict,
        records,
        partial(classsim_tables, result, top or None),
        header=("a", "b", "classsim"),
    )


def build(
    out: OutOption = None,
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Add thumbnails of the items.")] = None,
    items: Annotated[
        bool | None, Option("--items/--no-items", help="Publish labels and answers on an Items page.")
    ] = None,
    private: Annotated[
        bool, Option("--private", help="Show everything, in private/site, for you alone.")
    ] = False,
    rank_by: RankByOption = None,
    open_site: OpenOption = False,
    board: BoardOption = HERE,
) -> None:
    """Write the static site."""
    page = scored(board, rank_by).build(out, images=images, items=items, private=private).resolve()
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
    files = scored(board).figures(out, methods=methods or (), n_train=n_train)
    names = ", ".join(dict.fromkeys(file.stem for file in files))
    print(f"Wrote {count(len(files), 'file')} in {files[0].parent}: {names}.")


def teams(n_train: NTrainOption = None, style: FormatOption = "table", board: BoardOption = HERE) -> None:
    """Show each team's rank, scores and attempts. As CSV, it is a sheet for grading."""
    from taxoboard.export.tables.history import team_table

    leaderboard = scored(board)
    _show("teams", leaderboard.teams(n_train=n_train), team_table, leaderboard, style)


def history(n_train: NTrainOption = None, style: FormatOption = "table", board: BoardOption = HERE) -> None:
    """Show every attempt with its time and score, and the best score so far."""
    from taxoboard.export.tables.history import history_table

    leaderboard = scored(board)
    _show("attempts", leaderboard.history(n_train=n_train), history_table, leaderboard, style)


def _show(
    key: str,
    rows: "pl.DataFrame",
    table: "Callable[..., TextTable]",
    leaderboard: "taxoboard.Leaderboard",
    style: Format,
) -> None:
    from taxoboard.api.leaderboard import ranking_measure

    rank_by, measure = ranking_measure(leaderboard)
    about = {"format": JSON_FORMAT, "share": leaderboard.share, "rank_by": rank_by}
    show(
        style,
        lambda: about | {key: rows.to_dicts()},
        rows,
        lambda: [table(rows, leaderboard.title, measure, leaderboard.share)],
    )
