"""Reads a whole submission, from files or from memory, and reports all of its problems at once."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from taxoboard.core.predictions import Predictions, Runs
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
from taxoboard.readers.runs import join_runs, parts_by_run, takes_runs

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
    """`given` is a path, paths, an object that messages call `name`, a mapping of splits to such, or runs."""
    sources = [(given, name)]
    if isinstance(given, Runs) or options.runs:
        if not takes_runs(target):
            raise TaxoboardError(
                "runs need a board with one test set, and this one has several trials. Train once for each."
            )
        if isinstance(given, Runs) or (isinstance(given, list | tuple) and len(given) > 1):
            each_run = enumerate(given.answers if isinstance(given, Runs) else given, 1)
            sources, options = (
                [(run, f"{name}, run {n}") for n, run in each_run],
                replace(options, runs=False),
            )
    if not sources:
        raise TaxoboardError(f"{name}: it has no runs.")

    context, problems = Context(target, options), Problems()
    runs, hashes = list[Predictions](), dict[str, str]()
    for number, (each, title) in enumerate(sources, 1):
        with problems.collecting(), _parts(each, title, context, problems) as (source, parts, own):
            hashes |= {f"{number}/{file}" if len(sources) > 1 else file: sha for file, sha in own.items()}
            runs += _read_runs(parts, source, context, problems, is_whole=all(own.values()))
    problems.raise_any()
    predictions = join_runs(runs, source if len(sources) == 1 else name, context)
    understood, warnings = (list(dict.fromkeys(each)) for each in (context.notes, context.warnings))
    return ReadSubmission(predictions, hashes, understood, warnings)


def _read_runs(
    parts: Sequence[Part], source: str, context: Context, problems: Problems, *, is_whole: bool
) -> list[Predictions]:
    runs, by_run = [], parts_by_run(parts, context)
    for run in by_run:
        with problems.collecting():
            called = run[0].name if len(by_run) > 1 else source
            runs.append(_read_run(run, called, context, is_whole=is_whole))
    return runs


def _read_run(parts: Sequence[Part], source: str, context: Context, *, is_whole: bool) -> Predictions:
    """It `is_whole` if every one of its files could be loaded."""
    rows, matrices, problems = list[Rows](), list[Matrix](), Problems()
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
    all_placed = is_whole and len(rows) + len({each.name for each in matrices}) == len(parts)
    if rows and matrices:
        problems.add(
            f"{matrices[0].name} is a matrix, but {rows[0].name} has answers for items. Send one kind."
        )
    answers = assemble(rows, source, context, problems) if all_placed and rows and not matrices else {}
    confusions = assemble_matrices(matrices, source, context, problems) if all_placed and not rows else {}
    problems.raise_any()

    for n_train, each in reversed(answers.items()):  # the largest experiment shows a misreading best
        if found := misreadings(each, context.target.benchmark.keys[n_train], context.target, rows):
            where = source if len(answers) == 1 else f"{source}, N_train {n_train}"
            context.warnings += [f"{where}: {misreading}" for misreading in found]
            break
    context.notes += [part.understood for part in rows] + [
        "a confusion matrix" + (" for each trial" if each.trial and each.experiment.trials > 1 else "")
        for each in matrices
    ]
    return {**answers, **confusions}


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
    if not context.options.logits and is_matrix(content, context):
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
    needed = limits.needed_bytes(context.target.benchmark) * (10 if context.options.runs else 1)
    with unpacked(paths, needed) as (files, skipped):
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
        parts.clear()  # an array maps its file, and Windows removes no file that is mapped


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
