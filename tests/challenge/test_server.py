"""The real server, on loopback."""

import io
import json
import os
import signal
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from challenges import KINDS, answers, as_csv, course, multipart, served
from support import close_challenge, refused, snapshot, write
from taxoboard import TaxoboardError
from taxoboard.board.writing import exclusively

pytestmark = pytest.mark.slow


def test_thirty_teams_at_once_lose_nothing_and_pass_no_limit(tmp_path):
    board = course(tmp_path, entries_per_day=2)
    tokens = {f"team {n}": board.add_team(f"team {n}") for n in range(30)}
    files = [as_csv(answers(board, right)) for right in range(4)]
    sent = [(team, right) for team in tokens for right in range(4)]
    with served(board) as server, ThreadPoolExecutor(len(sent)) as pool:
        replies = list(pool.map(lambda x: server.upload(tokens[x[0]], files[x[1]], name=f"m{x[1]}"), sent))
        accepted = {each for each, (status, _) in zip(sent, replies, strict=True) if status == 200}
        assert Counter(status for status, _ in replies) == {200: 60, 429: 60}
        assert Counter(team for team, _ in accepted) == dict.fromkeys(tokens, 2)
        assert {(x.team, round(10 * x.accuracy)) for x in board.score().results} == accepted
        assert board.history().height == 60
        server.wait_for(board.teams()["method"][-1])


@pytest.mark.parametrize("seconds", [0.05, 0.21, 0.37, 0.6])
def test_a_kill_loses_no_acknowledged_entry(tmp_path, seconds):
    board, acknowledged = course(tmp_path), set()
    tokens, file = {team: board.add_team(team) for team in "abcd"}, as_csv(answers(board))

    def keep_sending(server, team):
        for n in count():
            if server.upload(tokens[team], file, name=f"{team}{n}")[0] == 200:
                acknowledged.add(f"{team}{n}")

    with served(board, "--uploads-per-minute", 1000) as server, ThreadPoolExecutor(4) as pool:
        senders = [pool.submit(keep_sending, server, team) for team in tokens]
        while not acknowledged and not any(each.done() for each in senders):
            time.sleep(0.01)
        time.sleep(seconds)
        server.kill()
    with served(board) as server:
        assert server.upload(tokens["a"], file, name="next")[0] == 200
    stored = {each.method for each in board.score().results}
    assert acknowledged
    assert acknowledged < stored == set(board.history()["method"])
    board.check()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    board = course(tmp_path_factory.mktemp("served"))
    with served(board, "--upload-mb", 1, "--upload-seconds", 4) as server:
        yield board, server


@pytest.fixture
def token(running, request):
    return running[0].add_team(request.node.name[:100])


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def pickled():
    np.save(buffer := io.BytesIO(), np.array([{}], dtype=object))
    return buffer.getvalue()


HOSTILE = {
    "bomb.zip": lambda: zipped({"p.csv": b"0" * 600_000_000}),
    "escape.zip": lambda: zipped({"../../../board.yaml": b"format: 1"}),
    "pickle.npy": pickled,
    "deep.json": lambda: b"[" * 500_000,
    "laughs.yaml": lambda: (
        b"a0: &a0 [x]\n" + b"".join(b"a%d: &a%d [%s]\n" % (n + 1, n + 1, b"*a%d," % n * 9) for n in range(30))
    ),
    "noise.parquet": lambda: b"PAR1" + np.random.default_rng(0).bytes(5000) + b"PAR1",
    "../../board.yaml": lambda: b"",
    "wide.csv": lambda: b"," * 900_000,
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_refused_and_the_server_goes_on(running, token, name):
    board, server = running
    before = snapshot(board.path)
    status, reply = server.upload(token, HOSTILE[name](), name, name="m")
    assert status in (400, 408, 413)
    assert str(board.path) not in str(reply["problems"])
    assert snapshot(board.path) == before
    assert server.upload(token, as_csv(answers(board)), name="m")[0] == 200


def test_a_worker_that_dies_is_replaced(running, token):
    board, server = running
    assert len(server.children()) >= 2
    for child in server.children():
        os.kill(child, signal.SIGKILL)
    time.sleep(0.2)
    assert server.upload(token, as_csv(answers(board)), name="m")[0] == 200


def test_a_job_that_takes_too_long_is_ended_and_leaves_nothing(running, token):
    board, server = running
    file = as_csv(answers(board))
    with exclusively(board.path):
        assert server.upload(token, file, name="m")[0] == 408
    assert list((board.path / ".taxoboard" / "served" / "uploads").iterdir()) == []
    assert json.loads(server.request("/api/team", token)[1])["entries"] == []
    assert server.upload(token, file, name="m")[0] == 200


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_server(tmp_path, capfd, end):
    board = course(tmp_path)
    board.add_team("Owls")
    with served(board) as server:
        workers = server.children()
        assert [is_running(worker) for worker in workers] == [True, True]
        server.process.send_signal(end)
        server.process.wait()
        deadline = time.monotonic() + 30
        while any(map(is_running, workers)) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert not any(map(is_running, workers))
    assert end == signal.SIGKILL or capfd.readouterr().err == ""


def test_a_fault_of_the_board_is_not_quoted_to_a_team(tmp_path):
    board = course(tmp_path)
    token = board.add_team("Owls")
    file = as_csv(answers(board))
    with served(board) as server:
        write(board.path / "protocol" / "categories.csv", "id,name\nant,ant\nbee,bee\n")
        status, reply = server.upload(token, file, name="m")
    assert status == 503
    assert "cow" not in str(reply)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--logit", "there is no field or option 'logit'. Did you mean 'logits'?"),
        ("--team Another", "there is no field or option 'team'."),
        ("--help", "there is no field or option 'help'."),
        ("logits", "'logits' is no option."),
        ("--kind guess", "--kind"),
        ("--trial", "--trial"),
        ("--index-base 2", "index_base is 2"),
        ("--name 'm", "a quote is left open"),
    ],
)
def test_faulty_options_are_named(running, token, options, problem):
    board, server = running
    status, reply = server.upload(token, as_csv(answers(board)), options=options)
    assert status == 400
    assert problem in reply["problems"][0]


def test_a_field_counts_before_a_flag(running, token):
    board, server = running
    file = as_csv(answers(board))
    assert server.upload(token, file)[1]["name"] == "p"
    assert server.upload(token, file, options="--name 'my net' --extra-data")[1]["name"] == "my net"
    assert server.upload(token, file, options="--name flag", name="field")[1]["name"] == "field"


def test_limits_of_size_time_and_rate(running, token):
    _, server = running
    assert server.upload(token, b"0" * 2**21)[0] == 413
    unannounced = iter([multipart({"p.csv": b"0" * 2**21}, {})])
    assert server.request("/api/entries", token, unannounced)[0] == 413
    slow = server.connect()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "multipart/form-data; boundary=edge"}
    slow.request("POST", "/api/entries", b"--edge", headers | {"Content-Length": "100"})
    assert slow.getresponse().status == 408
    slow.close()
    assert [server.upload(token, b"")[0] for _ in range(18)] == [400] * 17 + [429]


def test_only_a_current_token_is_let_in(running):
    board, server = running
    old, new, file = board.add_team("Forgetful"), board.replace_token("Forgetful"), as_csv(answers(board))
    assert [server.upload(each, file)[0] for each in (None, "wrong", old, new)] == [401, 401, 401, 200]


def test_no_path_reaches_the_boards_own_files(running):
    board, server = running
    for name in ("private/key", "teams.yaml", "protocol/hidden.enc", "attempts/attempts.csv", "submissions/"):
        for up in (
            "",
            "../" * 3,
            "%2e%2e/" * 3,
            "..%2f" * 3,
            "..\\" * 3,
            "assets/" + "../" * 4,
            f"{board.path}/",
        ):
            assert server.request(f"/{up}{name}")[0] == 404
    kit = zipfile.ZipFile(io.BytesIO(server.request("/kit.zip")[1]))
    assert "kit/sample-submission.csv" in kit.namelist()
    assert not any(kind.encode() in kit.read("kit/splits.csv") for kind in KINDS)
    assert server.url.startswith("http://127.0.0.1:")
    assert "being served already" in refused(board.path, "serve", "--port", 0)


def test_a_reply_has_no_hint_that_uses_labels(tmp_path):
    board = course(tmp_path, items=600)
    truth, token = answers(board, 100, 100), board.add_team("Owls")
    shifted = [[1, 2, 0][KINDS.index(truth[item])] for item in board.splits()[0].test_ids]
    with pytest.raises(TaxoboardError, match="would be"):
        board.submit(shifted, name="m", dry_run=True)
    with served(board) as server:
        status, reply = server.upload(token, "\n".join(map(str, shifted)).encode(), name="m")
    assert (status, reply["warnings"]) == (200, [])


def test_advice_can_be_followed_in_the_form(running, token):
    board, server = running
    given = answers(board, 8)
    from_one = "".join(f"{KINDS.index(given[item]) + 1}\n" for item in board.splits()[0].test_ids).encode()
    status, reply = server.upload(token, from_one)
    assert status == 400
    assert "the setting “Positions count from: 1” under More" in reply["problems"][0]
    for setting in ({"index_base": "1"}, {"options": "--index-base 1"}):
        assert server.upload(token, from_one, **setting)[1]["scores"][0]["score"] == approx(0.8)
    assert "Its ids are like 'hidden-" in server.upload(token, b"id,label\nx,ant")[1]["problems"][0]
    assert server.upload(token, from_one, team="Another")[0] == 400


def test_after_closing_a_team_can_neither_enter_nor_pick(tmp_path):
    board = course(tmp_path)
    token, file, picks = board.add_team("Owls"), as_csv(answers(board)), json.dumps({"methods": ["m"]})
    with served(board) as server:
        assert server.upload(token, file, name="m")[0] == server.request("/api/picks", token, picks)[0] == 200
        close_challenge(board)
        assert server.upload(token, file, name="n")[0] == server.request("/api/picks", token, picks)[0] == 403
        server.wait_for("The challenge is closed")
