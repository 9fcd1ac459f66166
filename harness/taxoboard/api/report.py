"""What each command prints, in any of its formats."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import polars as pl

from taxoboard.api.leaderboard import Leaderboard
from taxoboard.api.relabelling import Relabelling
from taxoboard.core.displays import Displayed
from taxoboard.core.formatting import JSON_FORMAT, at_n_train
from taxoboard.export import data, latex, styles
from taxoboard.export.data import Record
from taxoboard.export.displays import Display, Pictures, classsim_display, comparison_display, no_pictures
from taxoboard.export.findings import classsim_finding, standings_finding
from taxoboard.export.tables.challenge_tables import history_table, team_table
from taxoboard.export.tables.classsim_tables import classsim_tables
from taxoboard.export.tables.comparison_tables import comparison_summary, comparison_tables, pair_tables
from taxoboard.export.tables.item_tables import correction_table, item_document, item_table
from taxoboard.export.tables.level_tables import level_tables
from taxoboard.export.tables.paper_tables import paper_tables
from taxoboard.export.tables.score_tables import category_table, score_tables
from taxoboard.export.tables.text_table import TextTable
from taxoboard.leaderboard.comparison import Comparison, SuiteComparison
from taxoboard.leaderboard.lookalikes import ClassSim
from taxoboard.options import ErrorBar, ItemOptions
from taxoboard.taxonomy.regrouping import tree_named


@dataclass(frozen=True, repr=False)
class Report(Displayed):
    """What a command prints. Each class method makes one command's, which is worked out when it is shown.

    >>> Report.pairs(leaderboard).to_csv().splitlines()[1].split(",")[:2]
    ['network', 'forest']
    """

    _document: Callable[[], Mapping[str, Any]]
    _records: Callable[[], Iterable[Record] | pl.DataFrame]
    _tables: Callable[[], Sequence[TextTable]]
    _summary: Sequence[str] = ()
    """The sentences that come before the tables."""
    _header: Sequence[str] = ()
    """The columns of a CSV file that has no records."""
    notes: Sequence[str] = ()
    """What a reader should know before trusting the figures. Every format but CSV has them."""
    _finding: Callable[[], Sequence[str]] = tuple
    """What a terminal and a page say first, and a paper does not."""
    _paper_tables: Callable[[], Sequence[TextTable]] | None = None
    """Those for LaTeX, if they are others."""
    _pictures: Pictures = no_pictures
    _page: Callable[[], str] | None = None
    """Its HTML, if that has more than its tables and pictures."""

    def to_json(self) -> str:
        """The report as JSON, with fractions at full precision."""
        return data.to_json(self._document())

    def to_csv(self) -> str:
        """The report's main table as CSV, with fractions at full precision."""
        return data.to_csv(self._records(), self._header)

    def to_markdown(self) -> str:
        """The report's sentences and tables in Markdown."""
        return styles.to_markdown(self._tables(), self._summary)

    def to_latex(self, *, caption: str | None = None, label: str | None = None) -> str:
        """The report in LaTeX, which needs the booktabs package. The keywords are for its first table."""
        return latex.to_latex((self._paper_tables or self._tables)(), self._summary, caption, label)

    def to_html(self) -> str:
        """The report as one page, which has no script and fetches nothing."""
        from taxoboard.site.one_file import display_page

        return self._page() if self._page else display_page(self._display())

    def print(self) -> None:
        """Print the report's sentences and tables, fitted to the terminal."""
        display = self._display()
        styles.print_tables(display.tables, display.summary)

    def _display(self) -> Display:
        return Display([*self._finding(), *self._summary], self._tables(), self._pictures)

    @classmethod
    def standings(
        cls,
        leaderboard: Leaderboard,
        columns: Sequence[str] = (),
        error_bar: ErrorBar | None = None,
        n_train: int | None = None,
    ) -> Self:
        """The report of `score`. The other arguments are as for `Leaderboard.to_latex`."""
        scores = leaderboard._scores.at(n_train)
        return cls(
            scores.to_dict,
            lambda: data.result_records(scores.results, columns),
            partial(score_tables, scores, columns, error_bar),
            _summary=() if scores.tables else scores.notes or ["No submissions yet."],
            _header=data.result_header(scores, columns),
            notes=scores.notes,
            _finding=lambda: [standings_finding(table, scores.measure) for table in scores.tables[-1:]],
            _paper_tables=partial(paper_tables, scores, columns, error_bar),
            _page=partial(leaderboard.to_html, columns=columns, error_bar=error_bar, n_train=n_train),
        )

    @classmethod
    def slices(
        cls, leaderboard: Leaderboard, by: str, columns: Sequence[str] = (), error_bar: ErrorBar | None = None
    ) -> Self:
        """The report of `score --by`: the standings at each value of the slice column `by`."""
        whole = leaderboard._scores
        slices = {value: sliced._scores for value, sliced in leaderboard.by(by).items()}
        notes = [f"{by} {value}: {note}" for value, scores in slices.items() for note in scores.notes]
        # A slice with no table has nowhere else to say why.
        unscored = [
            f"{by} {value}: {note}"
            for value, scores in slices.items()
            if not scores.tables
            for note in scores.notes
        ]

        def document() -> dict[str, Any]:
            return whole.heading() | {
                "results": [
                    {"slice": value, **result.to_dict()}
                    for value, scores in slices.items()
                    for result in scores.results
                ],
                "invalid": [vars(invalid) for invalid in whole.invalid],
                "by": by,
                "notes": notes,
            }

        def records() -> list[Record]:
            values = [value for value, scores in slices.items() for _ in scores.results]
            results = [result for scores in slices.values() for result in scores.results]
            flat = data.result_records(results, columns)
            return [{"slice": value, **record} for value, record in zip(values, flat, strict=True)]

        def tables() -> list[TextTable]:
            return [table for scores in slices.values() for table in score_tables(scores, columns, error_bar)]

        def for_a_paper() -> list[TextTable]:
            return [table for scores in slices.values() for table in paper_tables(scores, columns, error_bar)]

        header = ["slice", *data.result_header(whole, columns)]
        return cls(
            document,
            records,
            tables,
            _summary=unscored,
            _header=header,
            notes=notes,
            _paper_tables=for_a_paper,
        )

    @classmethod
    def levels(cls, leaderboard: Leaderboard, tree: str | None = None) -> Self:
        """The report of `score --by-level`, for the tree of that title or else the first."""
        title = tree_named(leaderboard._evaluation.benchmark.trees, tree).title
        levels = leaderboard.by_level(tree=tree)
        scores = leaderboard._scores
        return cls(
            lambda: scores.heading() | {"tree": title, "levels": levels.to_dicts()},
            lambda: levels,
            partial(level_tables, levels, scores, title),
            _summary=() if levels.height else ["No submission can be scored at other levels."],
        )

    @classmethod
    def pairs(cls, leaderboard: Leaderboard) -> Self:
        """The report of `score --pairs`."""
        verdicts = leaderboard.pairs()

        def records() -> list[Record]:
            return [verdict.to_dict() for verdict in verdicts]

        return cls(
            lambda: {"format": JSON_FORMAT, "pairs": records()},
            records,
            partial(pair_tables, verdicts),
            _header=data.verdict_header(),
        )

    @classmethod
    def comparison(cls, comparison: Comparison, top: int | None = None) -> Self:
        """The report of `compare`. With `top`, its table has only so many categories each way."""

        def records() -> list[Record]:
            if isinstance(comparison, SuiteComparison):
                return [{"board": name} | verdict.to_dict() for name, verdict in comparison.boards.items()]
            return [{"category": row.category, "name": row.name} | vars(row) for row in comparison.categories]

        tables = partial(comparison_tables, comparison, top)
        return cls(
            comparison.to_dict,
            records,
            tables,
            comparison_summary(comparison),
            _pictures=lambda image_format: comparison_display(comparison).pictures(image_format),
        )

    @classmethod
    def categories(cls, leaderboard: Leaderboard, method: str, n_train: int | None = None) -> Self:
        """The report of `categories`."""
        figures = leaderboard.by_category(method, n_train=n_train)
        scores = leaderboard._scores
        standings = scores.table_with([scores.method_named(method)], n_train)
        n_train = standings.n_train
        table = partial(
            category_table, caption=f"{method} by category{at_n_train(n_train)}", notes=standings.notes
        )

        def document() -> dict[str, Any]:
            categories = figures.to_dicts()
            for category in categories:
                interval = (category.pop("recall_interval_low"), category.pop("recall_interval_high"))
                category["recall_interval"] = None if None in interval else interval
            heading = {
                "format": JSON_FORMAT,
                "method": method,
                "n_train": n_train,
                "groups": standings.groups,
            }
            return heading | {"categories": categories}

        return cls(document, lambda: figures, lambda: [table(figures)], notes=standings.notes)

    @classmethod
    def classsim(cls, similar: ClassSim, top: int | None = None) -> Self:
        """The report of `classsim`. With `top`, its tables have only so many categories."""
        return cls(
            similar.to_dict,
            lambda: map(vars, similar.pairs),
            partial(classsim_tables, similar, top),
            _header=("a", "b", "classsim"),
            _finding=lambda: [classsim_finding(similar)],
            _pictures=lambda image_format: classsim_display(similar).pictures(image_format),
        )

    @classmethod
    def items(
        cls, leaderboard: Leaderboard, options: ItemOptions, where: Mapping[str, Any] | None = None
    ) -> Self:
        """The report of `items`. The `options` hold the keywords of `Leaderboard.items`."""
        listed = leaderboard._item_list(options, where)
        return cls(
            partial(item_document, listed, leaderboard.share),
            listed.frame,
            lambda: [item_table(listed, leaderboard._scores)],
        )

    @classmethod
    def history(cls, leaderboard: Leaderboard, n_train: int | None = None) -> Self:
        """The report of `history`."""
        scores = leaderboard._counted_scores
        heading = {"share": scores.share, "rank_by": scores.rank_by}
        table = partial(history_table, scores=scores)
        return cls._of_frame(leaderboard.history(n_train=n_train), heading, "attempts", table)

    @classmethod
    def teams(cls, leaderboard: Leaderboard, n_train: int | None = None) -> Self:
        """The report of `team list`."""
        scores = leaderboard._counted_scores
        heading = {"share": scores.share, "rank_by": scores.rank_by}
        table = partial(team_table, scores=scores)
        return cls._of_frame(leaderboard.teams(n_train=n_train), heading, "teams", table)

    @classmethod
    def relabelling(cls, relabelling: Relabelling) -> Self:
        """The report of `relabel`."""
        return cls(
            relabelling.to_dict, lambda: relabelling.moves, lambda: relabelling._tables, relabelling._summary
        )

    @classmethod
    def corrections(cls, record: pl.DataFrame) -> Self:
        """The report of `corrections`, given the `record` that `Board.corrections` returns."""
        return cls._of_frame(record, {}, "corrections", correction_table)

    @classmethod
    def _of_frame(
        cls,
        frame: pl.DataFrame,
        heading: Mapping[str, Any],
        key: str,
        table: Callable[[pl.DataFrame], TextTable],
    ) -> Self:
        """A report of one frame, whose rows follow the `heading` in the JSON, under the `key`."""
        return cls(
            lambda: {"format": JSON_FORMAT, **heading, key: frame.to_dicts()},
            lambda: frame,
            lambda: [table(frame)],
        )
