"""All that a program may rely on. To record it: PYTHONPATH=tests python tests/release/surface.py VERSION"""

import csv
import dataclasses
import inspect
import io
import json
import os
import re
import sys
from pathlib import Path
from unittest.mock import patch

from typer.main import get_command

import taxoboard
import taxoboard.methods
from support import as_json, ok
from taxoboard.cli.main import app

FROZEN = Path(__file__).parent.parent / "board"
BOARDS = {
    "open": FROZEN / "format-1" / "open",
    "hidden": FROZEN / "format-1" / "hidden",
    "course": FROZEN / "format-2" / "course",
    "clean": FROZEN / "format-2" / "suite" / "clean",
    "suite": FROZEN / "format-2" / "suite" / "both",
    "folds": FROZEN / "format-3" / "folds",
    "tree": FROZEN / "format-3" / "suite" / "tree",
    "teams": FROZEN / "format-3" / "course",
}
QUESTIONS = [
    ("open", "score"),
    ("open", "score", "--pairs"),
    ("open", "compare", "labels", "votes", "--depth", "2"),
    ("open", "compare", "matrices", "labels"),
    ("open", "classsim"),
    ("open", "classsim", "votes"),
    ("open", "categories", "labels"),
    ("hidden", "score"),
    ("clean", "score"),
    ("clean", "score", "--rank-by", "auroc"),
    ("clean", "score", "--rank-by", "log_loss", "--where", "light=day"),
    ("clean", "score", "--pairs", "--rank-by", "brier"),
    ("clean", "score", "--pairs", "--rank-by", "mcc"),
    ("clean", "compare", "strong", "seeds", "--rank-by", "macro_f1"),
    ("clean", "items", "--answers", "--limit", "12"),
    ("clean", "items", "--suspects"),
    ("suite", "score"),
    ("suite", "score", "--by", "light"),
    ("suite", "score", "--pairs"),
    ("suite", "compare", "strong", "seeds"),
    ("course", "score"),
    ("course", "history"),
    ("course", "team", "list"),
    ("course", "corrections"),
    ("folds", "score"),
    ("folds", "score", "--pairs", "--rank-by", "sensitivity"),
    ("folds", "categories", "logits"),
    ("tree", "score", "--rank-by", "hierarchical_f1"),
    ("tree", "score", "--level", "1"),
    ("tree", "score", "--by-level"),
    ("teams", "score"),
    ("teams", "team", "list"),
]


def every_command(group, above=()):
    """By its words, as in "team add"."""
    for name, command in group.commands.items():
        yield " ".join([*above, name]), command
        if hasattr(command, "commands"):
            yield from every_command(command, [*above, name])


def commands():
    def describe(command, parameter):
        default = parameter.default
        choices = re.search(rf"{parameter.opts[0]} [<\[]([\w|-]+)[>\]]", ok(*command.split(), "--help").out)
        return {
            "required": parameter.required,
            "default": default if isinstance(default, int | float | None) else str(default),
            "repeats": parameter.multiple or parameter.nargs < 0,
            "choices": dict.fromkeys(choices[1].split("|") if choices else (), True),
        }

    return {
        name: {
            each.opts[0] if each.param_type_name == "option" else f"argument {place}": describe(name, each)
            for place, each in enumerate(
                sorted(command.params, key=lambda each: each.param_type_name == "option")
            )
        }
        for name, command in every_command(get_command(app))
    }


def parameters(function):
    return {
        name: {
            "place": place if each.kind is not each.KEYWORD_ONLY else None,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for place, (name, each) in enumerate(inspect.signature(function).parameters.items())
        if each.kind is not each.VAR_KEYWORD
    }


def members(value):
    if not inspect.isclass(value):
        return parameters(value)
    if issubclass(value, taxoboard.Result):
        return result_members(value)
    return class_members(value)


def result_members(kind):
    """A result's scores are attributes of each one, and not of its class."""
    (result,) = taxoboard.evaluate([0, 1], [0, 1]).results
    return class_members(kind) | {key: {} for key in result.scores if hasattr(result, key)}


def class_members(value):
    fields = [each.name for each in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
    found = {name: getattr(value, name, None) for name in (*dir(value), *fields) if name[0] != "_"}
    return {name: parameters(each) if is_method(each) else {} for name, each in found.items()}


def is_method(member):
    return inspect.isfunction(member) or inspect.ismethod(member)


def names():
    return {
        f"{module.__name__}.{name}": members(getattr(module, name))
        for module in (taxoboard, taxoboard.methods)
        for name in module.__all__
    }


def outputs():
    found = {}
    with patch.dict(os.environ, TAXOBOARD_KEY=(FROZEN / "format-1" / "test-key.txt").read_text()):
        for board, *command in QUESTIONS:
            arguments = [*command, "--board", BOARDS[board]]
            header = next(csv.reader(io.StringIO(ok(*arguments, "--format", "csv").out)))
            found[" ".join([board, *command])] = {
                "json": as_json(*arguments),
                "csv": dict.fromkeys(header, True),
            }
    return found


PARTS = {"commands": commands, "names": names, "outputs": outputs}

if __name__ == "__main__":
    record = {name: part() for name, part in PARTS.items()}
    Path(__file__).with_name(f"{sys.argv[1]}.json").write_text(json.dumps(record, indent=1) + "\n")
