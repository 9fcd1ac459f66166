"""Reads a whole submission, from files or from memory, and reports all of its problems at once."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from taxoboard.core.predictions import Predictions
from taxoboard.core.training import Split
from taxoboard.errors import Problems, TaxoboardError, few, naming
from taxoboard.options import ReadOptions
from taxoboard.readers import limits
from taxoboard.readers.column_names import is_column_name
from taxoboard.readers.formats.archives import is_notice, unpacked
from taxoboard.readers.formats.documents import Document
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.loaders import as_table, is_path, load
from taxoboard.readers.formats.objects import load_object
from taxoboard.readers.formats.table import Table
from taxoboard.readers.kinds import is_matrix
from taxoboard.readers.matching.file_names import Place, locate
from taxoboard.readers.matching.headers import with_header, with_named_header, without_titles
from taxoboard.readers.matching.target import Context, Target
from taxoboard.readers.matrices.footers import split_footer
from taxoboard.readers.matrices.trials import Matrix, assemble_matrices, read_matrices
from taxoboard.readers.predictions.arrays import read_array_answers
from taxoboard.readers.predictions.assembly import assemble
from taxoboard.readers.predictions.misreadings import misreadings
from taxoboard.readers.predictions.rows import Rows
from taxoboard.readers.predictions.tables import read_table_answers, with_numbered_header

IN_MEMORY = "the predictions"


@dataclass(frozen=True, eq=False)
class ReadSubmission:
    predictions: Predictions
    hashes: dict[str, str]
    """The SHA-256 of each file."""
    understood: list[str]
    warnings: list[str]


def read_submission(
    given: Any, target: Target, options: ReadOptions, name: str = IN_MEMORY
) -> ReadSubmission:
    """`given` is a path, paths, an object that messages call `name`, or a mapping of splits to such."""
    context, problems = Context(target, options), Problems()
    rows: list[Rows] = []
    matrices: list[Matrix] = []
    with _parts(given, name, context, problems) as (source, parts, hashes):
        for part, place in zip(parts, locate([part.tag for part in parts], context), strict=True):
            own = Problems()
            with own.collecting():
                read = _read_part(part, place, context, own)
                if isinstance(read, Rows):
                    rows.append(read)
                else:
                    matrices += read
            problems.found += [f"{part.name}: {problem}" for problem in own.found]

    # A part that could not be read would show as missing trials too.
    all_placed = all(hashes.values()) and len(rows) + len({each.name for each in matrices}) == len(parts)
    if rows and matrices:
        problems.add(
            f"{matrices[0].name} is a matrix, but {rows[0].name} has answers for items. Send one kind."
        )
    answers = assemble(rows, source, context, problems) if all_placed and rows and not matrices else {}
    confusions = assemble_matrices(matrices, source, context, problems) if all_placed and not rows else {}
    problems.raise_any()

    for n_train, each in reversed(answers.items()):  # the largest experiment shows a misreading best
        if found := misreadings(each, target.benchmark.keys[n_train], target, rows):
            where = source if len(answers) == 1 else f"{source}, N_train {n_train}"
            context.warnings += [f"{where}: {misreading}" for misreading in found]
            break
    understood = [part.understood for part in rows] + [
        "a confusion matrix" + (" for each trial" if each.trial and each.experiment.trials > 1 else "")
        for each in matrices
    ]
    return ReadSubmission(
        {**answers, **confusions}, hashes, list(dict.fromkeys(understood + context.notes)), context.warnings
    )


def _read_part(part: Part, place: Place, context: Context, problems: Problems) -> Rows | list[Matrix]:
    content = part.content
    if isinstance(content, Table | Document):
        table = as_table(content)
        if table.height == 1 and table.width > 1 and all(map(is_column_name, filter(None, table.top()[0]))):
            with_named_header(table, context.knows)  # refuses a header with no rows
        body, footer = split_footer(table, context)
        content = without_titles(body, context.knows)
        if footer and is_matrix(content, context):
            context.warnings.append(f"{part.name}: skipped the text below the matrix: {footer}.")
        elif footer:
            content = without_titles(table, context.knows)
    if is_matrix(content, context):
        return read_matrices(part, content, place, context)
    if context.options.transpose:
        raise TaxoboardError("it is not a confusion matrix, so --transpose does not apply.")
    if isinstance(content, Table):
        table = with_numbered_header(with_header(content, context.knows), context)
        return read_table_answers(part, table, place, context, problems)
    return read_array_answers(part, content, place, context, problems)


@contextmanager
def _parts(
    given: Any, name: str, context: Context, problems: Problems
) -> Iterator[tuple[str, list[Part], dict[str, str]]]:
    # A list of strings is a list of labels.
    are_paths = isinstance(given, Sequence) and all(isinstance(each, os.PathLike) for each in given)
    paths = [Path(given)] if is_path(given) else list(map(Path, given)) if are_paths else []
    if not paths:
        yield name, _object_parts(given, name), {}
        return
    with unpacked(paths, limits.needed_bytes(context.target.benchmark)) as (files, skipped):
        context.notes += [f"skipped {name}" for name in skipped if is_notice(name)]
        if others := [name for name in skipped if not is_notice(name)]:
            context.warnings.append(
                f"skipped for their endings, which are not read: {few(others, shown=20)}."
            )
        parts, hashes = [], {}
        for file in files:
            hashes[file.inner.as_posix()] = ""  # stays so if the file cannot be loaded
            with problems.collecting(), naming(file.name):
                parts += load(replace(file, knows=context.knows, choice=context.options.label_column))
                with file.path.open("rb") as stream:
                    hashes[file.inner.as_posix()] = hashlib.file_digest(stream, "sha256").hexdigest()
        yield str(paths[0]) + (f" and {len(paths) - 1} more" if len(paths) > 1 else ""), parts, hashes


def _object_parts(given: Any, name: str) -> list[Part]:
    by_split = isinstance(given, Mapping) and given and all(isinstance(key, tuple | Split) for key in given)
    parts = []
    for split, value in given.items() if by_split else [((None, None), given)]:
        n_train, trial = (split.n_train, split.trial) if isinstance(split, Split) else split
        marks = {"n_train": n_train, "trial": trial}
        tag = ", ".join(f"{mark}={number}" for mark, number in marks.items() if number is not None)
        with naming(source := f"{name} for {tag}" if tag else name):
            parts.append(Part(load_object(value), source, tag))
    return parts
