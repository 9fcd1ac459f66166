"""The routes that teams call with their tokens."""

import asyncio
import os
import sys
import tempfile
import time
from collections import Counter, defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Message

from taxoboard import Board
from taxoboard.errors import UNKNOWN_TOKEN, TaxoboardError, quote
from taxoboard.server import jobs
from taxoboard.server.forms import LONGEST_FIELD, FlagParser, save_form, submit_keywords
from taxoboard.server.jobs import Reply, refusal
from taxoboard.server.workers import Workers

MB = 2**20
MOST_AT_ONCE = 10
"""Requests of one team, each of which may hold an upload on disk."""


@dataclass(frozen=True)
class Limits:
    """How large an upload may be, how long it may take to send and to read, and how often a team may ask."""

    megabytes: int
    seconds: int
    per_minute: int


class Uploads:
    """Admits teams' requests, and hands them to the workers."""

    def __init__(
        self, board: Board, scratch: Path, workers: Workers, limits: Limits, parse_flags: FlagParser
    ) -> None:
        self.board = board
        self.scratch = scratch
        self.workers = workers
        self.limits = limits
        self.parse_flags = parse_flags
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._open_requests: Counter[str] = Counter()
        self._request_times: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)
        """By team and route, within the last minute."""

    async def enter(self, request: Request) -> JSONResponse:
        """POST /api/entries: store an upload."""
        async with self._admitted_team(request) as team:
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                limited_request = _limited(request, self.limits.megabytes * MB)
                async with self._in_time():
                    files, form = await save_form(limited_request, Path(folder))
                with self.board.receiving() as sent:
                    reply = await self._enter(team, sent, files, form)
                # `_do` has taken out the board's folder, so only the rest of this path is left.
                reply = _without_folder(reply, Path(folder).relative_to(self.board.path))
        _log(sent, team, reply)
        return _response(reply)

    async def _enter(self, team: str, sent: datetime, files: list[Path], form: dict[str, str]) -> Reply:
        try:
            keywords = submit_keywords(form, files[0].stem, self.parse_flags)
        except TaxoboardError as error:
            return refusal(400, *error.problems)
        return await self._do(partial(jobs.enter, team=team, sent=sent, files=files, keywords=keywords), team)

    async def status(self, request: Request) -> JSONResponse:
        """GET /api/team: the team's entries and allowance."""
        async with self._admitted_team(request) as team:
            return _response(await self._do(partial(jobs.status, team=team), team))

    async def pick(self, request: Request) -> JSONResponse:
        """POST /api/picks: store which entries count in the final standings."""
        async with self._admitted_team(request) as team:
            async with self._in_time():
                body = await _limited(request, LONGEST_FIELD).body()
            try:
                methods = TypeAdapter(dict[str, list[str]]).validate_json(body)["methods"]
            except (ValueError, KeyError):
                raise HTTPException(400, 'send JSON such as {"methods": ["forest"]}.') from None
            with self.board.receiving() as sent:
                reply = await self._do(partial(jobs.pick, team=team, sent=sent, methods=methods), team)
            return _response(reply)

    async def _do(self, job: jobs.Job, team: str) -> Reply:
        async with self._turns[team]:  # so that one team cannot hold every worker
            return _without_folder(await self.workers.do(job), self.board.path)

    @asynccontextmanager
    async def _admitted_team(self, request: Request) -> AsyncIterator[str]:
        """The team whose token the request bears. That is settled before any of the body is read."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        team = await asyncio.to_thread(self.board.team_of, token)
        if scheme.lower() != "bearer" or team is None:
            raise HTTPException(401, UNKNOWN_TOKEN, {"WWW-Authenticate": "Bearer"})
        self._count_request(team, request.url.path)
        self._open_requests[team] += 1
        try:
            yield team
        finally:
            self._open_requests[team] -= 1

    def _count_request(self, team: str, route: str) -> None:
        """Note a request, or refuse it if the team is sending too fast."""
        times = self._request_times[team, route]
        while times and times[0] < time.monotonic() - 60:
            times.popleft()
        if len(times) >= self.limits.per_minute or self._open_requests[team] >= MOST_AT_ONCE:
            raise HTTPException(429, "your team is sending too fast. Wait a minute.", {"Retry-After": "60"})
        times.append(time.monotonic())

    @asynccontextmanager
    async def _in_time(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.limits.seconds):
                yield
        except TimeoutError:
            raise HTTPException(408, f"sending it took more than {self.limits.seconds} s. Zip it.") from None


def _response(reply: Reply) -> JSONResponse:
    return JSONResponse(reply.body, reply.status)


def _without_folder(reply: Reply, folder: Path) -> Reply:
    """The reply, with no word of one of the server's folders in its messages."""
    body = dict(reply.body)
    for key in body.keys() & {"problems", "warnings", "understood"}:
        body[key] = [line.replace(f"{folder}{os.sep}", "") for line in body[key]]
    return Reply(reply.status, body)


def _log(sent: datetime, team: str, reply: Reply) -> None:
    """Tell the organiser of an upload, in one line."""
    if "problems" in reply.body:
        outcome = f"refused ({reply.status}): {quote(reply.body['problems'][0], longest=200)}"
    else:
        outcome = f"entered {quote(reply.body['name'])}"
    with suppress(OSError):  # the log may lie on the disk that is full
        print(f"{sent:%Y-%m-%d %H:%M:%S} UTC {quote(team)} {outcome}", file=sys.stderr, flush=True)


def _limited(request: Request, most_bytes: int) -> Request:
    """The request, made to refuse a body that is too long. One may be longer than it says, or not say."""
    too_large = HTTPException(413, f"it is over the limit of {most_bytes / MB:.3g} MB. Zip it, or send less.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)
