"""What the real server says is true, whatever goes wrong with its board, its disk or its proxy."""

import re
import resource
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from challenges import answers, as_csv, course, served
from support import ROOT, snapshot, write
from taxoboard.board.writing import exclusively

pytestmark = pytest.mark.slow


def test_a_full_disk_is_named_and_costs_nothing(tmp_path):
    board = course(tmp_path, entries_per_team=30)
    token = board.add_team("Owls")
    with served(board, "--uploads-per-minute", 100, stderr=subprocess.DEVNULL) as server:
        for number in range(12):
            server.upload(token, as_csv(answers(board, 1)), name=f"m{number}")
        server.wait_for("m0")
        before = snapshot(board.path)
        file = as_csv(answers(board))
        record_size = (board.path / "attempts" / "attempts.csv").stat().st_size
        assert len(file) < record_size

        # No file may grow past a limit: there is no room for the upload, then the record, then its journal.
        for largest in (10, record_size, record_size + 400):
            for process in (server.process.pid, *server.children()):
                with suppress(ProcessLookupError):
                    resource.prlimit(process, resource.RLIMIT_FSIZE, (largest, resource.RLIM_INFINITY))
            status, reply = server.upload(token, file, name="new")
            assert status == 507
            assert "disk is full, and nothing was stored" in reply["problems"][0]
            assert snapshot(board.path) == before
    board.check()


def test_a_broken_list_of_teams_is_the_boards_fault_and_each_upload_is_logged(tmp_path):
    board = course(tmp_path)
    token = board.add_team("Owls")
    with (tmp_path / "log").open("w") as log, served(board, stderr=log) as server:
        server.upload(token, as_csv(answers(board)), name="forest")
        server.upload(token, b"id,label\nx,ant")
        write(board.path / "teams.yaml", "teams: [")
        status, reply = server.upload(token, as_csv(answers(board)))
    assert status == 503
    assert reply["problems"] == ["the board has a fault, and nothing was stored. Tell the organiser."]
    logged = (tmp_path / "log").read_text()
    assert re.search(
        r"UTC 'Owls' entered 'forest'\n.*UTC 'Owls' refused \(400\): .*not on this board", logged
    )
    assert "teams.yaml: line" in logged


def test_scripts_are_scripts_whatever_the_system_says_and_a_wrong_address_is_a_page(tmp_path):
    as_on_windows = (
        "import mimetypes; mimetypes.add_type('text/plain', '.js'); "
        "import taxoboard.cli.main as cli; cli.main()"
    )
    with served(course(tmp_path), command=[sys.executable, "-c", as_on_windows]) as server:
        connection = server.connect()
        connection.request("GET", "/assets/page.js")
        assert connection.getresponse().headers["Content-Type"].startswith("text/javascript")
        connection.close()
        status, page = server.request("/some/where")
        assert status == 404
        assert b'<a href="../index.html">' in page
        assert b"problems" in server.request("/api/nothing")[1]


@contextmanager
def nginx(folder, upstream):
    """nginx with the manual's lines. Its default patience is cut from a minute to a second."""
    (lines,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "course.md").read_text(), re.DOTALL)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = " ".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    site = f"server {{ listen 127.0.0.1:{port}; {lines.replace('http://127.0.0.1:8000/', upstream)} }}"
    http = f"http {{ access_log off; proxy_read_timeout 1s; {temporary} {site} }}"
    settings = f"daemon off; master_process off; pid {folder}/pid; events {{}} {http}"
    process = subprocess.Popen(["nginx", "-e", "stderr", "-c", write(folder / "nginx.conf", settings)])
    try:
        while process.poll() is None and not (folder / "pid").exists():
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.terminate()
        process.wait()


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_behind_nginx_a_large_file_that_is_slow_to_read_gets_its_score(tmp_path):
    board = course(tmp_path)
    token = board.add_team("Owls")
    padded = as_csv(answers(board, 7)) + b"\n" * 2**21
    with served(board) as server, nginx(tmp_path, server.url) as server.url, ThreadPoolExecutor() as pool:
        with exclusively(board.path):
            reply = pool.submit(server.upload, token, padded, name="m")
            time.sleep(3)
        status, said = reply.result()
        assert (status, said["scores"][0]["score"]) == (200, 0.7)
        server.wait_for("70.00%")
