"""Commands that add and remove entries."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option, echo

import taxoboard
from taxoboard.cli.options import HERE, BoardOption, flags_of, key_values, named_after_themselves
from taxoboard.cli.printing import report, show_receipt
from taxoboard.core.catalogue import METHODS
from taxoboard.errors import TaxoboardError
from taxoboard.options import ReadOptions, RunOptions

MOST_AT_ONCE = 2
"""Methods read at one time. Each holds its whole file in memory."""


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
    options |= {
        "team": team,
        "token": token,
        "url": url,
        "description": description,
        "extra_data": extra_data,
    }
    options["facts"] = {key: values[-1] for key, values in key_values(fact, "--fact").items()}
    methods = {name: paths} if name is not None else named_after_themselves(paths)
    enter = partial(taxoboard.Board(board).submit, replace=replace, dry_run=dry_run, **options)
    told = set()  # a fault of the board's own is told once
    # Parsing, hashing and packing all release the interpreter's lock.
    pool = ThreadPoolExecutor(MOST_AT_ONCE)
    try:
        for future in [pool.submit(enter, files, name=method) for method, files in methods.items()]:
            if not isinstance(error := future.exception(), TaxoboardError):
                show_receipt(future.result(), style)
            elif error.problems not in told:
                told.add(error.problems)
                report(error)
    finally:
        pool.shutdown(cancel_futures=True)
    if told:
        raise Exit(2)


@flags_of(RunOptions)
def run(
    method: Annotated[str, Argument(metavar="METHOD", help=f"{', '.join(METHODS)}, or your module:factory.")],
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
    taxoboard.Board(board).withdraw(name, team=team)
    print(f"Withdrew {name}.")
