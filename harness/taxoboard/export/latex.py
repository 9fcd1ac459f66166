"""Tables in LaTeX that fit the page, and need only the booktabs package. Users' text stays text."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from taxoboard.core.formatting import ADVICE_ON_GROUPS, ADVICE_ON_TOP
from taxoboard.core.names import printable
from taxoboard.errors import TaxoboardError, quote
from taxoboard.export.tables.paper_widths import (
    COLUMN_WIDTH,
    GAP,
    TEXT_WIDTH,
    WIDEST_CELL,
    fits_the_page,
    heading_lines,
    widest,
    width_of,
)
from taxoboard.export.tables.text_table import Cell, TextTable

LINES_ON_A_PAGE = 46
LINES_OF_HEADINGS = 4


def to_latex(
    tables: Iterable[TextTable],
    summary: Iterable[str] = (),
    caption: str | None = None,
    label: str | None = None,
) -> str:
    """The summary's lines as paragraphs, and then the tables. The `caption` and `label` are the first's."""
    if label is not None and not re.fullmatch(r"[A-Za-z0-9:._/+ -]+", label):
        raise TaxoboardError(f"{quote(label)} will not do as a label. Use letters, digits and :._/+- alone.")
    parts = [f"{escaped(line)}\n" for line in summary]
    for table in tables:
        parts += _floats(table, caption, label)
        caption = label = None
    return "\n".join(parts)


def _floats(table: TextTable, caption: str | None, label: str | None) -> list[str]:
    """One float, or several if the table is longer than a page."""
    width = width_of(table, wrapped=False)
    environment = "table" if width <= COLUMN_WIDTH else "table*"
    is_tight = width > TEXT_WIDTH
    size = r"\scriptsize" if width_of(table, wrapped=is_tight) > TEXT_WIDTH else r"\footnotesize"
    note = table.note.replace(ADVICE_ON_TOP, "").replace(ADVICE_ON_GROUPS, "")
    title = caption or ": ".join(filter(None, [table.caption, table.subject]))
    if caption and table.subject:
        note = f"The scores are {table.subject}. {note}".strip()

    floats = []
    for number, page in enumerate(_pages(table)):
        lines = [rf"\centering{size}\setlength{{\tabcolsep}}{{{GAP // 2}pt}}"]
        if number:  # a second caption would take the next number
            lines.append(rf"\tablename~\thetable: {escaped(title.rstrip('.'))} (continued)")
        else:
            heading = caption or f"{title}. {note}".strip()
            lines.append(rf"\caption{{{escaped(heading)}}}")
            if label:
                lines.append(rf"\label{{{label}}}")
        for block in page:
            lines += [r"\par\medskip", *_tabular(block, wrapped=is_tight)]
        if caption and note and not number:
            lines.append(rf"\par\smallskip {escaped(note)}")
        body = textwrap.indent("\n".join(lines), "  ")
        floats.append(f"\\begin{{{environment}}}\n{body}\n\\end{{{environment}}}\n")
    return floats


def _pages(table: TextTable) -> list[list[TextTable]]:
    """The parts of the table on each page. One that is too wide has blocks, each with some of the columns."""
    pages: list[list[TextTable]] = [[]]
    for block in _blocks(table) if table.rows else ():
        parts = math.ceil(_lines(block) / LINES_ON_A_PAGE)
        rows = math.ceil(len(block.rows) / parts)
        for start in range(0, len(block.rows), rows):
            part = _rows_of(block, start, rows)
            if pages[-1] and sum(map(_lines, [*pages[-1], part])) > LINES_ON_A_PAGE:
                pages.append([])
            pages[-1].append(part)
    return pages


def _lines(table: TextTable) -> int:
    of_rows = sum(math.ceil(widest(row) / WIDEST_CELL) for row in table.rows)
    return LINES_OF_HEADINGS + len(table.panels) + of_rows


def _blocks(table: TextTable) -> list[TextTable]:
    """As few blocks as fit the page, of nearly equal numbers of columns. Each starts with the names."""
    names = table.aligns.index("left") + 1 if "left" in table.aligns[:-1] else 1
    if list(table.aligns[:3]) == ["left", "left", "right"]:  # as of a pair
        names = 2
    others = range(names, len(table.titles))
    for number in range(1, len(others) + 1):
        ends = [len(others) * part // number for part in range(number + 1)]
        blocks = [_columns_of(table, [*range(names), *others[start:end]]) for start, end in pairwise(ends)]
        if all(map(fits_the_page, blocks)):
            return blocks
    return [table]


def _columns_of(table: TextTable, places: Sequence[int]) -> TextTable:
    return replace(
        table,
        titles=[table.titles[place] for place in places],
        aligns=[table.aligns[place] for place in places],
        rows=[[row[place] for place in places] for row in table.rows],
    )


def _rows_of(table: TextTable, start: int, rows: int) -> TextTable:
    """Some rows. A panel that began before them has its heading again."""
    panels = {max(0, row - start): heading for row, heading in table.panels.items() if row < start + rows}
    return replace(table, rows=table.rows[start : start + rows], panels=panels)


def _tabular(table: TextTable, *, wrapped: bool) -> list[str]:
    size = len(table.titles)
    kinds = []
    headings = []
    for title, align, cells in zip(table.titles, table.aligns, zip(*table.rows, strict=True), strict=True):
        kinds.append(f"p{{{WIDEST_CELL}pt}}" if widest(cells) > WIDEST_CELL else align[0])
        parts = [escaped(part) for part in (heading_lines(title, cells) if wrapped else [title])]
        stack = r"\\".join(parts)
        headings.append(stack if len(parts) == 1 else rf"\shortstack[{align[0]}]{{{stack}}}")

    lines = [r"\toprule"]
    if table.banner:
        lines.append(_line(["", rf"\multicolumn{{{size - 1}}}{{c}}{{{escaped(table.banner)}}}"]))
        lines.append(rf"\cmidrule{{2-{size}}}")
    lines.append(_line(headings))
    for place, row in enumerate(table.rows):
        if place == 0 or place in table.panels:
            lines.append(r"\midrule")
        if place in table.panels:
            lines.append(
                _line([rf"\multicolumn{{{size}}}{{@{{}}l}}{{\emph{{{escaped(table.panels[place])}}}}}"])
            )
        lines.append(_line(map(_cell, row, table.aligns)))
    lines.append(r"\bottomrule")
    return [
        rf"\begin{{tabular}}{{@{{}}{''.join(kinds)}@{{}}}}",
        *(f"  {line}" for line in lines),
        r"\end{tabular}",
    ]


def _line(cells: Iterable[str]) -> str:
    return rf"{' & '.join(cells)} \\"


def _cell(cell: Cell, align: str) -> str:
    text = escaped(re.sub(r"(?<!\S)-(?=\d)", "−", cell.text) if align == "right" else cell.text)
    if widest([cell]) > WIDEST_CELL:  # an id may have no space to break at
        text = re.sub(r"(/|\\_)", r"\1\\allowbreak{}", text)
    if cell.best:
        return rf"\textbf{{{text}}}"
    return rf"\underline{{{text}}}" if cell.is_level else text


_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi"
_MORE_GREEK = "pi rho varsigma sigma tau upsilon phi chi psi omega"
_SPELLINGS = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After \\ or a rule, a bare [ or * would be read as an argument.
        **{sign: f"{{{sign}}}" for sign in "[]*`"},
        **{chr(0x3B1 + place): f"$\\{name}$" for place, name in enumerate(_GREEK.split())},
        **{chr(0x3C0 + place): f"$\\{name}$" for place, name in enumerate(_MORE_GREEK.split())},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "−": "$-$",
        "–": r"\textendash{}",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "§": r"$^\S$",
        "¶": r"$^\P$",
    }
)


def escaped(text: str) -> str:
    """Any text, spelled so that LaTeX shows it as it is."""
    spelled = " ".join(printable(text).split()).translate(_SPELLINGS)
    with_opening_quotes = re.sub(r"(?<!\S)'(?=\S)", "`", spelled)
    return re.sub(r"-(?=-)", "-{}", with_opening_quotes)
