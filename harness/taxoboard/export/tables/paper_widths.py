"""How much room a table takes on paper, as far as that can be told without setting it."""

import textwrap
from collections.abc import Iterable, Sequence

from taxoboard.export.tables.text_table import Cell, TextTable

# In points. The text of LaTeX's own article class is as narrow as any that is common.
COLUMN_WIDTH = 225
TEXT_WIDTH = 345
WIDEST_CELL = 115
GAP = 6
SCRIPT_SIZE = 0.94
"""How wide text is in \\scriptsize, beside \\footnotesize."""


def fits_the_page(table: TextTable) -> bool:
    """Whether it is narrow enough, with its headings in several lines and in the smaller type."""
    return SCRIPT_SIZE * width_of(table, wrapped=True) <= TEXT_WIDTH


def heading_lines(title: str, cells: Sequence[Cell]) -> list[str]:
    """A heading in lines that are about as long as the cells below."""
    longest = max(8, *(len(cell.text) for cell in cells))
    return textwrap.wrap(title, longest, break_long_words=False) or [""]


def width_of(table: TextTable, *, wrapped: bool) -> float:
    """About how many points a table takes in \\footnotesize, with its headings `wrapped` or not."""
    width = -GAP if table.rows else 0.0
    for title, cells in zip(table.titles, zip(*table.rows, strict=True), strict=False):
        headings = heading_lines(title, cells) if wrapped else [title]
        width += GAP + max(min(widest(cells), WIDEST_CELL), *map(_text_width, headings))
    return width


def widest(cells: Iterable[Cell]) -> float:
    return max(_text_width(cell.text) * (1.15 if cell.best else 1) for cell in cells)


def _text_width(text: str) -> float:
    """In Computer Modern of 8 points, which is wider than the other usual faces."""
    narrow = sum(letter in " .,:;'()-fijlrt" for letter in text)
    wide = sum(letter.isupper() or letter in "mw%±&" for letter in text)
    return 2.8 * narrow + 6.7 * wide + 4.3 * (len(text) - narrow - wide)
