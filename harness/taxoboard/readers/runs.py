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


def takes_runs(target: Target) -> bool:
    """Whether a method may enter several runs: they take the place of trials, where a board has none."""
    return not target.has_trials


def parts_by_run(parts: Sequence[Part], context: Context) -> list[list[Part]]:
    """The parts of each run. With no runs to be found, all the parts are one."""
    if not parts or not takes_runs(context.target):
        return [list(parts)]
    runs: dict[tuple[int, str], list[Part]] = {}
    for index, part in enumerate(parts):
        # Runs of one name in several files are one run, unless each file is said to be its own.
        file = index if context.options.runs else 0
        for run_name, piece in _cut_by_run(part, context).items():
            runs.setdefault((file, run_name), []).append(piece)
    return list(runs.values())


def _cut_by_run(part: Part, context: Context) -> dict[str, Part]:
    """A part's piece of each run, by the run's name. A part that holds no runs stays whole, with no name."""
    contents: dict[str, Array] | dict[str, Table]
    if isinstance(part.content, np.ndarray):
        contents = _runs_in_array(part.content, context)
    else:
        contents = _runs_in_table(part.content, context)
    if not contents:
        return {"": part}
    return {
        run_name: replace(part, content=content, name=f"{part.name}, {run_name}")
        for run_name, content in contents.items()
    }


def _runs_in_array(array: Array, context: Context) -> dict[str, Array]:
    if not _has_axis_of_runs(array, context):
        return {}
    return {f"run {number}": run for number, run in enumerate(array, 1)}


def _has_axis_of_runs(array: Array, context: Context) -> bool:
    """Whether an array is runs × items, runs × items × scores, or runs × K × K."""
    row_counts = context.target.row_counts
    size = len(context.target.categories)
    if array.ndim not in (2, 3) or not 1 < len(array) <= limits.RUNS:
        return False
    if array.ndim == 3:
        return array.shape[1] in row_counts or array.shape[1:] == (size, size)
    if array.shape[1] not in row_counts or len(array) in row_counts or array.shape == (size, size):
        return False
    if context.options.runs:
        return True

    # Unasked, it must not be scores or ranked labels that lie on their side.
    are_whole = np.array_equal(array, array.round())
    may_be_one_hot = len(array) == size and array.max() <= 1
    may_be_ranking = not (array[0] == array[1]).any()
    return are_whole and not may_be_one_hot and not may_be_ranking


def _runs_in_table(content: Table | Document, context: Context) -> dict[str, Table]:
    """The rows of each run, if a column such as `seed` tells several apart."""
    try:
        table = with_named_header(as_table(content), context.knows, context.chosen_headings)
    except TaxoboardError:
        return {}  # its reader says what is wrong
    run_column = _run_column(table, context)
    smallest_run = min(len(experiment.items) for experiment in context.target.experiments)
    if run_column is None or table.height <= smallest_run:
        return {}
    run_of_row = table.column(run_column).fill_null("")
    runs = run_of_row.unique(maintain_order=True)
    if len(runs) < 2:
        return {}
    limits.check_count(len(runs), limits.RUNS, "runs")
    answers = table.keeping([index for index in range(table.width) if index != run_column])
    heading = table.name(run_column)
    return {f"{heading} {run}": answers.in_order(np.flatnonzero(run_of_row == run)) for run in runs}


def _run_column(table: Table, context: Context) -> int | None:
    names = column_names.RUN
    if context.options.runs:
        names += column_names.TRIAL
    for index in column_names.matching(table.header, names):
        if not context.labels.knows(table.name(index)):
            return index
    return None


def join_runs(runs: Sequence[Predictions], source: str, context: Context) -> Predictions:
    """The predictions of all runs, end to end within each experiment."""
    joined: Predictions = {}
    for experiment in context.target.experiments:
        entered = [run[experiment.n_train] for run in runs if experiment.n_train in run]
        if entered:
            joined[experiment.n_train] = _join(entered, source, context)
    return joined


def _join(runs: Sequence[Answers | Confusions], source: str, context: Context) -> Answers | Confusions:
    """One experiment's runs, in an order of their own content, so that no figure depends on that given."""
    if len(runs) == 1:
        return runs[0]
    digests = [_digest(run) for run in runs]
    twins = len(digests) - len(set(digests))
    if twins:
        context.warnings.append(f"{source}: {count(twins, 'run is', 'runs are')} the same as another.")
    runs = [runs[index] for index in np.argsort(digests)]

    answers = [run for run in runs if isinstance(run, Answers)]
    matrices = [run for run in runs if isinstance(run, Confusions)]
    if not answers:
        return _join_matrices(matrices)
    if matrices or _only_some([run.votes is not None for run in answers]):
        raise TaxoboardError(f"{source}: its runs are of different kinds. Send them all in one form.")
    if _only_some([run.confidence is not None for run in answers]):
        context.warnings.append(f"{source}: only some runs have probabilities, so none are kept.")
    return Answers.joined(answers)


def _only_some(conditions: Sequence[bool]) -> bool:
    return any(conditions) and not all(conditions)


def _digest(run: Answers | Confusions) -> str:
    """A hash of all of a run's arrays."""
    digest = hashlib.blake2b()
    for value in vars(run).values():
        if isinstance(value, np.ndarray):
            digest.update(np.ascontiguousarray(value).data)
    return digest.hexdigest()


def _join_matrices(runs: Sequence[Confusions]) -> Confusions:
    """The runs' matrices, with each run as one trial."""
    return Confusions(
        trials=len(runs),
        categories=runs[0].categories,
        trial=np.repeat(np.arange(len(runs)), [len(run.rate) for run in runs]),
        true=np.concatenate([run.true for run in runs]),
        predicted=np.concatenate([run.predicted for run in runs]),
        rate=np.concatenate([run.rate for run in runs]),
    )
