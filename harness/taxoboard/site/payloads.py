"""The standings, recalls and confusions as the site's scripts read them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from anytree import Node

from taxoboard.core.predictions import Submission
from taxoboard.core.splits import NTrain
from taxoboard.leaderboard.classsim import matrices
from taxoboard.leaderboard.entries import SIGNS, Entry
from taxoboard.leaderboard.history import history
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.slices import SliceScores
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.suite.ranking import SuiteRanking
from taxoboard.leaderboard.suite.standings import SuiteResult, SuiteStandings
from taxoboard.leaderboard.verdicts import INTERVAL_METHODS, RULES, difference_of, largest_lead, unit_of
from taxoboard.options import ClassSimKind
from taxoboard.publishing import Content
from taxoboard.site.pages import board_folder
from taxoboard.site.scripts import data_file, packed, packed_categories, script
from taxoboard.taxonomy.costs import MOST_PAIRS_OF_A_FAMILY


def board_script(
    ranking: Ranking, items: Mapping[str, Any], slices: Mapping[NTrain, Sequence[SliceScores]]
) -> bytes:
    hierarchy, categories = ranking.benchmark.hierarchy, ranking.benchmark.categories
    trees = ranking.benchmark.trees
    about = {
        "ids": categories.ids,
        "labels": categories.labels,
        "trees": [{"title": tree.title, "source": tree.source, "root": _node(tree.root)} for tree in trees],
        "costByEdges": hierarchy.cost_by_edges.tolist() if hierarchy else None,
        **items,
        "slices": [[*map(_slice, each)] for each in slices.values()],
        "siblingPairs": MOST_PAIRS_OF_A_FAMILY,
        "unit": unit_of(ranking.rank_by),
        "largestLead": min(largest_lead(ranking.rank_by), 1e300),
    }
    return script(
        "board", _common(ranking) | about | {"verdicts": RULES, "intervalMethods": INTERVAL_METHODS}
    )


def suite_script(ranking: SuiteRanking) -> bytes:
    boards = [{"name": name, "folder": board_folder(name)} for name in ranking.boards]
    return script("board", _common(ranking) | {"boards": boards})


def _common(ranking: Ranking | SuiteRanking) -> dict[str, Any]:
    return {
        "methods": [_method(each) for each in ranking.submissions],
        "signs": SIGNS,
        "measures": {key: _measure(each) for key, each in ranking.measures.items()},
        "rankBy": ranking.rank_by,
        "overallOnly": ranking.shown is not None,
        "share": ranking.share,
    }


def _slice(scores: SliceScores) -> dict[str, Any]:
    """Users' names are never the keys of an object, where `__proto__` would not be text."""
    rows = [
        {"method": name, "scores": row, "worst": scores.worst[name]} for name, row in scores.scores.items()
    ]
    return {"column": scores.column, "values": scores.values, "areNumbers": scores.are_numbers, "rows": rows}


def result_scripts(ranking: Ranking | SuiteRanking) -> dict[str, Content]:
    experiments: Sequence[Standings | SuiteStandings] = ranking.standings
    results = {f"results-{number}": _results(each) for number, each in enumerate(experiments)}
    return {f"data/{name}.js": partial(script, name, rows) for name, rows in results.items()}


def history_scripts(ranking: Ranking) -> dict[str, bytes]:
    """None until an attempt is on record."""
    if not ranking.contest or not any(each.is_recorded for each in ranking.contest.attempts):
        return {}
    frames = history(ranking, [each.n_train for each in ranking.standings]).values()
    return {f"data/history-{n}.js": script(f"history-{n}", each.to_dicts()) for n, each in enumerate(frames)}


def category_scripts(ranking: Ranking) -> dict[str, Content]:
    """A few files for each experiment, and one for each of its entries: none for a pair."""
    files: dict[str, Content] = {}

    for number, standings in enumerate(ranking.standings):
        files |= data_file(f"recalls-{number}", packed, standings.recalls, "<f8")
        files |= data_file(f"pairs-{number}", _pairs, standings)
        files |= data_file(f"confusions-{number}-mean", _confusions, standings, None)
        for place, entry in enumerate(standings.entries):
            files |= data_file(f"confusions-{number}-{place}", _confusions, standings, entry)
    return files


def _node(node: Node) -> Any:
    if node.is_leaf:
        return node.category
    return {"name": node.name, "category": node.category, "children": [*map(_node, node.children)]}


def _measure(measure: Measure) -> dict[str, Any]:
    return {key: getattr(measure, key) for key in ("title", "name", "needs", "better", "percent", "places")}


def _method(submission: Submission) -> dict[str, Any]:
    said = {key: getattr(submission, key) for key in ("name", "team", "url", "description")}
    return said | {key: list(getattr(submission, key).items()) for key in ("settings", "facts")}


def _results(standings: Standings | SuiteStandings) -> list[dict[str, Any]]:
    rivals = {each.name for each in standings.rivals} if isinstance(standings, Standings) else set()

    def lists(result: Result) -> dict[str, Any]:
        boards = list(result.boards.values()) if isinstance(result, SuiteResult) else None
        return {
            "marks": result.marks,
            "self_scored": result.self_scored,
            "is_rival": result.method in rivals,
            "facts": list(result.facts.items()),
            "boards": boards,
        }

    rows = [vars(result) | lists(result) for result in standings.results]
    if isinstance(standings, Standings) and standings.shown is None:
        for place, row in enumerate(rows):
            row["on_common"] = None if row["complete"] else _on_common(standings, place)
    return rows


def _on_common(standings: Standings, place: int) -> list[tuple[float | None, int | None]]:
    """An incomplete entry's lead on each other one, and the number of categories that both answered."""
    return [difference_of(standings, place, other) for other in range(len(standings.entries))]


def _pairs(standings: Standings) -> str:
    """Three figures for each pair of ranked entries, in the order (1, 0), (2, 0), (2, 1), (3, 0) …"""
    tests, below = standings.tests, np.tril_indices(len(standings.ranks), -1)
    return packed(
        np.column_stack([each[below] for each in (tests.half_width, tests.p_value, tests.p_holm)]), "<f8"
    )


def _confusions(standings: Standings, entry: Entry | None) -> dict[ClassSimKind, Any]:
    """Of one entry, or the mean of all."""
    payload = {}
    for kind, cells in matrices(standings, entry).items():
        payload[kind] = {
            "starts": packed(np.searchsorted(cells.row, np.arange(cells.categories + 1)), "<u4"),
            "columns": packed_categories(cells.column, cells.categories),
            "rates": packed(cells.value, "<f4"),
        }
    return payload
