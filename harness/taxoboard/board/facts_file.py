"""facts.csv, in which the keeper of a board or a suite describes all its methods."""

from pathlib import Path
from typing import Any

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.files import write_atomically
from taxoboard.readers.fact_tables import NAMES, read_facts, warn_of_strays

FACTS_FILE = "facts.csv"


def load_facts(folder: Path) -> dict[str, dict[str, str]]:
    """Each method's facts, by its name."""
    path = folder / FACTS_FILE
    return read_facts(path) if path.exists() else {}


def add_facts(folder: Path, table: Any, methods: list[str]) -> int:
    """Store the facts in a user's table, and return how many methods it describes.

    Stored facts stay, unless they are given again. A row for none of the entered `methods` is warned of.
    """
    new_facts = read_facts(table)
    warn_of_strays(new_facts, methods)
    if any(key.casefold() in NAMES[0] for facts in new_facts.values() for key in facts):
        raise TaxoboardError("in a table, the column method names the entries. Call that fact otherwise.")

    all_facts = load_facts(folder)
    for method, facts in new_facts.items():
        all_facts[method] = all_facts.get(method, {}) | facts
    if any(all_facts.values()):
        rows = [{"method": method, **facts} for method, facts in all_facts.items()]
        text = pl.DataFrame(rows, infer_schema_length=None).write_csv()
        write_atomically(folder / FACTS_FILE, text.encode())
    return len(new_facts)
