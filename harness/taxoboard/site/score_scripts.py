"""A board and its results, as the site's scripts read them.

Users' names are never the keys of an object, where `__proto__` would not be text.
"""

from collections.abc import Sequence
from typing import Any

from anytree import Node

from taxoboard.core.arrays import TIE
from taxoboard.core.predictions import Submission
from taxoboard.export.data import result_records, to_csv
from taxoboard.export.tables.score_tables import usual_error_bar
from taxoboard.generated_files import Content
from taxoboard.leaderboard.entries import SIGNS
from taxoboard.leaderboard.levels import LevelStandings
from taxoboard.leaderboard.measures import Measure, ranking_first
from taxoboard.leaderboard.results import SuiteResult
from taxoboard.leaderboard.scores import ScoreTable
from taxoboard.leaderboard.slice_scores import SliceScores
from taxoboard.leaderboard.verdicts import INTERVAL_METHODS
from taxoboard.publication import Publication
from taxoboard.site.data_scripts import data_file, script
from taxoboard.site.pages import board_folder


def board_script(site: Publication) -> bytes:
    """What every page knows."""
    scores = site.scores
    board: dict[str, Any] = {
        "methods": [_method(submission) for submission in scores.submissions],
        "signs": SIGNS,
        "measures": {
            key: _measure(measure) for key, measure in ranking_first(scores.measures, scores.rank_by).items()
        },
        "rankBy": scores.rank_by,
        "overallOnly": site.is_overall,
        "share": scores.share,
        "tie": TIE,
        "intervalMethods": INTERVAL_METHODS,
    }
    if site.boards:
        board["boards"] = [{"name": name, "folder": board_folder(name)} for name in site.boards]
        board["alike"] = [alike._asdict() for alike in site.alike.values()]
    if site.categories is not None:
        trees = site.hierarchy.trees if site.hierarchy else ()
        board |= {
            "ids": site.categories.ids,
            "labels": site.categories.labels,
            "trees": [{"title": tree.title, "root": _node(tree.root)} for tree in trees],
            "costByEdges": site.hierarchy.cost_by_edges.tolist() if site.hierarchy else None,
            "levels": [
                {"depth": level.depth, "name": level.name, "categories": level.categories}
                for level in site.levels
            ],
            "galleries": list(site.galleries),
            "hasPictures": site.find_images is not None,
            "slices": [[_slice(column) for column in columns] for columns in site.slices.values()],
        }
    return script("board", board)


def result_scripts(site: Publication) -> dict[str, Content]:
    """The results of each experiment."""
    files: dict[str, Content] = {}
    for number in range(len(site.scores.tables)):
        files |= data_file(f"results-{number}", _results, site, number)
        files |= data_file(f"csv-{number}", _csv_lines, site.scores.tables[number])
    return files


def _csv_lines(table: ScoreTable) -> list[str]:
    """The header, and a line for each result. No cell of a result spans lines."""
    return to_csv(result_records(table.results)).removesuffix("\n").split("\n")


def level_scripts(site: Publication) -> dict[str, Content]:
    """For each experiment, the standings at each level in a file of their own, and all accuracies in one."""
    files: dict[str, Content] = {}
    for number, table in enumerate(site.scores.tables if site.levels else ()):
        files |= data_file(f"levels-{number}", _accuracies_by_level, site.levels, table)
        for level in site.levels:
            files |= data_file(f"level-{number}-{level.depth}", _level, level, table)
    return files


def _accuracies_by_level(levels: Sequence[LevelStandings], table: ScoreTable) -> list[list[float | None]]:
    """For each method, its accuracy at each level."""
    accuracies = [{row.method: row.accuracy for row in level.rows.get(table.n_train, ())} for level in levels]
    return [[of_level.get(method) for of_level in accuracies] for method in table.names]


def _level(level: LevelStandings, table: ScoreTable) -> dict[str, Any]:
    return {
        "rankBy": level.rank_by,
        "headline": level.headlines.get(table.n_train),
        "rows": [vars(row) for row in level.rows.get(table.n_train, ())],
    }


def history_scripts(site: Publication) -> dict[str, bytes]:
    """The attempts, with their scores in each experiment."""
    return {
        f"data/history-{number}.js": script(f"history-{number}", attempts.to_dicts())
        for number, attempts in enumerate(site.history.values())
    }


def _results(site: Publication, number: int) -> list[dict[str, Any]]:
    rows = []
    table = site.scores.tables[number]
    error_bar = usual_error_bar(table.results)
    for result in table.results:
        row = result.to_dict()
        row["ranking_bar"] = table.spread(result.method, result.rank_by, error_bar)
        row["marks"] = result.marks
        row["self_scored"] = result.self_scored
        row["facts"] = list(result.facts.items())
        if isinstance(result, SuiteResult):
            row["boards"] = list(result.boards.values())
        if site.standings is not None:
            row["is_rival"] = site.standings[number].entry_of[result.method].is_rival
            row["repeats"] = site.standings[number].repeats(result.method)
        rows.append(row)
    return rows


def _method(submission: Submission) -> dict[str, Any]:
    return {
        "name": submission.name,
        "team": submission.team,
        "url": submission.url,
        "description": submission.description,
        "settings": list(submission.settings.items()),
        "facts": list(submission.facts.items()),
    }


def _measure(measure: Measure) -> dict[str, Any]:
    return {
        key: getattr(measure, key)
        for key in ("title", "name", "meaning", "lead_suffix", "better", "percent", "places")
    }


def _node(node: Node) -> Any:
    if node.is_leaf:
        return node.category
    return {
        "name": node.name,
        "category": node.category,
        "children": [_node(child) for child in node.children],
    }


def _slice(column: SliceScores) -> dict[str, Any]:
    rows = [
        {"method": method, "scores": scores, "worst": column.worst(method), "best": column.best(method)}
        for method, scores in column.scores.items()
    ]
    return {"column": column.column, "values": column.values, "areOrdered": column.are_ordered, "rows": rows}
