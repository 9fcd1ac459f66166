"""The entries of a suite's boards, named so that one team's method has one name on all of them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.stored_entries import Entries, load_entries, named_apart
from taxoboard.board.submissions import store
from taxoboard.board.submissions.manifest import About
from taxoboard.core.predictions import Invalid
from taxoboard.errors import naming, quote
from taxoboard.files import write_atomically
from taxoboard.readers.formats.text import parsing

_UNFINISHED = ".unfinished-{}.json"

Parts = Mapping[str, tuple[str, str]]
"""For each board, the folder of a method's entry and the SHA-256 of its new predictions."""


def entries_of_suite(path: Path, referees: Mapping[str, Referee]) -> dict[str, Entries]:
    """Each board's entries. Those of a submission that was cut short are invalid where they are still old."""
    loaded = {}
    for board, referee in referees.items():
        with naming(board):
            loaded[board] = load_entries(referee)
    for note in sorted(path.glob(_UNFINISHED.format("*"))):
        for board, folder in _stale_parts(_read_parts(note), referees).items():
            stale = loaded[board].submissions.pop(folder, None)
            if stale is not None:
                problem = f"{quote(stale.name)} was being replaced when that was cut short. Submit it again."
                loaded[board].invalid.append(Invalid(folder, problem))

    teams_by_name = defaultdict(set)
    for board, entries in loaded.items():
        for submission in entries.submissions.values():
            # Where anyone may name any team, to name none is no other team.
            if submission.team or referees[board].teams:
                teams_by_name[submission.name].add(submission.team)
    shared = {name for name, teams in teams_by_name.items() if len(teams) > 1}
    return {
        board: Entries(named_apart(own.submissions, shared), own.invalid) for board, own in loaded.items()
    }


@contextmanager
def replacing(path: Path, about: About, parts: Parts) -> Iterator[None]:
    """Keep a note in the suite's folder while a method's parts are stored, and after, if some are not."""
    note = path / _UNFINISHED.format(store.owned_folder(about.team, about.name))
    earlier = _read_parts(note) if note.exists() else {}
    write_atomically(note, json.dumps({**earlier, **parts}).encode())
    yield
    if earlier.keys() <= parts.keys():
        note.unlink(missing_ok=True)


def _read_parts(note: Path) -> Parts:
    with naming(note), parsing("JSON", "Remove it, and submit that method again."):
        return {board: (folder, sha256) for board, (folder, sha256) in json.loads(note.read_bytes()).items()}


def _stale_parts(parts: Parts, referees: Mapping[str, Referee]) -> dict[str, str]:
    """The folder on each board that lacks its new predictions, if some other board has its own."""
    known = {board: part for board, part in parts.items() if board in referees}
    stale = {
        board: folder
        for board, (folder, sha256) in known.items()
        if not store.holds_only(referees[board].board.path, folder, sha256)
    }
    return stale if len(stale) < len(known) else {}
