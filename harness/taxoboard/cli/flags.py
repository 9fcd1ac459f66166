"""Options that several commands share."""

import inspect
import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import Field, fields
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import BadParameter, Option

from taxoboard.errors import TaxoboardError, quote
from taxoboard.options import ErrorBar, RankBy

HERE = Path()
Command = Callable[..., None]

RecordFormat = Literal["table", "json", "csv", "markdown", "latex"]
"""The formats of what may hold hidden labels, and so has no page to send."""
Format = Literal[RecordFormat, "html"]

BoardOption = Annotated[Path, Option("--board", metavar="DIR", help="The folder of a board or a suite.")]
FormatOption = Annotated[Format, Option("--format", help="JSON and CSV give fractions, not percentages.")]
RecordFormatOption = Annotated[RecordFormat, Option("--format", help="How to print it.")]
CaptionOption = Annotated[str | None, Option(metavar="TEXT", help="The caption of the table in LaTeX.")]
LabelOption = Annotated[str | None, Option(metavar="KEY", help="The label of the table in LaTeX.")]
RankByOption = Annotated[RankBy | None, Option(help="The measure that ranks; by default the board's own.")]
ColumnsOption = Annotated[str | None, Option(metavar="A,B", help="The columns to show, by their JSON keys.")]
ErrorBarOption = Annotated[
    ErrorBar | None, Option(help="What follows ±; by default sd over runs, sem over trials.")
]
WhereOption = Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="Score one slice. Repeatable.")]
LevelOption = Annotated[str | None, Option(metavar="N|RANK", help="Score at this level of a tree.")]
TreeOption = Annotated[
    str | None, Option(metavar="TITLE", help="The tree of the levels; by default the first.")
]
MergeOption = Annotated[Path | None, Option(metavar="FILE", help="Score with these categories merged.")]
NTrainOption = Annotated[int | None, Option(metavar="N", help="The experiment; by default the largest.")]
DataOption = Annotated[
    Path | None, Option(metavar="TABLE", help="Add the items' rows, as train.csv and test.csv.")
]
OpenOption = Annotated[bool, Option("--open", help="Open the site in a browser.")]


def _whole_numbers(text: str | None) -> list[int] | None:
    if text is None:
        return None
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise BadParameter("write whole numbers with commas between them, as in 5,10,20") from None


def example(*commands: str) -> str:
    """The end of a command's help. The backspace tells the formatter to keep the lines."""
    return "\b\nExample:\n" + "\n".join(f"  taxoboard {command}" for command in commands)


def flags_of(options: type) -> Callable[[Command], Command]:
    """A decorator that gives a command a flag for each field of a class, in place of its `**options`."""

    def add_flags(command: Command) -> Command:
        *own_parameters, _ = inspect.signature(command).parameters.values()
        flags = [_as_parameter(field) for field in fields(options)]
        command.__signature__ = inspect.Signature([*own_parameters, *flags])  # type: ignore[attr-defined]
        return command

    return add_flags


def _as_parameter(field: Field[Any]) -> Parameter:
    """A field of a class of options, as the parameter from which Typer makes its flag."""
    flag = field.metadata
    name = (flag["name"] or field.name).replace("_", "-")
    is_list_of_numbers = flag["metavar"] == "N,N"
    value_type = str if is_list_of_numbers else flag["type"] or field.type
    option = Option(
        f"--{name}",
        help=flag["help"],
        metavar=flag["metavar"],
        callback=_whole_numbers if is_list_of_numbers else None,
    )
    default = None if field.default == () else field.default
    return Parameter(
        field.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[value_type, option]
    )


def named_after_themselves(paths: list[Path]) -> dict[str, list[Path]]:
    """A method for each path, named after it. Those of one name are named after their folders instead."""
    names = [_method_name(path) for path in paths]
    for name in _repeated(names):
        namesakes = [place for place, own in enumerate(names) if own == name]
        folders = [paths[place].absolute().parent for place in namesakes]
        shared = os.path.commonpath(folders)
        for place, folder in zip(namesakes, folders, strict=True):
            names[place] = "/".join(folder.relative_to(shared).parts) or name
    if repeated := _repeated(names):
        raise TaxoboardError(f"two paths would both be called {quote(repeated[0])}. Rename one.")
    return {name: [path] for name, path in zip(names, paths, strict=True)}


def check_hold_runs(paths: list[Path], remedy: str) -> None:
    """Refuse `--runs` on several plain files, each of which would become a method with one run."""
    could_hold_runs = any(path.is_dir() or path.suffix.lower() in (".zip", ".npz") for path in paths)
    if len(paths) > 1 and not could_hold_runs:
        raise TaxoboardError(
            f"with --runs, each of the {len(paths)} files would still be a method. If they are the runs of "
            f"one, {remedy}. If each holds its own runs, leave out --runs or give each a folder."
        )


def _repeated(names: list[str]) -> list[str]:
    return [name for name, uses in Counter(names).items() if uses > 1]


def _method_name(path: Path) -> str:
    if path.is_dir():
        return path.resolve().name
    name = Path(path.name.removesuffix(".gz")).stem
    if re.fullmatch(r"conf\d+", name, re.IGNORECASE):
        raise TaxoboardError(f"{path} is one experiment of a method. Give the folder that holds them all.")
    return name


def key_values(pairs: list[str] | None, flag: str) -> dict[str, list[str]]:
    """The values of a repeated `flag`, such as a=1, a=2 and b=3, by key."""
    values: dict[str, list[str]] = {}
    for pair in pairs or ():
        key, sign, value = pair.partition("=")
        if not (key.strip() and sign):
            raise BadParameter(f"{quote(pair)} needs a name, = and a value", param_hint=flag)
        values.setdefault(key.strip(), []).append(value.strip())
    return values
