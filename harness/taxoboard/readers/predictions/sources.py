"""Loads the parts of a submission: the tables, arrays and documents in its files or its objects."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from taxoboard.core.predictions import Runs
from taxoboard.core.training import Split
from taxoboard.errors import Problems, few, naming
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.archives import is_notice, unpacked
from taxoboard.readers.formats.file import ArrayChoice, File, Part
from taxoboard.readers.formats.loaders import is_path, load
from taxoboard.readers.formats.objects import joined_batches, load_object
from taxoboard.readers.interface import Interface
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.split_parts import is_list_of_parts, joined_parts

_RUNS_ALLOWED_FOR = 10
"""Files that are said to hold runs may be as large as so many submissions."""


@dataclass(eq=False)
class Source:
    """Some files, or an object, loaded."""

    name: str
    """What messages call it."""
    parts: list[Part] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file."""
    is_whole: bool = True
    """Whether every file could be loaded."""


@contextmanager
def open_source(predictions: Any, name: str, context: Context, problems: Problems) -> Iterator[Source]:
    """Load a path, paths, an object that messages call `name`, or a mapping of splits to objects.

    The parts of files last only as long as the block. A file that cannot be loaded adds to `problems`.
    """
    paths = _paths_in(predictions)
    if not paths:
        yield Source(name, _parts_in_memory(predictions, name, context))
        return

    needed_bytes = limits.needed_bytes(context.target.benchmark)
    if context.options.runs:
        needed_bytes *= _RUNS_ALLOWED_FOR
    with unpacked(paths, needed_bytes) as (files, skipped):
        _tell_of_skipped(skipped, context)
        source = Source(str(paths[0]) if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1} more")
        _load_files(files, source, context, problems)
        yield source
        source.parts.clear()  # an array maps its file, and Windows removes no file that is mapped


def is_on_disk(predictions: Any) -> bool:
    """Whether some predictions, or the first of their runs, are given by their paths."""
    first = predictions.answers[0] if isinstance(predictions, Runs) and predictions.answers else predictions
    return bool(_paths_in(first))


def interface_of(predictions: Any) -> Interface:
    """In whose terms to advise on some predictions."""
    return Interface.COMMAND if is_on_disk(predictions) else Interface.PYTHON


def is_by_splits(predictions: Any) -> bool:
    """Whether some predictions are a mapping from a board's own `Split`s."""
    return _is_by_split(predictions) and all(isinstance(key, Split) for key in predictions)


def _paths_in(predictions: Any) -> list[Path]:
    """The paths that were given, if any. A list of strings is a list of labels, not of paths."""
    if is_path(predictions):
        return [Path(predictions)]
    if isinstance(predictions, Sequence) and all(isinstance(path, os.PathLike) for path in predictions):
        return [Path(path) for path in predictions]
    return []


def _tell_of_skipped(names: Sequence[str], context: Context) -> None:
    """Note the skipped files that nobody would miss, such as a README, and warn of the others."""
    context.notes += [f"skipped {name}" for name in names if is_notice(name)]
    others = [name for name in names if not is_notice(name)]
    if others:
        context.warnings.append(f"skipped for their endings, which are not read: {few(others, shown=20)}.")


def _load_files(files: Sequence[File], source: Source, context: Context, problems: Problems) -> None:
    """Add the parts and the hash of each file to the source."""
    likely_names = column_names.SCORES + column_names.PREDICTED[:1]
    choice = ArrayChoice(context.options.label_column, context.option("label_column"), likely_names)
    loaded = 0
    for file in files:
        with problems.collecting(), naming(file.name):
            source.parts += load(replace(file, knows=context.knows, choice=choice))
            with file.path.open("rb") as stream:
                source.hashes[file.inner.as_posix()] = hashlib.file_digest(stream, "sha256").hexdigest()
            loaded += 1
    source.is_whole = loaded == len(files)


def _parts_in_memory(predictions: Any, name: str, context: Context) -> list[Part]:
    """An object as one part, or a mapping of splits to objects as a part for each."""
    if is_list_of_parts(predictions, context.target):
        with naming(name):
            return [Part(joined_parts(predictions, context.target.experiments[0]), name, holds_splits=True)]
    if not _is_by_split(predictions):
        return [_object_part(predictions, name, "", context)]
    return [_object_part(answers, name, _tag_of(split), context) for split, answers in predictions.items()]


def _is_by_split(predictions: Any) -> bool:
    if not isinstance(predictions, Mapping) or not predictions:
        return False
    return all(isinstance(key, tuple | Split) for key in predictions)


def _tag_of(split: Split | tuple[int | None, int | None]) -> str:
    """A split as a file's name would mark it: `n_train=5, trial=2`."""
    n_train, trial = (split.n_train, split.trial) if isinstance(split, Split) else split
    marks = {"n_train": n_train, "trial": trial}
    return ", ".join(f"{mark}={number}" for mark, number in marks.items() if number is not None)


def _object_part(answers: Any, name: str, tag: str, context: Context) -> Part:
    if tag:
        name = f"{name} for {tag}"
    with naming(name):
        answers = (
            getattr(answers, "predictions", answers) if isinstance(answers, tuple) else answers
        )  # as from Trainer.predict
        return Part(load_object(joined_batches(answers, context.target.row_counts)), name, tag)
