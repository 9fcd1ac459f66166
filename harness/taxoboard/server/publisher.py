"""Keeps the served site and kit up to date. Each rebuild is a process, so that none holds up a reply."""

import asyncio
import multiprocessing
import os
import shutil
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from taxoboard import Board
from taxoboard.errors import TaxoboardError

SECONDS_BETWEEN_LOOKS = 0.5
WATCHED_FILES = ("board.yaml", "teams.yaml", "facts.csv", "attempts/attempts.csv")
WATCHED_FOLDERS = ("protocol", "taxonomies", "submissions")


@dataclass(frozen=True)
class KitSources:
    """What the kit is to hold besides the board's lists."""

    images: Path | None
    data: Path | None
    describe_data: Callable[[Path], str]
    """Given the kit's folder, it says which columns were written."""


class Publisher:
    """Builds a board's site and kit in the folder `out`, and again whenever the board changes."""

    def __init__(self, board: Path, out: Path, kit: KitSources) -> None:
        self.board = board
        self.out = out
        self.kit = kit
        self._built_from: dict[str, int] = {}

    def build_now(self) -> None:
        """Build both in this process, so that a fault of the board is raised."""
        self._built_from = self._modification_times()
        self._build(with_kit=True)

    async def watch(self) -> None:
        """Rebuild after every change, be it an upload or the organiser's own, until cancelled."""
        is_kit_stale = False
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            times = await asyncio.to_thread(self._modification_times)
            changed = {path for path, _ in times.items() ^ self._built_from.items()}
            if changed:
                self._built_from = times
                is_kit_stale |= any(path.startswith("protocol/") for path in changed)
                if await self._rebuild(with_kit=is_kit_stale):
                    is_kit_stale = False

    def _modification_times(self) -> dict[str, int]:
        """By path within the board. There may be thousands of entries, so it makes no `Path` for each."""
        times = {}
        for name in WATCHED_FILES:
            with suppress(OSError):
                times[name] = (self.board / name).stat().st_mtime_ns
        for folder in WATCHED_FOLDERS:
            with suppress(OSError), os.scandir(self.board / folder) as paths:
                times |= {
                    f"{folder}/{path.name}": path.stat(follow_symlinks=False).st_mtime_ns for path in paths
                }
        return times

    async def _rebuild(self, *, with_kit: bool) -> bool:
        """Whether it succeeded."""
        process = multiprocessing.get_context("spawn").Process(target=self._build_quietly, args=(with_kit,))
        process.start()
        try:
            await asyncio.to_thread(process.join)
        finally:
            process.kill()
        return process.exitcode == 0

    def _build_quietly(self, with_kit: bool) -> None:
        """What a rebuilding process does. It gives way to uploads, and leaves Ctrl-C to the server."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.platform != "win32":
            os.nice(10)
        try:
            self._build(with_kit=with_kit)
        except (TaxoboardError, OSError) as error:
            sys.exit(f"Error: the site is not up to date. {error}")

    def _build(self, *, with_kit: bool) -> None:
        board = Board(self.board)
        board.score().build(self.out / "site", uploads=True)
        if with_kit:
            kit = board.kit(self.out / "kit", images=self.kit.images, data=self.kit.data)
            if self.kit.data is not None:
                print(self.kit.describe_data(kit), file=sys.stderr)
            archive = shutil.make_archive(str(self.out / "new-kit"), "zip", self.out, "kit")
            Path(archive).replace(self.out / "kit.zip")
            shutil.rmtree(self.out / "kit")
