"""Corrections: what they do to scores, their record, and undoing them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from support import as_json, fixed_board, invent, ok, read_rows, refused, results, snapshot, write, zoo
from taxoboard import Board, evaluate

ANSWERS = {"first": [*"aaabbb"], "second": [*"abbbbb"]}


@pytest.fixture
def board(tmp_path):
    board = fixed_board(tmp_path, "aaabbb")
    for name, answers in ANSWERS.items():
        board.submit(answers, name=name)
    return board


def relabel(board, text, *flags):
    return ok("relabel", write(board.path.parent / "fix.csv", text), *flags, "--board", board.path).out


def test_a_dry_run_shows_the_moves_of_the_real_one(board):
    before, fix = snapshot(board.path), "id,label\ni1,b\ni2,b\ni3,b"
    dry, moves = (
        relabel(board, fix, "--dry-run"),
        json.loads(relabel(board, fix, "--dry-run", "--format", "json")),
    )
    assert snapshot(board.path) == before
    real = relabel(board, fix)
    assert (dry.splitlines()[0], real.splitlines()[0]) == (
        "Would change 2 labels.",
        "Changed 2 labels. This is correction 1.",
    )
    assert dry.splitlines()[1:] == real.splitlines()[1:]
    assert real.splitlines()[-2].split() == ["1", "up", "1", "second", "66.67%", "100.00%", "+33.33"]
    assert [(x["method"], x["score_after"], x["rank_after"]) for x in moves["moves"]] == [
        (x["method"], approx(x["accuracy"]), x["rank"]) for x in results(board.path)
    ]


def test_the_result_counts_the_changes(board):
    done = board.relabel({"i0": "b", "i1": "a"}, drop="i5")
    assert (done.relabelled, done.dropped, done.restored, done.number) == (1, 1, 0, 1)
    assert repr(done).startswith("Changed 1 label and dropped 1 item.")
    assert (board.relabel({"i0": "b"}).relabelled, board.corrections().height) == (0, 2)
    only_dropped = board.relabel(drop="i4")
    assert only_dropped
    assert (only_dropped.relabelled, only_dropped.dropped) == (0, 1)


def test_a_dropped_item_is_as_if_it_had_never_been_there(tmp_path, board):
    assert "dropped 2 items" in relabel(board, "id,action\ni1,drop\ni5,Drop")
    board.check()
    without = evaluate([*"aabb"], {name: np.delete(answers, [1, 5]) for name, answers in ANSWERS.items()})
    assert board.score().results == without.results
    assert "i1" not in board.items()["id"]
    assert board.submit(ANSWERS["second"], name="later").accuracy == {None: 0.75}
    assert board.submit(np.array([[2, 1], [0, 3]]), name="matrix").warnings == ()
    assert len(read_rows(board.kit(tmp_path / "kit") / "sample-submission.csv")) == 6


def test_a_dropped_item_is_still_trained_on(tmp_path):
    board = zoo(tmp_path)
    board.submit(invent(board), name="m")
    splits = board.splits()
    board.relabel(drop=splits[0].train_ids[0])
    assert [x.train_labels.tolist() for x in board.splits()] == [x.train_labels.tolist() for x in splits]


def test_the_record_and_undoing(board):
    scores = results(board.path)
    relabel(board, "id,label,action\ni0,b,\ni1,,drop\ni2,b,keep\ni3,a,relabel")
    relabel(board, "id,label\ni1,b")
    assert "3 labels corrected." in board.build().read_text(encoding="utf-8")
    assert "'i1' changed again" in refused(board.path, "relabel", "--undo", 1)
    assert "dropped 1 item" in relabel(board, "id,action\ni1,undo")
    assert "2 labels corrected, 1 item dropped" in board.build().read_text(encoding="utf-8")
    assert "restored 1 item" in ok("relabel", "--undo", 1, "--board", board.path).out
    assert results(board.path) == scores
    assert "corrected," not in board.build().read_text(encoding="utf-8").partition("data-corrections")[2]
    record = as_json("corrections", "--board", board.path)["corrections"]
    assert [(x["correction"], x["old"], x["new"]) for x in record if x["id"] == "i1"] == [
        (1, "a", None),
        (2, None, "b"),
        (3, "b", None),
        (4, None, "a"),
    ]
    assert "(dropped)" in ok("corrections", "--board", board.path).out


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("id,label,action\ni0,b,dorp", "line 2: the action 'dorp'"),
        ("id,label,action\ni0,a,drop\ni1,,", "line 3 has no label"),
        ("id,action\ni0,relabel", "line 2 has no label"),
        ("id,label,action\ni0,b,\ni0,,drop", "different things for 'i0'"),
        ("id,action\ni0,undo", "no correction to undo for 'i0'"),
        ("id,action\ni9,drop", "matching no single item: 'i9'"),
        ("id,action\n" + "".join(f"i{n},drop\n" for n in range(6)), "no test items"),
    ],
)
def test_faults(tmp_path, board, text, fault):
    assert fault in refused(board.path, "relabel", write(tmp_path / "fix.csv", text))


def test_nothing_to_do_or_to_undo(board):
    assert "give either" in refused(board.path, "relabel")
    assert "no correction 1" in refused(board.path, "relabel", "--undo", 1)


def test_the_csv_of_items_can_be_edited_and_given_back(tmp_path):
    board = Board.init(tmp_path / "b", labels={"=a": "+", "-b": "+", "c": "-"}, fixed=True)
    board.submit({"=a": "-", "-b": "+", "c": "-"}, name="m")
    listed = ok("items", "--wrong", "m", "--format", "csv", "--board", board.path).out
    assert "Changed 1 label" in relabel(board, listed.replace(",rival,", ",new_label,"))
    assert results(board.path)[0]["accuracy"] == 1


def test_a_hidden_boards_record_is_secret(tmp_path):
    board = zoo(tmp_path, hidden=True)
    (item, original, label, _), (other, *_) = board.reveal().filter("public").head(2).rows()
    board.submit(
        {split: dict(board.reveal().select("id", "label").rows()) for split in board.splits()}, name="m"
    )
    wrong = "cat" if label == "dog" else "dog"
    assert board.relabel({original: wrong}, drop=other).moves["score_after"].max() < 1
    assert board.corrections().filter(id=item).select("old", "new").rows() == [(label, wrong)]
    assert not any(
        item.encode() in data for name, data in snapshot(board.path).items() if "splits" not in name
    )
    assert board.relabel(undo=1).moves["score_after"].to_list() == approx([1, 1])


def test_a_drop_makes_an_old_board_refuse_the_release_that_would_ignore_it(tmp_path):
    board = Board(shutil.copytree(Path(__file__).parents[1] / "board" / "format-1" / "open", tmp_path / "b"))
    settings, item = (board.path / "board.yaml").read_text(), board.splits()[0].test_ids[0]
    assert "keeps its recalls" in repr(board.relabel({item: board.categories[-1]}))
    assert (board.path / "board.yaml").read_text() == settings
    board.relabel(drop=item)
    assert (board.path / "board.yaml").read_text() == settings.replace("format: 1", "format: 3")
