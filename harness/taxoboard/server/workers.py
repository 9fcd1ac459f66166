"""A few worker processes, each replaced if it dies or takes too long."""

import asyncio
import json
import os
import shutil
import sys
import tempfile
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Any

WORKERS = 2
# Each thread reserves memory, which counts against a worker's limit.
_FEW_THREADS = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}


class Workers:
    def __init__(self, board: Path, scratch: Path, seconds: float) -> None:
        self.board, self.scratch, self.seconds = board, scratch, seconds
        self.idle: asyncio.Queue[Process] = asyncio.Queue()
        self.folders: dict[Process, str] = {}
        """Each one's temporary files, which it cannot remove itself if it is killed."""

    async def start(self) -> None:
        for _ in range(WORKERS):
            self.idle.put_nowait(await self._new())
        await asyncio.gather(*(self.do("") for _ in range(WORKERS)))

    async def stop(self) -> None:
        for worker in list(self.folders):
            await self._end(worker)

    async def do(self, job: str, **arguments: Any) -> tuple[int, dict[str, Any]]:
        """An HTTP status, and its reply."""
        worker = await self.idle.get()
        try:
            if worker.returncode is not None:
                worker = await self._replace(worker)
            assert worker.stdin is not None
            assert worker.stdout is not None
            async with asyncio.timeout(self.seconds if job else None):
                worker.stdin.write(json.dumps([job, arguments]).encode() + b"\n")
                status, reply = json.loads(await worker.stdout.readline())
            return status, reply
        except TimeoutError:
            worker = await self._replace(worker)
            return 408, {"problems": [f"reading it took more than {self.seconds:g} s. Send a smaller file."]}
        except (ValueError, OSError):
            worker = await self._replace(worker)
            return 400, {
                "problems": ["it could not be read. Is it the right file, and no larger than needed?"]
            }
        finally:
            self.idle.put_nowait(worker)

    async def _new(self) -> Process:
        folder = tempfile.mkdtemp(dir=self.scratch)
        command = [sys.executable, "-P", "-m", "taxoboard.server.worker", str(self.board)]
        environment = os.environ | _FEW_THREADS | {"TMPDIR": folder}
        worker = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, env=environment, limit=2**24, start_new_session=True
        )
        self.folders[worker] = folder
        return worker

    async def _end(self, worker: Process) -> None:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
        shutil.rmtree(self.folders.pop(worker), ignore_errors=True)

    async def _replace(self, worker: Process) -> Process:
        await self._end(worker)
        return await self._new()
