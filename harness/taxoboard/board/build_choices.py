"""How a board's site was last built, so that a plain `build` makes the same kind of site again.

The choices are kept for each destination and audience apart, so that none spreads to a site that it was not
made for. They stay on this machine, since they name its folders.
"""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from taxoboard.board.settings import SCRATCH
from taxoboard.errors import TaxoboardError
from taxoboard.files import write_atomically

CHOICES_FILE = f"{SCRATCH}/builds.json"


class BuildChoices(BaseModel, frozen=True):
    """What was asked for, where None is nothing."""

    images: Path | None = None
    items: bool | None = None


_BY_DESTINATION = TypeAdapter(dict[str, BuildChoices])


class LastBuild:
    """The choices of the last build into one folder."""

    def __init__(self, board: Path, out: Path, audience: str) -> None:
        self._path = board / CHOICES_FILE
        self._key = f"{audience} {out.resolve()}"

    def completed(self, images: str | Path | Literal[False] | None, items: bool | None) -> BuildChoices:
        """What is asked for now, with the last choice of whatever is not. `images=False` asks for none."""
        last = self._read().get(self._key, BuildChoices())
        if images is None and last.images is not None and not last.images.is_dir():
            raise TaxoboardError(
                f"the site was last built with the images in {last.images}, which is gone. "
                "Give --images anew, or --no-images."
            )
        folder = Path(images).resolve() if images else None
        return BuildChoices(
            images=last.images if images is None else folder, items=last.items if items is None else items
        )

    def keep(self, choices: BuildChoices) -> None:
        kept = self._read()
        if choices != kept.get(self._key, BuildChoices()):
            with suppress(OSError):  # a board that may only be read can still be built elsewhere
                write_atomically(self._path.with_name(".gitignore"), b"*\n")  # a suite has no rule of its own
                write_atomically(self._path, _BY_DESTINATION.dump_json(kept | {self._key: choices}))

    def _read(self) -> dict[str, BuildChoices]:
        try:
            return _BY_DESTINATION.validate_json(self._path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return {}
