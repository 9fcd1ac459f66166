"""Commands for a challenge's teams, its record and its server."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import taxoboard
from taxoboard.cli.entering import parse_upload_flags
from taxoboard.cli.flags import HERE, BoardOption, DataOption
from taxoboard.cli.printing import describe_kit_data, warn
from taxoboard.errors import TaxoboardError, count

TeamName = Annotated[str, Argument(metavar="NAME", help="The team's name.")]


def add(name: TeamName, board: BoardOption = HERE) -> None:
    """Add a team, and print its token. It is not stored, so pass it on now."""
    print(taxoboard.Board(board).add_team(name))


def token(name: TeamName, board: BoardOption = HERE) -> None:
    """Print a new token for a team. Its old one stops working."""
    print(taxoboard.Board(board).replace_token(name))


def rename(
    name: TeamName,
    new_name: Annotated[str, Argument(metavar="NEW_NAME", help="What to call it.")],
    board: BoardOption = HERE,
) -> None:
    """Rename a team. It keeps its token, entries, picks and limits."""
    taxoboard.Board(board).rename_team(name, new_name)
    print(f"{name} is now {new_name}.")


def pick(
    name: TeamName,
    methods: Annotated[
        list[str] | None, Argument(metavar="[METHOD]...", help="Else its best in public.")
    ] = None,
    board: BoardOption = HERE,
) -> None:
    """Say which of a team's entries count in the final standings."""
    taxoboard.Board(board).pick(name, methods or ())
    counted = ", ".join(methods) if methods else "its best on the public share"
    print(f"{name} counts with {counted}.")


def accept(
    methods: Annotated[
        list[str] | None, Argument(metavar="[METHOD]...", help="The entries that --time is for.")
    ] = None,
    time: Annotated[
        str | None,
        Option("--time", metavar="TIME", help="When they came; else when GitHub merged them, or now."),
    ] = None,
    board: BoardOption = HERE,
) -> None:
    """Put entries that were merged or copied in on record, and hold them to the rules."""
    accepted = taxoboard.Board(board).accept(methods or (), time=time)
    print(f"Recorded {count(len(accepted), 'entry', 'entries')}.")
    for folder, breach in accepted.items():
        if breach:
            warn(f"submissions/{folder} is {breach}, and not ranked.")


def workflow(board: BoardOption = HERE) -> None:
    """Write the GitHub workflow anew, with the copy of Taxoboard that it installs."""
    wheel, workflow_file = taxoboard.Board(board).workflow()
    print(f"Wrote {wheel} and {workflow_file}. Commit both.")


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Beyond this machine, use a TLS proxy.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 for any that is free.")] = 8000,
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Put the items' images in the kit.")] = None,
    data: DataOption = None,
    upload_mb: Annotated[int, Option(metavar="N", min=1, help="The largest upload.")] = 100,
    upload_seconds: Annotated[
        int, Option(metavar="N", min=1, help="To send one; as long again to read it.")
    ] = 120,
    uploads_per_minute: Annotated[int, Option(metavar="N", min=1, help="From a team, faulty ones too.")] = 20,
    board: BoardOption = HERE,
) -> None:
    """Serve the site, the kit, and a page where teams upload entries."""
    if not all(map(find_spec, ("pebble", "starlette", "uvicorn", "python_multipart"))):
        raise TaxoboardError(
            'serving needs the extra `server`: in a clone of Taxoboard, pip install ".[server]".'
        )
    from taxoboard.server import serving
    from taxoboard.server.publisher import KitSources
    from taxoboard.server.uploads import Limits

    serving.serve(
        taxoboard.Board(board),
        host=host,
        port=port,
        kit=KitSources(images, data, describe_kit_data),
        limits=Limits(megabytes=upload_mb, seconds=upload_seconds, per_minute=uploads_per_minute),
        parse_flags=parse_upload_flags,
    )
