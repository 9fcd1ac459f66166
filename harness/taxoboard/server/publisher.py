"""Keeps the served site and kit up to date. Each build is a process, so that none holds up a reply."""

import asyncio
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from taxoboard.api.board import Board
from taxoboard.board.writing import exclusively
from taxoboard.errors import TaxoboardError

SECONDS_BETWEEN_LOOKS = 1
WATCHED = ("*.yaml", "facts.csv", "protocol/*", "taxonomies/*", "attempts/*.csv", "submissions/*")


class Publisher:
    def __init__(self, board: Path, out: Path, images: Path | None) -> None:
        self.board, self.out, self.images = board, out, images
        self.built = dict[Path, int]()

    def build_now(self) -> None:
        self.built = self._state()
        build(self.board, self.out, self.images, with_kit=True)

    async def watch(self) -> None:
        """Follows the organiser's own commands too, such as closing the challenge."""
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if (state := await asyncio.to_thread(self._state)) == self.built:
                continue
            with_kit = any(path.parent.name == "protocol" for path, _ in state.items() ^ self.built.items())
            self.built = state
            arguments = map(str, (self.board, self.out, self.images or "", "kit" * with_kit))
            process = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, *arguments)
            try:
                await process.wait()
            finally:
                with suppress(ProcessLookupError):
                    process.kill()

    def _state(self) -> dict[Path, int]:
        state = {}
        for path in (each for pattern in WATCHED for each in self.board.glob(pattern)):
            with suppress(FileNotFoundError):
                state[path] = path.lstat().st_mtime_ns
        return state


def build(board: Path, out: Path, images: Path | None, *, with_kit: bool) -> None:
    with exclusively(board):  # so that no entry is read half written
        leaderboard = Board(board).score()
    leaderboard.build(out / "site", uploads=True)
    if with_kit:
        Board(board).kit(out / "kit", images=images)
        Path(shutil.make_archive(str(out / "new-kit"), "zip", out, "kit")).replace(out / "kit.zip")
        shutil.rmtree(out / "kit")


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    board, out, images, kit = sys.argv[1:]
    try:
        build(Path(board), Path(out), Path(images) if images else None, with_kit=bool(kit))
    except TaxoboardError as error:
        sys.exit(f"Error: the site is not up to date. {error}")
