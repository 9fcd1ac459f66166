"""A seeded simulation on really trained networks: do intervals over runs cover the truth?

Three small networks are each trained with 50 seeds on CIFAR-100's pixels, for its 20 superclasses. The truth
is a network's mean over those seeds on all the images that none trained on. One repetition draws some runs
and a test set from these, with replacement.
"""

from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score
from sklearn.neural_network import MLPClassifier

from populations import cifar_images
from taxoboard import Runs, evaluate

K = 20
NETWORKS = {"narrow": (32,), "wide": (128,), "deep": (64, 64)}
MEASURES = {
    "accuracy": lambda truth, answers: (truth == answers).mean(),
    "macro_f1": lambda truth, answers: f1_score(truth, answers, average="macro"),
}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def trained(shared, full):
    """The truth of 7,000 images, in order of category, and each network's answers for each seed."""
    images = cifar_images(shared).reshape(K, 500, -1) * 4 - 2
    pixels = np.random.default_rng(0).permutation(images, axis=1)
    train, test = (part.reshape(-1, pixels.shape[-1]) for part in np.split(pixels, [150], axis=1))

    def answers(layers, seed):
        network = MLPClassifier(layers, max_iter=30 if full else 3, random_state=seed)
        return network.fit(train, np.repeat(np.arange(K), 150)).predict(test)

    seeds = range(50 if full else 3)
    runs = {name: np.array([answers(layers, seed) for seed in seeds]) for name, layers in NETWORKS.items()}
    return np.repeat(np.arange(K), 350), runs


def covered(truth, answers, true_scores, measure, runs, items, rng):
    """Whether our interval covers, for each network and each pair; then that of the seeds alone."""
    rows = (rng.integers(350, size=(K, items // K)) + 350 * np.arange(K)[:, None]).ravel()
    drawn = {name: each[rng.integers(len(each), size=runs)][:, rows] for name, each in answers.items()}
    leaderboard = evaluate(truth[rows], {name: Runs(each) for name, each in drawn.items()}, rank_by=measure)
    intervals = {(each.method,): each.ranking_interval for each in leaderboard.results}
    intervals |= {(pair.a, pair.b): pair.interval for pair in leaderboard.pairs()}
    ours = {}
    for (first, *second), (low, high) in intervals.items():
        true = true_scores[first] - sum(map(true_scores.get, second))
        ours[frozenset([first, *second])] = low <= true <= high
    reach = stats.t.ppf(0.975, runs - 1)
    by_name = sorted(leaderboard.results, key=lambda each: each.method)
    seeds = [abs(each.accuracy - true_scores[each.method]) <= reach * each.sem for each in by_name]
    keys = [frozenset(names) for size in (1, 2) for names in combinations(NETWORKS, size)]
    return [ours[key] for key in keys] + seeds


@pytest.mark.parametrize("measure", MEASURES)
def test_coverage(benchmark, report, full, trained, measure):
    (truth, answers), rng = trained, np.random.default_rng(0)
    true_scores = {
        name: fmean(MEASURES[measure](truth, run) for run in each) for name, each in answers.items()
    }

    def simulate():
        return {
            (runs, items): np.mean(
                [
                    covered(truth, answers, true_scores, measure, runs, items, rng)
                    for _ in range(1000 if full else 5)
                ],
                axis=0,
            )
            for runs in (2, 3, 5, 10)
            for items in (260, 1000, 4000)
        }

    coverage = benchmark.pedantic(simulate, rounds=1)
    for (runs, items), shares in coverage.items():
        ours, seeds = 100 * shares[:6], 100 * shares[6:]
        usual = f"; the seeds alone {seeds.min():.1f} to {seeds.max():.1f}%" if measure == "accuracy" else ""
        report(f"{measure}, {runs} runs, {items:,} items: ours {ours.min():.1f} to {ours.max():.1f}%{usual}")
    lowest = min(shares[:6].min() for (runs, _), shares in coverage.items() if runs >= 3)
    assert lowest >= (0.93 if full else 0.4)
