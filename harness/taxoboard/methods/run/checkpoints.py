"""The finished splits of unfinished runs."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from taxoboard.files import write_atomically
from taxoboard.methods.run.jobs import Outcome


@dataclass(frozen=True)
class Checkpoints:
    folder: Path

    def save(self, outcome: Outcome) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, predictions=outcome.predictions, learned=json.dumps(outcome.learned))
        write_atomically(self._path(outcome.key), buffer.getvalue(), durable=False)

    def load(self, key: str) -> Outcome | None:
        """Return a job's outcome, or None if it is absent or damaged and must be worked out again."""
        try:
            with self._path(key).open("rb") as file, np.load(file) as stored:
                return Outcome(key, stored["predictions"], json.loads(stored["learned"].item()))
        except (OSError, ValueError, EOFError, KeyError, BadZipFile):
            return None

    def discard(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.npz"
