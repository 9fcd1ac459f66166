"""Teams, limits, deadlines, picks and the record of attempts."""

import csv
import io
import pickle
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from pytest import approx

from challenges import answers, as_csv, course, merged, ranks, released, set_in
from support import AWKWARD_NAMES, as_json, close_challenge, ok, refused, snapshot
from taxoboard import RuleError, TaxoboardError, TeamEntry


def at(time):
    return patch("taxoboard.board.challenge.referee.now", lambda: datetime.fromisoformat(time))


def test_a_token_is_printed_alone_is_not_stored_and_can_be_replaced(tmp_path):
    board = course(tmp_path)
    old = ok("team", "add", "Owls", "--board", board.path).out.strip()
    assert not any(old.encode() in data for data in snapshot(board.path).values())
    assert "there is a team 'Owls'" in refused(board.path, "team", "add", "owls")
    merged(board, answers(board), name="before", token=old)
    new = ok("team", "token", "Owls", "--board", board.path).out.strip()
    with pytest.raises(TaxoboardError, match="no team has that token"):
        board.submit(answers(board), name="m", token=old)
    merged(board, answers(board, 5), name="after", token=new)
    assert ranks(board) == {"before": 1, "after": None}
    assert board.history()["status"].to_list() == ["entered", "entered"]


def test_two_teams_use_one_name(tmp_path):
    board = course(tmp_path)
    for team, right in (("Owls", 9), ("Bats", 7)):
        board.add_team(team)
        board.submit(answers(board, right), name="forest", team=team)
    assert ranks(board) == {"forest (Owls)": 1, "forest (Bats)": 2}
    with pytest.raises(TaxoboardError, match="Did you mean 'Owls'"):
        board.submit(answers(board), name="m", team="Owl")
    with pytest.raises(TaxoboardError, match="a method of 'Bats' and of 'Owls', not of 'Moths'"):
        board.withdraw("forest", team="Moths")
    board.withdraw("forest", team="Owls")
    assert [(each.method, each.team) for each in board.score().results] == [("forest", "Bats")]


def test_limits_count_days_in_utc_and_outlast_a_withdrawal(tmp_path):
    board = course(tmp_path, entries_per_day=2, entries_per_team=3)
    for team in ("Owls", "Bats"):
        board.add_team(team)

    def enter(right, team="Owls"):
        board.submit(answers(board, right), name="m", team=team, replace=True)

    with at("2020-01-02T00:30:00+01:00"):
        for right in (1, 2, 2):  # the same answers again cost nothing
            enter(right)
        board.withdraw("m")
        with pytest.raises(TaxoboardError, match="limit of 2 entries a day"):
            enter(3)
        enter(3, "Bats")
    with at("2020-01-02T00:00:00Z"):
        enter(4)
        with pytest.raises(TaxoboardError, match=r"limit of 3 entries\."):
            enter(5)
    assert board.history().select("team", "score", "best_so_far", "status").rows() == [
        ("Owls", approx(0.1), approx(0.1), "replaced"),
        ("Owls", approx(0.2), approx(0.2), "withdrawn"),
        ("Bats", approx(0.3), approx(0.3), "entered"),
        ("Owls", approx(0.4), approx(0.4), "entered"),
    ]
    assert as_json("history", "--board", board.path)["attempts"][0]["time"] == "2020-01-01T23:30:00Z"


def test_a_merged_entry_over_the_limit_shows_no_score_and_costs_the_last_one_nothing(tmp_path):
    board = course(tmp_path, entries_per_team=1)
    token = board.add_team("Owls")
    folder = merged(board, answers(board, 3), name="m", token=token)
    assert board.accept() == {folder.name: None}
    merged(board, answers(board, 9), name="m", token=token)
    assert board.accept() == {folder.name: "over the limit"}
    assert [each.accuracy for each in board.score().results] == [approx(0.3)]
    assert board.history()["score"].to_list() == [approx(0.3), None]


def test_an_entry_in_another_teams_name_is_not_ranked(tmp_path):
    board = course(tmp_path)
    own, _ = board.add_team("Owls"), board.add_team("Bats")
    manifest = merged(board, answers(board), name="m", token=own) / "submission.yaml"
    manifest.write_text(manifest.read_text().replace("signature: ", "signature: 00"))
    assert ranks(board) == {}
    assert "not signed" in board.score().invalid[0].problem


@pytest.mark.parametrize("end", ["deadline", "closing"])
@pytest.mark.parametrize("way", ["submitted", "merged"])
def test_a_late_entry_is_marked_and_unranked(tmp_path, end, way):
    board = course(tmp_path)
    with at("2020-01-01T00:00:00Z"):
        board.submit(answers(board, 5, 5), name="early")
    if end == "closing":
        close_challenge(board)
    else:
        set_in(board, rules={"deadline": datetime(2020, 6, 1, tzinfo=UTC)})
    if way == "merged":
        merged(board, answers(board), name="tardy")
    else:
        assert "it is late" in board.submit(answers(board), name="tardy").warnings[0]
    found = [(each.method, each.rank, each.late) for each in board.score().results]
    assert found == [("early", 1, False), ("tardy", None, True)]
    assert '<span class="mark">late</span>' in board.build().read_text(encoding="utf-8")
    with pytest.raises(TaxoboardError, match="it is late"):
        board.submit(answers(board), name="early", replace=True)
    merged(board, answers(board), name="early")
    assert board.score().results[0].accuracy == approx(0.5)


def test_the_organiser_can_vouch_for_a_request_that_was_merged_late(tmp_path):
    board = course(tmp_path, deadline="2020-06-01T00:00:00Z")
    merged(board, answers(board), name="m")
    assert "has not come yet" in refused(board.path, "accept", "--time", "2999-01-01T00:00Z")
    ok("accept", "--time", "2020-05-31T23:59Z", "--board", board.path)
    assert ranks(board) == {"m": 1}


def test_the_final_standings_count_picks_or_else_the_best_in_public(tmp_path):
    board = course(tmp_path)
    for team in ("Owls", "Bats", "Idle"):
        board.add_team(team)
    for team, name, shares in [
        ("Owls", "overfit", (10, 2)),
        ("Owls", "sound", (8, 8)),
        ("Bats", "lucky", (9, 5)),
        ("Bats", "unloved", (1, 10)),
    ]:
        board.submit(answers(board, *shares), name=name, team=team)
    assert "1 entry at most" in refused(board.path, "team", "pick", "Owls", "sound", "overfit")
    assert "no entry 'lucky'" in refused(board.path, "team", "pick", "Owls", "lucky")
    ok("team", "pick", "Owls", "sound", "--board", board.path)
    close_challenge(board)
    assert ranks(board) == {"sound": 1, "lucky": 2, "overfit": None, "unloved": None}
    sheet = csv.DictReader(io.StringIO(ok("team", "list", "--format", "csv", "--board", board.path).out))
    keys = ("team", "rank", "method", "score", "public_score", "attempts")
    assert [[row[key] for key in keys] for row in sheet] == [
        ["Owls", "1", "sound", "0.8", "0.8", "2"],
        ["Bats", "2", "lucky", "0.5", "0.9", "2"],
        ["Idle", "", "", "", "", "0"],
    ]


def test_what_a_team_sends_itself_is_held_to_the_deadline_and_shows_only_public_scores(tmp_path):
    board = course(tmp_path, deadline="2020-06-01T00:00:00Z", entries_per_team=3)
    assert (board.team_of(board.add_team("Owls")), board.team_of("wrong")) == ("Owls", None)
    in_time = datetime(2020, 5, 31, tzinfo=UTC)
    board.submit(answers(board, 8, 2), name="m", team="Owls", sent=in_time)
    board.pick("Owls", "m", sent=in_time)

    too_late = datetime(2020, 6, 2, tzinfo=UTC)
    with pytest.raises(RuleError, match="the deadline was") as refusal:
        board.submit(answers(board), name="n", team="Owls", sent=too_late)
    assert pickle.loads(pickle.dumps(refusal.value)).breach == "late"
    with pytest.raises(RuleError):
        board.pick("Owls", [], sent=too_late)
    with pytest.raises(TaxoboardError, match="time zone"):
        board.pick("Owls", [], sent=datetime(2020, 5, 31))

    close_challenge(board)
    status = board.team_status("Owls")
    assert status.entries == (TeamEntry("m", picked=True, scores={None: 0.8}),)
    assert (status.left_today, status.left_in_all, status.is_over) == (0, 0, True)


def test_teams_names_stay_text(tmp_path):
    board = course(tmp_path)
    for right, team in enumerate(AWKWARD_NAMES):
        board.add_team(team)
        board.submit(answers(board, right), name="m", team=team)
    assert board.teams()["team"].to_list() == AWKWARD_NAMES[::-1] == board.history()["team"].to_list()[::-1]
    assert "'=1+1" in ok("team", "list", "--format", "csv", "--board", board.path).out
    assert "<script>alert" not in board.build().read_text(encoding="utf-8")


def test_the_history_follows_a_corrected_label(tmp_path):
    board = course(tmp_path)
    for right in (10, 0):
        board.submit(answers(board, right), name="m", replace=True)
    item = board.reveal().filter(public=True, label="ant")["id"][0]
    board.relabel({item: "bee"})
    assert board.history()["score"][0] == approx((2 + 10 / 11) / 3)


def test_a_token_signs_from_the_command_line(tmp_path, monkeypatch):
    board = course(tmp_path)
    token = board.add_team("Owls")
    (file := tmp_path / "p.csv").write_bytes(as_csv(answers(board)))
    key = (board.path / "private").rename(tmp_path / "private")
    assert "--token" in refused(board.path, "submit", file)
    ok("submit", file, "--token", token, "--board", board.path)
    monkeypatch.setenv("TAXOBOARD_TOKEN", token)
    ok("submit", file, "--name", "again", "--board", board.path)
    key.rename(board.path / "private")
    assert [each.team for each in board.score().results] == ["Owls", "Owls"]


def test_a_challenge_of_the_first_release_goes_on_with_no_rules(tmp_path, monkeypatch):
    board = released("format-1/hidden", tmp_path, monkeypatch)
    sample = board.kit(tmp_path / "kit") / "sample-submission.csv"
    for name in ("a", "b", "c"):
        merged(board, sample, name=name, team="One team")
    assert board.build().exists()
    close_challenge(board)
    assert {name for name, rank in ranks(board).items() if rank} == {"entry", "a", "b", "c"}
    assert "late" in board.submit(sample, name="d").warnings[0]
    assert {name for name, rank in ranks(board).items() if not rank} == {"d"}
