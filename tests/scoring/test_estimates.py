"""Any cell of the table of methods × measures, and measures that are added at run time."""

import copy
import json
import pickle
from statistics import median
from typing import get_args

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn.metrics import precision_score, recall_score

from support import invent, zoo
from taxoboard import Measure, Report, Suite, TaxoboardError, evaluate
from taxoboard.leaderboard.measurements import top5
from taxoboard.leaderboard.ranks import ranks_of, shared_ranks
from taxoboard.leaderboard.standard_measures import MEASURES, PROBABILITIES, SCORES
from taxoboard.options import NEED_ALL_PROBABILITIES, NEED_ALL_SCORES, NEED_TWO_CATEGORIES, RankBy

TRUTH = np.repeat(np.arange(6), 200)
TREE = {"low": {"lowest": [0, 1], "other": [2]}, "high": {"highest": [4, 5], "other": [3]}}
WITHOUT_INTERVALS = {"coarse_share", "ece", "originality", "credit", "worst_tenth_error", "error_sd"}


def probabilities(skill, seed):
    noise = np.random.default_rng(seed).normal(size=(len(TRUTH), 6))
    return softmax(noise + skill * np.eye(6)[TRUTH], axis=1)


@pytest.fixture(scope="module")
def leaderboard():
    return evaluate(
        TRUTH,
        {"strong": probabilities(2, 0), "weak": probabilities(1, 1)},
        taxonomies=TREE,
        costs=1 - np.eye(6),
    )


def median_recall(entry):
    return float(np.nanmedian(entry.recalls.by_category))


@pytest.mark.parametrize("key", [key for key in MEASURES if key not in NEED_TWO_CATEGORIES])
def test_every_measure_has_an_estimate_and_most_an_interval(leaderboard, key):
    estimate = leaderboard.estimate("weak", key)
    assert estimate.value == getattr(leaderboard.results[1], key)
    assert (estimate.interval is None) == (key in WITHOUT_INTERVALS)
    assert ("±" in leaderboard.to_markdown([key], "interval")) == (key not in WITHOUT_INTERVALS)
    if estimate.interval:
        assert estimate.interval[0] < estimate.value < estimate.interval[1]


@pytest.mark.parametrize("key", ["macro_precision", "mistake_severity"])
def test_standard_errors_agree_with_a_bootstrap(leaderboard, key):
    answers = probabilities(1, 1).argmax(axis=1)
    costs = leaderboard._evaluation.benchmark.hierarchy.costs(TRUTH, answers)
    statistic = {
        "macro_precision": lambda rows: precision_score(TRUTH[rows], answers[rows], average="macro"),
        "mistake_severity": lambda rows: costs[rows][costs[rows] > 0].mean(),
    }[key]
    rng = np.random.default_rng(0)
    resamples = [statistic(200 * TRUTH + rng.integers(200, size=len(TRUTH))) for _ in range(400)]
    assert leaderboard.estimate("weak", key).standard_error == approx(np.std(resamples), rel=0.12)


def test_an_estimate_that_cannot_be_had_says_why():
    labels_only = evaluate([0, 0, 1, 1], {"m": [0, 1, 1, 1]})
    assert labels_only.estimate("m").value == 0.75
    with pytest.raises(TaxoboardError, match="m has no AUROC, which needs the probabilities"):
        labels_only.estimate("m", "auroc")
    with pytest.raises(TaxoboardError, match="'f2' is not one of the measures"):
        labels_only.estimate("m", "f2")


def test_the_settings_know_what_the_measures_say():
    assert set(get_args(RankBy)) == {key for key, measure in MEASURES.items() if measure.can_rank}
    assert set(NEED_ALL_PROBABILITIES) == {key for key in MEASURES if MEASURES[key].requires == PROBABILITIES}
    assert set(NEED_ALL_SCORES) == {key for key in MEASURES if MEASURES[key].requires == SCORES}


def test_a_measure_added_at_run_time_shows_everywhere(leaderboard, tmp_path):
    measure = Measure(
        median_recall, needs="entry", title="Median recall", meaning="The middle one.", column="Median"
    )
    wider = leaderboard.with_measures({"median_recall": measure})
    recalls = recall_score(TRUTH, probabilities(2, 0).argmax(axis=1), average=None)
    assert wider.results[0].median_recall == approx(median(recalls))
    assert wider.to_frame()["median_recall"][0] == approx(median(recalls))
    assert "Median" in repr(wider)
    site = wider.build(tmp_path).parent
    assert "The middle one." in (site / "about.html").read_text(encoding="utf-8")
    assert "median_recall" in json.loads((site / "results.json").read_text())["results"][0]
    assert not hasattr(leaderboard.results[0], "median_recall")
    with pytest.raises(TaxoboardError, match="a result has 'rank' already"):
        leaderboard.with_measures({"rank": measure})


def test_an_added_measure_can_rank_a_suite_with_tests(tmp_path):
    boards = [zoo(tmp_path / name).path.rename(tmp_path / f"board {name}") for name in "ab"]
    suite = Suite.create(tmp_path / "suite", boards)
    for board in suite.boards.values():
        for name, skill in (("good", 3), ("poor", 0.5)):
            noise = np.random.default_rng(0)
            right = invent(board, skill=1)
            scores = {
                split: noise.random((len(at), 7)) + skill * np.eye(7)[at] for split, at in right.items()
            }
            board.submit(scores, name=name)
    ranked = suite.score().with_measures(
        {"hits": Measure(top5, needs="entry", name="hits", percent=True)}, rank_by="hits"
    )
    expected = suite.score(rank_by="top5").compare("good", "poor")
    assert ranked.compare("good", "poor").p_value == approx(expected.p_value, rel=1e-6, abs=0)
    assert "points of hits" in ranked.compare("good", "poor").verdict


def test_a_leaderboard_that_was_printed_can_be_pickled(leaderboard):
    shown = repr(leaderboard) + str(Report.comparison(leaderboard.compare("strong", "weak")))
    for again in (pickle.loads(pickle.dumps(leaderboard)), copy.deepcopy(leaderboard)):
        assert repr(again) + str(Report.comparison(again.compare("strong", "weak"))) == shown
        assert again.results == leaderboard.results


def test_scores_that_differ_by_rounding_share_a_rank():
    """One in 8,192 ends in a 5 at the thirteenth place, so that rounding to twelve would part the two."""
    edge = 1 / 8192
    assert ranks_of({"c": 0, "a": edge - 1e-17, "b": edge + 1e-17}) == {"a": 1, "b": 1, "c": 3}
    assert shared_ranks([0, edge - 1e-17, edge + 1e-17]) == [3, 1.5, 1.5]
