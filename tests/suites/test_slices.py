"""A slice is scored as if it were the whole board."""

import numpy as np
import pandas as pd
import pytest

from support import as_json, ok, refused, results, write_rows
from taxoboard import Board, TaxoboardError, evaluate

RNG = np.random.default_rng(0)
TRUTH = np.arange(600) % 3
LEVEL = RNG.choice(["0.10", "0.5", "10", "2"], 600)
SITE = np.where((TRUTH > 0) & (np.arange(600) < 30), "small", "large")
ANSWERS = {name: RNG.dirichlet(np.ones(3), 600) * 0.8 + 0.2 * np.eye(3)[TRUTH] for name in "ab"}


@pytest.fixture
def board(tmp_path):
    rows = [("id", "level", "label", "site"), *zip(range(1000, 1600), LEVEL, TRUTH, SITE, strict=True)]
    labels = write_rows(tmp_path / "labels.csv", rows)
    ok("init", tmp_path / "b", "--labels", labels, "--fixed", "--slice", "level", "--slice", "site")
    for name, each in ANSWERS.items():
        Board(tmp_path / "b").submit(each, name=name)
    return tmp_path / "b"


def alone(kept):
    return evaluate(TRUTH[kept], {name: each[kept] for name, each in ANSWERS.items()})


def figures(rows):
    keys = ("accuracy", "standard_error", "macro_f1", "originality", "rank")
    return [[round(row[key], 9) for key in keys] for row in rows]


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        (["level=0.1"], LEVEL == "0.10"),
        (["level=2", "level=10"], np.isin(LEVEL, ["2", "10"])),
        (["level=2", "site=large"], (LEVEL == "2") & (SITE == "large")),
    ],
)
def test_where_is_a_board_of_those_items(board, where, kept):
    flags = [*(word for each in where for word in ("--where", each)), "--board", board]
    expected = alone(kept)
    assert figures(as_json("score", *flags)["results"]) == figures(expected.to_dict()["results"])
    assert as_json("compare", "a", "b", *flags)["p_value"] == pytest.approx(
        expected.compare("a", "b").p_value
    )


def test_by_gives_each_value_in_the_order_of_numbers(board):
    rows = as_json("score", "--by", "level", "--board", board)["results"]
    assert [row["slice"] for row in rows[::2]] == ["0.10", "0.5", "2", "10"]
    assert figures(rows[2:4]) == figures(alone(LEVEL == "0.5").to_dict()["results"])
    assert ok("score", "--by", "level", "--format", "csv", "--board", board).out.startswith("slice,")


def test_slices_with_no_board(board):
    np.save(board.parent / "a.npy", ANSWERS["a"])
    found = as_json("evaluate", board.parent / "labels.csv", board.parent / "a.npy", "--where", "level=2")
    frame = pd.DataFrame({"level": LEVEL.astype(float)}, index=RNG.permutation(600))
    in_memory = evaluate(TRUTH, ANSWERS["a"], slices=frame).where({"level": 2}).results[0].accuracy
    expected = evaluate(TRUTH[LEVEL == "2"], ANSWERS["a"][LEVEL == "2"]).results[0].accuracy
    assert found["results"][0]["accuracy"] == in_memory == expected
    with pytest.raises(TaxoboardError, match="one value for each of the 600 labels"):
        evaluate(TRUTH, ANSWERS, slices={"level": LEVEL[1:]})


def test_pandas_objects_are_matched_by_their_indexes():
    frame = pd.DataFrame({"label": TRUTH, "level": LEVEL}, index=np.arange(600) + 7)
    expected = figures(alone(LEVEL == "2").to_dict()["results"])
    found = evaluate(frame["label"], ANSWERS, slices={"level": frame["level"][::-1]}).where({"level": 2})
    assert figures(found.to_dict()["results"]) == expected
    with pytest.raises(TaxoboardError, match="index of the slices"):
        evaluate(frame["label"], ANSWERS, slices=frame[["level"]][1:])


def test_a_slice_says_what_it_lacks(board):
    Board(board).submit(200 * np.eye(3, dtype=int), name="matrix")
    told = " ".join(ok("score", "--where", "site=small", "--board", board).out.split())
    assert "lacks 1 category: '0'" in told
    assert "only 20 items" in told
    assert "leaves out 'matrix'" in told
    assert "only 20 items" in ok("compare", "a", "b", "--where", "site=small", "--board", board).err


def test_where_in_the_command_lines_spelling_is_refused(board):
    with pytest.raises(TaxoboardError, match="a value for each column"):
        Board(board).score().where("level=2")


def test_unknown_slices_are_named(board):
    assert "no slice 'levle'. Did you mean 'level'?" in refused(board, "score", "--by", "levle")
    assert "no test item has level=3" in refused(board, "score", "--where", "level=3")
    with pytest.raises(TaxoboardError, match="colour"):
        Board.init(board.parent / "c", labels=board.parent / "labels.csv", fixed=True, slices="colour")


def test_slices_outlast_a_relabelling_and_leave_the_whole_alone(board):
    assert figures(results(board)) == figures(alone(TRUTH >= 0).to_dict()["results"])
    ok("relabel", write_rows(board.parent / "r.csv", [("id", "label"), (1000, 1)]), "--board", board)
    assert list(Board(board).score().by("site")) == ["large", "small"]
