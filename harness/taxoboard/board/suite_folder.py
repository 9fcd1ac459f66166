"""A suite's folder, which only lists boards."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Annotated

from pydantic import Field

from taxoboard.board import old_formats
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.check import Findings, check_board
from taxoboard.board.create.new_board import check_vacant
from taxoboard.board.facts_file import load_facts
from taxoboard.board.folder import BoardFolder, reopen
from taxoboard.board.schema import FORMAT, Name, Schema
from taxoboard.board.settings import SETTINGS_FILE, SUITE_FILE
from taxoboard.board.suite_entries import entries_of_suite
from taxoboard.core.dataset import Dataset
from taxoboard.core.relatedness import Relatedness, relatedness
from taxoboard.errors import Problems, TaxoboardError, count, naming, quote
from taxoboard.files import write_atomically
from taxoboard.options import check_one_measure
from taxoboard.readers.formats.yaml import dump


class SuiteSettings(Schema):
    """The whole of suite.yaml."""

    format: Annotated[int, Field(ge=2, le=FORMAT)]
    title: str
    description: str = ""
    related: bool | None = None
    """None leaves it to the boards' items."""
    boards: dict[Name, str]
    """Each board's name, and its folder from the suite's."""

    @property
    def declared_related(self) -> bool | None:
        """Whether the user said that the boards are related, or None if they said neither."""
        return None if old_formats.is_related_undecided(self.format, self.related) else self.related


def is_suite(path: Path) -> bool:
    return (path / SUITE_FILE).is_file()


def create_suite(path: Path, board_paths: Sequence[Path], title: str | None, *, related: bool | None) -> None:
    """Write suite.yaml for boards that can be ranked together. Each goes by its folder's name."""
    check_vacant(path)
    names = [board.resolve().name for board in board_paths]
    repeated = [name for name, uses in Counter(names).items() if uses > 1]
    if repeated:
        raise TaxoboardError(
            f"two boards are called {quote(repeated[0])}. Give each once, or rename a folder."
        )
    paths = dict(zip(names, board_paths, strict=True))
    settings = SuiteSettings.of(
        format=FORMAT,
        title=title or path.resolve().name,
        related=related,
        boards={name: way_to(board.resolve(), path.resolve()) for name, board in paths.items()},
    )
    _check_ranked_alike(_open_boards(paths, previous={}))
    write_atomically(path / SUITE_FILE, dump(settings.model_dump(mode="json", exclude_none=True)).encode())


def way_to(board: PurePath, suite: PurePath) -> str:
    """The path from a suite to a board: relative, so that both can move together, unless on two drives."""
    if board.drive != suite.drive:
        return board.as_posix()
    return Path(os.path.relpath(board, suite)).as_posix()


def read_suite(
    path: Path, previous: Mapping[str, BoardFolder]
) -> tuple[SuiteSettings, dict[str, BoardFolder]]:
    """A suite's settings, and its boards by name. The `previous` ones are kept unless they have changed."""
    if not is_suite(path):
        if (path / SETTINGS_FILE).is_file():
            raise TaxoboardError(
                f"{path} is one board, not a suite. `Board` opens a board, and `open_folder` either kind."
            )
        raise TaxoboardError(
            f"{path.absolute()} is not a suite: it has no {SUITE_FILE}. Make one with `taxoboard suite`."
        )
    settings = SuiteSettings.read(path / SUITE_FILE)
    paths = {name: path / way for name, way in settings.boards.items()}
    with naming(path / SUITE_FILE):
        return settings, _open_boards(paths, previous)


def _open_boards(paths: Mapping[str, Path], previous: Mapping[str, BoardFolder]) -> dict[str, BoardFolder]:
    if len(paths) < 2:
        raise TaxoboardError("a suite needs two boards or more.")
    problems = Problems()
    for name, path in paths.items():
        if not (path / SETTINGS_FILE).is_file():
            problems.add(f"the board {name} ({path}) is missing: there is no board.yaml.")
    problems.raise_any()

    boards = {name: reopen(path.resolve(), previous.get(name)) for name, path in paths.items()}
    _check_shared_n_train(boards)
    return boards


def _check_shared_n_train(boards: Mapping[str, BoardFolder]) -> None:
    n_trains = {name: list(board.visible.keys) for name, board in boards.items()}
    if set.intersection(*map(set, n_trains.values())):
        return
    phrases = []
    for name, sizes in n_trains.items():
        phrases.append(f"{name} has {', '.join(str(size or 'none') for size in sizes)}")
    raise TaxoboardError(f"the boards share no N_train: {'; '.join(phrases)}.")


def _check_ranked_alike(boards: Mapping[str, BoardFolder]) -> None:
    check_one_measure({name: board.settings.rank_by for name, board in boards.items()})


def relatedness_of(settings: SuiteSettings, boards: Mapping[str, BoardFolder]) -> Relatedness:
    """Whether the boards count as related, as they are now."""
    datasets = {}
    for name, board in boards.items():
        with naming(name):
            datasets[name] = _dataset_with_old_names(board)
    challenges = [name for name, board in boards.items() if board.hidden]
    return relatedness(datasets, settings.declared_related, secret=challenges)


def _dataset_with_old_names(board: BoardFolder) -> Dataset:
    """A board's items. Hidden ones have their old names and their labels if the key is at hand."""
    dataset = board.visible.dataset
    if not board.hidden:
        return dataset
    try:
        secrets = board.secrets
    except TaxoboardError:  # no key, or another board's: a suite can be made without it, though not scored
        return dataset
    ids = dataset.ids.replace(secrets["id"], secrets["original"])
    return replace(dataset, ids=ids, labels=board.labelling.labels)


def check_suite(path: Path, boards: Mapping[str, BoardFolder]) -> Findings:
    """Check the suite and each of its boards, and raise with every fault found."""
    problems = Problems()
    notes: list[str] = []
    with problems.collecting():
        _check_ranked_alike(boards)
        load_facts(path)
    for name, board in boards.items():
        with problems.collecting(), naming(name):
            notes += [f"{name}: {note}" for note in check_board(board).notes]
    problems.raise_any()

    methods = methods_of_suite(path, boards)
    summary = f"The suite is whole: {count(len(boards), 'board')}, {count(len(methods), 'method')}."
    return Findings(summary, (*notes, *notes_on_similar_names(methods)))


def methods_of_suite(path: Path, boards: Mapping[str, BoardFolder]) -> list[str]:
    """The names of the methods that entered any of the boards."""
    entries = entries_of_suite(path, {name: Referee(board) for name, board in boards.items()})
    return sorted({submission.name for own in entries.values() for submission in own.submissions.values()})


def notes_on_similar_names(methods: Iterable[str]) -> list[str]:
    """A note for each set of names that look like one method's, spelled differently on different boards."""
    spellings = defaultdict(list)
    for name in sorted(methods):
        spellings[re.sub(r"[\s_-]+", "", name.casefold())].append(name)
    return [
        f"{' and '.join(map(quote, names))} differ only in case or spacing, but count as different methods."
        for names in spellings.values()
        if len(names) > 1
    ]
