"""A submission of confusion matrices: one for each trial of an experiment, or their average."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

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
from taxoboard.readers.matrices.rates import is_whole, to_rates
from taxoboard.readers.predictions.assembly import missing_trials


@dataclass(frozen=True, eq=False)
class Matrix:
    """One confusion matrix, as the true category, the answer and the rate of each cell that is not 0."""

    name: str
    """What messages call it."""
    experiment: Experiment
    trial: int | None
    """Its trial, from 1, or None for the average of all."""
    true: Ints
    predicted: Ints
    rate: Floats


def read_matrices(part: Part, content: Table | Array, place: Place, context: Context) -> list[Matrix]:
    """The matrices in one table or array, for the split at `place`. Several are an experiment's trials."""
    if context.target.benchmark.hidden:
        raise TaxoboardError(
            "it is a confusion matrix, but this board's labels are hidden. Send an answer for each item."
        )
    if isinstance(content, Table):
        squares = [matrix_from_table(content, part.name, context)]
    else:
        squares = matrices_from_array(content, part.classes, context)
    experiment = context.target.experiment(place.n_train)

    matrices = []
    for number, square in enumerate(squares, 1):
        trial = place.trial if len(squares) == 1 else number
        if trial is None:
            rates = _rates_of_average(square, experiment, part, context)
        else:
            rates = _rates_of_trial(square, experiment, trial, part, context)
        true, column = np.nonzero(rates)
        predicted = np.where(column == len(square), NONE, column)
        matrices.append(Matrix(part.name, experiment, trial, true, predicted, rates[true, column]))
    return matrices


def _rates_of_trial(
    square: Floats, experiment: Experiment, trial: int, part: Part, context: Context
) -> Floats:
    context.target.split(experiment, trial)  # refuses a trial that the experiment lacks
    counts = context.target.test_counts.get(experiment.n_train)
    trial_counts = None if counts is None else counts[trial - 1].astype(np.float64)
    return to_rates(square, trial_counts, trials=1, name=part.name, context=context)


def _rates_of_average(square: Floats, experiment: Experiment, part: Part, context: Context) -> Floats:
    counts = context.target.test_counts.get(experiment.n_train)
    is_named_as_average = "conf" in part.tag  # as the Caltech Challenge's conf5.dat is
    is_settled = is_named_as_average or context.options.as_given
    if experiment.trials > 1 and not is_settled and _looks_like_one_trial(square, counts):
        raise TaxoboardError(
            f"its whole counts look like one trial's, and there are {experiment.trials}. Send a matrix for "
            "each, named trial1, trial2 and so on. If it stands for all, add "
            f"{context.option('as_given', True)}."
        )
    mean_counts = None if counts is None else counts.mean(axis=0)
    return to_rates(square, mean_counts, trials=experiment.trials, name=part.name, context=context)


def _looks_like_one_trial(square: Floats, counts: Ints | None) -> bool:
    """Whether a matrix holds counts, and its rows sum to one trial's `counts` if those are known."""
    if not is_whole(square) or square.max() <= 1:
        return False
    return counts is None or bool((square.sum(axis=1) == counts).all(axis=1).any())


def assemble_matrices(
    matrices: Sequence[Matrix], source: str, context: Context, problems: Problems
) -> dict[NTrain, Confusions]:
    """The confusions of each experiment that has matrices. Doubled and missing trials go to `problems`."""
    confusions = {}
    for experiment in context.target.experiments:
        entered = [matrix for matrix in matrices if matrix.experiment is experiment]
        if not entered:
            continue
        entered.sort(key=lambda matrix: matrix.trial or 0)
        with problems.collecting():
            _check_none_doubled(entered, experiment)
        has_average = entered[0].trial is None
        absent = sorted(set(range(1, experiment.trials + 1)) - {matrix.trial for matrix in entered})
        if absent and not has_average:
            problems.add(f"{source}: {missing_trials(experiment, absent)}")
        confusions[experiment.n_train] = _joined(entered, len(context.target.categories))
    return confusions


def _check_none_doubled(matrices: Sequence[Matrix], experiment: Experiment) -> None:
    """Refuse two matrices for one trial, or an average beside any other. They come sorted by trial."""
    for first, second in pairwise(matrices):
        if first.trial is None:
            split = split_name(experiment.n_train, 1, 1)
        elif first.trial == second.trial:
            split = split_name(experiment.n_train, first.trial, experiment.trials)
        else:
            continue
        raise TaxoboardError(
            f"{first.name} and {second.name} are both for {split}. "
            "Send one average, or a matrix for each trial with the number in its name (trial1)."
        )


def _joined(matrices: Sequence[Matrix], category_count: int) -> Confusions:
    cell_counts = [len(matrix.rate) for matrix in matrices]
    return Confusions(
        trials=len(matrices),
        categories=category_count,
        trial=np.repeat(np.arange(len(matrices), dtype=np.int32), cell_counts),
        true=np.concatenate([matrix.true for matrix in matrices]).astype(code_type(category_count)),
        predicted=np.concatenate([matrix.predicted for matrix in matrices]).astype(code_type(category_count)),
        rate=np.concatenate([matrix.rate for matrix in matrices]),
    )
