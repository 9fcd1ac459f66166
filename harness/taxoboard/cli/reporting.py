"""Commands that show results."""

import re
import webbrowser
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, echo

import taxoboard
from taxoboard.cli.flags import (
    HERE,
    BoardOption,
    CaptionOption,
    ColumnsOption,
    ErrorBarOption,
    Format,
    FormatOption,
    LabelOption,
    LevelOption,
    MergeOption,
    NTrainOption,
    OpenOption,
    RankByOption,
    TreeOption,
    WhereOption,
    check_hold_runs,
    flags_of,
    key_values,
    named_after_themselves,
)
from taxoboard.cli.printing import scored, show, warn
from taxoboard.errors import TaxoboardError, count
from taxoboard.options import (
    ACCEPTABLE_HELP,
    COSTS_HELP,
    GROUPS_HELP,
    SIMILAR_ABOVE,
    SPLITS_HELP,
    THRESHOLD_HELP,
    TRUTH_COLUMN_HELP,
    ClassSimKind,
    ErrorBar,
    ReadOptions,
)

TopOption = Annotated[int, Option(metavar="N", min=0, help="Categories in a table; 0 for all, as in JSON.")]
ByOption = Annotated[str | None, Option(metavar="COLUMN", help="Rank within each value of a slice.")]
ByLevelOption = Annotated[bool, Option("--by-level", help="Show the accuracy at every level of a tree.")]
OutOption = Annotated[Path | None, Option(metavar="DIR", help="By default, a folder in reports/.")]


@flags_of(ReadOptions)
def evaluate(
    labels: Annotated[
        Path,
        Argument(metavar="LABELS", help="The truth; or a table, or a folder of folds, with the answers too."),
    ],
    paths: Annotated[
        list[Path] | None, Argument(metavar="[FILE]...", help="Each is a method, named after it.")
    ] = None,
    truth_column: Annotated[str | None, Option(metavar="COLUMN", help=TRUTH_COLUMN_HELP)] = None,
    classes: Annotated[Path | None, Option(metavar="FILE", help="The categories in order.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="LABEL", help="Leave its items out.")] = None,
    taxonomy: Annotated[list[Path] | None, Option(metavar="FILE", help="A tree. Repeatable.")] = None,
    groups: Annotated[str | None, Option(metavar="COLUMN", help=GROUPS_HELP)] = None,
    acceptable: Annotated[str | None, Option(metavar="COLUMN", help=ACCEPTABLE_HELP)] = None,
    costs: Annotated[Path | None, Option(metavar="FILE", help=COSTS_HELP)] = None,
    splits: Annotated[str | None, Option(metavar="FILE|COLUMN", help=SPLITS_HELP)] = None,
    threshold: Annotated[float | None, Option(metavar="T", help=THRESHOLD_HELP)] = None,
    rank_by: RankByOption = None,
    columns: ColumnsOption = None,
    error_bar: ErrorBarOption = None,
    where: WhereOption = None,
    by: ByOption = None,
    level: LevelOption = None,
    tree: TreeOption = None,
    merge: MergeOption = None,
    by_level: ByLevelOption = False,
    style: FormatOption = "table",
    caption: CaptionOption = None,
    label: LabelOption = None,
    **options: Any,
) -> None:
    """Score files with no board, and write nothing."""
    if options["runs"]:
        check_hold_runs(paths or [], "give a folder that holds them")
    slices = key_values(where, "--where")
    leaderboard = taxoboard.evaluate(
        *_labels_and_methods(labels, paths or []),
        splits=splits,
        threshold=threshold,
        truth_column=truth_column,
        categories=classes,
        exclude=exclude,
        taxonomies=taxonomy,
        slices=list(slices if by is None else {*slices, by}),
        groups=groups,
        acceptable=acceptable,
        costs=costs,
        rank_by=rank_by or "accuracy",
        **options,
    )
    for line in leaderboard.understood:
        echo(line, err=True)
    leaderboard = _regrouped(leaderboard.where(slices), level, tree, merge, by_level=by_level)
    if by_level:
        _check_alone("--by-level", by=by, columns=columns, error_bar=error_bar)
        report = taxoboard.Report.levels(leaderboard, tree)
    else:
        report = _standings(leaderboard, columns, error_bar, by, style)
    show(report, style, caption, label)


def _regrouped(
    leaderboard: "taxoboard.Leaderboard",
    level: str | None,
    tree: str | None,
    merge: Path | None,
    *,
    by_level: bool = False,
) -> "taxoboard.Leaderboard":
    """The leaderboard at any level, and then with any merge of that level's categories."""
    if tree is not None and level is None and not by_level:
        raise BadParameter("it says whose level to score; add --level", param_hint="--tree")
    if level is not None:
        leaderboard = leaderboard.at_level(level, tree=tree)
    return leaderboard if merge is None else leaderboard.merged(merge)


def _check_alone(flag: str, **others: object) -> None:
    for name, value in others.items():
        if value:
            raise BadParameter(f"it does not go with {flag}", param_hint=f"--{name.replace('_', '-')}")


def _labels_and_methods(first: Path, others: list[Path]) -> tuple[Any, Any]:
    """The first two arguments of `evaluate`. Folders, and files named as folds, hold their own truth."""
    paths = list(dict.fromkeys([first, *others]))
    if first.is_dir():
        return named_after_themselves(paths), None
    names = {re.sub(r"[0-9]+", "", str(path)) for path in paths}
    if len(paths) > 1 and len(names) == 1 and re.search(r"(fold|split)\W?_?[0-9]", str(first), re.IGNORECASE):
        return paths, None
    return first, named_after_themselves(others) if others else None


def score(
    pairs: Annotated[bool, Option("--pairs", help="Show the paired test of every two methods.")] = False,
    rank_by: RankByOption = None,
    columns: ColumnsOption = None,
    error_bar: ErrorBarOption = None,
    where: WhereOption = None,
    by: ByOption = None,
    level: LevelOption = None,
    tree: TreeOption = None,
    merge: MergeOption = None,
    by_level: ByLevelOption = False,
    n_train: Annotated[int | None, Option(metavar="N", help="Show this experiment alone.")] = None,
    style: FormatOption = "table",
    caption: CaptionOption = None,
    label: LabelOption = None,
    board: BoardOption = HERE,
) -> None:
    """Show the leaderboard."""
    if pairs and by:
        raise BadParameter("it does not go with --pairs; choose one slice with --where", param_hint="--by")
    if n_train is not None:
        _check_alone("--n-train", pairs=pairs, by=by, by_level=by_level)
    leaderboard = scored(board, rank_by, details_as=style if pairs or by or by_level else "table")
    leaderboard = leaderboard.where(key_values(where, "--where"))
    leaderboard = _regrouped(leaderboard, level, tree, merge, by_level=by_level)
    if by_level:
        _check_alone("--by-level", pairs=pairs, by=by, columns=columns, error_bar=error_bar)
        report = taxoboard.Report.levels(leaderboard, tree)
    elif pairs:
        report = taxoboard.Report.pairs(leaderboard)
    else:
        report = _standings(leaderboard, columns, error_bar, by, style, n_train)
    show(report, style, caption, label)


def _standings(
    leaderboard: "taxoboard.Leaderboard",
    columns: str | None,
    error_bar: ErrorBar | None,
    by: str | None,
    style: Format,
    n_train: int | None = None,
) -> "taxoboard.Report":
    keys = [key.strip() for key in columns.split(",")] if columns else []
    if by is None:
        report = taxoboard.Report.standings(leaderboard, keys, error_bar, n_train)
    else:
        report = taxoboard.Report.slices(leaderboard, by, keys, error_bar)
    if style == "csv":  # the other formats hold the notes themselves
        for note in report.notes:
            warn(note)
    return report


def compare(
    a: Annotated[str, Argument(metavar="A", help="A method's name.")],
    b: Annotated[str, Argument(metavar="B", help="The method to subtract from it.")],
    n_train: NTrainOption = None,
    depth: Annotated[int, Option(metavar="N", help="How far down each tree the branches are cut.")] = 1,
    rank_by: RankByOption = None,
    where: WhereOption = None,
    level: LevelOption = None,
    tree: TreeOption = None,
    merge: MergeOption = None,
    top: TopOption = 10,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Say whether one method's lead over another is real, and where they differ."""
    leaderboard = scored(board, rank_by, details_as=style).where(key_values(where, "--where"))
    leaderboard = _regrouped(leaderboard, level, tree, merge)
    comparison = leaderboard.compare(a, b, n_train=n_train, depth=depth)
    for note in leaderboard.notes:
        warn(note)
    show(taxoboard.Report.comparison(comparison, top or None), style)


def categories(
    method: Annotated[str, Argument(metavar="METHOD", help="A method's name.")],
    n_train: NTrainOption = None,
    level: LevelOption = None,
    tree: TreeOption = None,
    merge: MergeOption = None,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Show a method's precision, recall, F1 and support for each category."""
    leaderboard = _regrouped(scored(board, details_as=style), level, tree, merge)
    show(taxoboard.Report.categories(leaderboard, method, n_train), style)


def classsim(
    method: Annotated[str | None, Argument(metavar="[METHOD]", help="By default, the mean of all.")] = None,
    n_train: NTrainOption = None,
    kind: Annotated[ClassSimKind | None, Option(help="Else as submitted.")] = None,
    threshold: Annotated[float, Option(metavar="X", help="Categories above it are similar.")] = SIMILAR_ABOVE,
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Add parametric distance.")] = None,
    export_tree: Annotated[
        Path | None, Option(metavar="FILE", help="Write a clustered tree, as YAML.")
    ] = None,
    export_merge: Annotated[
        Path | None, Option(metavar="FILE", help="Write the candidates for merging, for --merge.")
    ] = None,
    top: TopOption = 20,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Show which categories are taken for each other."""
    leaderboard = scored(board, details_as=style)
    similar = leaderboard.classsim(method, n_train=n_train, kind=kind, threshold=threshold, images=images)
    for path in filter(None, (export_tree, export_merge)):
        if path.exists():
            raise TaxoboardError(f"{path} would be overwritten. Remove it, or name another file.")
    if export_merge is not None:
        similar.save_merges(export_merge)
    if export_tree is not None:
        similar.tree().save(export_tree)
    show(taxoboard.Report.classsim(similar, top or None), style)


def build(
    out: OutOption = None,
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Add thumbnails of the items.")] = None,
    no_images: Annotated[bool, Option("--no-images", help="Leave out those of the last build.")] = False,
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
    """Write the static site. It keeps the images and the Items page of the last build into that folder."""
    if no_images:
        _check_alone("--no-images", images=images)
    leaderboard = scored(board, rank_by)
    page = leaderboard.build(
        out, images=False if no_images else images, items=items, private=private
    ).resolve()
    print(f"Built the site: {page.as_uri()}")
    if open_site:
        webbrowser.open(page.as_uri())


def figures(
    methods: Annotated[list[str] | None, Argument(metavar="[METHOD]...", help="Else the leaders.")] = None,
    n_train: NTrainOption = None,
    out: OutOption = None,
    rank_by: RankByOption = None,
    error_bar: Annotated[
        ErrorBar | None, Option(help="What the bars of the scores and learning curves are.")
    ] = None,
    level: LevelOption = None,
    tree: TreeOption = None,
    merge: MergeOption = None,
    board: BoardOption = HERE,
) -> None:
    """Write figures for a paper, as SVG, PDF and PNG: each kind of plot that suits the task."""
    leaderboard = _regrouped(scored(board, rank_by), level, tree, merge)
    files = leaderboard.figures(out, methods=methods or (), n_train=n_train, error_bar=error_bar)
    names = ", ".join(dict.fromkeys(file.stem for file in files))
    print(f"Wrote {count(len(files), 'file')} in {files[0].parent}: {names}.")


def teams(n_train: NTrainOption = None, style: FormatOption = "table", board: BoardOption = HERE) -> None:
    """Show each team's rank, scores and attempts. As CSV, it is a sheet for grading."""
    show(taxoboard.Report.teams(scored(board, details_as=style), n_train), style)


def history(n_train: NTrainOption = None, style: FormatOption = "table", board: BoardOption = HERE) -> None:
    """Show every attempt with its time and score, and the best score so far."""
    show(taxoboard.Report.history(scored(board, details_as=style), n_train), style)
