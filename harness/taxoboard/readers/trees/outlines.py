"""A tree from an outline, in which each name stands further right than its group."""

import re
from collections.abc import Sequence

from taxoboard.readers import limits
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.taxonomy.tree import NodePath

_LINE = re.compile(r"([\s│├└─|`]*(?:[-*+#]+ )?\s*)(\S.*?)[\s,;]*")


def from_lines(text: str, labels: LabelMatcher) -> list[NodePath] | None:
    """An outline with spaces, bullets, headings or the strokes of `tree`; or a whole path on each line."""
    lines = [match for line in text.split("\n") if (match := _LINE.fullmatch(line))]
    steps = ([line[2]] if labels.knows(line[2]) else re.split(r"/|=?>|::", line[2]) for line in lines)
    paths = [path for each in steps if (path := tuple(filter(None, map(str.strip, each))))]
    if 2 * sum(_is_whole_path(path, labels) for path in paths) > len(labels.categories):
        return paths
    # A heading stands to the left of any indent.
    indents = [line[1].count("#") - 10 if "#" in line[1] else len(line[1].expandtabs()) for line in lines]
    return _paths([(indent, line[2]) for indent, line in zip(indents, lines, strict=True)], labels)


def _is_whole_path(path: NodePath, labels: LabelMatcher) -> bool:
    """In a table's row, the first step would hold another cell too."""
    is_row = re.search(r"[,;|\t]", path[0]) or path[0].startswith(f"{path[-1]} ")
    return len(path) > 1 and labels.knows(path[-1]) and not is_row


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
