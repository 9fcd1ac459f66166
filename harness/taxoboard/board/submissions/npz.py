"""Predictions as an npz file. It may come from a stranger's pull request, so reading it trusts nothing."""

import io
import zipfile
from collections.abc import Mapping

import numpy as np

from taxoboard.benchmark import Benchmark
from taxoboard.board.submissions.precision import pack_confidence, pack_probabilities, unpack_confidence
from taxoboard.core.arrays import NONE, TOP, Array
from taxoboard.core.predictions import Answers, Confusions, Predictions
from taxoboard.core.splits import Experiment, NTrain
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers import limits
from taxoboard.readers.formats.text import parsing
from taxoboard.readers.predictions.probabilities import are_distributions

_OF_ANSWERS = ("ranked", "votes", "confidence", "probabilities")
_IMPROBABLE = "its probabilities are not valid"


def to_npz(predictions: Predictions) -> bytes:
    arrays: dict[str, Array] = {}
    for n_train, each in predictions.items():
        if isinstance(each, Confusions):
            arrays[_key("cells", n_train)] = np.array([each.trial, each.true, each.predicted], dtype=np.int32)
            arrays[_key("rates", n_train)] = each.rate
        else:
            arrays[_key("ranked", n_train)] = np.ascontiguousarray(each.ranked)
            if each.votes is not None:
                arrays[_key("votes", n_train)] = np.ascontiguousarray(each.votes)
            if each.confidence is not None:
                arrays[_key("confidence", n_train)] = pack_confidence(each.confidence)
            if each.probabilities is not None:
                arrays[_key("probabilities", n_train)] = pack_probabilities(each.probabilities)
    if (size := sum(array.nbytes for array in arrays.values())) > limits.TABLE_BYTES - limits.MB:
        raise TaxoboardError(
            f"it would take {size // limits.MB:,} MB, over the limit of {limits.TABLE_BYTES // limits.MB}. "
            "Send fewer runs, or labels in place of probabilities."
        )
    # numpy.savez_compressed takes three times as long, for a file that is a twelfth smaller.
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def from_npz(data: bytes, benchmark: Benchmark) -> Predictions:
    with parsing("stored predictions"):
        limits.check_archive(zipfile.ZipFile(io.BytesIO(data)), limits.TABLE_BYTES, limits.TABLE_BYTES)
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            arrays = {name: np.asarray(file[name]) for name in file.files}
    predictions: Predictions = {}
    for experiment in benchmark.experiments:
        keys = {part: _key(part, experiment.n_train) for part in (*_OF_ANSWERS, "cells", "rates")}
        own = {part: arrays.pop(key) for part, key in keys.items() if key in arrays}
        if own.keys() == {"cells", "rates"}:
            predictions[experiment.n_train] = _confusions(own, experiment, benchmark)
        elif own:
            predictions[experiment.n_train] = _answers(own, experiment, benchmark)
    _require(not arrays, f"it holds arrays for no experiment of this board: {few(list(arrays))}")
    _require(bool(predictions), "it holds no predictions")
    return predictions


def _key(part: str, n_train: NTrain) -> str:
    return part if n_train is None else f"{part}_{n_train}"


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise TaxoboardError(f"{fault}. Submit it again with --replace.")


def _within(array: Array, low: int, end: int) -> bool:
    return array.dtype.kind == "i" and (array.size == 0 or bool(low <= array.min() and array.max() < end))


def _answers(arrays: Mapping[str, Array], experiment: Experiment, benchmark: Benchmark) -> Answers:
    items, size = len(experiment.items), len(benchmark.categories)
    _require("ranked" in arrays and arrays.keys() <= set(_OF_ANSWERS), "it mixes kinds of prediction")
    ranked, votes = arrays["ranked"], arrays.get("votes")
    rows = len(ranked) if ranked.ndim == 2 and 1 <= ranked.shape[1] <= TOP else 0
    runs, rest = divmod(rows, max(items, 1))
    _require(
        items > 0 and rest == 0 and 0 < runs <= most_runs(experiment),
        "it has not one answer for each test item",
    )
    _require(_within(ranked, NONE, size), "it has answers that are not categories")
    if votes is not None:
        fits = votes.shape[1:] == (2,) and _within(votes[:, 0], 0, rows) and _within(votes[:, 1], 0, size)
        _require(
            fits and (np.diff(votes[:, 0] * np.int64(size) + votes[:, 1]) > 0).all(),
            "its one-vs-rest votes are not valid",
        )
    confidence, probabilities = arrays.get("confidence"), arrays.get("probabilities")
    if confidence is not None:
        _require(confidence.dtype == np.uint8 and confidence.shape == (2, *ranked.T.shape), _IMPROBABLE)
        confidence = unpack_confidence(confidence)
    if probabilities is not None:
        _require(probabilities.dtype.kind == "f" and probabilities.shape == (rows, size), _IMPROBABLE)
        _require(are_distributions(probabilities, 0.11).all(), _IMPROBABLE)
    return Answers(ranked, votes, confidence, probabilities)


def most_runs(experiment: Experiment, otherwise: int = 1) -> int:
    """Only an experiment of one trial takes runs."""
    most = min(limits.RUNS, max(1, limits.RUN_ROWS // max(len(experiment.items), 1)))
    return most if experiment.trials == 1 else otherwise


def _confusions(arrays: Mapping[str, Array], experiment: Experiment, benchmark: Benchmark) -> Confusions:
    _require(not benchmark.hidden, "it holds confusion matrices, but this board's labels are hidden")
    cells, rate, size = arrays["cells"], arrays["rates"], len(benchmark.categories)
    _require(
        rate.ndim == 1 and rate.size > 0 and rate.dtype == np.float64 and cells.shape == (3, len(rate)),
        "its matrices are not whole",
    )
    trial, true, predicted = cells
    fits = (
        _within(trial, 0, most_runs(experiment, experiment.trials))
        and _within(true, 0, size)
        and _within(predicted, NONE, size)
    )
    _require(fits and ((rate > 0) & (rate <= 1)).all(), "its matrices have cells out of range")
    trials = len(np.unique(trial))
    is_whole = experiment.trials == 1 or trials in (1, experiment.trials)
    _require(trials == trial.max() + 1 and is_whole, "it lacks the matrix of a trial")
    sums = np.bincount(trial * np.int64(size) + true, rate)
    _require(np.allclose(sums[sums > 0], 1, rtol=0, atol=1e-9), "its matrices' rows do not sum to 1")
    return Confusions(trials, size, trial, true, predicted, rate)
