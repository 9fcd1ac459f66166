"""A benchmark and its predictions, taken to the categories of a level or a merge."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from taxoboard.benchmark import AnswerKey, Benchmark
from taxoboard.core.arrays import NONE, Array, Ints, recoded, sum_by
from taxoboard.core.predictions import Answers, Confusions, Submission
from taxoboard.core.task import Task
from taxoboard.taxonomy.regrouping import Regrouping
from taxoboard.taxonomy.tree import NodePath


def regrouped_benchmark(benchmark: Benchmark, regrouping: Regrouping, positive: int | None) -> Benchmark:
    """The same items with their new labels. A table of costs says nothing of those, and is left behind."""
    dataset = benchmark.dataset
    dataset = replace(
        dataset,
        categories=regrouping.categories,
        labels=_mapped(dataset.labels, regrouping),
        acceptable=None if dataset.acceptable is None else _mapped(dataset.acceptable, regrouping),
    )
    hierarchy = benchmark.hierarchy and replace(benchmark.hierarchy, trees=regrouping.trees)
    return replace(
        benchmark,
        dataset=dataset,
        hierarchy=hierarchy,
        task=_task(benchmark, regrouping, positive),
        cost_table=None,
        merged_sizes=np.bincount(regrouping.new_category, benchmark.merged_sizes).astype(np.intp),
    )


def _task(benchmark: Benchmark, regrouping: Regrouping, positive: int | None) -> Task:
    """A scale stays one if only neighbours are merged. Two categories that stay two keep their threshold."""
    task = benchmark.task
    is_ordered = benchmark.grades is not None and _keeps_scale(benchmark.grades, regrouping.new_category)
    if benchmark.positive is not None and positive is None:
        return replace(task, positive=int(regrouping.new_category[task.positive]))
    return Task(positive=1 if positive is None else positive, is_ordered=is_ordered)


def _keeps_scale(grades: Ints, new_category: Ints) -> bool:
    return bool((np.diff(new_category[np.argsort(grades)]) >= 0).all())


def regrouped_submission(submission: Submission, benchmark: Benchmark, regrouping: Regrouping) -> Submission:
    """A submission to the old `benchmark` in the new categories, without the matrices that cannot follow."""
    predictions: dict[int | None, Answers | Confusions] = {}
    for n_train, entered in submission.predictions.items():
        if isinstance(entered, Answers):
            predictions[n_train] = _answers(entered, regrouping)
        elif (confusions := _confusions(entered, benchmark.keys[n_train], regrouping)) is not None:
            predictions[n_train] = confusions
    return replace(submission, predictions=predictions)


def _mapped(categories: Ints, regrouping: Regrouping) -> Ints:
    return recoded(categories, regrouping.new_category)


def _answers(answers: Answers, regrouping: Regrouping) -> Answers:
    ranked = _mapped(answers.ranked, regrouping)
    for rank in range(1, ranked.shape[1]):
        ranked[(ranked[:, :rank] == ranked[:, [rank]]).any(axis=1), rank] = NONE
    if answers.node is not None:
        return _with_branches(ranked, answers, regrouping)

    votes = answers.votes
    if votes is not None:
        votes = np.unique(np.column_stack([votes[:, 0], _mapped(votes[:, 1], regrouping)]), axis=0)
    probabilities = answers.all_probabilities()
    if probabilities is None:
        return Answers(ranked, votes)
    sums = _summed(probabilities, regrouping)
    confidence = np.take_along_axis(sums, ranked, axis=1) * (ranked != NONE)
    return Answers(ranked, confidence=confidence, probabilities=sums)


def _summed(probabilities: Array, regrouping: Regrouping) -> Array:
    old = np.arange(len(regrouping.new_category))
    membership = sparse.csr_array((np.ones(len(old), dtype=np.float32), (old, regrouping.new_category)))
    return np.asarray(
        np.minimum(probabilities.astype(np.result_type(probabilities, np.float32)) @ membership, 1)
    )


def _with_branches(ranked: Ints, answers: Answers, regrouping: Regrouping) -> Answers:
    """The answers with each coarse one as a new category, or as a branch if it is coarse still."""
    node = np.full(len(ranked), NONE)
    nodes: list[NodePath] = []
    for branch, rows in answers.coarse_rows():
        becomes = regrouping.new_branch[branch]
        if isinstance(becomes, int):
            ranked[rows, 0] = becomes
        else:
            node[rows] = len(nodes)
            nodes.append(becomes)
    return Answers(ranked, node=node if nodes else None, nodes=tuple(nodes))


def _confusions(confusions: Confusions, key: AnswerKey, regrouping: Regrouping) -> Confusions | None:
    """Matrices with their rows added up by their numbers of items, if all of those are known."""
    if key.counts is None:
        return None
    counts: Array = key.counts
    if confusions.trials != len(counts):  # runs, or the average of all trials
        counts = np.tile(counts.mean(axis=0), (confusions.trials, 1))
    answered = sum_by(confusions.row, confusions.rate, counts.size).reshape(counts.shape)
    if ((counts > 0) & (answered == 0)).any():
        return None

    size = len(regrouping.categories)
    true = _mapped(confusions.true, regrouping)
    predicted = _mapped(confusions.predicted, regrouping)
    items = confusions.rate * counts.take(confusions.row)
    return Confusions.of_items(confusions.trials, size, confusions.trial, true, predicted, items)
