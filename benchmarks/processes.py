"""Times whole processes, and takes their peak memory."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

TAXOBOARD = Path(sys.executable).with_name("taxoboard")

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
json.dump([seconds, peak / 1e6, done.returncode, done.stdout, done.stderr], sys.stdout)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str
    """Of the last command."""

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(*commands, status=0):
    """Commands one after another: their total time, and the highest peak."""
    runs = []
    for command in commands:
        runs.append(json.loads(subprocess.check_output([sys.executable, "-c", _MEASURE, *map(str, command)])))
        assert runs[-1][2] == status, runs[-1][4]
    return Cost(sum(run[0] for run in runs), max(run[1] for run in runs), runs[-1][3] or runs[-1][4])


@contextmanager
def sampling_memory(pid):
    """A growing list of the megabytes that a process and its children hold, shared pages counted once."""
    root = psutil.Process(pid)
    samples = []
    done = threading.Event()

    def sample():
        while not done.wait(0.2):
            with suppress(psutil.NoSuchProcess):
                family = [root, *root.children(recursive=True)]
                samples.append(sum(process.memory_full_info().pss for process in family) / 1e6)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def in_turns(benchmark, rounds, **contenders):
    """Each contender's median cost. They take turns, so that a busy spell falls on all alike."""
    costs = {name: [] for name in contenders}

    def one_round():
        for name, contend in contenders.items():
            costs[name].append(contend())

    benchmark.pedantic(one_round, rounds=rounds)
    medians = [
        Cost(median(c.seconds for c in own), max(c.megabytes for c in own), own[-1].output)
        for own in costs.values()
    ]
    benchmark.extra_info.update(zip(costs, map(str, medians), strict=True))
    return medians


def submit_and(workload, *command):
    board = ["--board", workload.fresh_board()]
    return measure([TAXOBOARD, "submit", *workload.files, *board], [TAXOBOARD, *command, *board])


def peer_script(workload, name="peer_script.py"):
    return measure([sys.executable, Path(__file__).with_name(name), workload.labels, *workload.files])


def accuracies(score_json):
    return {
        f"{each['method']} {each['n_train']}": each["accuracy"] for each in json.loads(score_json)["results"]
    }


def megabytes(site):
    return sum(path.stat().st_size for path in site.rglob("*.*")) / 1e6
