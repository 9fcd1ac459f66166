"""The kinds of plot: what each needs, which methods it shows, and which suit a leaderboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taxoboard.errors import TaxoboardError, count, did_you_mean, few, quote
from taxoboard.export.figures import (
    branches,
    comparison_plots,
    heat_maps,
    probability_plots,
    score_plots,
    suite_plots,
)
from taxoboard.export.figures.canvas import COLOURS, Canvas, house_style
from taxoboard.export.figures.subject import Subject
from taxoboard.leaderboard.results import Result, has_runs
from taxoboard.leaderboard.standard_measures import SCORES

MOST_LINES = len(COLOURS)
MOST_ROWS = 40


@dataclass(frozen=True)
class BoardNeed:
    """What the benchmark must have, in words that follow "it needs", and the test of it."""

    words: str
    is_met: Callable[[Subject], bool]


@dataclass(frozen=True)
class MethodNeed:
    """What a method must have to be drawn."""

    words: str
    is_met: Callable[[Subject, Result], bool]


BOARD = BoardNeed(
    "a single board: plot one of the suite's .boards", lambda subject: not subject.scores.is_suite
)
SUITE = BoardNeed("a suite", lambda subject: subject.scores.is_suite)
TREE = BoardNeed("a tree", lambda subject: bool(subject.evaluation.benchmark.trees))
LEVELS = BoardNeed("a tree of several levels", lambda subject: subject.tree.levels > 1)
SLICES = BoardNeed("a column of slices", lambda subject: bool(subject.slice_columns))
N_TRAINS = BoardNeed("results at several N_train", lambda subject: len(subject.scores.tables) > 1)

ANY = MethodNeed("an entry", lambda subject, result: True)
RANKED = MethodNeed("a rank", lambda subject, result: result.rank is not None)
SCORED = MethodNeed(
    "a score on the ranking measure", lambda subject, result: result.scores[result.rank_by] is not None
)
ANSWERS = MethodNeed(
    "answers for items", lambda subject, result: not result.self_scored and SCORED.is_met(subject, result)
)
CURVES = MethodNeed(SCORES, lambda subject, result: result.auroc is not None)
CONFIDENCE = MethodNeed("the probability of each answer", lambda subject, result: bool(result.reliability))
REPEATS = MethodNeed(
    "several runs or trials", lambda subject, result: len(subject.board.repeats(result.method)) > 1
)
MERGEABLE = MethodNeed(
    "answers for items, or whole matrices with known test counts",
    lambda subject, result: subject.board.entry_of[result.method].counts is not None,
)


def _has_three_categories(subject: Subject) -> bool:
    return len(subject.board.categories) > 2


def _has_runs(subject: Subject) -> bool:
    return has_runs(subject.standings.results)


@dataclass(frozen=True)
class Kind:
    """One kind of plot."""

    draw: Callable[[Canvas, Subject, Sequence[Result]], None]
    description: str
    needs: Sequence[BoardNeed] = ()
    """In an order in which each may assume those before it."""
    of_methods: MethodNeed = ANY
    fewest: int = 1
    usual: int = MOST_LINES
    """How many methods it shows unasked."""
    most: int | None = None
    suits: Callable[[Subject], bool] = lambda subject: True
    """Whether it is worth drawing unasked."""

    def results(self, subject: Subject) -> list[Result]:
        """The methods that it shows: the named ones that it can, and leaders to make up the number."""
        able = [result for result in subject.standings.results if self.of_methods.is_met(subject, result)]
        named = [result for result in map(subject.result, subject.named) if result in able]
        leaders = [result for result in able if result.method not in subject.named]
        come_alone = len(subject.named) > (0 if subject.is_exact else 2)
        wanted = self.fewest if come_alone else self.usual
        return [*named, *leaders[: max(wanted - len(named), 0)]][: self.most]

    def lack(self, subject: Subject) -> str | None:
        """What it needs that is not there."""
        for need in self.needs:
            if not need.is_met(subject):
                return need.words
        if subject.is_exact:
            lacking = [
                name for name in subject.named if not self.of_methods.is_met(subject, subject.result(name))
            ]
            if lacking:
                return f"{self.of_methods.words}, which is lacking for {few(lacking)}"
        if len(self.results(subject)) < self.fewest:
            return (
                self.of_methods.words
                if self.fewest == 1
                else f"two methods, each with {self.of_methods.words}"
            )
        return None


KINDS = {
    "scores": Kind(
        score_plots.draw_scores,
        "Scores with their 95% intervals, and the ranks that the tests leave possible",
        of_methods=RANKED,
        usual=MOST_ROWS,
    ),
    "critical-difference": Kind(
        suite_plots.draw_critical_difference,
        "Mean ranks over the boards",
        [SUITE],
        RANKED,
        fewest=2,
        usual=MOST_ROWS,
    ),
    "boards": Kind(suite_plots.draw_boards, "Scores on each board", [SUITE], usual=MOST_ROWS),
    "categories": Kind(comparison_plots.draw_categories, "Results by category", [BOARD], usual=2, most=2),
    "scatter": Kind(
        comparison_plots.draw_scatter,
        "Two methods' errors on each category",
        [BOARD],
        fewest=2,
        usual=2,
        most=2,
        suits=_has_three_categories,
    ),
    "confusions": Kind(heat_maps.draw_confusions, "Confusion matrix", [BOARD], usual=1, most=1),
    "classsim": Kind(
        heat_maps.draw_classsim,
        "Categories that are taken for each other",
        [BOARD],
        usual=1,
        most=1,
        suits=_has_three_categories,
    ),
    "roc": Kind(probability_plots.draw_roc, "ROC curves", [BOARD], CURVES),
    "precision-recall": Kind(
        probability_plots.draw_precision_recall, "Precision–recall curves", [BOARD], CURVES
    ),
    "reliability": Kind(probability_plots.draw_reliability, "Reliability diagram", [BOARD], CONFIDENCE),
    "runs": Kind(score_plots.draw_runs, "The score of each run or trial", [BOARD], REPEATS, suits=_has_runs),
    "learning-curves": Kind(score_plots.draw_learning_curves, "Learning curves", [N_TRAINS], RANKED),
    "slices": Kind(score_plots.draw_slices, "Scores within each slice", [BOARD, SLICES], ANSWERS),
    "tree": Kind(branches.draw_tree, "Accuracy on each branch of the tree", [BOARD, TREE], usual=3),
    "levels": Kind(
        score_plots.draw_levels, "Accuracy at each level of the tree", [BOARD, TREE, LEVELS], MERGEABLE
    ),
    "costs": Kind(heat_maps.draw_costs, "What each mistake costs", [BOARD, TREE], fewest=0, usual=0, most=0),
}


def possible_kinds(subject: Subject) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.lack(subject) is None]


def suitable_kinds(subject: Subject) -> list[str]:
    return [name for name in possible_kinds(subject) if KINDS[name].suits(subject)]


def plot(subject: Subject, name: str, axes: Axes | None = None) -> Figure:
    """One kind of plot, on the given axes or in a new figure."""
    _check(subject, name)
    if axes is not None and not isinstance(axes, Axes):
        raise TaxoboardError(f"ax takes one matplotlib Axes, and was given {type(axes).__name__}.")
    with house_style():
        canvas = Canvas(axes)
        KINDS[name].draw(canvas, subject, KINDS[name].results(subject))
    return canvas.figure


def _check(subject: Subject, name: str) -> None:
    if name not in KINDS:
        problem = f"there is no plot {quote(str(name))}.{did_you_mean(str(name), KINDS)}"
    elif lack := KINDS[name].lack(subject):
        problem = f"the plot {quote(name)} needs {lack}."
    elif subject.is_exact and (most := KINDS[name].most) is not None and len(subject.named) > most:
        raise TaxoboardError(
            f"the plot {quote(name)} takes {count(most, 'method')}, not {len(subject.named)}."
        )
    else:
        return
    raise TaxoboardError(f"{problem} These can be drawn: {', '.join(possible_kinds(subject))}.")
