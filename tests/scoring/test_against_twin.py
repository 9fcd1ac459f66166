"""Random small experiments, scored by the product, by the naive twin and by scikit-learn."""

import math
from dataclasses import dataclass
from itertools import chain, combinations
from statistics import fmean, pstdev
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest
from hypothesis import given, strategies as st
from pytest import approx
from sklearn.metrics import accuracy_score, balanced_accuracy_score, cohen_kappa_score, confusion_matrix

import naive
from taxoboard.benchmark import Benchmark
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.predictions import Answers, Submission
from taxoboard.core.splits import Experiment
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.options import COSTS_OF_2007
from taxoboard.scoring.classsim import classsim
from taxoboard.taxonomy import costs
from taxoboard.taxonomy.costs import Hierarchy
from taxoboard.taxonomy.tree import Tree


@dataclass
class Case:
    size: int
    trees: list
    half_steps: str
    methods: list
    """Each a list of trials."""
    group: dict
    """The groups of some items."""

    def standings(self, rank_by="accuracy"):
        labels = np.zeros(40, dtype=int)
        for item, true, _ in chain(*self.methods[0]):
            labels[item] = true
        tests = tuple(np.array([item for item, _, _ in trial]) for trial in self.methods[0])
        trees = [Tree(str(n), "", paths, range(self.size)) for n, paths in enumerate(self.trees)]
        trains = tuple(np.array([30 + trial]) for trial in range(len(tests)))
        groups = Groups(pl.Series([self.group.get(item) for item in range(40)], dtype=pl.String))
        benchmark = Benchmark(
            Dataset(
                Categories.of(map(str, range(self.size))),
                pl.Series(map(str, range(40))),
                labels,
                groups=groups,
            ),
            [Experiment(5, trains, tests)],
            Hierarchy(trees, COSTS_OF_2007, self.half_steps),
        )
        submissions = []
        for name, trials in enumerate(self.methods):
            answers = [[-1 if answer is None else answer] for _, _, answer in chain(*trials)]
            submissions.append(Submission(str(name), {5: Answers(np.array(answers, dtype=np.int8))}))
        return BoardStandings(benchmark.keys[5], submissions, rank_by=rank_by)

    def scored(self):
        return [(result, self.methods[int(result.method)]) for result in self.standings().results]

    def gain(self, true, answer):
        return 1 - naive.cost(self.trees, true, answer, self.half_steps)

    def recalls(self, trials):
        return [rate for each in range(self.size) if (rate := naive.rate(trials, each, each)) is not None]


@st.composite
def cases(draw, least_methods=1):
    size = draw(st.integers(2, 12))
    category = st.integers(0, size - 1)
    labels = draw(st.lists(category, min_size=1, max_size=30))
    tests = draw(
        st.lists(
            st.lists(st.sampled_from(range(len(labels))), min_size=1, unique=True), min_size=1, max_size=4
        )
    )
    methods = [
        [
            [(item, labels[item], draw(st.just(labels[item]) | category | st.none())) for item in test]
            for test in tests
        ]
        for _ in range(draw(st.integers(least_methods, 4)))
    ]
    groups = st.lists(st.sampled_from("ab"), max_size=4)
    trees = [[(*draw(groups), str(each)) for each in range(size)] for _ in range(draw(st.integers(1, 3)))]
    group = {}
    if draw(st.booleans()):
        group = {item: draw(st.sampled_from([*"uvwxyz", None])) for item in range(len(labels))}
    return Case(size, trees, draw(st.sampled_from(["interpolate", "down", "up"])), methods, group)


def outcomes(trials, outcome):
    return [[(item, true, outcome(true, answer)) for item, true, answer in trial] for trial in trials]


@given(cases())
def test_accuracy_and_consistency(case):
    for result, trials in case.scored():
        scores = [naive.mean_over_categories(trial, naive.right) for trial in trials]
        errors = sorted(1 - recall for recall in case.recalls(trials))
        assert result.accuracy == approx(fmean(scores))
        assert result.ordinary_similarity == approx(naive.ordinary_similarity(trials, case.size))
        assert result.sem == approx(naive.sem(scores))
        assert result.rank == 1 + sum(other.accuracy > result.accuracy + 1e-12 for other, _ in case.scored())
        assert result.worst_tenth_error == approx(fmean(errors[-math.ceil(len(errors) / 10) :]))
        assert result.error_sd == approx(pstdev(errors))
        assert sum(result.error_histogram) == len(errors)


@pytest.mark.parametrize("tabulated", [0, 2048], ids=["climbing the trees", "from a table"])
@given(case=cases())
def test_similarity(case, tabulated):
    with patch.object(costs, "MOST_CATEGORIES_TABULATED", tabulated):
        scored = case.scored()
    for result, trials in scored:
        scores = [naive.mean_over_categories(trial, case.gain) for trial in trials]
        assert result.hierarchical_similarity == approx(fmean(scores))
        assert result.hierarchical_sem == approx(naive.sem(scores))
        if result.accuracy == approx(1):
            assert (result.mistake_severity, result.mistake_shares) == (None, None)
            continue
        assert result.mistake_severity == approx((1 - fmean(scores)) / (1 - result.accuracy))
        for share, gains in (
            (result.mistake_shares.bad, {-1}),
            (result.mistake_shares.reasonable, {0.5, 0.25}),
        ):
            mass = fmean(
                naive.mean_over_categories(each, lambda *cell, gains=gains: case.gain(*cell) in gains)
                for each in trials
            )
            assert share == approx(mass / (1 - result.accuracy))


@given(cases())
def test_classsim(case):
    for entry in case.standings().entries:
        trials, matrix = case.methods[int(entry.name)], entry.mean_matrix()
        cells = classsim(case.size, matrix.row, matrix.column, matrix.value)
        expected = {
            (a, b): ((naive.rate(trials, a, b) or 0) + (naive.rate(trials, b, a) or 0)) / 2
            for a, b in combinations(range(case.size), 2)
        }
        found = dict(
            zip(zip(cells.row.tolist(), cells.column.tolist(), strict=True), cells.value, strict=True)
        )
        assert found == approx({pair: value for pair, value in expected.items() if value})


@given(cases(least_methods=2))
def test_originality_and_credit(case):
    recalls = [case.recalls(trials) for trials in case.methods]
    for result, _ in case.scored():
        own = int(result.method)
        others = zip(*(each for method, each in enumerate(recalls) if method != own), strict=True)
        assert result.originality == approx(
            fmean(max(0, mine - max(rest)) for mine, rest in zip(recalls[own], others, strict=True))
        )
        assert result.credit == approx(naive.shapley(recalls)[own])


def close_to(figures):
    return [None if figure is None else approx(figure, abs=1e-6) for figure in figures]


@given(cases())
def test_intervals(case):
    standings = case.standings()
    for name in standings.names:
        trials = case.methods[int(name)]
        for key, outcome, mean_over, lowest in (
            ("accuracy", naive.right, "categories", 0),
            ("item_accuracy", naive.right, "items", 0),
            ("hierarchical_similarity", case.gain, "categories", -1),
        ):
            sample = naive.Sample(outcomes(trials, outcome), case.group, mean_over)
            estimate = standings.estimate(name, key)
            assert [estimate.standard_error, estimate.interval] == close_to(sample.score_interval(lowest))


def within(categories, trials, whole):
    """Some categories as a board of their own, or None if no trial tests them."""
    own = [rows for trial in trials if (rows := [row for row in trial if row[1] in categories])]
    return naive.Sample(own, whole.unit, whole=whole) if own else None


@given(cases())
def test_the_interval_of_each_recall(case):
    entry = case.standings().entry_of["0"]
    trials = outcomes(case.methods[0], naive.right)
    whole = naive.Sample(trials, case.group)
    intervals = entry.by_category().select("recall_interval_low", "recall_interval_high").rows()
    for category, interval in enumerate(intervals):
        sample = within([category], trials, whole)
        expected = sample and sample.score_interval()[1]
        assert list(interval) == close_to(expected or (None, None))


def leads_of(case):
    """The first method's outcomes minus the second's."""
    return naive.leads(*(outcomes(trials, naive.right) for trials in case.methods[:2]))


@pytest.mark.parametrize(("rank_by", "mean_over"), [("accuracy", "categories"), ("item_accuracy", "items")])
@given(case=cases(least_methods=2))
def test_paired_tests(case, rank_by, mean_over):
    verdict = case.standings(rank_by).verdict("0", "1")
    sample = naive.Sample(leads_of(case), case.group, mean_over)
    error, half_width, p_value = sample.paired_test()
    interval = half_width and (max(sample.score - half_width, -1), min(sample.score + half_width, 1))
    assert [verdict.standard_error, verdict.interval, verdict.p_value] == close_to([error, interval, p_value])
    assert (verdict.untested_reason is None) == (error is not None)


@given(cases(least_methods=2))
def test_paired_tests_by_category_and_by_branch(case):
    standings = case.standings()
    leads = leads_of(case)
    whole = naive.Sample(leads, case.group)
    comparison = standings.compare("0", "1", depth=1)
    tested = [([category], difference) for category, difference in enumerate(comparison.categories)]
    for branch in comparison.branches:
        tree = standings.key.benchmark.trees[int(branch.tree)]
        tested.append((tree.branches(1)[tuple(branch.branch.split(" / "))], branch))
    for members, difference in tested:
        sample = within(members, leads, whole)
        assert [difference.p_value] == close_to([sample and sample.paired_test()[2]])


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@given(cases(least_methods=2))
@pytest.mark.slow
def test_scikit_learn_agrees(case):
    standings = case.standings()
    for entry, result in zip(standings.entries, standings.results, strict=True):
        trials = [
            ([t for _, t, _ in trial], [-1 if a is None else a for _, _, a in trial])
            for trial in case.methods[int(result.method)]
        ]
        assert result.trial_accuracies == approx([balanced_accuracy_score(*trial) for trial in trials])
        assert result.item_accuracy == approx(fmean(accuracy_score(*trial) for trial in trials))

        matrices = np.array(
            [confusion_matrix(*trial, labels=range(-1, case.size), normalize="true") for trial in trials]
        )
        cells, dense = entry.mean_matrix(), np.zeros((case.size + 1,) * 2)
        dense[cells.row + 1, cells.column + 1] = cells.value
        assert dense == approx(matrices.sum(axis=0) / np.maximum(matrices.sum(axis=(0, 2)), 1)[:, None])

    kappa = cohen_kappa_score(standings.entries[0].right, standings.entries[1].right, labels=[False, True])
    assert standings.compare(*standings.names[:2], depth=1).kappa == (
        None if np.isnan(kappa) else approx(kappa)
    )
