"""Predictions as an npz file. It may come from a stranger's pull request, so reading it trusts nothing."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from pydantic import TypeAdapter

from taxoboard.benchmark import Benchmark
from taxoboard.board.submissions.precision import pack_confidence, pack_scores, unpack_confidence
from taxoboard.core.arrays import NONE, TOP, Array
from taxoboard.core.predictions import Answers, Confusions, Predictions
from taxoboard.core.splits import Experiment, NTrain
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers import limits
from taxoboard.readers.formats.text import parsing
from taxoboard.readers.predictions.distributions import are_distributions

_ARRAYS_OF_SCORES = {"probabilities", "log_odds", "margins"}
_ARRAYS_OF_ANSWERS = {"ranked", "votes", "confidence", "node", "nodes", *_ARRAYS_OF_SCORES}
_ARRAYS_OF_MATRICES = {"cells", "rates"}
_NODES = TypeAdapter(tuple[tuple[str, ...], ...])
_BAD_PROBABILITIES = "its probabilities are not valid"


def to_npz(predictions: Predictions) -> bytes:
    """The file that holds the predictions of every experiment."""
    arrays: dict[str, Array] = {}
    for n_train, entered in predictions.items():
        for name, array in _arrays_of(entered).items():
            arrays[_key(name, n_train)] = array

    size = sum(array.nbytes for array in arrays.values())
    if size > limits.TABLE_BYTES - limits.MB:
        raise TaxoboardError(
            f"it would take {size // limits.MB:,} MB, over the limit of {limits.TABLE_BYTES // limits.MB}. "
            "Send fewer runs, or labels in place of probabilities."
        )
    buffer = io.BytesIO()
    # numpy.savez_compressed takes three times as long, for a file that is a twelfth smaller.
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def _arrays_of(entered: Answers | Confusions) -> dict[str, Array]:
    """The arrays that store one experiment, by name."""
    if isinstance(entered, Confusions):
        cells = np.array([entered.trial, entered.true, entered.predicted], dtype=np.int32)
        return {"cells": cells, "rates": entered.rate}
    arrays = {"ranked": np.ascontiguousarray(entered.ranked)}
    if entered.votes is not None:
        arrays["votes"] = np.ascontiguousarray(entered.votes)
    if entered.confidence is not None:
        arrays["confidence"] = pack_confidence(entered.confidence)
    if entered.probabilities is not None:
        arrays["probabilities"] = pack_scores(entered.probabilities)
    if entered.log_odds is not None:
        arrays["log_odds"] = pack_scores(entered.log_odds)
    if entered.node is not None:
        arrays["node"] = entered.node.astype(np.int32)
        arrays["nodes"] = np.frombuffer(_NODES.dump_json(entered.nodes), np.uint8)
    if entered.margins is not None:
        arrays["margins"] = pack_scores(entered.margins)
    return arrays


def from_npz(data: bytes, benchmark: Benchmark) -> Predictions:
    """The predictions in a file, which must fit the benchmark in every shape and value."""
    with parsing("stored predictions"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_archive(archive, limits.TABLE_BYTES, limits.TABLE_BYTES)
        unclaimed = {
            member.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(member)))
            for member in archive.namelist()
        }

    predictions: Predictions = {}
    for experiment in benchmark.experiments:
        arrays = {}
        for name in _ARRAYS_OF_ANSWERS | _ARRAYS_OF_MATRICES:
            key = _key(name, experiment.n_train)
            if key in unclaimed:
                arrays[name] = unclaimed.pop(key)
        if arrays.keys() == _ARRAYS_OF_MATRICES:
            predictions[experiment.n_train] = _confusions(arrays, experiment, benchmark)
        elif arrays:
            predictions[experiment.n_train] = _answers(arrays, experiment, benchmark)
    _require(not unclaimed, f"it holds arrays for no experiment of this board: {few(list(unclaimed))}")
    _require(bool(predictions), "it holds no predictions")
    return predictions


def most_runs(experiment: Experiment) -> int:
    """How many runs an entry may have. Only an experiment of one trial takes more than one."""
    if experiment.trials != 1:
        return 1
    that_fit = limits.RUN_ROWS // max(len(experiment.items), 1)
    return min(limits.RUNS, max(1, that_fit))


def _key(name: str, n_train: NTrain) -> str:
    """What an experiment's array is called in the file."""
    return name if n_train is None else f"{name}_{n_train}"


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise TaxoboardError(f"{fault}. Submit it again with --replace.")


def _within(array: Array, low: int, end: int) -> bool:
    """Whether it holds only whole numbers from `low` to below `end`."""
    if array.dtype.kind != "i":
        return False
    return array.size == 0 or bool(low <= array.min() and array.max() < end)


def _answers(arrays: Mapping[str, Array], experiment: Experiment, benchmark: Benchmark) -> Answers:
    _require("ranked" in arrays and arrays.keys() <= _ARRAYS_OF_ANSWERS, "it mixes kinds of prediction")
    category_count = len(benchmark.categories)

    ranked = arrays["ranked"]
    _require(_has_whole_runs(ranked, experiment), "it has not one answer for each test item")
    _require(_within(ranked, NONE, category_count), "it has answers that are not categories")

    votes = arrays.get("votes")
    if votes is not None:
        _require(_are_votes(votes, len(ranked), category_count), "its one-vs-rest votes are not valid")

    confidence = arrays.get("confidence")
    if confidence is not None:
        _require(confidence.dtype == np.uint8, _BAD_PROBABILITIES)
        _require(confidence.shape == (2, *ranked.T.shape), _BAD_PROBABILITIES)
        confidence = unpack_confidence(confidence)

    answers = Answers(
        ranked, votes, confidence, arrays.get("probabilities"), arrays.get("log_odds"), arrays.get("margins")
    )
    if "node" in arrays or "nodes" in arrays:
        answers = _with_nodes(answers, arrays)
    scores = answers.ranking_scores
    if scores is not None:
        _require(len(arrays.keys() & _ARRAYS_OF_SCORES) == 1, _BAD_PROBABILITIES)
        _require(
            scores.dtype.kind == "f" and scores.shape == (len(ranked), category_count), _BAD_PROBABILITIES
        )
        _require(not np.isnan(scores).any(), _BAD_PROBABILITIES)
    if answers.has_probabilities:
        _require(are_distributions(np.asarray(answers.all_probabilities()), 0.11).all(), _BAD_PROBABILITIES)
    return answers


def _with_nodes(answers: Answers, arrays: Mapping[str, Array]) -> Answers:
    fault = "its answers that name branches are not valid"
    _require({"node", "nodes"} <= arrays.keys() and arrays.keys().isdisjoint(_ARRAYS_OF_SCORES), fault)
    with parsing("stored predictions"):
        nodes = _NODES.validate_json(arrays["nodes"].tobytes())
    node = arrays["node"]
    _require(len(nodes) > 0 and all(nodes), fault)
    _require(node.shape == answers.first.shape and _within(node, NONE, len(nodes)), fault)
    return replace(answers, node=node, nodes=nodes)


def _has_whole_runs(ranked: Array, experiment: Experiment) -> bool:
    """Whether the answers have a row for each test item, once or for each of several runs."""
    if ranked.ndim != 2 or not 1 <= ranked.shape[1] <= TOP or len(experiment.items) == 0:
        return False
    runs, rest = divmod(len(ranked), len(experiment.items))
    return rest == 0 and 0 < runs <= most_runs(experiment)


def _are_votes(votes: Array, row_count: int, category_count: int) -> bool:
    """Whether they are pairs of a row and a category, in order and each once."""
    if votes.shape[1:] != (2,):
        return False
    rows, categories = votes.T
    if not (_within(rows, 0, row_count) and _within(categories, 0, category_count)):
        return False
    return bool((np.diff(rows * np.int64(category_count) + categories) > 0).all())


def _confusions(arrays: Mapping[str, Array], experiment: Experiment, benchmark: Benchmark) -> Confusions:
    _require(not benchmark.hidden, "it holds confusion matrices, but this board's labels are hidden")
    category_count = len(benchmark.categories)

    rates = arrays["rates"]
    has_rates = rates.ndim == 1 and rates.size > 0 and rates.dtype == np.float64
    _require(has_rates and arrays["cells"].shape == (3, len(rates)), "its matrices are not whole")

    trial, true, predicted = arrays["cells"]
    most_matrices = most_runs(experiment) if experiment.trials == 1 else experiment.trials
    is_in_range = (
        _within(trial, 0, most_matrices)
        and _within(true, 0, category_count)
        and _within(predicted, NONE, category_count)
        and ((rates > 0) & (rates <= 1)).all()
    )
    _require(is_in_range, "its matrices have cells out of range")

    # One matrix may be the average of all trials.
    matrix_count = len(np.unique(trial))
    has_all_trials = experiment.trials == 1 or matrix_count in (1, experiment.trials)
    _require(matrix_count == trial.max() + 1 and has_all_trials, "it lacks the matrix of a trial")

    row_sums = np.bincount(trial * np.int64(category_count) + true, rates)
    _require(np.allclose(row_sums[row_sums > 0], 1, rtol=0, atol=1e-9), "its matrices' rows do not sum to 1")
    return Confusions(matrix_count, category_count, trial, true, predicted, rates)
