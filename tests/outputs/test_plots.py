"""Every plot's data, read back and held to the tables; and the curves to scikit-learn's."""

import io
import pickle

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy.stats import wilcoxon
from sklearn import metrics
from statsmodels.stats.multitest import multipletests

from support import CATEGORIES, awkward_zoo, count_matrix, invent
from taxoboard import Runs, TaxoboardError, combine, evaluate
from taxoboard.export.figures.plots import KINDS
from taxoboard.scoring.suites import alike_sets

RNG = np.random.default_rng(0)
TRUTH = RNG.choice(4, 400, p=[0.4, 0.3, 0.2, 0.1])
SICK = (TRUTH == 3).astype(int)
TREE = {"low": ["0", "1"], "high": ["2", "3"]}


def probabilities(truth, skill, seed):
    """Rounded, so that some tie."""
    noise = np.random.default_rng(seed).normal(size=(len(truth), truth.max() + 1))
    weights = np.exp((noise + skill * np.eye(truth.max() + 1)[truth]).round(1))
    return weights / weights.sum(axis=1, keepdims=True)


SCORES = {name: probabilities(TRUTH, skill, skill) for name, skill in (("good", 3), ("fair", 2), ("poor", 1))}
RUNS = {
    name: [probabilities(TRUTH, skill, seed) for seed in range(4)] for name, skill in (("a", 2), ("b", 1))
}


@pytest.fixture(scope="module")
def four():
    slices = {"dose": np.tile(["c1", "c10", "c2", "c20"], 100), "site": np.repeat(["north", "south"], 200)}
    return evaluate(TRUTH, SCORES, taxonomies=[TREE], slices=slices, rank_by="macro_f1")


@pytest.fixture(scope="module")
def two():
    return evaluate(SICK, {name: probabilities(SICK, skill, 1) for name, skill in (("a", 2), ("b", 1))})


@pytest.fixture(scope="module")
def runs():
    return evaluate(TRUTH, {name: Runs(own) for name, own in RUNS.items()}, rank_by="log_loss")


@pytest.fixture(scope="module")
def suite():
    def board(seed):
        skills = {"a": 3, "b": 2.9, "c": 1, "d": 0.9}
        methods = {name: probabilities(TRUTH, skill, 10 * seed + ord(name)) for name, skill in skills.items()}
        return evaluate(TRUTH, methods)

    return combine({f"set {seed}": board(seed) for seed in range(10)})


@pytest.fixture(scope="module")
def learning(tmp_path_factory):
    board = awkward_zoo(tmp_path_factory.mktemp("learning"))
    board.submit({split: count_matrix(split, own) for split, own in invent(board).items()}, name="matrices")
    return board.score(rank_by="mcc")


def axes_of(leaderboard, *arguments, **keywords):
    return leaderboard.plot(*arguments, **keywords).axes[0]


def texts(artists):
    return [artist.get_text() for artist in artists]


def bars_of(container, along=0):
    """The dots and the ends of the bars of one call of `errorbar`."""
    dots, _, (lines,) = container
    return dots.get_xydata()[:, along], np.array(lines.get_segments())[:, :, along]


def test_scores_have_their_intervals_and_ranges_of_rank(four):
    axes = axes_of(four, "scores")
    dots, ends = bars_of(axes.containers[0])
    assert texts(axes.get_yticklabels()) == [result.method for result in four.results]
    assert dots == approx([100 * result.macro_f1 for result in four.results])
    assert ends == approx(100 * np.array([result.ranking_interval for result in four.results]))
    assert texts(axes.texts) == ["Rank", "1", "2", "3"]
    assert axes.get_xlabel() == "Macro F1 (%), 95% interval"


def test_a_range_of_ranks_is_written_as_one():
    twins = evaluate(TRUTH, {"a": SCORES["good"], "b": SCORES["good"], "c": SCORES["poor"]})
    assert texts(axes_of(twins, "scores").texts)[1:] == ["1–2", "1–2", "3"]


def test_runs_are_of_the_ranking_measure(runs):
    axes = axes_of(runs, "runs", error_bar="sd")
    losses = [[metrics.log_loss(TRUTH, run) for run in RUNS[result.method]] for result in runs.results]
    *of_methods, _ = axes.collections  # the last holds the bars
    for dots, own in zip(of_methods, losses, strict=True):
        assert dots.get_offsets()[:, 0].tolist() == approx(sorted(own))
    means, ends = bars_of(axes.containers[0])
    assert means == approx(np.mean(losses, axis=1))
    assert ends[:, 1] - means == approx(np.std(losses, axis=1, ddof=1))
    assert axes.get_xlabel() == "Log loss, ± SD over runs"


def test_differences_by_category_are_those_of_the_comparison(four):
    axes = axes_of(four, "categories", "poor", "fair")
    expected = {each.name: each for each in four.compare("poor", "fair").categories}
    names = texts(axes.get_yticklabels())
    assert sorted(names) == ["0", "1", "2", "3"]
    for name, container in zip(names, axes.containers, strict=True):
        (dot,), (ends,) = bars_of(container)
        assert dot == approx(100 * expected[name].difference)
        assert ends == approx(100 * np.array(expected[name].interval))
        is_filled = container[0].get_markerfacecolor() == container[0].get_color()
        assert is_filled == expected[name].significant


def test_one_methods_categories_are_its_recalls(four):
    dots, _ = bars_of(axes_of(four, "categories", "fair").containers[0])
    assert dots == approx(sorted(100 * metrics.recall_score(TRUTH, SCORES["fair"].argmax(1), average=None)))


def test_a_scatter_names_its_few_dots_or_else_its_outliers(four):
    axes = axes_of(four, "scatter")
    errors = {
        each.name: (100 * each.error_b, 100 * each.error_a)
        for each in four.compare("good", "fair").categories
    }
    assert {text.get_text(): tuple(text.xy) for text in axes.texts} == errors

    truth = np.repeat(np.arange(50), 10)
    many = evaluate(truth, {"a": truth, "b": np.where(np.isin(truth, [7, 31]), 0, truth)})
    named = texts(axes_of(many, "scatter").texts)
    assert named[:2] == ["7", "31"]
    assert len(named) < 10


def test_a_small_confusion_matrix_has_its_numbers(four):
    axes = axes_of(four, "confusions", "poor")
    expected = 100 * metrics.confusion_matrix(TRUTH, SCORES["poor"].argmax(1), normalize="true")
    assert axes.images[0].get_array().data == approx(expected)
    assert list(map(float, texts(axes.texts)[:16])) == approx(expected.ravel(), abs=0.051)


def test_answers_of_none_have_a_column():
    axes = axes_of(evaluate(["a", "a", "b", "b"], ["a", None, "b", "b"], allow_none=True), "confusions")
    assert axes.images[0].get_array().tolist() == [[50, 0, 50], [0, 100, 0]]
    assert texts(axes.get_xticklabels()) == ["a", "b", "no category"]


def test_a_large_matrix_names_branches_and_keeps_its_rows_whole():
    truth = np.arange(500)
    tree = {f"branch {branch}": list(map(str, truth[branch::10])) for branch in range(10)}
    axes = axes_of(evaluate(truth, (truth + 10) % 500, taxonomies=[tree], as_given=True), "confusions")
    assert texts(axes.get_yticklabels()) == list(tree)
    assert axes.images[0].get_array().sum(axis=1).tolist() == approx([100] * 125)


def test_classsim_is_that_of_its_pairs(four):
    image = axes_of(four, "classsim", "poor").images[0].get_array()
    pairs = four.classsim("poor").pairs
    assert len(pairs) == 6
    for pair in pairs:
        a, b = int(pair.a), int(pair.b)
        assert [image[a, b], image[b, a]] == approx([100 * pair.classsim] * 2)


def test_the_tree_has_the_mean_recall_of_each_branch(four):
    axes = axes_of(four, "tree", "poor")
    recalls = 100 * four.by_category("poor")["recall"].to_numpy()
    assert texts(axes.texts) == ["All (4)", "low (2)", "0", "1", "high (2)", "2", "3"]
    expected = [recalls.mean(), recalls[:2].mean(), *recalls[:2], recalls[2:].mean(), *recalls[2:]]
    assert axes.lines[0].get_xdata() == approx(expected)


def test_levels_and_costs(four):
    expected = 100 * four.by_level().filter(method="fair")["accuracy"]
    assert list(axes_of(four, "levels", "fair").lines[0].get_ydata()) == approx(expected.to_list())
    costs = axes_of(four, "costs").images[0].get_array()
    assert 0 == costs[0, 0] < costs[0, 1] < costs[0, 2]


def test_ordered_slices_are_a_curve_and_others_rows(four):
    def expected(column):
        return [100 * sliced.estimate("poor").value for sliced in four.by(column).values()]

    curve = axes_of(four, "slices", "poor")
    assert texts(curve.get_xticklabels()) == ["c1", "c2", "c10", "c20"]
    assert curve.lines[0].get_ydata() == approx(expected("dose"))
    assert axes_of(four, "slices", "poor", by="site").lines[0].get_xdata() == approx(expected("site"))


def test_reliability_has_the_bins_of_the_results(four):
    bins = [(100 * each.confidence, 100 * each.accuracy) for each in four.results[0].reliability]
    assert axes_of(four, "reliability").lines[0].get_xydata() == approx(np.array(bins))


@pytest.mark.parametrize("positive", [0, 1])
def test_the_curves_of_two_categories_are_scikit_learns(positive):
    scores = probabilities(SICK, 1, 0).round(2)
    leaderboard = evaluate(SICK, {"m": scores}, positive=positive)
    arguments = (positive == SICK, scores[:, positive])
    rates = metrics.roc_curve(*arguments, drop_intermediate=False)[:2]
    assert axes_of(leaderboard, "roc").lines[0].get_xydata() == approx(np.column_stack(rates))
    precision, recall, _ = metrics.precision_recall_curve(*arguments)
    drawn = axes_of(leaderboard, "precision-recall").lines[0].get_xydata()
    assert drawn[::-1] == approx(np.column_stack([recall, precision]))


def test_a_mean_curve_has_the_area_that_the_table_gives(runs, four):
    for leaderboard in (runs, four):
        roc = axes_of(leaderboard, "roc")
        precision_recall = axes_of(leaderboard, "precision-recall")
        for place, result in enumerate(leaderboard.results):
            assert metrics.auc(*roc.lines[place].get_data()) == approx(result.auroc, abs=0.002)
            recall, precision = precision_recall.lines[place].get_data()
            assert np.diff(recall) @ precision[1:] == approx(result.average_precision, abs=0.002)
            assert f"{result.auroc:.4f}" in roc.get_legend().get_texts()[place].get_text()


@pytest.mark.parametrize("error_bar", ["sd", "sem", "interval"])
def test_learning_curves_follow_the_ranking_measure_and_the_error_bar(learning, error_bar):
    dots, ends = bars_of(axes_of(learning, "learning-curves", "../x", error_bar=error_bar).containers[0], 1)
    for dot, (low, high), n_train in zip(dots, ends, (2, 5), strict=True):
        estimate = learning.estimate("../x", n_train=n_train)
        reach = getattr(estimate, error_bar)
        assert dot == approx(estimate.value)
        assert (low, high) == approx(reach if error_bar == "interval" else (dot - reach, dot + reach))


def test_a_suite_says_that_its_accuracy_is_balanced_and_follows_the_error_bar(runs):
    boards = {name: evaluate(TRUTH, {"m": Runs(RUNS[name])}) for name in "ab"}
    suite = combine(boards)
    sds = [100 * board.results[0].sd for board in boards.values()]
    axes = axes_of(suite, "scores", error_bar="sd")
    (dot,), ((_, high),) = bars_of(axes.containers[0])
    assert high - dot == approx(np.hypot(*sds) / 2)
    assert " ".join(axes.get_xlabel().split()) == "Mean balanced accuracy (%), ± SD over runs"
    markdown = suite.to_markdown(error_bar="sd")
    assert all(f"± {sd:.2f}" in markdown for sd in [*sds, high - dot])


def test_bars_that_do_not_exist_are_not_named(suite):
    assert "±" not in axes_of(suite, "scores", error_bar="sd").get_xlabel()
    assert "There is no ±" in suite.to_markdown(error_bar="sd")


def test_boards_have_their_scores(suite):
    expected = [100 * score for result in suite.results for score in result.boards.values()]
    assert list(map(float, texts(axes_of(suite, "boards").texts))) == approx(expected, abs=0.0051)


def test_the_critical_difference_diagram_joins_what_wilcoxon_and_holm_do_not_part(suite):
    results = sorted(suite.results, key=lambda result: result.mean_rank)
    scores = np.array([list(result.boards.values()) for result in results])
    pairs = [(a, b) for a in range(4) for b in range(a + 1, 4)]
    rejected = multipletests([wilcoxon(scores[a], scores[b]).pvalue for a, b in pairs], method="holm")[0]
    alike = [pair for pair, is_apart in zip(pairs, rejected, strict=True) if not is_apart]
    assert alike == [(0, 1), (2, 3)]

    lines = axes_of(suite, "critical-difference").lines
    ranks = [result.mean_rank for result in results]
    assert [line.get_xdata()[0] for line in lines[:4]] == ranks
    assert [list(line.get_xdata()) for line in lines[4:]] == [ranks[:2], ranks[2:]]


@pytest.mark.parametrize(("methods", "fewest"), [(2, 6), (5, 9), (20, 13)])
def test_a_diagram_says_when_its_boards_are_too_few_to_part_any(methods, fewest):
    truth = np.arange(100) % 2
    board = evaluate(truth, {f"m{n}": truth ^ (np.arange(100) < n) for n in range(methods)})

    def small_print(boards):
        axes = axes_of(combine({f"b{n}": board for n in range(boards)}), "critical-difference")
        return " ".join(texts(axes.texts)[-1].split())

    assert f"{methods} methods in the suite, Wilcoxon's test needs {fewest} boards" in small_print(fewest - 1)
    assert small_print(fewest) == "Wilcoxon's test tells all apart"


def test_a_method_keeps_its_colour_where_others_are_left_out():
    leaderboard = evaluate(TRUTH, {"labels": TRUTH, **SCORES}, taxonomies=[TREE])
    colours = {}
    for kind in ("roc", "reliability", "tree", "levels"):
        legend = axes_of(leaderboard, kind).get_legend()
        for name, line in zip(texts(legend.get_texts()), legend.legend_handles, strict=True):
            assert colours.setdefault(name.split(",")[0], line.get_color()) == line.get_color()
        assert ("3 of 4 methods" in " ".join(legend.get_title().get_text().split())) == (kind != "levels")
    assert len(set(colours.values())) == 4


def test_twelve_curves_have_twelve_looks():
    methods = {f"m{seed}": probabilities(TRUTH, 2, seed) for seed in range(12)}
    lines = axes_of(evaluate(TRUTH, methods), "roc", *methods).get_legend().legend_handles
    assert len({(line.get_color(), line.get_linestyle()) for line in lines}) == 12


def test_a_reliability_diagram_of_folds_says_that_its_ece_is_not_the_curves():
    legend = axes_of(evaluate(TRUTH, SCORES, splits=np.arange(400) % 5), "reliability").get_legend()
    assert "ECE is the mean of each one's" in " ".join(legend.get_title().get_text().split())


def test_every_pair_that_is_not_told_apart_is_joined_and_no_other():
    for seed in range(50):
        upper = np.triu(np.random.default_rng(seed).random((7, 7)) < 0.4, k=1)
        are_apart = upper | upper.T
        are_joined = np.eye(7, dtype=bool)
        for members in alike_sets(are_apart):
            are_joined[np.ix_(members, members)] = True
        assert (are_joined == ~are_apart).all()


def test_it_follows_the_users_style_and_leaves_it_alone(four):
    style = {"font.size": 14, "figure.figsize": (7, 3), "axes.prop_cycle": mpl.cycler(color=["red", "teal"])}
    with mpl.rc_context(style | {"image.cmap": "magma", "font.family": "serif"}):
        before = dict(mpl.rcParams)
        figure = four.plot("roc")
        assert four.plot("confusions").axes[0].images[0].get_cmap().name == "magma"
        assert dict(mpl.rcParams) == before
    label = figure.axes[0].xaxis.label
    assert (label.get_fontsize(), label.get_fontfamily()) == (14, ["serif"])
    assert figure.get_size_inches().tolist() == [7, 3]
    assert [line.get_color() for line in figure.axes[0].lines[:2]] == ["red", "teal"]


@pytest.fixture
def able(four, runs, suite, learning):
    """A leaderboard that can give each kind."""
    others = {"runs": runs, "learning-curves": learning, "boards": suite, "critical-difference": suite}
    return lambda kind: others.get(kind, four)


@pytest.mark.parametrize("kind", KINDS)
def test_it_draws_into_the_given_axes_alone(able, kind):
    figure = Figure(figsize=(9, 4))
    left, right = figure.subplots(1, 2)
    assert able(kind).plot(kind, ax=right) is figure
    assert right.has_data()
    assert not left.has_data()
    assert figure.get_size_inches().tolist() == [9, 4]


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("kind", KINDS)
def test_at_a_columns_width_all_text_is_legible_and_within_the_figure(able, kind):
    figure = able(kind).plot(kind)
    figure.draw_without_rendering()
    column = 6.75 if kind == "boards" else 3.25
    sizes = [text.get_fontsize() for text in figure.findobj(mpl.text.Text) if text.get_text()]
    assert min(sizes) * column / figure.get_figwidth() >= 6
    box = figure.get_tightbbox()
    assert min(box.min) >= 0
    assert all(box.max <= figure.get_size_inches())


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text_in_a_figure_that_the_user_saves(learning):
    figure = pickle.loads(pickle.dumps(learning.plot("learning-curves")))
    svg = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    assert all(f">{name}<" in svg.getvalue() for name in ("$x^2$ | *y*", "_[a]{b}", "matrices‡"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rok"], "there is no plot 'rok'. Did you mean 'roc'?"),
        (["roc"], "the plot 'roc' needs the probabilities or scores of all categories."),
        (["critical-difference"], "needs a suite."),
        (["slices"], "needs a column of slices."),
        (["reliability", "../x"], "needs the probability of each answer, which is lacking for '../x'."),
    ],
)
def test_an_error_says_which_can_be_drawn(learning, arguments, cause):
    with pytest.raises(TaxoboardError) as raised:
        learning.plot(*arguments)
    message, _, listed = str(raised.value).partition(" These can be drawn: ")
    assert cause in message
    assert (
        listed
        == "scores, categories, scatter, confusions, classsim, runs, learning-curves, tree, levels, costs."
    )


def test_too_many_methods_and_other_axes_are_refused(four):
    with pytest.raises(TaxoboardError, match="takes 1 method, not 2"):
        four.plot("confusions", "good", "fair")
    with pytest.raises(TaxoboardError, match="one matplotlib Axes"):
        four.plot("scores", ax=Figure().subplots(2))


@pytest.mark.slow
def test_figures_writes_what_suits_the_task(two, suite, four, tmp_path):
    def written(leaderboard):
        return {path.stem for path in leaderboard.figures(tmp_path)}

    assert written(two) == {"scores", "categories", "confusions", "roc", "precision-recall", "reliability"}
    assert written(suite) == {"scores", "critical-difference", "boards"}
    assert {"slices", "slices-site", "tree", "scatter"} <= written(four)


def test_one_perfect_method_has_every_plot_that_it_is_offered():
    alone = evaluate(CATEGORIES, CATEGORIES, taxonomies=[{"a": CATEGORIES[:3], "b": CATEGORIES[3:]}])
    with pytest.raises(TaxoboardError, match="two methods") as raised:
        alone.plot("scatter")
    for kind in str(raised.value).partition("drawn: ")[2].rstrip(".").split(", "):
        assert alone.plot(kind).axes[0].has_data()
