"""One table that holds both the truth and the answers."""

from typing import Any

from taxoboard.errors import TaxoboardError
from taxoboard.options import ReadOptions
from taxoboard.readers.benchmark.labelled_items import LabelOptions


def split_joint_table(
    table: Any, label_options: LabelOptions, options: ReadOptions
) -> tuple[Any, LabelOptions, Any, ReadOptions]:
    """The table's labels and how to read them, and its predictions and how to read those."""
    raise TaxoboardError("there are labels, but no predictions. Give each method's after the labels.")
