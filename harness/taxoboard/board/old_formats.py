"""All that is known of earlier formats. They are read as they are, and never written.

docs/storage.md says what each format added.
"""

import re
from dataclasses import replace
from pathlib import Path

from taxoboard.benchmark import Benchmark
from taxoboard.board.protocol_files import fingerprint
from taxoboard.board.schema import FORMAT
from taxoboard.board.settings import SETTINGS_FILE, Settings
from taxoboard.core.categories import Categories
from taxoboard.readers.formats.text import decode, read_bytes

PUBLIC_KEY_IN_FORMAT_2 = "token_hash"
"""What teams.yaml called a team's `public_key`."""


def first_release_fingerprint(benchmark: Benchmark) -> str:
    """The fingerprint of the splits as version 1.0 may have made it.

    It could take a short list's UTF-8 for Windows-1252, and hashed the categories' ids as it misread them.
    """
    misread_ids = [
        category.encode().decode("cp1252", errors="replace").strip() for category in benchmark.categories.ids
    ]
    dataset = replace(benchmark.dataset, categories=Categories.of(misread_ids))
    return fingerprint(dataset, benchmark.experiments)


def is_related_undecided(suite_format: int, related: bool | None) -> bool:
    """Whether this is the `related: false` that version 1.1 wrote wherever the user said nothing."""
    return suite_format == 2 and related is False


def shut_out_first_release(board: Path, settings: Settings) -> dict[str, bytes]:
    """board.yaml marked with the current format if it is of format 1, and otherwise no file.

    It is written with a dropped item or a team, which version 1.0 would pass over in silence.
    """
    if settings.format > 1:
        return {}
    text = decode(read_bytes(board / SETTINGS_FILE))
    return {SETTINGS_FILE: re.sub(r"(?m)^format\s*:.*$", f"format: {FORMAT}", text).encode()}
