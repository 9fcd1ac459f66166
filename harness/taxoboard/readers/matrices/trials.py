"""A submission of confusion matrices: one for each trial of an experiment, or their average."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import NONE, Array, Floats, Ints, code_type
from taxoboard.core.predictions import Confusions
from taxoboard.core.splits import Experiment, NTrain, split_name
from taxoboard.errors import Problems, TaxoboardError
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.file_names import Place
from taxoboard.readers.matching.target import Context
from taxoboard.readers.matrices.axes import matrices_from_array, matrix_from_table
from taxoboard.readers.matrices.rates import to_rates
from taxoboard.readers.predictions.assembly import missing_trials


@dataclass(frozen=True, eq=False)
class Matrix:
    name: str
    experiment: Experiment
    trial: int | None
    """From 1; None for an average."""
    true: Ints
    predicted: Ints
    rate: Floats


def read_matrices(part: Part, content: Table | Array, place: Place, context: Context) -> list[Matrix]:
    target = context.target
    if target.benchmark.hidden:
        raise TaxoboardError(
            "it is a confusion matrix, but this board's labels are hidden. Send an answer for each item."
        )
    if isinstance(content, Table):
        matrices = [matrix_from_table(content, part.name, context)]
    else:
        matrices = matrices_from_array(content, part.classes, context)
    experiment = target.experiment(place.n_train)
    counts = target.test_counts.get(experiment.n_train)

    read = []
    for trial, matrix in zip(
        [place.trial] if len(matrices) == 1 else range(1, len(matrices) + 1), matrices, strict=True
    ):
        if trial is None:
            if experiment.trials > 1 and _looks_like_one_trial(matrix, counts) and "conf" not in part.tag:
                context.warnings.append(
                    f"{part.name}: it is taken as the average of {experiment.trials} trials, but its whole "
                    "counts look like one trial's. If so, send a matrix for each, named trial1, trial2 and "
                    "so on."
                )
            rates = to_rates(
                matrix, None if counts is None else counts.mean(axis=0), experiment.trials, part.name, context
            )
        else:
            target.split(experiment, trial)
            rates = to_rates(
                matrix, None if counts is None else counts[trial - 1] * 1.0, 1, part.name, context
            )
        true, column = np.nonzero(rates)
        predicted = np.where(column == len(matrix), NONE, column)
        read.append(Matrix(part.name, experiment, trial, true, predicted, rates[true, column]))
    return read


def _looks_like_one_trial(matrix: Floats, counts: Ints | None) -> bool:
    whole = np.array_equal(matrix, matrix.round()) and matrix.max() > 1
    return bool(whole and (counts is None or (matrix.sum(axis=1) == counts).all(axis=1).any()))


def assemble_matrices(
    matrices: Sequence[Matrix], source: str, context: Context, problems: Problems
) -> dict[NTrain, Confusions]:
    size, entered = len(context.target.categories), {}
    for experiment in context.target.experiments:
        own = sorted(
            (each for each in matrices if each.experiment is experiment), key=lambda each: each.trial or 0
        )
        if not own:
            continue
        for first, second in zip(own, own[1:], strict=False):  # noqa: RUF007
            if first.trial in (None, second.trial):
                split = split_name(
                    experiment.n_train, first.trial or 1, experiment.trials if first.trial else 1
                )
                problems.add(
                    f"{first.name} and {second.name} are both for {split}. "
                    "Send one average, or a matrix for each trial with the number in its name (trial1)."
                )
                break
        absent = sorted(set(range(1, experiment.trials + 1)) - {each.trial for each in own})
        if own[0].trial is not None and absent:
            problems.add(f"{source}: {missing_trials(experiment, absent)}")
        entered[experiment.n_train] = Confusions(
            trials=len(own),
            categories=size,
            trial=np.repeat(np.arange(len(own), dtype=np.int32), [len(each.rate) for each in own]),
            true=np.concatenate([each.true for each in own]).astype(code_type(size)),
            predicted=np.concatenate([each.predicted for each in own]).astype(code_type(size)),
            rate=np.concatenate([each.rate for each in own]),
        )
    return entered
