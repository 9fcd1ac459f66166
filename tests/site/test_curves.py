"""The site's curves, runs and critical-difference diagram, read back and held to the tables."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from taxoboard import Runs, combine, evaluate

pytestmark = pytest.mark.slow

TRUTH = (np.arange(400) % 4 == 0).astype(int)
TRACES = "chart => chart.data.map(({ x, y, name }) => ({ x, y, name }))"


def probability(skill, seed):
    return 1 / (1 + np.exp(-np.random.default_rng(seed).normal(skill * (TRUTH - 0.5))))


def test_two_categories_have_their_curves_on_the_leaderboard_and_by_method(visit, tmp_path):
    leaderboard = evaluate(TRUTH, {"good": probability(3, 0), "poor": probability(1, 1), "bare": TRUTH})
    site = leaderboard.build(tmp_path).parent
    visitor = visit()
    page = visitor.open(site, "index")
    curves = zip(
        page.locator("#roc").evaluate(TRACES), page.locator("#precision-recall").evaluate(TRACES), strict=True
    )
    for result, (roc, precision) in zip(leaderboard.results[1:], curves, strict=True):
        assert roc["name"] == f"{result.method}, AUROC {result.auroc:.4f}"
        assert metrics.auc(roc["x"], roc["y"]) == approx(result.auroc, abs=0.002)
        assert np.diff(precision["x"]) @ precision["y"][1:] == approx(result.average_precision, abs=0.002)
    assert len(visitor.open(site, "method", m="poor").locator("#roc").evaluate(TRACES)) == 1
    assert not visitor.open(site, "method", m="bare").is_visible("#roc")


def test_runs_are_of_the_ranking_measure_and_have_no_numbers(visit, tmp_path):
    runs = [probability(2, seed) for seed in range(4)]
    site = evaluate(TRUTH, Runs(runs), rank_by="auroc").build(tmp_path).parent
    page = visit().open(site, "method")
    (dots,) = page.locator("#runs").evaluate(TRACES)
    assert dots["x"] == approx(sorted(metrics.roc_auc_score(TRUTH, run) for run in runs))
    assert "Run 1" not in str(page.locator("#runs").evaluate("chart => chart.data"))


def test_a_suite_has_its_critical_difference_diagram(visit, tmp_path):
    def board(seed):
        skills = {"a": 3, "b": 3, "c": 0.5}
        return evaluate(
            TRUTH, {name: probability(skill, 3 * seed + ord(name)) for name, skill in skills.items()}
        )

    suite = combine({f"set {seed}": board(seed) for seed in range(8)})
    traces = visit().open(suite.build(tmp_path).parent, "boards").locator("#ranks").evaluate(TRACES)
    ranks = sorted(result.mean_rank for result in suite.results)
    assert [trace["x"][0] for trace in traces[:3]] == ranks
    assert [trace["x"] for trace in traces[3:]] == [ranks[:2]]
