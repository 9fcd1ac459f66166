"""Categories against categories."""

import math
from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle

from taxoboard.core.arrays import NONE, Floats, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.formatting import at_n_train, fixed
from taxoboard.core.names import one_line
from taxoboard.export.figures.branches import Branch, branches_of
from taxoboard.export.figures.canvas import GREY, WIDTH, Canvas, clipped, plain
from taxoboard.export.figures.subject import Subject, name_of
from taxoboard.leaderboard.entries import key_to_signs, signed
from taxoboard.leaderboard.lookalikes import ClassSim, classsim_of, confusion_matrices
from taxoboard.leaderboard.results import Result
from taxoboard.scoring.classsim import Cells
from taxoboard.taxonomy.tree import Tree

MOST_PIXELS = 125
"""Along a side. More would be too fine to see in print."""
MOST_NUMBERED = 12
LONGEST_NAME = 17


def draw_confusions(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Where each category's items went, in percent."""
    (result,) = results
    board = subject.board
    entry = board.entry_of[result.method]
    cells = entry.mean_matrix()
    grid = _Grid(board.categories, subject.tree if board.key.benchmark.trees else None)
    image = 100 * grid.binned(cells.select(cells.column != NONE))
    has_other_answers = grid.is_numbered and (cells.column == NONE).any()
    if has_other_answers:
        image = np.column_stack([image, 100 * cells.at(grid.order, np.array(NONE))])
    if grid.step == 1:
        image[~entry.tested[:, grid.order].any(axis=0)] = np.nan
    title = f"Confusions of {name_of(result)}"
    grid.draw(canvas, image, title, ("True", "Predicted"), places=1 if len(image) <= 5 else 0)
    canvas.footnote(subject.key(results, "In percent of each row", grid.remark))


def draw_classsim(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    (result,) = results
    kind, matrix = confusion_matrices(subject.board, result.method).popitem()
    similar = classsim_of(subject.board, result.method, kind, matrix)
    draw_similarities(canvas, similar, result.marks, subject.tree if similar.hierarchy else None)


def draw_similarities(canvas: Canvas, similar: ClassSim, marks: Sequence[str], tree: Tree | None) -> None:
    """How often each two categories are taken for each other."""
    grid = _Grid(similar.categories, tree)
    upper_half = 100 * grid.binned(similar.cells)
    image = upper_half + upper_half.T
    if grid.step == 1:
        np.fill_diagonal(image, np.nan)
    whose = "all methods" if similar.method is None else signed(clipped(similar.method), marks)
    title = f"{similar.kind.capitalize()} ClassSim of {whose}"
    grid.draw(canvas, image, title, ("", ""), places=1 if len(image) <= 5 or np.nanmax(image) < 9.9 else 0)
    remarks = [f"In percent{at_n_train(similar.n_train)}", grid.remark, key_to_signs(marks)]
    canvas.footnote("; ".join(filter(None, remarks)))


def draw_costs(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """What each mistake costs by the trees."""
    benchmark = subject.evaluation.benchmark
    assert benchmark.hierarchy is not None
    grid = _Grid(benchmark.categories, subject.tree)
    shown = grid.order[:: grid.step]
    image = benchmark.hierarchy.costs(shown[:, None], shown[None, :])
    grid.draw(canvas, image, "Hierarchical cost of each answer", ("True", "Predicted"), places=1, gamma=1)


def write_in_cells(axes: Axes, image: AxesImage, texts: Sequence[Sequence[str]]) -> None:
    """Write in black or white, whichever stands out from a cell's colour."""
    colours = image.to_rgba(np.ma.masked_invalid(np.ma.asarray(image.get_array())))
    for row, own in enumerate(texts):
        for column, text in enumerate(own):
            red, green, blue, opacity = colours[row, column]
            brightness = 0.3 * red + 0.59 * green + 0.11 * blue
            ink = "white" if brightness < 0.5 else "black"
            if not opacity:
                ink = mpl.rcParams["text.color"]
            axes.text(column, row, plain(text), ha="center", va="center", fontsize="small", color=ink)


class _Grid:
    """The categories along the sides of a heat map: in any tree's order, and several to a pixel."""

    def __init__(self, categories: Categories, tree: Tree | None) -> None:
        self.labels = categories.labels
        self.size = len(categories)
        self.step = math.ceil(self.size / MOST_PIXELS)
        self.is_numbered = self.size <= MOST_NUMBERED
        self.remark = f"a cell holds {self.step} categories" if self.step > 1 else ""
        self.branches = branches_of(tree) if tree else []
        self.order: Ints = np.array(self.branches[0].members if tree else range(self.size))

    def binned(self, cells: Cells) -> Floats:
        """The cells as an image. A pixel holds the share of its rows' items that go to its columns."""
        pixel = np.argsort(self.order) // self.step
        categories_in_pixel = np.bincount(pixel)
        image = np.zeros((len(categories_in_pixel), len(categories_in_pixel)))
        rows = pixel[cells.row]
        np.add.at(image, (rows, pixel[cells.column]), cells.value / categories_in_pixel[rows])
        return image

    def draw(
        self,
        canvas: Canvas,
        image: Floats,
        title: str,
        sides: tuple[str, str],
        places: int,
        gamma: float = 0.5,
    ) -> None:
        """A column beyond the categories holds the answers that name none."""
        is_tiny = self.size <= 3
        axes = canvas.open(20 if is_tiny else 29, 22 if is_tiny else WIDTH)
        height, width = self.step * np.array(image.shape)
        drawn = axes.imshow(
            image,
            norm=PowerNorm(gamma, vmin=0, vmax=np.nanmax(image) or 1),
            interpolation="none",
            aspect="auto",
            extent=(-0.5, width - 0.5, height - 0.5, -0.5),
        )
        axes.set_ylim(self.size - 0.5, -0.5)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        axes.grid(False)
        if self.is_numbered:
            write_in_cells(axes, drawn, [[_number(value, places) for value in row] for row in image])
        else:
            axes.set_xlim(-0.5, self.size - 0.5)
            canvas.figure.colorbar(drawn, ax=axes, fraction=0.04, pad=0.02, aspect=30).ax.tick_params(
                labelsize="small"
            )

        ticks = self._ticks(axes, most=int(min(canvas.room) - 8))
        canvas.name_ticks(axes.yaxis, list(ticks), list(ticks.values()))
        if image.shape[1] > image.shape[0]:
            ticks[self.size] = "no category"
        fits = sum(canvas.width_of(name) + 0.5 for name in ticks.values()) < 0.5 * canvas.room[0]
        canvas.name_ticks(axes.xaxis, list(ticks), list(ticks.values()), rotation=0 if fits else 90)
        canvas.label(x=sides[1], y=sides[0], title=title)

    def _ticks(self, axes: Axes, most: int) -> dict[float, str]:
        """Every category's name where they fit; else those of branches, which get outlines; else some."""
        named = self._named_branches(most) if self.size > most else []
        for branch in named:
            corner = branch.start - 0.5
            size = len(branch.members)
            axes.add_patch(Rectangle((corner, corner), size, size, fill=False, edgecolor=GREY, linewidth=0.5))
        if named:
            return {branch.middle: one_line(branch.name, LONGEST_NAME) for branch in named}
        places = range(0, self.size, math.ceil(self.size / max(most, 1)))
        return {place: one_line(self.labels[self.order[place]], LONGEST_NAME) for place in places}

    def _named_branches(self, most: int) -> list[Branch]:
        """The largest branches that do not overlap, hold a fifth of all at most, and leave room for names."""
        named: list[Branch] = []
        for branch in sorted(self.branches, key=lambda branch: -len(branch.members)):
            is_apart = all(
                abs(branch.middle - other.middle)
                >= max(self.size / most, (len(branch.members) + len(other.members)) / 2)
                for other in named
            )
            if is_apart and max(2, self.size / 60) <= len(branch.members) <= self.size / 5:
                named.append(branch)
        return sorted(named, key=lambda branch: branch.start) if len(named) > 2 else []


def _number(value: float, places: int) -> str:
    """A cell's figure. One that is unknown or exactly nothing is left blank, so that the others stand out."""
    if np.isnan(value) or value == 0:
        return ""
    return fixed(value, places) if places or value >= 0.5 else "<1"
