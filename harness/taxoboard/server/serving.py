"""Puts the routes together, and listens."""

import asyncio
import ipaddress
import shutil
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from taxoboard.board.challenge.teams import read_teams
from taxoboard.board.folder import BoardFolder
from taxoboard.errors import TaxoboardError, warn
from taxoboard.server.publisher import Publisher
from taxoboard.server.uploads import Limits as Limits, Uploads
from taxoboard.server.workers import Workers

# Pages are asked for anew each time, since the site changes with every entry.
HEADERS = [("Cache-Control", "no-cache"), ("X-Content-Type-Options", "nosniff")]


def serve(board: Path, host: str, port: int, images: Path | None, limits: Limits) -> None:
    folder = BoardFolder(board := board.resolve())
    if not read_teams(board):
        warn("the board has no teams, so nobody can upload yet. Add them with `taxoboard team add`.")
    folder.scratch.mkdir(exist_ok=True)
    try:
        lock = FileLock(folder.scratch / "server.lock").acquire(blocking=False)
    except Timeout:
        raise TaxoboardError(f"{board} is being served already.") from None
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with lock, socket.create_server((host, port), family=family) as listener:
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            warn("tokens will cross the network as plain text. Listen on 127.0.0.1, behind a TLS proxy.")
        shutil.rmtree(out := folder.scratch / "served", ignore_errors=True)
        (out / "uploads").mkdir(parents=True)
        (publisher := Publisher(board, out, images)).build_now()
        place = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
        app = _app(board, out, publisher, limits, f"Serving {folder.settings.title} at {place}")
        config = uvicorn.Config(
            app, log_level="warning", headers=HEADERS, server_header=False, timeout_graceful_shutdown=10
        )
        uvicorn.Server(config).run([listener])


def _app(board: Path, out: Path, publisher: Publisher, limits: Limits, greeting: str) -> Starlette:
    workers = Workers(board, out / "uploads", limits.seconds)
    uploads = Uploads(board, out / "uploads", workers, limits)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await workers.start()
        watching = asyncio.create_task(publisher.watch())
        print(greeting, flush=True)
        yield
        watching.cancel()
        await workers.stop()

    routes = [
        Route("/api/entries", uploads.enter, methods=["POST"]),
        Route("/api/team", uploads.status),
        Route("/api/picks", uploads.pick, methods=["POST"]),
        Route("/kit.zip", lambda _: FileResponse(out / "kit.zip")),
        Mount("/", StaticFiles(directory=out / "site", html=True)),
    ]
    refusals = dict.fromkeys((HTTPException, ClientDisconnect), _refusal)
    return Starlette(routes=routes, exception_handlers=refusals, lifespan=lifespan)


def _refusal(_: Request, error: Exception) -> JSONResponse:
    known = error if isinstance(error, HTTPException) else HTTPException(400)
    return JSONResponse({"problems": [known.detail]}, known.status_code, known.headers)
