"""A seeded simulation on real images: do intervals cover the truth, and are leads called rightly?

The population is CIFAR-100's images of ten superclasses, with their mirror images. One repetition collects a
pool from it and runs the 2007 protocol on the pool. The truth is a method's accuracy with fresh training and
test items. The left and right views are equally good by symmetry, yet differ on the same items in each trial.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest
from scipy import stats

from populations import cifar_images
from taxoboard.benchmark import Benchmark
from taxoboard.board.create.random_splits import draw
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.predictions import Answers, Submission
from taxoboard.leaderboard.board_standings import BoardStandings

K, N_TEST, TRIALS = 10, 25, 10
KINDS = ("2007 bar", "Nadeau–Bengio", "ours")


def nearest_neighbour(train, test):
    """Training items come as (K, n, features)."""
    flat = train.reshape(-1, train.shape[-1])
    return (2 * test @ flat.T - np.square(flat).sum(axis=1)).argmax(axis=1) // train.shape[1]


def nearest_mean(train, test):
    return nearest_neighbour(train.mean(axis=1, keepdims=True), test)


METHODS = {
    "left": (nearest_neighbour, np.s_[:, :, :5]),
    "right": (nearest_neighbour, np.s_[:, :, 3:]),
    "mean": (nearest_mean, np.s_[:]),
}
# Scores, then the equal pair, then the unequal one.
CONTRASTS = [("left", None), ("mean", None), ("left", "right"), ("mean", "left")]


@dataclass
class Population:
    views: dict
    """For each method, (K × size, features), category by category."""
    size: int

    def collect(self, per_category, rng):
        return rng.integers(self.size, size=(K, per_category)) + self.size * np.arange(K)[:, None]

    def answers(self, method, train, test):
        return METHODS[method][0](self.views[method][train.reshape(K, -1)], self.views[method][test.ravel()])

    def true_accuracies(self, n_train, draws, rng):
        totals = dict.fromkeys(METHODS, 0.0)
        for _ in range(draws):
            train, test = self.collect(n_train, rng), self.collect(100, rng)
            for method in totals:
                totals[method] += (
                    self.answers(method, train, test) == test.ravel() // self.size
                ).mean() / draws
        return totals | dict.fromkeys(("left", "right"), (totals["left"] + totals["right"]) / 2) | {None: 0.0}


@pytest.fixture(scope="module")
def population(shared):
    images = cifar_images(shared)[::2]
    pixels = np.stack([images, images[:, :, :, ::-1]], axis=2).reshape(-1, 8, 8, 3)
    return Population(
        {name: pixels[view].reshape(len(pixels), -1) for name, (_, view) in METHODS.items()}, len(pixels) // K
    )


def one_board(population, n_train, pool_size, rng):
    """For each contrast: its estimate, and for each kind of interval its half-width and standard error."""
    pool = population.collect(pool_size, rng).ravel()
    (experiment,) = draw(
        list(np.arange(K * pool_size).reshape(K, -1)), [n_train], N_TEST, TRIALS, int(rng.integers(2**32))
    )
    items = np.arange(K * pool_size)
    dataset = Dataset(Categories.of(map(str, range(K))), pl.Series(items).cast(str), items // pool_size)
    entries = []
    for method in METHODS:
        answers = [
            population.answers(method, pool[train], pool[test])
            for train, test in zip(experiment.train, experiment.test, strict=True)
        ]
        entries.append(Submission(method, {n_train: Answers(np.concatenate(answers)[:, None])}))
    standings = BoardStandings(Benchmark(dataset, [experiment]).keys[n_train], entries)
    found = {result.method: result for result in standings.results}

    rows, t = [], stats.t.ppf(0.975, TRIALS - 1)
    for a, b in CONTRASTS:
        scores = np.array(found[a].trial_accuracies) - (found[b].trial_accuracies if b else 0)
        ours = standings.verdict(a, b) if b else found[a]
        bar = stats.sem(scores)
        widened = bar * np.sqrt(1 + TRIALS * N_TEST / n_train)
        rows.append(
            [
                scores.mean(),
                t * bar,
                t * widened,
                np.ptp(ours.interval) / 2,
                bar,
                widened,
                ours.standard_error,
            ]
        )
    return rows


@pytest.mark.parametrize("n_train", [5, 10, 20, 50])
@pytest.mark.parametrize("pool_size", [80, 400])
def test_coverage(benchmark, report, population, full, n_train, pool_size):
    rng, repetitions = np.random.default_rng([n_train, pool_size]), 600 if full else 20
    accuracy = population.true_accuracies(n_train, 3 * repetitions, rng)
    truth = np.array([accuracy[a] - accuracy[b] for a, b in CONTRASTS])
    boards = benchmark.pedantic(
        lambda: np.array([one_board(population, n_train, pool_size, rng) for _ in range(repetitions)]),
        rounds=1,
    )
    estimate, half_width, error = boards[..., :1], boards[..., 1:4], boards[..., 4:]

    covered = (np.abs(estimate - truth[:, None]) <= half_width).mean(axis=0)
    inflation = np.sqrt(np.square(error).mean(axis=0)) / estimate.std(axis=0, ddof=1)
    called = (np.abs(estimate) > half_width).mean(axis=0)
    found = (estimate[:, 3] * np.sign(truth[3]) > half_width[:, 3]).mean(axis=0)
    # The simulation is sound only if the boards' mean estimate is the truth.
    assert np.all(
        np.abs(estimate.mean(axis=0)[:, 0] - truth) < 5 * estimate.std(axis=0)[:, 0] / np.sqrt(repetitions)
    )
    if full:
        assert covered[:, KINDS.index("ours")].min() >= 0.92
    report(
        f"N_train {n_train}, {pool_size} items per category, a real lead of {100 * abs(truth[3]):.1f} points:"
    )
    for kind, name in enumerate(KINDS):
        report(
            f"  {name}: covers {covered[:, kind].min():.1%} to {covered[:, kind].max():.1%}; error "
            f"{inflation[:, kind].min():.2f} to {inflation[:, kind].max():.2f} of the true one; "
            f"false leads {called[2, kind]:.1%}; real lead found {found[kind]:.1%}"
        )
