"""The routes that teams call with their tokens."""

import asyncio
import os
import re
import shutil
import tempfile
import time
from collections import Counter, defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Message

from taxoboard.board.challenge.teams import NO_SUCH_TOKEN, holder_of, read_teams
from taxoboard.core.attempts import now, stamp
from taxoboard.server.workers import Workers

MOST_FILES = 200
MOST_AT_ONCE = 10
"""Requests of one team, each of which may hold an upload on disk."""
LONGEST_FIELD = 64 * 1024


@dataclass(frozen=True)
class Limits:
    megabytes: int
    seconds: int
    per_minute: int


class Uploads:
    def __init__(self, board: Path, scratch: Path, workers: Workers, limits: Limits) -> None:
        self.board, self.scratch, self.workers, self.limits = board, scratch, workers, limits
        self.turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.recent: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)
        self.waiting: Counter[str] = Counter()

    async def enter(self, request: Request) -> JSONResponse:
        async with self._team(request) as team:
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                body = _limited(request, self.limits.megabytes * 2**20)
                async with self._in_time():
                    files, form = await _save(body, Path(folder))
                return await self._do("enter", team, folder, time=stamp(now()), files=files, form=form)

    async def status(self, request: Request) -> JSONResponse:
        async with self._team(request) as team:
            return await self._do("status", team)

    async def pick(self, request: Request) -> JSONResponse:
        async with self._team(request) as team:
            async with self._in_time():
                body = await _limited(request, LONGEST_FIELD).body()
            try:
                methods = TypeAdapter(dict[str, list[str]]).validate_json(body)["methods"]
            except (ValueError, KeyError):
                raise HTTPException(400, 'send JSON such as {"methods": ["forest"]}.') from None
            return await self._do("pick", team, time=stamp(now()), methods=methods)

    async def _do(self, job: str, team: str, folder: str = "", **arguments: Any) -> JSONResponse:
        async with self.turns[team]:  # one team cannot hold every worker
            status, reply = await self.workers.do(job, team=team, **arguments)
        places = re.compile("|".join(re.escape(f"{each}{os.sep}") for each in (folder, self.board) if each))
        for key in {"problems", "warnings", "understood"} & reply.keys():
            reply[key] = [places.sub("", line) for line in reply[key]]
        return JSONResponse(reply, status)

    @asynccontextmanager
    async def _team(self, request: Request) -> AsyncIterator[str]:
        """Settled before any of the body is read."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        teams = await asyncio.to_thread(read_teams, self.board)
        if scheme.lower() != "bearer" or (team := holder_of(token, teams)) is None:
            raise HTTPException(401, NO_SUCH_TOKEN, {"WWW-Authenticate": "Bearer"})
        recent = self.recent[team.name, request.url.path]
        while recent and recent[0] < time.monotonic() - 60:
            recent.popleft()
        if len(recent) >= self.limits.per_minute or self.waiting[team.name] >= MOST_AT_ONCE:
            raise HTTPException(429, "your team is sending too fast. Wait a minute.", {"Retry-After": "60"})
        recent.append(time.monotonic())
        self.waiting[team.name] += 1
        try:
            yield team.name
        finally:
            self.waiting[team.name] -= 1

    @asynccontextmanager
    async def _in_time(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.limits.seconds):
                yield
        except TimeoutError:
            raise HTTPException(408, f"sending it took more than {self.limits.seconds} s. Zip it.") from None


def _limited(request: Request, most: int) -> Request:
    """A body may be longer than it says, or not say."""
    too_large = HTTPException(413, f"it is over the limit of {most / 2**20:.3g} MB. Zip it, or send less.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most:
            raise too_large
        return message

    return Request(request.scope, receive)


async def _save(request: Request, folder: Path) -> tuple[list[str], dict[str, str]]:
    """The paths of its files, and its other fields that are filled."""
    files, fields = [], {}
    async with request.form(max_files=MOST_FILES, max_fields=40, max_part_size=LONGEST_FIELD) as form:
        for key, value in form.multi_items():
            if isinstance(value, UploadFile):
                if (path := folder / _safe_name(value.filename or "")).exists():
                    raise HTTPException(400, f"two files are called {path.name}. Rename one.")
                with path.open("wb") as copy:
                    await asyncio.to_thread(shutil.copyfileobj, value.file, copy)
                files.append(str(path))
            elif value.strip():
                fields[key] = value
    if not files or "file" in fields:
        raise HTTPException(400, "it has no file. Send one as the field `file` of a multipart form.")
    return files, fields


def _safe_name(given: str) -> str:
    """A name's ending and numbers say what the file holds, so they are kept."""
    name = re.sub(r"[^\w.=, -]", "_", re.split(r"[/\\]", given)[-1])
    return name[-60:].strip(". ") or "predictions.csv"
