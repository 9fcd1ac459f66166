"""Intervals and tests on imbalanced, tiny and cross-validated data."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.special import softmax
from sklearn import metrics
from sklearn.model_selection import KFold, LeaveOneOut, RepeatedStratifiedKFold

import naive
from support import as_json, fixed_board, ok
from taxoboard import Board, Suite, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::taxoboard.TaxoboardWarning")


def test_ten_right_positives_do_not_make_a_score_certain():
    truth = np.repeat([1, 0], [10, 1000])
    (result,) = evaluate(truth, np.repeat([1, 0, 1], [10, 950, 50])).results
    assert result.accuracy == approx(0.975)
    # Ten of ten leave the recall anywhere from about 78%, and so the mean of both from about 87%.
    assert 0.85 < result.interval[0] < 0.9


def ranked(positives, skill, seed):
    """The probability of the second category, for 200 negatives and then the positives."""
    return 1 / (1 + np.exp(-np.random.default_rng(seed).normal(np.repeat([0, skill], [200, positives]))))


def test_one_positive_allows_no_test_of_auroc():
    truth = np.repeat([0, 1], [200, 1])
    leaderboard = evaluate(truth, {"a": ranked(1, 9, 0), "b": ranked(1, 0, 1)}, rank_by="auroc")
    (verdict,) = leaderboard.pairs()
    assert (verdict.outcome, verdict.p_value, verdict.interval) == ("untested", None, None)
    assert "cannot be tested: too much of it rests on one item" in verdict.verdict
    assert [result.rank_range for result in leaderboard.results] == [(1, 2), (1, 2)]


def test_three_perfectly_ranked_positives_get_a_wide_interval():
    (result,) = evaluate(np.repeat([0, 1], [200, 3]), ranked(3, 9, 0), rank_by="auroc").results
    assert result.auroc == 1
    assert result.ranking_interval[0] < 0.8


def test_a_method_that_never_answers_the_rare_category_is_not_sure_of_its_mcc():
    """One positive answered rightly would raise it from 0 to 0.095."""
    truth = np.repeat([0, 1], [900, 100])
    assert evaluate(truth, np.zeros(1000, int)).estimate("method", "mcc").interval[1] > 0.08


PEERS = {
    "item_accuracy": lambda truth, p, weight: metrics.accuracy_score(
        truth, p.argmax(axis=1), sample_weight=weight
    ),
    "macro_f1": lambda truth, p, weight: metrics.f1_score(
        truth, p.argmax(axis=1), average="macro", sample_weight=weight
    ),
    "mcc": lambda truth, p, weight: metrics.matthews_corrcoef(truth, p.argmax(axis=1), sample_weight=weight),
    "log_loss": lambda truth, p, weight: metrics.log_loss(truth, p, sample_weight=weight),
}


@pytest.mark.parametrize("key", PEERS)
def test_where_sizes_were_not_chosen_the_error_is_the_infinitesimal_jackknife(key):
    """Each item's effect is found by giving it a little more weight in scikit-learn's own measure."""
    truth = np.repeat([0, 1, 2], [25, 10, 5])
    probabilities = softmax(np.random.default_rng(0).normal(size=(40, 3)) + np.eye(3)[truth], axis=1)
    score = PEERS[key](truth, probabilities, np.ones(40))
    effects = (
        np.array([PEERS[key](truth, probabilities, 1 + 1e-6 * more) - score for more in np.eye(40)]) / 1e-6
    )
    estimate = evaluate(truth, probabilities).estimate("method", key)
    assert estimate.standard_error == approx(np.sqrt(np.square(effects).sum() * 40 / 39), rel=1e-4)

    if key == "log_loss":
        freedom = 2 * np.sum(effects**2) ** 2 / (np.sum(effects**4) - np.sum(effects**2) ** 2 / 40)
        factor = np.exp(stats.t.ppf(0.975, freedom) * estimate.standard_error / score)
        assert estimate.interval == approx((score / factor, score * factor), rel=1e-4)


def test_a_log_loss_with_no_mistake_has_room_for_one():
    truth = np.arange(100) % 2
    estimate = evaluate(truth, np.where(truth, 0.999, 0.001)).estimate("method", "log_loss")
    assert estimate.interval[1] == approx(estimate.value + np.log(100) / 100)


def test_a_pair_on_probabilities_has_the_designs_degrees_of_freedom():
    truth = np.repeat([0, 1], [200, 4])
    (verdict,) = evaluate(truth, {"a": ranked(4, 2, 0), "b": ranked(4, 1, 1)}, rank_by="auroc").pairs()
    freedom = naive.Sample([[(item, category, 0) for item, category in enumerate(truth)]]).design_freedom
    widened = np.sqrt(verdict.standard_error**2 + (1 / 8) ** 2 / 12)
    assert verdict.interval[1] - verdict.difference == approx(widened * stats.t.ppf(0.975, freedom))


def folded(folder, truth, splitter):
    """A board of the splitter's folds, with two methods; and each one's trials, as the twin takes them."""
    folds = list(splitter.split(truth, truth))
    rows = [
        (trial + 1, role, f"i{item}")
        for trial, lists in enumerate(folds)
        for role, items in zip(("train", "test"), lists, strict=True)
        for item in items
    ]
    labels = {f"i{item}": label for item, label in enumerate(truth)}
    board = Board.init(folder, labels=labels, splits=pd.DataFrame(rows, columns=["trial", "role", "id"]))
    rng = np.random.default_rng(0)
    trials = {}
    for name, skill in (("a", 0.8), ("b", 0.6)):
        ease = rng.random(len(truth))
        answers = {}
        trials[name] = []
        for split in board.splits():
            items = np.array([int(item[1:]) for item in split.test_ids])
            right = ease[items] + rng.normal(0, 0.1, len(items)) < skill
            answers[split] = np.where(right, truth[items], (truth[items] + 1) % 3)
            trials[name].append(list(zip(items, truth[items], 1.0 * right, strict=True)))
        receipt = board.submit(answers, name=name)
        assert receipt.accuracy == {None: approx(board.score().estimate(name).value)}
    return board, trials


def test_repeats_of_cross_validation_do_not_shrink_the_trials_term(tmp_path):
    splitter = RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=0)
    board, trials = folded(tmp_path, np.arange(60) % 3, splitter)
    sample = naive.Sample(trials["a"])
    error, interval = sample.score_interval(folding="folds")
    estimate = board.score().estimate("a")
    assert (estimate.value, estimate.standard_error, *estimate.interval) == approx(
        (sample.score, error, *interval)
    )
    assert error > 1.1 * sample.error()[0]

    leads = naive.leads(trials["a"], trials["b"])
    assert board.compare("a", "b").p_value == approx(naive.Sample(leads).paired_test("folds")[2])


@pytest.mark.parametrize("splitter", [LeaveOneOut(), KFold(10, shuffle=True, random_state=0)], ids=str)
def test_folds_that_lack_a_category_are_pooled(tmp_path, splitter):
    truth = np.repeat([0, 1, 2], [20, 7, 3])
    board, trials = folded(tmp_path, truth, splitter)
    pooled = naive.Sample([[row for trial in trials["a"] for row in trial]])
    error, interval = pooled.score_interval(folding="pooled")
    leaderboard = board.score()
    estimate = leaderboard.estimate("a")
    assert (estimate.value, estimate.standard_error, *estimate.interval) == approx(
        (pooled.score, error, *interval)
    )
    assert "folds are pooled" in repr(leaderboard)
    assert leaderboard.build().exists()


def test_a_matrix_for_each_fold_is_pooled_as_answers_are(tmp_path):
    truth = np.repeat([0, 1, 2], [20, 7, 3])
    board, trials = folded(tmp_path, truth, KFold(5, shuffle=True, random_state=0))
    matrices = {}
    for split, trial in zip(board.splits(), trials["a"], strict=True):
        answers = [(category, category if right else (category + 1) % 3) for _, category, right in trial]
        matrices[split] = metrics.confusion_matrix(*zip(*answers, strict=True), labels=range(3))
    board.submit(matrices, name="matrices", kind="matrix")
    scores = {result.method: (result.accuracy, result.macro_f1) for result in board.score().results}
    assert scores["matrices"] == approx(scores["a"])


@pytest.mark.parametrize("related", [False, True])
def test_a_suite_of_small_categories_is_not_certain_either(tmp_path, related):
    truth = np.repeat([1, 0], [5, 100])
    boards = [Board.init(tmp_path / name, labels=truth, fixed=True) for name in "ab"]
    for board in boards:
        board.submit(truth, name="perfect")
    alone = boards[0].score().results[0].interval
    (result,) = Suite.create(tmp_path / "suite", boards, related=related).score().results
    as_one_board = naive.beta_interval(1, 0, weight=1 / (4 * 5))
    assert result.interval == approx(alone if related else as_one_board)


def test_each_recall_has_an_interval(tmp_path):
    board = fixed_board(tmp_path, "a" * 10 + "b" * 4, classes="abc")
    board.submit([*"aaaaaaabbb", *"bbbb"], name="m")
    a, b, untested = as_json("categories", "m", "--board", board.path)["categories"]
    assert a["recall_interval"] == approx(naive.beta_interval(0.7, stats.sem([1] * 7 + [0] * 3), weight=0.1))
    low, high = b["recall_interval"]
    assert low < 0.6
    assert high == 1
    assert untested["recall_interval"] is None
    assert "recall_interval_low" in ok("categories", "m", "--format", "csv", "--board", board.path).out


def test_a_note_says_where_macro_f1_is_not_scikit_learns():
    def scored(answers):
        return evaluate([*"aabb"], [*answers], categories=[*"abc"])

    assert scored("abbb").notes == []
    assert scored("acbb").results[0].macro_f1 != approx(
        metrics.f1_score([*"aabb"], [*"acbb"], average="macro")
    )
    assert "scikit-learn counts it as 0" in repr(scored("acbb"))
