"""A tree from an outline, in which each name stands further right than its group."""

import re
from collections.abc import Sequence

from taxoboard.readers import limits
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.taxonomy.tree import NodePath

_LINE = re.compile(r"([\s│├└─|`]*(?:[-*+]+ )?\s*)(\S.*?)[\s,;]*")


def from_text_outline(text: str, labels: LabelMatcher) -> list[NodePath] | None:
    """Lines may have bullets, or the strokes of the `tree` command. None if it is no outline."""
    lines = [match for line in text.split("\n") if (match := _LINE.fullmatch(line))]
    return _paths([(len(line[1].expandtabs()), line[2]) for line in lines], labels)


def from_table_outline(table: Table, labels: LabelMatcher) -> list[NodePath] | None:
    """A spreadsheet with one cell in each row."""
    rows = [[(place, cell) for place, cell in enumerate(row) if cell] for row in table.top(table.height)]
    return _paths([row[0] for row in rows], labels) if all(len(row) == 1 for row in rows) else None


def _paths(lines: Sequence[tuple[int, str]], labels: LabelMatcher) -> list[NodePath] | None:
    is_indented = len({indent for indent, _ in lines}) > 1
    if not is_indented or 2 * sum(labels.knows(name) for _, name in lines) < len(labels.categories):
        return None
    above: list[tuple[int, str]] = []
    paths = []
    for indent, name in lines:
        above = [*(each for each in above if each[0] < indent), (indent, name)]
        limits.check_count(len(above), limits.NESTING, "levels of nesting")
        paths.append(tuple(name for _, name in above))
    return paths
