"""Several runs of one method: told apart by file, by a column or by a leading axis, and then joined."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from taxoboard.core.arrays import Array
from taxoboard.core.predictions import Answers, Confusions, Predictions
from taxoboard.errors import TaxoboardError, count
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.documents import Document
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.loaders import as_table
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.target import Context, Target


def parts_by_run(parts: Sequence[Part], context: Context) -> list[list[Part]]:
    """With no runs to be found, all the parts are one."""
    if not takes_runs(context.target):
        return [list(parts)]
    runs: dict[tuple[int, str], list[Part]] = {}
    for index, part in enumerate(parts):
        for run, content in _runs_in(part.content, context).items():
            name = f"{part.name}, {run}" if run else part.name
            key = (index if context.options.runs else 0, run)
            runs.setdefault(key, []).append(replace(part, content=content, name=name))
    return list(runs.values()) or [[]]


def takes_runs(target: Target) -> bool:
    return len(target.splits) == len(target.experiments)


def _runs_in(content: Table | Array | Document, context: Context) -> dict[str, Table | Array | Document]:
    if isinstance(content, np.ndarray):
        has_axis = _has_axis_of_runs(content, context)
        return {f"run {run}": each for run, each in enumerate(content, 1)} if has_axis else {"": content}
    try:
        table = with_named_header(as_table(content), context.knows)
    except TaxoboardError:
        return {"": content}  # its reader says what is wrong
    names = column_names.RUN + (column_names.TRIAL if context.options.runs else ())
    found = [i for i in column_names.matching(table.header, names) if not context.labels.knows(table.name(i))]
    is_long = table.height > min(len(each.items) for each in context.target.experiments)
    if not found or not is_long or (column := table.column(found[0]).fill_null("")).n_unique() < 2:
        return {"": content}
    rest = table.keeping([index for index in range(table.width) if index != found[0]])
    limits.check_count(column.n_unique(), limits.RUNS, "runs")
    runs = column.unique(maintain_order=True)
    return {f"{table.name(found[0])} {run}": rest.in_order(np.flatnonzero(column == run)) for run in runs}


def _has_axis_of_runs(array: Array, context: Context) -> bool:
    lengths, size, is_said = context.target.row_counts, len(context.target.categories), context.options.runs
    if array.ndim not in (2, 3) or not 1 < len(array) <= limits.RUNS:
        return False
    if array.ndim == 3:
        return array.shape[1] in lengths or array.shape[1:] == (size, size)
    if array.shape[1] not in lengths or len(array) in lengths or array.shape == (size, size):
        return False
    # Unasked, it must not be scores or ranked labels that lie on their side.
    are_labels = np.array_equal(array, array.round()) and not (len(array) == size and array.max() <= 1)
    return is_said or (are_labels and bool((array[0] == array[1]).any()))


def join_runs(runs: Sequence[Predictions], source: str, context: Context) -> Predictions:
    """Runs are put in an order of their own content, so that no figure can depend on the order given."""
    joined: Predictions = {}
    for experiment in context.target.experiments:
        own = [run[experiment.n_train] for run in runs if experiment.n_train in run]
        if len(own) == 1:
            joined[experiment.n_train] = own[0]
        if len(own) < 2:
            continue
        digests = list(map(_digest, own))
        if twins := len(digests) - len(set(digests)):
            context.warnings.append(f"{source}: {count(twins, 'run is', 'runs are')} the same as another.")
        own = [own[index] for index in np.argsort(digests)]
        answers = [each for each in own if isinstance(each, Answers)]
        matrices = [each for each in own if isinstance(each, Confusions)]
        if answers and (matrices or len({each.votes is None for each in answers}) > 1):
            raise TaxoboardError(f"{source}: its runs are of different kinds. Send them all in one form.")
        if len({each.confidence is None for each in answers}) > 1:
            context.warnings.append(f"{source}: only some runs have probabilities, so none are kept.")
        joined[experiment.n_train] = Answers.joined(answers) if answers else _join_matrices(matrices)
    return joined


def _digest(run: Answers | Confusions) -> str:
    digest = hashlib.blake2b()
    for array in vars(run).values():
        if isinstance(array, np.ndarray):
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def _join_matrices(runs: Sequence[Confusions]) -> Confusions:
    trial = np.repeat(np.arange(len(runs)), [len(run.rate) for run in runs])
    cells = (np.concatenate([getattr(run, name) for run in runs]) for name in ("true", "predicted", "rate"))
    return Confusions(len(runs), runs[0].categories, trial, *cells)
