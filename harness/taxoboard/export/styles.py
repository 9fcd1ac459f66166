"""A table as a terminal, Markdown, LaTeX or a notebook shows it. Users' text stays text in each."""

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
        console.print(line)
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


def to_html(tables: Iterable[TextTable]) -> str:
    """The tables for a notebook."""
    return "\n".join(map(_html_table, tables))


def _html_table(table: TextTable) -> str:
    def line(tag: str, cells: Iterable[Cell]) -> str:
        parts = []
        for cell, align in zip(cells, table.aligns, strict=True):
            text = f"<b>{escape(cell.text)}</b>" if cell.best else escape(cell.text)
            parts.append(f'<{tag} style="text-align: {align}">{text}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    head = line("th", map(Cell, table.titles))
    body = "".join(line("td", row) for row in table.rows)
    # The classes keep a notebook from reading a name with dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(table.caption)}</b></p>'
        f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
        f"<p><small>{escape(table.note)}</small></p></div>"
    )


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
    return re.sub(r"([\\`*_\[\]<>|#~&$])", r"\\\1", " ".join(text.split()))


def to_latex(tables: Iterable[TextTable], summary: Iterable[str] = ()) -> str:
    """The summary's lines as paragraphs, and then the tables, which need the booktabs package."""
    paragraphs = [f"{_latex(line)}\n" for line in summary]
    return "\n".join([*paragraphs, *map(_latex_table, tables)])


def _latex_table(table: TextTable) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"    {' & '.join(cells)} \\\\"

    rows = [
        line(rf"\textbf{{{_latex(cell.text)}}}" if cell.best else _latex(cell.text) for cell in row)
        for row in table.rows
    ]
    caption = f"{table.caption}. {table.note}".strip()
    lines = [r"\begin{table}", r"  \centering\footnotesize", rf"  \caption{{{_latex(caption)}}}"]
    if rows:
        lines += [rf"  \begin{{tabular}}{{{''.join(align[0] for align in table.aligns)}}}", r"    \toprule"]
        lines += [line(map(_latex, table.titles)), r"    \midrule", *rows]
        lines += [r"    \bottomrule", r"  \end{tabular}"]
    return "\n".join([*lines, r"\end{table}", ""])


_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After \\ or a rule, a bare [ or * would be read as an argument.
        **{sign: f"{{{sign}}}" for sign in "[]*`"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "−": "$-$",
        "–": r"\textendash{}",
    }
)


def _latex(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", " ".join(text.split()).translate(_LATEX))
