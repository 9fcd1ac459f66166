"""The measures alone, on integer arrays."""

import time
import tracemalloc
from statistics import median

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import softmax
from sklearn import metrics
from sklearn.metrics import confusion_matrix

from support import design_of
from taxoboard import evaluate
from taxoboard.leaderboard.standard_measures import MEASURES
from taxoboard.options import COSTS_OF_2007
from taxoboard.scoring import performance, similarity
from taxoboard.scoring.classsim import classsim
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.pairs import compare_all
from taxoboard.scoring.truth import Truth
from taxoboard.taxonomy.costs import Hierarchy
from taxoboard.taxonomy.tree import Tree
from workloads import invented_answers, invented_paths


def seconds(function, rounds):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return median(times)


def peak_megabytes(function):
    """The most that Python and NumPy hold during a call, beyond what they held before."""
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def one_trial(categories, items):
    category = np.repeat(np.arange(categories), items)
    return Truth(1, categories, np.zeros_like(category), np.arange(len(category)), category)


@pytest.mark.parametrize("categories", [256, 1000])
def test_one_split(benchmark, report, full, categories):
    import pycm
    import torch
    from torchmetrics.functional.classification import multiclass_confusion_matrix

    categories //= 1 if full else 10
    truth = one_trial(categories, 25)
    true, answers = (
        truth.category,
        invented_answers(truth.category, categories, 0.6, np.random.default_rng(0)),
    )
    paths = [[(*path, str(n)) for n, path in enumerate(invented_paths(categories, seed))] for seed in (0, 1)]
    hierarchy = Hierarchy([Tree("", "", each, range(categories)) for each in paths], COSTS_OF_2007)

    def ours():
        """As for each entry of a board, whose truth and trees are at hand."""
        confusions, tested = truth.confusions(answers), truth.counts > 0
        accuracy = performance.recalls(confusions, tested).overall
        weighed = similarity.similarities(confusions, hierarchy.costs(true, answers), tested).overall
        return accuracy, weighed, classsim(categories, true, answers, confusions.rate)

    tensors = torch.tensor(answers), torch.tensor(true)
    peers = {
        "scikit-learn": (lambda: confusion_matrix(true, answers), 30),
        "torchmetrics": (
            lambda: multiclass_confusion_matrix(*tensors, categories, validate_args=False).numpy(),
            30,
        ),
        "PyCM": (lambda: pycm.ConfusionMatrix(true, answers, metrics_off=True).to_array(), 2),
    }
    accuracy, weighed, pairs = benchmark(ours)
    everyone, ratios = np.arange(categories), []
    for name, (peer, rounds) in peers.items():
        rates = peer() / 25
        assert accuracy == approx(rates.diagonal().mean())
        assert weighed == approx(
            1 - (rates * hierarchy.costs(everyone[:, None], everyone[None, :])).sum(axis=1).mean()
        )
        assert np.allclose(pairs.value, ((rates + rates.T) / 2)[np.triu(rates + rates.T, 1) > 0])
        ratios.append(f"{name} takes {seconds(peer, rounds) / seconds(ours, 200):,.2f} times as long")
    report(f"One split of {categories:,} categories: {1000 * seconds(ours, 200):.2f} ms; {', '.join(ratios)}")


def test_all_pairs(benchmark, report, full):
    methods, truth, rng = 200 if full else 10, one_trial(1000 if full else 20, 50), np.random.default_rng(0)
    right = rng.random((methods, len(truth.item))) < rng.uniform(0.6, 0.62, (methods, 1))
    measurements = [Measurement(row.mean(keepdims=True), outcomes=row.view) for row in right]
    tests = compare_all(measurements, design_of(truth))
    benchmark.pedantic(
        lambda: compare_all(measurements, design_of(truth)).p_holm,
        rounds=3,
    )

    def first_against_the_rest():
        outcomes = right.astype(np.float32)
        return stats.ttest_rel(outcomes[:1], outcomes[1:], axis=1).pvalue

    # Categories are alike here, so that the stratified test and the plain one nearly agree.
    assert tests.p_value[0, 1:] == approx(first_against_the_rest(), abs=0.02)
    ours, peer = benchmark.stats["median"], seconds(first_against_the_rest, 3) * methods / 2
    report(
        f"All pairs of {methods} methods on {len(truth.item):,} items: {ours:.2f} s; "
        f"{peer / ours:.0f} times faster than SciPy's paired t-tests"
    )


def five_methods(items):
    rng = np.random.default_rng(0)
    truth = rng.integers(100, size=items)
    return truth, {f"method {n}": invented_answers(truth, 100, 0.6 + n / 20, rng) for n in range(5)}


def results_and_pairs(truth, methods):
    leaderboard = evaluate(truth, methods)
    assert len(leaderboard.pairs()) == 10
    return {result.method: [result.macro_f1, result.mcc] for result in leaderboard.results}


def scikit_learns_reports(truth, methods):
    return {
        name: [
            metrics.classification_report(truth, answers, output_dict=True)["macro avg"]["f1-score"],
            metrics.matthews_corrcoef(truth, answers),
        ]
        for name, answers in methods.items()
    }


def test_millions_of_integer_labels(benchmark, report, full, rounds):
    items = 1_000_000 if full else 10_000
    small = five_methods(items)
    large = five_methods(10 * items)
    expected = scikit_learns_reports(*small)
    assert results_and_pairs(*small) == {name: approx(scores) for name, scores in expected.items()}

    times = []

    def one_round():
        ours = seconds(lambda: results_and_pairs(*small), 1)
        peer = seconds(lambda: scikit_learns_reports(*small), 1)
        tenfold = seconds(lambda: results_and_pairs(*large), 1)
        times.append((ours, peer, tenfold))

    benchmark.pedantic(one_round, rounds=rounds)
    ours, peer, tenfold = np.median(times, axis=0)
    megabytes = peak_megabytes(lambda: results_and_pairs(*large))
    report(
        f"Five methods on {items:,} labels: {ours:.2f} s; {peer / ours:.1f} times faster than scikit-learn"
    )
    report(
        f"  ten times the labels: {tenfold:.1f} s, {tenfold / ours:.1f} times as long, "
        f"and {megabytes:,.0f} MB beyond the input"
    )


def scikit_learns_measures(truth, probabilities):
    """As a careful user would: the answers are found once, and precision and F1 come from one call."""
    answers, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, answers, average="macro")
    bins, right = np.ceil(15 * confidence).astype(int), answers == truth
    return {
        "accuracy": recall,
        "item_accuracy": right.mean(),
        "top5": metrics.top_k_accuracy_score(truth, probabilities, k=5),
        "macro_precision": precision,
        "macro_f1": f1,
        "mcc": metrics.matthews_corrcoef(truth, answers),
        "kappa": metrics.cohen_kappa_score(truth, answers),
        "weighted_kappa": metrics.cohen_kappa_score(truth, answers, weights="quadratic"),
        "average_precision": metrics.average_precision_score(truth, probabilities),
        "ece": np.abs(np.bincount(bins, right - confidence)).sum() / len(truth),
        "log_loss": metrics.log_loss(truth, probabilities),
        "brier": metrics.brier_score_loss(truth, probabilities),
        "auroc": metrics.roc_auc_score(truth, probabilities, multi_class="ovr"),
    }


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_every_measure_of_probabilities(benchmark, report, full, rounds, dtype):
    categories, rng = 1000 if full else 20, np.random.default_rng(0)
    truth = rng.permutation(np.repeat(np.arange(categories), 50))
    logits = rng.standard_normal((len(truth), categories), dtype)
    logits[np.arange(len(truth)), truth] += rng.normal(4.5, 1.5, len(truth))
    probabilities = softmax(2 * logits, axis=1)

    def ours():
        leaderboard = evaluate(truth, probabilities)
        leaderboard.to_latex(list(MEASURES), error_bar="interval")
        return leaderboard.results[0]

    megabytes = peak_megabytes(ours)
    result = benchmark.pedantic(ours, rounds=rounds)
    expected = {}
    peer = seconds(lambda: expected.update(scikit_learns_measures(truth, probabilities)), rounds)
    assert {key: getattr(result, key) for key in expected} == approx(expected, abs=1e-4)
    report(
        f"Every measure and interval on {len(truth):,} × {categories:,} {dtype} probabilities: "
        f"{benchmark.stats['median']:.2f} s and {megabytes:,.0f} MB beyond the input; "
        f"{peer / benchmark.stats['median']:.1f} times faster than scikit-learn without intervals"
    )
