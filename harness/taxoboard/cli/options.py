"""Options that several commands share."""

import inspect
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

from taxoboard.errors import TaxoboardError, quote
from taxoboard.options import ErrorBar, RankBy

HERE = Path()
Command = Callable[..., None]

Format = Literal["table", "json", "csv", "markdown", "latex"]

BoardOption = Annotated[Path, Option("--board", metavar="DIR", help="The folder of a board or a suite.")]
FormatOption = Annotated[Format, Option("--format", help="JSON and CSV give fractions, not percentages.")]
RankByOption = Annotated[RankBy | None, Option(help="The measure that ranks; by default the board's own.")]
ColumnsOption = Annotated[str | None, Option(metavar="A,B", help="The measures to show, by their JSON keys.")]
ErrorBarOption = Annotated[
    ErrorBar | None, Option(help="What follows ±; by default sd over runs, sem over trials.")
]
WhereOption = Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="Score one slice. Repeatable.")]
NTrainOption = Annotated[int | None, Option(metavar="N", help="The experiment; by default the largest.")]
OpenOption = Annotated[bool, Option("--open", help="Open the site in a browser.")]


def _whole_numbers(text: str | None) -> list[int] | None:
    try:
        return None if text is None else [int(part) for part in text.split(",")]
    except ValueError:
        raise BadParameter("write whole numbers with commas between them, as in 5,10,20") from None


def example(*commands: str) -> str:
    """The end of a command's help. The backspace tells the formatter to keep the lines."""
    return "\b\nExample:\n" + "\n".join(f"  taxoboard {command}" for command in commands)


def flags_of(options: type) -> Callable[[Command], Command]:
    """Give a command a flag for each field of a class of options, in place of its `**options`."""

    def add_flags(command: Command) -> Command:
        parameters = [*inspect.signature(command).parameters.values()][:-1]
        for each in fields(options):
            about = dict(each.metadata)
            name, kind = about.pop("name", each.name).replace("_", "-"), about.pop("type", each.type)
            if about["metavar"] == "N,N":
                kind, about["callback"] = str, _whole_numbers
            flag = Annotated[kind, Option(f"--{name}", **about)]  # type: ignore[valid-type]
            default = None if each.default == () else each.default
            parameters.append(Parameter(each.name, Parameter.KEYWORD_ONLY, default=default, annotation=flag))
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return command

    return add_flags


def named_after_themselves(paths: list[Path]) -> dict[str, list[Path]]:
    names = [
        path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem for path in paths
    ]
    for path, name in zip(paths, names, strict=True):
        if re.fullmatch(r"conf\d+", name, re.IGNORECASE) and not path.is_dir():
            raise TaxoboardError(f"{path} is one experiment of a method. Name the method with --name.")
    if twice := [name for name, uses in Counter(names).items() if uses > 1]:
        raise TaxoboardError(
            f"two paths would both be called {quote(twice[0])}. Submit each with its own --name."
        )
    return {name: [path] for name, path in zip(names, paths, strict=True)}


def key_values(pairs: list[str] | None, flag: str) -> dict[str, list[str]]:
    """`a=1 a=2 b=3` by key."""
    values: dict[str, list[str]] = {}
    for pair in pairs or ():
        key, sign, value = pair.partition("=")
        if not (key.strip() and sign):
            raise BadParameter(f"{quote(pair)} needs a name, = and a value", param_hint=flag)
        values.setdefault(key.strip(), []).append(value.strip())
    return values
