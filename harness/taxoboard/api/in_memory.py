"""Makes an evaluation that has no board, as `evaluate` and `cross_validate` both do."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from taxoboard.benchmark import Benchmark
from taxoboard.errors import warn
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.readers.benchmark.divided_groups import check_splits
from taxoboard.readers.fact_tables import read_facts, warn_of_strays
from taxoboard.readers.matching.tasks import read_task
from taxoboard.readers.trees.cost_tables import read_costs
from taxoboard.readers.trees.placing import warn_if_flat


def empty_evaluation(
    benchmark: Benchmark, *, costs: Any, positive: Any, threshold: float | None, is_ordered: bool, title: str
) -> Evaluation:
    """An evaluation with no submissions yet. Whatever is wrong with the benchmark raises here."""
    if benchmark.dataset.groups is not None:
        for warning in check_splits(benchmark.dataset.groups, benchmark.experiments):
            warn(warning)
    warn_if_flat(benchmark.trees)
    categories = benchmark.categories
    task = read_task(categories, positive, threshold, is_ordered=is_ordered)
    cost_table = None if costs is None else read_costs(costs, categories)
    return Evaluation(replace(benchmark, task=task, cost_table=cost_table), [], title)


def facts_of(facts: Any, methods: Sequence[str]) -> Mapping[str, Mapping[str, str]]:
    """The argument `facts`, by method."""
    known = {} if facts is None else read_facts(facts)
    warn_of_strays(known, methods)
    return known
