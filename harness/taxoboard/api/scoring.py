"""From a board's folder to its ranking."""

from taxoboard.board import corrections
from taxoboard.board.facts import load_facts
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions import store
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.options import RankBy


def rank_folder(folder: BoardFolder, rank_by: RankBy | None) -> Ranking:
    benchmark, (valid, invalid), settings = folder.benchmark(), store.load_all(folder), folder.settings
    rank_by = rank_by or settings.rank_by
    ranking = Ranking(
        benchmark,
        valid,
        settings.title,
        rank_by,
        settings.description,
        settings.references,
        tuple(invalid),
        folder.share,
        public=Ranking(folder.benchmark("public"), valid, "", rank_by) if folder.share == "final" else None,
        takes_entries=True,
        corrected=corrections.tally(folder.record),
    )
    return ranking.with_facts(load_facts(folder.path))
