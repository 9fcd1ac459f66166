"""Puts merged entries on record with the times at which they came, and corrects a time that was wrong."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache

from taxoboard.board.challenge import git, github
from taxoboard.board.challenge.committed_entries import entry_at
from taxoboard.board.challenge.referee import Referee, Terms
from taxoboard.board.challenge.teams import TEAMS_FILE, TeamsFile
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SETTINGS_FILE, SUBMISSIONS, Settings
from taxoboard.board.submissions.store import load_submission
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt, now
from taxoboard.core.formatting import moment
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote


def accept(board: BoardFolder, time: datetime | None, methods: Sequence[str]) -> list[Attempt]:
    """Put on record the entries that are not, and return their attempts.

    With a `time`, the keeper vouches that some entries came then, and before any closing: the `methods`, or
    else those that are not on record, or else the one that is marked.
    """
    if time and time > now():
        raise TaxoboardError(f"{moment(time)} has not come yet.")
    if methods and not time:
        raise TaxoboardError("say when those entries came: give the time too.")
    with exclusively(board.path):
        referee = Referee(board)
        if not referee.is_challenge:
            return []
        vouched = _vouched_folders(referee, methods) if time else set()
        _take_times_from_github(referee)
        for folder in sorted(vouched):
            assert time is not None
            _correct_time(referee, folder, time)
        return referee.write_record()


def _vouched_folders(referee: Referee, methods: Sequence[str]) -> set[str]:
    """The folders of the entries that a time is given for."""
    last = {each.folder: each for each in referee.attempts if each.folder in referee.folders}
    if methods:
        return {_folder_named(normal_form(method), list(last.values()), referee) for method in methods}

    unrecorded = {attempt.folder: attempt for attempt in last.values() if not attempt.is_recorded}
    merged = {merge.folder for merge in git.merges(referee.board.path) if merge.is_after_record}
    if len(unrecorded.keys() & merged) > 1 and _repository(referee.board):
        doubtful = unrecorded  # as where the main branch is protected, and most have a time on GitHub
    elif unrecorded:
        return set(unrecorded)
    else:
        doubtful = {folder: attempt for folder, attempt in last.items() if attempt.breach}
    if len(doubtful) > 1:
        names = few([attempt.method for attempt in doubtful.values()], shown=10)
        raise TaxoboardError(f"name the entries that came then. It could be any of {names}.")
    return set(doubtful)


def _folder_named(name: str, attempts: Sequence[Attempt], referee: Referee) -> str:
    folders: dict[str, set[str]] = {}
    for attempt in attempts:
        with_team = f"{attempt.method} ({referee.team_name(attempt.team)})"
        for known in (attempt.method, with_team, attempt.folder):
            folders.setdefault(known, set()).add(attempt.folder)
    if name not in folders:
        raise TaxoboardError(f"no entry is called {quote(name)}.{did_you_mean(name, folders)}")
    if len(folders[name]) > 1:
        raise TaxoboardError(f"several teams have an entry {quote(name)}. Add the team's name in brackets.")
    return folders[name].pop()


def _correct_time(referee: Referee, folder: str, time: datetime) -> None:
    """Judge the last attempt in a folder again, as of another time."""
    *earlier, attempt = (each for each in referee.attempts if each.folder == folder)
    if earlier and time < earlier[-1].time:
        raise TaxoboardError(
            f"{quote(attempt.method)} cannot have come then: it replaces an entry of "
            f"{moment(earlier[-1].time)}."
        )
    manifest = load_submission(referee.board.path / SUBMISSIONS / folder, referee.board).manifest
    others = [each for each in referee.attempts if each is not attempt]
    terms = replace(referee.terms, time=time.replace(microsecond=0), is_closed=False)
    # Whoever sent it was checked when it came, by a token that may have been replaced since.
    is_checked = attempt.breach not in ("unsigned", "withdrawn")
    referee.amend(attempt, terms.judge(manifest, folder, others, "keeper" if is_checked else "merge"))


def _repository(board: BoardFolder) -> str | None:
    return github.repository_among([board.settings.repository or "", *git.remote_addresses(board.path)])


def _take_times_from_github(referee: Referee) -> None:
    """Replay the merges that are not on record, each as of its own time, rules and teams.

    So it makes no difference how much later this is done, nor whether the record of an earlier run was kept.
    """
    board = referee.board
    repository = _repository(board)
    merges = _unrecorded_merges(referee) if repository else []
    if repository is None or not merges:
        return
    merge_time = cache(lambda commit: github.merge_time(repository, commit))

    arriving_now = {entry.folder.name: entry.manifest for entry in referee.unrecorded_entries}
    marked_now = {each.folder: each for each in referee.attempts if not each.is_recorded}
    referee.forget_unrecorded()
    for merge in merges:
        entry = None
        with suppress(TaxoboardError):  # an entry that was invalid was no attempt
            entry = entry_at(board, merge.commit, merge.folder)
        if entry is None or not entry[0].predictions_sha256.startswith(merge.hash_start):
            continue
        manifest, files = entry
        same_folder = [each for each in referee.attempts if each.folder == merge.folder]
        if same_folder and same_folder[-1].predictions_sha256 == manifest.predictions_sha256:
            # The same predictions can only be added again after they were withdrawn.
            referee.amend(same_folder[-1], replace(same_folder[-1], is_withdrawn=True))
        terms = _terms_before(merge.commit, merge_time(merge.commit) or referee.time, referee)
        referee.add(terms.judge(manifest, merge.folder, referee.attempts, "merge"), files[manifest.data_file])
        if merge.folder in arriving_now and arriving_now[merge.folder].data_file == manifest.data_file:
            del arriving_now[merge.folder]

    for folder, manifest in arriving_now.items():  # copied in, and not committed
        terms = replace(referee.terms, is_closed=marked_now[folder].breach == "late")
        referee.add(terms.judge(manifest, folder, referee.attempts, "merge"))


def _unrecorded_merges(referee: Referee) -> list[git.Merge]:
    """The merges since the record was last committed that it lacks, and any others whose entries it lacks."""
    all_merges = git.merges(referee.board.path)
    last_merges = {merge.folder: merge for merge in all_merges}
    unrecorded_folders = {entry.folder.name for entry in referee.unrecorded_entries}
    hash_length = len(all_merges[0].hash_start) if all_merges else 0
    recorded = {(attempt.folder, attempt.predictions_sha256[:hash_length]) for attempt in referee.recorded}
    return [
        merge
        for merge in all_merges
        if (merge.is_after_record and (merge.folder, merge.hash_start) not in recorded)
        or (merge.folder in unrecorded_folders and merge is last_merges[merge.folder])
    ]


def _terms_before(commit: str, time: datetime, referee: Referee) -> Terms:
    """The rules and the teams that a commit was merged into."""
    path = referee.board.path
    revision = f"{commit}^"
    settings_file = git.file_at(path, revision, SETTINGS_FILE)
    if settings_file is None:  # the board's first commit
        return replace(referee.terms, time=time, is_closed=False)
    teams_file = git.file_at(path, revision, TEAMS_FILE)
    try:
        settings = Settings.parse(settings_file, SETTINGS_FILE)
        teams = () if teams_file is None else TeamsFile.parse(teams_file, TEAMS_FILE).teams
    except TaxoboardError:  # they were broken then, and have been mended
        settings = referee.board.settings.model_copy(update={"challenge": "open"})
        teams = tuple(referee.teams.values())
    return Terms(
        time, settings.rules, {team.filed_as: team for team in teams}, settings.challenge == "closed"
    )
