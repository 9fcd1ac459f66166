"""A process that does the server's jobs, one line of JSON each. A hostile file can end only this process."""

import json
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import RuleError
from taxoboard.board.opening import FolderCache
from taxoboard.errors import TaxoboardError, TaxoboardWarning
from taxoboard.readers import limits
from taxoboard.server import jobs

JOBS: dict[str, Callable[..., jobs.Reply]] = {"enter": jobs.enter, "status": jobs.status, "pick": jobs.pick}
MOST_MEMORY = 4096 * limits.MB

_cache = FolderCache()


def answer(board: Path, job: str, arguments: dict[str, Any]) -> tuple[int, jobs.Reply]:
    """An HTTP status, and its reply."""
    try:
        folder = _cache.open(board)
        _ = folder.fingerprint, folder.target, jobs.public_benchmark(folder), Referee(folder)
    except TaxoboardError as error:
        # What is wrong with the board is the organiser's to hear, and may quote its labels.
        print(f"Error: {error}", file=sys.stderr)
        return 503, {"problems": ["the board has a fault, and nothing was stored. Tell the organiser."]}
    try:
        return 200, JOBS[job](folder, **arguments) if job else {}
    except RuleError as error:
        return 403 if error.breach == "late" else 429, {"problems": error.problems}
    except TaxoboardError as error:
        return 400, {"problems": error.problems[:20]}
    except MemoryError:
        return 413, {"problems": ["reading it takes too much memory. Send a smaller file."]}


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    warnings.simplefilter("ignore", TaxoboardWarning)
    board = Path(sys.argv[1])
    answer(board, "", {})  # reads the board while nobody is waiting
    for line in sys.stdin:
        print(json.dumps(answer(board, *json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
