"""Facts about methods: by flag, by editing, and from a table."""

import csv
import io

import pandas as pd
import pytest

from support import ok, refused, results, write
from taxoboard import Board, TaxoboardWarning, evaluate
from taxoboard.core.facts import fact_value


@pytest.fixture
def board(tmp_path):
    board = Board.init(tmp_path / "b", labels=[*"aab"], fixed=True)
    answers = write(tmp_path / "net.txt", "a\na\nb")
    ok(
        "submit",
        answers,
        "--fact",
        "size=25.6M",
        "--fact",
        "family==CNN",
        "--team",
        "Us",
        "--board",
        board.path,
    )
    board.submit([*"abb"], name="tree")
    return board.path


@pytest.mark.parametrize(
    ("text", "value"),
    [("25.6M", 25_600_000), ("1,024", 1024), ("4.1e9", 4_100_000_000), ("007", "007"), ("1,5", "1,5")],
)
def test_numbers(text, value):
    assert fact_value(text) == value


def test_facts_and_teams_are_in_the_json_and_the_csv(board):
    assert [each["facts"] for each in results(board)] == [{"size": 25_600_000, "family": "=CNN"}, {}]
    first, second = csv.DictReader(io.StringIO(ok("score", "--format", "csv", "--board", board).out))
    assert (first["team"], first["size"], first["family"], second["size"]) == ("Us", "25600000", "'=CNN", "")


def test_a_fact_never_takes_the_place_of_a_score():
    frame = evaluate(
        [*"aab"], {"m": [*"aab"]}, facts={"m": {"accuracy": 0.5, "size": float("nan")}}
    ).to_frame()
    assert frame["accuracy", "fact_accuracy"].row(0) == (1, 0.5)
    assert "size" not in frame


def test_editing_the_submission(board):
    path = board / "submissions" / "tree" / "submission.yaml"
    write(path, path.read_text().replace("facts: {}\n", "") + "facts: {year: 1984, version: 1.10}\n")
    assert results(board)[1]["facts"] == {"year": 1984, "version": 1.1}


def test_a_table_adds_to_what_is_there(board, tmp_path):
    ok("facts", write(tmp_path / "f.csv", "model;year;size\nnet;2015;\ntree;1984;3k"), "--board", board)
    with pytest.warns(TaxoboardWarning, match=r"'nett', but no such entry\. Did you mean 'net'"):
        Board(board).facts(pd.DataFrame({"method": ["net", "nett"], "year": [2016, 1]}))
    assert [each["facts"] for each in results(board)] == [
        {"size": 25_600_000, "family": "=CNN", "year": 2016},
        {"year": 1984, "size": 3000},
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [("method,year\nnet,1\nnet,2", "repeats a method"), ("method,a,a\nnet,1,2", "each fact once")],
)
def test_a_bad_table_is_refused(board, tmp_path, text, message):
    assert message in refused(board, "facts", write(tmp_path / "f.csv", text))
