"""A table as a terminal, Markdown or a notebook shows it. Users' text stays text in each."""

import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import TextIO

from rich.box import SIMPLE_HEAD
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from taxoboard.core.names import printable
from taxoboard.export.tables.text_table import Cell, TextTable

MOST_ROWS_FITTED = 1000
"""rich fits a table to the terminal, which is slow. A longer one is only padded."""


def print_tables(
    tables: Iterable[TextTable], summary: Sequence[str] = (), file: TextIO | None = None
) -> None:
    """Print the summary's lines and then the tables, by default to standard output."""
    console = Console(file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)
    if not console.file.isatty():  # a file or a pipe has no width to fit
        console.width = 1000
    for line in summary:
        console.print(printable(line))
    for index, table in enumerate(tables):
        if index or summary:
            console.print()
        console.print(Text(table.caption, "bold"))
        if len(table.rows) > MOST_ROWS_FITTED:
            console.file.write(_padded(table))
        elif table.rows:
            console.print(_fitted(table))
        if table.note:
            console.print(Text(table.note, "dim"))


def to_text(tables: Iterable[TextTable], summary: Sequence[str] = ()) -> str:
    """What `print_tables` would write to a file."""
    text = io.StringIO()
    print_tables(tables, summary, text)
    return text.getvalue().rstrip()


def _fitted(table: TextTable) -> Table:
    grid = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title, align in zip(table.titles, table.aligns, strict=True):
        grid.add_column(Text(title), justify=align, overflow="fold")
    for row in table.rows:
        grid.add_row(*(Text(cell.text, "bold" if cell.best else "") for cell in row))
    return grid


def _padded(table: TextTable) -> str:
    columns = []
    for title, align, cells in zip(table.titles, table.aligns, zip(*table.rows, strict=True), strict=True):
        texts = [cell.text for cell in cells]
        # A long table repeats most of its texts. Some letters are two cells wide.
        widths = {text: cell_len(text) for text in {title, *texts}}
        column_width = max(widths.values())
        pad = str.ljust if align == "left" else str.rjust
        padded = {text: pad(text, column_width + len(text) - width) for text, width in widths.items()}
        columns.append([padded[title], "─" * column_width, *(padded[text] for text in texts)])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def to_html(tables: Iterable[TextTable], summary: Iterable[str] = ()) -> str:
    """The summary's lines as paragraphs, and then the tables."""
    paragraphs = [f"<p>{escape(printable(line))}</p>" for line in summary]
    return "\n".join([*paragraphs, *map(_html_table, tables)])


def _html_table(table: TextTable) -> str:
    def line(tag: str, cells: Iterable[Cell]) -> str:
        parts = []
        for cell, align in zip(cells, table.aligns, strict=True):
            text = f"<b>{escape(cell.text)}</b>" if cell.best else escape(cell.text)
            unbroken = "; white-space: nowrap" if tag == "td" and align == "right" else ""
            parts.append(f'<{tag} class="{align}" style="text-align: {align}{unbroken}">{text}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    blocks = [f'<p class="caption"><b>{escape(table.caption)}</b></p>']
    if table.rows:
        head = line("th", map(Cell, table.titles))
        body = "".join(line("td", row) for row in table.rows)
        blocks.append(
            f'<div class="table" tabindex="0"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'
        )
    if table.note:
        blocks.append(f"<p><small>{escape(table.note)}</small></p>")
    return "".join(blocks)


def to_markdown(tables: Iterable[TextTable], summary: Iterable[str] = ()) -> str:
    """The summary's lines as paragraphs, and then the tables."""
    paragraphs = [f"{_markdown(line)}\n" for line in summary]
    return "\n".join([*paragraphs, *map(_markdown_table, tables)])


def _markdown_table(table: TextTable) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    blocks = [f"### {_markdown(table.caption)}"]
    if table.rows:
        lines = [line(map(_markdown, table.titles))]
        lines.append(line(":--" if align == "left" else "--:" for align in table.aligns))
        for row in table.rows:
            lines.append(
                line(f"**{_markdown(cell.text)}**" if cell.best else _markdown(cell.text) for cell in row)
            )
        blocks.append("\n".join(lines))
    if table.note:
        blocks.append(_markdown(table.note))
    return "\n\n".join(blocks) + "\n"


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#~&$])", r"\\\1", " ".join(printable(text).split()))
