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
    """The one tree in a Newick file."""
    return [Part(parse_newick(decode(file.read())))]


def is_newick(data: bytes) -> bool:
    """Whether a file is in Newick, whatever its ending."""
    return data.lstrip().startswith(b"(") and data.rstrip().endswith(b";")


def parse_newick(text: str) -> Document:
    """A tree as nested data, in which each group's name maps to a list of its members."""
    import newick

    _check_nesting(text)
    with parsing("Newick"):
        trees = newick.loads(text.strip(), strip_comments=True)
        if len(trees) != 1:
            raise TaxoboardError(f"it holds {len(trees)} trees. Keep one in each file.")
        return Document(_members(trees))


def _check_nesting(text: str) -> None:
    depth = 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        limits.check_nesting(depth)


def _members(siblings: Sequence[Any]) -> list[Any]:
    uses = Counter(node.name for node in siblings)
    members: list[Any] = []
    for place, node in enumerate(siblings, 1):
        name = node.unquoted_name or "group"
        if node.is_leaf:
            members.append(name)
            continue
        # Groups without names, or with equal support values for names, are still different nodes.
        if not node.name or uses[node.name] > 1:
            name = f"{name} {place}"
        members.append(Pairs([(name, _members(node.descendants))]))
    return members
