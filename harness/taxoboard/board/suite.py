"""A suite's folder, which only lists boards."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Annotated

from pydantic import Field

from taxoboard.board.create.new_board import check_vacant
from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import FORMAT, Name, Schema
from taxoboard.board.settings import SETTINGS_FILE, SUITE_FILE
from taxoboard.errors import TaxoboardError, naming, quote
from taxoboard.files import write_atomically
from taxoboard.options import check_one_measure
from taxoboard.readers.formats.yaml import dump


class SuiteSettings(Schema):
    format: Annotated[int, Field(ge=2, le=FORMAT)]
    title: str
    description: str = ""
    related: bool = False
    boards: dict[Name, str]
    """Each board's name, and its folder from the suite's."""


def create_suite(path: Path, boards: Sequence[Path], title: str | None, *, related: bool) -> None:
    check_vacant(path, ())
    names = [board.resolve().name for board in boards]
    if twice := [name for name, uses in Counter(names).items() if uses > 1]:
        raise TaxoboardError(f"two boards are called {quote(twice[0])}. Give each once, or rename a folder.")
    places = (way_to(board.resolve(), path.resolve()) for board in boards)
    about = {"title": title or path.resolve().name, "boards": dict(zip(names, places, strict=True))}
    settings = SuiteSettings.of(format=FORMAT, related=related, **about)
    folders = open_boards(dict(zip(names, boards, strict=True)), {})
    check_one_measure({name: each.settings.rank_by for name, each in folders.items()})
    write_atomically(path / SUITE_FILE, dump(settings.model_dump(mode="json")).encode())


def way_to(board: PurePath, suite: PurePath) -> str:
    """Relative, so that both can move together, unless Windows has them on two drives."""
    return (Path(os.path.relpath(board, suite)) if board.drive == suite.drive else board).as_posix()


def read_suite(path: Path, known: Mapping[str, BoardFolder]) -> tuple[SuiteSettings, dict[str, BoardFolder]]:
    """The `known` boards are kept, with what they have read, unless they have changed."""
    settings = SuiteSettings.read(path / SUITE_FILE)
    with naming(path / SUITE_FILE):
        return settings, open_boards({name: path / place for name, place in settings.boards.items()}, known)


def open_boards(paths: Mapping[str, Path], known: Mapping[str, BoardFolder]) -> dict[str, BoardFolder]:
    if len(paths) < 2:
        raise TaxoboardError("a suite needs two boards or more.")
    if absent := [f"{name} ({path})" for name, path in paths.items() if not (path / SETTINGS_FILE).is_file()]:
        raise TaxoboardError(*(f"the board {each} is missing: there is no board.yaml." for each in absent))
    folders = {name: BoardFolder(path.resolve()) for name, path in paths.items()}
    folders |= {
        name: old for name, old in known.items() if name in folders and old.state == folders[name].state
    }
    sizes = {name: list(each.visible.keys) for name, each in folders.items()}
    if not set.intersection(*map(set, sizes.values())):
        listed = (f"{name} has {', '.join(str(n or 'none') for n in own)}" for name, own in sizes.items())
        raise TaxoboardError(f"the boards share no N_train: {'; '.join(listed)}.")
    return folders
