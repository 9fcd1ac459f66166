"""Scored methods, and every way to look at them."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from taxoboard.api.arguments import keywords, listed
from taxoboard.core.defaults import SIMILAR_ABOVE
from taxoboard.core.predictions import Invalid
from taxoboard.errors import TaxoboardError, few, warn
from taxoboard.export import data, styles
from taxoboard.export.tables.scores import ScoreTable, board_table
from taxoboard.export.tables.text_table import TextTable
from taxoboard.leaderboard.categories import by_category
from taxoboard.leaderboard.classsim import ClassSim, classsim_of, matrices
from taxoboard.leaderboard.comparison import Comparison, compare
from taxoboard.leaderboard.history import chosen_n_train, history, team_standings
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.ranking import Ranking, document_of
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.scope import Audience, Scope, as_published
from taxoboard.leaderboard.suite.ranking import SuiteRanking
from taxoboard.leaderboard.suite.standings import SuiteStandings
from taxoboard.leaderboard.suite.verdicts import compare_on_suite, judge_suite
from taxoboard.leaderboard.verdicts import Verdict, judge
from taxoboard.options import ClassSimKind, ErrorBar, ItemOptions

if TYPE_CHECKING:
    from taxoboard.board.folder import BoardFolder
    from taxoboard.leaderboard.items import ItemList


class Leaderboard:
    """What `evaluate` and `Board.score` return. Keep one to ask many questions without scoring again.

    It has a `title`, and a `share`: "public" or "final" where the labels are hidden, and otherwise None.
    """

    def __init__(
        self,
        ranking: Ranking | SuiteRanking,
        folders: "Mapping[str, BoardFolder] | None" = None,
        home: Path = Path(),
    ) -> None:
        self._ranking, self._folders, self._home = ranking, folders or {}, home
        self.title, self.share = ranking.title, ranking.share

    @property
    def invalid(self) -> tuple[Invalid, ...]:
        """The stored submissions that could not be scored."""
        return self._ranking.invalid

    @property
    def results(self) -> tuple[Result, ...]:
        """By N_train, then by rank."""
        return self._ranking.results

    @property
    def notes(self) -> list[str]:
        """What a reader should know of a slice: that it lacks categories, or has few items."""
        return self._ranking.all_notes

    @property
    def boards(self) -> "dict[str, Leaderboard]":
        """Of a suite, each board's own leaderboard. A single board has none."""
        boards = self._ranking.boards if isinstance(self._ranking, SuiteRanking) else {}
        folders = self._folders
        return {name: Leaderboard(x, {"": folders[name]}, folders[name].path) for name, x in boards.items()}

    def where(self, slices: Mapping[str, Any]) -> "Leaderboard":
        """The same methods on some of the items, scored as if those were all.

        Args:
            slices: For each column, a value or a list of them. An item must fit every column.

        >>> leaderboard.where({"light": "day"}).results[0].accuracy
        1.0
        """
        ranking = self._ranking
        for column, values in slices.items():
            ranking = ranking.narrowed(column, listed(values))
        return Leaderboard(ranking, self._folders, self._home)

    def by(self, column: str) -> "dict[str, Leaderboard]":
        """A leaderboard for each value of the slice `column`.

        >>> list(leaderboard.by("light"))
        ['day', 'night']
        """
        return {value: self.where({column: value}) for value in self._ranking.slice_values(column)}

    def pairs(self) -> list[Verdict]:
        """The paired test of every two ranked methods, the higher first."""
        return [
            judge_suite(each, *pair) if isinstance(each, SuiteStandings) else judge(each, *pair)
            for each in self._ranking.standings
            for pair in combinations(range(len(each.ranks)), 2)
        ]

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
        standings, (first, second) = self._ranking.find([a, b], n_train)
        if isinstance(standings, SuiteStandings):
            return compare_on_suite(standings, first, second)
        return compare(standings, first, second, depth)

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
        standings, found = self._board.find([] if method is None else [method], n_train)
        kinds = matrices(standings, standings.entries[found[0]] if found else None)
        if (kind := kind or list(kinds)[-1]) not in kinds:
            raise TaxoboardError(
                "one-vs-rest ClassSim needs a method whose scores were submitted with --kind one-vs-rest."
            )
        result = classsim_of(standings, method, kind, kinds[kind], threshold)
        if images is None:
            return result
        from taxoboard.methods.parametric_distance import parametric_neighbours

        nearest = parametric_neighbours(
            self._board.benchmark.shown(), partial(self._images, "", Path(images))
        )
        return replace(result, parametric=nearest)

    def by_category(self, method: str, *, n_train: int | None = None) -> pl.DataFrame:
        """Each category's precision, recall, F1 and support, as means over the trials or runs.

        Args:
            method: A method's name.
            n_train: The experiment; by default the largest that it entered.

        >>> leaderboard.by_category("forest").select("category", "precision", "recall").row(0)
        ('cat', 1.0, 0.5)
        """
        standings, (place,) = self._board.find([method], n_train)
        return by_category(standings.entries[place])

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
        return item_list(self, **keywords(locals())).frame()

    def history(self, *, n_train: int | None = None) -> pl.DataFrame:
        """A challenge's attempts in order of time, each with its public score and the best so far.

        Args:
            n_train: The experiment; by default the largest entered.

        >>> leaderboard.history().columns[:3]
        ['time', 'team', 'method']
        """
        chosen = chosen_n_train(self._board, n_train)
        return history(self._board, [chosen])[chosen]

    def teams(self, *, n_train: int | None = None) -> pl.DataFrame:
        """A row for each team, with its rank, its best entry's scores and its attempts, as for grading.

        Args:
            n_train: The experiment; by default the largest entered.

        >>> leaderboard.teams().columns[:2]
        ['team', 'rank']
        """
        return team_standings(self._board, chosen_n_train(self._board, n_train))

    def to_dict(self) -> dict[str, Any]:
        """What `score --format json` prints."""
        return document_of(self._ranking)

    def to_frame(self) -> pl.DataFrame:
        """A row for each result, with the columns of `score --format csv`. `.to_pandas()` converts it.

        >>> leaderboard.to_frame().select("method", "accuracy").rows()
        [('network', 1.0), ('forest', 0.75)]
        """
        frame = pl.DataFrame(data.result_records(self.results), infer_schema_length=None, strict=False)
        return frame.with_columns(pl.col(pl.Null).cast(pl.Float64))

    def to_latex(self, columns: Sequence[str] | None = None, error_bar: ErrorBar | None = None) -> str:
        """The standings for a paper, with the best in bold. It needs the booktabs package.

        Args:
            columns: The measures to show, by their keys in the JSON; by default, the main ones.
            error_bar: What follows ±, as the caption says: "sd" or "sem" over runs or trials, or the
                half-width of the 95% "interval". By default "sd" over runs, and "sem" over trials.

        >>> r"\\textbf{100.00\\%}" in leaderboard.to_latex(columns=["item_accuracy"])
        True
        """
        return styles.to_latex(score_tables(self, columns, error_bar))

    def to_markdown(self, columns: Sequence[str] | None = None, error_bar: ErrorBar | None = None) -> str:
        """The same as `to_latex(columns, error_bar)`, in Markdown."""
        return styles.to_markdown(score_tables(self, columns, error_bar))

    def __repr__(self) -> str:
        styles.print_tables(score_tables(self), file=(text := io.StringIO()))
        return text.getvalue().rstrip() or f"{self.title}: no submissions yet."

    def _repr_html_(self) -> str | None:
        return styles.to_html(score_tables(self)) or None

    def build(
        self,
        out: str | Path | None = None,
        *,
        images: str | Path | None = None,
        items: bool | None = None,
        private: bool = False,
        uploads: bool = False,
    ) -> Path:
        """Write the static site, and return its first page. An open challenge's has overall figures only.

        Args:
            out: The folder to write; by default reports/site, in the board or else the current folder.
            images: The items' image folder, to add thumbnails. For a suite, it holds a folder for each board.
            items: Whether to add the Items page, which publishes test labels and every method's answers. By
                default it comes with `images`, unless the labels are hidden. An open challenge has none.
            private: Show everything, for the organiser alone. It goes by default in private/site.
            uploads: Add the form for uploads, which works where `taxoboard serve` serves the site.

        >>> leaderboard.build("site").name
        'index.html'
        """
        folder = Path(out or self._home / ("private" if private else "reports") / "site")
        return build_for(
            self, folder, "organiser" if private else "server" if uploads else "public", images, items
        )

    def figures(
        self, out: str | Path | None = None, *, methods: Sequence[str] = (), n_train: int | None = None
    ) -> list[Path]:
        """Write figures for a paper as SVG, PDF and PNG, and return their files.

        Args:
            out: The folder to write; by default reports/figures, as for `build`.
            methods: The heat maps are of the first and the scatter of the first two; by default, the leaders.
            n_train: The experiment; by default the largest entered.

        >>> leaderboard.figures("figures", methods=["forest"])[0].name
        'confusions.svg'
        """
        from taxoboard.export.figures.files import write_figures

        return write_figures(
            self._ranking, Path(out or self._home / "reports" / "figures"), listed(methods), n_train
        )

    @property
    def _board(self) -> Ranking:
        if isinstance(self._ranking, SuiteRanking):
            raise TaxoboardError(
                f"a suite has no categories, items or attempts. Ask one of {few(list(self._ranking.boards))}."
            )
        return self._ranking

    def _images(self, board: str, folder: Path, ids: list[str]) -> list[Path]:
        return self._folders[board].image_paths(folder, ids) if self._folders else [folder / x for x in ids]


def build_for(
    leaderboard: Leaderboard,
    out: Path,
    audience: Audience,
    images: str | Path | None = None,
    items: bool | None = None,
) -> Path:
    from taxoboard.site.build import build_site

    ranking, scopes = leaderboard._ranking, {}
    boards = ranking.boards if isinstance(ranking, SuiteRanking) else {"": ranking}
    boards = {name: x if audience == "organiser" else as_published(x) for name, x in boards.items()}
    for name, board in boards.items():
        has_images = images and (not name or Path(images, name).is_dir())
        find = partial(leaderboard._images, name, Path(images or "", name)) if has_images else None
        scopes[name] = Scope.of(board, audience, find, items)
    return build_site(
        replace(ranking, boards=boards) if isinstance(ranking, SuiteRanking) else boards[""], out, scopes
    )


def score_tables(
    leaderboard: Leaderboard, columns: Sequence[str] | None = None, error_bar: ErrorBar | None = None
) -> list[TextTable]:
    ranking = leaderboard._ranking
    tables = [ScoreTable(ranking, each, listed(columns), error_bar).as_text() for each in ranking.standings]
    if isinstance(ranking, SuiteRanking) and not columns:
        tables += map(board_table, ranking.standings)
    return tables


def item_list(leaderboard: Leaderboard, where: Mapping[str, Any] | None, **given: Any) -> "ItemList":
    from taxoboard.leaderboard.items import list_items

    given |= {key: listed(given[key]) for key in ("category", "predicted", "right", "wrong", "methods")}
    slices = {column: listed(values) for column, values in (where or {}).items()}
    found = list_items(leaderboard._board, ItemOptions(**given), slices)
    if found.options.suspects and found.scores.weakness:
        warn(found.scores.weakness)
    return found


def ranking_measure(leaderboard: Leaderboard) -> tuple[str, Measure]:
    return leaderboard._ranking.rank_by, leaderboard._ranking.measures[leaderboard._ranking.rank_by]
