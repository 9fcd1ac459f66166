"""One table that holds both the truth and the answers, and other files as tools save them."""

import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from support import as_json, ok, run, write
from taxoboard import TaxoboardError, evaluate

TRUTH = ["ash", "ash", "ash", "ash", "elm", "elm"]
GUESS = ["ash", "ash", "elm", "elm", "elm", "elm"]
OF_ELM = np.array([0.1, 0.2, 0.7, 0.55, 0.6, 0.9])
OF_ANSWER = np.maximum(OF_ELM, 1 - OF_ELM)
AUROC = roc_auc_score(TRUTH, OF_ELM)


@pytest.fixture
def case(tmp_path, monkeypatch):
    """Given the name of a case, it makes a copy of that the working folder."""

    def enter(name):
        monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "cases" / name, tmp_path / name))

    return enter


def scores(command, *keys):
    results = as_json(*command.split())["results"]
    return {result["method"]: [result[key] for key in keys or ["accuracy"]] for result in results}


def error(command):
    output = run(*command.split())
    assert output.status == 2
    return output.err


TOOLS = {
    "notebook": {"y_true": TRUTH, "y_pred": GUESS, "y_prob": OF_ELM},
    "caret": {
        "pred": GUESS,
        "obs": TRUTH,
        "ash": 1 - OF_ELM,
        "elm": OF_ELM,
        "rowIndex": [4, 1, 6, 2, 3, 5],
        "mtry": 2,
        "Resample": "Fold1",
    },
    "tidymodels": {".pred_class": GUESS, ".pred_ash": 1 - OF_ELM, ".pred_elm": OF_ELM, "truth": TRUTH},
    "mlr3": {
        "row_ids": range(1, 7),
        "truth": TRUTH,
        "response": GUESS,
        "prob.ash": 1 - OF_ELM,
        "prob.elm": OF_ELM,
    },
    "automl": {"ash": 1 - OF_ELM, "elm": OF_ELM, "predictions": GUESS, "truth": TRUTH},
    "probability alone": {"label": TRUTH, "score": OF_ELM},
    "probability and features": {"age": [31, 45, 27, 60, 52, 38], "target": TRUTH, "pred_proba": OF_ELM},
    "of the first": {"actual": TRUTH, "predicted": GUESS, "prob_ash": 1 - OF_ELM},
    "repeated names": {
        "name": ["x", "x", "y"] * 2,
        "text": "so so",
        "label": TRUTH,
        "prediction": GUESS,
        "confidence": OF_ANSWER,
    },
}


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("tool", TOOLS)
def test_a_table_as_a_tool_saves_it(tmp_path, tool, index):
    frame = pd.DataFrame(TOOLS[tool])
    frame.to_csv(tmp_path / "model.csv", index=index)
    for source in (frame.sample(frac=1, random_state=0) if index else frame, tmp_path / "model.csv"):
        (result,) = evaluate(source).results
        assert (result.accuracy, result.auroc) == approx((0.75, AUROC))
    assert result.method == "model"


@pytest.mark.parametrize("headings", [("prediction_label", "prediction_score"), ("Label", "Score")])
def test_pycaret_needs_the_truth_named(tmp_path, headings):
    path = tmp_path / "model.csv"
    frame = pd.DataFrame({"Age": range(30, 36), "Tree": TRUTH, headings[0]: GUESS, headings[1]: OF_ANSWER})
    frame.to_csv(path, index=False)
    assert "--truth-column" in error(f"evaluate {path}")
    for choice in ("Tree", 2):
        assert scores(f"evaluate {path} --truth-column {choice}", "accuracy", "auroc") == {
            "model": approx([0.75, AUROC])
        }
    said = ok("evaluate", path, "--truth-column", "Tree").err
    assert "the truth is in 'Tree'" in said
    assert "not used: 'Age'" in said


def test_several_methods_by_column_or_by_row():
    wide = pd.DataFrame({"truth": TRUTH, "forest": GUESS, "oracle": TRUTH})
    long = wide.melt("truth", var_name="model", value_name="predicted")
    for frame in (wide, long, long.assign(id=[*"abcdef"] * 2).iloc[::-1]):
        leaderboard = evaluate(frame)
        assert {result.method: result.accuracy for result in leaderboard.results} == {
            "oracle": 1,
            "forest": 0.75,
        }
        assert leaderboard.by_category("forest")["support"].to_list() == [4, 2]


def test_seeds_are_runs_and_not_more_items():
    frame = pd.DataFrame({"seed": [0] * 6 + [1] * 6, "y_true": TRUTH * 2, "y_pred": GUESS + TRUTH})
    (result,) = evaluate(frame).results
    assert (result.runs, result.accuracy) == (2, 0.875)


def test_groups_and_slices_come_from_the_same_table():
    frame = pd.DataFrame({"patient": [*"ppqrrs"], "site": [*"xxyyxy"], "truth": TRUTH, "pred": GUESS})
    joint = evaluate(frame, slices="site")
    apart = evaluate(frame[["patient", "site", "truth"]], frame.pred, slices="site")
    assert joint.results == apart.results
    assert joint.where({"site": "x"}).results[0].accuracy == 1


@pytest.mark.parametrize(
    ("column", "values", "fault"),
    [
        ("split", ["train", "test"], "marks some rows as trained on"),
        ("split", ["validation", "test"], "marks some rows as for validation"),
        ("is_train", [True, False], "marks some rows as not tested"),
        ("epoch", [1, 2], "repeats the same items"),
    ],
)
def test_rows_that_are_not_the_test_set_are_not_pooled_with_it(tmp_path, column, values, fault):
    frame = pd.DataFrame({column: np.repeat(values, 6), "truth": [*TRUTH, *TRUTH], "pred": [*TRUTH, *GUESS]})
    with pytest.raises(TaxoboardError, match=f"'{column}' {fault}"):
        evaluate(frame)
    expected = evaluate(TRUTH, GUESS).results[0]
    (chosen,) = evaluate(frame, slices=column).where({column: values[1]}).results
    assert (chosen.accuracy, chosen.interval) == (expected.accuracy, expected.interval)

    frame.to_csv(tmp_path / "t.csv", index=False)
    assert "--where" in run("evaluate", tmp_path / "t.csv").err
    (row,) = as_json("evaluate", tmp_path / "t.csv", "--where", f"{column}={values[1]}")["results"]
    assert row["accuracy"] == expected.accuracy


def test_methods_with_no_ids_must_share_an_order():
    frame = pd.DataFrame({"model": [*"aabb"], "truth": [*"xyyx"], "pred": [*"xyxx"]})
    with pytest.raises(TaxoboardError, match="'model' have their items in different orders"):
        evaluate(frame)
    assert [result.accuracy for result in evaluate(frame.assign(id=[1, 2, 2, 1])).results] == [1, 0.5]


def test_named_arrays_and_what_a_trainer_returns(tmp_path):
    class PredictionOutput(NamedTuple):
        predictions: np.ndarray
        label_ids: np.ndarray
        metrics: dict

    output = PredictionOutput(np.log([1 - OF_ELM, OF_ELM]).T, np.array([0, 0, 0, 0, 1, 1]), {"loss": 0.4})
    np.savez(tmp_path / "m.npz", logits=output.predictions, labels=output.label_ids)
    for arguments in ([output], [output.label_ids, output], [tmp_path / "m.npz"]):
        (result,) = evaluate(*arguments, logits=True).results
        assert (result.accuracy, result.auroc) == approx((0.75, AUROC))


def test_a_table_from_r(case):
    case("evaluate-truth-column")
    for command in ("cv.csv", "cv.csv cv.csv", "cv.csv --truth-column obs --label-column 3 --id-column 1"):
        assert scores(f"evaluate {command}") == {"cv": [0.75]}


def test_columns_that_flags_name(case):
    case("header-named-by-flags")
    for number, flags in enumerate(
        ["", "--id-column TicketId --label-column Escalated", "--id-column 1 --label-column 2"]
    ):
        assert (
            "2 categories, 8 items" in ok(*f"init b{number} --labels labels.csv --fixed {flags}".split()).out
        )
    assert "2 categories, 4 items" in ok("init", "c", "--labels", "four.csv", "--fixed").out

    write(Path("names.csv"), "Pair,Verdict,Mine\nx1,yes,yes\nx2,no,yes\nx3,no,no\nx4,yes,yes")
    assert scores("evaluate names.csv --truth-column Verdict --label-column Mine") == {"names": [0.75]}


def test_the_samples_of_lm_evaluation_harness(case):
    case("lm-eval-samples")
    named = "labels.csv samples.jsonl --id-column doc_id --label-column filtered_resps"
    for command in ("labels.csv samples.jsonl", named, "samples.jsonl"):
        assert scores(f"evaluate {command}", "accuracy", "item_accuracy") == {"samples": [0.75, 0.75]}


def test_a_file_whose_own_truth_contradicts_the_labels(case):
    case("own-truth-disagrees")
    assert "a truth of its own" in error("evaluate a.csv b.csv --label-column object_response")
    message = error("evaluate a.csv b-no-id.csv --label-column object_response")
    assert "its own truth is not that of the labels in 6 rows" in message
    assert scores("evaluate b.csv --label-column object_response") == {"b": [0.75]}


def test_a_probability_beside_the_label(case):
    case("probability-column-passed-over")
    found = scores("evaluate labels.csv oof.csv pycaret.csv", "accuracy", "auroc")
    assert found == {"oof": [0.75, 0.9375], "pycaret": [0.75, 0.9375]}


def test_a_probability_just_over_one(case):
    case("probability-just-over-one")
    found = scores("evaluate labels.csv probs.npy", "accuracy", "auroc", "log_loss")
    assert found == {"probs": approx([0.833333, 0.888889, 0.4676], abs=1e-4)}


def test_large_logits_do_not_tie(case):
    case("auroc-large-logits")
    assert scores("evaluate labels.csv net.csv --logits", "auroc") == {"net": [1]}
    ok("init", "b", "--labels", "labels.csv", "--fixed")
    ok("submit", "net.csv", "--logits", "--board", "b")
    assert scores("score --board b", "auroc") == {"net": [1]}


def test_a_rare_positive_that_sorts_first(case):
    case("rare-positive-sorts-first")
    assert "--positive fraud" in error("evaluate labels.csv model.csv")
    assert scores("evaluate labels.csv model.csv --positive fraud", "auroc") == {"model": approx([0.944444])}


def test_files_of_one_name_are_named_after_their_folders(case):
    case("same-name-in-two-folders")
    found = scores("evaluate labels.csv forest/predictions.csv linear/predictions.csv")
    assert found == {"forest": [0.75], "linear": approx([1 / 3])}


def test_soft_and_several_labels(case):
    case("labels-several-or-soft")
    assert "shares of several labels" in error("evaluate shares.npy pred.csv")
    assert "several labels at once" in error("evaluate several.csv several.csv")


def test_a_table_of_scores(case):
    case("table-of-scores")
    write(Path("labels.csv"), "label\n" + "a\nb\n" * 6)
    for command in ("scores.csv scores.csv", "scores.csv", "labels.csv scores.csv"):
        assert "it is a table of scores. Taxoboard needs each method's predictions" in error(
            f"evaluate {command}"
        )
