"""Answers as other tools write them, and the forms that are refused by name."""

import io
import json
import struct

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from scipy.io import savemat

from support import fixed_board, refused, write
from taxoboard import TaxoboardError, evaluate

pytestmark = pytest.mark.slow

TRUTH = ["ash", "ash", "elm", "oak"]
POSITIONS = [0, 0, 1, 0]
"""The answers that every form gives: all but the last are right."""


def saved_text(text, name="p.csv"):
    """A function that saves the text in a folder, and returns its path."""
    return lambda folder: write(folder / name, text)


def saved_mat(**variables):
    """A function that saves MATLAB's variables in a folder, and returns their path."""

    def save(folder):
        savemat(folder / "p.mat", variables)
        return folder / "p.mat"

    return save


def tiny_scores(folder):
    scores = np.eye(3)[POSITIONS] * 1e-11 + 1.4e-11
    pd.DataFrame(scores, columns=["ash", "elm", "oak"]).iloc[:, ::-1].to_excel(folder / "p.xlsx", index=False)
    return folder / "p.xlsx"


def matlab_string(folder):
    """A variable of class 17, which has a name and no dimensions."""
    flags = struct.pack("<IIII", 6, 8, 17, 0)
    name = struct.pack("<HH4s", 1, 1, b"s")
    body = flags + name + struct.pack("<HH4s", 1, 4, b"MCOS") + struct.pack("<II8s", 1, 6, b"string")
    path = saved_mat(x=1)(folder)
    path.write_bytes(path.read_bytes()[:128] + struct.pack("<II", 14, len(body)) + body)
    return path


TIMM = "filename,index,prob\n" + "".join(f"i{n},[{best} 2],[0.6 0.3]\n" for n, best in enumerate(POSITIONS))
UNSORTED = [
    [{"label": name, "score": 0.8 if name == best else 0.1} for name in ("oak", "elm", "ash")]
    for best in ("ash", "ash", "elm", "ash")
]
ANSWERS = {
    "timm": saved_text(TIMM),
    "timm, a column a rank": saved_text(
        "filename,index_0,index_1,index_2,prob_0,prob_1,prob_2\n"
        + "".join(f"i{n},{best},{1 - best},2,0.6,0.3,0.1\n" for n, best in enumerate(POSITIONS))
    ),
    "every label with its score": saved_text(json.dumps(UNSORTED), "p.json"),
    "joined shards": saved_text(
        "id,predicted\ni0,ash\ni1,ash\n\ufeffid,predicted\ni2,elm\nid,predicted\ni3,ash"
    ),
    "folds": saved_text("fold,id,predicted\n0,i0,ash\n0,i1,ash\n1,i2,elm\n1,i3,ash"),
    "tiny scores": tiny_scores,
    "cell array": saved_mat(predicted=np.array(["ash", "ash", "elm", "ash"], dtype=object)),
    "beside a struct": saved_mat(predicted=POSITIONS, options={"seed": 1}),
    "turned matrix": saved_text(
        ",true_ash,true_elm,true_oak\npred_ash,2,0,1\npred_elm,0,1,0\npred_oak,0,0,0"
    ),
    "pivot table": saved_text(
        "true,ash,elm,oak,Grand Total\nash,2,,,2\nelm,,1,,1\noak,1,,,1\nGrand Total,3,1,,4", "m.csv"
    ),
    "numbered margins": saved_text("row_0,0,1,2,All\n0,2,0,0,2\n1,0,1,0,1\n2,1,0,0,1\nAll,3,1,0,4", "m.csv"),
    "printed tensor": saved_text(
        "Confusions:\ntensor([[2., 0.,\n 0.],\n  [0., 1., 0.],\n  [1., 0., 0.]])", "m.txt"
    ),
}
REFUSALS = {
    "it has a header but no rows": saved_text("id,predicted\n"),
    "--include-index": saved_text("filename,prob\ni0,[0.6 0.3]\ni1,[0.6 0.3]\ni2,[0.6 0.3]\ni3,[0.6 0.3]"),
    "like a probability": saved_text("id,predicted\ni0,0.1\ni1,0.2\ni2,0.9\ni3,0.4"),
    "cellstr": matlab_string,
    "only 'options (struct)'": saved_mat(options={"seed": 1}),
    "ARFF": saved_text("@relation trees\n@attribute class {ash,elm}\n@data\nash", "p.arff"),
    "numpy.savetxt": saved_text("[[2 0 ... 0]\n ...\n [1 0 ... 0]]", "m.txt"),
}


@pytest.mark.parametrize("form", ANSWERS)
def test_answers_as_tools_write_them(tmp_path, form):
    receipt = fixed_board(tmp_path, TRUTH).submit(ANSWERS[form](tmp_path), name="m")
    assert receipt.accuracy == {None: approx(2 / 3)}
    assert receipt.warnings == ()


@pytest.mark.parametrize("message", REFUSALS)
def test_a_form_that_is_not_read_is_named(tmp_path, message):
    board = fixed_board(tmp_path, TRUTH).path
    assert message in refused(board, "submit", REFUSALS[message](tmp_path))


def test_one_probability_is_of_the_category_that_heads_it():
    assert evaluate(["a", "b"], pd.DataFrame({"prob_a": [0.9, 0.2]})).results[0].accuracy == 1
    for name in (0, "pred_fold_0"):
        assert evaluate([0, 1], pd.DataFrame({name: [0.2, 0.9]})).results[0].accuracy == 1
    assert evaluate(["a", "b"], np.array([0.9, 0.2])).results[0].accuracy == 0


def test_a_damaged_parquet_file_gets_our_message_alone(tmp_path, capfd):
    board = fixed_board(tmp_path, "ab" * 25)
    buffer = io.BytesIO()
    frame = pl.DataFrame({"id": [f"i{n}" for n in range(50)], "predicted": np.arange(50) % 2})
    frame.write_parquet(buffer, compression="uncompressed")
    data = buffer.getvalue()
    messages = []
    for place in range(0, len(data), 3):
        (tmp_path / "p.parquet").write_bytes(data[:place] + b"\0" + data[place + 1 :])
        try:
            board.submit(tmp_path / "p.parquet", name="m", dry_run=True)
        except TaxoboardError as error:
            messages.append(str(error))
    assert any("cannot be read as Parquet" in message for message in messages)
    assert capfd.readouterr().err == ""
