"""Nothing that a team sent is lost, and its grade follows from the entry that should count."""

import csv
import json
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import UTC, datetime, timedelta

import pytest
from pytest import approx

from challenges import KINDS, answers, as_csv, course, merged, ranks, released, served, set_in
from support import close_challenge, ok, read_rows, refused, snapshot, write, write_rows
from taxoboard import Board, RuleError, Suite, TaxoboardError
from taxoboard.board.submit import PreparedEntry
from taxoboard.board.writing import exclusively


def upload(board, team, given, name):
    return board.submit(given, name=name, team=team, sent=datetime.now(UTC))


def grades(board):
    return dict(board.teams()["team", "score"].rows())


@pytest.mark.slow
def test_an_upload_never_replaces_an_entry_or_moves_a_pick(tmp_path):
    board = course(tmp_path)
    tokens = [board.add_team(team) for team in ("Owls", "Bats")]
    good, bad = as_csv(answers(board, 9, 9)), as_csv(answers(board, 2, 2))
    with served(board) as server:
        for token in tokens:
            assert server.upload(token, good, name="m")[1]["name"] == "m"
        server.request("/api/picks", tokens[0], json.dumps({"methods": ["m"]}))
        for token in (*tokens, *tokens):  # the same answers again are no new entry
            assert server.upload(token, bad, name="m")[1]["name"] == "m #2"
        entries = json.loads(server.request("/api/team", tokens[0])[1])["entries"]
        assert [(entry["name"], entry["picked"]) for entry in entries] == [("m", True), ("m #2", False)]
    close_challenge(board)
    assert grades(board) == {"Owls": 0.9, "Bats": 0.9}
    assert board.history()["status"].to_list() == ["entered"] * 4


@pytest.mark.slow
def test_uploads_that_wait_in_the_queue_while_the_challenge_closes_count(tmp_path):
    board = course(tmp_path)
    tokens = [board.add_team(f"team {number}") for number in range(60)]
    file = as_csv(answers(board, 7, 3))
    arrivals = board.path / ".taxoboard" / "arrivals"
    with served(board) as server, ThreadPoolExecutor(61) as pool:
        with exclusively(board.path):  # it holds up the queue
            replies = [pool.submit(server.upload, token, file, name="m") for token in tokens]
            while len(list(arrivals.glob("*"))) < 60:
                assert [reply.result() for reply in replies if reply.done()] == []
                time.sleep(0.05)
            time.sleep(0.1)
            close_challenge(board)
            tardy = pool.submit(server.upload, tokens[0], as_csv(answers(board)), name="tardy")
        assert list(grades(board).values()) == [0.3] * 60  # it waits for the queue
        assert {reply.result()[1]["accuracy"][0]["accuracy"] for reply in replies} == {0.7}
        assert tardy.result()[0] == 403


def test_standings_tests_moves_and_headline_are_of_teams(tmp_path):
    board = course(tmp_path)
    shares = {"A": (10, 9), "B": (9, 8), "C": (8, 7), "D": (7, 1), "E": (2, 6)}
    for team, (public, final) in shares.items():
        board.add_team(team)
        for worse in range(3):
            upload(board, team, answers(board, public - worse, final), f"{team}{worse}")
    assert [rank for rank in ranks(board).values() if rank] == [1, 2, 3, 4, 5]
    assert "A leads" in board.build().read_text(encoding="utf-8")

    board.pick("B", "B2")
    close_challenge(board)
    leaderboard = board.score()
    moves = {each.team: each.public_rank - each.rank for each in leaderboard.results if each.rank}
    assert moves == {"A": 0, "B": 0, "C": 0, "E": 1, "D": -1}
    assert len([verdict for verdict in leaderboard.pairs() if verdict.p_value is not None]) == 10
    reasons = {each.method: each.unranked_reason for each in leaderboard.results}
    assert reasons["B0"] == "its team has picked another"
    assert reasons["A1"] == "its team had a better entry in public"

    site = board.build().parent
    page = (site / "index.html").read_text(encoding="utf-8")
    listed = re.findall(r'<th scope="row" class="name" data-value="(\w+)"', page)
    assert listed == ["A0", "B2", "C0", "E0", "D0"]
    assert "down 1" in page
    assert "See every attempt" in page
    assert '"method":"A2"' in (site / "data" / "history-0.js").read_text()


def test_of_two_final_entries_the_better_is_ranked(tmp_path):
    board = course(tmp_path, final_entries=2)
    for team in ("Owls", "Bats"):
        board.add_team(team)
    for name, shares in {"a": (9, 7), "b": (8, 8), "c": (1, 10)}.items():
        upload(board, "Owls", answers(board, *shares), name)
    upload(board, "Bats", answers(board, 5, 5), "d")
    close_challenge(board)
    assert ranks(board) == {"b": 1, "d": 2, "a": None, "c": None}


def test_a_pick_that_would_leave_no_grade_is_refused(tmp_path):
    board = Board.init(tmp_path, labels=KINDS * 20, hidden=True, n_train=[2, 5], n_test=10, trials=1)
    board.add_team("Owls")
    small, _ = board.splits()
    upload(board, "Owls", {small: ["ant"] * 30}, "small")
    assert "it lacks N_train 5" in refused(board.path, "team", "pick", "Owls", "small")

    upload(board, "Owls", dict.fromkeys(board.splits(), ["bee"] * 30), "labels")
    set_in(board, rank_by="log_loss")
    assert "needs the probabilities" in refused(board.path, "team", "pick", "Owls", "labels")


@pytest.fixture
def used(tmp_path):
    """Its teams 007 and =1+1 have used both of their attempts, and 007 has replaced its entry."""
    board = course(tmp_path, entries_per_team=2)
    for team in ("007", "=1+1"):
        board.add_team(team)
    for right in (9, 4):
        board.submit(answers(board, right), name="m", team="007", replace=True)
        upload(board, "=1+1", answers(board, right), "'=A1")
    return board


def rewrite_record(board, change):
    path = board.path / "attempts" / "attempts.csv"
    rows = change(read_rows(path))
    write_rows(path, [rows[0].keys(), *(row.values() for row in rows)], lineterminator="\r\n")


def test_the_record_may_be_sorted_any_way_and_holds_no_formula(used):
    before = used.history()
    with (used.path / "attempts" / "attempts.csv").open() as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)
    rewrite_record(used, lambda rows: rows[::-1])
    assert used.history().equals(before)
    assert set(before["method"]) == {"m", "'=A1", "'=A1 #2"}
    assert grades(used) == {"=1+1": 0.9, "007": 0.4}


DAMAGE = {
    "is missing or empty": lambda board: shutil.rmtree(board.path / "attempts"),
    "as it does 007": lambda board: rewrite_record(
        board, lambda rows: [row | {"team": row["team"].lstrip("0")} for row in rows]
    ),
    "it lacks attempt 1": lambda board: rewrite_record(board, lambda rows: rows[1:]),
    "it has no row for": lambda board: rewrite_record(board, lambda rows: rows[:2]),
    "lacks '007'": lambda board: write(
        path := board.path / "teams.yaml", path.read_text().replace("'007'", "Bond")
    ),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_record_that_does_not_add_up_stops_uploads(used, message):
    DAMAGE[message](used)
    before = snapshot(used.path)
    with pytest.raises(TaxoboardError, match=message):
        used.load()
    with pytest.raises(TaxoboardError, match=message):
        upload(used, used.team_names[0], answers(used, 1), "more")
    assert message in refused(used.path, "check")
    assert snapshot(used.path) == before


def test_a_renamed_team_keeps_its_token_entries_picks_and_limits(used):
    token = used.replace_token("007")
    used.pick("007", "m")
    ok("team", "rename", "007", "Bond", "--board", used.path)
    assert used.team_of(token) == "Bond"
    assert used.team_status("Bond").entries[0].picked
    with pytest.raises(RuleError, match="limit of 2"):
        upload(used, "Bond", answers(used, 1), "more")
    assert set(used.history()["team"]) == set(grades(used)) == {"Bond", "=1+1"}
    assert "'Bond' was called '007'" in refused(used.path, "team", "add", "007")

    set_in(used, rules={})
    merged(used, answers(used), name="signed", token=token)
    assert grades(used)["Bond"] == 1
    used.withdraw("signed", team="Bond")
    assert grades(used)["Bond"] == 0.4


def test_a_lost_archive_does_not_stop_the_site(used):
    for archive in used.path.glob("attempts/*.npz"):
        archive.unlink()
    assert used.build().exists()
    assert used.history()["score"].to_list() == [None, approx(0.9), approx(0.4), approx(0.4)]
    assert "is missing" in refused(used.path, "check")


@pytest.mark.parametrize("way", ["command", "by hand"])
def test_a_team_cannot_restore_what_the_organiser_withdrew(tmp_path, way):
    board = course(tmp_path)
    board.add_team("Owls")
    folder = upload(board, "Owls", answers(board), "copied").folder
    if way == "command":
        board.withdraw("copied")
    else:
        shutil.rmtree(folder)
    for name in ("copied", "another"):
        with pytest.raises(RuleError, match="has withdrawn"):
            upload(board, "Owls", answers(board), name)
    assert upload(board, "Owls", answers(board, 5), "copied").name == "copied #2"
    board.submit(answers(board), name="copied", team="Owls")
    assert (grades(board), board.history().height) == ({"Owls": 1}, 2)


def test_a_mark_can_be_corrected(tmp_path):
    board = course(tmp_path, deadline="2020-06-01T00:00:00Z")
    for name in ("m", "n"):
        merged(board, answers(board), name=name)
    assert set(board.accept().values()) == {"late"}
    assert "could be any of 'm', 'n'" in refused(board.path, "accept", "--time", "2020-05-31T00:00Z")
    ok("accept", "m", "--time", "2020-05-31T00:00Z", "--board", board.path)
    assert ranks(board) == {"m": 1, "n": None}
    assert board.history()["time"][0] == "2020-05-31T00:00:00Z"


def test_an_entry_counts_by_when_it_arrived_and_not_by_when_it_is_stored(tmp_path):
    board = course(tmp_path)
    board.add_team("Owls")
    close_challenge(board)
    board.submit(answers(board), name="m", team="Owls", sent=datetime.now(UTC) - timedelta(seconds=5))
    assert grades(board) == {"Owls": 1}


@pytest.fixture
def suite(tmp_path):
    boards = [Board.init(tmp_path / name, labels=[*"aabb"], fixed=True) for name in "xy"]
    return Suite.create(tmp_path / "suite", boards, related=False)


def test_in_a_suite_a_method_is_its_own_teams(suite, tmp_path):
    for board in suite.boards.values():
        for team in ("Owls", "Bats", "Moths"):
            board.add_team(team)
    suite.submit(dict.fromkeys("xy", tuple("aabb")), name="forest", team="Owls")
    suite.submit({"x": [*"abbb"]}, name="forest", team="Bats")
    assert ranks(suite) == {"forest (Owls)": 1, "forest (Bats)": None}

    suite.withdraw("forest (Owls)")
    suite.submit({"y": [*"abbb"]}, name="forest", team="Moths")
    assert ranks(suite) == {"forest (Bats)": None, "forest (Moths)": None}
    assert "Name the team" in refused(tmp_path / "suite", "withdraw", "forest")


def test_a_suite_ranks_no_mixture_of_an_old_and_a_new_submission(suite, monkeypatch):
    suite.submit(dict.fromkeys("xy", tuple("abbb")), name="m")
    store = PreparedEntry.store

    def killed_at_the_second(entry, *, dry_run):
        if not dry_run and entry.board.path.name == "y":
            raise KeyboardInterrupt
        return store(entry, dry_run=dry_run)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(PreparedEntry, "store", killed_at_the_second)
        suite.submit(dict.fromkeys("xy", tuple("aabb")), name="m", replace=True)
    assert ranks(suite) == {"m": None}
    assert "cut short" in suite.score().invalid[0].problem
    suite.submit(dict.fromkeys("xy", tuple("aabb")), name="m", replace=True)
    assert [(each.rank, each.accuracy) for each in suite.score().results] == [(1, 1)]


def test_a_released_course_keeps_its_grades_and_takes_more_entries(tmp_path, monkeypatch):
    board = released("format-2/course", tmp_path, monkeypatch)
    history = board.history()
    assert history["status"].to_list() == ["replaced", *["entered"] * 4]
    set_in(board, challenge="open")
    sample = board.kit(tmp_path / "kit") / "sample-submission.csv"
    assert upload(board, "Owls", sample, "forest").name == "forest #2"
    close_challenge(board)
    assert board.history().head(5).equals(history)
    assert board.teams().filter(team="Owls")["method"].item() == "forest (Owls)"


def test_an_upload_is_not_also_signed_for_a_pull_request(tmp_path):
    board = course(tmp_path)
    token = board.add_team("Owls")
    with pytest.raises(TaxoboardError, match="not both"):
        board.submit(answers(board), name="m", token=token, sent=datetime.now(UTC))
    assert board.team_status("Owls").entries == ()


def test_a_suite_waits_for_an_upload_that_came_before_the_closing(tmp_path):
    board = course(tmp_path)
    board.add_team("Owls")
    given = answers(board)
    other = Board.init(tmp_path / "other", labels=[*"ab"], fixed=True)
    other.submit([*"ab"], name="m", team="Owls")
    suite = Suite.create(tmp_path / "suite", [board, other])

    with ThreadPoolExecutor() as pool:
        with board.receiving() as sent:
            close_challenge(board)
            scoring = pool.submit(suite.score)
            wait([scoring], timeout=2)
            board.submit(given, name="m", team="Owls", sent=sent - timedelta(seconds=5))
        assert [each.rank for each in scoring.result().results] == [1]


@pytest.mark.slow
def test_no_allowance_is_told_from_a_record_that_lost_a_row(tmp_path):
    board = course(tmp_path, entries_per_team=2)
    token = board.add_team("Owls")
    for public in (7, 8):
        upload(board, "Owls", answers(board, public), "m")
    record = board.path / "attempts" / "attempts.csv"
    with served(board) as server:
        write(record, "".join(record.read_text().splitlines(keepends=True)[:-1]))
        assert server.request("/api/team", token)[0] == 503
        assert server.request("/api/picks", token, b'{"methods": ["m"]}')[0] == 503
