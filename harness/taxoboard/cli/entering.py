"""Commands that add and remove entries."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Exit, Option, Typer, echo
from typer.main import get_command

import taxoboard
from taxoboard.cli.flags import (
    HERE,
    BoardOption,
    check_hold_runs,
    flags_of,
    key_values,
    named_after_themselves,
)
from taxoboard.cli.printing import report, show_receipt
from taxoboard.errors import TaxoboardError
from taxoboard.options import REFERENCE_METHODS, ReadOptions, RunOptions
from taxoboard.threads import reading_pool


@flags_of(ReadOptions)
def submit(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files, folders or zip files.")],
    name: Annotated[
        str | None, Option(metavar="TEXT", help="Make all paths one method, not a method each.")
    ] = None,
    team: Annotated[str, Option(metavar="TEXT", help="Who made the method.")] = "",
    token: Annotated[
        str | None,
        Option("--token", metavar="TOKEN", envvar="TAXOBOARD_TOKEN", help="Sign it as your team's."),
    ] = None,
    url: Annotated[str | None, Option(metavar="LINK", help="Its paper or code.")] = None,
    description: Annotated[str, Option(metavar="TEXT", help="A sentence or two for its page.")] = "",
    fact: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="As year=2015. Repeatable.")] = None,
    extra_data: Annotated[bool, Option("--extra-data", help="It is pretrained, or saw other data.")] = False,
    replace: Annotated[bool, Option("--replace", help="Replace the entry of the same name.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Check and score, but store nothing.")] = False,
    style: Annotated[Literal["table", "json"], Option("--format", help="JSON: a line a method.")] = "table",
    board: BoardOption = HERE,
    **options: Any,
) -> None:
    """Enter predictions, scores or confusion matrices."""
    facts = {key: values[-1] for key, values in key_values(fact, "--fact").items()}
    if options["runs"] and name is None:
        check_hold_runs(paths, "add --name")
    methods = {name: paths} if name is not None else named_after_themselves(paths)
    folder = taxoboard.open_folder(board)
    if token is not None:
        if isinstance(folder, taxoboard.Suite):
            raise TaxoboardError("a token is for one board. Submit to each of the suite's.")
        options["token"] = token
    enter = partial(
        folder.submit,
        team=team,
        url=url,
        description=description,
        facts=facts,
        extra_data=extra_data,
        replace=replace,
        dry_run=dry_run,
        **options,
    )
    _enter_all(enter, methods, style)


def _enter_all(enter: Callable[..., "taxoboard.Receipt"], methods: dict[str, list[Path]], style: str) -> None:
    """Enter each method and show its receipt or its faults. If any has faults, exit once all are tried."""
    reported = set()
    with reading_pool() as pool:
        futures = [pool.submit(enter, paths, name=name) for name, paths in methods.items()]
        for future in futures:
            try:
                show_receipt(future.result(), style)
            except TaxoboardError as error:
                if error.problems not in reported:  # a fault of the board's own is told once
                    report(error)
                reported.add(error.problems)
    if reported:
        raise Exit(2)


@flags_of(ReadOptions)
def _upload(
    name: str | None = None,
    url: str | None = None,
    description: str = "",
    extra_data: Annotated[bool, Option("--extra-data")] = False,
    **options: Any,
) -> None:
    """The flags of `submit` that an upload may give. It is only parsed, and never run."""


def parse_upload_flags(words: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The flags of an upload as keywords, and the words that are none of them."""
    app = Typer(add_completion=False)
    app.command(add_help_option=False)(_upload)
    usage_error: Any = BadParameter.__base__  # every fault of parsing; Typer exports no name for it
    try:
        context = get_command(app).make_context(
            "upload", list(words), ignore_unknown_options=True, allow_extra_args=True
        )
    except usage_error as error:
        raise TaxoboardError(error.format_message()) from None
    return context.params, context.args


@flags_of(RunOptions)
def run(
    method: Annotated[
        str, Argument(metavar="METHOD", help=f"{', '.join(REFERENCE_METHODS)}, or your module:factory.")
    ],
    images: Annotated[Path, Option(metavar="FOLDER", help="The folder that holds the board's images.")],
    board: BoardOption = HERE,
    **options: Any,
) -> None:
    """Train and test a method on every split, and enter it."""
    try:
        show_receipt(taxoboard.Board(board).run(method, images, **options))
    except KeyboardInterrupt:
        echo("Interrupted. Finished splits are kept: run it again to resume.", err=True)
        raise Exit(130) from None


def withdraw(
    name: Annotated[str, Argument(metavar="NAME", help="The method's name.")],
    team: Annotated[str, Option(metavar="NAME", help="Its team, where several use that name.")] = "",
    board: BoardOption = HERE,
) -> None:
    """Remove an entry."""
    taxoboard.open_folder(board).withdraw(name, team=team)
    print(f"Withdrew {name}.")
