"""Newick, in which biologists write trees."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.formats.documents import Document, Pairs
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.text import decode, parsing


def load(file: File) -> list[Part]:
    import newick

    text, depth = decode(file.read()), 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        limits.check_count(depth, limits.NESTING, "levels of nesting")
    with parsing("Newick"):
        trees = newick.loads(text.strip(), strip_comments=True)
        if len(trees) != 1:
            raise TaxoboardError(f"it holds {len(trees)} trees. Keep one in each file.")
        return [Part(Document(_nested(trees)))]


def _nested(siblings: Sequence[Any]) -> list[Any]:
    # Groups without names, or with equal support values for names, are still different nodes.
    uses, members = Counter(node.name for node in siblings), list[Any]()
    for place, node in enumerate(siblings, 1):
        name = node.unquoted_name or "group"
        unique = name if node.name and uses[node.name] < 2 else f"{name} {place}"
        members.append(name if node.is_leaf else Pairs([(unique, _nested(node.descendants))]))
    return members
