"""Data as scripts, since a page opened from disk may load those but may not fetch JSON."""

import json
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from taxoboard.core.arrays import Array
from taxoboard.generated_files import Content


def script(name: str, value: Any) -> bytes:
    """A script that hands the value to the page."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return f'Data.receive("{name}", {text});\n'.encode()


def data_file(name: str, make: Callable[..., Any], *arguments: Any) -> dict[str, Content]:
    """The script of `make(*arguments)`, which is made only when its turn comes to be written."""
    return {f"data/{name}.js": lambda: script(name, make(*arguments))}


def packed(values: Array, dtype: str) -> str:
    """A long array, as base64 of its little-endian bytes."""
    return b64encode(values.astype(dtype).tobytes()).decode()


def packed_categories(values: Array, categories: int) -> str:
    """Positions among so many categories, in as few bytes as the page expects."""
    return packed(values, "<i2" if categories < 2**15 else "<i4")
