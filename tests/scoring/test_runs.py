"""Several trainings of one method, on one test set."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx
from scipy import stats
from scipy.special import softmax

import naive
from support import fixed_board, invent, ok, refused, results, write_rows
from taxoboard import Runs, TaxoboardError, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::taxoboard.TaxoboardWarning")
TRUTH = np.arange(60) % 3


def guesses(runs, skill=0.7, seed=0):
    rng = np.random.default_rng(seed)
    return np.where(rng.random((runs, len(TRUTH))) < skill, TRUTH, rng.integers(3, size=(runs, len(TRUTH))))


@st.composite
def experiments(draw):
    truth = np.array([0, 1, *draw(st.lists(st.integers(0, 3), min_size=4, max_size=25))])
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))

    def runs(least):
        skills = rng.random((draw(st.integers(least, 4)), 1))
        return np.where(rng.random((len(skills), len(truth))) < skills, truth, rng.permutation(truth))

    return truth, {"a": runs(2), "b": runs(1)}


@settings(max_examples=60)
@given(experiments())
def test_errors_follow_the_formula(case):
    truth, methods = case
    leaderboard = evaluate(truth, {name: Runs(runs) for name, runs in methods.items()})
    a, b = ([list(zip(truth, 1.0 * (run == truth), strict=True)) for run in methods[name]] for name in "ab")
    (result,) = (each for each in leaderboard.results if each.method == "a")
    error, freedom = naive.runs_error_and_freedom(a)
    assert (result.runs, result.trials, result.standard_error) == (len(a), 1, approx(error, abs=1e-9))
    assert (result.accuracy, result.sd) == approx(
        (np.mean(result.run_accuracies), np.std(result.run_accuracies, ddof=1))
    )
    weight = 1 / (len(set(truth)) * min(Counter(truth).values()))
    reach = stats.t.ppf(0.975, freedom) / stats.norm.ppf(0.975)
    assert result.interval_method == "runs-and-items"
    assert result.interval == approx(naive.beta_interval(result.accuracy, reach * error, weight), abs=1e-6)

    comparison = leaderboard.compare("a", "b")
    error, freedom = naive.runs_error_and_freedom(a, b)
    assert comparison.standard_error == approx(error, abs=1e-7)
    assert ("b has one run" in comparison.verdict) == (len(b) == 1)
    for each in comparison.categories:
        own = ([[row for row in run if row[0] == int(each.category)] for run in runs] for runs in (a, b))
        error, freedom = naive.runs_error_and_freedom(*own)
        widened = np.sqrt(error**2 + 1 / (2 * np.sum(truth == int(each.category)) ** 2))
        assert each.interval[1] == approx(min(each.difference + widened * stats.t.ppf(0.975, freedom), 1))


@pytest.mark.parametrize("rank_by", ["accuracy", "macro_f1", "log_loss", "auroc"])
def test_no_figure_depends_on_the_order_of_runs(rank_by):
    rng = np.random.default_rng(0)
    a, b = (softmax(rng.normal(size=(5, 60, 3)) + np.eye(3)[TRUTH], axis=2) for _ in range(2))

    def figures(order_a, order_b):
        leaderboard = evaluate(TRUTH, {"a": Runs(a[order_a]), "b": Runs(b[order_b])}, rank_by=rank_by)
        by_category = leaderboard.by_category("a").rows()
        return (
            leaderboard.to_dict(),
            leaderboard.compare("a", "b"),
            leaderboard.classsim().to_dict(),
            by_category,
        )

    assert figures([0, 1, 2, 3, 4], [0, 1, 2, 3, 4]) == figures([3, 0, 4, 1, 2], [4, 3, 2, 1, 0])


def long_table(runs, column):
    rows = [(seed, f"i{n}", label) for seed, run in enumerate(runs) for n, label in enumerate(run)]
    return [(column, "id", "predicted"), *rows[::-1]]


def files(folder, runs):
    for seed, run in enumerate(runs):
        (folder / "seeds").mkdir(exist_ok=True)
        np.save(folder / "seeds" / f"seed{seed}.npy", run)
    return sorted((folder / "seeds").iterdir())


def saved(folder, array):
    np.save(folder / "p.npy", array)
    return folder / "p.npy"


FORMS = {
    "paths": lambda folder, runs: [*files(folder, runs), "--runs"],
    "a folder": lambda folder, runs: [files(folder, runs)[0].parent, "--runs"],
    "a seed column": lambda folder, runs: [write_rows(folder / "p.csv", long_table(runs, "seed"))],
    "a run column": lambda folder, runs: [write_rows(folder / "p.csv", long_table(runs, "run"))],
    "a trial column": lambda folder, runs: [
        write_rows(folder / "p.csv", long_table(runs, "trial")),
        "--runs",
    ],
    "an axis of labels": lambda folder, runs: [saved(folder, runs)],
    "an axis of scores": lambda folder, runs: [saved(folder, np.eye(3)[runs])],
    "an axis of matrices": lambda folder, runs: [saved(folder, np.eye(3)[TRUTH].T @ np.eye(3)[runs])],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_runs(tmp_path, form):
    board, runs = fixed_board(tmp_path, TRUTH).path, guesses(4)
    assert "4 runs" in ok("submit", *FORMS[form](tmp_path, runs), "--name", "m", "--board", board).out
    (result,) = results(board)
    assert result["run_accuracies"] == approx(sorted((runs == TRUTH).mean(axis=1)))
    assert result["interval_method"] == (None if "matrices" in form else "runs-and-items")


def test_a_run_that_lacks_items_is_named(tmp_path):
    board, rows = fixed_board(tmp_path, TRUTH).path, long_table(guesses(3), "seed")
    assert "p.csv, seed 0: 1 id missing" in refused(
        board, "submit", write_rows(tmp_path / "p.csv", rows[:-1])
    )
    with pytest.raises(TaxoboardError, match="net, run 2: it has no ids and 59 rows"):
        evaluate(TRUTH, {"net": Runs([TRUTH, TRUTH[1:]])})


def test_what_is_no_set_of_runs(board):
    with pytest.raises(TaxoboardError, match="several trials"):
        board.submit(Runs([invent(board), invent(board, seed=1)]), name="m")
    with pytest.raises(TaxoboardError, match="no runs"):
        evaluate(TRUTH, Runs([]))
    with pytest.raises(TaxoboardError, match="3 rows"):  # scores that lie on their side
        evaluate(TRUTH, np.eye(3)[TRUTH].T)
    with pytest.warns(UserWarning, match="1 run is the same as another"):
        evaluate(TRUTH, Runs([TRUTH, TRUTH]))


def test_runs_are_scored_on_the_public_share_alone(tmp_path):
    board = fixed_board(tmp_path, TRUTH, hidden=True)
    secrets = board.reveal().sort("id")
    truth, public = secrets["label"].cast(int).to_numpy(), secrets["public"].to_numpy()
    board.submit(Runs(np.eye(3)[np.where(public, truth, wrong)] for wrong in (0, 1)), name="m")
    (result,) = board.score().results
    assert (result.accuracy, result.sd, result.brier) == (1, 0, 0)


@pytest.mark.parametrize(
    ("error_bar", "caption", "bar"),
    [
        (None, "standard deviation over runs", lambda result: result.sd),
        ("sem", "standard error of the mean over runs", lambda result: result.sd / 2),
        (
            "interval",
            "farther end of the 95\\% interval",
            lambda result: result.accuracy - result.interval[0],
        ),
    ],
)
def test_the_caption_names_the_error_bar(error_bar, caption, bar):
    leaderboard = evaluate(TRUTH, {"net": Runs(guesses(4))})
    (result,), latex = leaderboard.results, leaderboard.to_latex(["accuracy", "macro_f1"], error_bar)
    assert caption in latex
    assert rf"{100 * result.accuracy:.2f} $\pm$ {100 * bar(result):.2f}\%" in latex
    assert latex.count(r"$\pm$") == 3
