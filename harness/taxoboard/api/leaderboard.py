"""Scored methods, and every way to look at them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from taxoboard.api.arguments import listed
from taxoboard.benchmark import Share
from taxoboard.core.displays import Displayed
from taxoboard.core.predictions import Invalid
from taxoboard.errors import TaxoboardError, few
from taxoboard.export import data, latex, styles
from taxoboard.export.displays import Display, classsim_display, comparison_display, leaderboard_display
from taxoboard.export.tables.paper_tables import paper_tables
from taxoboard.export.tables.score_tables import check_error_bar, score_tables
from taxoboard.files import write_atomically
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.history import chosen_n_train, history, team_standings
from taxoboard.leaderboard.item_lists import ItemList, list_items
from taxoboard.leaderboard.levels import accuracies_by_level, level_of
from taxoboard.leaderboard.lookalikes import ClassSim, classsim_of, confusion_matrices
from taxoboard.leaderboard.measures import measure_named
from taxoboard.leaderboard.merges import merge_of, try_merges
from taxoboard.leaderboard.own_measures import OwnMeasure
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.scores import Scores
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.verdicts import Verdict
from taxoboard.options import SIMILAR_ABOVE, ClassSimKind, ErrorBar, ItemOptions
from taxoboard.readers.matching.tasks import positive_category
from taxoboard.readers.trees.merge_files import read_merge
from taxoboard.scoring.estimate import Estimate
from taxoboard.taxonomy.regrouping import Regrouping, level_named, tree_named

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from taxoboard.export.figures.subject import Subject
    from taxoboard.publication import Audience


class Leaderboard(Displayed):
    """What `evaluate` and `Board.score` return. Keep one to ask many questions without scoring again."""

    def __init__(self, source: Evaluation | Combination, folder: Path | None = None) -> None:
        """`folder` is that of the board or the suite, if it has one."""
        self._source = source
        self._folder = folder

    @property
    def title(self) -> str:
        """What tables and the site call it."""
        return self._source.title

    @property
    def share(self) -> Share | None:
        """The hidden items that are scored, "public" or "final". None where no label is hidden."""
        return self._scores.share

    @property
    def invalid(self) -> tuple[Invalid, ...]:
        """The stored submissions that could not be scored."""
        return self._counted_scores.invalid

    @property
    def results(self) -> tuple[Result, ...]:
        """Each method's figures, by N_train and then by rank."""
        return self._scores.results

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting the figures, such as that a slice has few items."""
        return list(self._scores.notes)

    @property
    def understood(self) -> list[str]:
        """What `evaluate` passed over or assumed in its input, such as a column that it did not use."""
        return list(self._source.understood) if isinstance(self._source, Evaluation) else []

    @property
    def p_friedman(self) -> float | None:
        """Friedman's test of three or more methods over a suite's boards, at the largest N_train."""
        return self._scores.p_friedman

    @property
    def boards(self) -> "dict[str, Leaderboard]":
        """The leaderboard of each board of a suite. A single board has none."""
        if isinstance(self._source, Evaluation):
            return {}
        return {
            name: Leaderboard(board, board.origin.path if board.origin else None)
            for name, board in self._source.boards.items()
        }

    def estimate(self, method: str, measure: str | None = None, *, n_train: int | None = None) -> Estimate:
        """One method's score on one measure, with its standard error and 95% interval where it can have them.

        Args:
            method: A method's name.
            measure: A measure's key in the JSON; by default, the ranking measure's.
            n_train: The experiment; by default the largest that it entered.

        >>> round(leaderboard.estimate("forest", "macro_f1").value, 3)
        0.733
        """
        key = measure or self._scores.rank_by
        wanted = measure_named(key, self._scores.measures)
        method = self._scores.method_named(method)
        estimate = self._scores.table_with([method], n_train).estimate(method, key)
        if estimate is None:
            needs = f", which needs {wanted.requires}" if wanted.requires else ""
            raise TaxoboardError(f"{method} has no {wanted.name}{needs}.")
        return estimate

    def where(self, slices: Mapping[str, Any]) -> "Leaderboard":
        """The same methods on some of the items, scored as if those were all.

        Args:
            slices: For each column, a value or a list of them. An item must fit every column.

        >>> leaderboard.where({"light": "day"}).results[0].accuracy
        1.0
        """
        if not isinstance(slices, Mapping):
            raise TaxoboardError("where takes a value for each column, as in where({'light': 'day'}).")
        leaderboard = self
        for column, values in slices.items():
            leaderboard = leaderboard._viewed(
                partial(Evaluation.sliced, column=column, values=listed(values))
            )
        return leaderboard

    def by(self, column: str) -> "dict[str, Leaderboard]":
        """A leaderboard for each value of the slice `column`.

        >>> list(leaderboard.by("light"))
        ['day', 'night']
        """
        return {value: self.where({column: value}) for value in self._source.slice_values(column)}

    def at_level(self, level: int | str, *, tree: str | None = None, positive: Any = None) -> "Leaderboard":
        """The same methods, with each label and answer taken up to its ancestor at one level of a tree.

        Args:
            level: A depth, where 1 is just below the tree's first fork; or a rank's name, such as "genus".
            tree: A tree's title; by default the first.
            positive: If the level has two categories, the positive one; by default the second.

        >>> tree = {"pets": ["cat", "dog"], "birds": ["duck"]}
        >>> result = evaluate(["cat", "dog", "duck"], ["dog", "pets", "duck"], taxonomies=[tree])
        >>> result.at_level(1).results[0].accuracy
        1.0
        """

        def view(board: Evaluation) -> Evaluation:
            chosen = tree_named(board.benchmark.trees, tree)
            return _regrouped(board, level_of(board, chosen, level_named(chosen, level)), positive)

        return self._viewed(view)

    def by_level(self, *, tree: str | None = None) -> pl.DataFrame:
        """Every method's accuracy, with its interval, at every level of a tree.

        Args:
            tree: A tree's title; by default the first.

        >>> tree = {"pets": ["cat", "dog"], "birds": ["duck"]}
        >>> result = evaluate(["cat", "dog", "duck"], ["dog", "dog", "duck"], taxonomies=[tree])
        >>> result.by_level().select("level", "categories", "accuracy").row(0)
        (1, 2, 1.0)
        """
        return accuracies_by_level(self._evaluation, tree_named(self._evaluation.benchmark.trees, tree))

    def merged(self, groups: Any, *, positive: Any = None) -> "Leaderboard":
        """The same methods, with each of some groups of categories taken as one.

        Args:
            groups: New categories with lists of their members, a table of category and group, or a path.
            positive: If two categories are left, the positive one; by default the second.

        >>> result = evaluate(["cat", "dog", "duck"], ["dog", "dog", "duck"])
        >>> result.merged({"pet": ["cat", "dog"]}).results[0].accuracy
        1.0
        """

        def view(board: Evaluation) -> Evaluation:
            return _regrouped(
                board, merge_of(board, read_merge(groups, board.benchmark.categories)), positive
            )

        return self._viewed(view)

    def with_measures(
        self, measures: Mapping[str, OwnMeasure], *, rank_by: str | None = None
    ) -> "Leaderboard":
        """The same methods, scored on more measures too.

        Args:
            measures: Your own, by the keys that they are to have in results and in the JSON. Each is a
                `Measure`, or a function of the true labels and the answers on which higher is better.
            rank_by: The key of the ranking measure, if that is to change.

        >>> wider = leaderboard.with_measures({"right": lambda truth, answers: (truth == answers).mean()})
        >>> wider.results[1].right
        0.75
        """
        return self._viewed(partial(Evaluation.with_measures, measures=measures, rank_by=rank_by))

    def pairs(self) -> list[Verdict]:
        """The paired test of every two ranked methods, the higher first."""
        return [table.verdict(a, b) for table in self._scores.tables for a, b in combinations(table.ranks, 2)]

    def compare(self, a: str, b: str, *, n_train: int | None = None, depth: int = 1) -> Comparison:
        """Say whether a lead is real, overall, by category and by branch.

        Args:
            a, b: Two methods' names. Differences are A minus B.
            n_train: The experiment; by default the largest that both entered.
            depth: How far down each tree the branches are cut.

        >>> leaderboard.compare("forest", "network").outcome
        'chance'
        """
        if depth < 1:
            raise TaxoboardError(f"the depth is {depth}. Give 1 or more.")
        a = self._scores.method_named(a)
        b = self._scores.method_named(b)
        comparison = self._scores.table_with([a, b], n_train).compare(a, b, depth)
        return replace(comparison, _display_of=comparison_display)

    def classsim(
        self,
        method: str | None = None,
        *,
        n_train: int | None = None,
        kind: ClassSimKind | None = None,
        threshold: float = SIMILAR_ABOVE,
        images: str | Path | None = None,
    ) -> ClassSim:
        """Say which categories are taken for each other.

        Args:
            method: A method's name; by default, the mean over all.
            n_train: The experiment; by default the largest entered.
            kind: "multi-class" or "one-vs-rest"; by default, as it was submitted.
            threshold: Categories above it are similar.
            images: The items' image folder, to add parametric distance.

        >>> leaderboard.classsim("forest").pairs
        [Pair(a='cat', b='dog', classsim=0.25)]
        """
        if not 0 <= threshold <= 1:
            raise TaxoboardError(f"the threshold is {threshold}. Give a fraction from 0 to 1.")
        evaluation = self._evaluation
        if method is not None:
            method = evaluation.scores.method_named(method)
        standings = evaluation.scores.table_with(listed(method), n_train)
        matrices = confusion_matrices(standings, method)
        kind = kind or list(matrices)[-1]
        if kind not in matrices:
            raise TaxoboardError(
                "one-vs-rest ClassSim needs a method whose scores were submitted with --kind one-vs-rest."
            )
        parametric = None
        if images is not None:
            from taxoboard.methods.parametric_distance import parametric_neighbours

            parametric = parametric_neighbours(
                evaluation.benchmark.shown(), partial(evaluation.image_paths, Path(images))
            )
        similar = classsim_of(standings, method, kind, matrices[kind], threshold, parametric)
        return replace(
            similar,
            try_merges=partial(try_merges, evaluation, standings.n_train),
            _display_of=classsim_display,
        )

    def by_category(self, method: str, *, n_train: int | None = None) -> pl.DataFrame:
        """Each category's precision, recall, F1 and support, as means over the trials or runs.

        Args:
            method: A method's name.
            n_train: The experiment; by default the largest that it entered.

        >>> leaderboard.by_category("forest").select("category", "precision", "recall").row(0)
        ('cat', 1.0, 0.5)
        """
        scores = self._evaluation.scores
        method = scores.method_named(method)
        return scores.table_with([method], n_train).entry_of[method].by_category()

    def items(
        self,
        *,
        suspects: bool = False,
        category: Any = (),
        predicted: Any = (),
        right: str | Sequence[str] = (),
        wrong: str | Sequence[str] = (),
        where: Mapping[str, Any] | None = None,
        methods: str | Sequence[str] = (),
        n_train: int | None = None,
        answers: bool = False,
        limit: int | None = None,
    ) -> pl.DataFrame:
        """Each test item with its label, the share of right answers and the rival answer, the hardest first.

        Args:
            suspects: List the items whose labels are likeliest wrong instead, the likeliest first.
            category, predicted: Keep those with this label; those that some method takes for this category.
                Each is an id, a name or a list of them.
            right, wrong: Keep those that a method, or each of a list, gets right; and gets wrong. With
                several trials or runs, right is right in more than half.
            where: Keep a slice, as for `where`.
            methods: Count the answers of these alone.
            n_train: The experiment; by default the largest entered.
            answers: Add a column answer_NAME with each method's commonest answer.
            limit: How many at most.

        >>> leaderboard.items(right="network", wrong="forest").select("id", "label", "rival").rows()
        [('1', 'cat', 'dog')]
        """
        options = ItemOptions(
            suspects=suspects,
            category=listed(category),
            predicted=listed(predicted),
            right=listed(right),
            wrong=listed(wrong),
            methods=listed(methods),
            n_train=n_train,
            answers=answers,
            limit=limit,
        )
        return self._item_list(options, where).frame()

    def history(self, *, n_train: int | None = None) -> pl.DataFrame:
        """A challenge's attempts in order of time, each with its public score and the best so far.

        Args:
            n_train: The experiment; by default the largest entered.

        >>> leaderboard.history().columns[:3]
        ['time', 'team', 'method']
        """
        evaluation = self._evaluation.counted
        chosen = chosen_n_train(evaluation, n_train)
        return history(evaluation, [chosen])[chosen]

    def teams(self, *, n_train: int | None = None) -> pl.DataFrame:
        """A row for each team, with its rank, its best entry's scores and its attempts, as for grading.

        Args:
            n_train: The experiment; by default the largest entered.

        >>> leaderboard.teams().columns[:2]
        ['team', 'rank']
        """
        evaluation = self._evaluation.counted
        return team_standings(evaluation, chosen_n_train(evaluation, n_train))

    def to_dict(self) -> dict[str, Any]:
        """What `score --format json` prints."""
        return self._scores.to_dict()

    def to_frame(self) -> pl.DataFrame:
        """A row for each result, with the columns of `score --format csv`. `.to_pandas()` converts it.

        >>> leaderboard.to_frame().select("method", "accuracy").rows()
        [('network', 1.0), ('forest', 0.75)]
        """
        frame = pl.DataFrame(data.result_records(self.results), infer_schema_length=None, strict=False)
        return frame.with_columns(pl.col(pl.Null).cast(pl.Float64))

    def to_latex(
        self,
        columns: Sequence[str] | None = None,
        error_bar: ErrorBar | None = None,
        *,
        caption: str | None = None,
        label: str | None = None,
        n_train: int | None = None,
    ) -> str:
        """One table for a paper, with the best in bold and those that cannot be told from it underlined.

        It has a column for each board of a suite, unless `columns` are given; for each N_train, if there are
        several; and otherwise for each measure. It needs the booktabs package.

        Args:
            columns: All that is to follow the names, by the keys in the JSON: measures, facts, "rank",
                "rank_range", "runs", "interval", "ranking_interval" or "mean_rank". By default the main ones.
            error_bar: What follows ±, as the caption says: "sd" or "sem" over runs or trials, or the
                reach of the 95% "interval". By default "sd" over runs, and "sem" over trials.
            caption: Plain text in place of the usual caption. What the marks mean then goes below the table.
            label: What `\\ref` is to call the table.
            n_train: One experiment alone.

        >>> r"\\textbf{100.00\\%}" in leaderboard.to_latex(columns=["item_accuracy"], label="tab:pets")
        True
        """
        tables = paper_tables(self._scores.at(n_train), listed(columns), error_bar)
        return latex.to_latex(tables, caption=caption, label=label)

    def to_markdown(self, columns: Sequence[str] | None = None, error_bar: ErrorBar | None = None) -> str:
        """The same as `to_latex(columns, error_bar)`, in Markdown and with a table for each experiment."""
        return styles.to_markdown(score_tables(self._scores, listed(columns), error_bar))

    def to_html(
        self,
        path: str | Path | None = None,
        columns: Sequence[str] | None = None,
        error_bar: ErrorBar | None = None,
        *,
        n_train: int | None = None,
    ) -> str:
        """The standings, verdicts and main plots as one page, which has no script and fetches nothing.

        Of an open challenge, it has only what the public site shows.

        Args:
            path: A file to write the page to. It is returned either way.
            columns, error_bar, n_train: As for `to_latex`.

        >>> page = leaderboard.to_html("report.html")
        """
        from taxoboard.site.one_file import leaderboard_page

        page = leaderboard_page(self._source, listed(columns), error_bar, n_train)
        if path is not None:
            write_atomically(Path(path), page.encode())
        return page

    def plot(
        self,
        kind: str,
        *methods: str,
        ax: "Axes | None" = None,
        n_train: int | None = None,
        error_bar: ErrorBar | None = None,
        by: str | None = None,
        tree: str | None = None,
    ) -> "Figure":
        """Draw one plot in the style of your `rcParams`, and return its matplotlib figure.

        Args:
            kind: "scores", "categories", "scatter", "confusions", "classsim", "roc", "precision-recall",
                "reliability", "runs", "learning-curves", "slices", "tree", "levels" or "costs"; of a suite,
                also "critical-difference" or "boards".
            methods: The methods to draw; by default, the leaders.
            ax: The axes to draw into; by default, those of a new figure that fits a paper's column.
            n_train: The experiment; by default the largest that the methods entered.
            error_bar: What the bars of "scores", "runs" and "learning-curves" are, as for `to_latex`.
            by: The column of "slices"; by default the first.
            tree: A tree's title; by default the first.

        >>> leaderboard.plot("confusions", "forest").savefig("confusions.pdf")
        """
        from taxoboard.export.figures.plots import plot

        names = [name for given in methods for name in listed(given)]
        subject = self._subject(names, n_train, error_bar)
        return plot(replace(subject, is_exact=True, by=by, tree_title=tree), kind, ax)

    def _subject(self, methods: Sequence[str], n_train: int | None, error_bar: ErrorBar | None) -> "Subject":
        from taxoboard.export.figures.subject import Subject

        check_error_bar(error_bar)
        named = list(dict.fromkeys(map(self._scores.method_named, methods)))
        return Subject(self._source, self._scores.table_with(named, n_train), named, error_bar=error_bar)

    def _display(self) -> Display:
        return leaderboard_display(self._source)

    def build(
        self,
        out: str | Path | None = None,
        *,
        images: str | Path | Literal[False] | None = None,
        items: bool | None = None,
        private: bool = False,
        uploads: bool = False,
    ) -> Path:
        """Write the static site, and return its first page. An open challenge's has overall figures only.

        A board remembers `images` and `items` for the next build into the same folder.

        Args:
            out: The folder to write; by default reports/site, in the board or else the current folder.
            images: The items' image folder, to add thumbnails. For a suite, it holds a folder for each board.
                False builds without those of the last build.
            items: Whether to add the Items page, which publishes test labels and every method's answers. By
                default it comes with `images`, unless the labels are hidden. An open challenge has none.
            private: Show everything, for the organiser alone. It goes by default in private/site.
            uploads: Add the form for uploads, which works where `taxoboard serve` serves the site.

        >>> leaderboard.build("site").name
        'index.html'
        """
        from taxoboard.api.building import build

        audience: Audience = "server" if uploads else "public"
        if private:
            audience = "organiser"
        default = (self._folder or Path()) / ("private" if private else "reports") / "site"
        return build(self._source, self._folder, Path(out or default), audience, images, items)

    def figures(
        self,
        out: str | Path | None = None,
        *,
        methods: Sequence[str] = (),
        n_train: int | None = None,
        error_bar: ErrorBar | None = None,
    ) -> list[Path]:
        """Write each kind of `plot` that suits the task as SVG, PDF and PNG, and return the files.

        Args:
            out: The folder to write; by default reports/figures, as for `build`.
            methods: Those that come first in each plot, before the leaders. Three or more come alone.
            n_train, error_bar: As for `plot`.

        >>> leaderboard.figures("figures", methods=["forest"])[0].name
        'scores.svg'
        """
        from taxoboard.export.figures.figure_files import write_figures

        subject = self._subject(listed(methods), n_train, error_bar)
        return write_figures(subject, Path(out or (self._folder or Path()) / "reports" / "figures"))

    @property
    def _scores(self) -> Scores[Standings]:
        return self._source.scores

    @property
    def _counted_scores(self) -> Scores[Standings]:
        """The scores without the entries whose teams count with another."""
        return self._source.counted.scores if isinstance(self._source, Evaluation) else self._source.scores

    @property
    def _evaluation(self) -> Evaluation:
        """The one board that was scored."""
        if isinstance(self._source, Combination):
            boards = few(list(self._source.boards))
            raise TaxoboardError(f"a suite has no categories, items or attempts. Ask one of {boards}.")
        return self._source

    def _viewed(self, view: Callable[[Evaluation], Evaluation]) -> "Leaderboard":
        """A leaderboard that is scored afresh on a view of the board, or of each board of the suite."""
        if isinstance(self._source, Evaluation):
            return Leaderboard(view(self._source), self._folder)
        return Leaderboard(replace(self._source, boards=self._source.ask_each(view)), self._folder)

    def _item_list(self, options: ItemOptions, where: Mapping[str, Any] | None) -> ItemList:
        slices = {column: listed(values) for column, values in (where or {}).items()}
        return list_items(self._evaluation.scores, options, slices)


def _regrouped(board: Evaluation, regrouping: Regrouping, positive: Any) -> Evaluation:
    return board.regrouped(
        regrouping, None if positive is None else positive_category(regrouping.categories, positive)
    )
