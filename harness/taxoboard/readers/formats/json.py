"""JSON, or JSON Lines: either is often saved with the other's ending."""

import json
from typing import Any

from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.formats.documents import Document, Pairs
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.text import decode, parsing


def load(file: File) -> list[Part]:
    text = decode(file.read())
    with parsing("JSON"):
        try:
            return [Part(Document(_parse(text)))]
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records.append(_parse(line) if line.strip() else Pairs())
        except json.JSONDecodeError as error:
            raise TaxoboardError(f"line {number} is not JSON: {error.msg}.") from None
    return [Part(Document(records))]


def _parse(text: str) -> Any:
    """Numbers stay text, as they do in every other table."""
    try:
        return json.loads(text, object_pairs_hook=Pairs, parse_int=str, parse_float=str, parse_constant=str)
    except RecursionError:
        raise TaxoboardError(f"it is over the limit of {limits.NESTING} levels of nesting.") from None
