"""Writes the plots that suit a leaderboard, each as SVG, PDF and PNG."""

from dataclasses import replace
from pathlib import Path

from taxoboard.core.names import folder_name
from taxoboard.export.figures.canvas import saved
from taxoboard.export.figures.plots import plot, suitable_kinds
from taxoboard.export.figures.subject import Subject
from taxoboard.generated_files import Content, publish

FORMATS = ("svg", "pdf", "png")


def write_figures(subject: Subject, out: Path) -> list[Path]:
    """Write each plot under the name of its kind, and return the files. Further slice columns add theirs."""
    plots = {kind: (subject, kind) for kind in suitable_kinds(subject)}
    if "slices" in plots:
        for column in subject.slice_columns[1:]:
            plots[f"slices-{folder_name(column)}"] = (replace(subject, by=column), "slices")

    files: dict[str, Content] = {}
    for name, (own_subject, kind) in plots.items():
        figure = plot(own_subject, kind)
        files |= {f"{name}.{ending}": saved(figure, ending) for ending in FORMATS}
    publish(out, files, kind="figures")
    return [out / name for name in files]
