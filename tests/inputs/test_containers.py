"""Answers in unusual objects and files, with columns that nobody needs."""

import datetime
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from ml_dtypes import bfloat16
from PIL import Image
from pytest import approx
from scipy.special import softmax
from sklearn.metrics import log_loss, roc_auc_score

from support import write
from taxoboard import Board, Runs, TaxoboardError, evaluate

TRUTH = ["a", "a", "b", "b", "b", "c"]
GUESS = ["a", "b", "b", "b", "b", "c"]
SCORES = 0.125 + 0.625 * np.eye(3)[[0, 1, 1, 1, 1, 2]]
ACCURACY = 2.5 / 3


def result_of(*arguments, **options):
    (result,) = evaluate(*arguments, **options).results
    return result


@pytest.mark.parametrize("names", [("ID", "OOD"), (1, 2, 3), (0, 1, 2, 3)], ids=str)
def test_methods_whose_names_could_be_ids(names):
    for answers in (GUESS, SCORES):
        leaderboard = evaluate(TRUTH, dict.fromkeys(names, answers))
        assert [result.method for result in leaderboard.results] == [str(name) for name in names]


UNUSED = {
    "durations": pd.to_timedelta(range(6), "s"),
    "bytes": [bytes([255, 216, number]) for number in range(6)],
    "periods": pd.period_range("2020-01", periods=6, freq="M"),
    "intervals": pd.interval_range(0, 6),
    "dates": [datetime.date(2020, 1, day) for day in range(1, 7)],
    "records": [{"path": None, "size": [1, 2]}] * 6,
    "lists of text": [["x"], ["y", "z"], []] * 2,
    "sentences": [f"a sentence, number {number}" for number in range(6)],
}


@pytest.mark.parametrize("kind", UNUSED)
def test_an_unused_column_does_no_harm_and_is_named(tmp_path, kind):
    frame = pd.DataFrame({"id": range(6), "other": UNUSED[kind], "predicted": GUESS})
    frame.to_parquet(tmp_path / "m.parquet")
    for answers in (frame, tmp_path / "m.parquet"):
        leaderboard = evaluate(TRUTH, answers)
        assert leaderboard.results[0].accuracy == approx(ACCURACY)
        assert "not used: 'other" in leaderboard.understood[0]


@pytest.mark.parametrize("kind", ["durations", "dates", "sentences"])
def test_a_column_whose_values_never_repeat_need_not_be_ids(kind):
    frame = pd.DataFrame({"other": UNUSED[kind], "predicted": GUESS})
    assert result_of(TRUTH, frame).accuracy == approx(ACCURACY)


def test_scores_in_one_column(tmp_path):
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(SCORES)
    pq.write_table(pa.table({"scores": tensors}), tmp_path / "tensor.parquet")
    pl.DataFrame({"probs": SCORES.tolist(), "text": [["x"]] * 6}).write_parquet(tmp_path / "list.parquet")
    pd.DataFrame({"probs": SCORES.tolist()}).to_csv(tmp_path / "list.csv")
    for name in ("tensor.parquet", "list.parquet", "list.csv"):
        assert result_of(TRUTH, tmp_path / name).log_loss == approx(log_loss(TRUTH, SCORES))
    assert result_of(TRUTH, tmp_path / "list.parquet", label_column="probs").accuracy == approx(ACCURACY)


def test_a_trees_probabilities_of_0_and_1(tmp_path):
    certain = np.eye(2)[[0, 1, 1, 1]]
    pd.DataFrame(certain).to_csv(tmp_path / "m.csv", index=False)
    for answers in (
        certain,
        pd.DataFrame(certain),
        pd.DataFrame(certain).astype("Float64"),
        tmp_path / "m.csv",
    ):
        result = result_of([*"aabb"], answers)
        assert (result.accuracy, result.auroc) == (0.75, 0.75)


def test_nullable_floats():
    frame = pd.DataFrame(SCORES, columns=[*"abc"]).astype("Float64")
    for answers in (frame, frame.to_numpy()):
        assert result_of(TRUTH, answers).log_loss == approx(log_loss(TRUTH, SCORES))


def test_strings_of_any_length_and_generators():
    strings = np.array(GUESS, dtype=np.dtypes.StringDType())
    records = ({"id": number, "predicted": label} for number, label in enumerate(GUESS))
    for answers in (strings, records):
        assert result_of(np.array(TRUTH, dtype=strings.dtype), answers).accuracy == approx(ACCURACY)


def test_bfloat16_as_jax_has_it():
    assert result_of(TRUTH, SCORES.astype(bfloat16)).log_loss == approx(log_loss(TRUTH, SCORES))


def test_lists_of_tensors():
    torch = pytest.importorskip("torch")
    scores = torch.tensor(SCORES, requires_grad=True).bfloat16()
    for answers in (list(scores), list(scores.split(4)), list(scores.split(2)), list(scores.argmax(1))):
        assert result_of(list(torch.tensor([0, 0, 1, 1, 1, 2])), answers).accuracy == approx(ACCURACY)


@pytest.mark.parametrize(
    "notes",
    [
        "Run 3",
        "Results of run 3, on Monday, with the new seed, and more, and more",
        "Model: forest\nSeed: 3, 4\n",
        "# one, two, three\n" * 15,
    ],
)
@pytest.mark.parametrize("header", ["id,predicted", "predicted"])
def test_notes_of_any_width_above_a_table(tmp_path, notes, header):
    rows = [f"{number},{label}" if "id" in header else label for number, label in enumerate(GUESS)]
    path = write(tmp_path / "m.csv", "\n".join([notes, header, *rows]))
    assert result_of(TRUTH, path).accuracy == approx(ACCURACY)


@pytest.mark.parametrize("heading", ["prob", "probability", "y_score", "p", "mine"])
def test_one_headed_column_of_probabilities(tmp_path, heading):
    path = write(tmp_path / "m.csv", f"{heading}\n0.1\n0.6\n0.5\n1.00001")
    assert result_of([*"aabb"], path).auroc == 0.75


@pytest.mark.parametrize("threshold", [0.5, 0.25, 0.99])
@pytest.mark.parametrize("heading", ["y_prob", "pred_proba", "Probability", "y_pred_score", "P(b)", "prob_b"])
def test_a_probability_beside_labels_from_any_threshold(heading, threshold):
    of_b = np.array([0.1, 0.3, 0.2, 0.45, 0.6, 0.995])
    frame = pd.DataFrame({"predicted": np.where(of_b > threshold, "b", "a"), heading: of_b})
    result = result_of([*"aabbab"], frame)
    assert (result.auroc, result.log_loss) == approx(
        (roc_auc_score([*"aabbab"], of_b), log_loss([*"aabbab"], of_b))
    )


def test_a_score_of_something_else_is_no_probability():
    frame = pd.DataFrame({"predicted": [*"aabb"], "toxicity_score": [0.1, 0.2, 0.7, 0.9]})
    assert result_of([*"abab"], frame).auroc is None


@pytest.mark.parametrize("scale", [1, 60, 5000])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_auroc_comes_from_the_logits_themselves(tmp_path, scale, dtype):
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=300)
    logits = (scale * (rng.normal(size=(300, 3)) + np.eye(3)[truth])).astype(dtype)
    wide = logits.astype(np.float64)
    odds = [wide[:, k] - np.logaddexp(*np.delete(wide, k, axis=1).T) for k in range(3)]
    expected = np.mean([roc_auc_score(truth == k, odds[k]) for k in range(3)])
    brier = np.square(softmax(wide, axis=1) - np.eye(3)[truth]).sum(axis=1).mean()
    board = Board.init(tmp_path, labels=truth, fixed=True)
    board.submit(logits, name="m", logits=True)
    for result in (result_of(truth, logits, logits=True), board.score().results[0]):
        assert (result.auroc, result.brier) == approx((expected, brier), abs=1e-5)


def test_auroc_of_two_categories_is_scikit_learns_where_probabilities_saturate():
    of_second = np.array([1e-40, 1e-20, 1e-30, 1e-10, 1, 1])
    truth = [0, 0, 1, 1, 0, 1]
    for answers in (
        of_second,
        np.column_stack([1 - of_second, of_second]),
        Runs([of_second, np.column_stack([1 - of_second, of_second])]),
    ):
        assert result_of(truth, answers).auroc == approx(roc_auc_score(truth, of_second))


def test_a_picture_or_a_workbook_is_no_text(tmp_path):
    Image.new("L", (9, 9)).save(tmp_path / "picture.csv", "PNG")
    pd.DataFrame({"predicted": GUESS}).to_excel(tmp_path / "book.xlsx")
    for path in (tmp_path / "picture.csv", (tmp_path / "book.xlsx").rename(tmp_path / "book.csv")):
        with pytest.raises(TaxoboardError, match="it is not a text file"):
            evaluate(TRUTH, path)


def test_ties_draw_no_warning():
    rng = np.random.default_rng(0)
    votes = [rng.multinomial(4, [1 / 3] * 3, size=6) / 4 for _ in range(5)]
    with warnings.catch_warnings(action="error"):
        assert len(evaluate(TRUTH, {"forest": Runs(votes), "trees": Runs(votes)}).results) == 2
