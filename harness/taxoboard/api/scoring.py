"""From a board's folder to its ranking."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from taxoboard.api.leaderboard import Leaderboard
from taxoboard.board import correction_record
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.workflow import WHEELS
from taxoboard.board.entries import load_entries, predictions_of
from taxoboard.board.facts_file import load_facts
from taxoboard.board.folder import BoardFolder
from taxoboard.board.suite_folder import SuiteSettings
from taxoboard.errors import naming
from taxoboard.leaderboard.contest import Contest
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.suite.ranking import SuiteRanking
from taxoboard.options import RankBy


def rank_folder(folder: BoardFolder, rank_by: RankBy | None) -> Ranking:
    benchmark, referee, settings = folder.benchmark(), Referee(folder), folder.settings
    entries, rank_by = load_entries(referee), rank_by or settings.rank_by
    valid = list(entries.submissions.values())
    contest = Contest(
        settings,
        list(referee.teams),
        referee.final_entries,
        referee.attempts if referee.is_challenge else [],
        partial(predictions_of, folder),
        {each.name for each in entries.submissions},
        has_tool=any(folder.path.glob(WHEELS)),
    )
    public = None
    if folder.share == "final":
        public = Ranking(folder.benchmark("public"), valid, "", settings.rank_by)
    ranking = Ranking(
        benchmark,
        valid,
        settings.title,
        rank_by,
        settings.description,
        settings.references,
        tuple(entries.invalid),
        folder.share,
        public,
        contest,
        corrected=correction_record.tally(folder.record),
    )
    if public and referee.final_entries:
        ranking = ranking.with_finalists(referee.final_entries)
    # The finalists are chosen by the board's own measure, whichever ranks them now.
    ranking = replace(ranking, public=public and replace(public, rank_by=rank_by))
    return ranking.with_facts(load_facts(folder.path))


def score_board(folder: BoardFolder, rank_by: RankBy | None) -> Leaderboard:
    """The leaderboard of a board as it is now."""
    return Leaderboard(rank_folder(folder, rank_by), {"": folder}, folder.path)


def score_suite(
    path: Path, settings: SuiteSettings, folders: Mapping[str, BoardFolder], rank_by: RankBy | None
) -> Leaderboard:
    """The leaderboard of a suite as it is now."""
    facts = load_facts(path)
    rankings = {}
    for name, folder in folders.items():
        with naming(name):
            rankings[name] = rank_folder(folder, rank_by).with_facts(facts)
    ranking = SuiteRanking(rankings, settings.title, settings.description, settings.related)
    return Leaderboard(ranking, folders, path)
