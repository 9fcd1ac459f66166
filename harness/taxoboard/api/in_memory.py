"""Makes an evaluation that has no board, as `evaluate` and `cross_validate` both do."""

from collections.abc import Mapping, Sequence
from typing import Any

from taxoboard.api.arguments import listed_trees
from taxoboard.benchmark import Benchmark
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import warn
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.options import COSTS_OF_2007
from taxoboard.readers.benchmark.divided_groups import check_splits
from taxoboard.readers.fact_tables import read_facts, warn_of_strays
from taxoboard.readers.matching.tasks import read_task
from taxoboard.readers.trees.placing import read_trees, warn_if_flat
from taxoboard.taxonomy.costs import Hierarchy


def empty_evaluation(
    dataset: Dataset,
    experiments: Sequence[Experiment],
    *,
    taxonomies: Any,
    positive: Any,
    threshold: float | None,
    is_ordered: bool,
    title: str,
) -> Evaluation:
    """An evaluation with no submissions yet. Whatever is wrong with the benchmark raises here."""
    if dataset.groups is not None:
        for warning in check_splits(dataset.groups, experiments):
            warn(warning)
    trees = read_trees(listed_trees(taxonomies), dataset.categories)
    warn_if_flat(trees)
    hierarchy = Hierarchy(trees, COSTS_OF_2007) if trees else None
    task = read_task(dataset.categories, positive, threshold, is_ordered=is_ordered)
    return Evaluation(Benchmark(dataset, experiments, hierarchy, task=task), [], title)


def facts_of(facts: Any, methods: Sequence[str]) -> Mapping[str, Mapping[str, str]]:
    """The argument `facts`, by method."""
    known = {} if facts is None else read_facts(facts)
    warn_of_strays(known, methods)
    return known
