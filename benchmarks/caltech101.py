"""The kernel methods on Caltech-101, under the protocol of Lazebnik, Schmid and Ponce (2006).

    python benchmarks/caltech101.py IMAGES BOARD

Makes a new board in BOARD, runs each method with an empty feature cache, and prints accuracy, time,
memory, the learned kernel weights and the paired tests. Exits with 1 if a target is missed.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import yaml

PROTOCOL = ["--n-train", "15", "--n-test", "50", "--allow-fewer", "--trials", "10"]

PYRAMID = "spatial-pyramid"
LEARNED_MIX = "multiple-kernels"
AVERAGE_MIX = "average-kernels"

PUBLISHED_ACCURACY = 0.564
MOST_MINUTES = 10
MOST_GIGABYTES = 4


@dataclass(frozen=True)
class RunCost:
    """The time that a method took, and the peak memory of all its processes together."""

    minutes: float
    gigabytes: float


def taxoboard_command(*arguments: str | Path) -> list[str]:
    return [sys.executable, "-m", "taxoboard", *map(str, arguments)]


def json_output(board: Path, *arguments: str) -> Any:
    """Return what a command prints about the board, parsed."""
    command = taxoboard_command(*arguments, "--board", board, "--format", "json")
    return json.loads(subprocess.check_output(command))


def make_board(board: Path, images: Path) -> None:
    command = taxoboard_command(
        "init", board, "--images", images, "--exclude", "BACKGROUND_Google", *PROTOCOL
    )
    status = subprocess.call(command, stdout=sys.stderr)
    if status != 0:
        sys.exit(status)


def run_cold(method: str, images: Path, board: Path) -> RunCost:
    """Run a method with an empty feature cache, and return what that cost."""
    shutil.rmtree(board / ".taxoboard", ignore_errors=True)
    command = taxoboard_command("run", method, "--images", images, "--board", board)
    peak_bytes = 0
    start = time.perf_counter()
    process = psutil.Popen(command, stdout=sys.stderr)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak_bytes = max(peak_bytes, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    if process.returncode != 0:
        sys.exit(process.returncode)

    cost = RunCost(minutes=(time.perf_counter() - start) / 60, gigabytes=peak_bytes / 1e9)
    print(f"{method} took {cost.minutes:.1f} minutes and {cost.gigabytes:.1f} GB", file=sys.stderr)
    return cost


def print_results(results: dict[str, Any], costs: dict[str, RunCost]) -> None:
    for method, cost in costs.items():
        result = results[method]
        accuracy = f"{100 * result['accuracy']:.2f} ± {100 * result['sem']:.2f}%"
        print(f"{method:17} {accuracy}  {cost.minutes:.1f} min  {cost.gigabytes:.1f} GB")


def print_learned_mix(board: Path) -> None:
    """Print the learned kernel weights, and the paired tests of that mix against the other two methods."""
    manifest = board / "submissions" / LEARNED_MIX / "submission.yaml"
    settings = yaml.safe_load(manifest.read_text("utf-8"))["settings"]
    print(settings["learned at N_train 15"])
    for rival in (PYRAMID, AVERAGE_MIX):
        test = json_output(board, "compare", LEARNED_MIX, rival)
        lead = f"{100 * test['difference']:+.2f} points, standard error {100 * test['standard_error']:.2f}"
        print(f"{LEARNED_MIX} against {rival}: {lead}, p = {test['p_value']:.2g}")


def targets_met(results: dict[str, Any], costs: dict[str, RunCost]) -> dict[str, bool]:
    """Return whether each target is met, by its description."""
    pyramid_accuracy = results[PYRAMID]["accuracy"]
    return {
        "the pyramid is within a point of the paper": pyramid_accuracy >= PUBLISHED_ACCURACY - 0.01,
        f"the pyramid takes under {MOST_MINUTES} minutes": costs[PYRAMID].minutes < MOST_MINUTES,
        f"the pyramid takes under {MOST_GIGABYTES} GB": costs[PYRAMID].gigabytes < MOST_GIGABYTES,
        "the learned mix beats the pyramid": results[LEARNED_MIX]["accuracy"] > pyramid_accuracy,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("images", type=Path, help="Caltech-101, a folder per category")
    parser.add_argument("board", type=Path, help="where to make the board")
    arguments = parser.parse_args()
    board = arguments.board

    make_board(board, arguments.images)
    costs = {}
    for method in (PYRAMID, LEARNED_MIX, AVERAGE_MIX):
        costs[method] = run_cold(method, arguments.images, board)

    results = {result["method"]: result for result in json_output(board, "score")["results"]}
    print_results(results, costs)
    print_learned_mix(board)
    targets = targets_met(results, costs)
    for target, is_met in targets.items():
        print(f"{'met' if is_met else 'MISSED'}: {target}")
    sys.exit(0 if all(targets.values()) else 1)


if __name__ == "__main__":
    main()
