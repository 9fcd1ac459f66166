"""The `taxoboard` command."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

from typer import Exit, Option, Typer

from taxoboard import __version__
from taxoboard.cli import challenges, curating, entering, organising, reporting
from taxoboard.cli.flags import example
from taxoboard.cli.help import FLAGS_BY_PURPOSE, GroupedCommand
from taxoboard.cli.printing import report, warn
from taxoboard.errors import TaxoboardError

EXAMPLES: dict[Callable[..., None], list[str]] = {
    reporting.evaluate: [
        "evaluate labels.csv forest.csv network.npy --format latex",
        "evaluate results.csv --truth-column Species",
    ],
    organising.init: [
        "init flowers --images photos --taxonomy tree.yaml",
        "init imagenet --labels labels.csv --classes classes.csv --fixed",
        "init challenge --preset caltech256 --images 256_ObjectCategories --hidden",
    ],
    organising.suite: ["suite robustness noise blur contrast --related"],
    organising.demo: ["demo cifar --open"],
    organising.kit: ["kit kit --images photos", "kit kit --data patients.csv"],
    entering.submit: [
        'submit predictions.csv --name "My method"',
        "submit conf*.dat --name spm",
        "submit results/*.npy",
        "submit seed*.npy --name network --runs --logits",
    ],
    entering.run: ["run correlation --images photos"],
    organising.facts: ["facts models.csv"],
    entering.withdraw: ['withdraw "My method"'],
    reporting.score: [
        "score --rank-by macro_f1",
        "score --columns accuracy,ece --error-bar sd --format latex",
    ],
    reporting.compare: ["compare spatial-pyramid correlation --n-train 20"],
    reporting.categories: ["categories spatial-pyramid --format csv"],
    reporting.classsim: ["classsim one-vs-rest --threshold 0.2", "classsim --export-tree clustered.yaml"],
    reporting.build: ["build --images photos --open"],
    reporting.figures: ["figures spatial-pyramid correlation --out paper/figures"],
    organising.check: ["check", "check --entry origin/my-entry"],
    curating.items: ["items --suspects --limit 100", "items --right network --wrong forest --answers"],
    curating.relabel: ["relabel corrections.csv --dry-run", "relabel --undo 2"],
    curating.corrections: ["corrections --format csv"],
    challenges.serve: ["serve --port 8000 --images photos"],
    reporting.history: ["history --format csv"],
    challenges.accept: ["accept", "accept forest --time 2027-03-01T16:58:00Z"],
    challenges.workflow: ["workflow"],
    organising.reveal: ["reveal > private/hidden.csv"],
}
"""Each command, in the order of the help, with the examples that end its own."""

TEAM_COMMANDS: dict[str, tuple[Callable[..., None], str]] = {
    "add": (challenges.add, 'team add "Night owls"'),
    "token": (challenges.token, 'team token "Night owls"'),
    "rename": (challenges.rename, 'team rename "Night owls" Larks'),
    "pick": (challenges.pick, 'team pick "Night owls" forest network'),
    "list": (reporting.teams, "team list --format csv > grades.csv"),
}
"""Each command of `taxoboard team`, with its example."""

# Plain help: rich's takes longer to import than all the rest.
app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"max_content_width": 110},
)
for command, examples in EXAMPLES.items():
    kind = GroupedCommand if command.__name__ in FLAGS_BY_PURPOSE else None
    app.command(command.__name__, cls=kind, epilog=example(*examples))(command)

team = Typer(no_args_is_help=True, rich_markup_mode=None)
for name, (command, team_example) in TEAM_COMMANDS.items():
    team.command(name, epilog=example(team_example))(command)
app.add_typer(team, name="team", help="Keep a challenge's teams.", epilog=example('team add "Night owls"'))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"taxoboard {__version__}")
        raise Exit


@app.callback(epilog=example("demo cifar --open"))
def _taxoboard(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Score classification benchmarks and publish a static leaderboard."""


def _write_utf8() -> None:
    """Write UTF-8 to files and pipes, where Windows would use a code page that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _collect_seldom() -> None:
    """Spare the search for garbage among all that the libraries define: up to a fifth of a short command."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _multiply_on_one_thread() -> None:
    """Only training gains from OpenBLAS's threads. On a busy machine they slow the paired tests tenfold."""
    if sys.argv[1:2] != ["run"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    """Run the command. A user's fault ends it with a message and status 2, and no traceback."""
    _write_utf8()
    _collect_seldom()
    _multiply_on_one_thread()
    try:
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            app(prog_name="taxoboard")
    except TaxoboardError as error:
        report(error)
        sys.exit(2)
    except OSError as error:  # a full disk, a folder that may not be written
        where = f"{error.filename}: " if error.filename else ""
        report(TaxoboardError(f"{where}{error.strerror or error}."))
        sys.exit(2)
