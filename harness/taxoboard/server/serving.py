"""Puts the routes together, and listens."""

import asyncio
import ipaddress
import mimetypes
import os
import shutil
import signal
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from taxoboard import Board
from taxoboard.errors import TaxoboardError, warn
from taxoboard.server import jobs
from taxoboard.server.forms import FlagParser
from taxoboard.server.publisher import KitSources, Publisher
from taxoboard.server.uploads import Limits, Uploads
from taxoboard.server.workers import Workers

# Pages are asked for anew each time, since the site changes with every entry.
HEADERS = [("Cache-Control", "no-cache"), ("X-Content-Type-Options", "nosniff")]
MEDIA_TYPES = {
    ".css": "text/css",
    ".csv": "text/csv",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".zip": "application/zip",
}
"""Windows may call a script plain text, which a browser would refuse to run."""
NO_SUCH_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>No such page</title>
<main style="font-family: system-ui, sans-serif; margin: 2em">
<h1>No such page</h1>
<p>Go to <a href="{root}index.html">the leaderboard</a>, or see
<a href="{root}enter.html">how to enter</a>.</p>
</main>
</html>
"""


def serve(
    board: Board, *, host: str, port: int, kit: KitSources, limits: Limits, parse_flags: FlagParser
) -> None:
    """Serve the board until the process is told to stop."""
    board = Board(board.path.resolve())
    board.load()
    for ending, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)
    if not board.team_names:
        warn("the board has no teams, so nobody can upload yet. Add them with `taxoboard team add`.")

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with _as_only_server(board) as out, socket.create_server((host, port), family=family) as listener:
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            warn("tokens will cross the network as plain text. Listen on 127.0.0.1, behind a TLS proxy.")
        _prepare_for_child_processes()
        publisher = Publisher(board.path, out, kit)
        publisher.build_now()

        scratch = out / "uploads"
        scratch.mkdir(exist_ok=True)
        workers = Workers(board.path, scratch, limits.seconds)
        uploads = Uploads(board, scratch, workers, limits, parse_flags)
        app = _app(publisher, uploads, greeting=f"Serving {board.title} at {_url(address, port)}")
        config = uvicorn.Config(
            app, log_level="warning", headers=HEADERS, server_header=False, timeout_graceful_shutdown=10
        )
        uvicorn.Server(config).run([listener])


@contextmanager
def _as_only_server(board: Board) -> Iterator[Path]:
    """Be the board's only server, and yield an empty folder of its own, which git ignores."""
    scratch = board.path / ".taxoboard"
    scratch.mkdir(exist_ok=True)
    try:
        lock = FileLock(scratch / "server.lock").acquire(blocking=False)
    except Timeout:
        raise TaxoboardError(f"{board.path} is being served already.") from None
    with lock:
        out = scratch / "served"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(exist_ok=True)
        yield out


def _prepare_for_child_processes() -> None:
    # Each new Python would import from the current folder, which may hold strangers' files.
    os.environ["PYTHONSAFEPATH"] = "1"
    # Uvicorn raises the signal again once it has shut down. Only an orderly exit frees the pool's locks.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def _url(address: str, port: int) -> str:
    host = f"[{address}]" if ":" in address else address
    return f"http://{host}:{port}/"


def _app(publisher: Publisher, uploads: Uploads, greeting: str) -> Starlette:
    """The routes, with the workers and the publisher running behind them. It greets once it is ready."""

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await uploads.workers.start()
        watching = asyncio.create_task(publisher.watch())
        print(greeting, flush=True)
        yield
        watching.cancel()
        await asyncio.wait([watching])  # until it has ended any rebuild
        uploads.workers.stop()

    routes = [
        Route("/api/entries", uploads.enter, methods=["POST"]),
        Route("/api/team", uploads.status),
        Route("/api/picks", uploads.pick, methods=["POST"]),
        Route("/kit.zip", lambda _: FileResponse(publisher.out / "kit.zip")),
        Mount("/", StaticFiles(directory=publisher.out / "site", html=True)),
    ]
    refusals = {HTTPException: _refusal, ClientDisconnect: _refusal, TaxoboardError: _fault, OSError: _fault}
    return Starlette(routes=routes, exception_handlers=refusals, lifespan=lifespan)


def _refusal(request: Request, error: Exception) -> Response:
    """An HTTP error, in the form that all refusals have. A visitor who mistypes an address gets a page."""
    http_error = error if isinstance(error, HTTPException) else HTTPException(400)
    path = request.url.path
    if http_error.status_code == 404 and not path.startswith("/api/"):
        # The link is relative, since a proxy may serve the site under any folder.
        return HTMLResponse(NO_SUCH_PAGE.format(root="../" * (path.count("/") - 1)), 404)
    return JSONResponse({"problems": [http_error.detail]}, http_error.status_code, http_error.headers)


def _fault(_: Request, error: Exception) -> Response:
    """The reply where the board or its disk fails before a job has begun. Only the organiser hears why."""
    reply = jobs.fault(error)
    return JSONResponse(reply.body, reply.status)
