"""A small challenge, and the real server on loopback."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
import yaml

from support import COMMAND, ROOT, fixed_board, write
from taxoboard import Board

KINDS = ["ant", "bee", "cow"]


def course(folder, items=60, **rules):
    """Hidden labels, one test set, and half of it public."""
    board = fixed_board(folder, [KINDS[n % 3] for n in range(items)], hidden=True, public_share=0.5)
    return set_in(board, rules=rules) if rules else board


def released(name, folder, monkeypatch):
    """A copy of a board that an earlier release made, with its key in the environment."""
    boards = ROOT / "tests" / "board"
    monkeypatch.setenv("TAXOBOARD_KEY", (boards / "format-1" / "test-key.txt").read_text())
    return Board(shutil.copytree(boards / name, folder / "board"))


def set_in(board, **settings):
    path = board.path / "board.yaml"
    write(board.path / "next.txt", yaml.safe_dump(yaml.safe_load(path.read_text()) | settings)).replace(path)
    return board


def answers(board, public=10, final=10):
    """By id. Of each category's items in a share, by default ten, so many are right."""
    given, left = {}, {(kind, True): public for kind in KINDS} | {(kind, False): final for kind in KINDS}
    for item, label, is_public in board.reveal().select("id", "label", "public").iter_rows():
        given[item] = label if left[label, is_public] > 0 else KINDS[KINDS.index(label) - 1]
        left[label, is_public] -= 1
    return given


def ranks(board):
    return {each.method: each.rank for each in board.score().results}


def merged(board, given, **said):
    """An entry made in a clone with no key and no rules, and copied in as a merge would."""
    shutil.rmtree(clone := board.path.with_name("clone"), ignore_errors=True)
    shutil.copytree(board.path, clone, ignore=shutil.ignore_patterns("private", "attempts", "submissions"))
    folder = set_in(Board(clone), rules={}, challenge="open").submit(given, **said).folder
    shutil.rmtree(board.path / "submissions" / folder.name, ignore_errors=True)
    return shutil.copytree(folder, board.path / "submissions" / folder.name)


def as_csv(given):
    return "".join(f"{item},{label}\n" for item, label in [("id", "label"), *given.items()]).encode()


def multipart(files, fields):
    heads = [(f'name="{key}"', str(value).encode()) for key, value in fields.items()]
    heads += [(f'name="file"; filename="{name}"', data) for name, data in files.items()]
    parts = (
        f"--edge\r\nContent-Disposition: form-data; {x}\r\n\r\n".encode() + y + b"\r\n" for x, y in heads
    )
    return b"".join(parts) + b"--edge--\r\n"


class Server:
    def __init__(self, board, flags, command, **popen):
        command = [*command, "serve", "--port", "0", "--board", board.path, *map(str, flags)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, start_new_session=True, **popen
        )
        self.url = self.process.stdout.readline().split()[-1]

    def connect(self):
        return http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)

    def request(self, path, token=None, body=None):
        headers = {"Content-Type": "multipart/form-data; boundary=edge"}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        connection = self.connect()
        try:
            # A refusal may come before the body is sent.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def upload(self, token, data, file="p.csv", **fields):
        status, reply = self.request("/api/entries", token, multipart({file: data}, fields))
        return status, json.loads(reply)

    def wait_for(self, text, page="/"):
        for _ in range(600):
            if text.encode() in self.request(page)[1]:
                return
            time.sleep(0.1)
        raise AssertionError(f"{page} never said {text!r}")

    def children(self):
        """Its workers and any rebuild, without the process in which Python tracks their locks."""
        command = ["pgrep", "-P", str(self.process.pid), "-f", "spawn_main"]
        listed = subprocess.run(command, capture_output=True, text=True)
        return [*map(int, listed.stdout.split())]

    def kill(self):
        """With its workers, as a power cut would."""
        for process in (*self.children(), self.process.pid):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)


@contextmanager
def served(board, *flags, command=COMMAND, **popen):
    for module in ("pebble", "starlette"):
        pytest.importorskip(module, reason="the extra `server` is not installed")
    server = Server(board, flags, command, **popen)
    try:
        yield server
    finally:
        server.process.terminate()
        server.process.communicate()
