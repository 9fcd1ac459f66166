"""A tree from an outline, in which each name stands further right than its group."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from taxoboard.readers import limits
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.taxonomy.tree import NodePath

_LINE = re.compile(r"(?P<margin>[\s│├└─|`]*(?:[-*+#]+ )?\s*)(?P<name>\S.*?)[\s,;]*")
_PATH_SEPARATOR = r"/|=?>|::"
_HEADING_LEVELS = 10


class OutlineEntry(NamedTuple):
    """A name, and how far to the right it stands."""

    indent: int
    name: str


def from_lines(text: str, labels: LabelMatcher) -> list[NodePath] | None:
    """The paths in an outline, or in a text with a whole path on each line. None if it is neither.

    An outline may have spaces, bullets, headings or the strokes of `tree`.
    """
    matches = filter(None, map(_LINE.fullmatch, text.split("\n")))
    entries = [OutlineEntry(_indent(match["margin"]), match["name"]) for match in matches]
    paths = list(filter(None, (_steps(entry.name, labels) for entry in entries)))
    if 2 * sum(_is_whole_path(path, labels) for path in paths) > len(labels.categories):
        return paths
    return _outline_paths(entries, labels)


def from_table_outline(table: Table, labels: LabelMatcher) -> list[NodePath] | None:
    """The paths in a spreadsheet with one cell in each row. None if it is not one."""
    entries = []
    for row in table.top(table.height):
        filled = [OutlineEntry(column, cell) for column, cell in enumerate(row) if cell]
        if len(filled) != 1:
            return None
        entries += filled
    return _outline_paths(entries, labels)


def _indent(margin: str) -> int:
    """How far to the right a margin puts its name. A heading stands to the left of any indent."""
    if "#" in margin:
        return margin.count("#") - _HEADING_LEVELS
    return len(margin.expandtabs())


def _steps(line: str, labels: LabelMatcher) -> NodePath:
    """A line as a path. A category's own name is never cut."""
    steps = [line] if labels.knows(line) else re.split(_PATH_SEPARATOR, line)
    return tuple(filter(None, map(str.strip, steps)))


def _is_whole_path(path: NodePath, labels: LabelMatcher) -> bool:
    """Whether a path leads to a category. In a table's row, the first step would hold another cell too."""
    is_row = re.search(r"[,;|\t]", path[0]) or path[0].startswith(f"{path[-1]} ")
    return len(path) > 1 and labels.knows(path[-1]) and not is_row


def _outline_paths(entries: Sequence[OutlineEntry], labels: LabelMatcher) -> list[NodePath] | None:
    """Each entry's path. None unless some are indented, and they name half of the categories."""
    is_indented = len({entry.indent for entry in entries}) > 1
    if not is_indented or 2 * sum(labels.knows(entry.name) for entry in entries) < len(labels.categories):
        return None
    branch: list[OutlineEntry] = []
    paths = []
    for entry in entries:
        while branch and branch[-1].indent >= entry.indent:
            branch.pop()
        branch.append(entry)
        limits.check_nesting(len(branch))
        paths.append(tuple(step.name for step in branch))
    return paths
