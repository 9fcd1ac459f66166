"""A correction or a slice of a closed challenge is scored afresh, on both of its shares."""

import pickle

import polars as pl
import pytest
from pytest import approx

from challenges import KINDS, answers, course
from support import close_challenge
from taxoboard import Board


def test_a_correction_that_changes_the_finalists_reports_the_new_ranks(tmp_path):
    board = course(tmp_path)
    for team in ("Owls", "Larks"):
        board.add_team(team)
    lucky = answers(board, public=9, final=2)
    sound = answers(board, public=8, final=10)
    board.submit(lucky, name="lucky", team="Owls")
    board.submit(sound, name="sound", team="Owls")
    board.submit(answers(board, public=5, final=6), name="middling", team="Larks")
    close_challenge(board)

    correction = board.relabel({item: sound[item] for item in board.reveal().filter("public")["id"]})
    moves = {
        method: ranks for method, *ranks in correction.moves["method", "rank_before", "rank_after"].rows()
    }
    assert moves == {"middling": [1, 2], "lucky": [2, None], "sound": [None, 1]}
    assert {result.method: result.rank for result in board.score().results} == {
        method: after for method, (_, after) in moves.items()
    }
    assert "no longer ranked" in repr(correction)


@pytest.fixture
def closed(tmp_path):
    """Its one entry is right on all public items by day, and on no others."""
    light = ["day", "night"] * 60
    labels = [KINDS[n % 3] for n in range(120)]
    board = Board.init(tmp_path, labels=labels, slices={"light": light}, fixed=True, hidden=True)
    board.add_team("Owls")
    hidden = board.reveal()
    by_day = pl.col("original").cast(int) % 2 == 0
    wrong = pl.col("label").replace(KINDS, [*KINDS[1:], KINDS[0]])
    given = hidden.select("id", predicted=pl.when(by_day & pl.col("public")).then("label").otherwise(wrong))
    board.submit(given, name="m", team="Owls")
    close_challenge(board)
    return board


def test_a_slice_keeps_the_public_and_the_final_scores_apart(closed):
    by_day = closed.score().where({"light": "day"})
    assert by_day.teams().select("score", "public_score").row(0) == (0, approx(1))
    assert by_day.history().select("final_score", "score").row(0) == (0, approx(1))


def test_a_pickled_leaderboard_holds_no_key_and_still_finds_its_history(closed):
    leaderboard = closed.score()
    attempts = leaderboard.history()
    pickled = pickle.dumps(leaderboard)
    assert (closed.path / "private" / "key").read_bytes().strip() not in pickled
    assert pickle.loads(pickled).history().equals(attempts)
