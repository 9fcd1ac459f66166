"""Finds each board's part of a submission to a suite."""

from collections.abc import Collection, Mapping
from pathlib import Path, PurePath
from typing import Any

from taxoboard.core.names import normal_form
from taxoboard.core.predictions import Runs
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote
from taxoboard.readers.formats.archives import is_litter, is_notice
from taxoboard.readers.formats.loaders import is_path


def parts_by_board(given: Any, boards: Collection[str]) -> dict[str, Any]:
    """`given` maps boards to predictions, or is folders with a file or folder named after each board."""
    if isinstance(given, Mapping):
        parts = {str(name): part for name, part in given.items()}
    elif isinstance(given, Runs):
        each_run = [parts_by_board(run, boards) for run in given.answers]
        parts = {name: Runs(run[name] for run in each_run if name in run) for run in each_run for name in run}
    else:
        paths = given if isinstance(given, list | tuple) else [given]
        if not all(map(is_path, paths)):
            raise TaxoboardError("a suite takes a folder with a part for each board, or a mapping of them.")
        parts = {}
        for path in (part for each in paths for part in _parts_in(Path(each), boards)):
            parts.setdefault(_name_of(path), []).append(path)
    if strays := [name for name in parts if name not in boards]:
        advice = did_you_mean(strays[0], boards) or f" The boards are {few(list(boards), shown=12)}."
        raise TaxoboardError(f"{few(strays)}: no board of the suite is so called.{advice}")
    if not parts:
        raise TaxoboardError(f"it has no part for any board, such as {quote(next(iter(boards)))}.")
    return parts


def _parts_in(path: Path, boards: Collection[str]) -> list[Path]:
    if not path.exists():
        raise TaxoboardError(f"{path}: no such file or folder.")
    if _name_of(path) in boards or not path.is_dir():
        return [path]
    return [x for x in sorted(path.iterdir()) if not is_litter(PurePath(x.name)) and not is_notice(x.name)]


def _name_of(path: Path) -> str:
    return normal_form(path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem)
