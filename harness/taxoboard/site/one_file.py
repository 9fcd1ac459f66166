"""The report: one file to send or to print, with no script and nothing to fetch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from taxoboard.core.names import printable
from taxoboard.export import styles
from taxoboard.export.displays import Display
from taxoboard.export.findings import standings_finding
from taxoboard.export.tables.comparison_tables import pair_tables
from taxoboard.export.tables.score_tables import StandingsLayout, score_tables
from taxoboard.export.tables.text_table import TextTable
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.standings import Standings
from taxoboard.options import ErrorBar
from taxoboard.publication import published_scores
from taxoboard.site.pages import templates

MAIN_PLOTS = (
    "scores",
    "critical-difference",
    "learning-curves",
    "roc",
    "precision-recall",
    "categories",
    "confusions",
    "reliability",
    "runs",
    "slices",
    "tree",
)
MOST_FOR_ALL_PAIRS = 6
MOST_VERDICTS = 20


def leaderboard_page(
    source: Evaluation | Combination, columns: Sequence[str], error_bar: ErrorBar | None, n_train: int | None
) -> str:
    """The standings, verdicts and main plots, as far as the public may see them."""
    if isinstance(source, Evaluation):
        source = source.counted
    published = published_scores(source, "public")
    scores = published.scores.at(n_train)
    if not scores.tables:
        return _page(scores.full_title, styles.to_html([], scores.notes or ["No submissions yet."]))

    largest = scores.tables[-1]
    summary = [standings_finding(largest, scores.measure)]
    if published.is_overall:
        summary.append("The challenge is open, so there are overall figures only, from its public share.")
    tables = score_tables(replace(scores, tables=[largest]), columns, error_bar)
    smaller = score_tables(replace(scores, tables=scores.tables[-2::-1]), columns, error_bar)
    pictures: Mapping[str, str] = {}
    if isinstance(largest, Standings):
        from taxoboard.export.figures.pictures import pictures_of
        from taxoboard.export.figures.subject import Subject

        tables += _verdict_tables(largest)
        pictures = pictures_of(Subject(source, largest), MAIN_PLOTS, "svg")
    measures = StandingsLayout(scores, largest, columns).measures
    return _page(
        scores.full_title,
        styles.to_html(tables, summary),
        description=printable(scores.description),
        pictures=pictures,
        appendix=styles.to_html(smaller),
        terms={measure.title: measure.meaning for measure in measures.values() if measure.meaning},
    )


def _verdict_tables(standings: Standings) -> list[TextTable]:
    """The tests of all pairs or, where those are too many to read, of the leader and each that follows."""
    ranked = list(standings.ranks)
    if len(ranked) <= MOST_FOR_ALL_PAIRS:
        return pair_tables([standings.verdict(a, b) for a, b in combinations(ranked, 2)])
    (table,) = pair_tables([standings.verdict(ranked[0], other) for other in ranked[1:]])
    return [replace(table, caption=f"{table.caption}: the leader against the others").head(MOST_VERDICTS)]


def display_page(display: Display) -> str:
    """Any other result."""
    title = display.tables[0].caption if display.tables else "Results"
    return _page(title, styles.to_html(display.tables, display.summary) + "".join(display.pictures("svg")))


def _page(title: str, body: str, **parts: object) -> str:
    return templates().get_template("report.html").render(title=printable(title), body=body, **parts)
