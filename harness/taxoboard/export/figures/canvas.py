"""What all plots share: the axes that they draw on, their style, and text that stays text."""

import io
import math
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

from taxoboard.core.names import printable
from taxoboard.export.latex import escaped

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers and dashes differ too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "osD^vP*X"
DASHES = ("solid", "dashed", "dashdot", "dotted")
GREY = "#888888"

WIDTH = 30
"""Lengths are in ems, and so follow the font. In a paper's column, the type of a plot is 8 points high."""
ROW = 1.35
SMALL = 0.833
"""The size of matplotlib's "small" type."""
LONGEST_LINE = 28

# For names in scripts that matplotlib's own font lacks, whichever of these are installed.
MORE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS")
STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "font.family": ["sans-serif", *(font for font in MORE_FONTS if font in fontManager.get_font_names())],
    "grid.alpha": 0.4,
    "grid.linewidth": 0.5,
    "image.cmap": "Blues",
    "legend.fontsize": "small",
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    "svg.fonttype": "none",
    "svg.hashsalt": "taxoboard",
}
UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def _is_default(key: Any) -> bool:
    return bool(mpl.rcParams[key] == mpl.rcParamsDefault[key])


def house_style() -> AbstractContextManager[None]:
    """Our style, in all that the user has left as matplotlib has it."""
    return mpl.rc_context({key: value for key, value in STYLE.items() if _is_default(key)})


def saved(figure: Figure, image_format: str, dpi: float | None = None, *, outlines: bool = False) -> bytes:
    """A figure as a file, the same whenever it is made. As `outlines`, an SVG's text needs no font."""
    buffer = io.BytesIO()
    with house_style(), mpl.rc_context({"svg.fonttype": "path"} if outlines else {}):
        figure.savefig(buffer, format=image_format, dpi=dpi, metadata=UNDATED[image_format])
    return buffer.getvalue()


class NotebookFigure(Figure):
    """A figure that a notebook shows as a cell's value. Pyplot would show it again, and never hears of it."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return saved(self, "png", 2 * self.dpi), {"width": round(self.bbox.width)}


def plain(text: str) -> str:
    """Text spelled so that matplotlib shows it as it is, and never as mathematics."""
    lines = [printable(line) for line in text.split("\n")]
    if mpl.rcParams["text.usetex"]:
        return "\n".join(map(escaped, lines))
    return "\n".join(lines).replace("$", r"\$" if mpl.rcParams["text.parse_math"] else "$")


def clipped(name: str, longest: int = LONGEST_LINE) -> str:
    """A name in so many letters. Names often differ only in how they end, so that is kept."""
    name = printable(name)
    tail = longest // 3
    return name if len(name) <= longest else f"{name[: longest - tail - 1]}…{name[-tail:]}"


def colour(index: int) -> Any:
    colours = mpl.rcParams["axes.prop_cycle"].by_key().get("color", COLOURS)
    return colours[index % len(colours)]


def series_style(index: int) -> dict[str, Any]:
    return {"color": colour(index), "marker": _in_turn(MARKERS, index)}


def curve_style(index: int) -> dict[str, Any]:
    return {"color": colour(index), "linestyle": _in_turn(DASHES, index)}


def _in_turn(looks: Sequence[str], index: int) -> str:
    """One of some markers or dashes. When a colour comes round again, it gets another."""
    return looks[(index + index // len(COLOURS)) % len(looks)]


def dodge(index: int, series: int) -> float:
    """How far from a row's middle one of several series lies, so that equal dots all show."""
    return 0.6 * (index + 0.5) / series - 0.3


class Canvas:
    """One plot's axes: the user's own, or else those of a new figure of the size that the plot asks for."""

    axes: Axes

    def __init__(self, given: Axes | None = None) -> None:
        self._given = given
        self._least_height = 0.0
        self.margin = 0.0
        """The width of what is drawn beside the axes, besides their own labels."""
        self.em = float(mpl.rcParams["font.size"])
        """In points."""

    def open(self, height: float, width: float = WIDTH) -> Axes:
        """The axes. The lengths are those of a new figure, without any legend."""
        if self._given is not None:
            self.axes = self._given
            return self.axes
        inches = (width * self.em / 72, height * self.em / 72)
        if not _is_default("figure.figsize"):
            own_width, own_height = mpl.rcParams["figure.figsize"]
            inches = (own_width, max(own_height, self._least_height * self.em / 72))
        self.axes = NotebookFigure(figsize=inches, layout="constrained").subplots()
        return self.axes

    def open_rows(self, names: Sequence[str], *, margin: float = 5.5, width: float = WIDTH) -> Axes:
        """Axes with a row for each name, the first on top. `margin` is the height of all else."""
        labels = [textwrap.fill(clipped(name, 2 * LONGEST_LINE - 8), LONGEST_LINE) for name in names]
        lines = 1 + max((label.count("\n") for label in labels), default=0)
        self._least_height = margin + 0.95 * lines * len(names)
        axes = self.open(margin + max(ROW, lines) * max(len(names), 3), width)
        self.name_ticks(axes.yaxis, range(len(names)), labels)
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.tick_params("y", length=0)
        return axes

    @property
    def figure(self) -> Figure:
        figure = self.axes.figure.figure  # the first may be a part of one
        assert isinstance(figure, Figure)
        return figure

    @property
    def room(self) -> tuple[float, float]:
        """The width and height of all that the plot may take, with its labels."""
        box = self.figure.bbox if self._given is None else self.axes.bbox.expanded(1.25, 1.25)
        pixels = self.em * self.figure.dpi / 72
        return box.width / pixels, box.height / pixels

    def width_of(self, text: str) -> float:
        """The length of a line of small type."""
        font = FontProperties(size="small")
        return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / self.em)

    def label(self, *, x: str = "", y: str = "", title: str = "", title_height: float | None = None) -> None:
        """Name the axes and the plot, in lines that fit."""
        self.axes.set_xlabel(self._wrapped(x, self._axes_width()))
        self.axes.set_ylabel(self._wrapped(y, 0.9 * self.room[1]))
        if title:
            self.axes.set_title(self._wrapped(title, self._axes_width()), y=title_height)
        self._grow(self.axes.get_xlabel().count("\n") + self.axes.get_title().count("\n"))

    def footnote(self, text: str) -> None:
        """Small type below the axes and their label, where there is no legend to hold it."""
        if not text:
            return
        lines = self._wrapped(text, self._axes_width() / SMALL)
        self.axes.annotate(
            lines,
            (0.5, 0),
            (0, -0.3),
            xycoords=self.axes.xaxis.label,
            textcoords="offset fontsize",
            ha="center",
            va="top",
            fontsize="small",
        )
        self._grow(1 + lines.count("\n"))

    def beside(self, heading: str, texts: Sequence[str]) -> None:
        """A column of figures right of the axes, one for each row."""
        style: dict[str, Any] = {"xytext": (0.5, 0), "textcoords": "offset fontsize", "fontsize": "small"}
        self.axes.annotate(heading, (1, 1), xycoords="axes fraction", va="bottom", **style)
        for row, text in enumerate(texts):
            self.axes.annotate(text, (1, row), xycoords=("axes fraction", "data"), va="center", **style)
        self.margin += 2

    def _grow(self, lines: int) -> None:
        """Make room for more lines of text, unless the size is the user's."""
        if self._given is None and _is_default("figure.figsize"):
            self.figure.set_figheight(self.figure.get_figheight() + ROW * lines * self.em / 72)

    def _axes_width(self) -> float:
        names = [label.get_text() for label in self.axes.get_yticklabels()]
        taken = max((self.width_of(line) for name in names for line in name.split("\n")), default=0.0)
        return max(self.room[0] - taken - self.margin - 3, 12)

    def _wrapped(self, text: str, ems: float) -> str:
        letters = max(int(ems / 0.56), 12)
        return plain(
            "\n".join(textwrap.fill(line, letters, break_on_hyphens=False) for line in text.split("\n"))
        )

    def name_ticks(self, axis: Axis, places: Sequence[float], names: Sequence[str], **style: Any) -> None:
        key: Any = "xtick.labelsize" if axis is self.axes.xaxis else "ytick.labelsize"
        size: dict[str, Any] = {"fontsize": "small"} if _is_default(key) else {}
        axis.set_ticks(places, [plain(name) for name in names], **size, **style)

    def legend(self, handles: Sequence[Artist], names: Sequence[str], key: str = "") -> None:
        """Name the series: below a figure of our own, which grows to hold them. `key` explains any signs."""
        # The names are set afterwards, since a legend drops one that starts with an underscore.
        blanks = ["name"] * len(handles)
        title = self._wrapped(key, self._axes_width() / SMALL)
        heading: dict[str, Any] = {"title": title, "title_fontsize": "small"} if key else {}
        if self._given is not None:
            legend = self.axes.legend(handles, blanks, **heading)
        else:
            columns = max(1, int(self._axes_width() // (max(map(self.width_of, names)) + 3.5)))
            lines_below = 3 + self.axes.get_xlabel().count("\n")
            below = offset_copy(
                self.axes.transAxes, self.figure, y=-1.1 * lines_below * self.em, units="points"
            )
            legend = self.axes.legend(
                handles,
                blanks,
                loc="upper left",
                bbox_to_anchor=(0, 0),
                bbox_transform=below,
                borderpad=0,
                columnspacing=1,
                ncols=columns,
                alignment="left",
                **heading,
            )
            self._grow(math.ceil(len(names) / columns) + len(title.splitlines()))
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(plain(name))
