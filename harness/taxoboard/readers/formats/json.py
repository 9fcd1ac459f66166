"""JSON, or JSON Lines: either is often saved with the other's ending."""

import json
from typing import Any

from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.formats.documents import Document, Pairs
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.text import decode, parsing


def load(file: File) -> list[Part]:
    """The document in a JSON file, or the list of the records in a JSON Lines file."""
    text = decode(file.read())
    with parsing("JSON"):
        try:
            return [Part(Document(_parse(text)))]
        except json.JSONDecodeError as error:
            has_more_values = error.msg == "Extra data"
            if not has_more_values:
                raise
    return [Part(Document(_parse_lines(text)))]


def _parse_lines(text: str) -> list[Any]:
    """The record on each line. A blank line gives an empty one, so that rows keep their numbers."""
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records.append(_parse(line) if line.strip() else Pairs())
        except json.JSONDecodeError as error:
            raise TaxoboardError(f"line {number} is not JSON: {error.msg}.") from None
    return records


def _parse(text: str) -> Any:
    """One JSON value. Its numbers stay text, as they do in every other table."""
    try:
        return json.loads(text, object_pairs_hook=Pairs, parse_int=str, parse_float=str, parse_constant=str)
    except RecursionError:
        raise TaxoboardError(f"it is over the limit of {limits.NESTING} levels of nesting.") from None
