"""facts.csv, in which the keeper of a board or a suite describes all its methods."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.files import write_atomically
from taxoboard.readers.facts import NAMES, read_facts

FACTS_FILE = "facts.csv"


def load_facts(folder: Path) -> dict[str, dict[str, str]]:
    return read_facts(folder / FACTS_FILE) if (folder / FACTS_FILE).exists() else {}


def add_facts(folder: Path, facts: Mapping[str, Mapping[str, str]]) -> None:
    """Those that are there stay, unless they are given again."""
    if any(key.casefold() in NAMES[0] for own in facts.values() for key in own):
        raise TaxoboardError("in a table, the column method names the entries. Call that fact otherwise.")
    kept = load_facts(folder)
    rows = [{"method": name, **kept.get(name, {}), **facts.get(name, {})} for name in {**kept, **facts}]
    if any(len(row) > 1 for row in rows):
        write_atomically(
            folder / FACTS_FILE, pl.DataFrame(rows, infer_schema_length=None).write_csv().encode()
        )
